"""Slate pages, which name each other by key."""

import re
from collections.abc import Iterator

from ascribe_hooks.core.settings import RuleSetting
from ascribe_hooks.core.syntax import ParsedSyntax
from ascribe_hooks.layouts.knowledge import KnowledgeBase
from ascribe_hooks.layouts.slate.store import Store
from ascribe_hooks.model.references import UNVERIFIABLE, Link, Reference, Resolution, Start, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.repo.facts import File
from ascribe_hooks.syntaxes.file_links import link_text
from ascribe_hooks.text.destinations import unescape
from ascribe_hooks.text.similarity import did_you_mean


class Slate(KnowledgeBase):
    @property
    def store(self) -> Store | None:
        return self.snapshot if isinstance(self.snapshot, Store) else None

    def key(self, path: str) -> str:
        return self.inner(path).removesuffix(".md")

    def shown_path(self, path: str) -> str:
        return self.key(path) if self.store else path

    def rule_setting(self, rule: str) -> RuleSetting:
        if rule == "slate-page-long" and self.store and self.store.page_limit:
            return RuleSetting(options={"limit": self.store.page_limit})
        return RuleSetting()


class KeyLinks(ParsedSyntax):
    """Markdown links whose destination is a page's key."""

    kind = "link"
    collection: Slate

    def label(self, file: File, reference: Reference) -> bytes:
        return link_text(file, reference)

    def _homes(self, path: str) -> dict[str, str]:
        """The folders in which a link is looked for, in order."""
        return {"subpage": path.removesuffix(".md"), "sibling": paths.parent(path), "key": self.collection.root}

    def resolve(self, path: str, reference: Reference) -> Resolution:
        name = unescape(reference.text).removesuffix(".md")
        if name.startswith(("#", "/")):
            return UNVERIFIABLE
        for start, folder in self._homes(path).items():
            if self.snapshot.is_file(page := paths.child(folder, f"{name}.md")):
                return Resolution(Status.FOUND, Target(page), start=Start(start))
        return Resolution(Status.NO_FILE, Target(self.collection.at(f"{name}.md")))

    def hint(self, path: str, link: Link) -> str | None:
        slate = self.collection
        keys, wanted = [slate.key(page) for page in slate.pages], slate.key(link.resolution.target.path)
        if any(key.startswith(f"{wanted}/") for key in keys):
            return f"`{wanted}` has subpages, and no page of its own"
        if re.search(r"\A\.\.?/|[#%]|\.\w+(?::\d+)?\Z", wanted):
            return "a link names a page by its exact key; write a file's path in a code span"
        return did_you_mean(wanted, {*keys, *map(paths.name, keys)}, least=80)

    def spellings(self, path: str, reference: Reference, was: Resolution, target: Target) -> Iterator[str]:
        yield reference.text
        homes = self._homes(path)
        for folder in (homes.get(was.start.way, self.collection.root), *homes.values()):
            if paths.within(target.path, folder):
                name = paths.below(target.path, folder).removesuffix("" if reference.text.endswith(".md") else ".md")
                yield re.sub(r"[()<>\\]", r"\\\g<0>", name)

    def written(self, file: File, reference: Reference, text: str) -> str:
        # Keys aren't percent-decoded, so brackets are the only way to write a space.
        return f"<{text}>" if " " in text and not reference.quoting else text
