"""What each coding agent calls its hooks, what it sends them, and what it takes back."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

READ, STOP = "read", "stop"
_PATH_KEYS = ("file_path", "filePath", "path", "absolute_path", "target_file")
_CONVERSATION_KEYS = ("session_id", "sessionId", "conversation_id")
_PATCHED_FILE = r"(?m)^\*\*\* (?:Update|Delete) File: (.+?)\r?$"
_SHELL_WORD = r"""'([^'\n]*+)'|"([^"\n]*+)"|([^\s'";|&<>()]++)"""
_MOST_WORDS = 200


class Agent(NamedTuple):
    settings: str  # its file, from the repository's root
    after_tool: str  # its events
    stopping: str
    tools: str  # those that read or edit a file
    context_key: str = ""  # if it has one, its settings and its answers are flat
    time_key: str = "timeout"
    time_units: int = 1  # in a second
    next_step: str = ""

    def answer(self, moment: str, text: str) -> dict[str, Any]:
        """Never a decision about a tool, since to allow one would skip the user's own prompt."""
        if moment == STOP:
            return {"followup_message": text} if self is AGENTS["cursor"] else {"decision": "block", "reason": text}
        if self.context_key:
            return {self.context_key: text}
        return {"hookSpecificOutput": {"hookEventName": self.after_tool, "additionalContext": text}}


AGENTS = {
    "claude": Agent(".claude/settings.json", "PostToolUse", "Stop", "Read|Edit|Write"),
    # Codex has no tool for reading, and uses the shell.
    "codex": Agent(
        ".codex/hooks.json",
        "PostToolUse",
        "Stop",
        "apply_patch|Bash",
        next_step="Codex skips them until you trust them in /hooks.",
    ),
    "gemini": Agent(
        ".gemini/settings.json", "AfterTool", "AfterAgent", "read_file|replace|write_file", time_units=1000
    ),
    "cursor": Agent(".cursor/hooks.json", "postToolUse", "stop", "Read|Write", "additional_context"),
    "copilot": Agent(
        ".github/hooks/ascribe-hooks.json",
        "postToolUse",
        "agentStop",
        "view|edit|create",
        "additionalContext",
        "timeoutSec",
    ),
}


class Call(NamedTuple):
    """What an agent sent. One tool may run another's hooks, so every tool's keys are read."""

    folder: str
    files: list[str]  # absolute
    conversation: str  # empty if the tool gives no id
    must_stop: bool  # a hook has prolonged this turn already, or the user cut it short


def read_call(data: bytes) -> Call | None:
    """None if it is no JSON object."""
    try:
        sent = json.loads(data)
        if not isinstance(sent, dict):
            return None
        given = sent.get("tool_input", sent.get("toolArgs"))
        given = json.loads(given) if isinstance(given, str) and given.startswith("{") else given
    except (ValueError, RecursionError):
        return None
    folder = os.path.abspath(_text(sent, "cwd"))
    files = (
        [file for file in dict.fromkeys(_files(given, folder)) if "\0" not in file] if isinstance(given, dict) else []
    )
    # A subagent shares its parent's session, and has seen nothing of it.
    conversation = (session := _text(sent, *_CONVERSATION_KEYS)) and f"{session} {_text(sent, 'agent_id')}"
    must_stop = sent.get("stop_hook_active") or sent.get("loop_count") or sent.get("status") in ("aborted", "error")
    return Call(folder, files, conversation, bool(must_stop))


def _text(fields: dict[str, Any], *keys: str) -> str:
    return next((value for value in map(fields.get, keys) if isinstance(value, str)), "")


def _files(given: dict[str, Any], folder: str) -> Iterator[str]:
    command, folder = _text(given, "command"), os.path.join(folder, _text(given, "workdir"))
    if path := _text(given, *_PATH_KEYS):
        yield os.path.join(folder, path)
    elif patched := re.findall(_PATCHED_FILE, command):
        yield from (os.path.join(folder, name) for name in patched)
    else:
        words = ["".join(forms) for forms in re.findall(_SHELL_WORD, command)][:_MOST_WORDS]
        for before, word in zip(["", *words], words, strict=False):
            if before == "cd":
                folder = os.path.join(folder, word)
            elif os.path.isfile(file := os.path.join(folder, word)):
                yield file
