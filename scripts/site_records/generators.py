"""How each generator is run and what its pages look like, and the example sites."""

import shutil
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from site_records import toolchains

SITE_TESTS = Path(__file__).resolve().parents[2] / "tests" / "sites"


@dataclass(frozen=True)
class Generator:
    title: str
    toolchain: toolchains.Toolchain
    command: str  # the output folder follows it, unless it has `own_output`
    content: str  # selects the element that holds a page's own content
    theme_ids: str = ""  # matches the ids that the theme puts in there
    digests: tuple = ()  # built files that repeat other pages
    listings: tuple = ()  # select what only a list of other pages has
    unresolved_class: str | None = None  # of the text of a link that the generator couldn't resolve
    canonical_routes: bool = False  # a page's route is its canonical URL, which may lack the final slash
    own_output: str = ""  # where in the site's folder it builds

    def build(self, folder, output, cache):
        """Build a copy of the site in `folder` into `output`. Gives the build's log."""
        environment = self.toolchain.prepare(cache)
        # Node finds the packages only from below their folder, and Astro fails if node_modules is a symbolic link.
        with tempfile.TemporaryDirectory(dir=cache / self.toolchain.name) as scratch:
            copy, built = Path(scratch, "source"), Path(scratch, "built")
            shutil.copytree(folder, copy, symlinks=True)
            log = toolchains.run([*self.command.split(), *([] if self.own_output else [built])], copy, environment)
            shutil.copytree(copy / self.own_output if self.own_output else built, output, dirs_exist_ok=True)
        return log


MKDOCS = Generator("mkdocs 1.6.1", toolchains.PYTHON, "mkdocs build --site-dir", "article")
PROPERDOCS = Generator("properdocs 1.6.7", toolchains.SUCCESSORS, "properdocs build --site-dir", "article")
ZENSICAL = Generator("zensical 0.1.6", toolchains.SUCCESSORS, "zensical build", "article", own_output="site")
JUPYTER_BOOK = Generator(
    "jupyter-book 1.0.4",
    toolchains.SUCCESSORS,
    "jupyter-book build .",
    "article",
    unresolved_class="xref myst",
    own_output="_build/html",
)
SPHINX = Generator(
    "sphinx 9.0.4, myst-parser 5.2.1", toolchains.PYTHON, "sphinx-build docs", "div.body", unresolved_class="xref myst"
)
MYST_NB = replace(
    SPHINX, title="sphinx 9.0.4, myst-nb 1.4.0", toolchain=toolchains.NOTEBOOKS, command="sphinx-build -b dirhtml docs"
)
HUGO = Generator("hugo 0.162.1", toolchains.CONDA, "hugo build --destination", "main")
MDBOOK = Generator("mdbook 0.5.2", toolchains.CONDA, "mdbook build --dest-dir", "main", digests=("print.html",))
JEKYLL = Generator("jekyll 4.3.1", toolchains.JEKYLL, "ruby -S jekyll build --destination", "")
VITEPRESS = Generator("vitepress 1.6.4", toolchains.VITEPRESS, "vitepress build docs --outDir", ".vp-doc")
ELEVENTY = Generator("eleventy 3.1.8", toolchains.ELEVENTY, "eleventy --output", "")
STARLIGHT = Generator(
    "astro 7.5.1, starlight 0.43.1", toolchains.STARLIGHT, "astro build --outDir", "main", theme_ids="tab-.*"
)
DOCUSAURUS = Generator(
    "docusaurus 3.10.2",
    toolchains.DOCUSAURUS,
    "docusaurus build --no-minify --out-dir",
    "main",
    listings=(".blog-list-page", ".card"),
    theme_ids="__blog-post-container",
    canonical_routes=True,
)


@dataclass(frozen=True)
class Example:
    name: str
    generator: Generator
    base: str = "/"  # the path that the example's settings publish it at
    clean_urls: bool = False  # its settings drop `.html` from routes

    @property
    def folder(self):
        return SITE_TESTS / "examples" / self.name

    @property
    def record_file(self):
        return SITE_TESTS / "records" / f"{self.name}.json"


EXAMPLES = [
    Example("mkdocs", MKDOCS, base="/manual/"),
    Example("mkdocs-flat", MKDOCS),
    Example("properdocs", PROPERDOCS),
    Example("zensical", ZENSICAL),
    Example("jupyter-book", JUPYTER_BOOK),
    Example("vitepress", VITEPRESS),
    Example("vitepress-clean", VITEPRESS, base="/manual/", clean_urls=True),
    Example("hugo", HUGO),
    Example("hugo-mounts", HUGO, base="/manual/"),
    Example("hugo-languages", HUGO),
    Example("hugo-json", HUGO),
    Example("docusaurus", DOCUSAURUS),
    Example("docusaurus-versions", DOCUSAURUS, base="/manual/"),
    Example("jekyll", JEKYLL),
    Example("jekyll-pages", JEKYLL, base="/manual/"),
    Example("jekyll-toml", JEKYLL),
    Example("mdbook", MDBOOK),
    Example("starlight", STARLIGHT),
    Example("starlight-base", STARLIGHT, base="/manual/"),
    Example("sphinx", SPHINX),
    Example("sphinx-plain", SPHINX),
    Example("sphinx-rst", SPHINX),
    Example("sphinx-notebooks", MYST_NB),
    Example("eleventy", ELEVENTY),
    Example("eleventy-plugins", ELEVENTY, base="/manual/"),
]
