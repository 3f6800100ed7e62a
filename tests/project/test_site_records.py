"""The script that records real site builds. These tests need none of the generators."""

import json
import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).resolve().parents[2] / "scripts"))

from site_records.crawler import DeadLink, dead_links
from site_records.generators import EXAMPLES, SITE_TESTS
from site_records.records import sources_by_word

BUILT = {
    "guide/index.html": '<h2 id="café">Café</h2><a name="named"></a>',
    "flat.html": "",
    "a b.svg": "",
    "old/index.html": '<meta http-equiv="refresh" content="0; url=../guide/">',
}


def write_site(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    ("url", "lacks"),
    [
        ("guide/", None),
        ("guide", None),
        ("flat", None),
        ("a%20b.svg", None),
        ("/manual/guide/?x=1#caf%C3%A9", None),
        ("old/#named", None),
        ("#top", None),
        ("https://example.com/missing", None),
        ("mailto:someone@example.com", None),
        ("flat/", "file"),
        ("Guide/", "file"),
        ("/guide/", "file"),
        ("https://example.org/manual/missing/", "file"),
        ("guide/#cafe", "fragment"),
        ("old/#missing", "fragment"),
    ],
)
def test_the_crawler_reads_links_as_a_static_host_does(tmp_path, url, lacks):
    write_site(tmp_path, BUILT | {"index.html": f'<a href="{url}">text</a>'})
    expected = [DeadLink("/manual/", url, lacks)] if lacks else []
    assert dead_links(tmp_path, "/manual/") == expected


def test_a_redirect_to_itself_is_dead(tmp_path):
    write_site(tmp_path, {"index.html": '<meta http-equiv="refresh" content="0; url=/">'})
    assert dead_links(tmp_path) == [DeadLink("/", "/", "file")]


def test_the_script_knows_every_example_and_record():
    names = {example.name for example in EXAMPLES}
    assert {folder.name for folder in (SITE_TESTS / "examples").iterdir()} == names
    assert {file.stem for file in (SITE_TESTS / "records").iterdir()} == names


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_a_record_has_its_examples_pages_and_links(example):
    record = json.loads(example.record_file.read_text(encoding="utf-8"))
    sources = sources_by_word(example.folder)
    links = record["links"] + record["not_links"]
    assert record["generator"] == example.generator.title
    assert {*record["pages"], *record["not_pages"]} == {file for word, file in sources.items() if word[0] == "P"}
    assert {link["label"]: link.get("written_in", link["page"]) for link in links} == {
        word: file for word, file in sources.items() if word[0] == "L"
    }
