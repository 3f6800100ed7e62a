"""The ways of looking up a name. Each goes in both directions: from a name to its file, and back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol

from ascribe_hooks.core.state import State
from ascribe_hooks.model.fixes import Doubt
from ascribe_hooks.model.references import UNVERIFIABLE, Resolution, Start, Status, Target
from ascribe_hooks.repo import paths


class Way(ABC):
    def __init__(self, state: State, label: str) -> None:
        self.state, self.snapshot = state, state.snapshot
        self.label = label  # a rewrite keeps to the way with the same label
        self.start = Start(label)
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

    def names_near(self, name: str) -> list[str]:
        """For a name that it doesn't find, where that names no file: those that are nearly it."""
        return []

    def hint(self, name: str) -> str | None:
        """For a name that it doesn't find, where that names no file."""
        return None

    def found(self, path: str) -> Resolution:
        return Resolution(Status.FOUND, Target(path), start=self.start, indirect=self.is_fallback, doubt=self.doubt)

    def missing(self, place: str, is_unproven: bool = False) -> Resolution:
        missing = Resolution(Status.NO_FILE, Target(place), start=self.start, doubt=self.doubt)
        return missing.unproven(is_unproven or (self._is_unproven and self._is_unproven(place)))

    def unverifiable(self, place: str = "") -> Resolution:
        return Resolution(Status.UNVERIFIABLE, Target(place), start=self.start)


class InState(Protocol):
    """A site or a syntax."""

    @property
    def state(self) -> State: ...


class FileWay(Way):
    """A path from a folder. After a `prefix` such as `/` or `@site/`, it can't climb out of that."""

    def __init__(
        self,
        owner: InState,
        label: str,
        folder: str,
        prefix: str = "",
        endings: Sequence[str] = (),
        folders: bool = False,
    ) -> None:
        super().__init__(owner.state, label)
        self.folder, self.prefix = folder, prefix
        self._endings = endings  # which the name may leave out
        self._finds_folders = folders

    def readings(self, place: str) -> list[str]:
        if not self._endings:
            return [place]
        stem = place.removesuffix(".html")
        return [place, *((stem + ending).lstrip("/") for ending in self._endings)]

    def place(self, name: str) -> str | None:
        is_the_folder = f"{name}/" == self.prefix  # such as an alias with nothing after it
        return self.folder if is_the_folder else paths.join(self.folder, name.removeprefix(self.prefix))

    def find(self, name: str) -> Resolution | None:
        if (wanted := self.place(name)) is None:
            return None
        folder = None
        for reading in self.readings(wanted):
            if (real := self.snapshot.locate(reading)) is not None and real in self.snapshot:
                return self.found(real)
            if self._finds_folders and reading == wanted:
                folder = real
        return self.found(folder) if folder is not None and self.snapshot.has_folder(folder) else None

    def explain(self, name: str) -> Resolution:
        wanted = self.place(name)
        if wanted is None or (place := self.snapshot.locate(wanted)) is None:
            return self.unverifiable(wanted or "")
        return self.unverifiable(place) if self.state.is_ignored(place) else self.missing(place)

    def forms(self, path: str, old: str) -> Iterator[str]:
        """A path, first without what the old name left out."""
        if self._endings and not old.endswith(tuple(ending for ending in self._endings if "/" not in ending)):
            html = ".html" if old.endswith(".html") else ""
            says_index = paths.stem(old) == paths.stem(path)
            for ending in sorted(self._endings, key=len, reverse=True):
                if f"/{path}".endswith(ending) and not ("/" in ending and (html or says_index)):
                    yield f"/{path}".removesuffix(ending)[1:] + html
        yield path

    def names(self, target: Target, old: str) -> Iterator[str]:
        for place in self.forms(target.path, old):
            name = paths.relative(place, self.folder)
            first = name.partition("/")[0]
            if self.prefix.endswith("/"):
                if first == ".." and not old.startswith(f"{self.prefix}../"):
                    continue
                name = "" if name == "." else name
            elif first == "..":
                name = f"./{name}" if old.startswith("./../") else name
            elif first != "." and (":" in first or self.needs_dot(old)):
                name = f"./{name}"
            wants_slash = old.endswith("/") and place not in self.snapshot
            yield (self.prefix + name).removesuffix("/") + "/" if wants_slash else self.prefix + name

    def needs_dot(self, old: str) -> bool:
        return old.removeprefix(self.prefix).startswith("./")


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


def look_in_folders(ways: Sequence[Way], name: str) -> Resolution:
    """For paths from several folders. One that we can't see may well be there, whichever way leads to it."""
    for way in ways:
        if found := way.find(name):
            return found
    misses = [way.explain(name) for way in ways]
    unseen = (miss for miss in misses if not miss.dangling and miss.target.path)
    return next(unseen, misses[0] if misses else UNVERIFIABLE)
