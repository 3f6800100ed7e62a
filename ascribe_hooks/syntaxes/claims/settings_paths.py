"""The paths in an agent's JSON settings: a hook's script, an MCP server's, a plugin's parts."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ascribe_hooks.core.agent_files import PLUGIN_MARK
from ascribe_hooks.formats.markdown.places import Place, references_at
from ascribe_hooks.model.fixes import Doubt, Doubts, doubts_of
from ascribe_hooks.model.references import Reference
from ascribe_hooks.repo.facts import File
from ascribe_hooks.syntaxes.claims.placed_paths import PlacedPaths
from ascribe_hooks.text.source import is_readable_text, with_line_feeds

# What comes before a match is the folder that the file's paths start from.
_SETTINGS = (
    r"(?:\A|/)(\.claude/settings(?:\.local)?|\.claude-plugin/(?:plugin|marketplace)|\.mcp|\.(?:cursor|codex)/(?:hooks|mcp)"
    r"|\.vscode/mcp|\.gemini/settings|\.github/hooks/[^/]+|hooks/hooks)\.json\Z"
)
_PIECES = ("/.claude", "mcp.json\0", "/hooks.json\0", "/.gemini/", "/.github/hooks/")
_VALUE = rb'"((?:[^"\\\n]|\\.)*+)"?(\s*+:)?'
_PATH = (
    rb"""(?:\$\{?(?P<variable>\w++)\}?(?:\\")?/|(?<![^\s"'(=]))"""
    rb"""(?P<path>[\w.@][\w./@+\x80-\xff-]*+)(?=[\s"');,]|\\"|:\*|\Z)"""
)
_PLUGIN, _PERMISSION = "CLAUDE_PLUGIN_ROOT", "permission"
_PROJECT = ("CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "CURSOR_PROJECT_DIR", "workspaceFolder")


class SettingsPaths(PlacedPaths):
    kind = "settings-path"

    def reads(self, path: str) -> bool:
        return path.endswith(".json") and re.search(_SETTINGS, path) is not None

    def other_files(self) -> Iterable[str]:
        return filter(self.reads, {path for piece in _PIECES for path in self.snapshot.containing(piece)})

    def find(self, file: File) -> Sequence[Reference]:
        if not is_readable_text(file.data) or "\ufffd" in file.text:
            return []
        return references_at(with_line_feeds(file.data), self._places(file.data))

    def _places(self, data: bytes) -> Iterator[Place]:
        for value in (string for string in re.finditer(_VALUE, data) if not string[2]):
            is_permission = re.fullmatch(rb"\w++\(.*\)", value[1]) is not None
            for found in re.compile(_PATH).finditer(data, *value.span(1)):
                variable, path = (found["variable"] or b"").decode(), found["path"]
                is_a_path = variable or (path.strip(b"./") and re.search(rb"/|\.[A-Za-z]\w*\Z", path))
                if is_a_path and variable in ("", _PLUGIN, *_PROJECT):
                    yield Place(*found.span("path"), self.kind, _PERMISSION if is_permission else variable)

    def folders(self, path: str, reference: Reference) -> list[str]:
        if not (settings := re.search(_SETTINGS, path)):
            return []
        # A plugin's commands run in someone else's project.
        is_a_plugins = settings[1].startswith((PLUGIN_MARK, "hooks/"))
        is_elsewhere = (is_a_plugins and reference.form in _PROJECT) or (
            settings[1] == "hooks/hooks" and not reference.form
        )
        return [] if is_elsewhere else [path[: settings.start()]]

    def doubts_about(self, file: File, reference: Reference) -> Doubts:
        """What an agent may do is for a person to change."""
        return doubts_of(Doubt.AUTHORS_WORDS if reference.form == _PERMISSION else None)
