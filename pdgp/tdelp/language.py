"""What a t-DeLP file says. Each statement prints as it is written.

A literal is a tuple such as `("~has", "a", "?X")`: `~` denies, and `?` marks a variable.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from pdgp.abstract import Audience
from pdgp.support.errors import InputError, unknown

Lit: TypeAlias = tuple[str, ...]
Timed: TypeAlias = tuple[Lit, int]
Differences: TypeAlias = tuple[tuple[str, str], ...]


def complement(literal: Lit) -> Lit:
    name = literal[0]
    return (name[1:] if name[0] == "~" else f"~{name}", *literal[1:])


def atom_of(literal: Lit) -> Lit:
    return (literal[0].removeprefix("~"), *literal[1:])


def text(literal: Lit, time: object = None) -> str:
    """A literal as a file writes it, with its time if one is given."""
    things = ", ".join(each.removeprefix("?") for each in literal[1:])
    return literal[0] + (f"({things})" if things else "") + ("" if time is None else f" @ {time}")


def _body(items: Iterable[str], differences: Differences) -> str:
    return ", ".join([*items, *(f"{a.lstrip('?')} != {b.lstrip('?')}" for a, b in differences)])


class TemporalFact(Struct, frozen=True):
    literal: Lit
    time: int | None
    """None for every time."""

    def __str__(self) -> str:
        return f"{'always ' if self.time is None else ''}{text(self.literal, self.time)}."


class DefeasibleRule(Struct, frozen=True):
    """A rule. Each premise in `body` comes with how long before the conclusion it holds."""

    head: Lit
    body: tuple[Timed, ...]
    differences: Differences = ()
    time: int | None = None
    """The time of the conclusion, if the rule holds for one time only."""

    @property
    def persists(self) -> bool:
        return self.body == ((self.head, 1),)

    def __str__(self) -> str:
        if self.persists and not self.differences:
            return f"persist {text(self.head)}."

        def when(delay: int) -> object:
            offset = max(each for _, each in self.body) - delay
            return f"T + {offset}".removesuffix(" + 0") if self.time is None else self.time - delay

        premises = (text(literal, when(delay)) for literal, delay in self.body)
        return f"{text(self.head, when(0))} -< {_body(premises, self.differences)}."


class TemporalAction(Struct, frozen=True):
    """An action. Its `needs` must be warranted at its start; what it `gives` is fact at its end."""

    call: Lit
    by: str = ""
    needs: tuple[Lit, ...] = ()
    gives: tuple[Lit, ...] = ()
    takes: int = 1
    costs: int = 1
    after: int = 0
    before: int | None = None
    differences: Differences = ()

    def __str__(self) -> str:
        clauses = {
            "needs": _body(map(text, self.needs), self.differences),
            "gives": ", ".join(map(text, self.gives)),
            "takes": self.takes,
            "costs": str(self.costs),
            "after": self.after,
            "before": "" if self.before is None else str(self.before),
        }
        by = f" by {self.by.lstrip('?')}" if self.by else ""
        body = "; ".join(f"{word} {value}" for word, value in clauses.items() if value)
        return f"action {text(self.call)}{by}: {body}."


Statement: TypeAlias = TemporalFact | DefeasibleRule | TemporalAction
Theory: TypeAlias = tuple[Statement, ...]


class Goal(NamedTuple):
    """Literals that are all to be warranted at one time, between `earliest` and `deadline`."""

    literals: tuple[Lit, ...]
    earliest: int = 0
    deadline: int | None = None
    owner: str = ""

    def __str__(self) -> str:
        word = "at" if self.earliest else "by"
        when = "" if self.deadline is None else f" {word} {self.deadline}"
        return ", ".join(map(text, self.literals)) + when


class ScheduledAction(NamedTuple):
    action: TemporalAction
    start: int

    @property
    def end(self) -> int:
        return self.start + self.action.takes

    def __str__(self) -> str:
        return f"{text(self.action.call)} at {self.start}"


@dataclass
class Party:
    """One agent's own part of a file."""

    statements: list[Statement] = field(default_factory=list)
    goals: list[Goal] = field(default_factory=list)
    """Best first: the agent settles for one only if those before it cannot be reached."""
    threats: list[tuple[Lit, Lit]] = field(default_factory=list)
    """Pairs of a condition and the action that the agent will take if it comes about."""
    margin: int = 0
    overtime: tuple[int, int] = (0, 0)
    """The charge for each unit of time worked, and the time from which it applies."""
    concedes: str = "undercut"


@dataclass
class Program:
    """A t-DeLP file: what is common knowledge, and each agent's own part."""

    common: Party
    agents: Mapping[str, Party]
    hierarchy: Audience
    teams: Mapping[str, frozenset[str]]
    """Those with whom each agent cooperates."""

    def party(self, agent: str | None) -> Party:
        if agent is not None and agent not in self.agents:
            raise unknown("agent", agent, self.agents)
        return self.common if agent is None else self.agents[agent]

    def theory(self, agent: str | None = None) -> Theory:
        """What is common, and what this agent knows besides. An action by nobody is anybody's."""
        common = (
            replace(s, by=agent) if agent and isinstance(s, TemporalAction) and not s.by else s
            for s in self.common.statements
        )
        roster = (TemporalFact(("agent", name), None) for name in self.agents)
        return tuple(dict.fromkeys([*self.party(agent).statements, *common, *roster]))

    def sole_planner(self, agent: str | None) -> str | None:
        """The agent named, or else the only one that has a goal."""
        aiming = [name for name, party in self.agents.items() if party.goals]
        agent = aiming[0] if agent is None and len(aiming) == 1 else agent
        if not self.party(agent).goals:
            choices = f"choose among {', '.join(aiming)}"
            hint = choices if aiming else "add one, such as: goal p by 10."
            raise InputError(f"{agent or 'the file'} has no goal of its own", hint)
        return agent


def premises_of(statement: Statement) -> Sequence[Lit]:
    """The literals in a rule's body, or an action's preconditions. A fact has none."""
    if isinstance(statement, DefeasibleRule):
        return [literal for literal, _ in statement.body]
    return statement.needs if isinstance(statement, TemporalAction) else ()


def conclusions_of(statement: Statement) -> Sequence[Lit]:
    """A rule's head, an action's effects, or a fact's literal."""
    if isinstance(statement, DefeasibleRule):
        return [statement.head]
    return statement.gives if isinstance(statement, TemporalAction) else [statement.literal]


def without_actions(theory: Theory) -> Theory:
    return tuple(each for each in theory if not isinstance(each, TemporalAction))


def merged(theory: Theory, told: Iterable[Statement]) -> Theory:
    """A theory with the statements that an agent has been told.

    Agents trust each other, so a fact that is told replaces any to the contrary.
    """
    told = list(told)
    denied: dict[Lit, set[int | None]] = {}
    for each in told:
        if isinstance(each, TemporalFact):
            denied.setdefault(complement(each.literal), set()).add(each.time)

    def stands(own: Statement) -> bool:
        if isinstance(own, TemporalFact) and (times := denied.get(own.literal)):
            return own.time not in (None, *times) and None not in times
        return True

    return tuple(dict.fromkeys([*filter(stands, theory), *told]))
