"""The edits that add redirects to a table, and take others out."""

import re
from collections.abc import Callable, Sequence

from ascribe_hooks.formats.literals.editing import Document
from ascribe_hooks.formats.literals.value import LIST, MAP
from ascribe_hooks.model.fixes import Edit
from ascribe_hooks.sites.redirect_tables import is_plain
from ascribe_hooks.sites.redirects import Rule, Table, is_pattern, match
from ascribe_hooks.text.source import BOM, page_parts

_PERMANENT = "30[18]!?|true"

Pair = tuple[str, str]  # a source and a destination, as a table spells them


def rules_in(table: Table, data: bytes) -> list[Rule]:
    return table.rules(_document(table, data)[0].root)


def shown(table: Table, data: bytes, pair: Pair) -> str:
    """A redirect in the table's own words, on one line."""
    return pair[0] if table.is_in_page else _new_item(table, _document(table, data)[0], pair).replace("\n", " ")


def edits_for(table: Table, data: bytes, added: Sequence[Pair], is_dropped: Callable[[Rule], bool]) -> list[Edit]:
    """None at all unless the file then reads as it did, but for those redirects."""
    old, offset = _document(table, data)
    rules = table.rules(old.root)
    new = old.without([(rule.holder, rule.item) for rule in rules if is_dropped(rule)])
    if added:
        new = _with_pairs(table, new, added)
    wanted = [*(_pair(rule) for rule in rules if not is_dropped(rule)), *added]
    if sorted(map(_pair, table.rules(new.root))) != sorted(wanted) or _others(table, new) != _others(table, old):
        return []
    if offset is None:
        body, lines = page_parts(data)[1], f"---\n{new.data.decode()}---\n"
        return [Edit(table.path, body, body, lines.replace("\n", "\r\n") if b"\r\n" in data else lines)]
    is_crlf = b"\r\n" in data and b"\r\n" not in old.data  # of a page whose frontmatter is empty
    texts = ((start, end, text.replace("\n", "\r\n") if is_crlf else text) for start, end, text in new.splices)
    return [Edit(table.path, offset + start, offset + end, text) for start, end, text in texts]


def _document(table: Table, data: bytes) -> tuple[Document, int | None]:
    """The part of a file that holds the table, and where that starts. None for frontmatter that is yet to be made."""
    if not table.is_in_page:
        return Document(table.path, data.removeprefix(BOM)), len(BOM) * data.startswith(BOM)
    span, body = page_parts(data)
    if toml := re.match(rb"(?s)[^+]{0,3}\+\+\+[ \t\r]*\n(.*)\+\+\+", data[:body]):
        return Document("frontmatter.toml", toml[1]), toml.start(1)
    return Document("frontmatter.yml", data[slice(*span or (0, 0))]), span[0] if span else None


def _pair(rule: Rule) -> Pair:
    return rule.source.text, rule.destination.text


def _others(table: Table, document: Document) -> list[tuple[str, str]]:
    """What a file says outside the table. A plugin's name may be a text or a key."""
    listed = table.holder(document.root).at(*table.keys)
    inside = set(map(id, listed.walk()))
    values = (value for value in document.root.walk() if id(value) not in inside and value.text not in ("", "null"))
    return [(value.key, value.text) for value in values if value.text != "redirects"]


def _with_pairs(table: Table, document: Document, pairs: Sequence[Pair]) -> Document:
    holder, rules = table.holder(document.root), table.rules(document.root)
    listed = holder.at(*table.keys)
    model = next((rule for rule in reversed(rules) if rule.holder is listed and is_plain(rule, _PERMANENT)), None)

    def item(pair: Pair) -> str:
        texts = list(zip(model[:2], pair, strict=True))[: 1 if table.is_in_page else 2] if model else []
        like = document.like(model.item, texts) if model and listed.children else None
        if like and _needs_status(table) and not re.search(r"\s30[18]!?\Z", like):
            like += " 301"
        return like or _new_item(table, document, pair)

    # At a host the first rule that matches wins.
    patterns = (rule for rule in rules if is_pattern(rule.source.text) or "(" in rule.source.text)
    covering = (rule.item for rule in patterns if any(_may_cover(rule.source.text, source) for source, _ in pairs))
    first = next(covering, None)
    at = next((at for at, child in enumerate(listed.children) if child is first), len(listed.children))
    kind = LIST if table.fields or table.is_in_page else MAP
    return document.with_items(holder, table.keys, kind, [*map(item, pairs)], at)


def _may_cover(pattern: str, source: str) -> bool:
    """Vercel takes regular expressions too."""
    return "(" in pattern or match(pattern, source) is not None


def _new_item(table: Table, document: Document, pair: Pair) -> str:
    if table.is_in_page:
        return document.quoted(pair[0])
    if table.fields is None:
        return document.entry(pair[0], document.quoted(pair[1]))
    text = document.record(table.keys[-1], dict(zip(table.fields, pair, strict=True)))
    return f"{text} 301" if _needs_status(table) else text


def _needs_status(table: Table) -> bool:
    """Without one, Cloudflare's redirect is only temporary."""
    return table.path.endswith("_redirects")
