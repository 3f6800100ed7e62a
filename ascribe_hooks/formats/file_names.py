"""The paths that a page cites or links to, by the name of the file."""

from ascribe_hooks.formats.paths_in_text import paths_in
from ascribe_hooks.repo import paths
from ascribe_hooks.text.destinations import nfc, percent_decode


def read_file_names(data: bytes) -> str:
    """A line for each path's first use: its file's name, the path, its form and its line, with tabs between them.

    One text is much quicker to load and to search than as many records.
    """
    first: dict[tuple[str, str], int] = {}
    for found in paths_in(data):
        first.setdefault((nfc(percent_decode(found.text.partition("#")[0])), found.form), found.line)
    rows = ((paths.name(path), path, form, str(line)) for (path, form), line in first.items() if path.isprintable())
    return "".join("\n" + "\t".join(row) for row in rows)
