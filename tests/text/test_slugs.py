import pytest

from ascribe_hooks.text.slugs import GitHubSlugger, PythonMarkdownSlugger, github_slug


@pytest.mark.parametrize(
    ("title", "slug"),
    [
        ("Set up the gauge", "set-up-the-gauge"),
        ("Read & write", "read--write"),
        (" padded ", "-padded-"),
        ("v1.2: what's new?", "v12-whats-new"),
        ("snake_case and kebab-case", "snake_case-and-kebab-case"),
        ("Marée haute", "marée-haute"),
        ("Mare\u0301e", "mare\u0301e"),
        ("ПРИЛИВ", "прилив"),
        ("潮汐、表", "潮汐表"),
        ("ज्वार", "ज्वार"),
        ("\u26a0\ufe0f Care", "\ufe0f-care"),
        ("🌊", ""),
        ("Part Ⅳ, ½ done²", "part-ⅳ--done"),
        ("Ⓐ side", "ⓐ-side"),
        ("tab\tand\u00a0space", "tabandspace"),
        ("low—high", "lowhigh"),
        ("Unicode 13 \U00030000", "unicode-13-\U00030000"),
        ("Unicode 14 \u0870", "unicode-14-"),
        ("Unicode 15 \U00031350", "unicode-15-"),
    ],
)
def test_github(title, slug):
    assert github_slug(title) == slug


@pytest.mark.parametrize(
    ("slugger", "titles", "slugs"),
    [
        (GitHubSlugger, ["Tide", "tide", "Tide 1", "Tide"], ["tide", "tide-1", "tide-1-1", "tide-2"]),
        (GitHubSlugger, ["Tide 1", "Tide", "Tide"], ["tide-1", "tide", "tide-2"]),
        (GitHubSlugger, ["?", "!"], ["", "-1"]),
        (PythonMarkdownSlugger, ["Read & write", "Marée", "Marée", "潮"], ["read-write", "maree", "maree_1", "_1"]),
    ],
)
def test_repeats_are_numbered(slugger, titles, slugs):
    assert list(map(slugger(), titles)) == slugs
