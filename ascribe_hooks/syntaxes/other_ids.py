"""Folders whose site is built elsewhere, by a generator that spells ids in its own way. Their links show which."""

from collections import defaultdict
from functools import cache

from ascribe_hooks.core.state import State
from ascribe_hooks.model.references import Resolution
from ascribe_hooks.text import destinations
from ascribe_hooks.text.slugs import (
    Slug,
    blackfriday_slug,
    github_slug,
    plain_letters,
    python_markdown_slug,
    vitepress_slug,
)

_SLUGS = (python_markdown_slug, vitepress_slug, blackfriday_slug)
_FEWEST_IDS = 3  # fewer may be slips
_MOST_PAGES_READ = 300


def is_in_another_spelling(state: State, path: str, found: Resolution) -> bool:
    """Whether a fragment that GitHub wouldn't find is a heading's id as the links of its folder spell them."""
    folder, is_inside, _ = path.partition("/")
    if not (is_inside and found.target.path.startswith(f"{folder}/")):
        return False
    fragment = destinations.fold(found.fragment)
    titles = state.shared(_Habits).titles_in(found.target.path).get(plain_letters(fragment), ())
    fitting = (slug for slug in _SLUGS if fragment in map(slug, titles))
    # The present decides for earlier states too, so that a change in the count breaks no link.
    return any((state.present or state).shared(_Habits).is_used(folder, slug) for slug in fitting)


class _Habits:
    def __init__(self, state: State) -> None:
        self._state = state
        self.is_used, self.titles_in = cache(self._is_used), cache(self._titles_in)

    def _titles_in(self, page: str) -> dict[str, list[str]]:
        """By the letters that every spelling keeps."""
        found = defaultdict(list)
        for title in self._state.page(self._state.file(page)).titles:
            found[plain_letters(title.bare)].append(title.bare)
        return found

    def _is_used(self, folder: str, slug: Slug) -> bool:
        """Of the headings whose ids differ, most that have a link are linked in this spelling."""
        state = self._state
        chosen = state.pages_among(state.snapshot.under(folder))[:_MOST_PAGES_READ]
        pages = [state.page(state.file(path)) for path in chosen]
        written = (reference.text.partition("#")[2] for page in pages for reference in page.references)
        fragments = {destinations.fold(destinations.read(fragment)) for fragment in written} - {""}
        titles = {title.bare for page in pages for title in page.titles if not title.own_id}
        theirs, githubs = set(map(slug, titles)), set(map(github_slug, titles))
        in_theirs, in_githubs = len(fragments & (theirs - githubs)), len(fragments & (githubs - theirs))
        return in_theirs >= _FEWEST_IDS and in_theirs > 2 * in_githubs
