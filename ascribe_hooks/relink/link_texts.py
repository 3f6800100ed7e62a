"""A link whose text is its target's old title or name gets the new one, if a person agrees."""

import re

from ascribe_hooks.core.collection import is_for
from ascribe_hooks.core.outlines import Outlines
from ascribe_hooks.core.roles import Purpose
from ascribe_hooks.formats.drawn_tables import fitted
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.table import is_markdown, is_page
from ascribe_hooks.model.fixes import Doubt, Doubts, Edit, Fix
from ascribe_hooks.model.references import Reference, Target
from ascribe_hooks.relink.occurrence import Occurrence
from ascribe_hooks.relink.outcome import Outcome, of_an_edit
from ascribe_hooks.repo import paths

_LONGEST = 300  # bytes
_MARKDOWN_TEXT = re.compile(rb"(?<![!\\])\[[`*_]*+([^\[\]\r\n]+?)[`*_]*\]\(<?\Z")
_ROLE_TEXT = re.compile(rb"[:}]`([^`<>\r\n]+?) <\Z")
_WIKILINK_ALIAS = re.compile(rb"\\?\|([^\[\]|\r\n]+)\]\]")
_PLAIN_TEXT = re.compile(r"[^\[\]{}<>`*|\\\"\r\n]+")


def _span_of_text(data: bytes, link: Reference) -> tuple[int, int] | None:
    if link.kind == "wikilink":
        found = _WIKILINK_ALIAS.match(data, link.end, link.end + _LONGEST)
    else:
        pattern = _ROLE_TEXT if link.form in forms.OF_ROLES.values() else _MARKDOWN_TEXT
        found = pattern.search(data, max(0, link.start - _LONGEST), link.start)
    return found.span(1) if found else None


def _title(view: Outlines, target: Target) -> str:
    if not (view.state.has_page(target.path) and (outline := view.outline(target.path))) or target.anchor:
        return ""
    if target.heading is not None:
        return outline[target.heading].title if target.heading < len(outline) else ""
    return outline[0].title if outline[0].level == 1 else ""


def retitled(
    occurrence: Occurrence, old_view: Outlines, was: Target, now: Target, texts: tuple[str, str], doubts: Doubts
) -> Outcome | None:
    """`texts` are the link's destination before and after; `doubts` are those of its own fix."""
    owner, file = occurrence.owner, occurrence.file
    if not is_page(file.path) or is_for(owner.state, file.path, Purpose.RECORD, Purpose.SEALED):
        return None
    if not (span := _span_of_text(file.data, occurrence.reference)):
        return None
    old = file.data[span[0] : span[1]].decode(errors="replace")
    names = {texts[0]: texts[1], was.path: now.path, paths.name(was.path): paths.name(now.path)}
    new = names.get(old) if "." in old or "/" in old else None
    if new is None and old.replace("`", "") == _title(old_view, was):
        title = _title(occurrence.syntax.outlines, now)
        new = None if old in title else title  # a title that has only grown still fits
    if not new or new == old.replace("`", "") or not _PLAIN_TEXT.fullmatch(new) or "`" in old:
        return None
    if not (edit := fitted(file.data, Edit(file.path, *span, new), has_underlines=not is_markdown(file.path))):
        return None
    fix = Fix([edit], f'a link\'s text is "{old}", and its target is now "{new}"', doubts | {Doubt.AUTHORS_WORDS})
    return of_an_edit(owner, file, fix, edit)._replace(new=new, beside=occurrence.reference)
