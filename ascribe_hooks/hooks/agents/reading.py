"""The memos about a file, and the knowledge pages that cite it. An agent asks at every read, so little is parsed."""

from collections.abc import Iterator

from ascribe_hooks.core.agent_files import agent_files
from ascribe_hooks.core.collection import Collection, collections_of, is_checked, owner_of
from ascribe_hooks.core.references import references_of
from ascribe_hooks.core.state import State
from ascribe_hooks.core.syntax import Role
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.references import Reference
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File, Reader
from ascribe_hooks.repo.repository import Repository
from ascribe_hooks.text.destinations import fold, nfc, percent_decode

_FILE_NAMES = Reader("file-names", "ascribe_hooks.formats.file_names:read_file_names", str)


def _bases(state: State) -> list[Collection]:
    return [collection for collection in collections_of(state) if collection.layout != state.catalog.plain_layout]


def has_memos(state: State) -> bool:
    return any(syntax.role is Role.ABOUT for base in _bases(state) for syntax in references_of(base).syntaxes.values())


def worth_reading(repository: Repository, state: State, path: str) -> Iterator[str]:
    """A line for each. None quotes a page, since its text is not the user's own instruction."""
    bases = _bases(state)
    memos = dict(memo for base in bases for memo in _memos_about(repository, base, path))
    yield from (f"{memo} is a memo about {about}" for memo, about in memos.items())
    # The pages of one knowledge base link to each other everywhere.
    others = (base for base in bases if not (is_page(path) and base is owner_of(state, path)))
    pages = sorted({*agent_files(state.snapshot), *(page for base in others for page in base.pages)} - {path, *memos})
    state.prepare(_FILE_NAMES, pages)
    for page in pages:
        if line := _line_that_cites(state, page, path):
            yield f"{page} cites {path}, on line {line}"


def _memos_about(repository: Repository, base: Collection, path: str) -> Iterator[tuple[str, str]]:
    stem = fold(paths.stem(path))
    for syntax in (syntax for syntax in references_of(base).syntaxes.values() if syntax.role is Role.ABOUT):
        syntax.prepare(memos := list(filter(syntax.reads, base.pages)))
        for file in (*map(base.state.file, memos), *_personal_memos(repository, base)):
            for about in syntax.find(file):
                # A term or an entry is named without its file.
                if stem in fold(percent_decode(about.text)) or ":" in about.text:
                    found = syntax.resolve(file.path, about)
                    if found.target.path == path:
                        yield file.path, f"{path}#{found.fragment}" if found.found and found.fragment else path


def _personal_memos(repository: Repository, base: Collection) -> Iterator[File]:
    if base.personal_folder:
        files = repository.untracked_under(base.personal_folder)
        yield from (File(path, files.read_or_empty(path)) for path in sorted(files.files) if base.is_personal(path))


def _line_that_cites(state: State, page: str, path: str) -> int | None:
    rows = state.file(page).facts(_FILE_NAMES).split(f"\n{nfc(paths.name(path))}\t")[1:]
    if not rows or not is_checked(state, page) or owner_of(state, page).records_the_past(page):
        return None
    from ascribe_hooks.syntaxes.cited_paths import CitedPaths

    # It reads a link's destination well enough, and loading every syntax would add a fifth to the time.
    cited = CitedPaths(owner_of(state, page))
    for text, form, line in (row.partition("\n")[0].split("\t") for row in rows):
        found = cited.resolve(page, Reference(cited.kind, text, int(line), 1, 0, 0, form=form))
        if found.found and found.target.path == path:
            return int(line)
    return None
