"""Inputs that invite quadratic work, each at its full size and at a tenth of it. Every run starts with no cache."""

import json
import random
from functools import partial

from bench import CHECK, HOOK, Result
from generated import paragraph, sentence
from timing import Job, drop_cache, git, import_commits, write

DRY_RUN = "ascribe-hooks relink --dry-run"


def moved_packages(folder, size):
    packages = {f"old/part{number}/__init__.py": "" for number in range(size)}
    import_commits(folder, [packages | {"README.md": "[a](old/part0/__init__.py)\n"}])
    git(folder, "mv", "old", "new")
    return Job(folder, f"{DRY_RUN} --staged", exits=(1,))


def reworded_headings(folder, size):
    chance = random.Random(3)
    bodies = [paragraph(chance, 2) for _ in range(size)]

    def page(title):
        return "".join(f"## {title} {number}\n\n{body}\n\n" for number, body in enumerate(bodies))

    links = "".join(f"- [a](guide.md#step-{number})\n" for number in range(size))
    import_commits(folder, [{"guide.md": page("Step"), "README.md": links}])
    write(folder, {"guide.md": page("Stage")})
    git(folder, "add", "guide.md")
    return Job(folder, f"{DRY_RUN} --staged", exits=(1,))


def rules_with_globs(folder, size):
    """Each rule has a glob from a folder and one that may start anywhere, and every folder moves."""
    code = {f"src/part{n}/{name}{n}.py": f"{name} = {n}\n" for n in range(size) for name in ("read", "write", "close")}
    rules = {f".claude/rules/{n}.md": f'---\npaths: [src/part{n}/**/*.py, "**/read{n}.py"]\n---\n' for n in range(size)}
    import_commits(folder, [code | rules])
    git(folder, "mv", "src", "lib")
    return Job(folder, HOOK, partial(git, folder, "checkout", ".claude"), exits=(1,))


def paths_on_one_line(folder, size):
    """The commit that moves the pages also gives their list another home page. The hook repairs the rest."""
    pages = {f"docs/old/page{n}.md": f"# Page {n}\n" for n in range(size)}

    def listing(home):
        return {"pages.json": json.dumps({"home": home, "pages": list(pages)})}

    import_commits(folder, [pages | listing("README.md")])
    git(folder, "mv", "docs/old", "docs/new")
    write(folder, listing("docs/new/page0.md"))
    git(folder, "add", "pages.json")
    return Job(folder, HOOK, partial(git, folder, "checkout", "pages.json"), exits=(1,))


def wildcard_redirects(folder, size):
    """Each page's folder once had another name, and each page links to the next by that."""
    pages = {f"docs/new{n}/page.md": f"# Page {n}\n\n[next](/old{(n + 1) % size}/page/)\n" for n in range(size)}
    rules = "".join(f"/old{n}/* /new{n}/:splat 301\n" for n in range(size))
    import_commits(folder, [pages | {"mkdocs.yml": "site_url: https://tides.example/\n", "docs/_redirects": rules}])
    return Job(folder, CHECK)


def long_link(folder, size):
    import_commits(folder, [{"README.md": f"[a]({'a/' * (size // 2)}b.md)\n", ".gitignore": "*.log\nbuild/\n"}])
    return Job(folder, CHECK, exits=(1,))


def unclosed_id(folder, size):
    import_commits(folder, [{"README.md": f"# Title {'{#' * (size // 2)}\n\n[a](#absent)\n"}])
    return Job(folder, CHECK, exits=(1,))


def _changelog(folder, size):
    chance, text, commits = random.Random(4), "", []
    for number in range(size):
        text = f"## 1.{number}.0\n\n### Fixed\n\n- {sentence(chance)}\n\n{text}"
        commits.append({"CHANGELOG.md": f"# Changelog\n\n{text}"})
    import_commits(folder, commits)
    write(folder, {"README.md": "[a](CHANGELOG.md#fixd)\n"})
    git(folder, "add", "README.md")


def mistyped_anchor(command, exit_code, folder, size):
    _changelog(folder, size)
    return Job(folder, command, exits=(exit_code,))


def _start_cold(job):
    job.before()
    drop_cache(job.folder)


def _row(name, work, size, build):
    def row(bench):
        jobs = [build(bench.scratch / f"{name}-{amount}", amount) for amount in (size // 10, size)]
        tenth, whole = bench.times(*(job._replace(before=partial(_start_cold, job)) for job in jobs), runs=3)
        yield Result(work, whole, "a tenth of it", tenth, 12)

    return name, row


_MISTYPED = "a mistyped anchor into a changelog with 1,000 versions"
ROWS = dict(
    [
        _row("packages", "1,000 moved empty `__init__.py`", 1000, moved_packages),
        _row("headings", "5,000 reworded headings", 5000, reworded_headings),
        _row("globs", "500 agent rules with globs, whose files move", 500, rules_with_globs),
        _row("one-line", "2,000 paths in a one-line JSON file that the moving commit edits", 2000, paths_on_one_line),
        _row("wildcards", "1,200 wildcard rules in `_redirects`, and as many pages", 1200, wildcard_redirects),
        _row("long-link", "a 10 KB link `a/a/…`", 10_000, long_link),
        _row("unclosed", "a 30 KB unclosed `{#`", 30_000, unclosed_id),
        _row("typo-check", f"{_MISTYPED}: `check --staged`", 1000, partial(mistyped_anchor, f"{CHECK} --staged", 1)),
        _row("typo-relink", f"{_MISTYPED}: `relink`", 1000, partial(mistyped_anchor, DRY_RUN, 0)),
    ]
)
