"""The slug function that MkDocs's settings choose."""

from functools import partial

from ascribe_hooks.formats.literals.value import CALL, MAP, NOTHING, Value
from ascribe_hooks.text import slugs

_LOWER_CASE_SLUGS = {"uslugify": "lower", "uslugify_cased": "none", "gfm": "lower-ascii"}


def slug_function(toc: Value) -> slugs.Slug | None:
    """None for one that we don't know."""
    separator, chosen = toc.at("separator").text_or("-"), toc.at("slugify")
    if not chosen.is_set:
        return partial(slugs.python_markdown_slug, separator=separator)
    module, _, name = chosen.text.rpartition(".")
    if chosen.kind != CALL:
        return None
    if module == "markdown.extensions.toc" and name in ("slugify", "slugify_unicode"):
        return partial(slugs.python_markdown_slug, separator=separator, keeps_unicode=name == "slugify_unicode")
    options = chosen.children[0].at("kwds") if chosen.children[0].kind == MAP else NOTHING
    case = options.at("case").text_or("none") if name == "slugify" else _LOWER_CASE_SLUGS.get(name)
    if module != "pymdownx.slugs" or case is None:
        return None
    return partial(slugs.pymdownx_slug, separator=separator, case=case, form=options.at("normalize").text_or("NFC"))
