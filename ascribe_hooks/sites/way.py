"""A way of looking up a name. Each goes in both directions: from a name to its file, and back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator

from ascribe_hooks.core.state import State
from ascribe_hooks.model.fixes import Doubt
from ascribe_hooks.model.references import UNVERIFIABLE, Resolution, Status, Target


class Way(ABC):
    def __init__(self, state: State, label: str) -> None:
        self.state, self.snapshot = state, state.snapshot
        self.label = label  # a rewrite keeps to the way with the same label
        self.is_fallback = False
        self.doubt: Doubt | None = None  # of whatever it finds
        self._is_unproven: Callable[[str], bool] | None = None

    def as_fallback(self) -> "Way":
        """It works only with some themes or hosts, so no rewrite may come to depend on it."""
        self.is_fallback = True
        return self

    def as_guess(self) -> "Way":
        """It tells what a name likely meant, so a fix that goes this way is only likely."""
        self.doubt = Doubt.UNSEEN
        return self.as_fallback()

    def doubting(self, is_unproven: Callable[[str], bool] = lambda place: True) -> "Way":
        """A missing place proves nothing where `is_unproven` holds."""
        self._is_unproven = is_unproven
        return self

    @abstractmethod
    def find(self, name: str) -> Resolution | None:
        pass

    @abstractmethod
    def explain(self, name: str) -> Resolution:
        """For a name that no way finds: where it was looked for, and whether that is proof. This may be costly."""

    @abstractmethod
    def names(self, target: Target, old: str) -> Iterator[str]:
        """Names that may lead to the target, the nearest in style to the old one first."""

    def is_typo(self, name: str) -> bool:
        """Whether a name that it doesn't find is nearly one that it would."""
        return False

    def hint(self, name: str) -> str | None:
        """For a name that it doesn't find, where that names no file."""
        return None

    def found(self, path: str) -> Resolution:
        return Resolution(Status.FOUND, Target(path), start=self.label, indirect=self.is_fallback, doubt=self.doubt)

    def missing(self, place: str, is_unproven: bool = False) -> Resolution:
        missing = Resolution(Status.NO_FILE, Target(place), start=self.label, doubt=self.doubt)
        return missing.unproven(is_unproven or (self._is_unproven and self._is_unproven(place)))

    def unverifiable(self, place: str = "") -> Resolution:
        return Resolution(Status.UNVERIFIABLE, Target(place), start=self.label)


def look_up(ways: Iterable[Way], name: str) -> Resolution:
    """What the first way that finds the name gives; if none does, what the first way says."""
    tried = []
    for way in ways:
        if found := way.find(name):
            return found
        tried.append(way)
    explanation = tried[0].explain(name) if tried else UNVERIFIABLE
    leaves_site = explanation.status is Status.UNVERIFIABLE and not explanation.target.path
    if leaves_site and len(tried) > 1:
        return tried[1].explain(name).unproven()  # so that it counts if that way found it before
    return explanation
