"""Which files are a coding agent's instructions or memory."""

from ascribe_hooks.formats.table import is_page
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.snapshot import Snapshot

_NAMES = ("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "GEMINI.md", "SKILL.md", "copilot-instructions.md")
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


def skill_folder(snapshot: Snapshot, path: str) -> str | None:
    """The nearest folder round a file that has a SKILL.md."""
    return next((folder for folder in paths.ancestors(path) if paths.child(folder, "SKILL.md") in snapshot), None)


def is_agent_file(snapshot: Snapshot, path: str) -> bool:
    """The file need not exist."""
    if not is_page(path):
        return False
    # A skill at the root doesn't make every page of the repository its own.
    is_in_folder = any(folder in f"/{path}" for folder in _FOLDERS) or bool(skill_folder(snapshot, path))
    return paths.name(path) in _NAMES or is_in_folder
