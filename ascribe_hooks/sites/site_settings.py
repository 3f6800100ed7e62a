"""The folder that a site is built in, and the settings that are read from there."""

from collections.abc import Iterable
from functools import cached_property

from ascribe_hooks.core.state import State
from ascribe_hooks.formats.literals.value import NOTHING, Literals, Value, reader_for
from ascribe_hooks.formats.page_settings import PageSettings
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import Reader

PAGE_SETTINGS = Reader("page-settings", "ascribe_hooks.formats.page_settings:read_page_settings", PageSettings._make)


class SiteSettings:
    def __init__(self, state: State, root: str, settings_path: str = "") -> None:
        self.state, self.snapshot = state, state.snapshot
        self.root, self.settings_path = root, settings_path

    def literals(self, path: str) -> Literals:
        place = self.snapshot.locate(path) if path in self.snapshot else None
        if place is None or not self.snapshot.is_file(place):
            return Literals(NOTHING)
        return self.state.file(place).facts(reader_for(path))

    @cached_property
    def settings(self) -> Value:
        return self.settings_in(self.literals(self.settings_path).root)

    def settings_in(self, root: Value) -> Value:
        """The part of a settings file that holds them."""
        return root

    def own_files(self) -> Iterable[str]:
        """The files that `settings` is read from."""
        return [self.settings_path]

    def is_recognised(self) -> bool:
        """Whether the settings are this generator's, where their name doesn't tell."""
        return True

    def inside(self, name: str) -> str:
        """A path from the site's root. One that leaves the repository gives a folder that holds nothing."""
        path = paths.join(self.root, name)
        return "\0" if path is None else path

    def default_folder(self, name: str) -> str:
        """A site that is only declared, with no settings file, may be declared at its folder of pages."""
        return name if self.settings_path or self.snapshot.under(self.inside(name)) else ""

    def page_settings(self, page: str) -> PageSettings:
        if not self.snapshot.is_file(page):
            return PageSettings(False, {})
        return self.state.file(page).facts(PAGE_SETTINGS)
