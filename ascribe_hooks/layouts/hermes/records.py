"""Rules about what Hermes's own code reads: frontmatter, identities and the `applied` marker."""

import re
from collections.abc import Iterator

from ascribe_hooks.core.collection import counterpart_in
from ascribe_hooks.core.rule import Context, Need, rule
from ascribe_hooks.formats.readers import PROSE
from ascribe_hooks.layouts.hermes.pages import FIELDS, IDENTITY, PRIORITIES, Hermes
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.text.dates import as_date

DECAY_DAYS = {"daily": 1, "weekly": 7, "monthly": 30, "quarterly": 90}
_REQUIRED = {
    "people": ("name", "role", "relationship", "importance", "last_interaction", "interaction_frequency"),
    "projects": ("name", "priority", "role", "updated"),
    "patterns": ("type", "updated", "decay"),
    "concepts": ("type", "updated"),
    "goals": ("type", "timeframe", "updated", "decay"),
    "attention": ("type", "updated", "decay"),
}
_RANKS, _SLOW_DECAYS = ("high", "medium", "low"), ("monthly", "quarterly")
_VALUES: dict[str, dict[str, tuple[str, ...]]] = {
    "people": {
        "importance": _RANKS,
        "interaction_frequency": ("daily", "weekly", "monthly", "rare"),
        "status": ("active", "departing", "departed"),
    },
    "projects": {"priority": _RANKS, "role": ("owner", "contributor", "team member", "observer")},
    "patterns": {"decay": _SLOW_DECAYS},
    "concepts": {},
    "goals": {"timeframe": (*_SLOW_DECAYS, "long-term"), "decay": _SLOW_DECAYS},
    "attention": {"decay": tuple(DECAY_DAYS)},
}
_EXPECTED_DECAY = {
    PRIORITIES: "daily",
    "attention/active_threads.md": "weekly",
    "attention/event_triggers.md": "weekly",
}
_MARKER = re.compile(r"<!--\s*+applied:(.*)-->", re.DOTALL)
_COMMENT_OR_PROSE = re.compile(r"<!--.*?(?:-->|\Z)|\S[^<]*", re.DOTALL)


@rule("hermes-frontmatter", "error")
def hermes_frontmatter(hermes: Hermes, context: Context) -> Iterator[Problem]:
    """A page has no frontmatter, lacks a key that its type requires, or has a value outside its set.

    Dates are real and written `YYYY-MM-DD`. Extra keys are fine.

    Fails: `importance: urgent`. Passes: `importance: high`.
    """
    for file in context.files:
        if not (kind := hermes.type_of(file.path)):
            continue
        if (fields := file.facts(FIELDS)) is None:
            yield Problem(file.path, 1, f"this page has no frontmatter; it needs: {', '.join(_REQUIRED[kind])}")
            continue
        for key in _REQUIRED[kind]:
            if key not in fields:
                yield Problem(file.path, 1, f"the frontmatter has no `{key}`", key)
            elif not fields[key].value and not fields[key].items:
                yield Problem(file.path, fields[key].line, f"`{key}` is empty", key)
        for key, field in fields.items():
            if not field.value and not field.items:
                continue
            if key in _VALUES[kind] and field.value not in _VALUES[kind][key]:
                message = f"`{key}` is `{field.value}`, and must be one of: {', '.join(_VALUES[kind][key])}"
                yield Problem(file.path, field.line, message, key)
            elif key in ("updated", "last_interaction") and not as_date(field.value):
                yield Problem(file.path, field.line, f"`{key}` is `{field.value}`, and must be a real YYYY-MM-DD", key)


@rule("hermes-decay", "advice")
def hermes_decay(hermes: Hermes, context: Context) -> Iterator[Problem]:
    """`current_priorities.md` doesn't decay daily, or `active_threads.md` or `event_triggers.md` weekly."""
    for file in context.files:
        if expected := _EXPECTED_DECAY.get(hermes.inner(file.path)):
            decay = hermes.fields(file.path).get("decay")
            if decay and decay.value in DECAY_DAYS and decay.value != expected:
                yield Problem(file.path, decay.line, f"this page decays {decay.value}, and should decay {expected}")


@rule("hermes-identity", "error")
def hermes_identity(hermes: Hermes, context: Context) -> Iterator[Problem]:
    """An identity isn't `source:key`, or is on two pages.

    The source is lower-case letters, digits and `_`. Both pages are reported. Having none is fine.

    Fails: `Slack U01`. Passes: `slack:U01`.
    """
    for identity, holders in hermes.identities.items():
        for path, line in holders.items():
            if not IDENTITY.fullmatch(identity):
                yield Problem(path, line, f"the identity `{identity}` must be `source:key`, as in `slack:U01`")
            elif len(holders) > 1:
                others = ", ".join(other for other in holders if other != path)
                yield Problem(path, line, f"the identity `{identity}` is also on {others}", identity)


def _markers(hermes: Hermes) -> list[tuple[int, str, bool]]:
    """Each `applied` marker's line and value, and whether prose follows it."""
    path = hermes.at(PRIORITIES)
    blocks = hermes.state.file(path).facts(PROSE).blocks if hermes.has_page(path) else ()
    markers, last_prose = [], (-1, 0)
    for at, block in enumerate(blocks):
        text = "code" if block.kind == "code" else re.sub(r"`[^`\n]*`", "code", block.text)
        for piece in _COMMENT_OR_PROSE.finditer(text):
            if marker := _MARKER.fullmatch(piece[0]):
                markers.append(
                    ((at, piece.start()), block.line + text.count("\n", 0, piece.start()), marker[1].strip())
                )
            elif not piece[0].startswith("<!--"):
                last_prose = at, piece.start()
    return [(line, value, place < last_prose) for place, line, value in markers]


@rule("hermes-applied", "warning")
def hermes_applied(hermes: Hermes, context: Context) -> Iterator[Problem]:
    """In `current_priorities.md`, an `applied` marker has no whole number, is repeated, or has prose after it.

    Passes: `<!-- applied: 41 -->` at the end of the page.
    """
    path, seen, prose_reported = hermes.at(PRIORITIES), set[str](), False
    for line, value, prose_follows in _markers(hermes):
        if not re.fullmatch("[0-9]+", value):
            yield Problem(path, line, f"the `applied` marker needs a whole number, and has `{value}`")
        elif value in seen:
            yield Problem(path, line, f"the marker `applied: {value}` is repeated")
        elif prose_follows and not prose_reported:
            prose_reported = True
            yield Problem(path, line, "prose follows this `applied` marker; the markers end the page")
        seen.add(value)


@rule("hermes-record-lost", "advice", needs=[Need.BASELINE])
def hermes_record_lost(hermes: Hermes, context: Context) -> Iterator[Problem]:
    """A change leaves an identity on no page, or drops an `applied` marker.

    Hermes rewrites pages whole, so these get lost by accident. Reported only against a baseline.
    A deleted page that the index still lists is reported as a broken link instead.
    """
    old = context.before and counterpart_in(context.before, hermes)
    if not (context.change and isinstance(old, Hermes)):
        return
    present, listed = hermes.identities, hermes.listed
    for identity, holders in old.identities.items():
        if identity not in present and IDENTITY.fullmatch(identity):
            old_path = next(iter(holders))
            if (path := context.change.new_path(old_path)) or old_path not in listed:
                yield Problem(path or old_path, 1, f"the identity `{identity}` is now on no page")
    before, after = ({value for _, value, _ in _markers(memory)} for memory in (old, hermes))
    # A marker that lost its number is hermes-applied's to report.
    if all(map(str.isdigit, after - before)) and (
        hermes.at(PRIORITIES) in hermes.snapshot or hermes.at(PRIORITIES) not in listed
    ):
        for value in filter(str.isdigit, sorted(before - after)):
            yield Problem(hermes.at(PRIORITIES), 1, f"the marker `applied: {value}` is gone")
