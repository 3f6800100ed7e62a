"""The models, against what the real generators built from the examples. `scripts/record-sites` made the records."""

import json
import re
from pathlib import Path

import pytest

from ascribe_hooks.catalog import CATALOG
from ascribe_hooks.core.collection import is_checked, owner_of
from ascribe_hooks.core.references import links_of
from ascribe_hooks.core.state import State
from ascribe_hooks.repo.cache import Cache
from ascribe_hooks.repo.facts import Facts
from ascribe_hooks.repo.snapshot import MemorySnapshot
from ascribe_hooks.sites.outlines import PageOutlines
from ascribe_hooks.sites.recognition import sites_of

HERE = Path(__file__).parent
NAMES = sorted(path.stem for path in (HERE / "records").glob("*.json"))
# Dead links that aren't reported, as written. docs/sites.md gives the reasons.
EXCUSED = json.loads((HERE / "excused.json").read_text(encoding="utf-8"))


class Example:
    def __init__(self, name):
        folder = HERE / "examples" / name
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
        self.name, self.state = name, State(MemorySnapshot(files), Facts(Cache(None)), CATALOG)
        self.record = json.loads((HERE / "records" / f"{name}.json").read_text(encoding="utf-8"))
        (self.site,) = sites_of(self.state)

    def link_at(self, path, label):
        """The first reference after a label, on its line or where that label is defined."""
        lines = self.state.file(path).lines
        numbers = [number for number, line in enumerate(lines, 1) if re.search(rf"(?i)\b{label}\b", line)]
        if path.endswith(".toml"):
            numbers += [number + 1 for number in numbers]
        links = [link for link in links_of(owner_of(self.state, path), path) if link.reference.line in numbers]
        after = [link for link in links if link.reference.column > lines[link.reference.line - 1].find(label)]
        return next(iter(after or links[-1:]), None)

    def recorded_links(self):
        for recorded in (*self.record["links"], *self.record["navigation"]):
            path = recorded.get("written_in") or recorded.get("page") or recorded["file"]
            if is_checked(self.state, path) and not recorded.get("external"):
                yield recorded, self.link_at(path, recorded["label"])


@pytest.fixture(params=NAMES, scope="module")
def example(request):
    return Example(request.param)


def works(recorded):
    return recorded["leads_to"] is not None and recorded.get("fragment_holds", True)


def is_reported(link):
    return link is not None and link.resolution.dangling and not link.resolution.doubt


def test_routes_both_ways(example):
    site, wrong = example.site, {}
    for page, built in example.record["pages"].items():
        route, ours = site.address.below_base(built["route"]), site.routes.route_of(page)
        if ours is None:
            wrong[page] = "unknown"
        elif ours.removesuffix(".html").rstrip("/") != route.removesuffix(".html").rstrip("/"):
            wrong[page] = (ours, route)
        elif site.routes.file_at(route) != page:
            wrong[page] = (route, site.routes.file_at(route))
    assert wrong == dict.fromkeys(EXCUSED[example.name].get("routes", ()), "unknown")


def test_every_id_of_a_sure_fix_is_a_real_one(example):
    wrong = {}
    for page, built in example.record["pages"].items():
        if example.state.has_page(page):
            ours = example.state.shared(PageOutlines).built.page(example.site, page)
            # Docusaurus gives a page's title no id. A link to it leads to the top all the same.
            lowest = 2 if example.site.generator == "docusaurus" else 1
            headings = [one.target for one in ours.headings if one.title.level >= lowest and not one.target.anchor]
            sure = filter(ours.is_certain, headings)
            written = set(map(ours.id_of, sure))
            if unreal := written - {*built["ids"], *built["other_ids"]}:
                wrong[page] = sorted(unreal)
    assert wrong == EXCUSED[example.name].get("ids written", {})


def test_no_heading_id_is_missed(example):
    missed = {}
    for page, built in example.record["pages"].items():
        if example.state.has_page(page):
            ours = example.state.shared(PageOutlines).built.page(example.site, page)
            if names := [name for name in built["ids"] if name and not (ours.find(name) or ours.may_have(name))]:
                missed[page] = names
    assert missed == EXCUSED[example.name].get("ids missed", {})


def test_a_link_that_works_is_never_reported_and_leads_where_it_does(example):
    wrong = []
    for recorded, link in example.recorded_links():
        if link and works(recorded) and not recorded.get("unresolved"):
            shown = {recorded["leads_to"], "(generated)"}
            if example.state.has_page(recorded["leads_to"]):
                shown.update(example.state.shared(PageOutlines).built.page(example.site, recorded["leads_to"]).files)
            is_astray = link.resolution.found and recorded["leads_to"] != "(generated)"
            if is_reported(link) or (is_astray and link.resolution.target.path not in shown):
                wrong.append((link.reference.text, link.resolution.target.path, recorded["leads_to"]))
    assert wrong == []


def test_a_dead_link_is_reported(example):
    dead = [(recorded, link) for recorded, link in example.recorded_links() if not works(recorded)]
    unreported = {
        link.reference.text if link else recorded["label"] for recorded, link in dead if not is_reported(link)
    }
    assert sorted(unreported) == EXCUSED[example.name].get("links", [])


def test_a_role_that_sphinx_leaves_as_text_is_reported_or_is_no_reference():
    example = Example("sphinx-rst")
    links = {one["label"]: example.link_at(one["page"], one["label"]) for one in example.record["not_links"]}
    assert {label for label, link in links.items() if link is None} == {"L28", "L32", "L33"}
    assert [label for label, link in links.items() if link and not is_reported(link)] == []
