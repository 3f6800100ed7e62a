"""Husky and lefthook write git's hooks anew, so a line added to those would be lost. Each has files for the user."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from ascribe_hooks.hooks import scripts
from ascribe_hooks.hooks.stages import STAGES
from ascribe_hooks.repo.git import from_disk

# Enough for commits, merges and rebases. The docs say what the other stages add.
_USUAL_STAGES = ("pre-commit", "post-merge", "post-rewrite")
_LEFTHOOK_FILES = [
    f"{stem}{local}.{suffix}"
    for local in ("", "-local")
    for stem in ("lefthook", ".lefthook", ".config/lefthook")
    for suffix in ("yml", "yaml", "toml", "json", "jsonc")
]


class Tool(NamedTuple):
    name: str
    calling: dict[str, str]  # for each stage at which it already runs us, the file that says so
    advice: list[str]


def text_of_file(place: str) -> str:
    """Empty for what is no file."""
    if not os.path.isfile(place):
        return ""
    with open(place, encoding="utf-8", errors="surrogateescape") as file:
        return file.read()


def in_charge(root: str, folder: str, hooks: Mapping[str, str]) -> Tool | None:
    """The tool that wrote the hooks in `folder`, given their texts."""
    if os.path.basename(folder) == "_" and os.path.isfile(os.path.join(folder, "h")):
        return _husky(root, os.path.dirname(folder))
    if any("call_lefthook" in text for text in hooks.values()):
        return _lefthook(root)
    return None


def _husky(root: str, folder: str) -> Tool:
    files = {stage: from_disk(os.path.relpath(os.path.join(folder, stage), root)) for stage in STAGES}
    calling = {
        stage: file
        for stage, file in files.items()
        if scripts.calls_us(text_of_file(os.path.join(folder, stage)), stage)
    }
    lines = [f"  to {files[stage]}: {scripts.line_to_add(stage)}" for stage in _USUAL_STAGES]
    return Tool("husky", calling, ["Add these lines, and make the files that don't exist:", *lines])


def _lefthook(root: str) -> Tool:
    texts = {name: text for name in _LEFTHOOK_FILES if (text := text_of_file(os.path.join(root, name)))}
    calling = {stage: name for stage in STAGES for name, text in texts.items() if scripts.calls_us(text, stage)}
    file = next(iter(texts), "lefthook.yml")
    advice = [f"Add these commands to {file}, beside any that it has for the same stage, then run `lefthook install`:"]
    for stage in _USUAL_STAGES:
        # `{0}` stands for git's arguments.
        call = f"ascribe-hooks hook {stage}" if stage == "pre-commit" else f"ascribe-hooks hook {stage} {{0}}"
        advice += [f"  {stage}:", "    commands:", "      ascribe:", f"        run: {call}"]
    return Tool("lefthook", calling, advice)
