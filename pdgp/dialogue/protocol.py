"""All that checking, serving and auditing need to know about a protocol, beyond its rule table."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, Generic, NamedTuple, TypeAlias, cast

from pdgp.dialogue.acts import Act, parse_act, placeholders
from pdgp.dialogue.referee import Condition, Options, Referee, Said, State, bare
from pdgp.dialogue.terms import Term
from pdgp.support.errors import Place


class Header(NamedTuple):
    """What a dialogue starts from. A transcript gives it as `key: value` lines before any move."""

    protocol: AnyProtocol
    dialogue: str = "D1"
    agents: tuple[str, ...] = ()
    settings: Mapping[str, str] = {}


class Bounds(NamedTuple):
    """How much an audit gives the agents to talk about. Each protocol says what it counts."""

    agents: int = 2
    plans: int = 2
    questions: int = 1
    actions: int = 1
    points: int | None = None
    """The most things that may be on record at once; None for any number."""


class Violation(NamedTuple):
    """A line of a transcript that breaks a rule, or cannot be read."""

    line: int
    rule: str
    """The id of a rule in the table, or the name of a general rule."""
    message: str
    hint: str = ""
    """What would have been accepted."""
    place: Place | None = None
    """For a syntax error, the exact position."""


class Reply(NamedTuple):
    """One move of a reply tree."""

    id: str
    speaker: str
    content: str
    target: str
    """Empty at a root."""
    attacks: bool
    """False for a root, and for a surrender."""
    status: str
    """`in` or `out`."""


class Reader(Generic[State, Said]):
    """How one transcript is read beyond the rules. By default a faulty line is passed over."""

    def __init__(self) -> None:
        self.contradictions: list[Violation] = []

    def faults(self, line: int, before: State, move: Said, after: State) -> Iterable[Violation]:
        """What else is wrong with a legal move."""
        return ()

    def guesses(self, text: str) -> Iterable[Said]:
        """Moves that an unreadable statement resembles."""
        return ()

    def readings(self, states: Sequence[State], move: Said) -> Iterable[State]:
        """Where the dialogue may stand after a faulty move, the likeliest first."""
        return states


def _with_terms(terms: tuple[Term, ...], state: object, move: Act, options: object) -> list[Act]:
    return [move._replace(terms=terms)]


class Game(ABC, Generic[State, Said, Options]):
    """The rules of play: the table, where a dialogue starts, and when it is over."""

    name: str
    referee: Referee[State, Said, Options]
    settings: Mapping[str, str] = {}
    """The further keys of its header, each with the value that an audit gives it."""
    exits: Collection[str] = ()
    """The locutions that leave a dialogue."""
    complete_forms = False
    """Whether its rules' `forms` include a legal move whenever there is one."""

    @abstractmethod
    def start(self, header: Header) -> State:
        """The state before any move."""

    @abstractmethod
    def finished(self, state: State) -> bool: ...

    @cached_property
    def enforced(self) -> Referee[State, Said, Options]:
        """The referee that checking, serving and auditing use: the table, and one general rule.

        Once a dialogue has finished, an agent may only leave.
        """

        def over(state: State, move: Said) -> str | None:
            return "the dialogue is over" if self.finished(state) else None

        unfinished = Condition("the dialogue is not over", over, "finished")
        changes: dict[str, dict[str, Any]] = {}
        for locution, rule in self.referee.rules.items():
            change = changes[locution] = {}
            if locution not in self.exits:
                change["requires"] = (*rule.requires, unfinished)
            if rule.signature and rule.forms is bare:
                change["forms"] = partial(_with_terms, placeholders(rule))
        return self.referee.amended(changes)


class Notation(Game[State, Said, Options]):
    """How moves are read, written and put into words."""

    notations: Sequence[str] = ("functional",)
    begins = re.compile(r"\S")
    """Matches a line that starts a new statement, even where a bracket was left open."""

    def parse(self, text: str) -> Sequence[Said]:
        """The moves in one statement. An error's position is within that text."""
        return [cast("Said", parse_act(text, self.referee.rules))]

    def format(self, move: Said, notation: str = "functional") -> str:
        return str(move)

    def word(self, locution: str) -> str:
        """A locution as it is written."""
        return locution

    def narrate(self, move: Said) -> str | None:
        """A move as a sentence, or None for a formality."""
        return str(move)

    def dialogue_of(self, move: Said) -> str | None:
        """The dialogue that a move names, where one transcript may hold several."""
        return None

    def reader(self, moves: Iterable[Said], scenario: Any) -> Reader[State, Said]:
        """`scenario` is whatever the caller checks content against. The engine never reads it."""
        return Reader()


class Outcome(Game[State, Said, Options]):
    """What a state means, for checks, pages and reports to show."""

    has_trees = False
    """Whether it has `replies`."""

    def agreed(self, state: State) -> str | None:
        """What the dialogue has settled on."""
        return None

    def commitments(self, state: State) -> Mapping[str, Sequence[str]]:
        """Each agent's public commitments, in words."""
        return {}

    def role(self, state: State, agent: str) -> str | None:
        """None for an agent that is not in the dialogue."""
        return "Participant"

    def details(self, state: State) -> Mapping[str, object]:
        """What else there is to say of a state, as data that JSON can hold."""
        return {}

    def summary(self, state: State) -> Iterable[str]:
        """The details, as lines of text."""
        return ()

    def replies(self, state: State) -> Iterable[Reply]:
        """The reply trees, if it has any. Each move comes before the replies to it."""
        return ()


class Auditable(Game[State, Said, Options]):
    """What keeps an audit's search finite, and what the author says of the rest."""

    recurring: Collection[str] = ()
    """The locutions that an agent may have good reason to repeat word for word."""
    statements: Mapping[str, str] = {}
    """The author's word on what no search can decide, by number of desideratum or guideline."""

    def bounds(self, agents: int) -> Bounds:
        """An audit's default."""
        return Bounds(agents)

    def within(self, state: State, bounds: Bounds) -> bool:
        """Whether an audit should go on from this state."""
        return True

    def menu(self, bounds: Bounds) -> Options | None:
        """What agents may choose from in an audit. It reaches each rule's `forms`."""
        return None

    def essence(self, state: State) -> State:
        """A state abstraction: it drops history that no rule reads, so fewer states differ."""
        return state

    def may_agree(self, state: State, bounds: Bounds) -> bool:
        """Whether agreement ought still to be within reach."""
        return not self.finished(state)


class Protocol(
    Notation[State, Said, Options], Outcome[State, Said, Options], Auditable[State, Said, Options]
):
    """A dialogue game. Its moves are `Act`s, unless it has a `parse` of its own.

    It needs a `name`, a `referee`, `start` and `finished`. All else has a default, and is grouped
    by job in the base classes.
    """


AnyProtocol: TypeAlias = Protocol[Any, Any, Any]
