"""Review rules about pages and links that should be there."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.rule import Context, rule
from ascribe_hooks.formats.readers import PROSE
from ascribe_hooks.layouts.ascribe.project import Project
from ascribe_hooks.layouts.mem.pages import Mem
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File

_WORD = re.compile(r"`[^`]*`|\w+(?:[-'’./]\w+)*|[^\w\s]")
_EVERYDAY_WORD = re.compile(
    "a|an|and|are|at|by|for|from|getting|guide|how|in|index|introduction|is|meeting|new|next|notes|of|on|or|overview"
    "|process|quick|reference|start|started|steps|the|this|to|use|using|we|what|why|with|you|your"
)
# A title that more pages than this use without a link is the base's common tongue, and not a reference.
_MOST_USERS = 8


def _names(collection: Collection, files: Sequence[File]) -> Iterator[tuple[str, str]]:
    """Distinctive titles and glossary terms, each with its page."""
    if isinstance(collection, Project):
        yield from ((heading.title, target.path) for target, heading in collection.content.terms())
    for file in files:
        blocks = file.facts(PROSE).blocks
        headings = [block for block in blocks if block.kind == "heading"]
        if isinstance(collection, Mem) and collection.area(file.path) == "glossary":
            terms = [heading.text for heading in headings[1:] if heading.level <= 3]
            terms += re.findall(r"^(?:[-*] |\| *)?\*\*([^*:\n]+):?\*\*", file.text, re.MULTILINE)
            terms = terms or [heading.text for heading in headings[:1] if not paths.is_index(file.path)]
            yield from ((term, file.path) for term in terms if len(term) > 2 and term.lower() != "glossary")
        elif headings and headings[0].level == 1 and not collection.records_the_past(file.path):
            title = re.split(r" [—–] ", headings[0].text)[0].strip()
            if (
                len(title) >= 10
                and sum(not _EVERYDAY_WORD.fullmatch(word) for word in re.findall(r"\w+", title.lower())) >= 2
            ):
                yield title, file.path


@rule("link-suggested", "advice", hook=None, rank=91)
def link_suggested(collection: Collection, context: Context) -> Iterator[Problem]:
    """A page uses another's distinctive title, or a glossary term, and never links it.

    A title is distinctive when one page has it, it has two words that aren't everyday ones, and at most
    eight pages use it without a link. In plain Markdown, which promises no cross-references, the words must
    have the title's own letter case and stand in the same folder tree. Logs and dated pages are left out.
    """
    files = [file for file in context.files if not (isinstance(collection, Project) and collection.is_memo(file.path))]
    holders: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for name, page in _names(collection, files):
        holders[tuple(_WORD.findall(name.lower()))][page] = name
    by_first_word = defaultdict(list)
    for words, pages in holders.items():
        if words and len(pages) == 1:
            by_first_word[words[0]].append((words, *next(iter(pages.items()))))
    users: dict[tuple[str, str], list[Problem]] = defaultdict(list)
    for file in files if by_first_word else ():
        if collection.records_the_past(file.path):
            continue
        linked = {file.path, *collection.linked_paths(file.path)}
        for block in file.facts(PROSE).blocks:
            found = _WORD.findall(block.text.lower()) if block.kind in ("paragraph", "item") else []
            for at in (at for at, word in enumerate(found) if word in by_first_word):
                for words, page, name in by_first_word[found[at]]:
                    if (
                        tuple(found[at : at + len(words)]) != words
                        or page in linked
                        or (paths.is_index(page) and paths.parent(page) in linked)
                    ):
                        continue
                    if collection.layout == "markdown" and not _is_plain_mention(file.path, block.text, page, name):
                        continue
                    linked.add(page)
                    if not _is_link_text(file, name):
                        line = block.line + block.text.count("\n", 0, max(0, block.text.lower().find(name.lower())))
                        users[page, name].append(
                            Problem(
                                file.path, line, f"`{name}` is used here, and this page never links to {page}", page
                            )
                        )
    for (page, _), problems in users.items():
        if len(problems) <= _MOST_USERS or "glossary" in page.lower():
            yield from problems


def _is_plain_mention(path: str, text: str, page: str, name: str) -> bool:
    return name in text and path.partition("/")[0] == page.partition("/")[0]


def _is_link_text(file: File, name: str) -> bool:
    """The name is linked already, if only to a copy on the web."""
    words = r"[\s>*_`]+".join(map(re.escape, name.split()))
    return re.search(rf"{words}[^\[\]]{{0,200}}\]", file.text, re.IGNORECASE) is not None
