"""Zensical, which has MkDocs's settings in TOML."""

from collections.abc import Iterable
from functools import cached_property

from ascribe_hooks.core.ways import Way
from ascribe_hooks.formats.literals.value import CALL, MAP, NOTHING, Value
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.repo import paths
from ascribe_hooks.sites.generators.mkdocs import MkDocs

# Those of its default extensions that bear on ids.
_DEFAULT_EXTENSIONS = ("attr_list", "pymdownx.emoji")


class Zensical(MkDocs):
    generator = "zensical"

    def settings_in(self, root: Value) -> Value:
        return root.at("project") if root.at("project").is_set else root

    @cached_property
    def _extensions(self) -> dict[str, Value]:
        listed = self.settings.at("markdown_extensions")
        if not listed.is_set:
            return dict.fromkeys(_DEFAULT_EXTENSIONS, NOTHING)
        found = super()._extensions
        # TOML makes a table of what comes before a dot.
        found |= {f"pymdownx.{entry.key}": entry for entry in listed.at("pymdownx").entries()}
        if (slugify := (toc := found.get("toc", NOTHING)).at("slugify")).kind == MAP:
            called = Value(CALL, slugify.at("object").text_or("pymdownx.slugs.slugify"), [slugify], "slugify")
            found["toc"] = toc._replace(children=[*toc.children, called])
        return found

    def ways(self, path: str, name: str, form: str) -> Iterable[Way]:
        """Unlike MkDocs, it reads raw HTML as it does Markdown."""
        return super().ways(path, name, forms.MARKDOWN if form in (forms.HTML_HREF, forms.HTML_SRC) else form)

    def url_ways(self, page: str, name: str) -> list[Way]:
        """A relative URL is from the page's folder, and not from its route."""
        return super().url_ways(paths.child(paths.parent(page), "index.md"), name)
