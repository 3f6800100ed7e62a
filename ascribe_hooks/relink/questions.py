"""`--interactive`: one question for each cause that has no sure fix."""

import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TextIO

from ascribe_hooks.core.state import State
from ascribe_hooks.model.errors import CannotRun
from ascribe_hooks.output.terminal import paint, safe
from ascribe_hooks.relink.moved import Move, Place, read_move
from ascribe_hooks.relink.next_steps import lost_places
from ascribe_hooks.relink.outcome import Outcome
from ascribe_hooks.repo.repository import Repository
from ascribe_hooks.text.secrets import without_secrets

_MOST_SHOWN, _LONGEST_LINE = 3, 120


class _Quit(Exception):
    pass


class Questions:
    def __init__(
        self, repository: Repository, state: State, follow: Callable[[Sequence[Move]], list[Outcome]], screen: TextIO
    ) -> None:
        """`follow` plans afresh, given the moves that the person has named so far."""
        self._repository, self._state, self._follow, self._screen = repository, state, follow, screen
        self.moves: list[Move] = []

    def ask(self, outcomes: list[Outcome]) -> list[Outcome]:
        """An answer may lead to further questions, such as where a section of the page just named is."""
        asked: set[object] = set()
        accepted: set[str] = set()
        try:
            while question := next((one for one in _causes(outcomes) if one[0] not in asked), None):
                cause, group = question
                asked.add(cause)
                if isinstance(cause, str):
                    accepted.update([cause] if self._accepts(group) else [])
                elif move := self._where(cause, group):
                    self.moves.append(move)
                    outcomes = self._follow(self.moves)
        except (_Quit, KeyboardInterrupt):
            self._say("")
        return [one._replace(is_accepted=one.reason in accepted) for one in outcomes]

    def _accepts(self, group: Sequence[Outcome]) -> bool:
        doubts = dict.fromkeys(doubt for one in group if one.fix for doubt in one.fix.why_unsure)
        self._show(f"{group[0].reason} ({'; '.join(doubts)})", group)
        question = "Make this fix" if len(group) == 1 else f"Make these {len(group):,} fixes"
        while (answer := self._answer(f"{question} [y,n,q]?")).lower() not in ("y", "n", "yes", "no"):
            self._say(f"`{answer}` is no answer: y makes it, n leaves it, and q leaves it and all the rest.")
        return answer.lower().startswith("y")

    def _where(self, old: Place, group: Sequence[Outcome]) -> Move | None:
        self._show(group[0].reason, group)
        candidates = sorted({name for one in group for name in one.candidates})
        if not old.id:
            candidates = sorted({name.partition("#")[0] for name in candidates})
        typed = {str(number): self._repository.from_here(name) for number, name in enumerate(candidates, 1)}
        for number, name in typed.items():
            self._say(f"  {number}) {name}")
        choices = "a number, a path, n, q" if typed else "a path, n, q"
        while (answer := self._answer(f"Where is {old} now [{choices}]?")) not in ("n", ""):
            if answer.isdigit() and answer not in typed:
                self._say(f"There is no candidate {answer}.")
                continue
            try:
                return read_move(self._repository, self._state, old, typed.get(answer, answer))
            except CannotRun as error:
                self._say(f"{error}.")
        return None

    def _show(self, heading: str, group: Sequence[Outcome]) -> None:
        print(f"\n{paint(safe(heading), 'strong')}", file=self._screen)
        for one in group[:_MOST_SHOWN]:
            line = one.file.lines[one.reference.line - 1]
            start = max(0, one.reference.column - _LONGEST_LINE // 2) if len(line) > _LONGEST_LINE else 0
            self._say(f"  {one.file.path}:{one.reference.line}: {line[start : start + _LONGEST_LINE].strip()}")
            if one.fix:
                self._say(f"    {one.reference.text} -> {one.new.strip()}")
        if len(group) > _MOST_SHOWN:
            self._say(f"  and {len(group) - _MOST_SHOWN:,} more")

    def _say(self, line: str) -> None:
        print(safe(without_secrets(line)), file=self._screen)

    def _answer(self, question: str) -> str:
        print(safe(question), end=" ", file=self._screen, flush=True)
        line = sys.stdin.buffer.readline().decode(errors="surrogateescape") if sys.stdin else ""
        if not line or line.strip().lower() == "q":
            raise _Quit
        if not sys.stdin.isatty():
            self._say(line.strip())
        return line.strip()


def _causes(outcomes: Sequence[Outcome]) -> Iterator[tuple[str | Place, list[Outcome]]]:
    """The reason of each likely fix, and then each lost target, with what it is the cause of."""
    likely: dict[str, list[Outcome]] = {}
    for one in sorted(outcomes, key=lambda one: (one.beside is not None, one.file.path, one.reference.start)):
        if one.fix and not one.is_chosen:
            likely.setdefault(one.reason, []).append(one)
    yield from likely.items()
    yield from lost_places(outcomes).items()
