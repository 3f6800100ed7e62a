"""The scanner of reStructuredText, against docutils with stand-ins for Sphinx's roles and directives."""

import random
import re
import textwrap

import pytest
from docutils import frontend, nodes, utils
from docutils.parsers import rst
from docutils.parsers.rst import directives, roles

from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.page import WHOLE_FILE
from ascribe_hooks.formats.rst.readers import glance, read_prose, scan
from ascribe_hooks.text.destinations import is_web
from ascribe_hooks.text.slugs import docutils_name


def target_of(text):
    return re.sub(r"(?s).*<(.*)>\Z", r"\1", text)


def sphinx_role(name, raw, text, *_):
    named = {} if text.startswith("!") else {"names_of": [(forms.OF_ROLES[name], target_of(utils.unescape(text)))]}
    return [nodes.inline(raw, utils.unescape(text), **named)], []


class Toctree(rst.Directive):
    has_content, option_spec = True, {"maxdepth": int}

    def run(self):
        return [nodes.container(names_of=[(forms.TOCTREE, target_of(line)) for line in self.content if line])]


class Code(rst.Directive):
    has_content, optional_arguments = True, 1

    def run(self):
        return []


for role in forms.OF_ROLES:
    roles.register_local_role(role, sphinx_role)
directives.register_directive("toctree", Toctree)
directives.register_directive("code-block", Code)
SETTINGS = frontend.get_default_settings(rst.Parser)
SETTINGS.report_level = SETTINGS.halt_level = 5
SETTINGS.file_insertion_enabled = False


def by_docutils(text):
    document = utils.new_document("page", SETTINGS)
    rst.Parser().parse(text, document)
    found = []
    for node in document.findall(nodes.Element):
        found += node.get("names_of", [])
        if isinstance(node, nodes.image):
            found.append((forms.IMAGE_DIRECTIVE, node["uri"]))
        elif isinstance(node, nodes.section):
            depth = len([one for one in (node, *ancestors(node)) if isinstance(one, nodes.section)])
            found.append((f"title {depth}", node[0].astext()))
        elif isinstance(node, nodes.reference | nodes.target):
            is_twin = isinstance(node, nodes.target) and node.rawsource.lstrip().startswith("<")
            if "refname" in node and not is_twin:
                found.append(("name", node["refname"]))
            elif "refuri" in node and not is_twin and not is_web(node["refuri"]):
                found.append((forms.HYPERLINK, node["refuri"]))
            elif isinstance(node, nodes.target) and not has_address(node):
                found += [("label", name) for name in node["names"] + node["dupnames"]]
    return sorted((form, docutils_name(name)) for form, name in found)


def has_address(target):
    """One with none takes that of a target just after it."""
    following = target.next_node(descend=False, ascend=True)
    is_shared = not target.children and isinstance(following, nodes.target) and has_address(following)
    return "refuri" in target or "refname" in target or is_shared


def ancestors(node):
    while node := node.parent:
        yield node


def by_us(text):
    data = text.encode()
    page = scan(data)
    assert all(data[one.start : one.end].decode() == one.text for one in page.references)
    found = [("name" if one.kind == "name" else one.form, one.text) for one in page.references]
    found += [(f"title {title.level}", title.text) for title in page.titles]
    found += [("label", label.name) for label in page.labels]
    return sorted((form, docutils_name(name)) for form, name in found)


INLINE = [
    *(":doc:`tides`", ":doc:`The tides </sea/tides>`", ":ref:`low water`", ":ref:`see\nthis <ebb>`", "`ebb`:ref:"),
    *(":ref:`!ebb`", ":download:`chart <a.pdf>`", "``:doc:`no```", "``a `` b_``", "*:doc:`no`*", "**no_ more**"),
    *("`Low\nwater`_", "ebb_", "(ebb_)", "a_b", "__init__", "ebb__", "`a <b.html>`_", "`a <Ebb_>`_", "`<c.html>`__"),
    *("`a <https://example.org/b_>`_", "_`a place`", "x:doc:`no`", "\\:doc:`no`", "`plain`", "'`' and", "2 * 3", "é"),
    *("«:doc:`tides`»", ":doc:`tides`, too", "words", "sea.ebb_", "|x|_", "|x|", "`a <me@example.org>`_", "潮"),
]
BLOCKS = [
    *("{text}", "{text}\n{text}", "Like this::\n\n   {code}", "::\n\n> :doc:`no`\n> no_", ">>> no_\n:doc:`no`"),
    *("- {hanging}", "1. {hanging3}\n2. {hanging3}", "Term\n   {hanging3}", ":Field: {hanging3}", "| {hanging}"),
    *(".. note:: {hanging3}", ".. note::\n\n   {body}", ".. note::\n   {hanging3}", "- Item\n\n  {body2}"),
    *(".. code-block:: rst\n\n   {code}", ".. A comment\n\n   {code}", "..\n   {code}", "..\n\n   {body}"),
    *(
        ".. _ebb:",
        ".. _`a: b`:",
        ".. _chart{number}: chart.html",
        ".. _alias: `Low water`_",
        ".. __: d.html",
        "__ e.html",
    ),
    *(".. image:: a.png\n   :target: b.html", ".. figure:: a.*\n\n   {hanging3}", ".. |x| image:: x.png"),
    *(".. toctree::\n   :maxdepth: 1\n\n   tides\n   The sea <sea/index>", ".. [1] {hanging3}"),
    *(".. parsed-literal::\n\n   - {hanging3}", ".. list-table::\n\n   * - :doc:`a`\n     - ebb_"),
    "+------+------------+\n| 潮汐 | :doc:`The  |\n|      | end <end>` |\n+======+============+\n"
    "| ``a | b_`` ebb_   |\n+-------------------+",
    "====  ==========\nebb_  :doc:`The\n      end <end>`\na     ::\n\n        no_\n====  ==========",
]
TITLES = ["Tides\n=====", "1. Low ``water``\n================", "潮汐\n====", "A long title\n====", "Short\n=="]


def made_up(chance, depth=0):
    def text():
        return " ".join(["So", *chance.choices(INLINE, k=3)])

    def hanging(text, width):
        return textwrap.indent(text, " " * width).lstrip()

    def body():
        return made_up(chance, depth + 1) if depth < 2 else text()

    blocks = [
        chance.choice(BLOCKS if depth else BLOCKS + TITLES).format(
            text=text(),
            number=chance.randrange(10**6),
            code=hanging(text(), 3),
            hanging=hanging(text(), 2),
            hanging3=hanging(text(), 3),
            body=hanging(body(), 3),
            body2=hanging(body(), 2),
        )
        for _ in range(2 if depth else 6)
    ]
    return "Opening.\n\n" + "\n\n".join(blocks)


@pytest.mark.parametrize("seed", range(150))
def test_it_finds_what_docutils_does(seed):
    text = made_up(random.Random(seed)) + "\n"
    assert by_us(text) == by_docutils(text), text


def test_levels_go_by_the_order_of_the_adornments():
    text = "=====\n Sea\n=====\n\nTides\n=====\n\nEbb\n~~~\n\n----\n\nWaves\n=====\n"
    assert by_us(text) == by_docutils(text)
    assert [(title.level, title.line) for title in scan(text.encode()).titles] == [(1, 2), (2, 5), (3, 8), (2, 13)]


def test_no_id_is_given_that_docutils_would_number():
    titles = ["1. Fit v2.0 (fast_mode)", "Ebb", "Ebb", "Отлив", "2024", "Flow", "|name| notes", "Café"]
    text = ".. _flow:\n\nText.\n\n" + "".join(f"{title}\n{'=' * 30}\n\n" for title in titles)
    ids = [title.own_id for title in scan(text.encode()).titles]
    assert ids == ["fit-v2-0-fast-mode", "ebb", "", "", "", "", "", "cafe"]


def test_a_label_knows_what_it_stands_before():
    text = (
        ".. _a:\n.. _b:\n\nSea\n===\n\n.. _c:\n\nSome text.\n\n.. figure:: x.png\n   :name: d\n\n"
        ".. _e:\n.. _f: x.html\n"
    )
    page = scan(text.encode())
    assert [(one.name, one.heading) for one in page.labels] == [("a", 0), ("b", 0), ("c", None), ("d", None)]
    assert page.targets == ("e", "f")


@pytest.mark.parametrize("saved", [lambda text: "\ufeff" + text, lambda text: text.replace("\n", "\r\n")])
def test_how_a_file_is_saved_changes_nothing(saved):
    text = "Sea\n===\n\n" + made_up(random.Random(1)) + "\n"
    assert by_us(saved(text)) == by_us(text)


def test_a_comment_covers_the_next_block():
    text = (
        ".. ascribe-hooks: ignore a, b\n\nOne\ntwo\n\nThree\n\n.. ascribe-hooks: ignore-file c\n\n"
        "::\n\n   .. ascribe-hooks: ignore-file d\n"
    )
    assert scan(text.encode()).suppressions == [("a", 3), ("a", 4), ("b", 3), ("b", 4), ("c", WHOLE_FILE)]


def test_prose_has_its_blocks_and_code_spans():
    prose = read_prose("Sea\n===\n\n- Café in ``src/a.py``\n\n.. code-block:: sh\n\n   ls\n".encode())
    assert [(one.kind, one.line, one.text, one.level) for one in prose.blocks] == [
        *(("heading", 1, "Sea", 1), ("item", 4, "Café in `src/a.py`", 1), ("code", 6, "ls", 0))
    ]
    assert [(one.text, one.line, one.column) for one in prose.code_spans] == [("src/a.py", 4, 13)]


def test_a_note_on_an_older_version_has_no_code_spans():
    prose = read_prose(b".. versionchanged:: 2\n\n   It was ``old_name``.\n\nCall ``new_name``.\n")
    assert [one.text for one in prose.code_spans] == ["new_name"]


@pytest.mark.parametrize(
    "piece", ["- ", "`a ", "``a ", "*a ", ":a", "a-", "a.", "|a ", ".. note:: ", "=== ===\n", "+-"]
)
def test_marks_that_never_close_are_only_text(piece):
    assert glance((piece * 20_000).encode()).mentions == ""
