"""Slate's rules for a page."""

import re
from collections.abc import Iterator
from datetime import date

from ascribe_hooks.core.references import links_of
from ascribe_hooks.core.rule import Context, rule
from ascribe_hooks.formats.markdown.prose import Block, entries, name_of
from ascribe_hooks.formats.readers import PROSE
from ascribe_hooks.layouts.slate.pages import Slate
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.repo.facts import File
from ascribe_hooks.text.dates import as_date, first_date

_TITLE_MARKUP = re.compile(r"""[`"“”]|\*[^\s*][^*]*\*|(?<!\w)_++[^\s_][^_]*_++(?!\w)|~~|\]\(|<https?:""")
_UNSPACED_SCRIPT = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]{4}")
_CANVAS_LINK = re.compile(
    r"""\[([^\[\]]*+)\]\(\s*+<?#/canvas\?id=([^\s)>]*+)>?(?:\s++(?:"((?:\\.|[^"\\])*+)"|'((?:\\.|[^'\\])*+)'))?\s*+\)"""
)
_ANY_LINK = re.compile(r"\[[^\[\]]*+\]\([^()]*+\)|https?://\S+")
_BARE_NUMBER = re.compile(r"(?<![\w&/#])#([0-9]{1,18})\b")
_LINK_OPENS_ITEM = re.compile(r"[\s>]*+(?:[-*+]|[0-9]+[.)])\s++[*_]*+\[[^\]]*+\]\(<?")
_NOT_MEMORY = ("status", "progress", "history", "changelog", "todo", "to do", "todos", "next steps", "handover")
_MOST_NAME_CHARACTERS = 60


def _source(file: File, first: Block, last: Block) -> str:
    """The lines of some blocks as written, with code spans blanked."""
    text = "\n".join(file.lines[first.line - 1 : last.last_line])
    return re.sub(r"(`++)[^`]++\1", lambda span: re.sub(r"[^\n]", " ", span[0]), text)


def tidbits(file: File) -> list[list[Block]]:
    return entries(file.facts(PROSE).under("tidbits"))


def tidbit_date(entry: list[Block]) -> date | None:
    endings = (re.search(r"\((.{10})\)\.?\s*\Z", block.text) for block in (entry[0], entry[-1]))
    return next(filter(None, (as_date(ending[1]) for ending in endings if ending)), None)


@rule("slate-page-long", "error", limit=5000)
def slate_page_long(slate: Slate, context: Context) -> Iterator[Problem]:
    """A page has more than `limit` characters, which Slate refuses to save.

    Counted in code points. In a file, CRLF is one and the final newline doesn't count.
    For a store, the default limit is the `page_limit` of the `config.yaml` beside it, if it has one.
    """
    limit = context.options["limit"]
    for file in context.files:
        length = len(file.text if slate.store else file.text.replace("\r\n", "\n").removesuffix("\n"))
        if length > limit:
            cut = max(length - limit, -(-length // 10))
            message = (
                f"this page has {length:,} characters, and the limit is {limit:,}; cut at least {cut:,}, tidbits first"
            )
            yield Problem(file.path, 1, message, subject="")


@rule("slate-title", "warning")
def slate_title(slate: Slate, context: Context) -> Iterator[Problem]:
    """A page's first line, which is its title, has markup or doesn't describe the page.

    Markup is a code span, emphasis, a link or double quotes. One word, or just the key, describes nothing.

    Fails: `# notes`. Passes: `# Website — what it serves`.
    """
    for file in context.files:
        number, line = next(((number, line) for number, line in enumerate(file.lines, 1) if line.strip()), (0, ""))
        title = line.strip().strip("#").strip()
        is_one_word = sum(any(map(str.isalnum, word)) for word in title.split()) < 2 and not _UNSPACED_SCRIPT.search(
            title
        )
        if _TITLE_MARKUP.search(title):
            yield Problem(file.path, number, "the title has markup; Slate shows it as plain text")
        elif number and (is_one_word or re.sub(r"\s*/\s*", "/", title).casefold() == slate.key(file.path).casefold()):
            yield Problem(file.path, number, f"the title `{title}` doesn't say what the page is about", "bare")


@rule("slate-canvas-link", "warning")
def slate_canvas_link(slate: Slate, context: Context) -> Iterator[Problem]:
    """A canvas link isn't written `[#341](#/canvas?id=341 "Its name")`.

    The two numbers agree, and the name has at most 60 characters. In a store, the canvas must exist,
    and a bare `#341` that names one must be a link.
    """
    canvases = slate.store.canvases if slate.store else None
    for file in context.files:
        for block in file.facts(PROSE).blocks:
            text = "" if block.kind in ("code", "html") else _source(file, block, block)
            for link in _CANVAS_LINK.finditer(text):
                if fault := _canvas_fault(link[1], link[2], link[3] or link[4] or "", canvases):
                    yield Problem(file.path, block.line + text.count("\n", 0, link.start()), fault)
            unlinked = _ANY_LINK.sub(lambda link: "\n" * link[0].count("\n"), _CANVAS_LINK.sub(r"[](\1)", text))
            for bare in _BARE_NUMBER.finditer(unlinked):
                if canvases and int(bare[1]) in canvases:
                    message = f'`{bare[0]}` names a canvas; write it as [{bare[0]}](#/canvas?id={bare[1]} "Its name")'
                    yield Problem(file.path, block.line + unlinked.count("\n", 0, bare.start()), message)


def _canvas_fault(label: str, number: str, name: str, canvases: set[int] | None) -> str | None:
    if not re.fullmatch("[0-9]{1,18}", number) or label != f"#{number}":
        return f"the link to canvas {number} reads `{label}`, and must read `#` and the same number"
    if not name.strip():
        return f"the link to canvas {number} has no title with the canvas's name"
    if len(re.sub(r"\\(.)", r"\1", name)) > _MOST_NAME_CHARACTERS:
        return f"the title of the link to canvas {number} is over {_MOST_NAME_CHARACTERS} characters"
    if canvases is not None and int(number) not in canvases:
        return f"there is no canvas {number}"
    return None


@rule("slate-subpage-list", "warning")
def slate_subpage_list(slate: Slate, context: Context) -> Iterator[Problem]:
    """Subpages are listed by hand, though Slate lists them itself.

    That is a list of two or more items that each start with a link to one, or a pasted block that
    starts `subpages (memory_get`.
    """
    message = "this lists subpages, which Slate does by itself; remove it"
    for file in context.files:
        folder = file.path.removesuffix(".md") + "/"
        opening_links = {
            reference.line
            for reference, found in links_of(slate, file.path)
            if found.found
            and found.target.path.startswith(folder)
            and _LINK_OPENS_ITEM.fullmatch(file.lines[reference.line - 1][: reference.column - 1])
        }
        lists: list[list[int]] = [[]]
        for block in file.facts(PROSE).blocks:
            if block.kind == "item" and block.level == 1:
                lists[-1].append(block.line)
            elif block.kind == "heading" or not block.level:
                lists.append([])
        pasted = [
            number for number, line in enumerate(file.lines, 1) if line.lstrip(" >#").startswith("subpages (memory_get")
        ]
        by_hand = [items[0] for items in lists if len(items) > 1 and opening_links.issuperset(items)]
        yield from (Problem(file.path, line, message) for line in pasted or by_hand)


@rule("slate-section", "advice")
def slate_section(slate: Slate, context: Context) -> Iterator[Problem]:
    """A page has a section for what stays out of memory.

    Those are Status, Progress, History, Changelog, TODO, Next steps and Handover.
    """
    for file in context.files:
        for block in file.facts(PROSE).blocks[1:]:
            if block.kind == "heading" and name_of(block) in _NOT_MEMORY:
                yield Problem(file.path, block.line, f"`{block.text}` goes stale, and stays out of memory")


@rule("slate-undated", "advice")
def slate_undated(slate: Slate, context: Context) -> Iterator[Problem]:
    """An item under Tidbits doesn't end with `(YYYY-MM-DD)`, or one under Decisions has no date at all."""
    for file in context.files:
        for entry in tidbits(file):
            if not tidbit_date(entry):
                yield Problem(file.path, entry[0].line, "this tidbit doesn't end with (YYYY-MM-DD)", entry[0].text)
        for entry in entries(file.facts(PROSE).under("decisions")):
            if not any(first_date(block.text) for block in entry):
                yield Problem(file.path, entry[0].line, "this decision has no YYYY-MM-DD date", entry[0].text)


@rule("slate-result-unlinked", "advice")
def slate_result_unlinked(slate: Slate, context: Context) -> Iterator[Problem]:
    """An item under Results links no canvas, so nothing shows how it is known."""
    for file in context.files:
        for entry in entries(file.facts(PROSE).under("results")):
            if "#/canvas?id=" not in _source(file, entry[0], entry[-1]):
                yield Problem(file.path, entry[0].line, "this result links no canvas", entry[0].text)
