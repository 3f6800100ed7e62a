"""Adds items to a list or a map of a settings file, and takes them out, in the file's own style.

It goes by the text round a value, which has no BOM, and may be wrong about an odd file. So parse the result again.
"""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from ascribe_hooks.formats.literals.value import ABSENT, LIST, MAP, TEXT, Value, reader_for

_Splice = tuple[int, int, str]

_COMMA = re.compile(rb"[ \t]*+(,?)[ \t]*+")
_END_OF_LINE = re.compile(rb"[ \t]*+,?[ \t]*+(?:(?:#|//)[^\r\n]*+)?(?=(\r?\n|\Z))")
_TOML_KEY = re.compile(rb"""(?:"[^"\n]*+"|'[^'\n]*+'|[\w-]++)[ \t]*+=[ \t]*+\Z""")
# A table's header and its lines of keys, without the comments that follow.
_TOML_TABLE = re.compile(rb"(?m)^[ \t]*+(\[[^\r\n]*+(?:\s*+(?:#[^\n]*+\s*+)*+[^\s\[#][^\r\n]*+)*+)")
_IN_LINES = ("redirects", "pairs")
_PLAIN_IN_YAML = r"(?i)(?!(?:y|n|yes|no|on|off|true|false|null|[\d._-]+)\Z)[\w./][\w./%+~-]*"


class Document:
    def __init__(self, name: str, data: bytes, splices: Sequence[_Splice] = ()) -> None:
        self.splices = splices  # which made it, by their places in the text that was first given
        self._name, self.data, self.language = name, data, reader_for(name).arguments[0]

    @cached_property
    def root(self) -> Value:
        return reader_for(self._name).parse(self.data).root

    def _spliced(self, splices: Iterable[_Splice]) -> "Document":
        data, made, newline = self.data, list(self.splices), "\r\n" if b"\r\n" in self.data else "\n"
        for start, end, lines in sorted(splices, reverse=True):
            text = lines.replace("\n", newline)
            data = data[:start] + text.encode(errors="surrogateescape") + data[end:]
            made.append((self._first_place(start, is_after_cuts=start < end), self._first_place(end), text))
        return Document(self._name, data, sorted(made))

    def _first_place(self, offset: int, is_after_cuts: bool = False) -> int:
        """Where an offset was before `without` cut anything."""
        for start, end, _ in self.splices:
            offset += end - start if start < offset + is_after_cuts else 0
        return offset

    # Where things stand

    def _place(self, item: Value) -> tuple[int, int]:
        """With its key. TOML's parser gives only the places of texts."""
        if self.language != "toml":
            return item.whole[0], item.whole[1]
        if item.kind == TEXT:
            key = _TOML_KEY.search(self.data, self._line_start(item.start), item.start - 1)
            return key.start() if key else item.start - 1, item.end + 1
        inside = max((value.start for value in item.walk()), default=0)
        tables = (table.span(1) for table in _TOML_TABLE.finditer(self.data))
        return next(((start, end) for start, end in tables if start <= inside < end), (0, 0))

    def _opening(self, holder: Value) -> int | None:
        """Just after its bracket, if it has one."""
        if self.language == "toml":
            found = re.search(rb"(?m)^[^#\n]*?\b%b[ \t]*=[ \t]*[\[{]" % re.escape(holder.key.encode()), self.data)
            return found.end() if found and holder.key else None
        return (
            holder.start if holder.kind in (LIST, MAP) and self.data.endswith((b"[", b"{"), 0, holder.start) else None
        )

    def _line_start(self, offset: int) -> int:
        return self.data.rfind(b"\n", 0, offset) + 1

    def _margin(self, offset: int) -> str:
        """What stands before an offset on its line."""
        return self.data[self._line_start(offset) : offset].decode()

    def _indentation(self, offset: int) -> str:
        margin = self._margin(offset)
        return margin[: len(margin) - len(margin.lstrip(" \t-"))].replace("-", " ")

    @cached_property
    def _step(self) -> str:
        found = re.search(rb"(?m)^(\t|  +)[^\s*]", self.data)
        return found[1].decode() if found else "    " if self.language == "python" else "  "

    # The text of a new item

    def quoted(self, text: str) -> str:
        if self.language == "yaml" and re.fullmatch(_PLAIN_IN_YAML, text):
            return text
        if self.language in _IN_LINES and not re.search(r"\s", text):
            return text
        likes_single = self.language != "json" and self.data.count(b"'") > self.data.count(b'"')
        return f"'{text}'" if likes_single and not re.search(r"['\\\n]", text) else json.dumps(text, ensure_ascii=False)

    def entry(self, key: str, written: str, is_name: bool = False) -> str:
        shown = key if is_name and self.language != "json" else self.quoted(key)
        return shown + {"toml": " = ", "pairs": " "}.get(self.language, ": ") + written

    def record(self, holder: str, fields: dict[str, str]) -> str:
        """An item of the list `holder` that is a map of texts."""
        if self.language == "redirects":
            return " ".join(map(self.quoted, fields.values()))
        entries = [self.entry(key, self.quoted(text), is_name=True) for key, text in fields.items()]
        return "\n".join([f"[[{holder}]]", *entries]) if self.language == "toml" else f"{{{', '.join(entries)}}}"

    def like(self, item: Value, texts: Sequence[tuple[Value, str]]) -> str | None:
        """An item as it is written, with other texts. A value with no span is the one that the item opens with."""
        start, end = self._place(item)
        written = self.data[start:end]
        for old, text in sorted(texts, key=lambda pair: -pair[0].start * pair[0].has_span):
            new = text
            at = old.start - start if old.has_span else written.find(old.text.encode(), 0, len(old.text.encode()) + 1)
            is_in_quotes = 0 < at < len(written) and written[at - 1] in b"\"'`"
            if not 0 <= at < len(written) or (
                re.search(r"""["'`\\\n$]""", new) if is_in_quotes else self.quoted(new) != new
            ):
                return None
            rest = written[at + len(old.text.encode()) :]
            if rest.startswith(b"  ") and (width := len(old.text) + len(rest) - len(rest.lstrip(b" "))):
                new, rest = f"{new} ".ljust(width), rest.lstrip(b" ")  # the file keeps columns
            written = written[:at] + new.encode(errors="surrogateescape") + rest
        lines = written.decode(errors="surrogateescape").replace("\r\n", "\n")
        return lines.replace(f"\n{self._indentation(start)}", "\n")

    # Editing

    def without(self, items: Sequence[tuple[Value, Value]]) -> "Document":
        """Each is given after the list or map that holds it."""
        splices, gone = list[_Splice](), {self._place(item) for _, item in items}
        for holder, item in items:
            start, end = self._place(item)
            comma, rest = _COMMA.match(self.data, end), _END_OF_LINE.match(self.data, end)
            assert comma, "the pattern takes any text"
            if rest and not self._margin(start).strip(" \t-"):
                splices.append((self._line_start(start), rest.end(1), ""))
            else:
                splices.append((start, comma.end() if comma[1] else end, ""))
            is_last = not comma[1] and self._opening(holder) is not None
            kept = [place for place in map(self._place, holder.children) if place not in gone] if is_last else []
            if kept and kept[-1][1] < start and (last := _COMMA.match(self.data, kept[-1][1])) and last[1]:
                splices.append((last.start(), last.end(1) if rest else last.end(), ""))
        return self._spliced(splices) if items else self

    def with_items(self, holder: Value, keys: Sequence[str], kind: str, items: Sequence[str], at: int) -> "Document":
        """The items go to the position `at` of the list or map under `keys`, which is made if it isn't there."""
        missing = list(keys)
        while missing and holder.at(missing[0]).kind != ABSENT:
            holder = holder.at(missing.pop(0))
        if holder.is_computed:
            return self
        opening = self._opening(holder)
        if holder.kind == TEXT and not missing:  # a lone text stood for a list
            start, end = self._place(holder)
            start = holder.start - (end - holder.end)
            return self._spliced([(start, end, f"[{', '.join([self.data[start:end].decode(), *items])}]")])
        if self.language == "toml" and opening is None and (missing or not holder.children):
            return self._with_toml_table(keys, kind, items)
        if missing:
            is_in_brackets = opening is not None or self.language != "yaml"
            items, kind, at = [self._nested(missing, kind, items, is_in_brackets)], MAP, len(holder.children)
        if holder.children and self._place(holder.children[-1])[1] > self._place(holder.children[-1])[0]:
            return self._spliced(self._beside(holder, items, at, has_commas=opening is not None))
        if holder.whole[0] == holder.whole[1] and opening is None:
            return self._with_lines(items, after_blank_line=self.language == "python")
        return self._spliced(self._filling(holder, opening, kind, items))

    def _nested(self, keys: Sequence[str], kind: str, items: Sequence[str], is_in_brackets: bool) -> str:
        for key in reversed(keys):
            if not is_in_brackets:
                text = f"{key}:" + _lines(items, self._step + "- " * (kind == LIST))
            else:
                opening, closing = "[]" if kind == LIST else "{}"
                written = f"{opening}{self._listed(items, self._step)}\n{closing}"
                text = f"{key} = {written}" if self.language == "python" else self.entry(key, written, is_name=True)
            items, kind = [text], MAP
        return items[0]

    def _listed(self, items: Sequence[str], margin: str) -> str:
        return _lines([f"{item}," for item in items], margin).removesuffix("," if self.language == "json" else "")

    def _beside(self, holder: Value, items: Sequence[str], at: int, has_commas: bool) -> list[_Splice]:
        start, end = self._place(holder.children[max(at - 1, 0)])
        margin, comma = self._margin(start), "," * has_commas
        is_alone = not margin.strip(" \t-")
        margin = margin if is_alone and holder.kind == LIST else self._indentation(start)
        gap = "\n" * self.data.startswith(b"[[", start) + f"\n{margin}" if is_alone else " "
        items = [item.replace("\n", f"\n{margin.replace('-', ' ')}") for item in items]
        if at == 0:
            return [(start, start, "".join(item + comma + gap for item in items))]
        if not (is_alone and (rest := _END_OF_LINE.match(self.data, end))):
            return [(end, end, "".join(comma + gap + item for item in items))]
        # The comment at the end of the line stays with its own item.
        text = "".join(gap + item + comma for item in items)
        if not has_commas or rest[0].lstrip().startswith(b","):
            return [(rest.end(), rest.end(), text)]
        return [(end, rest.end(), f",{rest[0].decode()}{text.removesuffix(',')}")]

    def _filling(self, holder: Value, opening: int | None, kind: str, items: Sequence[str]) -> list[_Splice]:
        """For an empty list or map, for nothing after a key, and for a plugin's name that had no options."""
        start, end = holder.whole
        if opening is not None and kind == LIST and not items[0].startswith("{"):
            return [(opening, opening, ", ".join(items))]
        if self.language == "yaml":
            key = self.data[start:end].decode().partition(":")[0]
            rest = _END_OF_LINE.match(self.data, end)
            lines = _lines(items, self._indentation(start) + self._step + "- " * (kind == LIST))
            return [(start, rest.end(), f"{key}:{rest[0].decode()}{lines}")] if rest else []
        margin = self._indentation(start if opening is None else opening)
        listed = self._listed(items, margin + self._step)
        if opening is None:
            return [(start, end, f"[{self.data[start:end].decode()}, {{{listed}\n{margin}}}]")]
        rest = _END_OF_LINE.match(self.data, opening)
        return [(rest.end(), rest.end(), listed)] if rest else [(opening, opening, f"{listed}\n{margin}")]

    def _with_toml_table(self, keys: Sequence[str], kind: str, items: Sequence[str]) -> "Document":
        header = f"[{'.'.join(keys)}]"
        if kind == MAP and (found := re.search(rb"(?m)^[ \t]*%b[^\r\n]*" % re.escape(header.encode()), self.data)):
            return self._spliced([(found.end(), found.end(), _lines(items, ""))])
        if kind == MAP or items[0].startswith("[["):
            lines = [header, *items] if kind == MAP else ["\n\n".join(items)]
            return self._with_lines(lines, after_blank_line=True)
        # A key of the top level goes before the first table.
        table = _TOML_TABLE.search(self.data)
        end = len(self.data[: table.start() if table else None].rstrip())
        line = f"{keys[0]} = [{', '.join(items)}]"
        return self._spliced([(end, end, f"\n{line}" if end else f"{line}\n")])

    def _with_lines(self, lines: Sequence[str], after_blank_line: bool) -> "Document":
        end = len(self.data)
        gap = "\n" * (not self.data.endswith(b"\n")) + "\n" * after_blank_line if self.data.strip() else ""
        return self._spliced([(end, end, gap + "\n".join(lines) + "\n")])


def _lines(items: Sequence[str], margin: str) -> str:
    return "".join(f"\n{margin}" + item.replace("\n", f"\n{margin.replace('-', ' ')}") for item in items)
