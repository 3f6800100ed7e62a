"""What a site generator adds to Markdown."""

from typing import NamedTuple


class Dialect(NamedTuple):
    """The features that a site's pages are read with. They combine freely."""

    mdx: bool = False  # imports, components and {expressions}; indentation is not code
    free_indentation: bool = False  # indentation is not code, as in Eleventy
    indented_blocks: bool = False  # Python-Markdown: its admonitions, tabs and definitions, and its looser syntax
    markdown_in_html: bool = False  # an HTML block with a `markdown` attribute
    containers: bool = False  # ::: tip
    attribute_lists: bool = False  # {#id}, {: .class #id } and {id="x"}
    comment_ids: bool = False  # ## Title <!-- #id -->
    myst: bool = False  # directives, roles and (label)=
    shortcodes: bool = False  # Hugo's
    liquid: bool = False  # Jekyll's and Eleventy's tags, and the like in Nunjucks and Jinja
    snippets: bool = False  # --8<--
    vitepress: bool = False  # <!--@include: -->, <<< and Vue components
    mdbook: bool = False  # {{#include}}

    @property
    def has_indented_code(self) -> bool:
        return not (self.mdx or self.free_indentation)

    @property
    def includes_parts(self) -> bool:
        """Whether an include can ask for some lines of a file."""
        return self.snippets or self.vitepress or self.mdbook or self.myst

    @property
    def is_kramdown(self) -> bool:
        """Only it and Python-Markdown read Markdown in HTML."""
        return self.markdown_in_html and not self.indented_blocks

    @property
    def name(self) -> str:
        return "+".join(feature for feature, is_on in self._asdict().items() if is_on)

    @staticmethod
    def named(name: str) -> "Dialect":
        return Dialect(**{feature: True for feature in name.split("+") if feature})
