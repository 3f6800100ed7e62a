"""Coverage-guided fuzzing of the readers of any text: `python fuzz/loose.py [libFuzzer's options]`."""

import sys
import tempfile

import atheris

with atheris.instrument_imports(include=["ascribe_hooks"]):
    from ascribe_hooks.core.vendored import read_attributes
    from ascribe_hooks.formats import paths_in_text
    from ascribe_hooks.formats.suppressions import in_any_text
    from ascribe_hooks.syntaxes.addresses import repository_of

PIECES = [b"docs/", b"a.md", b"#id", b"https://", b"`", b"${A}", b'href="/', b"\r", b"\n", b"\xc3\xa9", b"\xe6\xbd\xae"]
PIECES += [b" linguist-vendored", b"import '", b"](", b"@", b"../", b" ascribe-hooks: ignore relink"]
FINDERS = (paths_in_text.paths_in, paths_in_text.page_paths_in, paths_in_text.urls_in, paths_in_text.routes_in)


def any_text(choices):
    """Spans are exact and in order, and each is on the line that it says."""
    data = b"".join(PIECES[byte % len(PIECES)] if byte >= 0xC0 else bytes([byte]) for byte in choices)
    for find in FINDERS:
        reached = 0
        for found in find(data):
            assert reached <= found.start < found.end
            assert data[found.start : found.end].decode(errors="surrogateescape") == found.text
            assert found.line == len((data[: found.start] + b".").splitlines())
            reached = found.end
    text = data.decode(errors="replace")
    paths_in_text.without_paths(text)
    repository_of(text)
    read_attributes(data)
    in_any_text(data)


if __name__ == "__main__":
    options = [f"-artifact_prefix={tempfile.mkdtemp(prefix='ascribe-hooks-fuzz-')}/", "-max_len=200", "-timeout=5"]
    atheris.Setup([sys.argv[0], *options, *sys.argv[1:]], any_text)
    atheris.Fuzz()
