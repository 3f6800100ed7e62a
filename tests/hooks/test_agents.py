import json
import os
import subprocess

import pytest

from sandbox import PROGRAM, memo, posix_only, project, prose

SETTINGS = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
    "copilot": ".github/hooks/ascribe-hooks.json",
}
CLAUDE = SETTINGS["claude"]
NOTED = {**project(), "src/tide.py": prose("tide"), "lib/tide.py": "", "AGENTS.md": "# Rules\n\nSee `src/tide.py`.\n"}


def call(repo, agent, moment, sent, inside=None):
    given = sent if isinstance(sent, bytes) else json.dumps({"cwd": str(repo.path), **sent}).encode()
    command = [*PROGRAM, "hook", "agent", agent, moment]
    done = subprocess.run(command, cwd=inside or repo.path, input=given, capture_output=True, check=True)
    assert b"Traceback" not in done.stderr
    return json.loads(done.stdout or "{}")


def told(repo, path, **more):
    answer = call(repo, "claude", "read", {"tool_input": {"file_path": str(repo.path / path)}, **more})
    return answer["hookSpecificOutput"]["additionalContext"].splitlines()[1:] if answer else []


@pytest.mark.parametrize("agent", SETTINGS)
def test_install_and_uninstall_leave_nothing_behind(repo, agent):
    repo.commit({"README.md": ""})
    assert repo.run("install", "--agent", agent).code == 0
    text = repo.read(SETTINGS[agent])
    assert text.count(f"ascribe-hooks hook agent {agent} ") == 2
    assert str(repo.path) not in text
    assert ("version" in json.loads(text)) == (agent in ("cursor", "copilot"))
    assert "already" in repo.run("install", "--agent", agent).out
    assert not (repo.path / ".git/hooks/pre-commit").exists()
    repo.run("uninstall", "--agent", agent)
    assert repo.status() == []


@pytest.mark.parametrize(("mark", "indent", "line_end"), [("", 2, "\n"), ("\ufeff", "\t", "\r\n")])
def test_the_users_settings_come_back_byte_for_byte(repo, mark, indent, line_end):
    theirs = {"z": "é", "hooks": {"Stop": [{"hooks": [{"command": "make"}]}], "Other": []}, "a": [1.5]}
    repo.write(
        {
            CLAUDE: (
                text := mark + (json.dumps(theirs, indent=indent, ensure_ascii=False) + "\n").replace("\n", line_end)
            )
        }
    )
    repo.run("install", "--agent", "claude")
    assert len(json.loads(repo.read(CLAUDE).removeprefix(mark))["hooks"]["Stop"]) == 2
    repo.run("uninstall", "--agent", "claude")
    assert repo.read(CLAUDE) == text


def test_a_hook_that_the_user_put_beside_ours_stays(repo):
    repo.run("install", "--agent", "claude")
    settings = json.loads(repo.read(CLAUDE))
    settings["hooks"]["Stop"][0]["hooks"].append({"command": "make"})
    repo.write({CLAUDE: json.dumps(settings)}).run("uninstall", "--agent", "claude")
    assert json.loads(repo.read(CLAUDE)) == {"hooks": {"Stop": [{"hooks": [{"command": "make"}]}]}}


@pytest.mark.parametrize(
    "text", [b"{", b"[]", b'{"hooks": []}', b'{"hooks": {"Stop": 1}}', b'{"a": 1, "a": 2}', b"// a\n{}", b"\xff{}"]
)
def test_settings_that_would_be_damaged_are_left(repo, text):
    result = repo.write({CLAUDE: text}).run("install", "--agent", "claude")
    assert (result.code, CLAUDE in result.err, repo.files()) == (2, True, {CLAUDE: text})


@posix_only
def test_settings_behind_a_symlink_are_left(repo, tmp_path):
    (tmp_path / "mine").mkdir()
    os.symlink(tmp_path / "mine", repo.path / ".claude")
    assert (repo.run("install", "--agent", "claude").code, os.listdir(tmp_path / "mine")) == (2, [])


@pytest.mark.parametrize(
    ("agent", "sent", "keys"),
    [
        ("codex", {"tool_input": {"command": "cd src && sed -n '1,9p' \"tide.py\" | head"}}, "hookSpecificOutput"),
        ("codex", {"tool_input": {"command": "*** Begin Patch\n*** Update File: src/tide.py\n"}}, "hookSpecificOutput"),
        ("gemini", {"tool_input": {"file_path": "src/tide.py"}}, "hookSpecificOutput"),
        ("cursor", {"tool_input": {"path": "src/tide.py"}}, "additional_context"),
        ("copilot", {"toolArgs": '{"path": "src/tide.py"}'}, "additionalContext"),
    ],
)
def test_each_agent_is_answered_in_its_own_way(repo, agent, sent, keys):
    repo.commit(NOTED)
    answer = call(repo, agent, "read", sent)
    assert (list(answer), "AGENTS.md cites src/tide.py, on line 3" in json.dumps(answer)) == ([keys], True)
    repo.write({"src/tide.py": None})
    assert list(call(repo, agent, "stop", {})) == (
        ["followup_message"] if agent == "cursor" else ["decision", "reason"]
    )
    assert call(repo, agent, "stop", {"loop_count": 1} if agent == "cursor" else {"stop_hook_active": True}) == {}


def test_a_conversation_hears_of_each_memo_once(repo):
    repo.commit(NOTED)
    why = ["- memos/why.md is a memo about docs/guide.md#setup"]
    assert [told(repo, "docs/guide.md", session_id=name) for name in "aab"] == [why, [], why]
    assert told(repo, "docs/guide.md", session_id="a", agent_id="helper") == told(repo, "docs/guide.md") == why
    repo.write({"memos/new.md": memo("guide.md"), ".ascribe/memos/mine.md": memo("guide.md")})
    assert told(repo, "docs/guide.md", session_id="a") == [
        f"- {name} is a memo about docs/guide.md" for name in ("memos/new.md", ".ascribe/memos/mine.md")
    ]
    assert told(repo, "lib/tide.py") == told(repo, "AGENTS.md") == told(repo, "../elsewhere.md") == []


def test_a_long_list_is_cut(repo):
    repo.commit({**project(), **{f"memos/{number}.md": memo("guide.md") for number in range(40)}})
    assert told(repo, "docs/guide.md")[30:] == ["There are 11 more, which `ascribe-hooks refs FILE` lists."]


def test_the_repository_is_the_files_own(repo, tmp_path):
    repo.commit(NOTED)
    repo.git("worktree", "add", "--quiet", str(other := tmp_path / "other"))
    repo.commit({"memos/why.md": None})
    assert told(repo, other / "docs/guide.md")[0].startswith("- memos/why.md")


def test_the_stop_is_held_once_for_each_thing_that_broke(repo):
    repo.commit({**NOTED, "README.md": "[old](lost.md)\n"})
    assert call(repo.write({"MEMORY.md": "- A fact.\n" * 300}), "claude", "stop", {}) == {}
    repo.move("src/tide.py", "src/wave.py")
    before, reason = repo.files(), call(repo, "claude", "stop", {"session_id": "a"})["reason"]
    assert ("src/wave.py" in reason, "lost.md" in reason, repo.files()) == (True, False, before)
    assert call(repo, "claude", "stop", {"session_id": "a"}) == {}
    reason = call(repo.write({"new.md": "[a](nowhere.md)"}), "claude", "stop", {"session_id": "a"})["reason"]
    assert ("nowhere.md" in reason, "src/wave.py" in reason) == (True, False)


@pytest.mark.parametrize(
    "sent", [b"", b"\xff", b"7", b"[" * 99_999, {"cwd": 7}, {"tool_input": {"path": "a\0b"}}], ids=range(6)
)
def test_bad_input_is_met_with_silence(repo, sent):
    repo.commit(NOTED)
    assert (
        call(repo, "claude", "read", sent) == call(repo, "claude", "stop", sent) == call(repo, "new", "one", sent) == {}
    )
