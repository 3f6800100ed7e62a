import os
import re

import pytest

from sandbox import page, posix_only, prose

GUIDE = page("Intro", "Setup")
BASE = {"docs/guide.md": GUIDE, "src/auth/session.py": prose("session"), "src/auth/tokens.py": prose("tokens")}
PAGE = ("docs/guide.md", "docs/ops/guide.md")
CODE = ("src/auth", "src/identity")
SKILL = {"skills/ship/SKILL.md": "---\nname: ship\ndescription: Ships.\n---\n", "skills/ship/go.sh": prose("go")}
SCRIPT = ("skills/ship/go.sh", "skills/ship/bin/go.sh")
MEMORY = {".serena/memories/style.md": page("Style")}
REFILED = (".serena/memories/style.md", ".serena/memories/code/style.md")
RULE, CLAUDE_RULE = ".cursor/rules/a.mdc", ".claude/rules/a.md"


def front(text):
    return f"---\n{text}\n---\nBe careful.\n"


# The file, its text with {old|new} where it changes, other files, and the move.
FOLLOWED = [
    ("CLAUDE.md", "Read @docs/{|ops/}guide.md, then (@./docs/{|ops/}guide.md#setup).", {}, PAGE),
    ("CLAUDE.md", "**@docs/{|ops/}guide.md** and _@docs/{|ops/}guide_ and @docs/{|ops/}guide.md。", {}, PAGE),
    ("CLAUDE.md", "<rules>\n@docs/{|ops/}guide.md\n</rules>", {}, PAGE),
    ("CLAUDE.md", "@docs/{|our\\ }guide.md", {}, ("docs/guide.md", "docs/our guide.md")),
    ("CLAUDE.md", "@{|build/}Makefile", {"Makefile": prose("make")}, ("Makefile", "build/Makefile")),
    (".claude/CLAUDE.md", "@../docs/{|ops/}guide.md", {}, PAGE),
    (".claude/commands/a.md", "Review @src/{auth|identity}/ and @src/{auth|identity}/tokens.py", {}, CODE),
    ("src/AGENTS.md", "@{auth|identity}/tokens.py @src/{auth|identity}/session.py", {}, CODE),
    (RULE, "[a](mdc:docs/{|ops/}guide.md#setup) [b](mdc:../../docs/{|ops/}guide.md) @docs/{|ops/}guide.md", {}, PAGE),
    (RULE, "[a](docs/{|ops/}guide.md) [b](../../docs/{|ops/}guide.md)", {}, PAGE),
    (f"src/{RULE}", "[a](mdc:{auth|identity}/tokens.py)", {}, CODE),
    ("skills/ship/more/a.md", "[a](${CLAUDE_SKILL_DIR}/{|bin/}go.sh) [b]({|bin/}go.sh)", SKILL, SCRIPT),
    ("skills/ship/a.md", "[a](${CLAUDE_PROJECT_DIR}/docs/{|ops/}guide.md)", SKILL, PAGE),
    ("commands/a.md", "[a](${CLAUDE_PLUGIN_ROOT}/docs/{|ops/}guide.md)", {".claude-plugin/plugin.json": "{}"}, PAGE),
    ("docs/notes.md", "[a](mdc:src/{auth|identity}/)", {}, CODE),
    (".clinerules", "[a](docs/{|ops/}guide.md)", {}, PAGE),
    (".serena/memories/a.md", "`mem:{|code/}style`", MEMORY, REFILED),
    (RULE, front("description: A: b\nglobs: *.md, src/{auth|identity}/*.py,src/{auth|identity}/**"), {}, CODE),
    (RULE, front("globs: [\"**/*.md\", './src/{auth|identity}/*.{py,pyi}'] # both"), {}, CODE),
    (f"src/{RULE}", front("globs: {auth|identity}/*.py"), {}, CODE),
    (CLAUDE_RULE, front('paths:\n  # Ours\n  - "src/{auth|identity}/**/*"\n\n  - src/{auth|identity}/'), {}, CODE),
    (CLAUDE_RULE, front('paths: [src/{auth|identity}/**, "!src/{auth|identity}/tok*"]'), {}, CODE),
    (CLAUDE_RULE, front("paths: [\n  src/{auth|identity}/tokens.py,\n]"), {}, CODE),
    (".clinerules/a.md", front("paths:\n- src/{auth|identity}/**"), {}, CODE),
    (".github/instructions/a.instructions.md", front('applyTo: "docs/**,src/{auth|identity}/**"'), {}, CODE),
]  # fmt: skip


def both(text):
    return [re.sub(r"\{([^{}|]*)\|([^{}|]*)\}", side, text) + "\n" for side in (r"\1", r"\2")]


@pytest.mark.parametrize(("name", "text", "files", "move"), FOLLOWED)
def test_followed(repo, name, text, files, move):
    old, new = both(text)
    repo.commit({**BASE, **files, name: old})
    assert repo.findings() == []
    repo.move(*move).stage()
    assert repo.findings("--staged") != []
    assert repo.relink("--staged")["left"] == []
    assert repo.read(name) == new
    assert repo.stage().findings("--staged") == []


@pytest.mark.parametrize(("mark", "line_end"), [("\ufeff", "\r\n"), ("", "\r")])
def test_only_the_span_changes_and_history_is_enough(repo, mark, line_end):
    text = front("globs: src/{auth|identity}/**") + "é @src/{auth|identity}/tokens.py\n[a](mdc:src/{auth|identity})"
    old, new = (mark + side.removesuffix("\n").replace("\n", line_end) for side in both(text))
    repo.commit({**BASE, RULE: old})
    repo.move(*CODE).commit()
    repo.relink()
    assert repo.read(RULE) == new


def test_a_reworded_heading_is_followed(repo):
    repo.commit({**BASE, "CLAUDE.md": "@docs/guide.md#setup\n", RULE: "[a](mdc:docs/guide.md#setup)\n"})
    repo.stage({"docs/guide.md": page("Intro", "Install=Setup")}).relink("--staged")
    assert [repo.read(name) for name in ("CLAUDE.md", RULE)] == [
        "@docs/guide.md#install\n",
        "[a](mdc:docs/guide.md#install)\n",
    ]


def test_a_moved_file_keeps_its_imports(repo):
    repo.commit({**BASE, "CLAUDE.md": (text := f"{prose('rules')}\n\n@docs/guide.md\n")})
    repo.move("CLAUDE.md", ".claude/CLAUDE.md").stage().relink("--staged")
    assert repo.read(".claude/CLAUDE.md") == text.replace("@", "@../")


@pytest.mark.parametrize(
    "text",
    [
        "@src/auth",
        "me@src/auth/tokens.py",
        "@~/src/auth/tokens.py",
        "`@src/auth/`",
        "<!-- @src/auth/ -->",
        "@src/auth/@2",
        "@src/auth/*",
    ],
)
def test_what_is_no_import(repo, text):
    repo.commit({**BASE, "CLAUDE.md": text})
    assert repo.move(*CODE).stage().findings("--staged", "--select", "link-broken") == []


@pytest.mark.parametrize(
    ("name", "text", "is_broken"),
    [
        ("CLAUDE.md", "@docs/gone.md", True),
        (".claude/CLAUDE.md", "@docs/guide.md", True),
        (".claude/rules/a.md", "See @gone.md.", True),
        ("CLAUDE.md", "@acme/relay, @someone, @gone.py, @~/mine.md, @/etc/a.md, @../outside.md, @local.md", False),
        ("CLAUDE.md", "```\n@gone.md\n```\n\n    @gone.md", False),
        ("README.md", "@gone.md", False),
        (RULE, "@gone.md [a](mdc:path/to/file) [b](mdc:https:/example.com) `mem:gone`", False),
        (RULE, "[a](gone.md)", True),
        ("skills/ship/a.md", "[a](${CLAUDE_SKILL_DIR}/gone.md)", True),
        ("skills/ship/a.md", "[a](${CLAUDE_PLUGIN_ROOT}/gone.md) [b](${CLAUDE_PROJECT_DIR}/gone.md)", False),
    ],
)
def test_a_new_reference(repo, name, text, is_broken):
    repo.commit({**BASE, **SKILL, ".gitignore": "local.md\n"})
    assert repo.stage({name: text}).findings("--staged") == ([f"{name}:1 link-broken"] if is_broken else [])


@pytest.mark.parametrize(
    ("text", "gone"),
    [
        ("@src/auth/tokens.py", "src/auth/tokens.py"),
        ("[a](mdc:src/auth/tokens.py)", "src/auth/tokens.py"),
        ("`mem:style` `mem:global/style`", ".serena/memories/style.md"),
    ],
)
def test_a_deleted_target_is_one_finding(repo, text, gone):
    repo.commit({**BASE, **MEMORY, RULE: text})
    assert repo.stage({gone: None}).findings("--staged") == [f"{RULE}:1 link-broken"]


@posix_only
def test_a_symlinked_file_is_read_once_and_stays_a_symlink(repo):
    repo.write({**BASE, "AGENTS.md": "@docs/guide.md\n", "GEMINI.md": "@CLAUDE.md\n"})
    os.symlink("AGENTS.md", repo.path / "CLAUDE.md")
    repo.commit()
    assert repo.move(*PAGE).stage().findings("--staged") == ["AGENTS.md:1 link-broken"]
    repo.relink("--staged")
    assert (repo.read("AGENTS.md"), repo.read("GEMINI.md")) == ("@docs/ops/guide.md\n", "@CLAUDE.md\n")
    assert (repo.path / "CLAUDE.md").is_symlink()
