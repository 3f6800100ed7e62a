"""Routes: the paths of URLs below a site's base. They are decoded, and start with `/`."""

import re

from ascribe_hooks.repo import paths

_ASSET_SUFFIX = re.compile(r"\.(?!html?\Z)[A-Za-z][A-Za-z0-9]{0,4}\Z")
_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif")


def of(*parts: str) -> str:
    """The route made of some parts. It ends in `/` if the last part does."""
    route = "/" + (paths.join("", "/".join(parts)) or "")
    return as_folder(route) if parts[-1].endswith("/") else route


def as_folder(route: str) -> str:
    return route if route.endswith("/") else f"{route}/"


def key(route: str) -> str:
    """What the spellings of one route have in common: `/a`, `/a/`, `/a.html` and `/a/index.html` give `/a`."""
    return route.removesuffix(".html").removesuffix("/index").rstrip("/")


def without_index(route: str) -> str:
    """`/a/index.html` is `/a/`, and `/api-index.html` is itself."""
    return route.removesuffix("index.html") if route.endswith("/index.html") else route


def with_index(route: str) -> str:
    return f"{route}index.html" if route.endswith("/") else route


def without_slash(route: str) -> str:
    return route.rstrip("/") or "/"


def names_folder(route: str) -> bool:
    return route.endswith(("/", "/index", "/index.html"))


def is_spelling(written: str, route: str) -> bool:
    """Whether most hosts serve a route when asked for another with the same key."""
    if names_folder(route):
        return names_folder(written) or not written.endswith(".html")
    return not names_folder(written) if route.endswith(".html") else not written.endswith(".html")


def is_asset(route: str) -> bool:
    return _ASSET_SUFFIX.search(route) is not None


def kind_of_asset(route: str) -> str:
    suffix = paths.suffix(route).lower()
    return "image" if suffix in _IMAGE_SUFFIXES else suffix


def follow(route: str, name: str) -> tuple[str, bool]:
    """Where a browser goes from a route, and whether the name tried to climb above the host's root."""
    segments = [] if name.startswith("/") else route.split("/")[1:-1]
    has_climbed = False
    for segment in name.split("/"):
        if segment == "..":
            has_climbed = has_climbed or not segments
            segments = segments[:-1]
        elif segment not in ("", "."):
            segments.append(segment)
    reached = "/" + "/".join(segments)
    return as_folder(reached) if paths.name(name) in ("", ".", "..") else reached, has_climbed


def relative(route: str, start: str, like: str) -> str:
    """The name that leads from `start` to `route`, with a leading `./` if the name `like` has one."""
    folder, _, last = route.rpartition("/")
    steps = paths.relative(folder.lstrip("/"), start.rpartition("/")[0].lstrip("/"))
    name = f"{steps}/{last}"
    if steps == "." and last and ":" not in last and not like.startswith("./"):
        return last
    return f"./{name}" if like.startswith("./") and not name.startswith(("./", "../")) else name


def base_of(url: str) -> str:
    """The path of an address, as a folder."""
    return as_folder(of(re.sub(r"\A(?:\w+:)?//[^/]*", "", url)))
