import itertools
import posixpath

from ascribe_hooks.repo import paths


def test_suffix_and_stem_agree_with_the_standard_library():
    for path in map("".join, itertools.product("a./", repeat=6)):
        assert (paths.stem(path), paths.suffix(path)) == posixpath.splitext(paths.name(path))
