"""A note of relink's own uncommitted rewrites, under the git directory.

Without it they would look like the author's choice, and a second rename before the commit would not be followed.
It is disposable: if it is lost, such a reference is only reported.
"""

import contextlib
import json
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from ascribe_hooks.repo.git import Git

if TYPE_CHECKING:
    from ascribe_hooks.relink.outcome import Outcome

_NAME = "ascribe-hooks-rewrites.json"


class OwnRewrite(NamedTuple):
    commit: str  # the one that has the original text
    path: str
    original: str
    written: str


def recall(git: Git, commit: str | None) -> list[OwnRewrite]:
    try:
        with open(os.path.join(git.own_dir, _NAME), encoding="ascii") as file:
            noted = [OwnRewrite(*map(str, entry)) for entry in json.load(file)]
    except (OSError, ValueError, TypeError):
        return []
    return [one for one in noted if one.commit == commit]


def remember(git: Git, rewrites: Iterable["Outcome"]) -> None:
    """Only what speaks of HEAD is kept."""
    new = [
        OwnRewrite(one.original.commit, one.file.path, one.original.text, one.new)
        for one in rewrites
        if one.original and one.original.commit == git.head
    ]
    if new:
        noted = list(dict.fromkeys([*recall(git, git.head), *new]))
        with contextlib.suppress(OSError), open(os.path.join(git.own_dir, _NAME), "w", encoding="ascii") as file:
            json.dump(noted, file)
