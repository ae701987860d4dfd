"""A referee for any protocol that is given as a table of rules. It does no I/O.

States are immutable, so playing a move leaves the old state as it was.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from pdgp.dialogue.signatures import Signature
from pdgp.support.errors import InputError


class Utterance(Protocol):
    """What the engine needs of a move in any protocol: a locution and a speaker."""

    @property
    def locution(self) -> str: ...
    @property
    def speaker(self) -> str: ...


State = TypeVar("State", bound=Hashable)
Said = TypeVar("Said", bound=Utterance)
Options = TypeVar("Options")
# What a rule's own code typically raises on a move that its author did not foresee.
_RULE_BUGS = (LookupError, ValueError, TypeError, AttributeError, ArithmeticError, StopIteration)


@dataclass(frozen=True)
class Condition(Generic[State, Said]):
    """A precondition. Its test gives a sentence if it is broken, and otherwise something false."""

    wording: str
    test: Callable[[State, Said], str | None]
    rule: str = ""
    """The general rule that it belongs to, if it is not just part of its locution's."""


def needs(
    wording: str, rule: str = ""
) -> Callable[[Callable[[State, Said], str | None]], Condition[State, Said]]:
    """Makes the function below it a `Condition`."""
    return lambda test: Condition(wording, test, rule)


def bare(state: object, move: Said, options: object) -> Iterable[Said]:
    """The default `forms` of a rule: only the move that it is given."""
    return (move,)


@dataclass(frozen=True)
class Rule(Generic[State, Said, Options]):
    """One locution: what it requires, in order, and what it does."""

    id: str
    locution: str
    requires: tuple[Condition[State, Said], ...]
    effect: Callable[[State, Said], State]
    result: str = ""
    """The effect, in words."""
    forms: Callable[[State, Said, Options], Iterable[Said]] = bare
    """The moves worth trying, given one that has only the locution, speaker and dialogue."""
    signature: Signature | None = None
    """For an `Act`, the terms after its speaker. With no signature, any terms are taken."""


class RuleError(InputError):
    """A rule's own code failed, so nothing is known of whether the move is legal."""

    @classmethod
    def of(cls, rule: Rule[Any, Any, Any], move: Utterance, error: Exception) -> RuleError:
        from traceback import extract_tb

        if isinstance(error, InputError):
            return cls(error.cause, error.hint)
        frame = extract_tb(error.__traceback__)[-1]
        return cls(
            f"the rule {rule.id} failed on {move}: {type(error).__name__}: {error}",
            f"see {frame.name}, line {frame.lineno}; a rule's signature fixes a move's terms",
        )


class Refusal(NamedTuple):
    """Why a move may not be played."""

    rule: str
    message: str
    condition: str
    """The wording of the precondition that is broken."""
    allowed: tuple[str, ...]
    """The locutions that its speaker could have used instead."""


class Referee(Generic[State, Said, Options]):
    """A rule table at work: it says which rule a move breaks, plays it, and lists legal moves."""

    def __init__(
        self,
        rules: Iterable[Rule[State, Said, Options]],
        blank: Callable[[State, str, str], Said],
        placeholders: Options,
    ) -> None:
        """`blank` makes a bare move from a state, a locution and a speaker.

        `placeholders` are the options that rules' `forms` get when a caller gives none.
        """
        self.rules = {rule.locution: rule for rule in rules}
        self._blank = blank
        self._placeholders = placeholders

    def amended(
        self, changes: Mapping[str, Mapping[str, Any] | None]
    ) -> Referee[State, Said, Options]:
        """A referee whose rules have these fields changed, by locution. None drops a rule."""
        rules = (
            replace(rule, **change)
            for locution, rule in self.rules.items()
            if (change := changes.get(locution, {})) is not None
        )
        return Referee(rules, self._blank, self._placeholders)

    def broken(self, state: State, move: Said) -> tuple[Condition[State, Said], str] | None:
        """The first precondition that a move breaks, and how."""
        if (rule := self.rules.get(move.locution)) is None:
            unknown = Condition[State, Said]("the protocol has it", lambda *_: None, "locution")
            return unknown, f"this protocol has no {move.locution}"
        try:
            for condition in rule.requires:
                if message := condition.test(state, move):
                    return condition, message
        except _RULE_BUGS as error:
            raise RuleError.of(rule, move, error) from error
        return None

    def permits(self, state: State, move: Said) -> bool:
        """Whether a trial move is legal. One on which a rule's own code fails is not."""
        with suppress(RuleError):
            return not self.broken(state, move)
        return False

    def forced(self, state: State, move: Said) -> State:
        """The next state, for a move that is known or supposed to be legal."""
        rule = self.rules[move.locution]
        try:
            return rule.effect(state, move)
        except _RULE_BUGS as error:
            raise RuleError.of(rule, move, error) from error

    def after(self, state: State, move: Said) -> State | None:
        """The next state, or None if the move is not legal."""
        return None if self.broken(state, move) else self.forced(state, move)

    def play(self, state: State, move: Said) -> State | Refusal:
        """The next state, or the rule broken and what was allowed instead."""
        return self.refusal(state, move) or self.forced(state, move)

    def refusal(self, state: State, move: Said, *, with_allowed: bool = True) -> Refusal | None:
        """Why a move is illegal, or None. `with_allowed` also finds the locutions allowed."""
        if not (fault := self.broken(state, move)):
            return None
        condition, message = fault
        usable = (
            locution
            for locution in (self.rules if with_allowed else ())
            if any(self.permits(state, each) for each in self.forms(state, move.speaker, locution))
        )
        rule = condition.rule or self.rules[move.locution].id
        return Refusal(rule, message, condition.wording, tuple(usable))

    def forms(
        self, state: State, agent: str, locution: str, options: Options | None = None
    ) -> Iterable[Said]:
        """The moves of one kind that are worth trying, legal or not."""
        blank = self._blank(state, locution, agent)
        return self.rules[locution].forms(state, blank, options or self._placeholders)

    def legal_moves(
        self, state: State, agent: str, options: Options | None = None
    ) -> Iterator[Said]:
        """The moves that an agent may make now.

        Content that the agent is free to choose comes from `options`, or is a placeholder.
        """
        for locution in self.rules:
            for move in self.forms(state, agent, locution, options):
                if not self.broken(state, move):
                    yield move
