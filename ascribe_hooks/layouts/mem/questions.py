"""The question that a review asks about a MEM's troubleshooting entries."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ascribe_hooks.core.rule import Context
from ascribe_hooks.formats.markdown.prose import Block, name_of
from ascribe_hooks.formats.readers import PROSE
from ascribe_hooks.layouts.mem.pages import Mem
from ascribe_hooks.model.review import Question, Region
from ascribe_hooks.repo.facts import File
from ascribe_hooks.text.similarity import overlap, words

if TYPE_CHECKING:
    pass

_SAME_SYMPTOM = 0.6
_MOST_SHARERS = 30


def _symptom(file: File) -> list[Block]:
    prose = file.facts(PROSE)
    named = (blocks for heading, blocks in prose.sections() if name_of(heading).startswith(("symptom", "problem")))
    paragraphs = [
        block for block in prose.blocks if block.kind == "paragraph" and not block.text.lower().startswith("status")
    ]
    labelled = [block for block in prose.blocks if block.kind != "heading" and block.text.lower().startswith("symptom")]
    return list(next(filter(None, named), labelled or paragraphs[:1]))


def generalizations(mem: Mem, context: Context) -> Iterator[Question]:
    entries = [file for file in context.files if mem.is_entry(file.path, "troubleshooting")]
    symptoms = {file.path: blocks for file in entries if (blocks := _symptom(file))}
    topics = {
        path: frozenset(word for block in blocks for word in words(block.text) if len(word) > 3)
        for path, blocks in symptoms.items()
    }
    holders = defaultdict(list)
    for path, topic in topics.items():
        for word in topic:
            holders[word].append(path)
    asked: set[str] = set()
    for topic in topics.values():
        sharing = Counter(other for word in topic if len(holders[word]) <= _MOST_SHARERS for other in holders[word])
        alike = sorted(
            other for other, count in sharing.items() if count >= 3 and overlap(topic, topics[other]) >= _SAME_SYMPTOM
        )
        if len(alike) > 1 and asked.isdisjoint(alike):
            asked.update(alike)
            regions = [Region(other, symptoms[other][0].line, symptoms[other][-1].last_line) for other in alike]
            question = (
                f"Much the same symptom is in {', '.join(alike)}. Is there one cause, which one page could cover?"
            )
            yield Question("generalize", question, regions, len(alike))
