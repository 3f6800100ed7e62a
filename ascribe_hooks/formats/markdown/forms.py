"""The values of `Reference.form` in a page."""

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
DOWNLOAD_ROLE = "download-role"
IMAGE_DIRECTIVE = "image-directive"  # {image} and {figure}

# Of the kind "include".
IMPORT = "import"
SNIPPET = "snippet"
VITEPRESS_INCLUDE = "vitepress-include"  # also <<<
MDBOOK_INCLUDE = "mdbook-include"  # also rustdoc_include and playground
LIQUID_INCLUDE = "liquid-include"
INCLUDE_RELATIVE = "include-relative"
MYST_INCLUDE = "myst-include"  # also literalinclude
TOCTREE = "toctree"
