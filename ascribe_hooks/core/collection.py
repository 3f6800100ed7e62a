"""A collection is a root and a layout. Each file has one owner, which says whether it is checked and what it is for."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property

from ascribe_hooks.core import roles
from ascribe_hooks.core.agent_files import is_agent_file
from ascribe_hooks.core.change import Change
from ascribe_hooks.core.roles import DECLARED, Purpose
from ascribe_hooks.core.settings import CollectionSetting, RuleSetting
from ascribe_hooks.core.state import State
from ascribe_hooks.formats.markdown.page import Suppression
from ascribe_hooks.formats.table import is_markdown, is_page
from ascribe_hooks.model.fixes import NO_DOUBT, Doubts
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.repo.ignores import Ignores
from ascribe_hooks.repo.snapshot import Snapshot


class Collection:
    def __init__(self, state: State, setting: CollectionSetting) -> None:
        self.state, self.snapshot = state, state.snapshot
        self.setting, self.root, self.layout = setting, setting.root, setting.layout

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
        return is_checked_page(self.state, path) and owner_of(self.state, path) is self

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
        return is_page(path) and (self.keeps_knowledge(path) or is_for(self.state, path, Purpose.GUIDE))

    def records_the_past(self, path: str) -> bool:
        """A log, a report of some year, a finished task: right for its day, and not to be brought up to date."""
        return is_for(self.state, path, Purpose.RECORD)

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

    def successor_of(self, change: Change, path: str) -> str | None:
        """The page that took a deleted one's place, where no move shows it. Asked of the older state."""
        return None

    # Its own settings

    def settings_files(self) -> Sequence[str]:
        """The layout's own files that say which files are pages."""
        return ()

    def rule_setting(self, rule: str) -> RuleSetting:
        return RuleSetting()

    def affected(self, change: Change) -> Iterable[str]:
        """The files whose findings may differ for a reason that no syntax knows of."""
        return ()


class _Owners:
    def __init__(self, state: State) -> None:
        self._state, catalog = state, state.catalog
        found = {(setting.layout, setting.root): setting for setting in self._recognised()}
        for setting in state.settings.collections:
            if setting.layout:
                found[setting.layout, setting.root] = setting
            elif all(root != setting.root for _, root in found):
                found[catalog.plain_layout, setting.root] = setting._replace(layout=catalog.plain_layout)
        found.setdefault((catalog.plain_layout, ""), CollectionSetting("", catalog.plain_layout))
        order = list(catalog.marks)
        in_order = sorted(found.values(), key=lambda setting: (order.index(setting.layout), setting.root))
        self.all = [self._kind(setting.layout)(state, setting) for setting in in_order]
        self.plain = next(one for one in self.all if one.layout == catalog.plain_layout and not one.root)
        self.of, self.is_checked, self.is_for = cache(self._nearest), cache(self._is_checked), cache(self._is_for)

    def _kind(self, layout: str) -> type[Collection]:
        kind: type[Collection] = self._state.catalog.layout(layout).collection
        return kind

    def _recognised(self) -> Iterable[CollectionSetting]:
        state = self._state
        declared = {setting.root: setting for setting in state.settings.collections}
        for name, marks in state.catalog.marks.items():
            if not any(map(state.snapshot.containing, marks)):
                continue
            for root in self._kind(name).roots(state.snapshot):
                setting = declared.get(root, CollectionSetting(root))
                if setting.layout in ("", name) and not state.is_excluded(root, is_folder=True):
                    yield setting._replace(layout=name)

    def _nearest(self, path: str) -> Collection:
        owner, nearest = self.plain, -1
        for collection in self.all if is_markdown(path) else ():
            if (depth := collection.claim(path)) is not None and depth > nearest:
                owner, nearest = collection, depth
        return owner

    def _is_checked(self, path: str) -> bool:
        return self._state.snapshot.is_file(path) and self.of(path).checks(path) and not self._state.is_excluded(path)

    @cached_property
    def _declared_purposes(self) -> list[tuple[Ignores, set[Purpose]]]:
        return [(Ignores.of(patterns), DECLARED[name]) for name, patterns in self._state.settings.purposes.items()]

    def _is_for(self, path: str, purpose: Purpose) -> bool:
        from ascribe_hooks.core.purposes import Placed, looks_like

        declared = next((purposes for patterns, purposes in self._declared_purposes if patterns.covers(path)), None)
        if declared is not None and purpose is not Purpose.SEALED:  # no setting makes an edit safe
            return purpose in declared
        state, owner = self._state, self.of(path)
        if purpose is Purpose.RECORD and (by_layout := owner.is_record(path)) is not None:
            return by_layout
        return looks_like(Placed(state.snapshot, state.file(path), owner.inner(path), owner.layout), purpose)


def collections_of(state: State) -> list[Collection]:
    return state.shared(_Owners).all


def plain_collection(state: State) -> Collection:
    """The collection of whatever no other claims."""
    return state.shared(_Owners).plain


def counterpart_in(state: State, other: Collection) -> Collection | None:
    """The collection that has the root and layout of one in another state."""
    return next((own for own in collections_of(state) if (own.layout, own.root) == (other.layout, other.root)), None)


def owner_of(state: State, path: str) -> Collection:
    """For Markdown, the collection with the nearest root; for any other file, the plain one. It need not exist."""
    return state.shared(_Owners).of(path)


def is_checked(state: State, path: str) -> bool:
    """Whether a file is reported on and rewritten."""
    return state.shared(_Owners).is_checked(path)


def is_checked_page(state: State, path: str) -> bool:
    return is_page(path) and is_checked(state, path)


def is_for(state: State, path: str, *purposes: Purpose) -> bool:
    """Whether a file, which need not exist, has one of some purposes. Only those asked for are worked out."""
    owners = state.shared(_Owners)
    return any(owners.is_for(path, purpose) for purpose in purposes)
