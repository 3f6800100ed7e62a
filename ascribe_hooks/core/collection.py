"""What every layout provides: a kind of collection, and the rules that it brings."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from ascribe_hooks.core.settings import CollectionSetting, RuleSetting
from ascribe_hooks.formats.markdown.page import Suppression
from ascribe_hooks.formats.readers import GLANCE, PAGE
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.model.references import UNVERIFIABLE, Heading, Reference, Resolution, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.repo.snapshot import Snapshot

if TYPE_CHECKING:
    from ascribe_hooks.core.change import Change
    from ascribe_hooks.core.state import State


class Link(NamedTuple):
    reference: Reference
    resolution: Resolution


class Collection:
    """A root and a layout, in one state of the repository."""

    layout: ClassVar[str]
    finds_by_name: ClassVar[bool] = False  # so that adding any file can change what a reference means

    def __init__(self, state: "State", setting: CollectionSetting) -> None:
        self.state, self.snapshot = state, state.snapshot
        self.setting, self.root = setting, setting.root
        self._links: dict[str, list[Link]] = {}

    # Which files are its own

    @staticmethod
    def roots(snapshot: Snapshot) -> Iterable[str]:
        """The folders in which this layout is recognised without settings."""
        return ()

    def claim(self, path: str) -> int | None:
        """How near its root is to a Markdown file that it would own, whether or not that exists."""
        return len(self.root) if paths.within(path, self.root) else None

    def is_page(self, path: str) -> bool:
        """Whether a file that it owns is checked and rewritten."""
        return True

    @property
    def personal_folder(self) -> str | None:
        """Where users keep files of their own, which are relinked and never checked."""
        return None

    def is_personal(self, path: str) -> bool:
        return False

    def folders(self) -> Iterable[str]:
        return [self.root]

    @cached_property
    def pages(self) -> list[str]:
        inside = {path for folder in self.folders() for path in self.snapshot.under(folder)}
        return sorted(path for path in inside if self.state.keeper(path) is self)

    def at(self, path: str) -> str:
        return paths.child(self.root, path)

    def inner(self, path: str) -> str:
        return paths.below(path, self.root)

    def affected(self, change: "Change") -> Iterable[str]:
        """Paths whose findings may differ, other than changed pages and pages that link to what changed."""
        return ()

    # References

    def prepare(self, pages: Sequence[str]) -> None:
        """Read in bulk what `references` will need."""
        self.state.prepare(GLANCE, pages)

    def references(self, file: File) -> Sequence[Reference]:
        return ()

    def resolve(self, path: str, reference: Reference) -> Resolution:
        """What a reference means if it stands in the file at `path`, which need not exist."""
        return UNVERIFIABLE

    def links(self, path: str) -> list[Link]:
        if path not in self._links:
            found = self.references(self.state.file(path))
            self._links[path] = [Link(reference, self.resolve(path, reference)) for reference in found]
        return self._links[path]

    def linked_paths(self, path: str) -> set[str]:
        """The paths that a page's references name, whether or not they exist."""
        return {link.resolution.target.path for link in self.links(path)}

    def generated_links(self, path: str) -> Sequence[Link]:
        """References that a tool wrote: `refs` lists them, and relink leaves them to that tool."""
        return ()

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        """Texts that may name the target, the nearest to the author's own first. The caller tries each."""
        return iter(())

    def written(self, file: File, reference: Reference, text: str) -> str:
        """What replaces the reference's span so that it reads as `text`."""
        return text

    def quote(self, file: File) -> str:
        """The words in its target that a file's reference is about, if it says."""
        return ""

    def quoted_line(self, target: Target, quote: str) -> int | None:
        """Where in a page or section the quote stands."""
        return None

    def deciding_files(self, reference: Reference, resolution: Resolution) -> set[str]:
        """The files whose text decides whether a reference resolves."""
        return {resolution.target.path}

    def renamed_anchor(self, old: "Collection", target: Target) -> str | None:
        """What became of a target's anchor that isn't a heading, if this layout can tell."""
        return None

    # Pages

    def outline(self, path: str) -> Sequence[Heading]:
        """The headings that its references see in a page, whoever owns that page."""
        return ()

    def unreadable(self, file: File) -> str:
        return self.state.why_unreadable(file.path) or file.facts(GLANCE).unreadable

    def suppressions(self, file: File) -> Sequence[Suppression]:
        return file.facts(PAGE).suppressions

    def rule_setting(self, rule: str) -> RuleSetting:
        """What the collection's own settings say about a rule."""
        return RuleSetting()


class Scope(NamedTuple):
    """What a rule is asked to judge. A rule about the whole collection looks past `pages`."""

    pages: Sequence[str]  # the collection's pages that may have changed their findings
    files: Sequence[File]  # the readable ones among them
    options: Mapping[str, int]
    change: "Change | None"  # set on both sides of a comparison
    before: "State | None"  # set on the newer side only


RuleFunction = Callable[[Any, Any], Iterable[Problem]]


class Rule(NamedTuple):
    name: str
    level: str
    check: RuleFunction  # its docstring is the rule's manual page
    options: Mapping[str, int]

    @property
    def manual(self) -> str:
        summary, _, rest = (self.check.__doc__ or "").partition("\n")
        return "\n".join([summary, *(line.removeprefix("    ") for line in rest.splitlines())]).strip()

    @property
    def summary(self) -> str:
        return self.manual.partition("\n")[0]


def rule(name: str, level: str, **options: int) -> Callable[[RuleFunction], Rule]:
    return lambda check: Rule(name, level, check, options)


class Layout(NamedTuple):
    collection: type[Collection]
    rules: Sequence[Rule]
