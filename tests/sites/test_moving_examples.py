"""Each example site holds every form of reference that its generator has. Move its pages, and none may be lost."""

import random
import shutil
from collections import Counter
from contextlib import chdir
from pathlib import Path

import pytest

from ascribe_hooks.catalog import CATALOG
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.repo import paths
from ascribe_hooks.sites.recognition import site_of

EXAMPLES = sorted((Path(__file__).parent / "examples").iterdir())


def read_site(repo):
    """Where each reference leads, by its file, line and rank on that line; and the pages that have a route."""
    with chdir(repo.path):
        workspace = Workspace(CATALOG)
        state, leads = workspace.state(workspace.repository.work_tree), {}
        for owner, files in state.by_owner(None).items():
            for path in files:
                for rank, (reference, resolution) in enumerate(owner.links(path)):
                    if reference.kind in ("link", "include", "navigation"):
                        leads[path, reference.line, rank] = resolution.target if resolution.found else None
        routed = {page for page in state.pages if (site := site_of(state, page)) and site.route_of(page)}
        workspace.close()
    return leads, routed


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_what_a_move_breaks_is_reported_and_then_repaired(repo, example):
    shutil.copytree(example, repo.path, dirs_exist_ok=True)
    repo.commit()
    before, routed = read_site(repo)
    involved = {target.path for target in before.values() if target} | {place[0] for place in before}
    pages = sorted(page for page in involved & routed if not paths.is_index(page))
    chosen = random.Random(1).sample(pages, (len(pages) + 1) // 2)
    # Many of the pages are alike, and are told apart by their names.
    moves = {page: paths.child(paths.parent(page), f"moved/{paths.name(page)}") for page in chosen}
    for old, new in moves.items():
        repo.move(old, new)

    def lost():
        after, _ = read_site(repo)
        held = {(moves.get(path, path), line, rank): target for (path, line, rank), target in before.items() if target}
        wanted = {place: target._replace(path=moves.get(target.path, target.path)) for place, target in held.items()}
        return {f"{place[0]}:{place[1]}": after[place] for place, target in wanted.items() if after[place] != target}

    dangling = Counter(place.partition(":")[0] for place, target in lost().items() if target is None)
    reported = Counter(finding.partition(":")[0] for finding in repo.stage().findings("--staged"))
    assert not dangling - reported
    left = {f"{one['path']}:{one['line']}": one["old"] for one in repo.relink("--staged")["left"]}
    assert lost() == {}, left
    assert repo.stage().relink("--staged")["rewrites"] == []
