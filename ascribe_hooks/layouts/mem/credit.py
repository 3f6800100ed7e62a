"""The commit-msg rule: a MEM project credits people, not AI agents."""

import re
from collections.abc import Iterator

from ascribe_hooks.core.rule import Context, Need, rule
from ascribe_hooks.layouts.mem.pages import Mem
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.text.source import split_lines

_AGENTS = (
    "copilot|chatgpt|gpt|codex|cursor|aider|openhands|windsurf|codeium|cline|opencode|tabnine|deepseek|qwen"
    "|amazon q|openai|anthropic"
)
_ALSO_PEOPLE = "claude|devin|jules|gemini|cody|junie|amp|kiro|goose"
_QUALIFIERS = (
    r"code|coder|coding|cli|ai|agent|assistant|assist|bot|swe|integration|connector|github|google|labs|developer"
    r"|opus|sonnet|haiku|pro|flash|mini|turbo|v?[0-9]\w*"
)
# Left uncompiled: every commit imports this module, and only its message needs them.
_AGENT_WORD = rf"\b(?:{_AGENTS}|{_ALSO_PEOPLE})\b"
_ONLY_AGENT_WORDS = rf"(?:(?:{_AGENTS}|{_ALSO_PEOPLE}|{_QUALIFIERS})(?: |\Z))++"
_AGENT_ADDRESS = r"no-?reply@(?:anthropic\.com|openai\.com|aider\.chat)|cursoragent@|(?:^|\+)copilot@"
_TRAILER = r"(?i)\s*+(?:[\w-]*-(?:by|with)|(?:co-?)?author)\s*:(.*)"
_GENERATED = (
    rf"(?i)\W*+(?:generated|written|created|made) (?:with|by|using) \W*(?:the |github |google )?"
    rf"(?:{_AGENTS}|{_ALSO_PEOPLE}|ai)\b(.*)"
)
_SCISSORS = r"\S -+ >8 -+"


def is_agent(identity: str) -> bool:
    name, _, address = identity.lower().partition("<")
    if re.search(_AGENT_ADDRESS, address):
        return True
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"\(.*\)|:\S+", "", name)))
    if not (re.search(_AGENT_WORD, words) and re.fullmatch(_ONLY_AGENT_WORDS, words)):
        return False
    # A bare "Claude" with an address of their own is a person.
    is_first_name = re.fullmatch(_ALSO_PEOPLE, words) is not None
    return (
        not is_first_name
        or not address
        or re.match(r"no-?reply@|.*\[bot\]|.*@(?:anthropic|ampcode)\.com", address) is not None
    )


def _credits_agent(line: str) -> bool:
    if trailer := re.match(_TRAILER, line):
        return is_agent(trailer[1])
    if generated := re.match(_GENERATED, line):
        next_word = re.match(r" ([A-Z]\w+)", generated[1])
        return not next_word or re.fullmatch(_ONLY_AGENT_WORDS, next_word[1].lower()) is not None  # else a surname
    return False


@rule("mem-agent-credit", "error", needs=[Need.MESSAGE], hook="mem-agent-credit")
def mem_agent_credit(mem: Mem, context: Context) -> Iterator[Problem]:
    """A commit credits an AI agent, in a repository whose MEM forbids it.

    Run by the commit-msg hook. With `agent_credit` false, which is the default, no trailer or
    "Generated with" line may name an agent. The author may never be one. A person is fine, even one
    called Claude.
    """
    if not (commit := context.commit):
        return
    hint = "if the user asked for it, commit with: SKIP=mem-agent-credit git commit"
    if is_agent(commit.author):
        yield Problem(commit.message_path, 1, f"the author, {commit.author}, is an AI agent", hint=hint)
    if mem.options.value("agent_credit"):
        return
    for number, line in enumerate(split_lines(commit.message), 1):
        if re.fullmatch(_SCISSORS, line):
            break
        if not line.startswith("#") and _credits_agent(line):
            message = f"`{line.strip()}` credits an AI agent, and `agent_credit` is false in {mem.at('MEM.config.md')}"
            yield Problem(commit.message_path, number, message, hint=hint)
