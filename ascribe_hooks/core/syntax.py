"""A syntax is one way of naming a target. Check, relink and `refs` all ask it, so none predicts another."""

from abc import ABC, abstractmethod
from collections.abc import Collection as Some
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from typing import ClassVar, NamedTuple

from ascribe_hooks.core import glance_search
from ascribe_hooks.core.change import Change
from ascribe_hooks.core.collection import Collection, is_for
from ascribe_hooks.core.outlines import Outlines
from ascribe_hooks.core.roles import Purpose
from ascribe_hooks.formats.table import is_page, is_prose
from ascribe_hooks.model.fixes import NO_DOUBT, Doubts
from ascribe_hooks.model.references import Link, Reference, Resolution, Target
from ascribe_hooks.repo.facts import File

IN_HTML, IN_YAML = "<!-- {} -->", "# {}"


class Role(Enum):
    """What a reference is for, which decides the rules that report it."""

    LINK = "a reader or a build follows it"
    CITATION = "it names a file in passing, as plain text"
    ABOUT = "it says what its whole file is about"
    SCOPE = "it says which files a rule is for"
    ECHO = "it repeats another reference, and only has to keep up with it"


class Search(NamedTuple):
    """Where to look for the references whose meaning a change may have altered."""

    targets: Some[str] = ()  # every reference to one of these
    reshaped: Some[str] = ()  # every reference to something inside one of these
    files: Some[str] = ()  # every reference in one of these
    everything: bool = False


class Syntax(ABC):
    """One instance serves one collection, in one state."""

    kind: ClassVar[str]  # the `kind` of its references; no two in a layout share one
    role: ClassVar[Role] = Role.LINK
    is_rewritten: ClassVar[bool] = True  # False: another tool writes these
    leads_to_sections: ClassVar[bool] = False  # one to a whole page may be pointed at a section instead

    def __init__(self, collection: Collection) -> None:
        self.collection, self.state, self.snapshot = collection, collection.state, collection.snapshot

    # Finding

    def reads(self, path: str) -> bool:
        """Whether a file of the collection may hold such references."""
        return is_page(path)

    def other_files(self) -> Iterable[str]:
        """The files that it reads and that aren't pages."""
        return ()

    def prepare(self, files: Sequence[str]) -> None:  # noqa: B027 - it is optional
        """Read in bulk what `find` will need."""

    @abstractmethod
    def find(self, file: File) -> Sequence[Reference]:
        """Its references in a file, in order."""

    def label(self, file: File, reference: Reference) -> bytes:
        """The words that stay with a reference when its destination is edited, such as a link's text."""
        return b""

    def quote(self, file: File) -> str:
        """The words in its target that the file's reference is about, if it says."""
        return ""

    # Resolving

    @abstractmethod
    def resolve(self, path: str, reference: Reference) -> Resolution:
        """What a reference means if it stands in the file at `path`, which need not exist."""

    def is_read_exactly(self, path: str, reference: Reference) -> bool:
        """Whether we can't be misreading it, however many references like it dangle."""
        return False

    @property
    def outlines(self) -> Outlines:
        """What the headings of its targets are positions in."""
        return self.state.shared(Outlines)

    # Spelling

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        """Texts that may name the target, the nearest to the author's own first. The caller resolves each."""
        return iter(())

    def written(self, file: File, reference: Reference, text: str) -> str:
        """What replaces the reference's span so that it reads as `text`."""
        return text

    def takes_url(self, reference: Reference) -> bool:
        """Whether a web address can stand in its place."""
        return False

    def doubts_about(self, file: File, reference: Reference) -> Doubts:
        """Those that any fix of the reference has."""
        return NO_DOUBT

    def probable_files(self, path: str, link: Link) -> Iterable[str]:
        """Files that a reference with no file may have meant, other than those whose path is nearly the missing one."""
        return ()

    def names_near(self, path: str, reference: Reference) -> Sequence[str]:
        """For a reference that has only a name, the real ones that are nearly it."""
        return ()

    # Searching

    def search(self, change: Change) -> Search:
        """A superset will do. Asked in both states of the change."""
        return Search(change.lost | change.replaced | change.new_pages, change.reshaped_pages)

    def words_for(self, path: str) -> set[str] | None:
        """Folded words, of which any reference to a file or folder holds one. None when unsure."""
        return glance_search.names_of(glance_search.places_of(self.state, path))

    def deciding_files(self, link: Link) -> set[str] | None:
        """The files whose presence or text decides whether a reference resolves. None when unsure."""
        return {link.resolution.target.path}

    # Reporting

    def shown(self, reference: Reference) -> str:
        return reference.text

    def hint(self, path: str, link: Link) -> str | None:
        """What a dangling reference may have meant."""
        return None

    def comment_form(self, path: str, reference: Reference) -> str:
        """How a comment is written on the reference's line, with {} for its text."""
        return self.state.format(path).comment if is_page(path) else IN_YAML


class ParsedSyntax(Syntax):
    """One whose references a page's format finds."""

    def prepare(self, files: Sequence[str]) -> None:
        self.state.prepare_linking_pages(files)

    def find(self, file: File) -> Sequence[Reference]:
        return self.state.written_references(file, self.kind)


class LooseSyntax(Syntax):
    """One whose references may stand in any text, and often name nothing of ours: a cited path, a URL.

    So one counts only if it named something and now doesn't. A full check never reads these, and a commit reads them
    only where a search for the names that it takes away finds some.
    """

    reads_whole_files: ClassVar[bool] = False  # other lines say what one of its references means

    def reads(self, path: str) -> bool:
        return not is_for(self.state, path, Purpose.TOOL_OUTPUT)

    @abstractmethod
    def search_terms(self) -> set[str]:
        """Texts of which any of its references holds one, in a file that isn't a page."""

    @abstractmethod
    def lost_words(self, change: Change) -> set[str]:
        """Folded texts, of which any reference that the change can have broken holds one. Asked of the older state."""

    def is_reference(self, file: File, link: Link) -> bool:
        """For a text that names something: False where it only looks like a reference. This may read the whole file."""
        from ascribe_hooks.formats.paths_in_text import is_joined_to_more

        if is_for(self.state, file.path, Purpose.SEALED):
            return False
        return is_prose(file.path) or not is_joined_to_more(file.data, link.reference)

    def is_worth_tracing(self, reference: Reference) -> bool:
        """False if history could at most give it a likely fix, so that only a run which makes those need look."""
        return True

    def named_paths(self, path: str, reference: Reference) -> set[str] | None:
        """For a quick look at history: the paths that it may have named, and after a `/` their endings."""
        return None

    @abstractmethod
    def doubts_since(self, old_file: File | None, file: File, link: Link) -> Doubts | None:
        """How far to trust that the text meant what `link` resolved to, when its file was `old_file`.

        None if it didn't: then nothing is said, and nothing is changed.
        """
