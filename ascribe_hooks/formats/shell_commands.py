"""The commands in a page's code spans and shell blocks: the folder that each runs in, and the script that it runs."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ascribe_hooks.formats.markdown.code import Code, code_in
from ascribe_hooks.formats.markdown.places import Place, references_at
from ascribe_hooks.model.references import Reference
from ascribe_hooks.text.source import with_line_feeds

SHELL_PATH, SCRIPT = "shell-path", "script"  # kinds
_SHELLS = (None, "", "sh", "bash", "zsh", "fish", "shell", "console", "shell-session", "powershell", "pwsh", "text")
_LINE = re.compile(rb"(?m)[ \t]*+(?:[$>] )?((?:[^\s#]\S*+|[ \t]++|(?<=\\)\r?\n)*+).*")
_COMMAND = re.compile(rb"[^;&|]++")
_WORD = re.compile(rb"""\(*+["']?(\S+?)["']?\)*+(?=\s|\Z)""")
_FOLDER = re.compile(r"(?![-/])[\w./@-]++")
_OPENING = re.compile(r"\w++=.*|sudo|time|env|corepack|uv|poetry|run")
_NAME = re.compile(r"\w[\w:./-]*+")
_LONGEST_LINE, _MOST_STEPS = 2000, 10

_TOOLS = ("npm", "pnpm", "yarn", "bun", "make", "just", "task")
_RUNS_A_SCRIPT = ("run", "run-script")
# Without `run`, these are the package manager's own, whatever the scripts are called.
_BUILT_IN = re.compile(
    "add|audit|bin|cache|ci|config|create|dedupe|deploy|dlx|docs|env|exec|fetch|global|help|i|import|info|init|install"
    "|licenses|link|list|login|ls|node|outdated|pack|patch|plugin|prune|publish|rebuild|remove|root|run|set|setup|store"
    "|unlink|up|update|upgrade|version|view|why|workspaces?|x"
)
_FOLDER_FLAGS = ("-C", "--dir", "--directory", "--prefix", "--cwd")
# Any other flag may choose another manifest.
_HARMLESS_FLAG = re.compile(r"-[skBn]|-j[0-9]*+|--silent")


class _Word(NamedTuple):
    text: str
    start: int
    end: int


class _Command(NamedTuple):
    words: Sequence[_Word]
    folders: Sequence[str] | None  # where each `cd` before it went; None after one that we can't follow


def needs_run(tool: str, script: str) -> bool:
    """Whether `TOOL SCRIPT` would do something else than run the script."""
    if tool == "npm":
        return script not in ("test", "start")
    if tool == "bun" and script in ("test", "build"):
        return True
    return tool in ("pnpm", "yarn", "bun") and _BUILT_IN.fullmatch(script) is not None


def read_shell_paths(data: bytes) -> list[Reference]:
    """The folder of each `cd`, and the paths after one. A form is the folders gone through, each after a NUL."""
    if not re.search(rb"\bcd[ \t]", data):
        return []
    from ascribe_hooks.formats.paths_in_text import paths_in

    data, places = with_line_feeds(data), list[Place]()
    cited = [path for path in paths_in(data) if not path.form and "#" not in path.text and path.text[0] not in "/~@"]
    for words, folders in _commands(data):
        form = "".join(f"\0{folder}" for folder in folders or ())
        if folders is not None and _folder_entered(words):
            places.append(Place(words[1].start, words[1].end, SHELL_PATH, f"cd{form}"))
        elif folders:
            first, last = (
                bisect_left(cited, at, key=lambda path: path.start) for at in (words[0].start, words[-1].end)
            )
            places += (Place(path.start, path.end, SHELL_PATH, form) for path in cited[first:last])
    return references_at(data, places)


def read_scripts(data: bytes) -> list[Reference]:
    """A form is the tool, with ` run` if that follows it, and then the folders gone through, each after a NUL."""
    if not re.search(rb"\b(?:npm|pnpm|yarn|bun|make|just|task)[ \t]", data):
        return []
    data = with_line_feeds(data)
    return references_at(data, (place for command in _commands(data) for place in _scripts(command)))


def _commands(data: bytes) -> Iterator[_Command]:
    for code in code_in(data):
        if code.language in _SHELLS:
            yield from _commands_in(data, code)


def _commands_in(data: bytes, code: Code) -> Iterator[_Command]:
    """A `cd` on a line of its own holds for the lines below. Any other holds for its line, or its subshell."""
    lasting: Sequence[str] | None = ()
    for line in _LINE.finditer(data, code.start, code.end):
        parts = list(_COMMAND.finditer(data, *line.span(1))) if len(line[1]) <= _LONGEST_LINE else []
        folders = lasting
        for part in parts:
            found = _WORD.finditer(data, *part.span())
            if not (words := [_Word(word[1].decode(errors="replace"), *word.span(1)) for word in found]):
                continue
            yield _Command(words, folders)
            if [word.text for word in words[:2]] == ["git", "clone"]:
                lasting = folders = None  # the next `cd` enters a repository, perhaps this one
            elif words[0].text == "cd":
                entered = _folder_entered(words)
                folders = () if folders is None else (*folders, entered)[-_MOST_STEPS:] if entered else None
                lasting = folders if len(parts) == 1 or lasting is None else lasting
            elif part[0].rstrip().endswith(b")") and b"(" not in part[0]:
                folders = lasting


def _folder_entered(words: Sequence[_Word]) -> str:
    return words[1].text if len(words) == 2 and words[0].text == "cd" and _FOLDER.fullmatch(words[1].text) else ""


def _scripts(command: _Command) -> Iterator[Place]:
    words = list(command.words)
    while words and _OPENING.fullmatch(words[0].text):
        del words[0]
    if not words or command.folders is None or (tool := words.pop(0).text) not in _TOOLS:
        return
    folders, names, run = list(command.folders), list[_Word](), ""
    # Only npm and make take flags of their own after the name.
    while words and words[0].text != "--" and (not names or tool in ("npm", "make")):
        word = words.pop(0)
        flag, _, value = word.text.partition("=")
        if flag in _FOLDER_FLAGS and (value or words):
            folders.append(value or words.pop(0).text)
        elif flag.startswith("-") and not _HARMLESS_FLAG.fullmatch(flag):
            return
        elif word.text in _RUNS_A_SCRIPT and tool in ("npm", "pnpm", "yarn", "bun") and not (run or names):
            run = " run"
        elif not flag.startswith("-") and "=" not in word.text:
            names.append(word)
    for name in names if tool == "make" else names[:1]:
        if _NAME.fullmatch(name.text) and (run or not needs_run(tool, name.text)):
            yield Place(name.start, name.end, SCRIPT, "\0".join([tool + run, *folders]))
