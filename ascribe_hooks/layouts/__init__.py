"""The layouts. Each is a package whose `LAYOUT` names its collection class, its syntaxes and its rules."""

from importlib import import_module
from typing import Any

from ascribe_hooks.core.layout import Layout

PLAIN = "markdown"

# Where two claim a file from the same root, the earlier wins. The marks are pieces of a path
# (which ends with \0): a layout is imported only if the repository has one of them.
MARKS = {
    "ascribe": ("/ascribe.toml\0",),
    "memo-index": ("/.memo/",),
    "mem": ("/MEM.md\0",),
    "hermes": ("/people/", "/attention/"),
    "slate": (),
    "wiki": ("/.obsidian/", "/.foam/", "/.marksman.toml\0", "/log.md\0", "/MEMORY.md\0"),
    PLAIN: (),
}


def layout(name: str) -> Layout[Any]:
    found: Layout[Any] = import_module(f"{__name__}.{name.replace('-', '_')}").LAYOUT
    return found
