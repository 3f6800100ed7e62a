"""The frontmatter of a SKILL.md, as far as the Agent Skills specification speaks of it."""

import re
from typing import NamedTuple

from ascribe_hooks.repo.facts import Reader
from ascribe_hooks.text.source import page_parts, with_line_feeds

_FIRST_LINE = 2  # after the opening `---`
# Claude Code's own manual writes `argument-hint: [file] [format]`, which isn't YAML.
_ARGUMENT_HINT = r"(?m)^argument-hint:[ \t]*+(?=\[[^\r\n]*\])[^\r\n]*+"


class Skill(NamedTuple):
    has_frontmatter: bool = False
    error: str = ""  # why it isn't YAML
    error_line: int = 1
    name: str = ""
    name_line: int = 1
    description_length: int = 0
    description_line: int = 1


SKILLS = Reader("skill", f"{__name__}:read_skill", Skill._make)


def read_skill(data: bytes) -> Skill:
    from ascribe_hooks.formats import yaml_nodes

    span, _ = page_parts(with_line_feeds(data))
    if span is None:
        return Skill()
    try:
        fields = yaml_nodes.parse(re.sub(_ARGUMENT_HINT, "", data[span[0] : span[1]].decode(errors="replace"))).by_key()
    except yaml_nodes.YamlError as error:
        return Skill(True, str(error), error.line + _FIRST_LINE)

    def text_and_line(key: str) -> tuple[str, int]:
        if (node := fields.get(key)) is None:
            return "", 1
        return "" if node.type == "null" else node.text.strip(), node.start[0] + _FIRST_LINE

    description, description_line = text_and_line("description")
    return Skill(True, "", 1, *text_and_line("name"), len(description), description_line)
