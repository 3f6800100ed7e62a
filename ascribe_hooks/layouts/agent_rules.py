"""The rules about coding agents' files, in whichever layout they stand."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ascribe_hooks.core.agent_files import SKILL
from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Collection, is_checked, owner_of
from ascribe_hooks.core.rule import Context, Need, Rule, rule
from ascribe_hooks.core.state import State
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.references import Reference
from ascribe_hooks.repo import paths
from ascribe_hooks.syntaxes.agents.globs import Globs, ListedPaths

if TYPE_CHECKING:
    from ascribe_hooks.formats.skills import Skill

_MEMORY_LINES, _MEMORY_BYTES = 200, 25_000
_INSTRUCTIONS = ("AGENTS.override.md", "AGENTS.md")  # Codex takes the first that a folder has
_LONGEST_NAME, _LONGEST_DESCRIPTION = 64, 1024


@rule("glob-unmatched", "warning", needs=[Need.BASELINE], repairable=True)
def glob_unmatched(collection: Collection, context: Context) -> Iterator[Problem]:
    """A glob of an agent's rule, or an entry of a list of paths, matched files before the change and now matches none.

    The rule then stops loading, an owner stops being asked or a job stops running, and nothing says so. The globs are
    Claude Code's and Cline's `paths`, Cursor's `globs` and Copilot's `applyTo`. The lists are `CODEOWNERS`, a
    workflow's `paths` and `paths-ignore`, and `repository.directory` in `package.json`; there it is advice if the
    files were deleted. Relink follows a glob whose fixed leading folder moved whole.

    After `git mv src/auth src/identity`, `src/auth/**` fails.
    """
    if not ((change := context.change) and change.removed):
        return
    rules, lists = Globs(collection), ListedPaths(collection)
    for path, glob in _unmatched(rules, change, context.pages):
        yield _about_glob(path, glob, "the rule won't load for it; point it at the files' new place, or take it out")
    for path, glob in _unmatched(lists, change, [file.path for file in context.other_files]):
        has_moved = any(map(change.new_path, lists.taken_away(change, path, glob)))
        hint = "point it at the files' new place" if has_moved else "its files are gone, so take it out"
        yield _about_glob(path, glob, hint)._replace(only_advice=not has_moved)


def _unmatched(globs: Globs, change: Change, files: Sequence[str]) -> Iterator[tuple[str, Reference]]:
    for path in filter(globs.reads, files):
        for glob in globs.at_risk(change, path):
            if glob.form != "negated" and not any(globs.matching(path, glob)):
                yield path, glob


def _about_glob(path: str, glob: Reference, hint: str) -> Problem:
    return Problem(path, glob.line, f"`{glob.text}` no longer matches any file", glob.text, hint, glob)


@rule("agent-file-long", "advice", limit=32 * 1024)
def agent_file_long(collection: Collection, context: Context) -> Iterator[Problem]:
    """An agent's file is longer than its tool loads, so the end goes unread.

    Claude Code loads the first 200 lines or 25 KB of a `MEMORY.md`. Codex loads the `AGENTS.md` files from the
    root down to its folder until they reach `limit` bytes together; the one that is cut is reported.
    """
    for file in context.files:
        if paths.name(file.path) == "MEMORY.md":
            lines, size = len(file.data.rstrip().splitlines()), len(file.data)
            if lines > _MEMORY_LINES or size > _MEMORY_BYTES:
                message = f"this has {lines} lines and {size:,} bytes, and only 200 lines or 25 KB are loaded"
                yield Problem(file.path, 1, message, "", "move the details to notes of their own, and link to them")
    state, limit = collection.state, context.options["limit"]
    for chain in _chains_to_check(collection, context):
        sizes = [len(state.file(path).data) for path in chain]
        if sum(sizes[:-1]) <= limit < sum(sizes) and is_checked(state, chain[-1]):
            subject = f"with {', '.join(chain[:-1])}, this" if len(chain) > 1 else "this"
            yield Problem(chain[-1], 1, f"{subject} has {sum(sizes):,} bytes, and Codex loads only {limit:,}", "")


def _chains_to_check(collection: Collection, context: Context) -> Iterator[list[str]]:
    """For each folder with instructions, those from the root down to it. One collection answers for each chain."""
    state, change = collection.state, context.change
    # AGENTS.md is often a symlink to CLAUDE.md.
    edited = (
        sorted(path for path in change.paths if paths.name(path) in (*_INSTRUCTIONS, "CLAUDE.md")) if change else []
    )
    if change and not (edited and owner_of(state, edited[0]) is collection):
        return
    by_folder, seen = _instructions_by_folder(state), set()
    for folder, path in sorted(by_folder.items()):
        if path not in seen and (change or owner_of(state, path) is collection):
            above = [by_folder[one] for one in paths.ancestors(folder) if one in by_folder]
            yield [*reversed(above), path]
        seen.add(path)


def _instructions_by_folder(state: State) -> dict[str, str]:
    snapshot = state.snapshot
    return {
        paths.parent(path): file
        for name in reversed(_INSTRUCTIONS)
        for path in snapshot.named(name)
        if (file := snapshot.locate(path)) and snapshot.is_file(file)
    }


@rule("skill-invalid", "warning")
def skill_invalid(collection: Collection, context: Context) -> Iterator[Problem]:
    """The frontmatter of a `SKILL.md` isn't YAML.

    What only the Agent Skills specification forbids is advice, since Claude Code loads such a skill. It wants a
    `description` of 1 to 1,024 characters, and a `name` that is the folder's: 1 to 64 of `a-z`, `0-9` and `-`,
    with no hyphen first, last or doubled.

    Fails: `description: Use when: asked`. Passes: `description: "Use when: asked"`.
    """
    if not (files := [file for file in context.files if paths.name(file.path) == SKILL]):
        return
    from ascribe_hooks.formats.skills import SKILLS

    collection.state.prepare(SKILLS, [file.path for file in files])
    for file in files:
        skill = file.facts(SKILLS)
        if skill.error:
            yield Problem(file.path, skill.error_line, f"the frontmatter is not YAML: {skill.error}", "yaml")
            continue
        for subject, line, fault in _against_the_specification(skill, paths.name(paths.parent(file.path))):
            hint = "Claude Code loads it as it is; tools that follow the Agent Skills specification may not"
            yield Problem(file.path, line, fault, subject, hint, only_advice=True)


def _against_the_specification(skill: "Skill", folder: str) -> Iterator[tuple[str, int, str]]:
    """Each fault's subject, line and message. A skill at the root takes its folder's name from whoever clones it."""
    if not skill.has_frontmatter:
        yield "frontmatter", 1, "this skill has no frontmatter with its `name` and `description`"
        return
    if not skill.name:
        yield "name", skill.name_line, "this skill has no `name`"
    elif len(skill.name) > _LONGEST_NAME or not re.fullmatch(r"[a-z0-9]+(?:-[a-z0-9]+)*", skill.name):
        yield "name", skill.name_line, "`name` must be at most 64 of `a-z` and `0-9`, with single hyphens between"
    elif folder and skill.name != folder:
        yield "name", skill.name_line, f"`name` is `{skill.name}`, and the skill's folder is `{folder}`"
    if not skill.description_length:
        yield "description", skill.description_line, "this skill has no `description`"
    elif skill.description_length > _LONGEST_DESCRIPTION:
        fault = f"`description` has {skill.description_length:,} characters, over the limit of 1,024"
        yield "description", skill.description_line, fault


AGENT_RULES: tuple[Rule[Collection], ...] = (glob_unmatched, agent_file_long, skill_invalid)
