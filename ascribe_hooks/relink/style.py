"""Where a link can't show how its author would name a new target, the links round it do."""

import re
from collections import Counter
from collections.abc import Iterator

from ascribe_hooks.core.references import links_of, references_of
from ascribe_hooks.formats.table import is_page
from ascribe_hooks.model.references import Link, Target
from ascribe_hooks.relink.occurrence import Occurrence
from ascribe_hooks.repo import paths
from ascribe_hooks.sites.recognition import site_of
from ascribe_hooks.text import destinations

_MOST_PAGES_READ = 30
_ENDING = re.compile(r"(?:(?<![^/])(?:index|README|_index))?(?:\.[a-z]+|/)?\Z")


def example_for(occurrence: Occurrence, own: Link, target: Target) -> Link | None:
    """A link in the usual style, with this one's fragment. None if its own style will do.

    It won't for a link that had only a fragment, or for a route to a page that became an index or ceased to be one.
    """
    written, was = destinations.split(own.reference.text), own.resolution.target.path
    if own.reference.kind != "link" or not is_page(target.path) or target.path in (was, occurrence.file.path):
        return None
    if written.path and (is_page(written.path) or paths.is_index(was) == paths.is_index(target.path)):
        return None
    for links in _links_round(occurrence):
        alike = [link for link in links if _is_example(link, own, target)]
        if alike:
            ((usual, _),) = Counter(map(_style, alike)).most_common(1)
            reference, led = next(link for link in alike if _style(link) == usual)
            text = str(written._replace(path=destinations.split(reference.text).path))
            return Link(own.reference._replace(text=text), own.resolution._replace(start=led.start))
    return None


def _links_round(occurrence: Occurrence) -> Iterator[list[Link]]:
    """Those of its page, and then those of the nearest pages in its site."""
    owner, path = occurrence.owner, occurrence.file.path
    yield references_of(owner).links(occurrence.file)
    if site := site_of(owner.state, path):
        pages = [page for page in owner.pages if site_of(owner.state, page) is site]
        pages.sort(key=lambda page: paths.relative(page, paths.parent(path)).count("/"))
        yield [link for page in pages[:_MOST_PAGES_READ] for link in links_of(owner, page)]


def _is_example(link: Link, own: Link, target: Target) -> bool:
    reference, led = link
    name, own_name = (destinations.split(one.text).path for one in (reference, own.reference))
    if not (name and led.held and is_page(led.target.path)) or led.indirect or led.doubt:
        return False
    if (reference.kind, reference.form) != (own.reference.kind, own.reference.form):
        return False
    if own_name and (is_page(name) or name.startswith("/") != own_name.startswith("/")):
        return False
    return is_page(name) or paths.is_index(led.target.path) == paths.is_index(target.path)


def _style(link: Link) -> tuple[object, ...]:
    name = destinations.split(link.reference.text).path
    return link.resolution.start, name.startswith("/"), _ENDING.findall(name)[0]
