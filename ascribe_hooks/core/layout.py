"""A layout lists its syntaxes and its rules. The catalog is how the core learns of layouts and sites."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from collections.abc import Collection as Some
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.rule import Context, Rule
from ascribe_hooks.core.settings import RuleOptions
from ascribe_hooks.core.syntax import LooseSyntax, Syntax
from ascribe_hooks.formats.readers import Format

if TYPE_CHECKING:
    from ascribe_hooks.core.state import State
    from ascribe_hooks.model.review import Question

Own = TypeVar("Own", bound=Collection)


class Layout(NamedTuple, Generic[Own]):
    collection: type[Own]
    syntaxes: Sequence[type[Syntax]]
    rules: Sequence[Rule[Own]]
    questions: Sequence[Callable[[Own, Context], Iterable["Question"]]] = ()  # what a review asks about it
    is_prose: bool = True  # False: a tool writes its pages, so loose references and general review rules don't apply


class Catalog(NamedTuple):
    """Its functions import what they give, so that a run loads only what the repository uses."""

    marks: Mapping[str, Sequence[str]]  # for each layout, pieces of a path without which it isn't recognised
    plain_layout: str  # for the files that no other collection claims
    layout: Callable[[str], Layout[Any]]
    rule_options: RuleOptions
    generators: Some[str]
    loose_syntaxes: Callable[[], Sequence[type[LooseSyntax]]]  # for every layout whose pages are prose
    format_of: Callable[["State", str], Format]
