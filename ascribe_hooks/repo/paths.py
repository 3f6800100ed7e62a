"""Paths from the repository root, always with `/`. The root itself is the empty string."""

import posixpath
from collections.abc import Iterator

_INDEX_STEMS = ("readme", "index", "_index")


def is_index(path: str) -> bool:
    """Whether a page's name makes it stand for its folder."""
    return stem(path).lower() in _INDEX_STEMS


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def name(path: str) -> str:
    return path.rpartition("/")[2]


def suffix(path: str) -> str:
    """As `posixpath.splitext` gives it, in a third of the time."""
    _, dot, ending = name(path).lstrip(".").rpartition(".")
    return dot + ending if dot else ""


def stem(path: str) -> str:
    return name(path).removesuffix(suffix(path))


def without_suffix(path: str) -> str:
    return path.removesuffix(suffix(path))


def child(folder: str, path: str) -> str:
    return f"{folder}/{path}" if folder and path else folder or path


def join(folder: str, path: str) -> str | None:
    """Follow a relative path. None when it climbs out of the repository."""
    segments = folder.split("/") if folder else []
    for segment in path.split("/"):
        if segment == "..":
            if not segments:
                return None
            segments.pop()
        elif segment and segment != ".":
            segments.append(segment)
    return "/".join(segments)


def within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


def below(path: str, folder: str) -> str:
    """The rest of a path that is within the folder."""
    return path[len(folder) + 1 :] if folder else path


def ancestors(path: str) -> Iterator[str]:
    """From the parent up to the root."""
    while path:
        path = parent(path)
        yield path


def relative(path: str, folder: str) -> str:
    """How to get to `path` from `folder`."""
    return posixpath.relpath(f"/{path}", f"/{folder}")


def has_dot_name(path: str) -> bool:
    return path.startswith(".") or "/." in path
