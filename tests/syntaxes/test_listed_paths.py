import pytest

from sandbox import prose

CODE = {f"src/auth/{name}.py": prose(name) for name in ("session", "tokens")} | {"src/main.go": prose("main")}
OWNERS, FLOW, PACKAGE = ".github/CODEOWNERS", ".github/workflows/ci.yml", "web/package.json"


def flow(key, value):
    return f"on: {{push: {{{key}: [{value}]}}}}\njobs: {{}}\n"


@pytest.mark.parametrize(
    ("name", "text", "new_folder", "expected"),
    [
        (OWNERS, "/src/auth/ @a\n", "src/login", "/src/login/ @a\n"),
        (OWNERS, "\ufeffsrc/auth/*.py @a # src/auth\r\n", "src/login", "\ufeffsrc/login/*.py @a # src/auth\r\n"),
        (OWNERS, "src/auth/ @a\n", "login", "/login/ @a\n"),
        ("CODEOWNERS", "/src/auth/tokens.py @a\n", "src/log in", "/src/log\\ in/tokens.py @a\n"),
        (OWNERS, "auth/ @a\n", "src/login", "auth/ @a\n"),
        (FLOW, flow("paths", "'src/auth/**.py'"), "src/login", flow("paths", "'src/login/**.py'")),
        (FLOW, flow("paths-ignore", "src/auth/**"), "src/login", flow("paths-ignore", "src/login/**")),
        (PACKAGE, '{"repository": {"directory": "src/auth"}}', "lib/a", '{"repository": {"directory": "lib/a"}}'),
    ],
)
def test_an_entry_whose_files_move(repo, name, text, new_folder, expected):
    repo.commit({**CODE, name: text})
    repo.move("src/auth", new_folder).stage()
    assert repo.findings("--staged") == [f"{name}:1 glob-unmatched"]
    assert repo.run("check", "--staged").code == 1
    assert repo.relink("--staged")["rewrites"] == []
    repo.relink("--staged", "--likely")
    assert repo.read(name) == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (OWNERS, "* @a\n*.py @b\n/src/ @c\n# /src/auth/ @d\n/never/ @e\n[src/auth] @f\n"),
        ("src/CODEOWNERS", "/src/auth/ @a\n"),
        (FLOW, flow("paths", "'**.py', 'src/**'")),
        (FLOW, "on: push\njobs: {a: {with: {paths: [src/auth/**]}}}\n"),
        (FLOW, "on: [paths: {\n"),
        (PACKAGE, '{"directory": "src/auth"}'),
    ],
)
def test_an_entry_that_a_move_leaves_as_it_was(repo, name, text):
    repo.commit({**CODE, name: text})
    repo.move("src/auth", "src/login").stage().relink("--staged")
    assert (repo.findings("--staged"), repo.read(name)) == ([], text)


def test_an_entry_whose_files_are_deleted_is_advice(repo):
    repo.commit({"app/[id]/a.ts": "a", "app/i/a.ts": "b", OWNERS: "/app/[id]/ @a\n"})
    repo.stage({"app/[id]/a.ts": None})
    assert (repo.findings("--staged"), repo.run("check", "--staged").code) == ([f"{OWNERS}:1 glob-unmatched"], 0)
