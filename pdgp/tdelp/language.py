"""What a t-DeLP file says. Each statement prints as it is written.

A literal is a tuple such as `("~has", "a", "?X")`: `~` denies, and `?` marks a variable.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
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
    things = ", ".join(each.removeprefix("?") for each in literal[1:])
    return literal[0] + (f"({things})" if things else "") + ("" if time is None else f" @ {time}")


def _body(items: Iterable[str], differences: Differences) -> str:
    return ", ".join([*items, *(f"{a.lstrip('?')} != {b.lstrip('?')}" for a, b in differences)])


class TemporalFact(Struct, frozen=True):
    literal: Lit
    time: int | None
    """None for every time."""

    def __str__(self) -> str:
        return f"{('always ' if self.time is None else '')}{text(self.literal, self.time)}."


class DefeasibleRule(Struct, frozen=True):
    """Each premise comes with how long before the conclusion it holds."""

    head: Lit
    body: tuple[Timed, ...]
    differences: Differences = ()
    time: int | None = None
    """The conclusion's, in a rule for one time only."""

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
    """What it needs must be warranted when it starts. What it gives are facts when it ends."""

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
        return (
            f"action {text(self.call)}{by}: "
            f"{'; '.join(f'{k} {v}' for k, v in clauses.items() if v)}."
        )


Statement: TypeAlias = TemporalFact | DefeasibleRule | TemporalAction
Theory: TypeAlias = tuple[Statement, ...]


class Goal(NamedTuple):
    """All of its literals are to be warranted at one time."""

    literals: tuple[Lit, ...]
    earliest: int = 0
    deadline: int | None = None
    owner: str = ""

    def __str__(self) -> str:
        when = (
            "" if self.deadline is None else f" {'at' if self.earliest else 'by'} {self.deadline}"
        )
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
    """Each is settled for only if those before it cannot be had."""
    threats: list[tuple[Lit, Lit]] = field(default_factory=list)
    """If the first comes about, it will do the second."""
    margin: int = 0
    overtime: tuple[int, int] = (0, 0)
    """What it charges for each unit of time after some time."""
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
            hint = (
                f"choose among {', '.join(aiming)}" if aiming else "add one, such as: goal p by 10."
            )
            raise InputError(f"{agent or 'the file'} has no goal of its own", hint)
        return agent


def merged(theory: Theory, news: Iterable[Statement]) -> Theory:
    """Agents trust each other, so a fact that is told replaces any to the contrary."""
    news = list(news)
    denied: dict[Lit, set[int | None]] = {}
    for each in news:
        if isinstance(each, TemporalFact):
            denied.setdefault(complement(each.literal), set()).add(each.time)

    def stands(own: Statement) -> bool:
        times = denied.get(own.literal, ()) if isinstance(own, TemporalFact) else ()
        return not (
            times
            and isinstance(own, TemporalFact)
            and (own.time in (None, *times) or None in times)
        )

    return tuple(dict.fromkeys([*filter(stands, theory), *news]))
