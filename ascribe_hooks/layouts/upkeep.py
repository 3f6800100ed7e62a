"""Which pages are meant to be kept true to the code, and which source files they speak of."""

import re
from collections.abc import Iterator

from ascribe_hooks.core import roles
from ascribe_hooks.core.agent_files import is_agent_file, skill_folder
from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.syntax import Role
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.references import Reference
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.snapshot import Snapshot

_PROPOSAL = (
    r"(?i)(?:\A|/)(?:(?:design.)?proposals?|rfcs?|[gkp]eps|enhancements|(?:exec.)?plans|postmortems|retros?)/"
    r"|[-_](?:proposal|plan)\.\w+\Z"
)
_ABOUT_OLD_VERSIONS = r"(?i)(?:\A|[/_-])(?:migrat(?:ion|ing)s?|upgrad(?:e|ing)|deprecations?|release.?notes)[/._-]"
_COPIED_SOURCES = r"(?i)(?:\A|/)[._]?(?:raw|sources?|clippings)/"
_TRANSLATIONS = r"(?i)(?:\A|/)(?:i18n|l10n|locales?|translations?)/(?!en\b)[a-z]{2}(?:[-_][a-z]{2,4})?/"
_LANGUAGE = (
    r"(?:ar|bg|bn|ca|cn|cs|da|de|el|es|fa|fi|fr|he|hi|hu|id|it|ja|jp|ko|kr|nl|no|pl|pt|ro|ru|sv|th|tr|uk|vi|zh)"
    r"(?:[-_][a-z]{2,4})?"
)
_LANGUAGE_IN_PATH = rf"(?i)(?<![^/]){_LANGUAGE}(?=/)|(?:(?<=\.)|(?<=README[-_])){_LANGUAGE}(?=\.)"
_VERSION_FOLDER = r"(?<![^/])(?:v|version-|release-|(?=[0-9]++\.))[0-9]++(?:\.[0-9x]++)*+(?=/)"
_CURRENT_VERSION = ("latest", "current", "stable", "next", "dev", "main")


def is_kept_current(collection: Collection, path: str) -> bool:
    """False for a record of the past, a proposal, a copy, a translation and a sample."""
    inner, snapshot = collection.inner(path), collection.snapshot
    if collection.records_the_past(path) or _is_translation(snapshot, path) or _is_versioned_copy(snapshot, path):
        return False
    if is_agent_file(snapshot, path):
        # A skill or a command is named for its task, such as `write-tests` or `create-plan`.
        return not roles.holds_samples(paths.parent(skill_folder(snapshot, path) or path))
    if collection.layout == "wiki" and re.search(_COPIED_SOURCES, inner):
        return False
    if not collection.keeps_knowledge(path) and re.search(_ABOUT_OLD_VERSIONS, inner):
        return False
    return not (re.search(_PROPOSAL, inner) or roles.holds_samples(paths.parent(inner)))


def _twins(path: str, part: re.Match[str], others: tuple[str, ...]) -> Iterator[str]:
    """The path without one of its parts, and with each of some others in its place."""
    before, after = path[: part.start()], path[part.end() :]
    yield before[:-1] + after if before else after[1:]
    yield from (before + other + after for other in others)


def _is_translation(snapshot: Snapshot, path: str) -> bool:
    """Such as `docs/ja/a.md` beside `docs/a.md` or `docs/en/a.md`, and `README.zh-CN.md` beside `README.md`."""
    languages = re.finditer(_LANGUAGE_IN_PATH, path)
    twins = (twin for language in languages for twin in _twins(path, language, ("en", "en-us", "en-US")))
    return bool(re.search(_TRANSLATIONS, path)) or any(map(snapshot.is_file, twins))


def _is_versioned_copy(snapshot: Snapshot, path: str) -> bool:
    """Such as `docs/v1/a.md` beside `docs/a.md`, `docs/latest/a.md` or `docs/v2/a.md`."""
    for part in re.finditer(_VERSION_FOLDER, path):
        siblings = snapshot.by_folder.get(path[: part.start()].rstrip("/"), [])
        later = [name for name in siblings if _version(name) > _version(part[0])]
        if any(map(snapshot.is_file, _twins(path, part, (*_CURRENT_VERSION, *later)))):
            return True
    return False


def _version(folder: str) -> list[int]:
    is_version = re.match(_VERSION_FOLDER, f"{folder}/")
    return [int(number) for number in re.findall("[0-9]+", folder)] if is_version else []


def cited_sources(collection: Collection, page: str) -> dict[str, list[Reference]]:
    """The source files that a page cites or links to, each with its mentions."""
    cited: dict[str, list[Reference]] = {}
    for reference, resolution in collection.all_links(page):
        path, is_cited = resolution.target.path, collection.references.syntax(reference).role is Role.CITATION
        if not path or is_page(path) or collection.snapshot.has_folder(path):
            continue
        # Outside a knowledge base, a bare `package.json` or `main.py` is as likely to be the reader's own.
        if is_cited and "/" not in reference.text and not collection.keeps_knowledge(page):
            continue
        if is_cited or roles.is_code(path):
            cited.setdefault(path, []).append(reference)
    return cited
