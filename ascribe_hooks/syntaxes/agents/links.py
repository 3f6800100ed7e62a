"""Markdown links that only an agent can follow: `mdc:`, a skill's variables, and paths from where it works."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from ascribe_hooks.core.agent_files import PLUGIN_MARK, SKILL, plugin_folders, project_folder, skill_folder, tool_folder
from ascribe_hooks.core.change import Change
from ascribe_hooks.core.references import references_of
from ascribe_hooks.core.syntax import Search, Syntax
from ascribe_hooks.core.ways import Way
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.references import Reference, Resolution, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.syntaxes.agents.anchored import Anchored
from ascribe_hooks.syntaxes.file_links import FileLinks, link_text
from ascribe_hooks.text import destinations

_CURSOR = "mdc:"
_SKILL = ("${CLAUDE_SKILL_DIR}/", "$CLAUDE_SKILL_DIR/", "{baseDir}/")
_PROJECT = ("${CLAUDE_PROJECT_DIR}/", "$CLAUDE_PROJECT_DIR/")
_PLUGIN = ("${CLAUDE_PLUGIN_ROOT}/", "$CLAUDE_PLUGIN_ROOT/")
_PLUGIN_MARK = f"/{PLUGIN_MARK}/"
_PREFIXES = (_CURSOR, *_SKILL, *_PROJECT, *_PLUGIN)
# Copilot follows a link from its file, and a memory bank is read by people too.
_READ_FROM_THE_PROJECT = (".claude/", ".cursor/", ".clinerules", ".serena/")


def _prefix(reference: Reference) -> str:
    return next(filter(reference.text.startswith, _PREFIXES), "")


def _plugins_of(files: Iterable[str]) -> set[str]:
    """The folders that some of the files mark as plugins."""
    return {f"/{path}".partition(_PLUGIN_MARK)[0].removeprefix("/") for path in files if _PLUGIN_MARK in f"/{path}"}


class AgentLinks(Anchored):
    """It takes these links over from the layout's own link syntax."""

    kind = "agent-link"
    leads_to_sections = True

    def reads(self, path: str) -> bool:
        return is_page(path)  # agents write these prefixes in any page that they edit

    def find(self, file: File) -> Sequence[Reference]:
        links = self.state.written_references(file, FileLinks.kind)
        takes_all = bool(links) and self._is_agent_file(file.path) and any(self._fallbacks(file.path))
        return [
            link._replace(kind=self.kind)
            for link in links
            if link.text.startswith(_PREFIXES) or (takes_all and link.form == forms.MARKDOWN)
        ]

    def label(self, file: File, reference: Reference) -> bytes:
        return link_text(file, reference)

    def _fallbacks(self, path: str) -> Iterator[Way]:
        """Where an agent also looks for a plain link's target."""
        skill, tool = skill_folder(self.snapshot, path), tool_folder(path)
        if skill and skill != paths.parent(path):
            yield self.in_folder("skill", skill).as_fallback()
        if tool and tool.name.startswith(_READ_FROM_THE_PROJECT):
            yield self.in_folder("project", tool.project).as_fallback()

    def ways(self, path: str, reference: Reference) -> Iterator[Way]:
        prefix = _prefix(reference)
        if not prefix:
            if not reference.text.startswith("#"):
                yield from self._fallbacks(path)
        elif destinations.split(self.as_destination(reference)).path:
            yield from (self.in_folder(name, folder) for name, folder in self._folders(path, prefix).items())

    def _folders(self, path: str, prefix: str) -> dict[str, str]:
        if prefix == _CURSOR:
            return {"project": project_folder(path), "root": "", "file": paths.parent(path)}
        if prefix in _PROJECT:
            return {"project": project_folder(path)}
        if prefix in _PLUGIN:
            return {f"plugin {rank}": folder for rank, folder in enumerate(plugin_folders(self.snapshot, path))}
        folder = skill_folder(self.snapshot, path)
        return {} if folder is None else {"variable": folder}

    def takes_url(self, reference: Reference) -> bool:
        return True

    def as_destination(self, reference: Reference) -> str:
        return reference.text.removeprefix(_prefix(reference))

    def from_destination(self, reference: Reference, destination: str) -> Iterator[str]:
        prefix = _prefix(reference)
        # A plugin is installed alone, without what stands beside it here.
        if not (prefix in _PLUGIN and destination.startswith("../")):
            yield prefix + destination

    @property
    def _plain_links(self) -> Syntax:
        return references_of(self.collection).syntaxes[FileLinks.kind]

    def _resolve_plain(self, path: str, reference: Reference) -> Resolution:
        """As any link of its page, which may be in a site or a wiki; and only then in an agent's ways."""
        plain = self._plain_links.resolve(path, self._as_link(reference))
        if plain.status in (Status.FOUND, Status.NO_ANCHOR):
            return plain
        found = super().resolve(path, reference)
        return found if found.status is not Status.NO_FILE and found.target.path else plain

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        own = super().spellings(path, reference, was, target)
        plain = () if _prefix(reference) else self._plain_links.spellings(path, self._as_link(reference), was, target)
        is_own = any(way.label == was.start.way for way in self._fallbacks(path))
        return chain(own, plain) if is_own else chain(plain, own)

    def resolve(self, path: str, reference: Reference) -> Resolution:
        if not _prefix(reference):
            return self._resolve_plain(path, reference)
        found = super().resolve(path, reference)
        if found.dangling and _prefix(reference) in _PLUGIN:
            marks = (paths.child(folder, PLUGIN_MARK) for folder in paths.ancestors(path))
            return found.unproven(not any(map(self.snapshot.has_folder, marks)))
        # Rules are copied from project to project, and a skill may be meant for another.
        return found.unproven(found.dangling and _prefix(reference) in (_CURSOR, *_PROJECT))

    def search(self, change: Change) -> Search:
        """The layout's own link syntax finds them by their targets. Here are those whose starting folder may differ."""
        came_or_went = change.added | change.removed
        folders = {paths.parent(path) for path in came_or_went if paths.name(path) == SKILL} | _plugins_of(came_or_went)
        return Search(files=[path for folder in folders for path in self.snapshot.under(folder) if self.reads(path)])
