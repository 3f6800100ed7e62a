"""The review rule about a memo whose section was rewritten under it."""

from collections import Counter
from collections.abc import Iterator

from ascribe_hooks.core.rule import Context, Need, rule
from ascribe_hooks.layouts.ascribe.memo import MEMO
from ascribe_hooks.layouts.ascribe.project import Project
from ascribe_hooks.layouts.ascribe.rules import passage
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.references import Target
from ascribe_hooks.text.similarity import words

_COMMITS_NAMED = 3


@rule("memo-drifted", "advice", needs=[Need.HISTORY], hook=None, rank=4)
def memo_drifted(project: Project, context: Context) -> Iterator[Problem]:
    """Over half of the section under an Ascribe memo was rewritten since the memo last changed.

    That is the share of the section's words of then that it no longer has.
    """
    if not (past := context.past):
        return
    for path in project.memos:
        about, last = project.state.file(path).facts(MEMO).about, past.last_change(path)
        if not (about and last and (now := project.references.resolve(path, about)).found):
            continue
        if now.target.anchor or not (later := past.since(now.target.path, last)):
            continue
        old = past.state_at(last.commit.id).owner(last.edit.path)
        if not (isinstance(old, Project) and (was := old.references.resolve(last.edit.path, about)).found):
            continue
        then = _words_under(old, was.target)
        lost = (then - _words_under(project, now.target)).total()
        if 2 * lost > then.total():
            message = f"{lost / then.total():.0%} of {about.text} was rewritten since this memo last changed, in {last}"
            hint = f"the page changed in {', '.join(map(str, later[:_COMMITS_NAMED]))}; check that the memo still holds"
            yield Problem(path, about.line, message, hint=hint)


def _words_under(project: Project, target: Target) -> Counter[str]:
    _, lines = passage(project, target, "")
    body = lines if target.heading is None else lines[1:]
    return Counter(words("\n".join(body)))
