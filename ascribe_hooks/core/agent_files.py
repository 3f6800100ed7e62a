"""Which files are a coding agent's instructions or memory."""

from functools import lru_cache
from typing import NamedTuple

from ascribe_hooks.formats.table import is_markdown
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.snapshot import Snapshot

SKILL = "SKILL.md"
PLUGIN_MARK = ".claude-plugin"
CLINE_RULES = ".clinerules"  # a folder of pages, or one page with no suffix
_NAMES = (
    "AGENTS.md",
    "AGENTS.override.md",
    "CLAUDE.md",
    "CLAUDE.local.md",
    "GEMINI.md",
    "copilot-instructions.md",
    SKILL,
    CLINE_RULES,
)
_FOLDERS = (
    "/.claude/rules/",
    "/.claude/commands/",
    "/.claude/agents/",
    "/.cursor/rules/",
    "/.github/instructions/",
    "/.clinerules/",
    "/memory-bank/",
    "/.serena/memories/",
)
# Each search reads the whole list of paths, so a piece may stand for several names and folders.
_PIECES = ("/AGENTS.", "/CLAUDE.", "/GEMINI.md\0", "instructions", "/.c", "/memory-bank/", "/.serena/memories/")
_USUAL_HOME_OF_SKILLS = "/skills/"
_PLUGIN_PARTS = ("skills", "commands", "agents", "hooks")
_SNAPSHOTS_KEPT = 4


@lru_cache(maxsize=_SNAPSHOTS_KEPT)
def _skill_folders(snapshot: Snapshot) -> frozenset[str]:
    return frozenset(map(paths.parent, snapshot.named(SKILL)))


def skill_folder(snapshot: Snapshot, path: str) -> str | None:
    """The nearest folder round a file that has a SKILL.md."""
    folders = _skill_folders(snapshot)
    return next(filter(folders.__contains__, paths.ancestors(path)), None) if folders else None


def plugin_folders(snapshot: Snapshot, path: str) -> list[str]:
    """What `${CLAUDE_PLUGIN_ROOT}` may be for a file, the likeliest first.

    A plugin needs no manifest, so one is also known by the folders that hold its parts.
    """
    around = list(paths.ancestors(path))
    marked = [folder for folder in around if snapshot.has_folder(paths.child(folder, PLUGIN_MARK))][:1]
    inside = [folder for folder in around if not marked or len(folder) > len(marked[0])]
    unmarked = [paths.parent(folder) for folder in inside if paths.name(folder) in _PLUGIN_PARTS]
    has_manifest = bool(marked) and paths.child(marked[0], f"{PLUGIN_MARK}/plugin.json") in snapshot
    return list(dict.fromkeys([*marked, *unmarked] if has_manifest else [*unmarked, *marked]))


def is_agent_file(snapshot: Snapshot, path: str) -> bool:
    """The file need not exist."""
    if paths.name(path) in _NAMES:
        return True
    if not is_markdown(path):
        return False
    is_in_a_tools_folder = "/" in path and any(map(f"/{path}".__contains__, _FOLDERS))
    # A skill at the root doesn't make every page of the repository its own.
    return is_in_a_tools_folder or bool(skill_folder(snapshot, path))


def agent_files(snapshot: Snapshot) -> list[str]:
    """In order, with no walk over every path. Symlinks are left out: their text is checked where it stands."""
    return list(_agent_files(snapshot))


@lru_cache(maxsize=_SNAPSHOTS_KEPT)
def _agent_files(snapshot: Snapshot) -> list[str]:
    pieces = {*_PIECES, f"/{SKILL}\0"}
    for folder in _skill_folders(snapshot) - {""}:
        pieces.add(_USUAL_HOME_OF_SKILLS if _USUAL_HOME_OF_SKILLS in f"/{folder}/" else f"\0/{folder}/")
    candidates = {path for piece in pieces for path in snapshot.containing(piece)}
    return sorted(path for path in candidates if is_agent_file(snapshot, path) and snapshot.is_file(path))


class ToolFolder(NamedTuple):
    project: str  # the folder that it serves
    name: str  # such as `.cursor/rules`


def tool_folder(path: str) -> ToolFolder | None:
    """The folder of a tool's own that a file lies in."""
    for folder in _FOLDERS:
        project, is_inside, _ = f"/{path}".rpartition(folder)
        if is_inside:
            return ToolFolder(project.removeprefix("/"), folder.strip("/"))
    return None


def project_folder(path: str) -> str:
    """Where an agent that loads the file works: beside the tool's dot folder, or else at the root."""
    if folder := tool_folder(path):
        return folder.project
    project, is_inside, _ = f"/{path}".rpartition("/.claude/")
    return project.removeprefix("/") if is_inside else ""
