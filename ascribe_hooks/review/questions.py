"""What no program can settle becomes a question for a person or an agent, never a verdict."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.formats.markdown.prose import Block, name_of
from ascribe_hooks.formats.readers import PROSE
from ascribe_hooks.layouts.mem.pages import Mem
from ascribe_hooks.layouts.memo_index.memos import MemoIndex
from ascribe_hooks.model.review import Question, Region
from ascribe_hooks.repo.facts import File
from ascribe_hooks.text.secrets import holds_secret
from ascribe_hooks.text.similarity import overlap, words

_MOST_SOURCE_LINES = 80
_SAME_SYMPTOM = 0.6
_MOST_SHARERS = 30


def claims(index: MemoIndex) -> Iterator[Question]:
    """Each gives the claim and its lines, and nothing of the memo that could lead whoever answers."""
    for path in index.pages:
        open_claims = [claim for claim in index.memo(path).claims if claim.mark == "NEEDS_AGENT"]
        source, data = index.source_of(path), index.source_bytes(path) if open_claims else None
        if not source or data is None or index.is_stale(path):
            continue
        lines = data.decode(errors="replace").splitlines()
        for claim in open_claims:
            last = min(claim.last, len(lines))
            if 1 <= claim.first <= last and not holds_secret(claim.text):
                text = "\n".join(lines[claim.first - 1 : last])
                shown = text if last - claim.first < _MOST_SOURCE_LINES and not holds_secret(text) else None
                question = f'Do lines {claim.first} to {last} of {source} bear out this claim: "{claim.text}"?'
                # The shortest are the quickest to settle.
                yield Question(
                    "claim", question, [Region(source, claim.first, last, shown)], 1 / (1 + last - claim.first)
                )


def _symptom(file: File) -> list[Block]:
    prose = file.facts(PROSE)
    named = (blocks for heading, blocks in prose.sections() if name_of(heading).startswith(("symptom", "problem")))
    paragraphs = [
        block for block in prose.blocks if block.kind == "paragraph" and not block.text.lower().startswith("status")
    ]
    labelled = [block for block in prose.blocks if block.kind != "heading" and block.text.lower().startswith("symptom")]
    return list(next(filter(None, named), labelled or paragraphs[:1]))


def generalizations(mem: Collection, files: Sequence[File]) -> Iterator[Question]:
    entries = [file for file in files if isinstance(mem, Mem) and mem.is_entry(file.path, "troubleshooting")]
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
