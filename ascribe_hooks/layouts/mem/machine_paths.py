"""The rule against paths that exist on one machine only."""

import re
from collections.abc import Iterator

from ascribe_hooks.core.rule import Context, rule
from ascribe_hooks.layouts.mem.pages import Mem
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.repo.facts import Reader
from ascribe_hooks.text.source import split_lines

_SINCE_VERSION = (1, 4)
_HOME_FOLDER = re.compile(
    r"(?:(?<![\w.~/\\})>*-])|(?<=file://)|(?<=file:///))"  # not the middle of a URL or of a longer path
    r"(?:/home/|(?:/mnt/[a-z]|/[a-z])?/Users/|[A-Za-z]:[\\/]{1,2}(?i:Users)[\\/]{1,2})"
    r"(?P<user>\w[\w.-]*+(?: [A-Z]\w*+(?=\\))?)"
)
# Placeholders, and the accounts that every such container, runner or system has.
_NOBODY = re.compile(
    r"(?:your|my|some)?[-_]?(?:user)?[-_]?(?:name)?|you|me|example|x+"
    r"|app|appuser|default|linuxbrew|node|public|runner|shared|ubuntu|vscode",
    re.IGNORECASE,
)

HOME_FOLDERS = Reader("mem-home-folders", f"{__name__}:read_home_folders", list)


def read_home_folders(data: bytes) -> list[tuple[int, str]]:
    """The first person's home folder on each line that has one."""
    found = []
    for number, line in enumerate(split_lines(data.decode(errors="replace")), 1):
        homes = (home for home in _HOME_FOLDER.finditer(line) if not _NOBODY.fullmatch(home["user"].rstrip(".")))
        if home := next(homes, None):
            found.append((number, home[0].rstrip(".")))
    return found


@rule("mem-machine-path", "advice")
def mem_machine_path(mem: Mem, context: Context) -> Iterator[Problem]:
    """A page holds a path in someone's home folder, which exists on one machine only.

    MEM forbids these from version 1.4. Placeholders such as `/home/user` are fine, and so are the
    accounts of containers and CI runners.

    Fails: `/home/ana/app/.env`. Passes: `~/app/.env`.
    """
    if not context.files or mem.version < _SINCE_VERSION:
        return
    mem.state.prepare(HOME_FOLDERS, context.pages)
    for file in context.files:
        for line, folder in file.facts(HOME_FOLDERS):
            hint = "write the path from the repository's root, or from `~`"
            yield Problem(file.path, line, f"`{folder}` exists on one machine only", folder, hint)
