"""Jupyter Book 1, which is Sphinx with its settings in `_config.yml` and its contents in `_toc.yml`."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from ascribe_hooks.formats.literals.value import LIST, MAP, TEXT, Value, merged
from ascribe_hooks.formats.markdown import forms
from ascribe_hooks.sites.generators.sphinx import Sphinx
from ascribe_hooks.sites.redirects import Table
from ascribe_hooks.sites.site import Entry, Navigation

_EXTENSIONS = ("myst_nb", "sphinx.ext.intersphinx", "sphinx_design")


def _texts(key: str, texts: Iterable[str]) -> Value:
    return Value(LIST, children=[Value(TEXT, text) for text in texts], key=key)


class JupyterBook(Sphinx):
    generator = "jupyter-book"

    @cached_property
    def _contents_path(self) -> str:
        return self.inside("_toc.yml")

    def is_recognised(self) -> bool:
        contents = self.literals(self._contents_path)
        return bool(contents.problem) or any(value.key in ("root", "file") for value in contents.root.walk())

    def own_files(self) -> Iterable[str]:
        return [self.settings_path, self._contents_path]

    @cached_property
    def settings(self) -> Value:
        """As a `conf.py` would have them."""
        book = self.literals(self.settings_path).root
        local = [entry.key for entry in book.at("sphinx", "local_extensions").entries()]
        repository = book.at("repository", "url")._replace(key="repository_url")
        translated = [
            _texts("extensions", [*_EXTENSIONS, *book.at("sphinx", "extra_extensions").texts(), *local]),
            _texts("html_static_path", ["_static"]),
            book.at("exclude_patterns"),
            book.at("html", "baseurl")._replace(key="html_baseurl"),
            Value(MAP, children=[repository], key="html_theme_options"),
        ]
        return merged([Value(MAP, children=translated), book.at("sphinx", "config")])

    def redirect_tables(self, page: str) -> Iterator[Table]:
        """Sphinx's are read, but their place in `_config.yml` is another."""
        return iter(())

    @cached_property
    def navigation(self) -> Navigation:
        return Navigation(self._book_entries, keys=("chapters", "parts", "sections", "subtrees", "entries", "title"))

    def _book_entries(self, path: str, root: Value) -> Iterator[Entry]:
        if path == self._contents_path:
            return (Entry(value, forms.TOCTREE) for value in root.walk() if value.key in ("root", "file"))
        images = (root.at("logo"), root.at("html", "favicon"))
        return (Entry(image, forms.IMAGE_DIRECTIVE, is_sure=False) for image in images)
