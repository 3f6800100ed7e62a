"""Which files are pages, and how each is read when no site says otherwise."""

from ascribe_hooks.formats.readers import MARKDOWN, MDX, Format

PAGE_FORMATS = {".md": MARKDOWN, ".markdown": MARKDOWN, ".mdc": MARKDOWN, ".mdx": MDX, ".clinerules": MARKDOWN}
PAGE_SUFFIXES = tuple(PAGE_FORMATS)
_LONGEST_SUFFIX = max(map(len, PAGE_SUFFIXES))


def is_page(path: str) -> bool:
    return path.endswith(".md") or path[-_LONGEST_SUFFIX:].lower().endswith(PAGE_SUFFIXES)


def page_format(path: str) -> Format | None:
    """None for a file that isn't a page."""
    return PAGE_FORMATS.get(path[path.rfind(".") :].lower())
