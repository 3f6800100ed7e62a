"""What the paths in trees, in shell blocks and in settings share."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from ascribe_hooks.core.agent_files import skill_folder
from ascribe_hooks.core.change import Change
from ascribe_hooks.core.syntax import LooseSyntax, Role
from ascribe_hooks.model.fixes import NO_DOUBT, Doubts
from ascribe_hooks.model.references import UNVERIFIABLE, Link, Reference, Resolution, Start, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.repo.snapshot import Snapshot


def usual_starts(snapshot: Snapshot, page: str) -> list[str]:
    return list(dict.fromkeys([paths.parent(page), skill_folder(snapshot, page) or "", ""]))


class PlacedPaths(LooseSyntax):
    """It takes its references over from cited paths, which would look for them in the wrong folder."""

    role = Role.CITATION
    reads_whole_files = True
    writable: ClassVar[str] = r"[\w./@+-]+"  # what needs no quoting there

    def reads(self, path: str) -> bool:
        return self.collection.speaks_of_us(path) and not self.collection.records_the_past(path)

    @abstractmethod
    def folders(self, path: str, reference: Reference) -> list[str]:
        """Those that it may start from, the likeliest first. None at all if it isn't about this repository."""

    def resolve(self, path: str, reference: Reference) -> Resolution:
        places = {
            place: folder for folder in self.folders(path, reference) if (place := paths.join(folder, reference.text))
        }
        for place, folder in places.items():
            if (found := place if place in self.snapshot else self.snapshot.locate(place)) is None:
                return UNVERIFIABLE
            if found and self.snapshot.exists(found):
                return Resolution(Status.FOUND, Target(found), start=Start(folder))
        return Resolution(Status.NO_FILE, Target(next(iter(places)))).unproven() if places else UNVERIFIABLE

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        old = reference.text
        for folder in sorted(self.folders(path, reference), key=lambda folder: folder != was.start.way):
            new = paths.relative(target.path, folder)
            opening = "./" if old.startswith("./") and not new.startswith("../") else ""
            if re.fullmatch(self.writable, new):
                yield opening + new + ("/" if old.endswith("/") else "")

    def search_terms(self) -> set[str]:
        return set()

    def lost_words(self, change: Change) -> set[str]:
        return set()  # they are those of cited paths

    def named_paths(self, path: str, reference: Reference) -> set[str] | None:
        return {place for folder in self.folders(path, reference) if (place := paths.join(folder, reference.text))}

    def doubts_since(self, old_file: File | None, file: File, link: Link) -> Doubts | None:
        was_there = old_file is not None and any(one.text == link.reference.text for one in self.find(old_file))
        return self.doubts_about(file, link.reference) if was_there else None

    def doubts_about(self, file: File, reference: Reference) -> Doubts:
        return NO_DOUBT
