"""A referee for any protocol that is given as a table of rules. It does no I/O.

States are immutable, so playing a move leaves the old state as it was.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, TypeVar


class Utterance(Protocol):
    @property
    def locution(self) -> str: ...
    @property
    def speaker(self) -> str: ...


State = TypeVar("State", bound=Hashable)
Said = TypeVar("Said", bound=Utterance)
Options = TypeVar("Options")


@dataclass(frozen=True)
class Condition(Generic[State, Said]):
    """A precondition. Its test gives a sentence if it is broken, and otherwise something false."""

    wording: str
    test: Callable[[State, Said], str | None]
    rule: str = ""
    """The general rule that it belongs to, if it is not just part of its locution's."""


@dataclass(frozen=True)
class Rule(Generic[State, Said, Options]):
    """One locution: what it requires, in order, and what it does."""

    id: str
    locution: str
    requires: tuple[Condition[State, Said], ...]
    effect: Callable[[State, Said], State]
    result: str
    """The effect, in words."""
    forms: Callable[[State, Said, Options], Iterable[Said]]
    """The moves worth trying, given one that has only the locution, speaker and dialogue."""


class Refusal(NamedTuple):
    """Why a move may not be played."""

    rule: str
    message: str
    condition: str
    """The wording of the precondition that is broken."""
    allowed: tuple[str, ...]
    """The locutions that its speaker could have used instead."""


class Referee(Generic[State, Said, Options]):
    def __init__(
        self,
        rules: Iterable[Rule[State, Said, Options]],
        blank: Callable[[State, str, str], Said],
        placeholders: Options,
    ) -> None:
        """`blank` makes a bare move from a locution and a speaker."""
        self.rules = {rule.locution: rule for rule in rules}
        self._blank = blank
        self._placeholders = placeholders

    def broken(self, state: State, move: Said) -> tuple[Condition[State, Said], str] | None:
        """The first precondition that a move breaks, and how."""
        for condition in self.rules[move.locution].requires:
            if message := condition.test(state, move):
                return condition, message
        return None

    def after(self, state: State, move: Said) -> State | None:
        """The next state, or None if the move is not legal."""
        return None if self.broken(state, move) else self.rules[move.locution].effect(state, move)

    def play(self, state: State, move: Said) -> State | Refusal:
        """The next state, or the rule broken and what was allowed instead."""
        if not (fault := self.broken(state, move)):
            return self.rules[move.locution].effect(state, move)
        condition, message = fault
        usable = (
            name
            for name, rule in self.rules.items()
            if any(self._legal(rule, state, move.speaker, None))
        )
        return Refusal(
            condition.rule or self.rules[move.locution].id,
            message,
            condition.wording,
            tuple(usable),
        )

    def legal_moves(
        self, state: State, agent: str, options: Options | None = None
    ) -> Iterator[Said]:
        """What an agent may say now. What it is free to choose comes from `options`, or is a
        placeholder.
        """
        for rule in self.rules.values():
            yield from self._legal(rule, state, agent, options)

    def _legal(
        self, rule: Rule[State, Said, Options], state: State, agent: str, options: Options | None
    ) -> Iterator[Said]:
        forms = rule.forms(
            state, self._blank(state, rule.locution, agent), options or self._placeholders
        )
        return (move for move in forms if not self.broken(state, move))

    def explore(
        self, start: State, agents: Iterable[str], options: Options
    ) -> Iterator[tuple[State, Said, State]]:
        """Every transition that can be reached with these agents and options, nearest first."""
        agents, seen, queue = list(agents), {start}, [start]
        for state in queue:
            for move in (
                move for agent in agents for move in self.legal_moves(state, agent, options)
            ):
                following = self.rules[move.locution].effect(state, move)
                yield state, move, following
                if following not in seen:
                    seen.add(following)
                    queue.append(following)
