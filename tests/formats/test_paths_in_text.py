import pytest

from ascribe_hooks.formats.paths_in_text import page_paths_in, paths_in, urls_in, without_paths


def spans(find, data):
    data = data if isinstance(data, bytes) else data.encode()
    found = find(data)
    assert [data[one.start : one.end].decode(errors="surrogateescape") for one in found] == [one.text for one in found]
    return [f"{one.text} {one.form}".strip() for one in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See src/a.py.", ["src/a.py"]),
        ("(src/auth/), `Makefile` and Makefile", ["src/auth/", "Makefile"]),
        ("`a/b.py:12` `a/b.py#L3` `a/b.py::name`", ["a/b.py"] * 3),
        ("docs/a.md#set-up, then", ["docs/a.md#set-up"]),
        ("**docs/a.md** and src/auth/**", ["docs/a.md", "src/auth/"]),
        ("docs/été.md, 参见docs/a.md。 `docs/指南.md`", ["docs/été.md", "docs/a.md", "docs/指南.md"]),
        ("`@docs/a.md` @/a.md @scope/name", ["docs/a.md", "@/a.md", "@scope/name"]),
        ("[`docs/a.md`](x)", ["docs/a.md link-text"]),
        ("${OUT}/a.md ${CLAUDE_SKILL_DIR}/go.sh", ["/a.md in-variable", "/go.sh CLAUDE_SKILL_DIR"]),
        ("import a from './a.md'", ["./a.md imported"]),
        ("{% include 'v1/a.yaml' %}", ["v1/a.yaml included"]),
        ("https://example.com/docs/a.md v1.0:docs/a.md $HOME/a.md a\\b.md", []),
        ("docs/guide*.md src/a{b,c} **/a.md 1.2.3 ... / ./", []),
    ],
)
def test_paths_in_a_page(text, expected):
    assert spans(paths_in, text) == expected


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("os.path.join(src/a.py)  # docs/a.md#b", ["docs/a.md#b"]),
        ("old/docs/a.md.bak", []),
        (b"/* caf\xe9 */ docs/a.md\r\n", ["docs/a.md"]),
        (b"\0docs/a.md", []),
    ],
)
def test_only_pages_in_any_other_text(data, expected):
    assert spans(page_paths_in, data) == expected


@pytest.mark.parametrize(
    "text", ["{}.", "({})", "<{}>", '"{}"', "'{}',", "[a]({})", "**{}**", "`{}`", '"{}\\n"', "见{}。", "{}: why"]
)
def test_a_url_ends_where_its_sentence_goes_on(text):
    url = "https://example.com/a_b/c.md?x=1#d-e"
    assert spans(urls_in, text.format(url)) == [url]


def test_lines_and_columns_count_any_line_end():
    found = paths_in("\ufeffé a.md\r\nb.md\rc.md".encode())
    assert [(one.line, one.column) for one in found] == [(1, 3), (2, 1), (3, 1)]


def test_a_line_stays_itself_when_its_paths_are_rewritten():
    assert without_paths("Run `a/b.py` on c.md#d.") == without_paths("Run `x/y.py`  on e/c.md#f.")
    assert without_paths("Run `a/b.py`.") != without_paths("It was `a/b.py`.")


@pytest.mark.parametrize("unit", [b"a/", b".", b"`", b"`\xe4", b"a://", b"a.md#", b"http://(", b"\xc3", b"a.md\n"])
def test_a_long_run_of_one_piece_is_read(unit):
    data = unit * (200_000 // len(unit))
    assert all(len(find(data)) <= 20_000 for find in (paths_in, page_paths_in, urls_in))


@pytest.mark.parametrize("text", [b"https://...", b"http:///", b"<https://?a>", b"https://#a"])
def test_an_address_needs_a_host(text):
    assert urls_in(text) == []
