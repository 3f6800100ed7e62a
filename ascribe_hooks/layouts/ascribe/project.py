"""An Ascribe project as a collection: its sources and its memos."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Collection, counterpart_in
from ascribe_hooks.core.settings import RuleSetting
from ascribe_hooks.formats.markdown.page import Suppression
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.layouts.ascribe.content import Content
from ascribe_hooks.layouts.ascribe.memo import MEMO
from ascribe_hooks.layouts.ascribe.model import MODEL_FILE, Model, load_model
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.model.fixes import Doubt, Doubts, doubts_of
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.repo.snapshot import Snapshot

# Ascribe says which files are its own, so no layout that is only recognised further in takes one away.
_PRECEDENCE = 1 << 20


class Project(Collection):
    @staticmethod
    def roots(snapshot: Snapshot) -> Iterable[str]:
        return map(paths.parent, snapshot.named(MODEL_FILE))

    @cached_property
    def model(self) -> Model:
        try:
            return load_model(self.snapshot, self.root)
        except CannotRun:
            if self.state.present is None:
                raise
            present = counterpart_in(self.state.present, self)
            return present.model if isinstance(present, Project) else Model(self.at("docs"))

    @cached_property
    def content(self) -> Content:
        return Content(self.state, self.root, self.model)

    def settings_files(self) -> Sequence[str]:
        return self.model.files

    def rule_setting(self, rule: str) -> RuleSetting:
        return self.model.checks.get(rule, RuleSetting())

    # Its files

    @cached_property
    def memos_are_published(self) -> bool:
        """`memos/` lies in the content root, so Ascribe reads its files as pages."""
        return self.model.content_root is not None and paths.within(self.at("memos"), self.model.content_root)

    def is_team_memo(self, path: str) -> bool:
        return self.content.holds(path, self.at("memos")) and not self.content.is_source(path)

    def is_personal(self, path: str) -> bool:
        return self.content.holds(path, self.personal_folder)

    def is_memo(self, path: str) -> bool:
        return self.is_team_memo(path) or self.is_personal(path)

    @property
    def personal_folder(self) -> str:
        return self.at(".ascribe/memos")

    @cached_property
    def memos(self) -> list[str]:
        inside = self.snapshot.under(self.at("memos"))
        return [path for path in inside if self.is_team_memo(path) and self.has_page(path)]

    def claim(self, path: str) -> int | None:
        if self.is_team_memo(path) or paths.within(path, self.at(".ascribe")):
            return _PRECEDENCE + len(self.at("memos"))
        return _PRECEDENCE + len(self.model.content_root or "") if self.content.is_source(path) else None

    def checks(self, path: str) -> bool:
        return not paths.within(path, self.at(".ascribe"))

    def folders(self) -> Iterable[str]:
        return [self.at("memos"), *([] if self.model.content_root is None else [self.model.content_root])]

    def affected(self, change: Change) -> Iterable[str]:
        if change.paths & set(self.model.files):
            return [path for folder in self.folders() for path in self.snapshot.under(folder)]
        if self.memos_are_published and any(map(is_page, change.paths)):
            return self.snapshot.under(self.at("memos"))[:1]
        return ()

    def keeps_knowledge(self, path: str) -> bool:
        return self.is_memo(path)

    def doubts_about_text(self, path: str) -> Doubts:
        """Ascribe itself changes nothing of a memo but its `about`."""
        return doubts_of(Doubt.AUTHORS_WORDS if self.is_memo(path) else None)

    def unreadable(self, file: File) -> str:
        # An unreadable memo is an invalid one.
        return "" if self.is_memo(file.path) else self.content.unreadable(file.path)

    def suppressions(self, file: File) -> Sequence[Suppression]:
        return file.facts(MEMO).suppressions if self.is_memo(file.path) else super().suppressions(file)
