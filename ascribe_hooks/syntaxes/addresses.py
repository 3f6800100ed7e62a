"""The web addresses at which this repository and its documentation are found, going by its own files."""

import contextlib
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ascribe_hooks.core.state import State
from ascribe_hooks.formats.toml_tables import Table
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.sites.recognition import sites_of

_FORGE = r"(?:github\.com|gitlab\.[\w.-]+|codeberg\.org|bitbucket\.org)/"
_REPOSITORY_KEYS = ("repository", "source", "sourcecode", "code", "github", "homepage", "home")
_DOCUMENTATION_KEYS = ("documentation", "docs", "homepage", "home")
_OWN_REMOTES = ("origin", "upstream")  # any other may be another project, whose history was merged in


class Addresses(NamedTuple):
    """Each without its scheme or a final `/`, in lower case."""

    repositories: set[str]
    documentation: set[str]
    branches: set[str]  # those that follow the work


def bare(url: str) -> str:
    url = re.sub(r"\A(?:[\w+]+://)?(?:[^@/]+@)?(?:www\.)?", "", url.strip().lower())
    return url.partition("#")[0].rstrip("/")


def repository_of(url: str) -> str:
    """From a web address, or from one that git clones."""
    address = re.sub(r"\A([^/:]+):(?:[0-9]+/)?", r"\1/", bare(url)).removesuffix(".git")
    return re.sub(r"/(?:-/.*|(?:tree|blob)/.*)\Z", "", address) if address.count("/") >= 2 else ""


def addresses_of(state: State) -> Addresses:
    """Get them with `state.shared`. An earlier state has the present ones too, since projects are renamed."""
    named = [(re.sub("[^a-z]", "", key.lower()), url) for key, url in _named_urls(state) if isinstance(url, str)]
    on_a_forge = [(key, url) for key, url in named if key == "repository" or re.match(_FORGE, bare(url))]
    repositories = {repository_of(url) for key, url in on_a_forge if key in _REPOSITORY_KEYS}
    documentation = {bare(url) for key, url in named if key in _DOCUMENTATION_KEYS and (key, url) not in on_a_forge}
    repositories.update(repository_of(site.address.repository) for site in sites_of(state))
    documentation.update(_hosts_defaults(state))
    known = state.present.shared(addresses_of) if state.present else state.shared(_from_git)
    return Addresses((repositories | known.repositories) - {""}, documentation | known.documentation, known.branches)


def _hosts_defaults(state: State) -> Iterator[str]:
    """Read the Docs and GitHub Pages serve a project under its name, unless it says otherwise."""
    for repository in (state.present or state).shared(_from_git).repositories:
        home, _, name = repository.rpartition("/")
        if state.snapshot.containing("readthedocs.y"):
            yield f"{name}.readthedocs.io"
        if home.startswith("github.com/"):
            host = f"{home.removeprefix('github.com/')}.github.io"
            yield host if name == host else f"{host}/{name}"


def _from_git(state: State) -> Addresses:
    found, git = Addresses(set(), set(), {"main", "master", "HEAD"}), state.snapshot.git
    if git is None:
        return found
    asking_branch = git.start("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")
    settings = git.ask("config", "--get-regexp", r"^remote\..*\.url$").splitlines()
    remotes = dict(re.findall(r"^remote\.(.*)\.url (.*)", "\n".join(settings), re.MULTILINE))
    found.repositories.update(
        repository_of(url) for name, url in remotes.items() if name in _OWN_REMOTES or len(remotes) == 1
    )
    if branch := asking_branch.output(allowed=(0, 1, 128)).strip().partition("/")[2]:
        found.branches.add(branch)
    return found


def _named_urls(state: State) -> Iterator[tuple[str, Any]]:
    """What the manifests at the root call each address. One that doesn't parse is its own tool's to report."""
    read = state.snapshot.read_or_empty
    for name, tables in (
        ("pyproject.toml", ("project.urls", "tool.poetry", "tool.poetry.urls")),
        ("Cargo.toml", ("package", "workspace.package")),
    ):
        with contextlib.suppress(CannotRun):
            values = Table.parse(name, read(name)).values if name in state.snapshot else {}
            yield from (pair for table in tables for pair in _at(values, table).items())
    with contextlib.suppress(ValueError, RecursionError):
        package = _at({"": json.loads(read("package.json"))}, "")
        yield "homepage", package.get("homepage")
        repository = _at(package, "repository").get("url") or package.get("repository")
        if isinstance(repository, str):
            yield "repository", re.sub(r"\A(?:github:)?(?=[\w-]+/[\w.-]+\Z)", "github.com/", repository)
    if module := re.search(rb"^module[ \t]+(\S+)", read("go.mod"), re.MULTILINE):
        yield "source", re.sub(r"/v[0-9]+\Z", "", module[1].decode(errors="replace"))


def _at(values: Any, dotted: str) -> dict[str, Any]:
    for key in dotted.split("."):
        values = values.get(key) if isinstance(values, dict) else None
    return values if isinstance(values, dict) else {}
