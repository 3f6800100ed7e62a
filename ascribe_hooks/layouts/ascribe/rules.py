"""The memo rules."""

from collections.abc import Iterator
from functools import partial

from ascribe_hooks.core.collection import counterpart_in
from ascribe_hooks.core.references import links_of, references_of
from ascribe_hooks.core.rule import Context, Need, rule
from ascribe_hooks.layouts.ascribe.about import parse_about
from ascribe_hooks.layouts.ascribe.memo import MEMO, Memo
from ascribe_hooks.layouts.ascribe.project import Project
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.references import Link, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.text.similarity import did_you_mean

_UPDATE_THE_QUOTE = "check that the memo still holds, then update its quote"


def _memos(project: Project, context: Context) -> Iterator[tuple[str, Memo]]:
    return ((file.path, file.facts(MEMO)) for file in context.files if project.is_team_memo(file.path))


def placed_memos(project: Project, context: Context) -> Iterator[tuple[str, Memo, Link]]:
    """The memos that Ascribe tries to place: `about` parses, and no quote is on an entry."""
    for path, memo in _memos(project, context):
        if memo.about and not (memo.quote and parse_about(memo.about.text).prefix not in ("", "term")):
            yield path, memo, links_of(project, path)[0]


@rule("memo-invalid", "error", hook="memo-invalid")
def memo_invalid(project: Project, context: Context) -> Iterator[Problem]:
    """A file in `memos/` isn't a memo (Ascribe's ASC225).

    A memo starts with frontmatter that has `about`, may have `quote`, and has nothing else. Both are
    text. `about` is a page from the content root with an optional `#id`, or an entry such as
    `phrase:product`; only a page, a section or a term can be quoted.

    Fails: `about: ../install.md`. Passes: `about: install.md#install-agent`.
    """
    if project.memos_are_published:
        first = next(filter(project.content.is_source, project.snapshot.under(project.at("memos"))), None)
        if first:
            message = "`memos/` lies in the content root, so its files are published as pages and no memo is read"
            yield Problem(first, 1, message, hint="set `[project] content-root` to a folder beside it")
    for path, memo in _memos(project, context):
        if cause := project.state.why_unopened(path):
            yield Problem(path, 1, f"this memo {cause}")
            continue
        for line, fault in memo.faults:
            yield Problem(path, line, fault, subject=fault if memo.parses else "")


@rule("memo-detached", "warning", hook="memo-detached", repairable=True)
def memo_detached(project: Project, context: Context) -> Iterator[Problem]:
    """A memo's `about` names nothing (Ascribe's ASC226).

    The page, heading, term or entry is gone, or was never there. If it was renamed,
    `ascribe-hooks relink` points the memo at its new name.
    """
    for path, _, (reference, resolution) in placed_memos(project, context):
        if not resolution.dangling:
            continue
        about, content = parse_about(reference.text), project.content
        if about.prefix == "term":
            message = f"the glossary has no term `{about.name}`"
            hint = partial(did_you_mean, about.name, [heading.id for _, heading in content.terms()])
        elif about.prefix:
            message = f"ascribe.toml has no {about.prefix} `{about.name}`"
            hint = partial(did_you_mean, f"{about.prefix}:{about.name}", project.model.entries, 85)
        elif resolution.status is Status.NO_FILE:
            message = f"there is no page `{about.page}`"
            hint = partial(_near_page, project, about.page)
        else:
            ids = dict.fromkeys(heading.id for _, heading in content.headings(resolution.target.path))
            listed = f"its ids are: {', '.join(ids)}" if ids else "it has no headings"
            message, hint = f"{about.page} has no heading `{about.name}`; {listed}", None
        yield Problem(path, reference.line, message, reference.text, hint, reference, resolution.target)


def _near_page(project: Project, page: str) -> str | None:
    folder = project.model.content_root or ""
    pages = [paths.below(path, folder) for path in project.snapshot.under(folder) if project.content.is_source(path)]
    if not pages:
        return f"the content root, `{folder or '.'}`, holds no pages: see `[project] content-root` in ascribe.toml"
    return did_you_mean(page, pages, 80) or did_you_mean(f"{page}.md", pages, 100)


@rule("memo-outdated", "advice", hook="memo-detached")
def memo_outdated(project: Project, context: Context) -> Iterator[Problem]:
    """No block of the page or section holds the memo's `quote` (Ascribe's ASC227).

    The quote must lie within one paragraph, heading, table or code block, as written in the source.
    Letter case counts; runs of white space don't. `[checks]` in `ascribe.toml` sets the level.
    The finding shows the sentence that the quote most likely became, if one is near enough.
    """
    for path, memo, (reference, resolution) in placed_memos(project, context):
        target, content = resolution.target, project.content
        if not (memo.quote and resolution.found) or content.find_quote(target, memo.quote):
            continue
        if project.unreadable(project.state.file(target.path)):
            continue
        message = f"the quote is no longer in {reference.text}"
        if leaf := content.find_quote(Target(target.path), memo.quote):
            message += f"; it now stands {_section_round(project, target.path, leaf.line)}"
            yield Problem(path, memo.quote_line, message, memo.quote, _UPDATE_THE_QUOTE)
        else:
            yield Problem(path, memo.quote_line, message, memo.quote, partial(_reworded, project, target, memo.quote))


def _reworded(project: Project, target: Target, quote: str) -> str:
    from ascribe_hooks.layouts.ascribe.rewording import likely_rewording

    if sentence := likely_rewording(project.content, target, quote):
        return f'{target.path}:{sentence.line} now reads "{sentence.text}"; {_UPDATE_THE_QUOTE}'
    return _UPDATE_THE_QUOTE


def _section_round(project: Project, page: str, line: int) -> str:
    around = [heading.id for heading in project.content.outline(page) if heading.line <= line <= heading.last_line]
    return f"in another section, `#{around[-1]}`" if around else "above the first heading"


@rule("memo-long", "advice", hook="memo-detached", limit=2000)
def memo_long(project: Project, context: Context) -> Iterator[Problem]:
    """A memo's body has more than `limit` characters (Ascribe's ASC228).

    The body is trimmed and counted in code points; CRLF is two. `[checks]` in `ascribe.toml` sets
    the level and the limit.
    """
    limit = context.options["limit"]
    for path, memo in _memos(project, context):
        if memo.length > limit:
            message = f"the memo has {memo.length:,} characters, and the limit is {limit:,}"
            yield Problem(path, memo.about_line, message, "", "keep the reason, and link to the long story")


@rule("memo-touched", "advice", needs=[Need.BASELINE], hook="memo-detached")
def memo_touched(project: Project, context: Context) -> Iterator[Problem]:
    """A change edits what a memo is on, and not the memo.

    That is its quote's block; with no quote, its section; with no id, its page. Reported only against
    a baseline, at the first edited line, with the memo's path and never its text. A change that
    detaches or outdates the memo is reported as that instead.
    """
    old = context.before and counterpart_in(context.before, project)
    if not (context.change and isinstance(old, Project)):
        return
    for path, memo, (reference, resolution) in placed_memos(project, context):
        if path in context.change.paths and old.state.file(path).lines != project.state.file(path).lines:
            continue
        was = references_of(old).resolve(path, reference)
        if not (resolution.found and was.found) or resolution.target.anchor:
            continue
        _, old_lines = passage(old, was.target, memo.quote)
        first, lines = passage(project, resolution.target, memo.quote)
        if old_lines and lines and old_lines != lines:
            same = next((at for at, pair in enumerate(zip(old_lines, lines, strict=False)) if pair[0] != pair[1]), None)
            edited = min(len(old_lines), len(lines) - 1) if same is None else same
            edited = next((at for at in range(edited, len(lines)) if lines[at]), edited)
            message = f"this edits what {path} is about"
            yield Problem(
                resolution.target.path,
                first + edited,
                message,
                path,
                "read the memo, and update it if it no longer holds",
            )


def passage(project: Project, target: Target, quote: str) -> tuple[int, list[str]]:
    """The first line's number and the lines of what a memo is on; no lines if its quote is gone."""
    lines = project.state.file(target.path).lines
    first, last = 1, len(lines)
    if quote:
        leaf = project.content.find_quote(target, quote)
        first, last = (leaf.line, leaf.last_line) if leaf else (1, 0)
    elif target.heading is not None:
        heading = project.content.outline(target.path)[target.heading]
        first, last = heading.line, heading.last_line
    found = [line.rstrip() for line in lines[first - 1 : last]]
    while found and not found[-1]:
        found.pop()
    return first, found
