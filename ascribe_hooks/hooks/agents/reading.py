"""The memos about a file, and the knowledge pages that cite it. An agent asks at every read, so little is parsed."""

from collections.abc import Iterator

from ascribe_hooks.core.agent_files import agent_files
from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.references import References
from ascribe_hooks.core.state import State
from ascribe_hooks.core.syntax import Role
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.references import Reference
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File, Reader
from ascribe_hooks.repo.repository import Repository
from ascribe_hooks.text.destinations import fold, percent_decode

_FILE_NAMES = Reader("file-names", "ascribe_hooks.formats.file_names:read_file_names", str)


def _bases(state: State) -> list[Collection]:
    return [collection for collection in state.collections if collection.layout != state.catalog.plain_layout]


def has_memos(state: State) -> bool:
    return any(syntax.role is Role.ABOUT for base in _bases(state) for syntax in base.references.syntaxes.values())


def worth_reading(repository: Repository, state: State, path: str) -> Iterator[str]:
    """A line for each. None quotes a page, since its text is not the user's own instruction."""
    bases = _bases(state)
    memos = dict(memo for base in bases for memo in _memos_about(repository, base, path))
    yield from (f"{memo} is a memo about {about}" for memo, about in memos.items())
    # The pages of one knowledge base link to each other everywhere.
    others = (base for base in bases if not (is_page(path) and base is state.owner(path)))
    pages = sorted({*agent_files(state.snapshot), *(page for base in others for page in base.pages)} - {path, *memos})
    state.prepare(_FILE_NAMES, pages)
    name = fold(paths.name(path))
    for file in map(state.file, pages):
        if f"/{name}/" in file.facts(_FILE_NAMES) and (line := _line_that_cites(state, file, path)):
            yield f"{file.path} cites {path}, on line {line}"


def _memos_about(repository: Repository, base: Collection, path: str) -> Iterator[tuple[str, str]]:
    stem = fold(paths.stem(path))
    for syntax in (syntax for syntax in base.references.syntaxes.values() if syntax.role is Role.ABOUT):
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


def _line_that_cites(state: State, file: File, path: str) -> int | None:
    owner, name = state.owner(file.path), fold(paths.name(path))
    if not state.is_checked(file.path) or owner.records_the_past(file.path):
        return None
    references = owner.references
    for reference in _on_lines_with(name, references, file):
        if references.syntax(reference).role is not Role.SCOPE and name in fold(percent_decode(reference.text)):
            found = references.resolve(file.path, reference)
            if found.found and found.target.path == path:
                return reference.line
    return None


def _on_lines_with(name: str, references: References, file: File) -> Iterator[Reference]:
    """A superset. Cited paths come last, since they cost the most."""
    yield from references.find(file)
    yield from references.find_loose(file, lambda line: name in line)
