"""A page as its site builds it: with what it includes, and with every id."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ascribe_hooks.core.state import State
from ascribe_hooks.core.ways import look_up
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.formats.markdown.page import ANYTHING, Include, Page, Title, Unseen
from ascribe_hooks.formats.table import is_page, page_format
from ascribe_hooks.model.references import Reference, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.sites.parts import lines_brought
from ascribe_hooks.sites.recognition import site_of
from ascribe_hooks.sites.site import Site
from ascribe_hooks.text.destinations import fold
from ascribe_hooks.text.typos import is_typo

_MOST_INCLUDES = 500  # in one page, at any depth
COMPONENT_SUFFIXES = (".vue", ".astro", ".jsx", ".tsx", ".js", ".html")
# An id, a heading, another component, or content from elsewhere.
_MAY_MAKE_IDS = (
    r"\b(?:id|name)=|<h[1-6]|<[A-Z]|(?m:^#+ )|v-html|set:html|InnerHTML|partial|readFile|GetPage|resources\.|\.Content"
)
_HTML_ID = r"""\sid=["']?([\w:.-]++)"""
_ANYTHING_UNSEEN = Unseen("include", "\0")


class Placed(NamedTuple):
    title: Title
    target: Target
    numbered_with: str  # an imported page numbers its repeats apart from the page that it stands in


class BuiltPage:
    def __init__(self, site: Site, path: str) -> None:
        self.site, self.path, self._state = site, path, site.state
        self._others: dict[str, Target] = {}
        self._unseen: set[Unseen] = set()
        self.files = [path]
        self.headings = list(self._read(path, None, path, (path,)))
        self.written: dict[Target, str] = {}  # the id to write for each heading
        self.targets: dict[str, Target] = {}  # by folded id
        self._give_ids()

    def _facts(self, path: str) -> Page:
        """A file is read as its host is, unless its site or its language says otherwise."""
        state, read_as = self._state, self._state.format(self.path)
        if is_page(path) and (site_of(state, path) or state.format(path).language != read_as.language):
            read_as = page_format(path, (site_of(state, path) or self.site).dialect(path)) or read_as
        return state.file(path).facts(read_as.page)

    def _read(self, path: str, lines: range | None, numbered_with: str, chain: tuple[str, ...]) -> Iterator[Placed]:
        state = self._state
        facts = self._facts(path)
        own_ids = {title.own_id for title in facts.titles}
        names = (name for name in (*facts.anchors, *(label.name for label in facts.labels)) if name not in own_ids)
        for name in names:
            target = Target(path if is_page(path) else self.path, anchor=fold(name))
            self._others |= {fold(name): target, fold(self.site.ids.label_id(name)): target}
        references = {reference.start: reference for reference in facts.references} if facts.includes else {}
        imported = {include.name for include in facts.includes if is_page(references[include.start].text)}
        self._unseen.update(unseen for unseen in facts.unseen if not unseen.name or unseen.name not in imported)
        # A file outside the site has an outline of its own, in another dialect.
        own_titles = state.page(state.file(path)).titles if is_page(path) else ()
        positions = {title.line: at for at, title in enumerate(own_titles)}
        brought = [include for include in facts.includes if include.line and not include.as_code]
        items: list[tuple[int, Title | Include]] = [*enumerate(facts.titles), *enumerate(brought)]
        for at, item in sorted(items, key=lambda pair: pair[1].line):
            if lines is not None and item.line not in lines:
                continue
            if isinstance(item, Include):
                yield from self._include(path, references[item.start], item, numbered_with, chain)
                continue
            position = at if own_titles is facts.titles else positions.get(item.line)
            target = Target(self.path, anchor=f"{path} {at}") if position is None else Target(path, position)
            yield Placed(self.site.ids.as_read(item), target, numbered_with)
            if item.own_id and position is not None:
                self._others.setdefault(fold(item.own_id), target)  # a plugin that we don't see may read it

    def _include(
        self, path: str, reference: Reference, include: Include, numbered_with: str, chain: tuple[str, ...]
    ) -> Iterator[Placed]:
        is_import = reference.form == forms.IMPORT
        if is_import and not is_page(reference.text):
            return
        seen_from = self.path if reference.form == forms.MYST_INCLUDE else path
        found = look_up(self.site.ways(seen_from, reference.text, reference.form), reference.text)
        file = found.target.path
        if found.dangling and reference.form == forms.MYST_INCLUDE:
            # The include gets a finding. The labels that it is meant to bring shouldn't each get another.
            namesakes = self._state.snapshot.named(paths.name(file))
            found, file = (found._replace(status=Status.FOUND), namesakes[0]) if len(namesakes) == 1 else (found, file)
        if not (found.found and self._state.snapshot.is_file(file)) or len(self.files) > _MOST_INCLUDES:
            self._unseen.add(_ANYTHING_UNSEEN)
        elif file not in chain:
            self.files.append(file)
            lines = lines_brought(reference.form, include.part, self._state.file(file).lines) if include.part else None
            yield from self._read(file, lines, file if is_import else numbered_with, (*chain, file))

    def _give_ids(self) -> None:
        ids = self.site.ids
        groups: dict[str, list[Placed]] = {}
        for placed in self.headings:
            groups.setdefault(placed.numbered_with, []).append(placed)
        for group in groups.values():
            titles = [placed.title for placed in group]
            readings = [ids.preferred(titles)] if ids.preferred else []
            readings += [ids.of(titles), *(more(titles) for more in ids.also)]
            for reading in readings:
                for placed, name in zip(group, reading, strict=True):
                    target = placed.target._replace(anchor=fold(name)) if placed.target.anchor else placed.target
                    self.written[target] = self.written.get(target) or name
                    self.targets.setdefault(fold(name), target)
        self.targets |= {name: target for name, target in self._others.items() if name not in self.targets}

    def id_of(self, heading: Target) -> str | None:
        """None if the heading isn't in this page, or has no id."""
        return self.written.get(heading) or None

    def is_certain(self, heading: Target) -> bool:
        return all(self.site.ids.is_certain(one.title) for one in self.headings if one.target == heading)

    def find(self, fragment: str) -> Target | None:
        ids = self.site.ids
        if target := self.targets.get(fold(fragment)) or self.targets.get(fold(ids.read_fragment(fragment))):
            return target
        if ids.is_assumed:
            alike = {target for name, target in self.targets.items() if _letters(name) == _letters(fold(fragment))}
            return Target(self.path) if len(alike) > 1 else next(iter(alike), None)  # of several, we can't say which
        return Target(self.path) if re.fullmatch(ids.built_in, fold(fragment)) else None

    def may_have(self, fragment: str) -> bool:
        """Whether something that we can't see may give the page an id."""
        site, name = self.site, fold(fragment)
        if not site.ids.is_known:
            return True
        makers = {unseen.kind for unseen in self._unseen if self._may_make(unseen, name)}
        # The names in code are often nearly alike, so there a near miss says nothing.
        if makers and ("mkdocstrings" in makers or not self.is_typo(fragment)):
            return True
        computed = (_letters(self.written.get(one.target, "")) for one in self.headings if one.title.computed)
        if any(known[:4] in _letters(name) for known in computed):
            return True
        if (may_add := site.ids.may_add) and any(may_add(file, name) for file in self.files):
            return True
        return name in self._state.shared(BuiltPages).template_ids(site)

    def is_typo(self, fragment: str) -> bool:
        return self.site.ids.is_known and is_typo(fold(fragment), self.targets)

    def _may_make(self, unseen: Unseen, name: str) -> bool:
        if not self.site.ids.may_make(unseen, name):
            return False
        return unseen.kind not in ("component", "shortcode") or may_make_ids(self._state, unseen.name)


def may_make_ids(state: State, component: str) -> bool:
    """A component or a shortcode whose source is here, and plainly has no id and no heading, makes none."""
    named = (path for suffix in COMPONENT_SUFFIXES for path in state.snapshot.named(component + suffix))
    sources = [state.file(path).text for path in named]
    return not sources or any(re.search(_MAY_MAKE_IDS, source) for source in sources)


def _letters(name: str) -> str:
    return re.sub(r"[\W_]+", "", name)


class BuiltPages:
    """Get it with `state.shared(BuiltPages)`."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._pages: dict[tuple[Site, str], BuiltPage] = {}
        self._hosts: dict[str, list[str]] = {}
        self._template_ids: dict[Site, set[str]] = {}

    def page(self, site: Site, path: str) -> BuiltPage:
        if (site, path) not in self._pages:
            self._pages[site, path] = BuiltPage(site, path)
        return self._pages[site, path]

    def template_ids(self, site: Site) -> set[str]:
        if site not in self._template_ids:
            texts = (self._state.file(path).text for path in site.ids.templates if path.endswith(".html"))
            self._template_ids[site] = {fold(name) for text in texts for name in re.findall(_HTML_ID, text)}
        return self._template_ids[site]

    @cached_property
    def _including(self) -> dict[str, str]:
        """The pages that may include something, with what they mention."""
        state = self._state
        glances = state.glances(page for page in state.pages if site_of(state, page))
        return {page: glance.mentions for page, glance in glances.items() if glance.may_include}

    def hosts(self, path: str) -> list[str]:
        """The pages that include a page, however indirectly."""
        if path not in self._hosts:
            found = [path]
            for included in found:
                found += [page for page in self._direct_hosts(included) if page not in found]
            self._hosts[path] = found[1:]
        return self._hosts[path]

    def _direct_hosts(self, path: str) -> Iterator[str]:
        name = fold(paths.name(path))
        for page, mentions in self._including.items():
            is_mentioned = name in mentions or mentions == ANYTHING
            if is_mentioned and (site := site_of(self._state, page)) and path in self.page(site, page).files[1:]:
                yield page
