"""Passages on different pages that are nearly the same, and differ in a number, a name or a negation.

Sentences are bucketed by their first and last words with those three masked, so each is compared with a few others.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.rule import Context
from ascribe_hooks.formats.table import prose_of
from ascribe_hooks.layouts.upkeep import is_kept_current
from ascribe_hooks.model.review import Question, Region
from ascribe_hooks.repo.facts import File
from ascribe_hooks.review.scope import is_knowledge_base
from ascribe_hooks.text.secrets import holds_secret
from ascribe_hooks.text.sentences import sentences

NUMBER, NAME, NEGATION = "number", "name", "negation"

_GROUPED_DIGITS = r"[0-9]{1,3}(?:[,_ '’\xa0\u2009\u202f][0-9]{3})+(?![0-9])"
_TOKEN = re.compile(rf"`[^`]*`|{_GROUPED_DIGITS}(?:\.[0-9]+)?\w*|\w+(?:[-'’./:]\w+)*")
_NEGATION = re.compile(r"not|no|never|cannot|without|\w+n['’]t")
_UP_TO_TWELVE = "zero one two three four five six seven eight nine ten eleven twelve"
_NUMBER_WORDS = {word: str(value) for value, word in enumerate(_UP_TO_TWELVE.split())}
_NUMBER_WORDS |= {
    "once": "1",
    "twice": "2",
    "fifteen": "15",
    "twenty": "20",
    "thirty": "30",
    "sixty": "60",
    "ninety": "90",
}
_AUXILIARIES = frozenset(("do", "does", "did", "can", "is", "are", "will", "must", "should", "always", "a", "an"))
_SHORTEST, _LONGEST, _KEY_WORDS = 6, 80, 3
_WORDS_FOR_EACH_FREE_ONE = 8  # in a knowledge base, one word in so many may differ in any way
_LARGEST_BUCKET = 40
# Past these, the pages fill in a template, each with its own values.
_MOST_VERSIONS, _MOST_PER_PAIR_OF_PAGES = 2, 3


class _Token(NamedTuple):
    meaning: str  # the same for two spellings of one number
    kind: str  # NUMBER, NAME, NEGATION or nothing


class _Sentence(NamedTuple):
    region: Region
    tokens: tuple[_Token, ...]
    subject: frozenset[str]  # the words of its page's path and of the headings above it


class _Disagreement(NamedTuple):
    one: Region
    other: Region
    kind: str
    rank: float


def contradictions(collection: Collection, context: Context) -> Iterator[Question]:
    # Ordinary docs repeat a sentence for each platform, option and version, so there a near twin means nothing.
    files = [
        file
        for file in context.files
        if collection.keeps_knowledge(file.path) and is_kept_current(collection, file.path)
    ]
    compared = (_disagreement(one, other, is_knowledge_base(collection)) for one, other in _near_pairs(files))
    for one, other, kind, rank in _outside_templates(set(filter(None, compared))):
        if one.path != other.path and not holds_secret(f"{one.text}\n{other.text}"):
            says = (f'{collection.shown_path(side.path)}:{side.start} says "{side.text}"' for side in (one, other))
            question = f"{' and '.join(says)}. They differ in a {kind}: can both be right?"
            yield Question("contradiction", question, [one, other], rank)


# Reading


@lru_cache(maxsize=100_000)
def _token(written: str, opens_sentence: bool) -> _Token:
    lower = written.lower().strip("`")
    if _NEGATION.fullmatch(lower):
        return _Token(lower, NEGATION)
    if lower in _NUMBER_WORDS or re.match(r"v?[0-9]", lower):
        return _Token(_NUMBER_WORDS.get(lower) or _plain_number(lower), NUMBER)
    capitals = written[1:] if opens_sentence else written
    return _Token(lower, NAME if written.startswith("`") or capitals != capitals.lower() else "")


def _plain_number(written: str) -> str:
    """`4,096`, `4 096`, `4096.0`, `04096` and `0x1000` are all `4096`."""
    if re.fullmatch(r"0x[0-9a-f]{1,16}", written):
        return str(int(written, 16))
    plain = re.sub(_GROUPED_DIGITS, lambda digits: re.sub("[^0-9]", "", digits[0]), written.removeprefix("v"))
    plain = re.sub(r"\A([0-9]+)k\Z", r"\g<1>000", plain)
    return re.sub(r"\A0+(?=[0-9])|(?:\.0+)+\Z", "", plain)


def _subject_words(*texts: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", " ".join(texts).lower()))


def _sentences(file: File) -> Iterator[_Sentence]:
    above: dict[int, str] = {}
    subject = _subject_words(file.path)
    for block in prose_of(file).blocks:
        if block.kind == "heading":
            above = {level: title for level, title in above.items() if level < block.level} | {block.level: block.text}
            subject = _subject_words(file.path, *above.values())
        elif block.kind in ("paragraph", "item"):
            line, reached = block.line, 0
            for offset, text in sentences(block.text):
                line, reached = line + block.text.count("\n", reached, offset), offset
                words = _TOKEN.findall(text)
                if _SHORTEST <= len(words) <= _LONGEST and "://" not in text:
                    region = Region(file.path, line, line + text.count("\n"), " ".join(text.split()))
                    yield _Sentence(region, tuple(_token(word, at == 0) for at, word in enumerate(words)), subject)


# Comparing


def _near_pairs(files: Iterable[File]) -> Iterator[tuple[_Sentence, _Sentence]]:
    buckets: dict[tuple[str, ...], dict[tuple[_Token, ...], _Sentence]] = defaultdict(dict)
    for file in files:
        for sentence in _sentences(file):
            plain = [token.meaning for token in sentence.tokens if not token.kind and token.meaning not in _AUXILIARIES]
            if len(plain) >= _KEY_WORDS:
                for key in (plain[:_KEY_WORDS], plain[-_KEY_WORDS:]):
                    buckets[tuple(key)].setdefault(sentence.tokens, sentence)
    for bucket in buckets.values():
        if len(bucket) > _LARGEST_BUCKET:
            continue
        for one, other in combinations(bucket.values(), 2):
            if 4 * len(set(one.tokens) ^ set(other.tokens)) <= len(one.tokens) + len(other.tokens):
                yield one, other


def _disagreement(one: _Sentence, other: _Sentence, in_knowledge_base: bool) -> _Disagreement | None:
    """None unless the sentences differ in one telling place."""
    first, second = ([token.meaning for token in side.tokens] for side in (one, other))
    matcher = SequenceMatcher(None, first, second, autojunk=False)
    kinds, free_words = [], 0
    for action, start, end, other_start, other_end in matcher.get_opcodes():
        if action == "equal":
            continue
        ours, theirs = one.tokens[start:end], other.tokens[other_start:other_end]
        if not (kind := _kind_of_difference(ours, theirs)):
            free_words += max(len(ours), len(theirs))
        elif kind != NEGATION and (_names_its_subject(one, ours) or _names_its_subject(other, theirs)):
            return None
        else:
            kinds.append(kind)
    if len(kinds) != 1:
        return None
    if in_knowledge_base:
        is_telling = free_words <= len(one.tokens) // _WORDS_FOR_EACH_FREE_ONE
    else:
        is_telling = not free_words and kinds != [NAME]  # instructions for two tools differ in names all the time
    rank = matcher.ratio() if kinds == [NAME] else 1 + matcher.ratio()
    return _Disagreement(one.region, other.region, kinds[0], rank) if is_telling else None


def _kind_of_difference(ours: Sequence[_Token], theirs: Sequence[_Token]) -> str:
    our_kinds, their_kinds = {token.kind for token in ours}, {token.kind for token in theirs}
    if (NEGATION in our_kinds) != (NEGATION in their_kinds):
        return NEGATION if _stems(ours) == _stems(theirs) else ""
    if our_kinds == their_kinds == {NUMBER}:
        return NUMBER
    return NAME if our_kinds == their_kinds == {NAME} and len(ours) == len(theirs) else ""


def _stems(tokens: Sequence[_Token]) -> list[str]:
    """The same for "does not retry" and "retries", and not for "is missing" and "is not present"."""
    return [token.meaning[:3] for token in tokens if token.kind != NEGATION and token.meaning not in _AUXILIARIES]


def _names_its_subject(sentence: _Sentence, tokens: Sequence[_Token]) -> bool:
    """Each page may speak of its own subject: "the API runs on 80" beside "the CLI runs on 80"."""
    return not sentence.subject.isdisjoint(_subject_words(*(token.meaning for token in tokens)))


def _outside_templates(found: set[_Disagreement]) -> Iterator[_Disagreement]:
    versions = Counter(region for pair in found for region in (pair.one, pair.other))
    by_pages = Counter((pair.one.path, pair.other.path) for pair in found)
    for pair in sorted(found):
        has_few_versions = max(versions[pair.one], versions[pair.other]) <= _MOST_VERSIONS
        if has_few_versions and by_pages[pair.one.path, pair.other.path] <= _MOST_PER_PAIR_OF_PAGES:
            yield pair
