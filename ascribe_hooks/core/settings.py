"""The settings: `.ascribe-hooks.toml`, or `[tool.ascribe-hooks]` in `pyproject.toml`."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from ascribe_hooks.core.roles import DECLARED
from ascribe_hooks.formats.toml_tables import Table
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.model.findings import LEVELS
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.snapshot import Snapshot
from ascribe_hooks.text.similarity import nearest
from ascribe_hooks.text.slugs import SLUGGERS

OWN_FILE = ".ascribe-hooks.toml"
SHARED_FILE = "pyproject.toml"
OFF = "off"

# For each rule, the names of its numeric options. A function, since it has to import every layout.
RuleOptions = Callable[[], Mapping[str, Collection[str]]]


class RuleSetting(NamedTuple):
    level: str = ""  # empty: the rule's own
    options: Mapping[str, int] = {}


class CollectionSetting(NamedTuple):
    root: str
    layout: str = ""  # empty: whatever is recognised there
    aliases: Mapping[str, str] = {}
    site: bool | None = None
    slugs: str = ""
    source_root: str | None = None
    generator: str = ""  # empty: whatever is recognised there; "none": no site


class Settings(NamedTuple):
    fail_on: str = "warning"
    after_merge: str = "rewrite"
    adopted_at: str = ""
    exclude: Sequence[str] = ()
    rules: Mapping[str, RuleSetting] = {}
    collections: Sequence[CollectionSetting] = ()
    urls: Mapping[str, str] = {}  # a web address, and the folder that is published there
    redirects: str = "suggest"  # or "write", which makes their fixes sure
    purposes: Mapping[str, Sequence[str]] = {}  # what some files are for, with their patterns


def unknown(what: str, name: str, known: Collection[str]) -> str:
    """Completes a sentence that starts with the name."""
    return f"is not a known {what}; the nearest is `{nearest(name, known, least=0)}`"


def load(
    snapshot: Snapshot, layouts: Collection[str], generators: Collection[str], rule_options: RuleOptions
) -> Settings:
    def read(name: str) -> bytes:
        path = snapshot.locate(name) if name in snapshot else name
        if path is None:
            raise CannotRun(f"{name} is a symlink that leaves the repository")
        return snapshot.read_or_empty(path)

    if OWN_FILE in snapshot:
        table = Table.parse(OWN_FILE, read(OWN_FILE))
    elif snapshot.is_file(SHARED_FILE) and b"ascribe-hooks" in (data := read(SHARED_FILE)):
        table = Table.parse(SHARED_FILE, data).table("tool").table("ascribe-hooks")
    else:
        return Settings()
    _allow_only(
        table,
        ("fail-on", "after-merge", "adopted-at", "exclude", "rules", "collections", "urls", "purposes", "redirects"),
    )
    rules = table.table("rules")
    if rules.values:
        _allow_only(rules, rule_options(), "rule")
    _allow_only(purposes := table.table("purposes"), DECLARED, "purpose")
    return Settings(
        table.choice("fail-on", LEVELS, "warning"),
        table.choice("after-merge", ("rewrite", "report"), "rewrite"),
        table.get("adopted-at", str, ""),
        table.strings("exclude"),
        {name: rule_setting(rules, name, rule_options()[name]) for name in rules.values},
        [_collection(entry, layouts, generators, snapshot) for entry in table.tables("collections")],
        _urls(table.table("urls")),
        table.choice("redirects", ("suggest", "write"), "suggest"),
        purposes={name: purposes.strings(name) for name in purposes.values},
    )


def _allow_only(table: Table, known: Collection[str], what: str = "setting") -> None:
    for key in table.values:
        if key not in known:
            raise table.error(key, unknown(what, key, known))


def rule_setting(rules: Table, name: str, options: Collection[str], strict: bool = True) -> RuleSetting:
    """A level, or a table with a level and numeric options."""
    if not isinstance(rules.values[name], dict):
        return RuleSetting(rules.choice(name, (OFF, *LEVELS)))
    table = rules.table(name)
    if strict:
        _allow_only(table, ("level", *options))
    numbers = {option: table.positive(option) for option in options if option in table.values}
    return RuleSetting(table.choice("level", (OFF, *LEVELS)), numbers)


def _folder(table: Table, key: str) -> str:
    folder = paths.join("", table.get(key, str, "").replace("\\", "/"))
    if folder is None:
        raise table.error(key, "leaves the repository")
    return folder


def _urls(table: Table) -> dict[str, str]:
    for url in table.values:
        if not url.lower().startswith(("https://", "http://")):
            raise table.error(url, "must be a web address that starts with https:// or http://")
    return {url: _folder(table, url) for url in table.values}


def _collection(
    table: Table, layouts: Collection[str], generators: Collection[str], snapshot: Snapshot
) -> CollectionSetting:
    _allow_only(table, ("root", "layout", "aliases", "site", "slugs", "source-root", "generator"))
    if "root" not in table.values:
        raise table.error("root", "is missing")
    root, aliases = _folder(table, "root"), table.table("aliases")
    # A folder may be yet to come, but this typo would go unnoticed on a disk that ignores case.
    if root and not snapshot.under(root) and (meant := snapshot.by_folded_path.get(root.casefold(), root)) != root:
        raise table.error("root", f"is `{root}`, and only letter case differs from `{meant}`")
    return CollectionSetting(
        root,
        table.choice("layout", tuple(layouts)),
        {alias.strip("/"): _folder(aliases, alias) for alias in aliases.values},
        table.get("site", bool, False) if "site" in table.values else None,
        table.choice("slugs", tuple(SLUGGERS)),
        _folder(table, "source-root") if "source-root" in table.values else None,
        table.choice("generator", (*generators, "none")),
    )
