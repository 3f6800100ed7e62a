"""Hints for a link that just misses its target."""

import os
import re
from collections.abc import Sequence

from ascribe_hooks.formats.table import is_page
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.git import on_disk
from ascribe_hooks.repo.snapshot import Snapshot
from ascribe_hooks.text.similarity import did_you_mean, nearest


def missing_scheme(destination: str) -> str | None:
    if re.fullmatch(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+", destination) and not _is_a_files_name(destination):
        return "mailto:"
    if re.match(r"www\.|[\w.-]+\.(?:com|org|net|io|dev)(?:/|\Z)", destination) and not destination.startswith("."):
        return "https://"
    return None


def _is_a_files_name(destination: str) -> bool:
    return is_page(destination) or re.search(r"(?i)\.(?:png|jpe?g|gif|svg|webp|avif)\Z", destination) is not None


def scheme_hint(destination: str) -> str | None:
    scheme = missing_scheme(destination)
    return scheme and f"if this is a {'mail' if scheme == 'mailto:' else 'web'} address, it needs `{scheme}`"


def is_only_on_disk(snapshot: Snapshot, wanted: str) -> bool:
    """For a path that the snapshot lacks. A disk that ignores letter case has it if git has it in another."""
    if not snapshot.git or "\0" in wanted or wanted.casefold() in snapshot.by_folded_path:
        return False
    return os.path.lexists(on_disk(snapshot.root, wanted))


def file_hint(snapshot: Snapshot, wanted: str) -> str | None:
    if same_letters := snapshot.by_folded_path.get(wanted.casefold()):
        how = "the way it is written" if same_letters == wanted else "letter case"
        return f"only {how} differs from `{same_letters}`"
    if is_only_on_disk(snapshot, wanted):
        if os.path.isfile(on_disk(snapshot.root, wanted)):
            return f"`{wanted}` is there, but not added to git"
        return f"`{wanted}` is there, but holds no file that is added to git"
    if len(elsewhere := snapshot.by_name.get(paths.name(wanted), [])) == 1:
        # Without more words, this hint would repeat the link as it was written.
        start = ", from the repository's root" if wanted.endswith(f"/{elsewhere[0]}") else ""
        return f"did you mean `{elsewhere[0]}`{start}?"
    folder = paths.parent(wanted)
    if sibling := nearest(paths.name(wanted), snapshot.by_folder.get(folder, ()), least=80):
        return f"did you mean `{paths.child(folder, sibling)}`?"
    return None


def fragment_hint(fragment: str, names: Sequence[str]) -> str | None:
    return did_you_mean(f"#{fragment}", [f"#{name}" for name in names], least=70)
