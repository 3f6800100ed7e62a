"""The folder of a `cd`, and the paths in the commands after it."""

from collections.abc import Sequence

from ascribe_hooks.formats.readers import references_reader
from ascribe_hooks.model.references import Reference, Resolution
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.repo.snapshot import Snapshot
from ascribe_hooks.syntaxes.claims.placed_paths import PlacedPaths, usual_starts

_SHELL_PATHS = references_reader("shell-paths", "ascribe_hooks.formats.shell_commands:read_shell_paths")


def folder_after(snapshot: Snapshot, page: str, steps: Sequence[str]) -> str | None:
    """Where some `cd`s on a page lead. Authors often mean each from the top, and not from the one before."""
    folder = None
    for step in steps:
        places = (paths.join(start, step) for start in (folder, *usual_starts(snapshot, page)) if start is not None)
        folder = next((place for place in places if place is not None and snapshot.has_folder(place)), None)
    return folder


class ShellPaths(PlacedPaths):
    kind = "shell-path"

    def find(self, file: File) -> Sequence[Reference]:
        return file.facts(_SHELL_PATHS)

    def folders(self, path: str, reference: Reference) -> list[str]:
        command, *steps = reference.form.split("\0")
        here = folder_after(self.snapshot, path, steps)
        if command == "cd":
            return [*([] if here is None else [here]), *usual_starts(self.snapshot, path)]
        if here is None:
            return []
        may_be_from_the_root = "/" in reference.text and not reference.text.startswith(("./", "../"))
        return [here, ""] if here and may_be_from_the_root else [here]

    def resolve(self, path: str, reference: Reference) -> Resolution:
        found = super().resolve(path, reference)
        # What the shell itself wouldn't find.
        is_lenient = found.found and reference.form[0] == "\0" and found.start.way != self.folders(path, reference)[0]
        return found._replace(indirect=is_lenient)
