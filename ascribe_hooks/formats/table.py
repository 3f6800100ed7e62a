"""Which files are pages, and how each is read when no site says otherwise."""

from ascribe_hooks.formats.markdown.dialect import Dialect
from ascribe_hooks.formats.markdown.prose import Prose
from ascribe_hooks.formats.readers import MARKDOWN, MDX, NOTEBOOK, RST, Format, format_of, notebook_in
from ascribe_hooks.repo.facts import File

PAGE_FORMATS = {".md": MARKDOWN, ".markdown": MARKDOWN, ".mdc": MARKDOWN, ".mdx": MDX, ".clinerules": MARKDOWN}
PAGE_FORMATS |= {".rst": RST, ".ipynb": NOTEBOOK}
PAGE_SUFFIXES = tuple(PAGE_FORMATS)
INCLUDED_TEXT_SUFFIXES = (".inc", ".txt", ".rsti", ".irst")  # reStructuredText, if Sphinx reads the file
_MARKDOWN_SUFFIXES = tuple(suffix for suffix, one in PAGE_FORMATS.items() if one.language == MARKDOWN.language)
_LONGEST_SUFFIX = max(map(len, PAGE_SUFFIXES))


def is_page(path: str) -> bool:
    """Whether a file has a format, which says what its headings, labels and references are."""
    return path.endswith(".md") or path[-_LONGEST_SUFFIX:].lower().endswith(PAGE_SUFFIXES)


def is_markdown(path: str) -> bool:
    """For the generators, wikis and agents that take nothing else for a page."""
    return path.endswith(".md") or path[-_LONGEST_SUFFIX:].lower().endswith(_MARKDOWN_SUFFIXES)


def is_prose(path: str) -> bool:
    """A page that is all for reading. A notebook is a program too."""
    return is_page(path) and page_format(path) is not NOTEBOOK


def page_format(path: str, dialect: Dialect | None = None) -> Format | None:
    """None for a file that isn't a page. `dialect` is that of any Markdown in it."""
    usual = PAGE_FORMATS.get(path[path.rfind(".") :].lower())
    if dialect is None or usual is RST:
        return usual
    return notebook_in(dialect) if usual is NOTEBOOK else format_of(dialect)


def format_by_name(path: str) -> Format:
    """For a page, where no site's dialect matters."""
    return page_format(path) or MARKDOWN


def prose_of(page: File) -> Prose:
    return page.facts(format_by_name(page.path).prose)


def authored(path: str, data: bytes) -> bytes:
    """Any file's bytes, with blanks for what a program put in a page."""
    return format_by_name(path).authored(data)
