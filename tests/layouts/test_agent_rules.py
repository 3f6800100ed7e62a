import os

import pytest

from sandbox import posix_only, prose

CODE = {f"src/auth/{name}.py": prose(name) for name in ("session", "tokens", "users")}
CLAUDE, CURSOR, COPILOT = ".claude/rules/a.md", ".cursor/rules/a.mdc", ".github/instructions/a.instructions.md"


@pytest.mark.parametrize(
    ("name", "field", "gone", "is_reported"),
    [
        (CLAUDE, "paths: [src/auth/**]", list(CODE), True),
        (CLAUDE, "paths: [src/auth/**]", ["src/auth/users.py"], False),
        (CLAUDE, 'paths: ["src/**/{users,roles}.py"]', ["src/auth/users.py"], True),
        (CLAUDE, "paths: [src/auth/users.py]", ["src/auth/users.py"], True),
        (CLAUDE, "paths: [src/*]", list(CODE), False),
        (CLAUDE, 'paths: [app/**, "!src/**"]', list(CODE), False),
        (CLAUDE, "paths: [src/**] # ascribe-hooks: ignore glob-unmatched", list(CODE), False),
        (CURSOR, "globs: *.py", list(CODE), True),
        (CURSOR, "globs:\nalwaysApply: false", list(CODE), False),
        (COPILOT, 'applyTo: "*.py"', list(CODE), False),
        (COPILOT, 'applyTo: "**/*.py"', list(CODE), True),
    ],
)
def test_glob_unmatched(repo, name, field, gone, is_reported):
    repo.commit({**CODE, name: (text := f"---\n{field}\n---\n")})
    repo.stage(dict.fromkeys(gone)).relink("--staged")
    assert repo.findings("--staged") == ([f"{name}:2 glob-unmatched"] if is_reported else [])
    assert (repo.read(name), repo.findings()) == (text, [])


@pytest.mark.parametrize(
    "moves",
    [
        [("src/auth/users.py", "src/people/users.py"), ("src/auth", "src/identity")],
        [("src/auth", "src/a,b")],
        [("src/auth", "src/[id]")],
    ],
)
def test_a_glob_is_left_when_its_folder_splits_or_cannot_be_spelled(repo, moves):
    repo.commit({**CODE, CURSOR: (text := "---\nglobs: src/auth/**\n---\n")})
    for move in moves:
        repo.move(*move)
    repo.stage().relink("--staged")
    assert (repo.read(CURSOR), repo.findings("--staged")) == (text, [f"{CURSOR}:2 glob-unmatched"])


def test_a_rule_that_moves_to_the_root_keeps_its_files(repo):
    repo.commit({**CODE, f"src/{CURSOR}": (text := f"---\nglobs: auth/**\n---\n{prose('rule')}")})
    assert repo.move(f"src/{CURSOR}", CURSOR).stage().findings("--staged") == [f"{CURSOR}:2 glob-unmatched"]
    repo.relink("--staged")
    assert repo.read(CURSOR) == text.replace("auth/", "src/auth/")


@pytest.mark.parametrize(
    ("files", "long"),
    [
        ({"MEMORY.md": "- A fact.\n" * 200}, None),
        ({"MEMORY.md": "- A fact.\r\n" * 201}, "MEMORY.md"),
        ({"a/MEMORY.md": "x" * 25_001}, "a/MEMORY.md"),
        ({"AGENTS.md": "x" * 32_768, "CLAUDE.md": "x" * 50_000}, None),
        ({"AGENTS.md": "x" * 32_769, "a/AGENTS.md": "x"}, "AGENTS.md"),
        ({"AGENTS.md": "x" * 20_000, "a/b/AGENTS.md": "x" * 20_000, "c/AGENTS.md": "x" * 10_000}, "a/b/AGENTS.md"),
        ({"AGENTS.md": "x" * 40_000, "AGENTS.override.md": "x"}, None),
    ],
)
def test_agent_file_long(repo, files, long):
    assert repo.write(files).findings() == ([f"{long}:1 agent-file-long"] if long else [])


def test_growth_at_the_root_cuts_a_file_in_another_collection_once(repo):
    repo.commit({"AGENTS.md": "x", "kb/.obsidian/app.json": "", "kb/AGENTS.md": "x" * 20_000})
    assert repo.stage({"AGENTS.md": "x" * 20_000}).findings("--staged") == ["kb/AGENTS.md:1 agent-file-long"]
    repo.commit()
    assert repo.stage({"AGENTS.md": "x" * 20_001}).findings("--staged") == []


@posix_only
def test_a_symlink_counts_as_its_file(repo):
    repo.write({"CLAUDE.md": "x" * 40_000})
    os.symlink("CLAUDE.md", repo.path / "AGENTS.md")
    assert repo.findings() == ["CLAUDE.md:1 agent-file-long"]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("name: ship-it\ndescription: >\n  Use when: asked", []),
        ("name: ship-it\ndescription: Use when: asked", [(3, "warning")]),
        ("name: Ship-it\ndescription: x", [(2, "advice")]),
        ("name: ship--it\ndescription: x", [(2, "advice")]),
        ("name: other\ndescription: " + "x" * 1025, [(2, "advice"), (3, "advice")]),
        ("name: ship-it\ndescription:", [(3, "advice")]),
        ("- a list", [(1, "advice"), (1, "advice")]),
        (None, [(1, "advice")]),
    ],
)
@pytest.mark.parametrize(("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_skill_invalid(repo, fields, expected, mark, line_end):
    text = f"---\n{fields}\n---\n" if fields else "# Ship it\n"
    repo.write({".obsidian/app.json": "", "skills/ship-it/SKILL.md": mark + text.replace("\n", line_end)})
    found = repo.run("check", "--format", "json").json["findings"]
    assert [(one["rule"], one["line"], one["level"]) for one in found] == [("skill-invalid", *one) for one in expected]


def test_a_secret_in_an_agents_file(repo):
    text = "Use ghp_" + "q7Rt2Lm9Zx4Vb8Nc1Kd5Hs3Jf6Wy0Pgq7Rt2"
    repo.write(dict.fromkeys([".clinerules", "AGENTS.md", "README.md"], text))
    assert repo.findings() == [".clinerules:1 secret-stored", "AGENTS.md:1 secret-stored"]


def test_a_hint_of_several_arguments_is_as_claude_code_writes_it(repo):
    repo.write({"skills/a/SKILL.md": "---\r\nargument-hint: [from] [to] --dry\r\nname: b\r\ndescription: x\r\n---\r\n"})
    assert repo.findings() == ["skills/a/SKILL.md:3 skill-invalid"]


@pytest.mark.parametrize("mark", [".claude-plugin/marketplace.json", "kits/a/.claude-plugin/plugin.json", "no.json"])
def test_a_plugin_is_known_by_its_parts(repo, mark):
    text = "[a](${CLAUDE_PLUGIN_ROOT}/run.sh)\n[b](${CLAUDE_PLUGIN_ROOT}/never.sh)\n"
    repo.commit({mark: "{}", "kits/a/run.sh": prose("run"), (page := "kits/a/commands/go.md"): text})
    assert repo.findings() == ([] if mark == "no.json" else [f"{page}:2 link-broken"])
    repo.move("kits/a/run.sh", "kits/a/bin/run.sh").stage().relink("--staged")
    assert repo.read(page) == text.replace("run.sh", "bin/run.sh")


def test_only_a_command_imports_from_the_project(repo):
    repo.write(
        {"docs/a.md": "# A\n", CLAUDE: "@../../docs/a.md\n\n@docs/a.md\n", ".claude/commands/a.md": "@docs/a.md"}
    )
    assert repo.findings() == [f"{CLAUDE}:3 link-broken"]
