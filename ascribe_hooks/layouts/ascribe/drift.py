"""The review rule about a memo whose section was rewritten under it."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ascribe_hooks.core.collection import owner_of
from ascribe_hooks.core.references import references_of
from ascribe_hooks.core.rule import Context, Need, rule
from ascribe_hooks.layouts.ascribe.memo import MEMO
from ascribe_hooks.layouts.ascribe.project import Project
from ascribe_hooks.layouts.ascribe.rules import passage
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.references import Reference, Target
from ascribe_hooks.text.similarity import words

if TYPE_CHECKING:
    from ascribe_hooks.core.past import Past, Version

_COMMITS_NAMED = 3


@rule("memo-drifted", "advice", needs=[Need.HISTORY], hook=None, rank=4)
def memo_drifted(project: Project, context: Context) -> Iterator[Problem]:
    """Over half of the section under an Ascribe memo was rewritten since the memo last changed.

    That is the share of the section's words of then that it no longer has.
    """
    if not (past := context.past):
        return
    for path in project.memos:
        about = project.state.file(path).facts(MEMO).about
        if not (about and (now := references_of(project).resolve(path, about)).found) or now.target.anchor:
            continue
        last = _last_thought(project, past, path, now.target)
        if not (last and (later := past.since(now.target.path, last))):
            continue
        then = _words_then(past, last)
        lost = (then - _words_under(project, now.target)).total()
        if 2 * lost > then.total():
            message = f"{lost / then.total():.0%} of {about.text} was rewritten since this memo last changed, in {last}"
            hint = f"the page changed in {', '.join(map(str, later[:_COMMITS_NAMED]))}; check that the memo still holds"
            yield Problem(path, about.line, message, hint=hint)


def _about_in(past: "Past", version: "Version") -> Reference | None:
    return MEMO.parse(past.text(version.edit.blob).encode()).about


def _last_thought(project: Project, past: "Past", path: str, target: Target) -> "Version | None":
    """The memo's last change. Following a rename is none, and pointing it at another section is one."""
    if not (last := past.last_change(path)):
        return None
    newer = None
    for version in past.versions(path):
        about = _about_in(past, version)
        if about and (meant := references_of(project).resolve(path, about)).found and meant.target != target:
            return newer
        if version == last:
            break
        newer = version
    return last


def _words_then(past: "Past", version: "Version") -> Counter[str]:
    """The words of what one version of a memo was about, in its own commit."""
    path, about = version.edit.path, _about_in(past, version)
    old = owner_of(past.state_at(version.commit.id), path)
    if about and isinstance(old, Project) and (was := references_of(old).resolve(path, about)).found:
        return _words_under(old, was.target)
    return Counter()


def _words_under(project: Project, target: Target) -> Counter[str]:
    _, lines = passage(project, target, "")
    body = lines if target.heading is None else lines[1:]
    return Counter(words("\n".join(body)))
