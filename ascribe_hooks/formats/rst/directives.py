"""What each of docutils' and Sphinx's directives holds."""

import re

IMAGES = ("image", "figure")
INCLUDES = ("include", "literalinclude")
GRAPHS = ("graphviz",)
NAMING_A_FILE = (*IMAGES, *INCLUDES, *GRAPHS)
HOLDING_SECTIONS = ("only", "ifconfig")
TELLING_THE_PAST = ("versionchanged", "versionremoved", "deprecated")
# Each line of these is text, whatever it starts with.
HOLDING_LINES = ("parsed-literal", "csv-table", "line-block")

_HOLDING_NO_TEXT = re.compile(
    r".*code(?:-?block|-tab|-cell)?|.*(?:console|prompt|output)|raw|math|highlight|index|meta|productionlist|toctree"
    r"|autosummary|doctest|test(?:setup|cleanup)|graphviz|(?:di)?graph|mermaid|uml|plot|ipython|jupyter-execute|jinja"
)
_MAKING_NO_IDS = re.compile(
    r"admonition|attention|caution|danger|error|hint|important|note|seealso|tip|todo|warning|deprecated|version\w+"
    r"|centered|compound|container|epigraph|highlights|hlist|only|ifconfig|pull-quote|rubric|sidebar|topic"
    r"|(?:list-|csv-)?table|tabularcolumns|image|figure|(?:literal)?include|toctree|code(?:-block)?|sourcecode|math"
    r"|highlight|parsed-literal|line-block|meta|index|(?:default-)?role|(?:rst-|css)class|replace|unicode|date|title"
    r"|contents|sectnum|(?:py:)?(?:current)?module|(?:section|module|code)author|doctest|test\w+|graphviz"
)


def holds_text(name: str) -> bool:
    """One that we don't know most likely does: a tab, a card, the description of a function."""
    return not _HOLDING_NO_TEXT.fullmatch(name)


def may_make_ids(name: str) -> bool:
    return not _MAKING_NO_IDS.fullmatch(name)
