"""What every command starts from: the repository, and states of it that share one cache."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from ascribe_hooks.core.settings import CollectionSetting, Settings
from ascribe_hooks.core.state import State
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.repo.cache import Cache
from ascribe_hooks.repo.facts import Facts
from ascribe_hooks.repo.repository import Repository
from ascribe_hooks.repo.snapshot import Snapshot


def _rule_options() -> Mapping[str, Collection[str]]:
    from ascribe_hooks.catalog import rule_options

    return rule_options()


class Workspace:
    def __init__(self, catalog: object = None) -> None:
        self.catalog = catalog

    @cached_property
    def repository(self) -> Repository:
        return Repository()

    @cached_property
    def _facts(self) -> Facts:
        return Facts(self.repository.cache)

    def close(self) -> None:
        if "repository" in self.__dict__:
            self.repository.close()

    def state(self, snapshot: Snapshot) -> State:
        return State(snapshot, self._facts, _rule_options)

    def at(self, judged: State, commits: Sequence[str]) -> list[State]:
        """Earlier states, to compare `judged` with."""
        return [judged.earlier(self.repository.commit(commit)) for commit in commits]

    def slate_store(self, name: str) -> State:
        """A store alone, under the repository's rule settings. Nothing from it is cached."""
        from ascribe_hooks.layouts.slate.store import read_store

        state = State(read_store(name), Facts(Cache(None)), _rule_options)
        # Without git, finding the settings must not mean walking a whole home folder.
        ours = self.state(
            self.repository.work_tree if self.repository.has_git else self.repository.top_files()
        ).settings
        state.settings = Settings(ours.fail_on, rules=ours.rules, collections=[CollectionSetting("", "slate")])
        return state

    def narrowing(self, arguments: Sequence[str], states: Sequence[State]) -> list[str]:
        """PATH arguments as paths from the root. One that names nothing would hide every finding, so it is an error."""
        found = []
        for argument in arguments:
            path = self.repository.path_of(argument)
            if path is None:
                raise CannotRun(f"{argument} is outside {self.repository.root}")
            places = {
                place
                for state in states
                if (place := state.snapshot.locate(path)) is not None and state.snapshot.exists(place)
            }
            if not places and not self.repository.is_on_disk(path):
                raise CannotRun(f"{argument}: there is no such file or folder")
            found += [path, *places]
        return found
