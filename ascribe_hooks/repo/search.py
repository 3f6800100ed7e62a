"""Which files hold one of some fixed strings, whatever the letter case."""

import re
from collections.abc import Collection

from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.repo.git import Git
from ascribe_hooks.text.source import is_text

_WORDS_IN_A_PATTERN = 100  # PCRE limits a pattern's size
_MOST_READ_SINGLY = 500
_CONVERTED = ":(exclude,attr:!filter !working-tree-encoding)"
_SPECIAL = frozenset("\\.[()*+?{|^$")
# With --text, a `-diff` attribute hides nothing. The rest undo the user's grep settings.
_GREP = ("grep", "-l", "-z", "--ignore-case", "--text", "--no-color", "--no-textconv", "--no-recurse-submodules")


def _character_pattern(character: str) -> str:
    if character in _SPECIAL:
        return f"\\{character}"
    if character.isascii():
        return character
    # The search goes by bytes, so that no locale matters, and then it knows only ASCII's letter case.
    forms = {character, character.lower(), character.upper(), character.upper().lower()}
    return f"({'|'.join(sorted(forms))})"


def _unlike_on_disk(git: Git) -> set[str]:
    """The files of the index for which the disk may hold other bytes, or none."""
    # It looks at the disk on several cores, which `ls-files --modified` doesn't.
    modified = git.start("diff-files", "--name-only", "-z", "--ignore-submodules")
    converted = git.start("ls-files", "-z", "--", ".", _CONVERTED, GIT_LITERAL_PATHSPECS="0")
    return set(git.unusual_entries).union(*(listing.output().split("\0")[:-1] for listing in (modified, converted)))


class Search:
    def __init__(self, words: Collection[str]) -> None:
        # Git searches line by line, so a word's longest line stands for it.
        lines = {max(re.split("[\n\r\0]", word), key=len) for word in words}
        each = ["".join(map(_character_pattern, line)) or "." for line in sorted(lines)]
        # Python, PCRE and POSIX all read these patterns alike.
        self._patterns = [
            "|".join(each[first : first + _WORDS_IN_A_PATTERN]).encode(errors="surrogateescape")
            for first in range(0, len(each), _WORDS_IN_A_PATTERN)
        ]

    def matches(self, data: bytes) -> bool:
        return is_text(data) and any(re.search(pattern, data, re.IGNORECASE) for pattern in self._patterns)

    def in_index(self, git: Git) -> set[str]:
        """The paths that match, and maybe others."""
        # Searching the files on disk takes about half as long as unpacking their blobs.
        unlike = _unlike_on_disk(git)
        if len(unlike) > _MOST_READ_SINGLY:
            return set(self._grep(git, "--cached"))
        return unlike.union(self._grep(git))

    def in_commit(self, git: Git, commit: str) -> set[str]:
        """The paths that match, and maybe others."""
        return {name.removeprefix(f"{commit}:") for name in self._grep(git, commit)}

    def _grep(self, git: Git, *where: str) -> list[str]:
        def run(engine: str) -> list[str]:
            running = git.start(*_GREP, engine, "-f", "-", *where, "--", LC_ALL="C")
            return running.output(b"\n".join(self._patterns), allowed=(0, 1)).split("\0")[:-1]

        try:
            return run("--perl-regexp")
        except CannotRun:  # this git was built without PCRE, which is several times quicker
            return run("--extended-regexp")
