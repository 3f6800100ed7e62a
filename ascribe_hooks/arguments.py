"""The command line and its help."""

import argparse
import os
from collections.abc import Callable, Sequence

from ascribe_hooks import __version__
from ascribe_hooks.model.findings import LEVELS

Parser = argparse.ArgumentParser


class _Help(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        # Given no width, argparse imports shutil for every argument's sake, which is a tenth of a commit's time.
        try:
            width = os.get_terminal_size().columns or 100
        except (OSError, ValueError):
            width = 100
        super().__init__(prog, width=min(width, 100) - 2)


def _formats(parser: Parser, *others: str) -> None:
    parser.add_argument("--format", choices=("text", *others), default="text", help="default: text")


def _change(parser: Parser) -> "argparse._MutuallyExclusiveGroup":
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--staged", action="store_true", help="the index, against HEAD")
    group.add_argument("--since", metavar="REV", help="the work tree, against its merge base with REV")
    return group


def _check(parser: Parser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="report only on these files and folders")
    _change(parser).add_argument("--slate", metavar="DB", help="a Slate store, read-only, in place of the repository")
    parser.add_argument("--all", action="store_true", help="report older findings too")
    parser.add_argument("--select", metavar="RULE,...", action="append", default=[], help="run only these rules")
    parser.add_argument("--ignore", metavar="RULE,...", action="append", default=[], help="skip these rules")
    parser.add_argument("--fail-on", choices=LEVELS, help="the lowest level that exits 1 (default: warning)")
    _formats(parser, "json", "github", "sarif", "gitlab", "markdown")


def _relink(parser: Parser) -> None:
    _change(parser)
    unsure = parser.add_mutually_exclusive_group()
    unsure.add_argument("--likely", action="store_true", help="make the likely fixes too")
    unsure.add_argument("--interactive", action="store_true", help="ask about whatever has no sure fix")
    parser.add_argument(
        "--moved",
        nargs=2,
        action="append",
        default=[],
        metavar=("OLD", "NEW"),
        help="say where a file, a folder or a page#id went; NEW may be an https: URL",
    )
    parser.add_argument(
        "--dry-run", action="store_true", help="print a diff, write nothing, and exit 1 if there is one"
    )
    _formats(parser, "json")


def _review(parser: Parser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="report only on these files and folders")
    parser.add_argument("--today", metavar="DATE", help="count ages from this YYYY-MM-DD")
    parser.add_argument("--slate", metavar="DB", help="a Slate store, read-only, in place of the repository")
    parser.add_argument("--fail-on", choices=LEVELS, help="exit 1 on a finding of this level or above")
    _formats(parser, "markdown", "json")


def _lookup(name: str, meaning: str) -> Callable[[Parser], None]:
    def add(parser: Parser) -> None:
        parser.add_argument("target", metavar=name, help=f"{meaning}, or a target written as in a memo's `about`")
        _formats(parser, "json")

    return add


def _rules(parser: Parser) -> None:
    parser.add_argument("rule", nargs="?", metavar="RULE")
    _formats(parser, "json", "markdown")


def _agent(parser: Parser) -> None:
    from ascribe_hooks.hooks.agents.protocols import AGENTS

    parser.add_argument("--agent", choices=AGENTS, help="a coding agent's hooks, in place of git's")


def _hook(parser: Parser) -> None:
    parser.add_argument("name", metavar="NAME", help="a hook id, or one of git's stages")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="what git passes to the hook")


# For each command: its module, its summary, its arguments, and examples.
COMMANDS: dict[str, tuple[str, str, Callable[[Parser], None] | None, dict[str, str]]] = {
    "check": (
        "check",
        "report broken memos, links and knowledge-base structure",
        _check,
        {
            "": "everything in the work tree",
            "--staged": "what this commit breaks",
            "--since main": "what this branch breaks",
        },
    ),
    "relink": (
        "relink",
        "rewrite references whose target git shows was renamed or moved",
        _relink,
        {
            "": "make every sure fix",
            "--likely": "and the likely ones",
            "--moved a.md b.md": "follow a page that was written anew",
            "--dry-run": "only show the diff",
            "--since main": "only what this branch broke",
        },
    ),
    "review": (
        "review",
        "find what has gone stale, with history as evidence",
        _review,
        {"": "what to fix first", "MEM --format json": "a MEM LINT for an agent", "--format markdown": "for an issue"},
    ),
    "refs": (
        "refs",
        "list every reference to a target",
        _lookup("TARGET", "a file or folder with an optional #id, a name from the code"),
        {"docs/install.md#setup": "links and memos on a heading", "phrase:product": "memos on an Ascribe entry"},
    ),
    "outline": (
        "outline",
        "print a page's headings, their ids, and the memos on each",
        _lookup("PAGE", "a Markdown or reStructuredText file, or a notebook"),
        {"docs/install.md": "read its memos before you edit it"},
    ),
    "rules": (
        "rules",
        "list the rules, or explain one",
        _rules,
        {"": "all of them", "memo-detached": "its manual page"},
    ),
    "install": (
        "install",
        "write plain git hooks, for use without pre-commit",
        _agent,
        {"": "once in each clone", "--agent claude": "tell Claude Code of memos and breaks"},
    ),
    "uninstall": ("install", "remove the plain git hooks", _agent, {"": "leaves other hooks alone"}),
    "hook": (
        "hook",
        "what the git hooks call",
        _hook,
        {"ascribe": "as pre-commit calls it", 'post-merge "$@"': "from a hook script of your own"},
    ),
}


def parse(words: Sequence[str]) -> argparse.Namespace:
    parser = Parser(
        prog="ascribe-hooks",
        description="Keep memos and Markdown knowledge bases attached to what they are about.",
        epilog="examples:\n  ascribe-hooks check\n  ascribe-hooks relink --help\n\n"
        "exit codes: 0 fine; 1 a finding fails, or --dry-run would change a file; 2 could not run",
        formatter_class=_Help,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"ascribe-hooks {__version__}")
    commands = parser.add_subparsers(
        dest="command", metavar="COMMAND", required=True, title="commands", prog=parser.prog
    )
    named = [name for name in words[:1] if name in COMMANDS]
    for name in named or COMMANDS:
        module, summary, add_arguments, examples = COMMANDS[name]
        epilog = "\n".join(
            ["examples:", *(f"  {f'ascribe-hooks {name} {rest}':<44}# {why}" for rest, why in examples.items())]
        )
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(
            name, help=summary, description=description, epilog=epilog, formatter_class=_Help, allow_abbrev=False
        )
        command.set_defaults(module=module)
        if add_arguments:
            add_arguments(command)
    return parser.parse_args(words)
