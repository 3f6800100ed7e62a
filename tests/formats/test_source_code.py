import re

from pygments.lexers import find_lexer_class_for_filename, get_all_lexers

from ascribe_hooks.formats.source_code import lexer_for


def a_name_that_fits(pattern):
    return re.sub(r"\[(.)[^\]]*\]", r"\1", pattern).replace("*", "tide").replace("?", "t")


def test_the_lexer_is_the_one_that_pygments_chooses():
    names = {a_name_that_fits(pattern) for _, _, patterns, _ in get_all_lexers(plugins=False) for pattern in patterns}
    assert {"tide.py", "Makefile"} < names
    for name in (*sorted(names)[::3], "tide.h", "Makefile.am", "CMakeLists.txt", "tide.PY", "tide.unheard-of", "py"):
        assert lexer_for(name) is find_lexer_class_for_filename(name), name
