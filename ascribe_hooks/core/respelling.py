"""Tells an edit that only follows a rename from one that changes what a page says."""

import re
from collections.abc import Collection, Sequence

from ascribe_hooks.repo import paths
from ascribe_hooks.text.destinations import percent_decode

# A wikilink's target, a destination in angle brackets, or a word. Splitting by it keeps the text between them.
_WORD = re.compile(r"((?<=\[\[)[^\[\]|\n]++|(?<=\(<)[^<>\n]++|[\w./@+~%#^-]++)")
_LOOKS_LIKE_A_PATH = re.compile(r"[/#]|\.[A-Za-z]\w*+\.?\Z")
_LINE_FRAGMENT = re.compile(r"L[0-9]")


def _names(path: str) -> set[str]:
    """A path's segments without their suffixes, which a wikilink or a route leaves out."""
    segments = percent_decode(path).rstrip(".").split("/")
    return {paths.stem(segment).casefold() for segment in segments} - {"", ".", ".."}


def names_given_up(removed: Collection[str], added: Collection[str]) -> set[str]:
    """The names of files and folders that one change may have dropped from a path."""
    by_name, segments = {paths.name(path): path for path in added}, set[str]()
    for path in removed:
        name = paths.name(path)
        segments |= set(path.split("/")).difference(by_name.get(name, "").split("/")) if added else {name}
    return _names("/".join(segments))


def respellings(old: Sequence[str], new: Sequence[str], given_up: set[str]) -> dict[str, str] | None:
    """The old spelling of each reference that was respelled. None if the lines differ in any other way."""
    if len(old) != len(new):
        return None
    found = {}
    for old_line, new_line in zip(old, new, strict=True):
        if old_line == new_line:
            continue
        old_pieces, new_pieces = _WORD.split(old_line), _WORD.split(new_line)
        between, old_words, new_words = old_pieces[::2], old_pieces[1::2], new_pieces[1::2]
        if between != new_pieces[::2]:
            return None
        for before, old_word, new_word in zip(between, old_words, new_words, strict=False):
            if old_word == new_word:
                continue
            is_reference = before.endswith(("[[", "](")) or _LOOKS_LIKE_A_PATH.search(old_word)
            if not (is_reference and _follows_a_rename(old_word, new_word, given_up)):
                return None
            found[new_word] = old_word
    return found


def _follows_a_rename(old: str, new: str, given_up: set[str]) -> bool:
    (old_path, _, old_fragment), (new_path, _, new_fragment) = old.partition("#"), new.partition("#")
    if old_fragment != new_fragment and (_LINE_FRAGMENT.match(new_fragment) or new_fragment.isdigit()):
        return False  # another line or another issue, which someone has looked up
    dropped, added = _names(old_path) - _names(new_path), _names(new_path) - _names(old_path)
    # A path that only gets shorter or longer is the same file, seen from another folder.
    return not (dropped and added) or _is_same_file_from_elsewhere(old_path, new_path) or dropped <= given_up


def _is_same_file_from_elsewhere(old: str, new: str) -> bool:
    return paths.name(old) == paths.name(new) and (old.startswith("../") or new.startswith("../"))
