"""Writing a new path in the manner of an old one."""

from ascribe_hooks.text import destinations


def respell(name: str, old_path: str, like: str, quoting: str) -> str:
    """Keep the author's spelling of each segment that the old path had too. `like` is the whole old destination."""
    as_written = {destinations.read(segment): segment for segment in old_path.split("/")}
    return "/".join(
        as_written.get(segment) or destinations.spell(segment, like, quoting) for segment in name.split("/")
    )
