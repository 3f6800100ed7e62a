"""The names of the files that a page may cite or link to."""

from ascribe_hooks.formats.paths_in_text import paths_in
from ascribe_hooks.repo import paths
from ascribe_hooks.text.destinations import fold, percent_decode


def read_file_names(data: bytes) -> str:
    """Folded, with a `/` on each side of each."""
    names = {fold(paths.name(percent_decode(found.text.partition("#")[0]))) for found in paths_in(data)}
    return f"/{'/'.join(sorted(names))}/"
