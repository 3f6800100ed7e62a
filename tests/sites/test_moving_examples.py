"""Each example site holds every form of reference that its generator has. Move its pages, and none may be lost."""

import random
import shutil
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import pytest

from ascribe_hooks.catalog import CATALOG
from ascribe_hooks.core.references import files_by_owner, links_of
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.repo import paths
from ascribe_hooks.sites.recognition import site_of

EXAMPLES = sorted((Path(__file__).parent / "examples").iterdir())


class Reading(NamedTuple):
    leads: dict  # each reference's target or None, by its file, line and rank
    texts: dict
    routed: set  # the pages that have a route


def read_site(repo):
    with chdir(repo.path):
        workspace = Workspace(CATALOG)
        state, leads, texts = workspace.state(workspace.repository.work_tree), {}, {}
        for owner, files in files_by_owner(state, None).items():
            for path in files:
                for rank, (reference, resolution) in enumerate(links_of(owner, path)):
                    if reference.kind in ("link", "include", "navigation"):
                        leads[path, reference.line, rank] = resolution.target if resolution.found else None
                        texts[path, reference.line, rank] = reference.text
        routed = {page for page in state.pages if (site := site_of(state, page)) and site.routes.route_of(page)}
        workspace.close()
    return Reading(leads, texts, routed)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_what_a_move_breaks_is_reported_and_then_repaired(repo, example):
    shutil.copytree(example, repo.path, dirs_exist_ok=True)
    repo.commit()
    before, _, routed = read_site(repo)
    involved = {target.path for target in before.values() if target} | {place[0] for place in before}
    pages = sorted(page for page in involved & routed if not paths.is_index(page))
    chosen = random.Random(1).sample(pages, (len(pages) + 1) // 2)
    # Many of the pages are alike, and are told apart by their names.
    moves = {page: paths.child(paths.parent(page), f"moved/{paths.name(page)}") for page in chosen}
    origins = {new: old for old, new in moves.items()}
    for old, new in moves.items():
        repo.move(old, new)

    texts = read_site(repo).texts

    def lost():
        after = read_site(repo).leads
        held = {(moves.get(path, path), line, rank): target for (path, line, rank), target in before.items() if target}
        wanted = {place: target._replace(path=moves.get(target.path, target.path)) for place, target in held.items()}
        return {place: after[place] for place, target in wanted.items() if after[place] != target}

    # A finding is taken as old if its file had a dangling reference with the same text, in whatever form.
    dead_before = {(path, text) for (path, *at), text in texts.items() if not before[origins.get(path, path), *at]}
    dangling = {(place[0], texts[place]) for place, target in lost().items() if target is None}
    found = repo.stage().run("check", "--staged", "--format", "json").json["findings"]
    reported = {(finding["path"], finding["line"]) for finding in found}
    assert dangling - dead_before <= {(place[0], text) for place, text in texts.items() if place[:2] in reported}
    if left := [one for one in repo.relink("--staged")["left"] if one["likely"] is None]:
        # A partial's links and headings are its host's, which is known again only once the host's import is repaired.
        assert all(any("/_" in path for path in (one["path"], *one["candidates"])) for one in left)
        repo.stage().relink("--staged")
    assert lost() == {}
    assert repo.stage().relink("--staged")["rewrites"] == []
