"""Views on a topic, the evidence for them, and what the pooled evidence settles."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from pdgp.abstract import Audience
from pdgp.planning.pddl.tasks import Task
from pdgp.scenario.beliefs import ACTION_PARTS, Topic, grant, statement
from pdgp.scenario.definitions import outline
from pdgp.scenario.model import Agent, Effects, Scenario
from pdgp.support.numbers import show
from pdgp.support.wording import listed


@dataclass(frozen=True)
class View:
    """What somebody holds on a topic. Views are equal if they agree, however they are worded."""

    topic: Topic
    position: Hashable
    statement: str = field(compare=False)
    source: Task | Effects | None = field(default=None, compare=False, repr=False)
    """The beliefs that the view comes from. If None, only its wording is known, and no agent can
    adopt it.
    """

    @classmethod
    def of(cls, source: Task | Effects, topic: Topic) -> View:
        """The view that some beliefs, or a plan's declared effects, take on a topic."""
        name = topic.subject[0]
        if isinstance(source, Effects):
            promotes, demotes, amounts = source
            position: Hashable = frozenset(promotes), frozenset(demotes), frozenset(amounts.items())
            return cls(topic, position, _in_words(name, source), source)
        if topic.kind == "fact":
            timed = (change for change in source.timed if change.literal.atom == topic.subject)
            position = source.initial.get(topic.subject), frozenset(timed)
        elif topic.kind in ACTION_PARTS:
            action = source.domain.actions.get(name)
            position = action and outline(action)[topic.kind]
        else:
            position = name in source.objects and source.domain.ancestors(source.objects[name])
        wording = statement(source, topic)
        if wording == f"the {topic}":
            wording = f"its own account of {wording}"
        return cls(topic, position, wording, source)


def _in_words(plan: str, effects: Effects) -> str:
    signs = {"promoting": effects.promotes, "demoting": effects.demotes}
    parts = [f"{verb} {listed(values)}" for verb, values in signs.items() if values]
    amounts = listed(f"{value} at {show(amount)}" for value, amount in effects.amounts.items())
    return f"{plan} {listed(parts) or 'affecting no value'}{f', with {amounts}' if amounts else ''}"


def view_of(agent: Agent, topic: Topic) -> View | None:
    """An agent's view on a topic, or None if it has no beliefs of that kind."""
    source = agent.expects.get(topic.subject[0]) if topic.kind == "plan" else agent.beliefs
    return None if source is None else View.of(source, topic)


class Evidence(NamedTuple):
    """An agent's evidence for a view."""

    by: str
    view: View

    @property
    def topic(self) -> Topic:
        return self.view.topic

    @property
    def statement(self) -> str:
        return self.view.statement


def evidence_of(agent: Agent, topic: Topic) -> Evidence | None:
    """The agent's evidence for what it believes on a topic, if it has any."""
    view = view_of(agent, topic) if agent.evidence.covers(topic, agent.beliefs) else None
    return Evidence(agent.name, view) if view else None


class Pool:
    """The evidence of all agents, by topic. Where it conflicts, the trust order decides."""

    def __init__(self, trust: Audience, evidence: Iterable[Evidence] = ()) -> None:
        self._trust = trust
        self._evidence: dict[Topic, dict[Evidence, None]] = {}
        self._grant = cache(grant)
        self.size = 0
        for each in evidence:
            self.add(each)

    def add(self, evidence: Evidence) -> None:
        known = self._evidence.setdefault(evidence.topic, {})
        self.size += evidence not in known
        known[evidence] = None

    def on(self, topic: Topic) -> list[Evidence]:
        return list(self._evidence.get(topic, ()))

    def outranking(self, evidence: Evidence) -> str | None:
        """An agent who has evidence on the same topic and is more trusted, if there is one."""
        witnesses = (each.by for each in self.on(evidence.topic))
        return next((by for by in witnesses if self._trust.prefers(by, evidence.by)), None)

    def best(self, topic: Topic) -> list[Evidence]:
        """The evidence on a topic that no more trusted agent's evidence outranks."""
        return [each for each in self.on(topic) if not self.outranking(each)]

    def against(self, view: View) -> list[Evidence]:
        """The best evidence that contradicts a view."""
        return [each for each in self.best(view.topic) if each.view != view]

    def settling(self, topic: Topic) -> list[Evidence]:
        """The best evidence if it all agrees. If not, the topic is disputed and this is empty."""
        best = self.best(topic)
        return best if all(each.view == best[0].view for each in best) else []

    def would_settle(self, evidence: Evidence) -> bool:
        """Whether adding this evidence would settle its topic in favour of its view."""
        settling = Pool(self._trust, [*self.on(evidence.topic), evidence]).settling(evidence.topic)
        return bool(settling) and settling[0].view == evidence.view

    def overturning(self, agent: Agent) -> list[Evidence]:
        """The evidence that settles a topic against what this agent believes."""
        return [
            each
            for topic in self._evidence
            for each in self.settling(topic)
            if each.view != view_of(agent, topic)
        ]

    def settled(self, agent: Agent) -> Agent:
        """The agent with its settled beliefs: its own, with what evidence has settled put in."""
        return self.granting(agent, self.overturning(agent))

    def granting(self, agent: Agent, evidence: Iterable[Evidence]) -> Agent:
        """The agent with these views in place of its own."""
        expects: dict[str, Effects] = {}
        topics: dict[Task, set[Topic]] = {}
        for topic, view in {each.topic: each.view for each in evidence}.items():
            if isinstance(view.source, Effects):
                expects[topic.subject[0]] = view.source
            elif view.source:
                topics.setdefault(view.source, set()).add(topic)
        if not (expects or topics):
            return agent
        beliefs = agent.beliefs
        for source, its in topics.items():
            beliefs = beliefs and self._grant(beliefs, source, frozenset(its))
        return replace(agent, beliefs=beliefs, expects={**agent.expects, **expects})


def pooled(scenario: Scenario, topics: Iterable[Topic]) -> Pool:
    """All the evidence that a scenario's agents have on these topics."""
    agents = [scenario.informed(name) for name in scenario.agents]
    found = (evidence_of(agent, topic) for topic in topics for agent in agents)
    return Pool(scenario.trust, filter(None, found))
