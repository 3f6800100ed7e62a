"""Writing a new path in the manner of an old one."""

import re

from ascribe_hooks.text import destinations


def respell(name: str, old_path: str, like: str, quoting: str) -> str:
    """Keep the author's spelling of each segment that the old path had too. `like` is the whole old destination."""
    as_written = {destinations.read(segment): segment for segment in old_path.split("/")}
    return "/".join(
        as_written.get(segment) or destinations.spell(segment, like, quoting) for segment in name.split("/")
    )


def wrapped_like(old: str, name: str) -> str:
    """A name that goes on to the next line where the old one did, so that no line is lost."""
    for line_break in re.findall(r"\s*\n\s*", old):
        name = line_break.join(re.split(r"(?<=\S) (?=\S+\Z)", name, maxsplit=1))
    return name
