"""A layout lists its syntaxes and its rules."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from ascribe_hooks.core.collection import Collection
from ascribe_hooks.core.rule import Context, Rule
from ascribe_hooks.core.syntax import Syntax

if TYPE_CHECKING:
    from ascribe_hooks.model.review import Question

Own = TypeVar("Own", bound=Collection)


class Layout(NamedTuple, Generic[Own]):
    collection: type[Own]
    syntaxes: Sequence[type[Syntax]]
    rules: Sequence[Rule[Own]]
    questions: Sequence[Callable[[Own, Context], Iterable["Question"]]] = ()  # what a review asks about it
    is_prose: bool = True  # False: a tool writes its pages, so loose references and general review rules don't apply


def layout_of(collection: Collection) -> Layout[Any]:
    layout: Layout[Any] = collection.state.catalog.layout(collection.layout)
    return layout
