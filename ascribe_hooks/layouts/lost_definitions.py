"""The reference links that a change has parted from their definitions."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from typing import NamedTuple

from ascribe_hooks.core.change import Change
from ascribe_hooks.formats.markdown.events import definitions, events
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.fixes import Doubt, Edit, Fix, doubts_of
from ascribe_hooks.repo import paths
from ascribe_hooks.sites.recognition import site_of
from ascribe_hooks.text import destinations
from ascribe_hooks.text.respelling import respell
from ascribe_hooks.text.source import Locator, page_parts, parsed


class _Use(NamedTuple):
    label: str  # folded
    words: str  # the whole link, on one line
    line: int


class _Definition(NamedTuple):
    page: str
    written: str
    destination: str


def links_left_undefined(change: Change, path: str, sources: set[str]) -> Iterator[Problem]:
    """`sources` are the pages of the baseline that may have defined its labels."""
    file, own = change.after.file(path), change.old_path(path)
    page = change.after.page(file)
    if page.unreadable or page.includes:
        return  # an included file may define them
    old_words = " ".join(change.before.file(own).text.split()) if own else ""
    lost: dict[_Use, _Definition] = {}
    defined, _ = _read(file.data)
    for source in sorted(sources, key=lambda source: (source == own, source)):
        had, old_uses = _read(change.before.file(source).data)
        missing = {label: _Definition(source, *had[label]) for label in had.keys() - defined.keys()}
        # With those put back, the parser shows which brackets were links.
        _, uses = _read(file.data + "".join(f"\n\n{one.written}" for one in missing.values()).encode())
        held = {use.words for use in old_uses}
        if source != own:
            held = {words for words in held if words not in old_words and _has_come_from(change, source, words)}
        lost |= {use: missing[use.label] for use in uses if use.label in missing and use.words in held}
    brought = [one for one in dict.fromkeys(lost.values()) if one.page != own]
    fix = cache(partial(_copied, change, path, brought))
    for use, definition in lost.items():
        cause = "is gone" if definition.page == own else f"was in {definition.page}, and didn't come along"
        problem = Problem(path, use.line, f"the definition of `{use.words}` {cause}", use.words)
        yield problem._replace(
            hint=f"it was `{definition.written}`",
            only_advice=site_of(change.after, path) is not None,
            fix=fix if _line_for(change, path, definition) and definition in brought else None,
        )


def _has_come_from(change: Change, source: str, words: str) -> bool:
    """A lone `[word]` may be new text that only happens to be a label elsewhere, unless the source lost one."""
    if "][" in words or not change.after.has_page(source):
        return True
    old, new = (" ".join(state.file(source).text.split()) for state in (change.before, change.after))
    return len(re.findall(f"{re.escape(words)}(?!:)", new)) < len(re.findall(f"{re.escape(words)}(?!:)", old))


@lru_cache(maxsize=16)
def _read(data: bytes) -> tuple[dict[str, tuple[str, str]], list[_Use]]:
    """Each label's definition as written, with its destination; and the links that use one."""
    return parsed(data, _definitions_and_uses, lambda _: ({}, []))


def _definitions_and_uses(data: bytes) -> tuple[dict[str, tuple[str, str]], list[_Use]]:
    start, lines = page_parts(data)[1], Locator(data)
    body = data[start:]

    def words(span: dict[str, int]) -> str:
        return " ".join(body[span["start"] : span["end"]].decode().split())

    uses = []
    for event, span in events(body.decode()):
        tag = event.get("Start") if isinstance(event, dict) else None
        link = (tag.get("Link") or tag.get("Image")) if isinstance(tag, dict) else None
        # A wikilink needs none, though Foam writes one for it.
        if link and link["id"] and not body.endswith(b"[", 0, span["start"]):
            uses.append(_Use(link["id"].casefold(), words(span), lines.line(start + span["start"])))
    return {
        label.casefold(): (words(one["span"]), one["dest"]) for label, one in definitions(body.decode()).items()
    }, uses


def _line_for(change: Change, path: str, definition: _Definition) -> str | None:
    """The definition as the page at `path` must write it. None unless it plainly leads to the same place there."""
    old = destinations.split(definition.destination)
    if destinations.is_external(old.path) or old.path.startswith("/"):
        return definition.written
    target = paths.join(paths.parent(definition.page), destinations.read(old.path)) if old.path else None
    label, _, rest = definition.written.partition("]:")
    if not (target and change.after.snapshot.exists(target) and old.path in rest):
        return None
    new = respell(paths.relative(target, paths.parent(path)), old.path, old.path, "")
    return f"{label}]:{rest.replace(old.path, new, 1)}"


def _copied(change: Change, path: str, brought: list[_Definition]) -> Fix:
    data = change.after.file(path).data
    lines = filter(None, (_line_for(change, path, definition) for definition in brought))
    text = ("\n" if data.endswith(b"\n") else "\n\n") + "".join(f"{line}\n" for line in lines)
    edit = Edit(path, len(data), len(data), text.replace("\n", "\r\n") if b"\r\n" in data else text)
    return Fix([edit], "the link moved here without its definition", doubts_of(Doubt.ADDS))
