project = "Example"
extensions = ["myst_parser", "sphinx_reredirects"]
exclude_patterns = ["parts"]
myst_heading_anchors = 2
myst_enable_extensions = ["attrs_block", "attrs_inline", "colon_fence", "deflist"]
redirects = {"old": "guide/setup.html", "gone/page": "../headings.html#repeat"}
html_extra_path = ["extra"]
