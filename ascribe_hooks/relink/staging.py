"""The commands that stage or drop relink's rewrites, and touch none of the user's other edits."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from ascribe_hooks.output import shell
from ascribe_hooks.output.screen import short_list
from ascribe_hooks.output.terminal import count, safe
from ascribe_hooks.relink import saved_files
from ascribe_hooks.relink.editing import repaired
from ascribe_hooks.relink.next_steps import users_folder
from ascribe_hooks.relink.outcome import Outcome
from ascribe_hooks.relink.repairs import Repairs
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.disk import read_plain_file
from ascribe_hooks.repo.repository import Repository

_LONGEST_COMMAND = 200  # beyond this, the names go in a file
_ONLY_REPAIRED = "only-repaired"  # a digest of each file whose only unstaged edits were ours


def _same_text(one: bytes | None, other: bytes | None) -> bool:
    """Git may check a file out with other line ends than it stores."""
    return one is not None and other is not None and one.replace(b"\r\n", b"\n") == other.replace(b"\r\n", b"\n")


def _has_the_new_texts(data: bytes, rewrites: Sequence[Outcome]) -> bool:
    """If not, the user has edited a reference in a way of their own, and our repair must not be staged over it."""
    return all(one.new.strip().encode(errors="surrogateescape") in data.replace(b"\r\n", b"\n") for one in rewrites)


def _lines(data: bytes) -> list[bytes]:
    return re.findall(rb"[^\n]*\n|[^\n]+", data)


def _patch(path: str, old: bytes, new: bytes) -> Iterator[bytes]:
    from difflib import diff_bytes, unified_diff

    old_name, new_name = shell.git_quoted(f"a/{path}"), shell.git_quoted(f"b/{path}")
    for line in diff_bytes(unified_diff, _lines(old), _lines(new), old_name, new_name):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


class Staging:
    """Sorts the repaired files by how their repairs alone can be staged."""

    def __init__(self, repository: Repository, repairs: Repairs, planned_on_disk: bool = False) -> None:
        """`planned_on_disk`: the plan was made from the work tree, and not from the index or HEAD."""
        self._repository, self._repairs = repository, repairs
        self._here = users_folder(repository)
        self.whole: list[str] = []  # the repairs are their only unstaged edits
        self.patched: dict[str, bytes] = {}  # they have other edits too; each with what should be staged
        self.by_hand: list[str] = []  # only the user can tell which edits belong in the commit
        absent = {path for path in repairs.planned if not repository.is_on_disk(path)}
        self.outside_checkout = absent & self._left_out_of_checkout() if absent else set()
        if planned_on_disk:
            self._sort_by_earlier_edits()
        else:
            self._sort_by_what_is_on_disk(absent - self.outside_checkout)
        if self.whole:
            saved_files.write(repository.git, _ONLY_REPAIRED, " ".join(map(self._digest_on_disk, self.whole)).encode())

    def _sort_by_earlier_edits(self) -> None:
        """An earlier run's repairs that are still unstaged go with these."""
        repository, edits = self._repository, {edit.path: edit for edit in self._repairs.edits}
        for path, edit in edits.items():
            if not edit.rewrites[0].is_personal:
                was_clean = repository.index.is_file(path) and _same_text(
                    edit.old, repository.index.read_or_empty(path)
                )
                is_ours = was_clean or self._digest(path, edit.old) in self._noted
                (self.whole if is_ours else self.by_hand).append(path)
        earlier = (path for path in repository.work_tree.differing(repository.index) if edits and path not in edits)
        self.whole += (path for path in earlier if self._digest_on_disk(path) in self._noted)

    @cached_property
    def _noted(self) -> set[str]:
        return set((saved_files.read(self._repository.git, _ONLY_REPAIRED) or "").split())

    def _digest(self, path: str, data: bytes) -> str:
        """Of a file as the index has it, and as it is on disk."""
        index = self._repository.index
        return hashlib.sha256(repr((path, index.is_file(path) and index.blob_id(path), data)).encode()).hexdigest()

    def _digest_on_disk(self, path: str) -> str:
        return self._digest(path, read_plain_file(self._repository.root, path) or b"")

    def _sort_by_what_is_on_disk(self, deleted: set[str]) -> None:
        repairs = self._repairs
        edits = {edit.path: edit for edit in repairs.edits}
        for path in sorted(deleted.union(repairs.unstaged, edits)):
            rewrites = repairs.planned[path]
            if rewrites[0].is_personal:
                continue
            data, wanted = read_plain_file(self._repository.root, path), repaired(rewrites, edits.get(path))
            if path in repairs.repaired_aside or _same_text(data, wanted):
                self.whole.append(path)
            elif wanted and (data is None or _has_the_new_texts(data, rewrites)):
                self.patched[path] = wanted
            else:
                self.by_hand.append(path)

    def _left_out_of_checkout(self) -> set[str]:
        return {path for path, tag in self._repository.git.unusual_entries.items() if tag.upper() == "S"}

    def stage_command(self) -> str:
        """Empty if there is nothing that a command can stage."""
        commands = [self._on_files("git add", self.whole, "repaired-files")] if self.whole else []
        if self.patched:
            commands.append(self._patch_command())
        return " && ".join(commands)

    def restore_command(self) -> str:
        return self._on_files("git restore", self.whole, "repaired-files") if self.whole else ""

    def checkout_command(self) -> str:
        places = sorted({paths.parent(path) or path for path in self.outside_checkout})
        start = f"{self._git_at_root()} sparse-checkout add"
        command = shell.command(start, places)
        if len(command) > _LONGEST_COMMAND:
            listing = b"".join(place.encode(errors="surrogateescape") + b"\n" for place in places)
            if note := saved_files.write(self._repository.git, "folders", listing):
                command = f"{start} --stdin < {self._note_name(note, self._here)}"
        return safe(command)

    def by_hand_lines(self) -> Iterator[str]:
        if self.by_hand:
            names = short_list([safe(path) for path in self.by_hand])
            yield f"Your own unstaged edits are in {names}. Stage what belongs in the commit (`git add -p` asks)."

    def _patch_command(self) -> str:
        planned = self._repairs.planned
        lines = (line for path, new in self.patched.items() for line in _patch(path, planned[path][0].file.data, new))
        if not (note := saved_files.write(self._repository.git, "repairs.patch", b"".join(lines))):
            return self._on_files("git add -p", list(self.patched), "patched-files")
        # From a subfolder, git would skip the rest of the patch. Whitespace settings could refuse or change it.
        return safe(f"{self._git_at_root()} apply --cached --whitespace=nowarn {self._note_name(note, '')}")

    def _on_files(self, start: str, files: Sequence[str], note_name: str) -> str:
        command = shell.command(start, (paths.relative(path, self._here) for path in files))
        if len(command) > _LONGEST_COMMAND or not all(map(shell.is_plain, files)):
            listing = b"".join(shell.git_quoted(f":(top,literal){path}") + b"\n" for path in files)
            if note := saved_files.write(self._repository.git, note_name, listing):
                command = f"{start} --pathspec-from-file={self._note_name(note, self._here)}"
        return safe(command)

    def _git_at_root(self) -> str:
        return f"git -C {paths.relative('', self._here)}" if self._here else "git"

    def _note_name(self, note: str, folder: str) -> str:
        """As it is typed in a folder of the work tree."""
        path = self._repository.path_of(note)
        return shell.word(note if path is None else paths.relative(path, folder))


def amount(repairs: Repairs) -> str:
    return f"{count(len(repairs.rewrites), 'reference')} in {count(len(repairs.edits), 'file')}"


def commit_lines(repository: Repository, staging: Staging, on_their_own: bool) -> Iterator[str]:
    """How to commit repairs that no commit is waiting for. `on_their_own`: their cause is committed already."""
    yield from staging.by_hand_lines()
    if command := staging.stage_command():
        # `git commit` would take whatever else is staged too.
        if on_their_own and not staging.by_hand and not repository.index.differing(repository.head):
            yield f"To commit the repairs: {command} && git commit"
        else:
            yield f"To stage the repairs: {command}"
