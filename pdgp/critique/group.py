"""The agents of a scenario with their evidence pooled: facts belong to the group."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache

from pdgp.critique.appraisal import Appraiser
from pdgp.critique.proposals import Proposal
from pdgp.planning.pddl.tasks import Task
from pdgp.scenario.beliefs import Topic, differences
from pdgp.scenario.evidence import Evidence, View, pooled, view_of
from pdgp.scenario.model import Agent, Scenario


class Group:
    """A scenario's agents, each with its `own` beliefs and its `settled` ones.

    The settled beliefs are the agent's own, corrected wherever the pooled evidence settles a topic
    against them.
    """

    def __init__(self, scenario: Scenario, shown: Collection[Evidence] = ()) -> None:
        """`shown` is evidence that has come to light besides the scenario's."""
        self.scenario = scenario
        self.appraise = Appraiser(scenario)
        self.own = {name: scenario.informed(name) for name in scenario.agents}
        self.contested = frozenset(self._differences())
        """The topics on which the agents' own beliefs are not all the same."""
        self.view = cache(self._view)
        self.pool = pooled(scenario, sorted(self.contested | {each.topic for each in shown}))
        for evidence in shown:
            self.pool.add(evidence)
        self.overturning = {name: self.pool.overturning(agent) for name, agent in self.own.items()}
        self.settled: dict[str, Agent] = {}
        for name, agent in self.own.items():
            self.settled[name] = self._sharing(self.pool.granting(agent, self.overturning[name]))

    def _differences(self) -> Iterator[Topic]:
        first, *others = self.own.values()
        for other in others:
            if first.beliefs and other.beliefs:
                # `differences` looks only at the first task's objects and actions, so ask both
                # ways.
                yield from differences(first.beliefs, other.beliefs)
                yield from differences(other.beliefs, first.beliefs)
        for plan in {plan for agent in self.scenario.agents.values() for plan in agent.expects}:
            topic = Topic("plan", (plan,))
            if len({view_of(agent, topic) for agent in self.own.values()}) > 1:
                yield topic

    def _view(self, name: str, topic: Topic) -> View | None:
        return view_of(self.own[name], topic)

    def overturned(self, name: str, proposal: Proposal) -> list[Evidence]:
        """The evidence that changes an agent's mind on something that a proposal may rest on."""
        beliefs = self.own[name].beliefs
        timed = {change.literal.atom for change in beliefs.timed} if beliefs else set()
        return [
            each
            for each in self.overturning[name]
            if each.topic.kind != "plan" or each.topic == proposal.effects_topic
            if each.topic.kind != "fact"
            or each.topic.subject in proposal.circumstances
            or each.topic.subject in timed
        ]

    def _sharing(self, agent: Agent) -> Agent:
        """The agent, with another's `Task` object if their beliefs are now the same.

        Appraisals are cached by task, so each plan is then run once for both.
        """
        if agent.beliefs is not self.own[agent.name].beliefs:
            for other in (*self.settled.values(), *self.own.values()):
                if agent.beliefs and other.beliefs and _alike(agent.beliefs, other.beliefs):
                    return replace(agent, beliefs=other.beliefs)
        return agent


def _alike(one: Task, other: Task) -> bool:
    aims = (one.goal, one.metric) == (other.goal, other.metric)
    return aims and not differences(one, other) and not differences(other, one)
