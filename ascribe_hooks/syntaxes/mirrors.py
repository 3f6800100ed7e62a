"""The web addresses under which a repository's files are shown, served or run. A new service is one row."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ascribe_hooks.model.fixes import Doubt


class Mirror(NamedTuple):
    """`opening` is a pattern for all between the scheme and the path, in which these stand for our own:

    <repository> is its address on any forge, <github> its owner and name on GitHub, and <branch> one that follows
    the work. A commit or a tag in place of the branch pins a URL, which is then left.
    """

    opening: str
    path: str = r"[^?#]*"
    folder: str = ""  # that the path is taken from
    shows_headings: bool = False
    doubt: Doubt | None = None


_VALUE = r"[^&#]+"
_QUERY = r"\?(?:[^#]*?[&;])?"  # up to any one of its keys; in HTML they follow `&amp;`
_SLASH = "(?:/|%2F)"
_BINDER = rf"mybinder\.org/v2/gh/<github>(?:\.git)?/<branch>/?{_QUERY}"
_WORKFLOW = r"[^/?#]+\.ya?ml(?![^/?#])"

MIRRORS = (
    Mirror(
        r"<repository>/(?:-/)?(?:blob|tree|raw|edit|blame|src(?:/branch)?)/<branch>(?:/|(?=[?#]))", shows_headings=True
    ),
    Mirror(r"<repository>/?(?=(?:\?(?!tab=(?!readme))[^#]*)?#)", shows_headings=True),
    Mirror(r"(?:raw\.githubusercontent\.com|media\.githubusercontent\.com/media|raw\.githack\.com)/<github>/<branch>/"),
    Mirror(r"(?:github\.dev|vscode\.dev/github)/<github>/blob/<branch>/"),
    Mirror(r"(?:colab\.research\.google\.com|studiolab\.sagemaker\.aws/import)/github/<github>/blob/<branch>/"),
    Mirror(r"nbviewer\.(?:jupyter\.|ipython\.)?org/(?:format/\w+/)?github/<github>/(?:blob|tree)/<branch>/"),
    Mirror(
        rf"kaggle\.com/(?:kernels|notebooks)/welcome{_QUERY}src=https://github\.com/<github>/blob/<branch>/", _VALUE
    ),
    Mirror(rf"{_BINDER}(?:labpath|filepath)={_SLASH}?", _VALUE),
    Mirror(
        rf"{_BINDER}urlpath={_SLASH}?(?:(?:(?:lab|doc){_SLASH})?tree|notebooks|voila{_SLASH}render){_SLASH}", _VALUE
    ),
    Mirror(r"\w+\.jsdelivr\.net/gh/<github>@<branch>/"),
    # This is the last release, if there is one, and that hasn't moved yet.
    Mirror(r"\w+\.jsdelivr\.net/gh/<github>(?:@latest)?/", doubt=Doubt.UNSEEN),
    Mirror(r"<repository>/actions/workflows/", _WORKFLOW, ".github/workflows"),
    Mirror(r"img\.shields\.io/github/actions/workflow/status/<github>/", _WORKFLOW, ".github/workflows"),
    Mirror(rf"<repository>/issues/new/?{_QUERY}template=", r"[^&#]+\.(?:md|ya?ml)", ".github/ISSUE_TEMPLATE"),
    Mirror(rf"<repository>/compare/[^?#]*{_QUERY}template=", _VALUE, ".github/PULL_REQUEST_TEMPLATE"),
)


def patterns_for(repositories: Iterable[str], branches: Iterable[str]) -> list[tuple[re.Pattern[str], Mirror]]:
    """Each matches a URL up to the end of its path, which is the group `path`."""
    on_github = (one.removeprefix("github.com/") for one in repositories if one.startswith("github.com/"))
    names = _one_of(repositories), _one_of(on_github), f"(?-i:{_one_of(branches)})"
    return [
        (re.compile(rf"(?i)https?://(?:www\.)?{_filled(row.opening, *names)}(?P<path>{row.path})"), row)
        for row in MIRRORS
    ]


def may_be_mirrored(url: str) -> bool:
    """Whether it is such an address of any repository. That is known without asking git which is ours."""
    openings = "|".join(row.opening for row in MIRRORS)
    anyones = _filled(openings, r"[^/]+/[^?#]+", r"[^/]+/[^/]+", r"[^?#]+")
    return re.match(rf"(?i)https?://(?:www\.)?(?:{anyones})", url) is not None


def _one_of(names: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(names))) or '(?!)'})"


def _filled(opening: str, repository: str, github: str, branch: str) -> str:
    opening = opening.replace("<repository>", repository).replace("<github>", github)
    return opening.replace("<branch>", f"(?:refs/heads/)?{branch}")
