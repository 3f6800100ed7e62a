"""What must hold for any repository and any edit. SEEDS=1000 tries more than the usual few."""

import os
import shutil
from collections import Counter

import pytest

from ascribe_hooks.catalog import all_rules
from ascribe_hooks.core.rule import Need
from generator import Generator

pytestmark = pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "30"))))
ONLY_AGAINST_A_BASELINE = ",".join(name for name, rule in all_rules().items() if Need.BASELINE in rule.needs)
SOMETIMES_ONLY_ON_PROOF = {"link-broken", "anchor-broken", "source-missing"}


def report(repo, *words):
    return repo.run("check", "--format", "json", "--ignore", ONLY_AGAINST_A_BASELINE, *words, ".").json["findings"]


def counted(findings):
    return Counter((one["path"], one["rule"]) for one in findings)


def test_staged_is_the_difference_of_two_full_checks(repo, seed):
    generator = Generator(seed)
    generator.start(repo)
    before = report(repo)
    for _ in range(3):
        generator.edit(repo, keep_paths=True)
        after, staged = report(repo.stage()), report(repo, "--staged")
        # A route, a URL or a cited path is reported only by the change that breaks it.
        places = {(one["path"], one["line"], one["column"], one["rule"]) for one in after}
        lasting = [one for one in staged if (one["path"], one["line"], one["column"], one["rule"]) in places]
        assert {one["rule"] for one in staged if one not in lasting} <= SOMETIMES_ONLY_ON_PROOF
        assert counted(lasting) >= counted(after) - counted(before)
        messages = [Counter((one["path"], one["message"]) for one in side) for side in (lasting, after, before)]
        assert messages[0] <= messages[1] - messages[2]
        repo.commit()
        before = after


def test_looking_only_where_a_change_reaches_misses_nothing(repo, seed):
    generator = Generator(seed)
    generator.start(repo)
    for _ in range(3):
        generator.edit(repo)
        narrow = repo.stage().findings("--staged"), repo.relink("--staged", "--dry-run")
        # A new symlink could change what any path means, so with one, every page is looked at.
        blob = repo.git("hash-object", "-w", ".git/description").out.strip()
        repo.git("update-index", "--add", "--cacheinfo", f"120000,{blob},link")
        assert (repo.findings("--staged"), repo.relink("--staged", "--dry-run")) == narrow
        repo.commit()


def test_a_commit_that_seems_plain_has_nothing_to_relink(repo, seed):
    generator = Generator(seed)
    generator.start(repo)
    for _ in range(3):
        generator.edit(repo, keep_paths=True)
        planned = repo.stage().relink("--staged", "--dry-run")
        assert bool(repo.run("hook", "ascribe-relink").said) == bool(planned["rewrites"] or planned["left"])
        repo.commit()


def test_the_cache_changes_no_result(repo, seed):
    generator, cache = Generator(seed), repo.path / ".git/ascribe-hooks"
    generator.start(repo)
    generator.edit(repo)
    repo.stage()

    def results(before_each):
        found = []
        for words in (["check"], ["check", "--staged"], ["relink", "--dry-run"], ["review"]):
            before_each()
            found.append(repo.run(*words))
        return found

    def damage():
        for shard in sorted(cache.iterdir()):
            data = shard.read_bytes()
            at = generator.chance.randrange(len(data) + 1)
            shard.write_bytes(generator.chance.choice([data, data[:at], data[:at] + b"7" + data[at + 1 :]]))

    cold = results(lambda: shutil.rmtree(cache, ignore_errors=True))
    assert results(lambda: None) == cold
    assert results(damage) == cold


@pytest.mark.parametrize("how", ["staged", "unstaged", "history"])
def test_relink_changes_only_references_to_ones_that_resolve_and_only_once(repo, seed, how):
    generator = Generator(seed)
    generator.start(repo)
    for _ in range(3 if how == "history" else 1):
        generator.edit(repo)
        {"staged": repo.stage, "unstaged": repo.status, "history": repo.commit}[how]()
    words = ["--staged"] * (how == "staged")
    before, broken = repo.files(), counted(report(repo, "--select", "link-broken,memo-detached,source-missing"))
    rewrites = repo.relink(*words)["rewrites"]

    expected = {name: data.decode().split("\n") for name, data in before.items()}
    for one in rewrites:
        lines = expected[one["path"]]
        opening, old, rest = lines[one["line"] - 1].rpartition(one["old"])
        assert old
        lines[one["line"] - 1] = opening + one["new"] + rest
    after = repo.files()

    def bare(text):
        return text.translate(str.maketrans("", "", '<>"'))  # which relink adds where a new text needs them

    assert {name: bare(data.decode()) for name, data in after.items()} == {
        name: bare("\n".join(lines)) for name, lines in expected.items()
    }
    assert {name for name in after if after[name] != before[name]} == {one["path"] for one in rewrites}

    rewritten = {(one["path"], one["line"]): one for one in rewrites}
    for finding in report(repo, "--select", "link-broken,anchor-broken,link-ambiguous,memo-detached,source-missing"):
        if (one := rewritten.get((finding["path"], finding["line"]))) and one["new"] in finding["message"]:
            pytest.fail(f"{one} gave {finding}")
        if one and finding["rule"] == "anchor-broken":  # it followed its page, with a fragment that was broken before
            assert one["old"].partition("#")[2] == one["new"].partition("#")[2]
    assert counted(report(repo, "--select", "link-broken,memo-detached,source-missing")) <= broken

    assert repo.relink(*words)["rewrites"] == []
    assert repo.stage().relink(*words)["rewrites"] == []
