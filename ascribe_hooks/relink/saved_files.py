"""Small files that a run leaves in the git directory, for the command that it tells the user to type next."""

import os

from ascribe_hooks.repo.git import Git

_FOLDER = "ascribe-hooks-next"


def write(git: Git, name: str, data: bytes) -> str | None:
    """The file's place; None if it can't be written."""
    place = os.path.join(git.own_dir, _FOLDER, name)
    try:
        os.makedirs(os.path.dirname(place), exist_ok=True)
        with open(place, "wb") as file:
            file.write(data)
    except OSError:
        return None
    return place


def read(git: Git, name: str) -> str | None:
    return git.state_file(f"{_FOLDER}/{name}")
