"""Credentials whose shape leaves no doubt."""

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


def _matches(text: str) -> Iterator[tuple[int, int, str]]:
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
