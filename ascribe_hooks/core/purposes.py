"""What a file is for, going by its path and its own marks. Ask `collection.is_for`, which also knows the settings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ascribe_hooks.core.agent_files import is_agent_file, skill_folder
from ascribe_hooks.core.roles import Purpose, is_code
from ascribe_hooks.formats.marks import MARKS, Marks
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.repo.snapshot import Snapshot

# Each is searched for in the path in lower case, with a `/` in front.
_BY_PATH = {
    Purpose.RECORD: (
        r"/[._]?(?:archived?|change.?logs?|changesets?|changes|news|history|meeting.notes|release.?notes|journals?|diary"
        r"|blog|posts|adrs?|decisions|decision.records|versioned.docs)/|/releases?/v?[0-9]"
        r"|/(?:change.?log|(?:meeting|release).?notes)(?:[._-]v?[0-9][^/]*|\.\w+)?\Z|[._-]changelog(?:\.\w+)?\Z|/adr.?[0-9]"
        r"|/(?:19|20)[0-9]{2}(?![^\W_])|(?<![^\W_])(?:19|20)[0-9]{2}(?:[._-]?[01][0-9](?:[._-]?[0-3][0-9])?(?![^\W_])|/)"
    ),
    Purpose.DATED: (
        r"/(?:(?:design.)?proposals?|designs|rf[cd]s?|enhancements|(?:exec.)?plans|ideas|post.?mortems|retros?)/"
        r"|/completed/"
        r"|\A/(?!docs?/)(?:[^/]+/)?spec(?:s|ifications?)/"  # in a manual, a specification is current
        r"|/(?:rf[cd]|[gkp]ep)[._-]?[0-9]|/[gkp]eps/|[-_]proposal\.\w+\Z"
        r"|/(?!step|tip)(\w{1,3}[ei]p)s?/\1[._-]?[0-9]"  # a project's own name for its numbered proposals
    ),
    Purpose.COPY: r"/(?:i18n|l10n|locales?|translations?)/(?!en\b)[a-z]{2}(?:[-_][a-z]{2,4})?/",
    Purpose.GUIDE: (
        r"/(?:contribut\w*|hacking|develop(?:ment|ing)|architecture|internals|maintain\w*|releas(?:e|ing))"
        r"(?:[-_](?:guide\w*|process|docs))?[/.]"
    ),
    Purpose.TUTORIAL: r"[/._-](?:tutorials?|get(?:ting)?.started|quick.?start|walk.?throughs?)[/._-]",
    Purpose.EXAMPLE: r"[/._-](?:tests?|specs?|testdata|fixtures?|snapshots?|examples?)_*[/._-]",
    Purpose.SAMPLE: r"[/._-](?:test.?data|fixtures?|snapshots?|templates?|samples?|archetypes|tests?)_*/",
    Purpose.TEST_DATA: r"/_*(?:test.?data|fixtures?|snapshots?|\w*cassettes)_*/|/_*tests?_*/[^/]+/",
    Purpose.TOOL_OUTPUT: (
        r"(?:[.-]lock|-lock\.(?:json|ya?ml)|/go\.sum|shrinkwrap\.json|\.(?:patch|diff|snap|map|log|golden|min\.js|svg))\Z"
        r"|/\.(?:obsidian|yarn)/|/(?:\w*cassettes|_*recordings_*)/.*\.(?:ya?ml|json|har)\Z"
    ),
    Purpose.SEALED: (
        r"\.(?:pdf|har|snap|ambr|golden|sig|asc|eml)\Z|\.(?:approved|verified)\.\w+\Z|/__(?:\w*snapshots|recordings)__/"
    ),
}
# A page in one of these folders is more likely to be about such things.
_SEALED_UNLESS_A_PAGE = (
    r"/(?:\w*cassettes|recordings|snapshots|golden|migrations?|migrate|alembic|flyway|liquibase|db/changelog)/"
    r"|/[vur][\d._]*__[^/]*\.sql\Z|\.(?:up|down)\.sql\Z"
)
_SEAL = rb"\A%PDF-|\n(?:-----BEGIN PGP SIGNATURE-----|# SIG # Begin signature block|recorded_with:|http_interactions:)"
# In a manual, such a folder is a chapter about them.
_CHAPTER = r"(?i)(\b(?:docs?|documentation)/(?:.*/)?)(?:templates?|snapshots?|samples?|tests?)/"

# A word in a name only says where to look for a mark.
_LOG = r"(?:history|changes|news|log|progress|journal|diary|archive|decisions|releases)"
_LOGS_TITLE = rf"\W*(?:(?:release|version|change|project|work|activity|wiki|progress|decision)\W*)?{_LOG}\W*"
_OF_A_REFERENCE = r"/(?:commands?|cli|api|reference)/"
_WORK = (
    r"(?<![^\W_])(?:plans?|todo|roadmap|tasks(?!/)|designs?|specs?|rfc|proposal|post.?mortem|incidents?|retro(?:spective)?"
    r"|reports?|audits?|reviews?|verification|investigations?|research|analysis|notes|summary|strategy|log)(?![^\W_])"
)
_YEAR = r"(?<![^\W_])(?:19|20)[0-9]{2}(?![^\W_])"
_WORKS_TITLE = (
    r"\A\W*(?:(?:rfc|adr|post.?mortem|proposal|design(?: doc\w*)?|plan|incident(?: report)?|retro\w*)\W*(?:[0-9]|: )"
    r"|plan\W*\Z)|\b(?:(?:implementation|refactor\w*|execution|action) plan|post.?mortem|design doc(?:ument)?)\W*\Z"
)
_ABOUT_OLD_VERSIONS = (
    r"[/_-](?:migrat(?:ion|ing)s?|upgrad(?:e|ing)|deprecations?|release.?notes)[/._-]|/v[0-9]+[_-][^/]*\Z"
)
_COPIED_SOURCES = r"/[._]?(?:raw|sources?|clippings)/"
_FEWEST_ENTRIES = 3

_LANGUAGE = (
    r"(?:ar|bg|bn|ca|cn|cs|da|de|el|es|fa|fi|fr|he|hi|hu|id|it|ja|jp|ko|kr|nl|no|pl|pt|ro|ru|sv|th|tr|uk|vi|zh)"
    r"(?:[-_][a-z]{2,4})?"
)
_LANGUAGE_IN_PATH = rf"(?i)(?<![^/]){_LANGUAGE}(?=/)|(?:(?<=\.)|(?<=README[-_])){_LANGUAGE}(?=\.)"
_VERSION_FOLDER = r"(?<![^/])(?:v|version-|release-|(?=[0-9]++\.))[0-9]++(?:\.[0-9x]++)*+(?=/)"
_CURRENT_VERSION = ("latest", "current", "stable", "next", "dev", "main")


class Placed(NamedTuple):
    """A file, which need not exist, and where it stands."""

    snapshot: Snapshot
    file: File
    inner: str  # its path in its collection
    layout: str

    @property
    def marks(self) -> Marks:
        return self.file.facts(MARKS) if is_page(self.file.path) and self.snapshot.is_file(self.file.path) else Marks()


def _has(pattern: str, path: str) -> bool:
    return re.search(pattern, f"/{path.lower()}") is not None


def looks_like(placed: Placed, purpose: Purpose) -> bool:
    snapshot, path, pattern = placed.snapshot, placed.file.path, _BY_PATH[purpose]
    match purpose:
        case Purpose.RECORD:
            return not is_code(path) and (_has(pattern, placed.inner) or _is_log(placed))
        case Purpose.DATED:  # a skill or a command is named for its task, such as `create-plan`
            return not is_agent_file(snapshot, path) and (_has(pattern, placed.inner) or _says_it_is_dated(placed))
        case Purpose.COPY:
            is_clipping = placed.layout == "wiki" and _has(_COPIED_SOURCES, placed.inner)
            return is_clipping or _has(pattern, path) or _has_an_original(snapshot, path) or placed.marks.is_generated
        case Purpose.SAMPLE | Purpose.TEST_DATA if is_page(path):
            return _has(pattern, re.sub(_CHAPTER, r"\1", skill_folder(snapshot, path) or path))
        case Purpose.EXAMPLE if is_page(path):
            return _has(pattern, path) or _has(_BY_PATH[Purpose.SAMPLE], path)
        case Purpose.SEALED:
            return _has(pattern, path) or _is_sealed(snapshot, placed.file)
    return _has(pattern, path)


def _is_log(placed: Placed) -> bool:
    path, marks = placed.file.path, placed.marks
    stem = paths.stem(path)
    if re.fullmatch(_LOG, stem, re.IGNORECASE):
        is_titled_so = not marks.title or re.fullmatch(_LOGS_TITLE, marks.title, re.IGNORECASE)
        if stem.isupper() or "/" not in placed.inner or (is_titled_so and not _has(_OF_A_REFERENCE, path)):
            return True
    if marks.entries and _has(rf"[/._-](?:{_LOG}|change.?log)[._-][^/]*\Z", path):
        return True
    is_mostly_dated = marks.dated_headings >= _FEWEST_ENTRIES and 2 * marks.dated_headings > marks.headings
    return is_mostly_dated or (_has(_YEAR, placed.inner) and _has(_WORK, placed.inner))


def _says_it_is_dated(placed: Placed) -> bool:
    if placed.layout not in ("markdown", "wiki"):
        return False  # the others give a status and a date to pages that are current
    if placed.layout == "markdown" and _has(_ABOUT_OLD_VERSIONS, placed.inner):
        return True
    marks = placed.marks
    is_like_a_plan = marks.has_date or marks.has_a_plans_heading or marks.ticked_boxes > 0
    if re.search(_WORKS_TITLE, marks.title, re.IGNORECASE) or (marks.has_status and is_like_a_plan):
        return True
    if _has(_WORK, placed.inner):
        return marks.has_status or is_like_a_plan
    return marks.ticked_boxes >= _FEWEST_ENTRIES and 3 * marks.ticked_boxes > marks.lines


def _has_an_original(snapshot: Snapshot, path: str) -> bool:
    """As `ja/a.md` and `a.ja.md` have in `a.md` or `en/a.md`, and `v1/a.md` in `a.md`, `latest/a.md` or `v2/a.md`."""
    originals = [one for part in re.finditer(_LANGUAGE_IN_PATH, path) for one in _with(part, "en", "en-us", "en-US")]
    for part in re.finditer(_VERSION_FOLDER, path):
        siblings = snapshot.by_folder.get(path[: part.start()].rstrip("/"), [])
        originals += _with(part, *_CURRENT_VERSION, *(name for name in siblings if _version(name) > _version(part[0])))
    return any(map(snapshot.is_file, originals))


def _with(part: re.Match[str], *others: str) -> Iterator[str]:
    """A path without one of its parts, and with each of some others in its place."""
    before, after = part.string[: part.start()], part.string[part.end() :]
    yield before[:-1] + after if before else after[1:]
    yield from (before + other + after for other in others)


def _version(folder: str) -> list[int]:
    is_version = re.match(_VERSION_FOLDER, f"{folder}/")
    return [int(number) for number in re.findall("[0-9]+", folder)] if is_version else []


def _is_sealed(snapshot: Snapshot, file: File) -> bool:
    if any(file.path + suffix in snapshot for suffix in (".sig", ".asc", ".minisig")):
        return True
    if is_page(file.path):  # it may only show a signature
        return file.data.lstrip(b"\xef\xbb\xbf").startswith(b"-----BEGIN PGP SIGNED MESSAGE-----")
    return _has(_SEALED_UNLESS_A_PAGE, file.path) or re.search(_SEAL, file.data) is not None
