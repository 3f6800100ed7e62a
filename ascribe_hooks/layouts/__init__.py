"""The layouts. Each is a package whose `LAYOUT` names its collection class and its rules."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ascribe_hooks.core.collection import Layout

# Where two claim a file from the same root, the earlier wins. The marks are pieces of a path
# (which ends with \0): a layout is imported only if the repository has one of them.
MARKS = {
    "ascribe": ("/ascribe.toml\0",),
    "memo-index": ("/.memo/",),
    "mem": ("/MEM.md\0",),
    "hermes": ("/people/", "/attention/"),
    "slate": (),
    "wiki": ("/.obsidian/", "/log.md\0", "/MEMORY.md\0"),
    "markdown": (),
}


def layout(name: str) -> "Layout":
    found: Layout = import_module(f"{__name__}.{name.replace('-', '_')}").LAYOUT
    return found
