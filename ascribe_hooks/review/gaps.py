"""The review rule about links that should be there."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ascribe_hooks.core.agent_files import is_agent_file
from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.references import linked_paths
from ascribe_hooks.core.rule import Context, rule
from ascribe_hooks.formats.markdown.prose import Block
from ascribe_hooks.formats.table import prose_of
from ascribe_hooks.layouts.ascribe.project import Project
from ascribe_hooks.layouts.mem.pages import Mem
from ascribe_hooks.layouts.upkeep import is_kept_current
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.review.scope import is_knowledge_base, is_turned_on

_WORD = re.compile(r"`[^`]*`|\w+(?:[-'’./]\w+)*|[^\w\s]")
_EVERYDAY_WORD = re.compile(
    "a|an|and|are|at|by|for|from|getting|guide|how|in|index|introduction|is|meeting|new|next|notes|of|on|or|overview"
    "|process|quick|reference|start|started|steps|the|this|to|use|using|we|what|why|with|you|your"
)
_SHORTEST_TITLE = 10
# A title that more pages than this use without a link is an everyday phrase of the base, and not a reference.
_MOST_USERS = 8


class _Name(NamedTuple):
    """A distinctive title or a glossary term."""

    text: str
    page: str
    words: tuple[str, ...]


def _name(text: str, page: str) -> _Name:
    return _Name(text, page, tuple(_WORD.findall(text.lower())))


@rule("link-suggested", "advice", hook=None, rank=91)
def link_suggested(collection: Collection, context: Context) -> Iterator[Problem]:
    """A page uses another's distinctive title, or a glossary term, and never links it.

    A title is distinctive when one page has it, it has two words that aren't everyday ones, and at most
    eight pages use it without a link. Records of the past are left out, and an agent file is never suggested.

    Plain Markdown promises no cross-references, so there this runs only if the settings give it a level. The
    words must then have the title's own letter case, and stand in the same folder tree.
    """
    if not is_turned_on("link-suggested", collection):
        return
    files = [file for file in context.files if _takes_part(collection, file.path)]
    if not (by_first_word := _by_first_word(collection, files)):
        return
    users: dict[_Name, list[Problem]] = defaultdict(list)
    for file in files:
        for name, line in _unlinked_names(collection, file, by_first_word):
            message = f"`{name.text}` is used here, and this page never links to {name.page}"
            users[name].append(Problem(file.path, line, message, name.page))
    for name, problems in users.items():
        if len(problems) <= _MOST_USERS or "glossary" in name.page.lower():
            yield from problems


def _takes_part(collection: Collection, path: str) -> bool:
    is_memo = isinstance(collection, Project) and collection.is_memo(path)
    return not is_memo and is_kept_current(collection, path)


def _by_first_word(collection: Collection, files: Sequence[File]) -> dict[str, list[_Name]]:
    """The names that only one page has."""
    holders: dict[tuple[str, ...], dict[str, _Name]] = defaultdict(dict)
    for name in _names(collection, files):
        if name.words and not is_agent_file(collection.snapshot, name.page):
            holders[name.words][name.page] = name
    found: dict[str, list[_Name]] = defaultdict(list)
    for words, by_page in holders.items():
        if len(by_page) == 1:
            found[words[0]] += by_page.values()
    return dict(found)


def _names(collection: Collection, files: Sequence[File]) -> Iterator[_Name]:
    if isinstance(collection, Project):
        yield from (_name(heading.title, target.path) for target, heading in collection.content.terms())
    for file in files:
        headings = [block for block in prose_of(file).blocks if block.kind == "heading"]
        if isinstance(collection, Mem) and collection.area(file.path) == "glossary":
            yield from (_name(term, file.path) for term in _terms(file, headings))
        elif headings and headings[0].level == 1:
            title = re.split(r" [—–] ", headings[0].text)[0].strip()
            if _is_distinctive(title):
                yield _name(title, file.path)


def _terms(file: File, headings: Sequence[Block]) -> list[str]:
    """A glossary page's headings and bold entries, or else its title."""
    terms = [heading.text for heading in headings[1:] if heading.level <= 3]
    terms += re.findall(r"^(?:[-*] |\| *)?\*\*([^*:\n]+):?\*\*", file.text, re.MULTILINE)
    if not terms and headings and not paths.is_index(file.path):
        terms = [headings[0].text]
    return [term for term in terms if len(term) > 2 and term.lower() != "glossary"]


def _is_distinctive(title: str) -> bool:
    rare_words = [word for word in re.findall(r"\w+", title.lower()) if not _EVERYDAY_WORD.fullmatch(word)]
    return len(title) >= _SHORTEST_TITLE and len(rare_words) >= 2


def _unlinked_names(
    collection: Collection, file: File, by_first_word: Mapping[str, list[_Name]]
) -> Iterator[tuple[_Name, int]]:
    """For each page that the file names and doesn't link, the first name and its line."""
    settled = {file.path, *linked_paths(collection, file.path)}
    for block in prose_of(file).blocks:
        for name in _names_in(block, by_first_word):
            if name.page in settled or (paths.is_index(name.page) and paths.parent(name.page) in settled):
                continue
            if not (is_knowledge_base(collection) or _is_plain_mention(file.path, block.text, name)):
                continue
            settled.add(name.page)
            if not _is_link_text(file, name.text):
                offset = max(0, block.text.lower().find(name.text.lower()))
                yield name, block.line + block.text.count("\n", 0, offset)


def _names_in(block: Block, by_first_word: Mapping[str, list[_Name]]) -> Iterator[_Name]:
    if block.kind not in ("paragraph", "item"):
        return
    words = tuple(_WORD.findall(block.text.lower()))
    for at, word in enumerate(words):
        for name in by_first_word.get(word, ()):
            if words[at : at + len(name.words)] == name.words:
                yield name


def _is_plain_mention(path: str, text: str, name: _Name) -> bool:
    return name.text in text and path.partition("/")[0] == name.page.partition("/")[0]


def _is_link_text(file: File, name: str) -> bool:
    """The name is linked already, if only to a copy on the web."""
    words = r"[\s>*_`]+".join(map(re.escape, name.split()))
    return re.search(rf"{words}[^\[\]]{{0,200}}\]", file.text, re.IGNORECASE) is not None
