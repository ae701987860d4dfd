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
    """The id of the move that it replies to. It is empty at a root."""
    attacks: bool
    """False for a root, and for a surrender."""
    status: str
    """`in` or `out`."""


class Reader(Generic[State, Said]):
    """How one transcript is read beyond the rules. By default a faulty line is passed over."""

    def __init__(self) -> None:
        self.contradictions: list[Violation] = []

    def faults(self, line: int, before: State, move: Said, after: State) -> Iterable[Violation]:
        """The violations in a legal move that the rule table cannot see, such as of content."""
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
    """The part of a protocol that gives its rules, its first state and its termination rule."""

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
                # It goes last, so that a rule's own preconditions are reported first.
                change["requires"] = (*rule.requires, unfinished)
            if rule.signature and rule.forms is bare:
                change["forms"] = partial(_with_terms, placeholders(rule))
        return self.referee.amended(changes)


class Notation(Game[State, Said, Options]):
    """The part of a protocol that reads moves, writes them and puts them into words."""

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
        """A reader for one transcript. `scenario` is the caller's; the engine never reads it."""
        return Reader()


class Outcome(Game[State, Said, Options]):
    """The part of a protocol that describes a state for checks, pages and reports."""

    has_trees = False
    """Whether the protocol's moves form reply trees, which `replies` then gives."""

    def agreed(self, state: State) -> str | None:
        """What the dialogue has settled on."""
        return None

    def commitments(self, state: State) -> Mapping[str, Sequence[str]]:
        """Each agent's public commitments, in words."""
        return {}

    def role(self, state: State, agent: str) -> str | None:
        """The role of an agent, or None if it is not in the dialogue."""
        return "Participant"

    def details(self, state: State) -> Mapping[str, object]:
        """What else there is to say of a state, as data that JSON can hold."""
        return {}

    def summary(self, state: State) -> Iterable[str]:
        """The details, as lines of text."""
        return ()

    def replies(self, state: State) -> Iterable[Reply]:
        """The moves of the reply trees, if any. Each comes before the replies to it."""
        return ()


class Auditable(Game[State, Said, Options]):
    """The part of a protocol that bounds an audit's search and holds its author's claims."""

    recurring: Collection[str] = ()
    """The locutions that an agent may have good reason to repeat word for word."""
    statements: Mapping[str, str] = {}
    """The author's claims that no search can decide, by number of desideratum or guideline."""

    def bounds(self, agents: int) -> Bounds:
        """The default bounds of an audit with this many agents."""
        return Bounds(agents)

    def within(self, state: State, bounds: Bounds) -> bool:
        """Whether an audit should go on from this state."""
        return True

    def menu(self, bounds: Bounds) -> Options | None:
        """What agents may choose from in an audit. It is passed to each rule's `forms`."""
        return None

    def essence(self, state: State) -> State:
        """A state abstraction: the state less any history that no rule reads.

        An audit merges states that have the same abstraction.
        """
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
