"""`ascribe-hooks hook`: what the git hooks call."""

from typing import TYPE_CHECKING

from ascribe_hooks.core.workspace import Workspace
from ascribe_hooks.hooks import stages

if TYPE_CHECKING:
    from argparse import Namespace


def run(arguments: "Namespace", workspace: Workspace) -> int:
    return stages.run(workspace, arguments.name, arguments.arguments)
