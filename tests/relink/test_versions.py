import random

import pytest

from ascribe_hooks.formats.readers import PAGE
from ascribe_hooks.relink.versions import letters_at_risk, may_spell
from ascribe_hooks.text.slugs import GitHubSlugger

LOG = b"# Changelog\n\n## Unreleased\n\n## 1.0\n\n### Fixed\n\n- Bugs.\n"
LINES = [
    "# Set up",
    "## Use [it](a.md)s 1.2",
    "Plain",
    "===",
    "",
    "```",
    "<!--",
    "-->",
    "# Café",
    "<a id=x-y></a>",
    "Text.",
]


@pytest.mark.parametrize(
    ("new", "fragment", "may_drop"),
    [
        (LOG.replace(b"Unreleased\n", b"Unreleased\n\n## 1.1\n\n### Fixed\n"), "fixd", False),
        (LOG.replace(b"Unreleased", b"1.1"), "fixed-bugs", False),
        (LOG.replace(b"Unreleased", b"1.1"), "unreleased", True),
        (LOG.replace(b"## 1.0", b"## 1.0.0"), "10", True),
        (LOG.replace(b"### Fixed", b"Fixed"), "fixed-3", True),
        (b"<!--\n" + LOG, "fixed", True),
        (b"<!--\n" + LOG, "fixd", False),
    ],
)
def test_edits(new, fragment, may_drop):
    assert may_spell(letters_at_risk(LOG, new), fragment) == may_drop


def test_no_edit_that_drops_an_anchor_is_ruled_out():
    chance, dropped = random.Random(1), 0

    def anchors(data):
        page = PAGE.parse(data)
        return {*page.anchors, *map(GitHubSlugger(), (title.text for title in page.titles))}

    for _ in range(3000):
        lines = chance.choices(LINES, k=8)
        old = "\n".join(lines).encode()
        position = chance.randrange(8)
        lines[position : position + chance.randrange(2)] = chance.choices(LINES, k=chance.randrange(2))
        new = "\n".join(lines).encode()
        for anchor in anchors(old) - anchors(new):
            dropped += 1
            assert may_spell(letters_at_risk(old, new), anchor), (old, new, anchor)
    assert dropped > 300
