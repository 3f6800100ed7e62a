"""Passages on different pages that are nearly the same, and differ in a number, a name or a negation.

Sentences are bucketed by their first and last words with those three masked, so each is compared with a few others.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import combinations
from typing import NamedTuple

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.rule import Context
from ascribe_hooks.formats.readers import PROSE
from ascribe_hooks.model.review import Question, Region
from ascribe_hooks.repo.facts import File
from ascribe_hooks.text.secrets import holds_secret

_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s+[A-Z])|\Z)", re.DOTALL)
_TOKEN = re.compile(r"`[^`]*`|\w+(?:[-'’./:]\w+)*")
_NEGATION = re.compile(r"not|no|never|cannot|without|\w+n['’]t")
_NUMBER = re.compile(
    r"v?[0-9][\w.:/-]*|one|two|three|four|five|six|seven|eight|nine|ten|twelve|twenty|thirty|sixty|ninety|once|twice"
)
_AUXILIARIES = frozenset(("do", "does", "did", "can", "is", "are", "will", "must", "should", "always", "a", "an"))
_SHORTEST, _LONGEST, _KEY_WORDS = 6, 80, 3
_LONGEST_NEGATION = 3  # words, as in "does not retry" for "retries"
_LARGEST_BUCKET = 40
# Past these, the pages fill in a template, each with its own values.
_MOST_VERSIONS, _MOST_PER_PAIR_OF_PAGES = 2, 3


class _Sentence(NamedTuple):
    region: Region
    tokens: tuple[str, ...]
    subject: frozenset[str]  # the words of its page's path and of the headings above it


def _kind(token: str, position: int) -> str:
    lower = token.lower()
    if _NEGATION.fullmatch(lower):
        return "negation"
    if _NUMBER.fullmatch(lower):
        return "number"
    return "name" if token[0] == "`" or (token[1:] != lower[1:] if position == 0 else token != lower) else ""


def _subject_words(*texts: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", " ".join(texts).lower()))


def _sentences(file: File) -> Iterator[_Sentence]:
    above: dict[int, str] = {}
    subject = _subject_words(file.path)
    for block in file.facts(PROSE).blocks:
        if block.kind == "heading":
            above = {level: title for level, title in above.items() if level < block.level} | {block.level: block.text}
            subject = _subject_words(file.path, *above.values())
        for found in _SENTENCE.finditer(block.text) if block.kind in ("paragraph", "item") else ():
            if _SHORTEST <= len(tokens := tuple(_TOKEN.findall(found[0]))) <= _LONGEST and "://" not in found[0]:
                first = block.line + block.text.count("\n", 0, found.start())
                yield _Sentence(
                    Region(file.path, first, first + found[0].count("\n"), " ".join(found[0].split())), tokens, subject
                )


def _difference(one: _Sentence, other: _Sentence) -> tuple[str, float] | None:
    """What two sentences disagree on, and how worth asking about that is."""
    first, second = ([token.lower().strip("`") for token in side.tokens] for side in (one, other))
    matcher = SequenceMatcher(None, first, second, autojunk=False)
    kinds, other_words = [], 0
    for action, start, end, other_start, other_end in matcher.get_opcodes():
        if action == "equal":
            continue
        ours, theirs = (
            {_kind(side.tokens[at], at) for at in span}
            for side, span in ((one, range(start, end)), (other, range(other_start, other_end)))
        )
        size = max(end - start, other_end - other_start)
        if ("negation" in ours) != ("negation" in theirs) and size <= _LONGEST_NEGATION:
            kinds.append("negation")
        elif ours == theirs == {"number"} or (ours == theirs == {"name"} and end - start == other_end - other_start):
            # Each page speaks of its own subject: "the API runs on 80" beside "the CLI runs on 80".
            swapped = ((one, one.tokens[start:end]), (other, other.tokens[other_start:other_end]))
            if any(side.subject & _subject_words(*tokens) for side, tokens in swapped):
                return None
            kinds.append(ours.pop())
        else:
            other_words += size
    if len(kinds) != 1 or other_words > len(one.tokens) // 8:
        return None
    return kinds[0], matcher.ratio() + (kinds[0] != "name")


def contradictions(collection: Collection, context: Context) -> Iterator[Question]:
    buckets: dict[tuple[str, ...], dict[tuple[str, ...], _Sentence]] = defaultdict(dict)
    kinds: dict[str, str] = {}
    for file in context.files:
        if collection.records_the_past(file.path):
            continue
        for sentence in _sentences(file):
            for token in set(sentence.tokens).difference(kinds):
                kinds[token] = _kind(token, 1) or ("auxiliary" if token in _AUXILIARIES else "")
            plain = [token for token in sentence.tokens if not kinds[token]]
            for key in (plain[:_KEY_WORDS], plain[-_KEY_WORDS:]) if len(plain) >= _KEY_WORDS else ():
                buckets[tuple(key)].setdefault(sentence.tokens, sentence)
    found = {}
    for bucket in buckets.values():
        for one, other in combinations(bucket.values(), 2) if len(bucket) <= _LARGEST_BUCKET else ():
            is_near = 4 * len(set(one.tokens) ^ set(other.tokens)) <= len(one.tokens) + len(other.tokens)
            if is_near and (difference := _difference(one, other)):
                found[one.region, other.region] = difference
    versions = Counter(region for pair in found for region in pair)
    by_pages = Counter((one.path, other.path) for one, other in found)
    for pair, (kind, rank) in found.items():
        pages = pair[0].path, pair[1].path
        is_template = max(map(versions.__getitem__, pair)) > _MOST_VERSIONS or by_pages[pages] > _MOST_PER_PAIR_OF_PAGES
        if pages[0] != pages[1] and not is_template and not any(holds_secret(region.text or "") for region in pair):
            says = " and ".join(
                f'{collection.shown_path(region.path)}:{region.start} says "{region.text}"' for region in pair
            )
            yield Question("contradiction", f"{says}. They differ in a {kind}: can both be right?", list(pair), rank)
