"""Fuzzing of the readers of agents' files and canvases: `python fuzz/agents.py TARGET [libFuzzer's options]`."""

import json
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["ascribe_hooks"]):
    from ascribe_hooks.formats.agent_text import read_names
    from ascribe_hooks.formats.canvas import as_json, read_canvas
    from ascribe_hooks.formats.foam import read_labels
    from ascribe_hooks.formats.rule_globs import read_globs
    from ascribe_hooks.formats.skills import read_skill
    from ascribe_hooks.text.globs import matcher

# Patterns are matched in C, where the fuzzer sees no coverage, so it is told their words.
WORDS = [
    *(" @", "\\ ", ".md", "`mem:", "`", "```\n", "<!--", "-->", "]: ", "\n[", "|", "\r\n", "\ufeff", "。", "é"),
    *("\n  - ", "**/", "{a,b}", "[!", '", "', " # ", ">-\n ", "name: ", "description: "),
    *('"file":"a.md",', '"subpath":"#b",', '"text":"', "[[", "]]", "\\u00e9", "\\ud83d", '\\"', "\\\\", "},{"),
]


def assert_exact(data, references):
    for reference in references:
        assert data[reference.start : reference.end].decode() == reference.text


def pages(data):
    assert_exact(data, [*read_names(data), *read_labels(data)])


def frontmatter(data):
    data = b"---\npaths:%s\n---\n" % data
    read_skill(data)
    globs = read_globs(data, "paths")
    assert_exact(data, globs)
    for glob in globs:
        matcher(glob.text)("src/a b/é.py")


def canvas(data):
    """A new value, written into a span, leaves JSON, and is what is read back."""
    for whole in (b'{"nodes":[{%s"id":"1"}]}' % data, b'{"text":"[[%s]]"}' % data, b'{"file":"%s"}' % data):
        for old in read_canvas(whole):
            text = 'é "a".md#b'
            new = whole[: old.start] + as_json(text, whole[old.start : old.end].decode()).encode() + whole[old.end :]
            json.loads(new)
            assert text in [reference.text for reference in read_canvas(new)]


TARGETS = {target.__name__: target for target in (pages, frontmatter, canvas)}

if __name__ == "__main__":
    if sys.argv[1:2] not in ([name] for name in TARGETS):
        sys.exit(f"{__doc__}\nTargets: {', '.join(TARGETS)}")
    scratch = Path(tempfile.mkdtemp(prefix="ascribe-hooks-fuzz-"))
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS)
    (scratch / "words").write_text("".join(f'"{word}"\n' for word in escaped))
    options = [f"-dict={scratch}/words", f"-artifact_prefix={scratch}/", "-max_len=400", "-timeout=5"]
    atheris.Setup([sys.argv[0], *options, *sys.argv[2:]], TARGETS[sys.argv[1]])
    atheris.Fuzz()
