"""A collection is a root and a layout. It says which files are its own, and what kind of page each is."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ascribe_hooks.core import roles
from ascribe_hooks.core.agent_files import is_agent_file
from ascribe_hooks.core.references import References
from ascribe_hooks.core.roles import Purpose
from ascribe_hooks.core.settings import CollectionSetting, RuleSetting
from ascribe_hooks.core.syntax import Role
from ascribe_hooks.formats.markdown.page import Suppression
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.fixes import NO_DOUBT, Doubts
from ascribe_hooks.model.references import Link
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.repo.snapshot import Snapshot

if TYPE_CHECKING:
    from ascribe_hooks.core.change import Change
    from ascribe_hooks.core.state import State


class Collection:
    def __init__(self, state: "State", setting: CollectionSetting) -> None:
        self.state, self.snapshot = state, state.snapshot
        self.setting, self.root, self.layout = setting, setting.root, setting.layout
        self._all_links: dict[str, list[Link]] = {}

    # Which files are its own

    @staticmethod
    def roots(snapshot: Snapshot) -> Iterable[str]:
        """The folders in which this layout is recognised without settings."""
        return ()

    def claim(self, path: str) -> int | None:
        """How near its root is to a page that it would own, whether or not that exists. The nearest wins."""
        return len(self.root) if paths.within(path, self.root) else None

    def checks(self, path: str) -> bool:
        """Whether a file that it owns is checked and rewritten."""
        return not roles.is_in_trash(path)

    def folders(self) -> Iterable[str]:
        """Where its pages are."""
        return [self.root]

    @property
    def personal_folder(self) -> str | None:
        """Where users keep files of their own, which are relinked and never checked."""
        return None

    def is_personal(self, path: str) -> bool:
        return False

    @cached_property
    def pages(self) -> list[str]:
        inside = {path for folder in self.folders() for path in self.snapshot.under(folder)}
        return sorted(filter(self.has_page, inside))

    def has_page(self, path: str) -> bool:
        return self.state.is_checked_page(path) and self.state.owner(path) is self

    def at(self, path: str) -> str:
        return paths.child(self.root, path)

    def inner(self, path: str) -> str:
        return paths.below(path, self.root)

    # What kind of page each is

    def keeps_knowledge(self, path: str) -> bool:
        """Whether a page is a team's or an agent's memory, and so speaks of this repository and no other."""
        return self.layout != self.state.catalog.plain_layout or is_agent_file(self.snapshot, path)

    def speaks_of_us(self, path: str) -> bool:
        """Whether it is a page whose paths, names and commands are this repository's, and not the reader's."""
        return is_page(path) and (self.keeps_knowledge(path) or self.state.is_for(path, Purpose.GUIDE))

    def records_the_past(self, path: str) -> bool:
        """A log, a report of some year, a finished task: right for its day, and not to be brought up to date."""
        return self.state.is_for(path, Purpose.RECORD)

    def is_record(self, path: str) -> bool | None:
        """The layout's own word on that, if it has one."""
        return None

    def doubts_about_text(self, path: str) -> Doubts:
        """Those that any fix in a file has, other than one of what the whole file is about."""
        return NO_DOUBT

    def is_log(self, path: str) -> bool:
        """Whether a page may never be edited, so that a broken link in it is only worth advice."""
        return False

    def is_temporary(self, path: str) -> bool:
        """Whether a path is scratch space, which the layout has a rule of its own about."""
        return False

    def unreadable(self, file: File) -> str:
        """Why a page can't be read, or nothing."""
        return self.state.why_unreadable_page(file)

    def suppressions(self, file: File) -> Sequence[Suppression]:
        return self.state.suppressions(file)

    def shown_path(self, path: str) -> str:
        """How a report names a page."""
        return path

    def successor_of(self, change: "Change", path: str) -> str | None:
        """The page that took a deleted one's place, where no move shows it. Asked of the older state."""
        return None

    # Its own settings

    def settings_files(self) -> Sequence[str]:
        """The layout's own files that say which files are pages."""
        return ()

    def rule_setting(self, rule: str) -> RuleSetting:
        return RuleSetting()

    def affected(self, change: "Change") -> Iterable[str]:
        """The files whose findings may differ for a reason that no syntax knows of."""
        return ()

    # Its references

    @cached_property
    def references(self) -> References:
        catalog = self.state.catalog
        layout = catalog.layout(self.layout)
        return References(
            [syntax(self) for syntax in layout.syntaxes],
            lambda: [syntax(self) for syntax in catalog.loose_syntaxes()] if layout.is_prose else [],
        )

    def links(self, path: str, role: Role | None = None) -> list[Link]:
        return self.references.links(self.state.file(path), role)

    def all_links(self, path: str) -> list[Link]:
        """With the loose references that name something."""
        if path not in self._all_links:
            loose = self.references.loose_links_that_hold(self.state.file(path))
            self._all_links[path] = sorted([*self.links(path), *loose], key=lambda link: link.reference.start)
        return self._all_links[path]

    def linked_paths(self, path: str) -> set[str]:
        """The paths that a page's references name, whether or not they exist."""
        return {link.resolution.target.path for link in self.links(path)}
