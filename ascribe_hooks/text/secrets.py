"""Credentials whose shape, or whose name and shape together, leave no doubt."""

import re
import zlib
from collections.abc import Iterator

from ascribe_hooks.text.source import Locator, with_line_feeds

_TOKENS = {
    "an AWS access key": r"(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    "a GitHub token": r"gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{50,}",
    "a GitLab token": r"glpat-[\w-]{20,}",
    "a Slack token": r"xox[abeprs]-[0-9]{8,}-[A-Za-z0-9-]{10,}|hooks\.slack\.com/services/T\w+/B\w+/\w{20,}",
    "a Stripe key": r"[sr]k_live_[A-Za-z0-9]{20,}",
    "an Anthropic key": r"sk-ant-[a-z]+[0-9]*-[\w-]{32,}",
    "an OpenAI key": r"sk-(?:proj|svcacct|admin)-[\w-]{40,}|sk-[A-Za-z0-9]{48}\b",
    "a Google API key": r"AIza[\w-]{35}(?![\w-])",
}
_TOKEN = re.compile(r"(?<![\w-])(?:" + "|".join(f"({pattern})" for pattern in _TOKENS.values()) + ")", re.ASCII)
_TOKEN_SIGNS = ("AKIA", "ASIA", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "_pat_", "glpat", "xox", ".slack.", "k_live_")
_URL_PASSWORD = re.compile(r"://([^\s/:@]{0,200}+):([^\s/@]{1,200}+)@[\w\[]")
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\s>]|\\n|[\w-]+: [^\n]*+){1,200}+([A-Za-z0-9+/=]{20,})"
)
_PLACEHOLDER = re.compile(
    r"example|placeholder|redacted|changeme|change[-_]me|your[-_]?[a-z]|dummy|sample|xxxx|\.\.\.|…|\*\*\*|0{8}",
    re.IGNORECASE,
)
# A variable, a slot, or a word that stands for the password.
_STAND_IN = re.compile(
    r"[$<{\[%(*].*|[A-Z]+(?:_[A-Z0-9]+)+|[A-Z]+|(?i:x+|[a-z_-]*(?:pass(?:word|wd)?|pwd?|secret|token|key)[0-9]{0,3}|test|bar)"
)
# It opens with the sign, which is found many times sooner than the name before it.
_GIVEN_VALUE = re.compile(
    r"""[=:](?!//)(?=[=>]?+[ \t*]*+["'`]?([\w+/!@#%^&*~.-]{12,500}+={0,2}+)(?![(\[{<$:=\x80-\xff]))""", re.ASCII
)
# A `token` in lower case is as often a parser's or a page's cursor.
_SECRET_NAME = (
    r"(?:(?i:pass(?:word|wd|phrase)|secret|(?:api|access|secret|private)[_-]?key|(?:api|access|auth|bot)[_-]?token)"
    r"""|_(?:TOKEN|PASS|PWD))["'`*]{0,2}[ \t]*+\Z"""
)
_MADE_UP = r"(?i)p.ssw.?rd|s.cr.t|test|demo|fake|\A0x|\A[./~%@&*]|\A[a-z_]+\.[a-z_]"
_LONGEST_RANDOM_RUN = 2.5  # on average; words make longer runs


def _looks_random(value: str) -> bool:
    letters, digits = (re.sub(others, "", value).lower() for others in ("[^A-Za-z]", "[^0-9]"))
    if not (letters and digits) or "abcd" in letters or "12345" in digits:
        return False
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+", value)
    is_mixed = len(letters + digits) <= _LONGEST_RANDOM_RUN * len(runs)
    return is_mixed and not (_PLACEHOLDER.search(value) or re.search(_MADE_UP, value))


def _matches(text: str) -> Iterator[tuple[int, int, str]]:
    for given in _GIVEN_VALUE.finditer(text):
        is_named = re.search(_SECRET_NAME, text[max(0, given.start() - 40) : given.start()])
        if is_named and _looks_random(given[1]) and not _TOKEN.search(given[1]):
            yield *given.span(1), "a password or key that is given to a name"
    if any(sign in text for sign in (*_TOKEN_SIGNS, "sk-", "AIza")):
        for token in _TOKEN.finditer(text):
            if token.lastindex and not _PLACEHOLDER.search(token[0]) and len(set(token[0][-16:])) > 3:
                yield *token.span(), list(_TOKENS)[token.lastindex - 1]
    for url in _URL_PASSWORD.finditer(text):
        if url[1] != url[2] and not _STAND_IN.fullmatch(url[2]) and not _PLACEHOLDER.search(url[2]):
            yield *url.span(2), "a password in a URL"
    for key in _PRIVATE_KEY.finditer(text):
        if not _PLACEHOLDER.search(key[1]):
            yield *key.span(), "a private key"


def find_secrets(data: bytes) -> list[tuple[int, str, int]]:
    """Each secret's line, its kind, and a short checksum that tells one from another."""
    # One character to a byte, so that offsets are the file's.
    data = with_line_feeds(data)
    lines = Locator(data)
    return [
        (lines.line(start), kind, zlib.crc32(data[start:end]) & 0xFFFF)
        for start, end, kind in sorted(_matches(data.decode("latin-1")))
    ]


def holds_secret(text: str) -> bool:
    return any(_matches(text))


def without_secrets(text: str) -> str:
    for secret in [text[start:end] for start, end, _ in _matches(text)]:
        text = text.replace(secret, "[secret]")
    return text
