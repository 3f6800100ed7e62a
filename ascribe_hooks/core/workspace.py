"""What every command starts from: the repository, and states of it that share one cache."""

from collections.abc import Sequence
from functools import cached_property

from ascribe_hooks.core.settings import CollectionSetting, Settings
from ascribe_hooks.core.state import Catalog, State
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.repo.cache import Cache
from ascribe_hooks.repo.facts import Facts
from ascribe_hooks.repo.repository import Repository
from ascribe_hooks.repo.snapshot import Snapshot


class Workspace:
    def __init__(self, catalog: Catalog, repository: Repository | None = None) -> None:
        self.catalog = catalog
        if repository:
            self.repository = repository
        self._states: dict[tuple[Snapshot, State | None], State] = {}

    @cached_property
    def repository(self) -> Repository:
        return Repository()

    @cached_property
    def _facts(self) -> Facts:
        return Facts(self.repository.cache)

    def close(self) -> None:
        if "repository" in self.__dict__:
            self.repository.close()

    def state(self, snapshot: Snapshot, present: State | None = None) -> State:
        """The same one each time, so that relink and check share their work."""
        if (snapshot, present) not in self._states:
            self._states[snapshot, present] = State(snapshot, self._facts, self.catalog, present)
        return self._states[snapshot, present]

    def at(self, present: State, commits: Sequence[str]) -> list[State]:
        """Earlier states, to compare the present with."""
        return [self.state(self.repository.commit(commit), present) for commit in commits]

    def state_apart(self, snapshot: Snapshot, layout: str) -> State:
        """Files from outside the repository, as one collection under its rule settings. Nothing of them is cached."""
        repository = self.repository
        # Without git, finding the settings must not mean walking a whole home folder.
        ours = self.state(repository.work_tree if repository.has_git else repository.top_files()).settings
        state = State(snapshot, Facts(Cache(None)), self.catalog)
        state.settings = Settings(ours.fail_on, rules=ours.rules, collections=[CollectionSetting("", layout)])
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
