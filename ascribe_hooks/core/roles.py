"""What a file's path says about its purpose."""

import re

from ascribe_hooks.formats.table import is_page
from ascribe_hooks.repo.facts import File
from ascribe_hooks.repo.snapshot import Snapshot

_CODE_SUFFIX = (
    r"(?i)\.(?:c|cc|clj|cpp|cs|css|dart|erl|exs?|fs|go|h|hpp|hs|java|jsx?|kt|lua|m|mjs|ml|php|pl|proto|ps1|py|r|rb|rs"
    r"|scala|sh|sql|svelte|swift|tf|tsx?|vb|vue|zig)\Z"
)
_DATED = r"(?<![0-9])(?:19|20)[0-9]{2}(?![0-9])"
_PAST = (
    r"(?i)(?:\A|/)[._]?(?:archived?|change.?logs?|changesets?|changes|news|history|meeting.notes|release.?notes"
    r"|journals?|diary|blog|posts|adrs?|decisions|decision.records|versioned.docs)(?:[/._-]|\Z)"
    r"|(?:\A|[/._-])(?:log|progress|changelog)(?:\.\w+)?\Z|(?:\A|/)releases?/v?[0-9]"
)
_GUIDE = (
    r"(?i)(?:\A|/)(?:contribut\w*|hacking|develop(?:ment|ing)|architecture|internals|maintain\w*|releas(?:e|ing))"
    r"(?:[-_](?:guide\w*|process|docs))?[/.]"
)
_WALKTHROUGH = r"(?i)(?:\A|[/._-])(?:tutorials?|get(?:ting)?.started|quick.?start|walk.?throughs?)[/._-]"
_TEST = r"(?i)(?:\A|[/._-])(?:tests?|specs?|testdata|fixtures?|snapshots?|examples?)_*[/._-]"
_SAMPLE = r"(?i)(?:\A|[/._-])(?:test.?data|fixtures?|snapshots?|templates?|samples?|archetypes|tests?)_*(?:/|\Z)"
_TEST_DATA = r"(?i)(?:\A|/)_*(?:(?:test.?data|fixtures?|snapshots?)_*\Z|tests?_*/[^/]+\Z)"
_WRITTEN_BY_A_TOOL = (
    r"(?:[.-]lock|-lock\.(?:json|ya?ml)|/go\.sum|shrinkwrap\.json|\.(?:patch|diff|snap|map|log|golden|min\.js|svg))\Z"
    r"|/\.(?:obsidian|yarn)/"
)
_SEALED = (
    r"(?i)\.(?:pdf|har|snap|ambr|golden|sig|asc|eml)\Z|\.(?:approved|verified)\.\w+\Z|/__(?:\w*snapshots|recordings)__/"
)
# A page in one of these folders is more likely to be about such things.
_SEALED_UNLESS_A_PAGE = (
    r"(?i)/(?:\w*cassettes|recordings|snapshots|golden|migrations?|migrate|alembic|flyway|liquibase|db/changelog)/"
    r"|/[vur][\d._]*__[^/]*\.sql\Z|\.(?:up|down)\.sql\Z"
)
_SEAL = rb"\A%PDF-|\n(?:-----BEGIN PGP SIGNATURE-----|# SIG # Begin signature block|recorded_with:|http_interactions:)"


def is_in_trash(path: str) -> bool:
    """Obsidian deletes a note by moving it there."""
    return "/.trash/" in f"/{path}"


def is_code(path: str) -> bool:
    return re.search(_CODE_SUFFIX, path) is not None


def records_the_past(path: str) -> bool:
    """A changelog, a dated post, a journal, a decision record or an archive. Code named so is still code."""
    return re.search(f"{_PAST}|{_DATED}", path) is not None and not is_code(path)


def is_contributors_guide(path: str) -> bool:
    return re.search(_GUIDE, path) is not None


def is_walkthrough(path: str) -> bool:
    """A page that leads its reader through a project of their own."""
    return re.search(_WALKTHROUGH, path) is not None


def is_test(path: str) -> bool:
    """A test, its data or an example, in which a path may be made up."""
    return re.search(_TEST, path) is not None


def holds_samples(folder: str) -> bool:
    """Fixtures and templates, whose links are made up, or hold only once a file is copied elsewhere."""
    return re.search(_SAMPLE, folder) is not None


def holds_test_data(folder: str) -> bool:
    """Fixtures, or a folder inside one of tests. A page directly among tests is written for people."""
    return re.search(_TEST_DATA, folder) is not None


def is_written_by_a_tool(path: str) -> bool:
    """A lock file, a patch or the like, which an edit of ours would only corrupt."""
    return re.search(_WRITTEN_BY_A_TOOL, f"/{path}") is not None


def is_sealed(snapshot: Snapshot, file: File) -> bool:
    """A file that any edit spoils: a recording, a snapshot, a PDF, a database migration, signed text."""
    path = f"/{file.path}"
    if any(file.path + suffix in snapshot for suffix in (".sig", ".asc", ".minisig")) or re.search(_SEALED, path):
        return True
    if is_page(path):  # it may only show a signature
        return file.data.lstrip(b"\xef\xbb\xbf").startswith(b"-----BEGIN PGP SIGNED MESSAGE-----")
    return bool(re.search(_SEALED_UNLESS_A_PAGE, path) or re.search(_SEAL, file.data))
