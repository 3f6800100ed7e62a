"""`ascribe-hooks relink`."""

import sys
from argparse import Namespace

from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.output import rewrites as output
from ascribe_hooks.relink.planning import plan_everything, plan_since, plan_staged
from ascribe_hooks.relink.repairs import carry_out, closing_lines


def run(arguments: Namespace, workspace: Workspace) -> int:
    repository = workspace.repository
    git = repository.git
    if arguments.staged:
        outcomes = plan_staged(workspace)
    elif arguments.since is not None:
        outcomes = plan_since(workspace, git.merge_base(arguments.since, "HEAD", "--since"))
    else:
        outcomes = plan_everything(workspace)
    done = carry_out(repository, outcomes, write=not arguments.dry_run)
    if arguments.format == "json":
        sys.stdout.write(output.as_json(*done.records()))
    else:
        lines = list(done.lines())
        if arguments.dry_run:
            lines += [line for edit in done.files for line in output.diff_lines(edit.path, edit.old, edit.new)]
        lines += closing_lines(repository, done, "staged" if arguments.staged else "anywhere", not arguments.dry_run)
        if git.shallow and done.left:
            lines.append("This clone is shallow. `git fetch --unshallow` lets relink see older renames.")
        print(*lines or ["Nothing to relink."], sep="\n")
    done.raise_failure()
    return int(arguments.dry_run and bool(done.files))
