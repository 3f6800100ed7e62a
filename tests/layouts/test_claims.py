"""Each text has `{old|new}` where a change makes it untrue and `relink --likely` mends it."""

import json
import os
import re

import pytest

from sandbox import posix_only, prose


def scripts(**bodies):
    return json.dumps({"name": "@acme/tides", "scripts": bodies})


def block(*lines, language=""):
    return "\n".join([f"```{language}", *lines, "```\n"])


NOTES, SETTINGS = "AGENTS.md", ".claude/settings.json"
GAUGE = "def read_gauge(port):\n    return port\n\n\ndef close():\n    pass\n"
MAKE = "TOOLS = fmt vet\ninclude mk/*.mk\n\n$(TOOLS):\n\tgo $@\n\nchart: data\n\tplot --all\n\ndata:\n\tfetch\n"
JUST = "alias s := serve\n\n[group('a')]\nserve host='a:1':\n    run {{host}}\n"
TASKS = "version: 3\ntasks:\n  docs:build:\n    desc: Docs\n    cmds: [mkdocs build]\n"
NAMED = ["core/io/port.py", "core/io/wire.py", "core/math/wave.py", "core/math/port.py", "main.py", "bin/run.sh"]
FILES = {
    **{name: prose(name) for name in (*NAMED, "ui/bin/run.sh", "ui/src/app.ts", "kit/parts/a.json")},
    "core/gauge.py": GAUGE,
    "package.json": scripts(pack="zip a", verify="tsc", test="jest", vitest="vitest --run"),
    "ui/package.json": scripts(verify="vue-tsc", dev="vite"),
    "Makefile": MAKE,
    "mk/db.mk": "migrate:\n\tup\n",
    "justfile": JUST,
    "Taskfile.yml": TASKS,
}
WAVE = {"core/math/wave.py": "core/math/swell.py"}
MATH = {"core/math": "core/calc"}
UI_BIN = {"ui/bin": "ui/tools"}
NO_VERIFY = {"package.json": scripts(pack="zip a", types="tsc", test="jest")}


def apply(repo, change):
    for name, value in change.items():
        is_move = value is not None and re.fullmatch(r"[\w./]+", value)
        repo.move(name, value) if is_move else repo.write({name: value})
    return repo.stage()


def lines_told(repo, page, *words):
    return sorted({one["line"] for one in repo.run(*words, "--format", "json").json["findings"] if one["path"] == page})


UNTRUE = [
    (NOTES, block("tides/", "├── core/", "│   └── math/", "│       └── {wave|swell}.py  # sums", "└── main.py"), WAVE),
    (NOTES, block(".", "|-- core", "|   `-- {math|calc}", "|       `-- wave.py", "`-- main.py"), MATH),
    (NOTES, block("├── core/", "│   ├── io/", "│   └── {math|calc}/", "│       └── port.py", language="ts"), MATH),
    (NOTES, block("core/", "  io/    # bytes", "    port.py", "  math/", "    {wave|swell}.py - sums"), WAVE),
    (NOTES, block("math/", "├── 📄 port.py", "└── 📄 {wave|swell}.py"), WAVE),
    ("core/AGENTS.md", block("├── io/", "└── math/{wave|swell}.py").replace("math/", "math/\n    └── "), WAVE),
    ("CONTRIBUTING.md", "- Layout:\n\n  ```\n  core/\n  ├── io/\n  └── {math|calc}/\n  ```\n", MATH),
    (NOTES, "The sums are in `{wave|swell}.py`.\n", WAVE),
    (NOTES, block("$ cd ui", "$ ./{bin|tools}/run.sh # first", language="console"), UI_BIN),
    (NOTES, block("cd core", "cd ../ui", "./{bin|tools}/run.sh", "cd ..", "./bin/run.sh", language="sh"), UI_BIN),
    (NOTES, block("(cd ui && ./{bin|tools}/run.sh) && ./bin/run.sh", "./bin/run.sh"), UI_BIN),
    (NOTES, "Type `cd {ui|web} && ./bin/run.sh && npm run dev`.\n", {"ui": "web"}),
    (NOTES, block("git clone url", "cd tides", "python core/{math|calc}/wave.py"), MATH),
    (NOTES, "Run `CI=1 npm run {verify|types} -- --watch`.\n", NO_VERIFY),
    (NOTES, block("yarn && yarn {verify|types} -w"), NO_VERIFY),
    (NOTES, "Run `npm {test|run unit}`.\n", {"package.json": scripts(unit="jest")}),
    (NOTES, "Run `pnpm -C ui {dev|start}`.\n", {"ui/package.json": scripts(start="vite")}),
    ("ui/AGENTS.md", "Run `bun run {verify|types}`.\n", {"ui/package.json": scripts(types="vue-tsc")}),
    (
        "docs/contributing/build.md",
        "Run `make -j4 data {chart|plot} N=1`.\n",
        {"Makefile": MAKE.replace("chart", "plot")},
    ),
    (NOTES, "Run `make {migrate|upgrade}`.\n", {"mk/db.mk": "upgrade:\n\tup\n"}),
    (NOTES, "Run `just {serve|dev} b:2`.\n", {"justfile": JUST.replace("serve", "dev")}),
    (NOTES, "Run `task {docs:build|site}`.\n", {"Taskfile.yml": TASKS.replace("docs:build", "site")}),
    ("CONTRIBUTING.md", "Call `gauge.{read|poll}_gauge(port)`.\n", {"core/gauge.py": GAUGE.replace("read", "poll")}),
    (NOTES, "It ends at `core/gauge.py:{5-6|7-8}`.\n", {"core/gauge.py": f"import os\n\n{GAUGE}"}),
    (NOTES, "It [ends](core/gauge.py#L{5|6}).\n", {"core/gauge.py": f"import os\n{GAUGE}"}),
    (SETTINGS, '{"a": "sh \\"$CLAUDE_PROJECT_DIR\\"/{bin|tools}/run.sh", "b": "$HOME/bin/run.sh"}', {"bin": "tools"}),
    (SETTINGS, '{"allow": ["Bash(./{bin|tools}/run.sh:*)"]}', {"bin": "tools"}),
    ("ui/.mcp.json", '{"args": ["{bin|tools}/run.sh"]}', UI_BIN),
    ("ui/hooks/hooks.json", '{"command": "${CLAUDE_PLUGIN_ROOT}/{bin|tools}/run.sh"}', UI_BIN),
    (".claude-plugin/marketplace.json", '{"plugins": [{"source": "./{kit|box}"}]}', {"kit": "box"}),
]
CHOICE = r"\{([^{}|]*)\|([^{}|]*)\}"


@pytest.mark.parametrize(("page", "text", "change"), UNTRUE)
def test_a_claim_that_a_change_makes_untrue(repo, page, text, change):
    line = text[: re.search(CHOICE, text).start()].count("\n") + 1
    repo.commit({**FILES, page: re.sub(CHOICE, r"\1", text)})
    assert lines_told(apply(repo, change), page, "check", "--staged") == [line]
    repo.commit()
    assert lines_told(repo, page, "review") == [line]
    repo.relink("--likely")
    assert repo.read(page) == re.sub(CHOICE, r"\2", text)


def test_a_bom_and_crlf_change_nothing_and_only_a_path_stops_a_commit(repo):
    text = block("core/", "└── {math|calc}/") + "é `npm run {verify|types}`\n" + block("cd ui", "./{bin|tools}/run.sh")
    old, new = ("\ufeff" + re.sub(CHOICE, side, text).replace("\n", "\r\n") for side in (r"\1", r"\2"))
    repo.commit({**FILES, NOTES: old})
    found = apply(repo, MATH | NO_VERIFY | UI_BIN).run("check", "--staged", "--format", "json").json["findings"]
    assert [(one["level"], one["fix"]["certainty"]) for one in found] == [
        *[("advice", "likely")] * 2,
        ("warning", "sure"),
    ]
    repo.relink("--staged", "--likely")
    assert repo.read(NOTES) == new


@pytest.mark.parametrize(
    ("text", "change"),
    [
        (block("core/", "└── math/", "    └── wave.py"), {"core/math/wave.py": "core/math/deep/wave.py"}),
        (block("make data", "make chart"), {"Makefile": "data:\n\tfetch\n"}),
        ("\n\n\n`just s`\n", {"justfile": None}),
    ],
)
def test_a_claim_with_no_clear_fix(repo, text, change):
    repo.commit({**FILES, NOTES: text})
    assert len(lines_told(apply(repo, change), NOTES, "check", "--staged")) == 1
    repo.relink("--staged", "--likely")
    assert repo.read(NOTES) == text


@pytest.mark.parametrize(
    ("text", "change"),
    [
        (block("your-app/", "├── main.py", "├── core/", "│   └── io/", "└── bin/"), {"main.py": "app.py"}),
        (block(".", "├── main.py", "├── bin/", "├── a.py", "├── b.py"), {"main.py": "app.py"}),
        (block("core:", "  math:", "    - x", language="yaml"), MATH),
        ("Add `core/{part}/main.py`.\n", {"main.py": None}),
        ("It writes `bin/run.sh`.\n", {"bin/run.sh": None, ".gitignore": "bin/\n"}),
        (block("cd ui", "./bin/run.sh"), {"bin": "tools"}),
        (block("cd my-app", "./bin/run.sh", "npm run verify"), {"bin": "tools", **NO_VERIFY}),
        ("`cd ui && npm run verify`, `npm run verify --workspace ui`, `pnpm -r verify`\n", NO_VERIFY),
        ("`pnpm pack`, `pnpm vitest`, `bun test`, `npm verify`\n", {"package.json": scripts()}),
        (block("npm run verify", language="yaml") + "So npm run verify.\n", NO_VERIFY),
        ("`npm run verify` was removed.\n", NO_VERIFY),
        ("`npm run verify`\n", {"package.json": "{"}),
        ("`make chart`\n", {"Makefile": "include mk/*.mk\n", "mk/plots.mk": "chart:\n\tplot\n"}),
        ("`make chart`\n", {"Makefile": "ch%:\n\tplot\n"}),
        ("`make chart`\n", {"Makefile": ".DEFAULT:\n\t./run $@\n"}),
        ("`make chart`\n", {"Makefile": "all:\n\t$(MAKE) \\\n\t-f parts/a.mk $(MAKECMDGOALS)\n"}),
        ("`make vet` and `make -f other.mk chart`\n", {"Makefile": MAKE.replace("chart", "plot")}),
        ("`task docs:build`\n", {"Taskfile.yml": "includes:\n  docs: docs/Taskfile.yml\n"}),
        ("`core/gauge.py:1` and `core/gauge.py:3`\n", {"core/gauge.py": GAUGE.replace("port\n", "port\n    pass\n")}),
    ],
)
def test_a_claim_that_stays_true_or_never_was_one(repo, text, change):
    repo.commit({**FILES, NOTES: text})
    assert lines_told(apply(repo, change), NOTES, "check", "--staged") == []
    repo.commit()
    assert lines_told(repo, NOTES, "review") == []
    repo.relink("--likely")
    assert repo.read(NOTES) == text


def test_a_review_leaves_a_bare_name_that_is_only_an_example(repo):
    repo.commit(
        {
            **FILES,
            NOTES: "Name them like `wave.py`.\n\nCall `load('wave.py')`.\n\nSee the examples. Sums are in `wave.py`.\n",
        }
    )
    repo.commit({"core/math/wave.py": None})
    assert lines_told(repo, NOTES, "review") == [5]


@pytest.mark.parametrize(("is_cited_first", "expected"), [(True, []), (False, [1])])
def test_a_path_that_held_only_on_a_branch(repo, is_cited_first, expected):
    citing = {NOTES: "Look in `scratch/notes/`.\n"}
    repo.commit(citing if is_cited_first else {NOTES: ""})
    with repo.branch("side"):
        repo.commit({"scratch/notes/a.txt": "a", **citing})
        repo.commit({"scratch/notes/a.txt": None})
    repo.quietly("merge", "--quiet", "--no-ff", "--no-edit", "side")
    assert lines_told(repo, NOTES, "review") == expected


@pytest.mark.parametrize(("entries", "expected"), [(4, []), (5, [3])])
def test_enough_entries_show_that_a_tree_with_a_strange_title_is_ours(repo, entries, expected):
    drawn = [f"├── {name}" for name in ("main.py", "core/", "bin/", "ui/", "kit/")[:entries]]
    repo.commit({**FILES, NOTES: block("checkout/", *drawn)})
    assert lines_told(apply(repo, {"main.py": None}), NOTES, "check", "--staged") == expected


@posix_only
@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize(
    ("link", "target", "change", "moved_link", "mended"),
    [
        ("CLAUDE.md", "notes/a.md", {"notes/a.md": "notes/b.md"}, "CLAUDE.md", "notes/b.md"),
        (".claude/skills", "../notes", {"notes": "kept/notes"}, ".claude/skills", "../kept/notes"),
        ("CLAUDE.md", "notes/a.md", {"CLAUDE.md": ".claude/CLAUDE.md"}, ".claude/CLAUDE.md", "../notes/a.md"),
        ("CLAUDE.md", "notes/a.md", {"notes/a.md": None}, "CLAUDE.md", "notes/a.md"),
    ],
)
def test_a_symlink_that_a_change_leaves_dangling(repo, link, target, change, moved_link, mended, is_committed):
    repo.write({"notes/a.md": prose("a"), ".claude/keep": ""})
    os.symlink(target, repo.path / link)
    os.symlink("never.md", repo.path / "GEMINI.md")
    repo.commit()
    assert apply(repo, change).findings("--staged") == [f"{moved_link}:1 source-missing"]
    if is_committed:
        repo.commit()
        assert repo.findings(command="review") == [f"{moved_link}:1 source-missing"]
    repo.relink()
    assert os.readlink(repo.path / moved_link) == target
    repo.relink("--likely")
    assert os.readlink(repo.path / moved_link) == mended


@pytest.mark.parametrize(
    ("name", "lines", "resolves"), [("read_gauge", [1], True), ("verify", [2], True), ("gone_name", [3], False)]
)
def test_refs_takes_a_name(repo, name, lines, resolves):
    repo.write({**FILES, "README.md": "`gauge.read_gauge()`\n`npm run verify`\n`gone_name`\n"})
    answer = repo.run("refs", name, "--format", "json").json
    assert [(one["line"], one["resolves"]) for one in answer["references"]] == [(line, resolves) for line in lines]
    assert (answer["missing"] is None) == resolves


@pytest.mark.parametrize(
    ("name", "text", "target", "is_mentioned"),
    [
        ("docs/use.md", "Edit `tide.js`.\n", "web/tide.js", True),
        ("docs/use.md", "```\napp\n└── tide.js\n```\n", "web/tide.js", False),
        ("docs/use.md", "Edit `conf/tide.js`.\n", "testdata/app/conf/tide.js", False),
        ("docs/use.md", "Edit `testdata/app/tide.js`.\n", "testdata/app/tide.js", True),
        ("docs/use.md", "Edit `app/tide.js`.\n", "samples/app/tide.js", True),
        ("docs/use.md", "{* app/tide.js *}\n", "testdata/app/tide.js", True),
        ("CONTRIBUTING.md", "Edit `conf/tide.js`.\n", "testdata/app/conf/tide.js", True),
    ],
)
def test_a_manual_may_mean_the_readers_file(repo, name, text, target, is_mentioned):
    repo.commit({name: text, target: "tide();\n"})
    assert bool(repo.stage({target: None}).findings("--staged")) == is_mentioned


@pytest.mark.parametrize(("more", "is_mentioned"), [({}, False), ({"docs/use.md": None}, True)])
def test_a_sites_urls_when_only_its_settings_go(repo, more, is_mentioned):
    repo.git("remote", "add", "origin", "https://github.com/acme/relay.git")
    site = {"mkdocs.yml": "site_name: R\nsite_url: https://relay.example.org/\n", "docs/use.md": "# Use\n"}
    repo.commit(site | {"README.md": "See https://relay.example.org/use/ first.\n"})
    found = repo.stage({"mkdocs.yml": None} | more).findings("--staged")
    assert any(one.startswith("README.md:1") for one in found) == is_mentioned
