"""`ascribe-hooks install` and `uninstall`: plain git hooks, for people without pre-commit, or a coding agent's."""

import os
import shlex
import shutil
from argparse import Namespace

from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.hooks import other_tools, scripts
from ascribe_hooks.hooks.agents.protocols import AGENTS
from ascribe_hooks.hooks.agents.settings_file import set_hooks
from ascribe_hooks.hooks.other_tools import text_of_file
from ascribe_hooks.hooks.stages import STAGES
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.output.terminal import count, safe
from ascribe_hooks.repo.git import Git, on_disk


def run(arguments: Namespace, workspace: Workspace) -> int:
    git = workspace.repository.git
    if arguments.agent:
        _for_an_agent(git, arguments.agent, is_wanted=arguments.command == "install")
        return 0
    folder = os.path.normpath(on_disk(git.root, git.run("rev-parse", "--git-path", "hooks").removesuffix("\n")))
    places = {stage: os.path.join(folder, stage) for stage in STAGES}
    existing = {stage: text_of_file(place) for stage, place in places.items() if os.path.lexists(place)}
    if arguments.command == "uninstall":
        _uninstall(git, folder, existing)
    elif tool := other_tools.in_charge(git.root, folder, existing):
        _leave_it_to(tool)
    else:
        _refuse_a_shared_folder(git, folder)
        _install(folder, existing)
    return 0


def _for_an_agent(git: Git, name: str, is_wanted: bool) -> None:
    agent, has_changed = AGENTS[name], set_hooks(git, name, is_wanted)
    if not has_changed:
        print(f"{agent.settings} has {'our hooks already' if is_wanted else 'none of our hooks'}.")
    elif not is_wanted:
        print(f"Removed our hooks from {agent.settings}.")
    else:
        print(f"Added hooks at a read and at the stop to {agent.settings}. Commit it to share them.")
        if agent.next_step:
            print(agent.next_step)
    if is_wanted and not shutil.which("ascribe-hooks"):
        print("They do nothing until `ascribe-hooks` is on the PATH.")


def _uninstall(git: Git, folder: str, existing: dict[str, str]) -> None:
    ours = [stage for stage, text in existing.items() if scripts.is_ours(text, stage)]
    for stage in ours:
        os.unlink(os.path.join(folder, stage))
    print(f"Removed {count(len(ours), 'hook')} from {safe(folder)}.")
    for stage, text in existing.items():
        if stage not in ours and scripts.calls_us(text, stage):
            print(f"Your own {stage} hook still calls ascribe-hooks; take that line out by hand.")
    if tool := other_tools.in_charge(git.root, folder, existing):
        for file in dict.fromkeys(tool.calling.values()):
            print(f"{safe(file)} still calls ascribe-hooks; take that out by hand.")


def _leave_it_to(tool: other_tools.Tool) -> None:
    if "pre-commit" not in tool.calling:
        raise CannotRun(f"nothing was installed, because {tool.name} writes this repository's hooks.", *tool.advice)
    print(f"Nothing to install: {tool.name} already runs ascribe-hooks at {', '.join(tool.calling)}.")


def _refuse_a_shared_folder(git: Git, folder: str) -> None:
    """Hooks in a folder that the user's or the system's settings name would run in every repository."""
    scope = git.ask("config", "--show-scope", "--get", "core.hooksPath").partition("\t")[0]
    if scope not in ("", "local", "worktree"):
        own = shlex.quote(os.path.join(git.common_dir, "hooks"))
        raise CannotRun(
            f"nothing was installed, because core.hooksPath comes from git's {scope} settings, "
            f"so other repositories may share {folder}.",
            "To give this repository hooks of its own, in place of those, run this and install again:",
            f"  git config --local core.hooksPath {own}",
        )


def _install(folder: str, existing: dict[str, str]) -> None:
    if in_the_way := [stage for stage, text in existing.items() if not scripts.calls_us(text, stage)]:
        raise CannotRun(*_advice(folder, in_the_way, existing))
    os.makedirs(folder, exist_ok=True)
    for stage in STAGES:
        if stage not in existing or scripts.is_ours(existing[stage], stage):
            name = os.path.join(folder, stage)
            with open(f"{name}.new", "w", encoding="utf-8", errors="surrogateescape", newline="\n") as file:
                file.write(scripts.script(stage))
            os.chmod(f"{name}.new", 0o755)
            os.replace(f"{name}.new", name)
    print(f"Installed in {safe(folder)}: {', '.join(STAGES)}.")


def _advice(folder: str, stages: list[str], existing: dict[str, str]) -> list[str]:
    if any("pre-commit.com" in existing[stage] or "prek" in existing[stage] for stage in stages):
        return [
            f"nothing was installed, because pre-commit or prek wrote the hooks in {folder}: {', '.join(stages)}.",
            "Add ascribe-hooks to .pre-commit-config.yaml instead.",
        ]
    return [
        f"nothing was installed, because other hooks are in {folder}. Add these lines, then install again:",
        *(f"  to {stage}: {scripts.line_to_add(stage)}" for stage in stages),
    ]
