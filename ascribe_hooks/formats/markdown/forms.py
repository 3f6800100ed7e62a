"""The values of `Reference.form` in a page."""

from collections.abc import Mapping

# Of the kind "link".
MARKDOWN = ""  # [a](x), and a definition
IMAGE = "image"  # ![a](x), and its definition. Only in a dialect
HTML_HREF = "html-href"
HTML_SRC = "html-src"  # also `poster`, and each candidate of `srcset`
JSX_HREF = "jsx-href"  # `href` or `to` of a component
JSX_SRC = "jsx-src"
REQUIRE = "require"  # require('./x') in MDX
REF = "ref"  # Hugo's `ref` and `relref`
SHORTCODE_SRC = "shortcode-src"  # {{< figure src="x" >}}
LIQUID_LINK = "liquid-link"  # {% link x %}
POST_URL = "post-url"
BASE_URL = "base-url"  # the /x of {{ site.baseurl }}/x, or of {{ '/x' | relative_url }}
TAG_FRAGMENT = "tag-fragment"  # the #a of {% link x %}#a. It names an id of the reference just before it
DOC_ROLE = "doc-role"
REF_ROLE = "ref-role"  # {ref} and {numref}, which name a label
ANY_ROLE = "any-role"  # a label, a document, or something in the code
DOWNLOAD_ROLE = "download-role"  # also any other file that a directive reads and doesn't show as it is
IMAGE_DIRECTIVE = "image-directive"  # {image} and {figure}
HYPERLINK = "hyperlink"  # `a <x>`_ and `.. _a: x`, which are copied as they are

# Of the kind "name": a title or a target on the same page.
BARE_NAME = "bare"  # name_
SUBSTITUTED_NAME = "substituted"  # |name|_, which is the name of a substitution too
QUOTED_NAME = "quoted"  # `a name`_

# Of the kind "include".
IMPORT = "import"
SNIPPET = "snippet"
VITEPRESS_INCLUDE = "vitepress-include"  # also <<<
MDBOOK_INCLUDE = "mdbook-include"  # also rustdoc_include and playground
LIQUID_INCLUDE = "liquid-include"
INCLUDE_MARKDOWN = "include-markdown"  # its links are read from the included file
INCLUDE_RELATIVE = "include-relative"
MYST_INCLUDE = "myst-include"  # also literalinclude, and both in reStructuredText
TOCTREE = "toctree"

OF_ROLES = {"doc": DOC_ROLE, "ref": REF_ROLE, "numref": REF_ROLE, "any": ANY_ROLE, "download": DOWNLOAD_ROLE}
NAMING_LABELS = (REF_ROLE, ANY_ROLE)  # their text is no URL and no path, so `#` and `:` mean nothing in it
_CUTTING_OPTIONS = ("start-line", "end-line", "start-after", "end-before", "start-at", "end-at", "lines", "pyobject")


def included_part(directive: str, options: Mapping[str, str]) -> tuple[str, bool]:
    """`Include.part` and `Include.as_code`, for one of Sphinx's includes."""
    part = "\n".join(f"{key}: {options[key]}" for key in _CUTTING_OPTIONS if key in options)
    return part, directive == "literalinclude" or "literal" in options or "code" in options
