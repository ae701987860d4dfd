"""A scenario: agents with their beliefs and values, and the plans that they put forward."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from typing import NamedTuple

from pdgp.abstract import Audience
from pdgp.abstract.audience import GOAL as GOAL
from pdgp.planning.pddl.formulas import Expression, Formula
from pdgp.planning.pddl.plans import Plan, Step
from pdgp.planning.pddl.tasks import Task
from pdgp.scenario.beliefs import Backing
from pdgp.support.atoms import Atom
from pdgp.support.errors import unknown
from pdgp.support.numbers import Quantity, Time
from pdgp.support.wording import counted, listed


class ValueRule(NamedTuple):
    """When a value is promoted and when demoted.

    With a `step` pattern, it is tested as each matching step begins; without, at the plan's end.
    """

    promoted: Formula | None
    demoted: Formula | None
    step: Atom = ()


class Scale(NamedTuple):
    """How a value is measured. With no `measure`, each plan declares its amount."""

    lower_is_better: bool
    measure: Expression | None = None
    round_to: Quantity | None = None


class Effects(NamedTuple):
    """What a plan is declared to do for the values, apart from what rules work out."""

    promotes: tuple[str, ...] = ()
    demotes: tuple[str, ...] = ()
    amounts: Mapping[str, Quantity] = {}

    def revised(self) -> Effects:
        """The effects that a revised plan inherits: the harms only.

        Nobody has vouched for the benefits or amounts of the new steps.
        """
        return Effects(demotes=self.demotes)


@dataclass(frozen=True, eq=False)
class Agent:
    """A stakeholder: what it values, what it believes, and what it can prove."""

    name: str
    prefers: Audience
    recognises: frozenset[str]
    beliefs: Task | None = None
    """None in a scenario without PDDL."""
    evidence: Backing = field(default_factory=Backing)
    norms: frozenset[str] = frozenset()
    """The scenario's norms that this agent holds plans to."""
    deadline: Time | None = None
    may_propose: bool = True
    expects: Mapping[str, Effects] = field(default_factory=dict)
    """For a plan: what this agent expects of it, in place of what the plan declares."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """A plan, with who puts it forward and what is declared of it."""

    name: str
    by: str = ""
    """Empty if any agent may put it forward."""
    plan: Plan | None = None
    """As written, so perhaps without durations. None in a scenario without PDDL."""
    promotes: tuple[str, ...] = ()
    demotes: tuple[str, ...] = ()
    label: str = ""
    amounts: Mapping[str, Quantity] = field(default_factory=dict)
    origin: str = ""
    """The listed plan that this one brings back under another name."""
    revised: bool = False
    """Whether its steps are no longer those that were listed."""

    @property
    def effects(self) -> Effects:
        return Effects(self.promotes, self.demotes, self.amounts)

    def with_steps(self, plan: Plan) -> Candidate:
        """A repair or refinement. It keeps the declared harms, and drops the declared benefits."""
        return replace(self, plan=plan, revised=True, **self.effects.revised()._asdict())


@dataclass(frozen=True, eq=False, repr=False)
class Scenario:
    """The values, the agents with their beliefs and orders, and the plans that they propose."""

    values: Mapping[str, tuple[ValueRule, ...]]
    agents: Mapping[str, Agent]
    plans: Mapping[str, Candidate]
    trust: Audience = field(default_factory=Audience)
    """Whose evidence wins a clash: an order on agents."""
    norms: Mapping[str, Formula] = field(default_factory=dict)
    performers: Mapping[str, str | int] = field(default_factory=dict)
    """For an action: the agent that performs it, or the position of the argument that does."""
    title: str = ""
    scales: Mapping[str, Scale] = field(default_factory=dict)
    """For the values that have amounts."""

    def __repr__(self) -> str:
        parts = {"agent": self.agents, "value": self.values, "plan": self.plans}
        return f"<Scenario of {listed(counted(len(its), noun) for noun, its in parts.items())}>"

    def agent(self, name: str) -> Agent:
        if name not in self.agents:
            raise unknown("agent", name, self.agents)
        return self.agents[name]

    def informed(self, name: str) -> Agent:
        """An agent with its expectation of every plan: what is declared, unless it differs."""
        agent = self.agent(name)
        declared = {plan: candidate.effects for plan, candidate in self.plans.items()}
        return replace(agent, expects={**declared, **agent.expects})

    def seen_by(self, name: str | None) -> Scenario:
        """What is public, with only this agent's beliefs, evidence, preferences and plans."""
        agents = {
            other: self.informed(other)
            if other == name
            else Agent(other, Audience(), frozenset(self.values), may_propose=agent.may_propose)
            for other, agent in self.agents.items()
        }
        plans = {n: plan for n, plan in self.plans.items() if name and plan.by in (name, "")}
        return replace(self, agents=agents, plans=plans)

    def known_to(self, name: str | None) -> Scenario:
        """The scenario as it may be shown to an agent: `seen_by`, less any trace of others' plans.

        A plan that anyone may propose counts as this agent's, so that its own beliefs apply.
        """
        view = self.seen_by(name and self.agent(name).name)
        if name is None:
            return view
        plans = {n: replace(plan, by=name) for n, plan in view.plans.items()}
        own = view.agents[name]
        own = replace(own, expects={n: each for n, each in own.expects.items() if n in plans})
        return replace(view, agents={**view.agents, name: own}, plans=plans)

    def candidate(self, name: str) -> Candidate:
        if name not in self.plans:
            raise unknown("plan", name, self.plans)
        return self.plans[name]

    def audience(self, order: Audience | str = "") -> Audience:
        """An agent's order or one written out, with `goal` last unless the order places it.

        The values that an agent does not recognise come below `goal` and all the rest.
        """
        unrecognised: list[str] = []
        if isinstance(order, str) and order in self.agents:
            agent = self.agents[order]
            unrecognised = [value for value in self.values if value not in agent.recognises]
            order = agent.prefers
        stated = Audience.parse(order)
        for value in stated.values:
            if value != GOAL and value not in self.values:
                raise unknown("value", value, [*self.values, GOAL])
        recognised = [value for value in self.values if value not in unrecognised]
        pairs = [(v, w) for v, w in stated.pairs if (v in unrecognised) == (w in unrecognised)]
        if GOAL not in stated.values:
            pairs += [(value, GOAL) for value in recognised]
        pairs += product([*recognised, GOAL], unrecognised)
        return Audience(pairs, [*self.values, GOAL])

    def performer(self, step: Step) -> str | None:
        """The agent that performs a step, or None if all do.

        Unless `performers` says otherwise, it is the first argument that names an agent.
        """
        named = {name.lower(): name for name in self.agents}
        given = self.performers.get(step.call[0])
        if isinstance(given, int) and given < len(step.call):
            return named.get(step.call[given], step.call[given])
        if isinstance(given, str):
            return given
        return next((named[thing] for thing in step.call[1:] if thing in named), None)


def in_listed_order(plans: Iterable[str], listed: Iterable[str]) -> list[str]:
    """Plans in tie-breaking order: as the scenario lists them, and then any others by name."""
    position = {name: number for number, name in enumerate(listed)}
    return sorted(plans, key=lambda name: (position.get(name, len(position)), name))
