from ascribe_hooks.core.agent_files import agent_files, is_agent_file
from ascribe_hooks.repo.snapshot import MemorySnapshot

AGENT_FILES = [
    *("AGENTS.md", "api/AGENTS.override.md", ".claude/CLAUDE.md", "GEMINI.md", ".clinerules", "web/.clinerules/a.md"),
    *(".claude/rules/db/a.md", ".claude/commands/a.md", ".claude/agents/a.md", "web/.cursor/rules/a.mdc"),
    *(".github/copilot-instructions.md", ".github/instructions/a.instructions.md"),
    *("memory-bank/progress.md", ".serena/memories/a.md"),
    *("SKILL.md", "skills/a/SKILL.md", "skills/a/more/b.md", "tools/ship/SKILL.md", "tools/ship/notes.md"),
]
OTHERS = ["README.md", "docs/instructions.md", "docs/agents.md", "skills/README.md", "skills/a/run.sh", ".ci/a.md"]


def test_the_listing_and_the_question_agree():
    snapshot = MemorySnapshot(dict.fromkeys(AGENT_FILES + OTHERS, b""))
    assert agent_files(snapshot) == sorted(AGENT_FILES)
    assert [path for path in AGENT_FILES + OTHERS if is_agent_file(snapshot, path)] == AGENT_FILES
