"""`ascribe-hooks install` and `uninstall`: plain git hooks, for people without pre-commit."""

import os
import shlex
import sys
from argparse import Namespace

from ascribe_hooks.commands.hook import STAGES
from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.output.terminal import safe
from ascribe_hooks.repo.git import on_disk

# Installed scripts outlive versions: this line and `ascribe-hooks hook STAGE ARGUMENTS` must keep their meaning.
_MARK = "# Written by `ascribe-hooks install`; `ascribe-hooks uninstall` removes it."
_SCRIPT = """\
#!/bin/sh
{mark}
python={python}
if [ -x "$python" ]; then
    "$python" -P -m ascribe_hooks hook {stage} "$@"
elif command -v ascribe-hooks >/dev/null 2>&1; then
    ascribe-hooks hook {stage} "$@"
else
    echo "ascribe-hooks is no longer installed: install it again, or delete $0" >&2
    false
fi{ending}
"""


def _script(stage: str) -> str:
    python = shlex.quote(sys.executable.replace(os.sep, "/"))
    return _SCRIPT.format(mark=_MARK, python=python, stage=stage, ending=" || true" * stage.startswith("post-"))


def _is_ours(text: str, stage: str) -> bool:
    """Our script and nothing more, whichever Python it names. One that a user has added to is theirs."""

    def shape(script: str) -> list[str]:
        return [line for line in script.splitlines() if not line.startswith("python=")]

    return shape(text) == shape(_script(stage))


def _existing(folder: str) -> dict[str, str]:
    texts = {}
    for stage in STAGES:
        if os.path.lexists(name := os.path.join(folder, stage)):
            texts[stage] = ""
            if os.path.isfile(name):
                with open(name, encoding="utf-8", errors="surrogateescape") as file:
                    texts[stage] = file.read()
    return texts


def _calls_us(text: str, stage: str) -> bool:
    calls = (f"ascribe-hooks hook {stage}", f"ascribe_hooks hook {stage}")
    return any(call in line for line in text.splitlines() if not line.lstrip().startswith("#") for call in calls)


def run(arguments: Namespace, workspace: Workspace) -> int:
    git = workspace.repository.git
    folder = os.path.normpath(on_disk(git.root, git.run("rev-parse", "--git-path", "hooks").removesuffix("\n")))
    existing = _existing(folder)
    ours = [stage for stage, text in existing.items() if _is_ours(text, stage)]
    if arguments.command == "uninstall":
        for stage in ours:
            os.unlink(os.path.join(folder, stage))
        print(f"Removed {len(ours)} hooks from {safe(folder)}.")
        for stage in existing:
            if stage not in ours and _calls_us(existing[stage], stage):
                print(f"Your own {stage} hook still calls ascribe-hooks; take that line out by hand.")
        return 0
    if in_the_way := [stage for stage, text in existing.items() if not _calls_us(text, stage)]:
        raise CannotRun(*_advice(folder, in_the_way, existing))
    os.makedirs(folder, exist_ok=True)
    for stage in STAGES:
        if stage in ours or stage not in existing:
            name = os.path.join(folder, stage)
            with open(f"{name}.new", "w", encoding="utf-8", errors="surrogateescape", newline="\n") as file:
                file.write(_script(stage))
            os.chmod(f"{name}.new", 0o755)
            os.replace(f"{name}.new", name)
    print(f"Installed in {safe(folder)}: {', '.join(STAGES)}.")
    return 0


def _advice(folder: str, stages: list[str], existing: dict[str, str]) -> list[str]:
    lines = [f"nothing was installed, because other hooks are in {folder}. Add these lines, then install again:"]
    lines += [
        f'  to {stage}: ascribe-hooks hook {stage} "$@" || {"true" if stage.startswith("post-") else "exit $?"}'
        for stage in stages
    ]
    if any("pre-commit.com" in existing[stage] or "prek" in existing[stage] for stage in stages):
        lines.append("Those look like pre-commit's: add ascribe-hooks to .pre-commit-config.yaml instead.")
    return lines
