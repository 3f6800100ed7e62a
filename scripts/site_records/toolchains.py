"""Installs the generators, at pinned versions, each kind in a folder of its own under one cache folder."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

NO_TELEMETRY = {"ASTRO_TELEMETRY_DISABLED": "1", "DO_NOT_TRACK": "1", "NO_UPDATE_NOTIFIER": "1", "CI": "1"}
NO_COLOR = {"NO_COLOR": "1"}


class SiteError(Exception):
    """A generator could not be installed, or could not build a site."""


def run(command, folder, environment=None):
    """Run a command and give all that it printed."""
    command = [str(word) for word in command]
    try:
        result = subprocess.run(
            command,
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
    except FileNotFoundError as error:
        raise SiteError(f"{command[0]} is needed, and is not on PATH") from error
    if result.returncode:
        raise SiteError(f"`{' '.join(command)}` failed:\n{result.stdout}")
    return result.stdout


def default_cache():
    if chosen := os.environ.get("SITE_GENERATORS"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ascribe-hooks-generators"


def with_path(folder, environment):
    return environment | {"PATH": f"{folder}{os.pathsep}{environment['PATH']}"}


@dataclass(frozen=True)
class Toolchain:
    name: str
    packages: tuple

    def prepare(self, cache):
        """Install the packages unless they are there. Gives the environment to run them in."""
        home = cache / self.name
        stamp, wanted = home / "installed-from", "\n".join(self.packages)
        if not (stamp.exists() and stamp.read_text() == wanted):
            print(f"Installing {' '.join(self.packages)}", flush=True)
            if home.exists():
                shutil.rmtree(home)
            cache.mkdir(parents=True, exist_ok=True)
            self.install(home)
            stamp.write_text(wanted)
        return self.environment(home) | NO_TELEMETRY | NO_COLOR

    def install(self, home):
        raise NotImplementedError

    def environment(self, home):
        return with_path(home / "bin", dict(os.environ))


class PyPI(Toolchain):
    def install(self, home):
        run([sys.executable, "-m", "venv", home], home.parent)
        run([home / "bin/python", "-m", "pip", "install", *self.packages], home)


class CondaForge(Toolchain):
    def install(self, home):
        channel = ["--override-channels", "--channel", "conda-forge"]
        run(["micromamba", "create", "--yes", "--prefix", home, *channel, *self.packages], home.parent)


class Npm(Toolchain):
    def install(self, home):
        home.mkdir()
        (home / "package.json").write_text('{"private": true}\n')
        options = ["--no-audit", "--no-fund", "--ignore-scripts", "--save-exact"]
        run(["npm", "install", *options, *self.packages], home, CONDA.prepare(home.parent))

    def environment(self, home):
        return with_path(home / "node_modules/.bin", CONDA.prepare(home.parent))


class DebianRuby(Toolchain):
    """Unpacks the packages that the machine lacks instead of installing them, so it needs no root."""

    def install(self, home):
        archives = home / "debs"
        archives.mkdir(parents=True)
        plan = run(["apt-get", "install", "--simulate", "--no-install-recommends", *self.packages], home)
        if lacking := [line.split()[1] for line in plan.splitlines() if line.startswith("Inst ")]:
            run(["apt-get", "download", *lacking], archives)
        for archive in archives.iterdir():
            run(["dpkg", "--extract", archive, home], home)
        # Debian's sassc names its library by an absolute path. With the bare name, LD_LIBRARY_PATH finds it.
        for loader in home.glob("usr/share/rubygems-integration/all/gems/sassc-*/lib/sassc/native.rb"):
            loader.write_text(loader.read_text().replace("/usr/lib/#{RbConfig::CONFIG['arch']}/libsass", "libsass"))

    def environment(self, home):
        def folders(*patterns):
            return os.pathsep.join(str(path) for pattern in patterns for path in sorted(home.glob(pattern)))

        return with_path(home / "usr/bin", dict(os.environ)) | {
            "LD_LIBRARY_PATH": folders("usr/lib/*-linux-gnu"),
            "RUBYLIB": folders(
                "usr/lib/ruby/vendor_ruby",
                "usr/lib/*/ruby/vendor_ruby/*",
                "usr/lib/ruby/[0-9]*",
                "usr/lib/*/ruby/[0-9]*",
            ),
            "GEM_PATH": folders(
                "usr/share/rubygems-integration/*", "usr/lib/*/rubygems-integration/*", "usr/lib/ruby/gems/*"
            ),
            "LC_ALL": "C.UTF-8",
        }


PYTHON = PyPI(
    "python",
    (
        "mkdocs==1.6.1",
        "markdown==3.11.4",
        "pymdown-extensions==14.0",
        "mkdocs-material==9.8.3",
        "mkdocs-redirects==1.2.3",
        "sphinx==9.0.4",
        "myst-parser==5.2.1",
        "sphinx-reredirects==1.1.0",
    ),
)
NOTEBOOKS = PyPI("notebooks", ("sphinx==9.0.4", "myst-parser==5.2.1", "myst-nb==1.4.0", "sphinxext-rediraffe==0.3.0"))
SUCCESSORS = PyPI(
    "successors",
    (
        "properdocs==1.6.7",
        "zensical==0.1.6",
        "mkdocs-material==9.8.3",
        "mkdocs-include-markdown-plugin==7.3.2",
        "mkdocs-monorepo-plugin==1.1.2",
        "jupyter-book==1.0.4.post1",
    ),
)
CONDA = CondaForge("conda", ("hugo=0.162.1", "mdbook=0.5.2", "nodejs=26.10.0"))
VITEPRESS = Npm("vitepress", ("vitepress@1.6.4",))
ELEVENTY = Npm("eleventy", ("@11ty/eleventy@3.1.8", "@11ty/eleventy-navigation@1.0.5"))
STARLIGHT = Npm("starlight", ("astro@7.5.1", "@astrojs/starlight@0.43.1"))
DOCUSAURUS = Npm(
    "docusaurus",
    (
        "@docusaurus/core@3.10.2",
        "@docusaurus/preset-classic@3.10.2",
        "@docusaurus/plugin-client-redirects@3.10.2",
        "react@19.3.1",
        "react-dom@19.3.1",
    ),
)
JEKYLL = DebianRuby(
    "jekyll",
    (
        "jekyll=4.3.1*",
        "ruby-jekyll-redirect-from",
        "ruby-jekyll-relative-links",
        "ruby-jekyll-optional-front-matter",
        "ruby-jekyll-readme-index",
    ),
)
