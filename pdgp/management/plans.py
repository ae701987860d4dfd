"""A plan under management: its sub-plans, what has been made public, and its grounds."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from pdgp.critique.critics import author_of
from pdgp.critique.group import Group
from pdgp.evaluation.verdicts import Evaluation, evaluate_debate
from pdgp.management.justification import Justification
from pdgp.management.observations import (
    Observation,
    SharedBelief,
    beliefs_of,
    facts_in,
    takes_up,
    with_commitments,
    with_observation,
)
from pdgp.planning.pddl.plans import Plan
from pdgp.planning.pddl.problems import Fact, FragmentReader
from pdgp.planning.validation.durations import scheduled
from pdgp.scenario.model import Candidate, Scenario
from pdgp.scenario.reader import GivenScenario, as_scenario
from pdgp.support.atoms import Atom
from pdgp.support.display import Displayable
from pdgp.support.numbers import Time


class Dispute(NamedTuple):
    """A counter-argument made while the plan was built, and the defence that met it, if any."""

    part: int | None
    """The index of the sub-plan attacked, or None if the attack got it withdrawn."""
    by: str
    says: str
    defender: str
    defence: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class ManagedPlan(Displayable):
    """A plan that keeps its reasons, so that it can be checked against new observations."""

    scenario: Scenario
    """The scenario with every event applied to the agents' beliefs."""
    candidate: Candidate
    authors: tuple[str, ...]
    """Who put forward each sub-plan."""
    parts: tuple[int, ...]
    """The sub-plan of each step."""
    events: tuple[SharedBelief | Observation, ...] = ()
    disputes: tuple[Dispute, ...] = ()
    now: Time = field(default_factory=Time)
    """Steps that start before this have been executed."""
    unaffected: tuple[Scenario, Candidate, Justification] | None = None
    """Earlier `grounds`, with the very scenario and candidate for which they are known to hold."""

    @cached_property
    def plan(self) -> Plan:
        """The plan, with any times that it leaves out filled in as its proposer expects them."""
        written, beliefs = self.candidate.plan, beliefs_of(self.scenario, self.candidate.by)
        assert written
        return written if scheduled(beliefs, written) is written else self.grounds.run.plan

    @cached_property
    def grounds(self) -> Justification:
        """The plan's justification, reused if the last observation could not affect it."""
        if (known := self.unaffected) and known[0] is self.scenario and known[1] is self.candidate:
            return known[2]
        return Justification(self.scenario, self.candidate)

    @cached_property
    def evaluation(self) -> Evaluation:
        """Every agent's verdict on the plan."""
        return evaluate_debate(self.grounds.debate)

    def with_plan(self, plan: Plan) -> ManagedPlan:
        """A copy with these steps. Any new ones form one more sub-plan, the proposer's."""
        origins, fresh = step_origins(self.plan, plan), len(self.authors)
        return replace(
            self,
            candidate=self.candidate if plan == self.plan else self.candidate.with_steps(plan),
            parts=tuple(fresh if origin is None else self.parts[origin] for origin in origins),
            authors=self.authors + ((self.candidate.by,) if None in origins else ()),
        )

    @cached_property
    def _words(self) -> FragmentReader:
        return FragmentReader(beliefs_of(self.scenario, name) for name in self.scenario.agents)

    def facts(self, observation: Observation) -> list[Fact]:
        if observation.agent is not None:
            # This raises an error if there is no such agent.
            self.scenario.agent(observation.agent)
        return facts_in(observation, self._words, self.now)

    def committed(self, made: Iterable[SharedBelief]) -> ManagedPlan:
        """A copy in which every agent has adopted these shared beliefs."""
        made = tuple(made)
        scenario = with_commitments(self.scenario, made)
        return replace(self, scenario=scenario, events=(*self.events, *made))

    def informed(self, observation: Observation) -> ManagedPlan:
        """A copy in which the agents have taken in an observation. The steps are unchanged."""
        return replace(
            self,
            scenario=with_observation(self.scenario, self.facts(observation), observation.agent),
            events=(*self.events, observation),
            now=max(self.now, observation.time or self.now),
        )

    def _all_take(self, fact: Fact, observation: Observation) -> bool:
        agents = self.scenario.agents.values()
        return all(takes_up(self.scenario, each, fact, observation.agent) for each in agents)

    def ignores(self, observation: Observation) -> bool:
        """Whether an observation is sure to leave the plan's justification unchanged."""
        return all(
            (fact.time or 0) >= self.now
            and self.grounds.ignores(fact, taken_by_all=self._all_take(fact, observation))
            for fact in self.facts(observation)
        )

    def holds_after(self, observation: Observation | str) -> bool:
        """Whether no objection to the plan would stand. It changes nothing.

        Most single facts are judged from the conditions that read them alone.
        """
        observation = Observation((observation,)) if isinstance(observation, str) else observation
        fact, *more = self.facts(observation)
        quick = not more and (fact.time or 0) >= self.now
        taken = self._all_take(fact, observation)
        verdict = self.grounds.would_hold(fact, taken_by_all=taken) if quick else None
        return self.informed(observation).grounds.holds if verdict is None else verdict


def step_origins(old: Plan, new: Plan) -> list[int | None]:
    """For each step of the new plan, the index of the old step that it is, if it is one."""
    unmoved = {step: index for index, step in enumerate(old.steps)} if old.timed else {}
    origins = [unmoved.pop(step, None) for step in new.steps]
    taken, spare = set(origins), dict[Atom, deque[int]]()
    for index, step in enumerate(old.steps):
        if index not in taken:
            spare.setdefault(step.call, deque()).append(index)
    for position, step in enumerate(new.steps):
        if origins[position] is None and spare.get(step.call):
            origins[position] = spare[step.call].popleft()
    return origins


def manage(scenario: GivenScenario, plan: str) -> ManagedPlan:
    """Take one of a scenario's plans under management, as a single sub-plan of its proposer's."""
    scenario = as_scenario(scenario)
    candidate = scenario.candidate(plan)
    candidate = replace(candidate, by=candidate.by or author_of(Group(scenario), candidate))
    beliefs_of(scenario, candidate.by)
    assert candidate.plan
    return ManagedPlan(scenario, candidate, (candidate.by,), (0,) * len(candidate.plan.steps))
