"""Redirects, and those that a site's host makes: Netlify, Cloudflare Pages and Vercel."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from ascribe_hooks.formats.literals.value import MAP, NOTHING, TEXT, Value
from ascribe_hooks.model.fixes import Doubt
from ascribe_hooks.sites import routes

HOST_FILES = ("_redirects", "netlify.toml", "vercel.json")
FROM_TO, SOURCE_DESTINATION = ("from", "to"), ("source", "destination")

_PLACEHOLDER = re.compile(r":[A-Za-z]\w*+[*+]?|\[(?:\.\.\.)?\w++\]")


class Redirect(NamedTuple):
    source: str  # a route, or a pattern of them
    destination: str  # a route, perhaps with a fragment or placeholders; or a URL


class Move(NamedTuple):
    """What to redirect."""

    old_route: str
    new_route: str
    old_name: str  # the page's path below the folder of pages
    new_name: str


class Rule(NamedTuple):
    """One source of a redirect, as it is written."""

    source: Value
    destination: Value
    holder: Value  # the list or map that holds `item`
    item: Value  # what goes when this source does


class Table(NamedTuple):
    """A place that keeps redirects: how to read one there, and how to write one."""

    path: str
    name: str  # completes "add ... to"
    keys: tuple[str, ...]  # from `holder` to the redirects
    spell: Callable[[Move], tuple[str, str]]  # the source and the destination
    route_of: Callable[[str], str | None] = routes.of  # a source
    end_of: Callable[[Rule], str | None] = lambda rule: rule.destination.text  # as a `Redirect` has it
    fields: tuple[str, str] | None = None  # of the items of a list; None for a map from source to destination
    is_in_page: bool = False  # a list of the page's old routes, in its frontmatter
    holder: Callable[[Value], Value] = lambda root: root
    is_on: bool = True  # False: it needs a plugin or a file that the site lacks
    wins: Callable[[Rule, str], bool] = lambda rule, route: False  # over a page with a route like its source
    doubt: Doubt | None = None

    def rules(self, root: Value) -> list[Rule]:
        listed = self.holder(root).at(*self.keys)
        if self.is_in_page:
            return [Rule(item, NOTHING, listed, item) for item in listed.items()]
        if self.fields is None:
            ends = ((item, item.at("destination") if item.kind == MAP else item) for item in listed.entries())
            return [Rule(Value(TEXT, item.key), end, listed, item) for item, end in ends]
        rules = []
        for item in listed.items():
            sources, end = map(item.at, self.fields)
            holder = sources if len(sources.items()) > 1 else None
            rules += [Rule(one, end, holder or listed, one if holder else item) for one in sources.items()]
        return rules

    def redirects(self, root: Value) -> Iterator[Redirect]:
        for rule in self.rules(root):
            source = self.route_of(rule.source.text) if rule.source.kind == TEXT else None
            if source and (end := self.end_of(rule)) is not None:
                yield Redirect(source, end)


def always(rule: Rule, route: str) -> bool:
    return True


def by_names(move: Move) -> tuple[str, str]:
    return move.old_name, move.new_name


def host_redirects(settings: Value) -> Iterator[tuple[str, Value]]:
    """Each source with its destination, both with the site's base."""
    for rule in (*settings.at("redirects").items(), *settings.at("rewrites").items()):
        source = rule.at("from").text_or(rule.at("source").text_or(""))
        destination = rule.at("to") if rule.at("to").is_set else rule.at("destination")
        is_error_page = rule.at("status").text.startswith("4")
        if source.startswith("/") and destination.kind == TEXT and not is_error_page:
            yield source, destination


def host_routes(settings: Value) -> Iterator[Value]:
    """The destinations that name one route."""
    return (end for _, end in host_redirects(settings) if end.text.startswith("/") and not is_pattern(end.text))


def is_pattern(route: str) -> bool:
    return "*" in route or _PLACEHOLDER.search(route) is not None


def filled(template: str, values: dict[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda found: values.get(found[0].strip(":*+[]."), found[0]), template)


def match(pattern: str, route: str) -> dict[str, str] | None:
    """The values of a pattern's placeholders: `:name` and `[name]` take a segment, `*` and `:name*` the rest."""
    wanted, given = pattern.rstrip("/").split("/"), route.split("/")
    values: dict[str, str] = {}
    for at, part in enumerate(wanted):
        rest = "/".join(given[at:])
        if _PLACEHOLDER.fullmatch(part):
            name = part.strip(":*+[].")
            if part.endswith(("*", "+")) or part.startswith("[..."):
                return values | {name: rest}
            if not rest:
                return None
            values[name] = given[at]
        elif part.endswith("*"):
            return values | {"splat": rest[len(part) - 1 :]} if rest.startswith(part[:-1]) else None
        elif given[at : at + 1] != [part]:
            return None
    return None if any(given[len(wanted) :]) else values


def _plain_parts(pattern: str) -> dict[int, str]:
    """By position, the segments that any route which it matches has."""
    found = {}
    for at, part in enumerate(pattern.rstrip("/").split("/")):
        if part.endswith(("*", "+")) or part.startswith("[..."):
            break
        if not is_pattern(part):
            found[at] = part
    return found


class Redirects:
    def __init__(self, redirects: Iterable[Redirect], file_at: Callable[[str], str | None]) -> None:
        self.all, self._file_at = list(redirects), file_at
        plain = [redirect for redirect in reversed(self.all) if not is_pattern(redirect.source)]
        self._plain = {routes.key(redirect.source): redirect.destination for redirect in plain}
        # Patterns by where their plain segments stand, and then by those, so that a route is tried against few.
        self._patterns: dict[tuple[int, ...], dict[tuple[str, ...], list[int]]] = {}
        for number, (source, destination) in enumerate(self.all):
            # A rule that sends everything to one page is that site's way of saying "not found".
            if is_pattern(source) and (source != "/*" or is_pattern(destination)):
                plain_parts = _plain_parts(source)
                self._patterns.setdefault(tuple(plain_parts), {}).setdefault(tuple(plain_parts.values()), []).append(
                    number
                )

    def end_of(self, route: str) -> str | None:
        """Where a route with no page is sent: a route, perhaps with a fragment, or a URL."""
        end = self.follow(route)
        return None if end == route else end

    def follow(self, route: str) -> str:
        for _ in range(10):  # they may go in a circle
            path, mark, fragment = route.partition("#")
            destination = self.destination_of(path) if path.startswith("/") else None
            if destination is None or self._file_at(path):
                break
            route = destination if "#" in destination else destination + mark + fragment
        return route

    def sources_of(self, route: str) -> list[str]:
        """The routes and patterns that end at a route."""
        return self._by_end.get(routes.key(route), [])

    @cached_property
    def _by_end(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for source, destination in self.all:
            found.setdefault(routes.key(self.follow(destination).partition("#")[0]), []).append(source)
        return found

    def destination_of(self, route: str) -> str | None:
        if (destination := self._plain.get(routes.key(route))) is not None:
            return destination
        parts = route.split("/")
        shapes = ((places, rules) for places, rules in self._patterns.items() if max(places, default=0) < len(parts))
        fitting = (number for places, rules in shapes for number in rules.get(tuple(parts[at] for at in places), ()))
        for source, destination in (self.all[number] for number in sorted(fitting)):
            if (values := match(source, route)) is not None:
                return filled(destination, values)
        return None
