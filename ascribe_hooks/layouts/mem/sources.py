"""Source references: code spans that hold a path from the repository root."""

import re
from collections.abc import Iterator

from ascribe_hooks.formats.markdown.prose import Prose, read_prose
from ascribe_hooks.model.references import Reference
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import Reader

LISTED = "listed"  # the form of a path that opens a bullet under `Related files`
SOURCES = Reader("mem-sources", f"{__name__}:read_sources", lambda stored: [*map(Reference._make, stored)], slow=True)

_PATH = re.compile(r"([^*?<>{}$|:#=,;\"'`\\~%!\x00-\x1f]++)(?::L?\d+(?:[-:,]L?\d+)*|#L\d+(?:-L?\d+)?)?")
_PLACEHOLDER = re.compile(r"\A[/-]|\.\.|…|(?:\A|/)path/to/|YYYY|XXX|NNN|\)\Z")
_LABEL = re.compile(r"\W*+related (?:source )?files\W*", re.IGNORECASE)


def has_extension(path: str) -> bool:
    return re.fullmatch(r"\.[0-9]*[A-Za-z]\w*", paths.suffix(path)) is not None


def _listed_bullets(prose: Prose) -> Iterator[tuple[int, str]]:
    """The line and text of each bullet under a `Related files` heading, paragraph or bullet."""
    label = None
    for block in prose.blocks:
        if block.kind != "code" and _LABEL.fullmatch(block.text.rpartition("\n")[2]):
            label = block
        elif label and block.kind == "item" and (label.kind == "heading" or block.level > label.level):
            yield block.line, block.text
        elif label and (label.kind != "heading" or block.kind == "heading"):
            label = None


def read_sources(data: bytes) -> list[Reference]:
    """Every span that may be one. Whether a missing path is a finding depends on the repository too."""
    return list(_source_references(read_prose(data))) if b"`" in data else []


def _source_references(prose: Prose) -> Iterator[Reference]:
    bullets = dict(_listed_bullets(prose))
    for span in prose.code_spans:
        found = _PATH.fullmatch(span.text)
        if not found or _PLACEHOLDER.search(path := found[1]):
            continue
        # Later spans of a bullet are as likely to be identifiers as paths.
        listed = bullets.get(span.line, "").lstrip().startswith(f"`{span.text}`")
        if listed or ("/" in path and " " not in path and has_extension(path)):
            yield span._replace(text=path, end=span.start + len(path.encode()), form=LISTED if listed else "")
