"""What knowledge bases share, and plain Markdown is spared."""

from collections.abc import Iterable, Iterator

from ascribe_hooks.core.agent_files import is_agent_file, skill_folder
from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.rule import Context, rule
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import Reader

SECRETS = Reader("secrets", "ascribe_hooks.text.secrets:find_secrets", list)


class KnowledgeBase(Collection):
    def entry_points(self) -> list[str]:
        """The pages from which links should reach every other, the main index first."""
        return []

    def may_be_orphan(self, path: str) -> bool:
        """The files that tell a reader or an agent about the knowledge base are found by their names."""
        inner = self.inner(path)
        if inner in ("log.md", "README.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md") or paths.has_dot_name(inner):
            return False
        skill = skill_folder(self.snapshot, path)
        return skill is None or paths.within(self.root, skill)

    def is_partly_read(self) -> bool:
        """Whether a partial clone couldn't fetch a page that was asked for, whose links may be the missing ones."""
        snapshot = self.snapshot
        return bool(snapshot.git and snapshot.git.skipped) and any(map(snapshot.is_skipped, snapshot.files))

    def unindexed(self) -> Iterable[tuple[str, str]]:
        """Each page that an index should list and doesn't, with that index."""
        return ()

    def searched_for_secrets(self, context: Context) -> list[str]:
        return [file.path for file in context.files]


@rule("secret-stored", "error")
def secret_stored(pages: Collection, context: Context) -> Iterator[Problem]:
    """A page holds a private key, a password, or a provider's token.

    Tokens of AWS, GitHub, GitLab, Slack, Stripe, OpenAI, Anthropic and Google are known by their shape.
    A password stands in a URL, or is a random-looking value of 12 characters or more for a name like `DB_PASSWORD`.
    The value is never printed. Variable names and placeholders are fine. In plain Markdown, only
    agents' files are searched.

    Passes: `postgres://app:$DB_PASSWORD@db/app`.
    """
    if isinstance(pages, KnowledgeBase):
        searched = pages.searched_for_secrets(context)
    else:
        searched = [file.path for file in context.files if is_agent_file(pages.snapshot, file.path)]
    for path, secrets in pages.state.prepare(SECRETS, searched).items():
        for line, kind, checksum in secrets:
            hint = "revoke it, then write where it is kept instead of its value"
            yield Problem(path, line, f"this line holds {kind}", f"{kind} {checksum}", hint)


@rule("page-unindexed", "warning")
def page_unindexed(pages: KnowledgeBase, context: Context) -> Iterator[Problem]:
    """An index that must list a page doesn't.

    In Hermes that is `index.md`, for every page. In MEM it is the `index.md` of `tasks/`,
    `troubleshooting/` or `archive/`, for the pages in that area. Reported on the page.
    """
    unindexed = list(pages.unindexed())
    if pages.is_partly_read():
        return
    for path, index in unindexed:
        yield Problem(path, 1, f"{index} has no entry for this page", subject="", also_about=(index,))
