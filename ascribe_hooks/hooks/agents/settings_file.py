"""Puts our hooks in an agent's settings, and takes them out. The rest of the settings stays as it is."""

import json
import os
import re
from typing import Any

from ascribe_hooks.hooks.agents.protocols import AGENTS, READ, STOP
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.repo import disk
from ascribe_hooks.repo.git import Git, on_disk
from ascribe_hooks.text.source import BOM

# Settings are committed and outlive versions, so these words must keep their meaning.
_CALL = "ascribe-hooks hook agent"
# Where we are missing or older, a complaint would show at every read, and an exit code could deny it.
_COMMAND = _CALL + " {name} {moment} 2>/dev/null || true"
_SECONDS = {READ: 10, STOP: 60}
_FLAT = {"version": 1}

Settings = dict[str, Any]


def set_hooks(git: Git, name: str, is_wanted: bool) -> bool:
    """Whether the file changed."""
    agent = AGENTS[name]
    path, place = agent.settings, on_disk(os.path.realpath(git.root), agent.settings)
    old = disk.read_plain_file(git.root, path)
    if old is None and (os.path.lexists(place) or os.path.realpath(place) != os.path.normpath(place)):
        raise CannotRun(f"nothing was changed, because {path} can't be read or a symlink leads to it")
    before = _parsed(path, old or b"")
    events = before.get("hooks", {})
    kept = {event: left for event, entries in events.items() if (left := _without_ours(entries)) or not entries}
    missing = {event: entry for event, entry in _our_entries(name).items() if entry not in events.get(event, ())}
    if not (missing if is_wanted else kept != events):
        return False
    if is_wanted:
        kept |= {event: [*kept.get(event, ()), entry] for event, entry in _our_entries(name).items()}
    after = (_FLAT if agent.context_key and "version" not in before else {}) | before | {"hooks": kept}
    if not kept:
        del after["hooks"]
    if after in ({}, _FLAT):
        os.unlink(place)
    elif old is None:
        os.makedirs(os.path.dirname(place), exist_ok=True)
        with open(place, "xb") as file:
            file.write(_in_the_manner_of(b"\n", after))
    elif not disk.replace(git, path, old, _in_the_manner_of(old, after)):
        raise CannotRun(f"nothing was changed, because {path} was edited meanwhile")
    return True


def _parsed(path: str, data: bytes) -> Settings:
    try:
        settings = json.loads(data.decode("utf-8-sig").strip() or "{}", object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise CannotRun(f"nothing was changed, because {path} is not plain JSON: {error}") from None
    if not (isinstance(settings, dict) and isinstance(events := settings.get("hooks", {}), dict)):
        raise CannotRun(f"nothing was changed, because {path} must hold an object, and so must its `hooks`")
    for event in {event for agent in AGENTS.values() for event in (agent.after_tool, agent.stopping)}:
        if not isinstance(events.get(event, []), list):
            raise CannotRun(f"nothing was changed, because `hooks.{event}` in {path} is not a list")
    return settings


def _without_repeats(pairs: list[tuple[str, Any]]) -> Settings:
    """Writing it back would drop one of them."""
    fields: Settings = {}
    for key, value in pairs:
        if key in fields:
            raise ValueError(f"the key `{key}` is repeated")
        fields[key] = value
    return fields


def _our_entries(name: str) -> dict[str, Settings]:
    agent = AGENTS[name]

    def entry(moment: str) -> Settings:
        command = _COMMAND.format(name=name, moment=moment)
        hook = {"type": "command", "command": command, agent.time_key: _SECONDS[moment] * agent.time_units}
        return hook if agent.context_key else {"hooks": [hook]}

    return {agent.after_tool: {"matcher": agent.tools} | entry(READ), agent.stopping: entry(STOP)}


def _without_ours(entries: Any) -> Any:
    """A group in which the user has hooks beside ours keeps theirs."""
    if not isinstance(entries, list):
        return entries
    kept = []
    for entry in entries:
        fields = entry if isinstance(entry, dict) else {}
        if fields.get("hooks"):
            kept += [fields | {"hooks": inner}] if (inner := _without_ours(fields["hooks"])) else []
        elif not str(fields.get("command")).startswith(_CALL):
            kept.append(entry)
    return kept


def _in_the_manner_of(old: bytes, settings: Settings) -> bytes:
    """With the file's own indentation, escapes, line ends and BOM."""
    margin = re.search(rb'\n([ \t]++)"', old)
    text = json.dumps(
        settings, indent=margin[1].decode() if margin else 2, ensure_ascii=b"\\u" in old and old.isascii()
    )
    data = text.encode(errors="backslashreplace") + (b"\n" if old.endswith(b"\n") else b"")
    return (BOM if old.startswith(BOM) else b"") + data.replace(b"\n", b"\r\n" if b"\r\n" in old else b"\n")
