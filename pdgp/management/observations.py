"""What agents make public, and how it changes what each of them believes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from msgspec import Struct

from pdgp.planning.pddl.problems import Fact, FragmentReader, with_facts
from pdgp.planning.pddl.tasks import Task
from pdgp.scenario.beliefs import Topic, fact_topics, grant, statement
from pdgp.scenario.evidence import pooled
from pdgp.scenario.model import Agent, Scenario
from pdgp.support.errors import InputError, Place
from pdgp.support.files import Source
from pdgp.support.numbers import Time, time_of

_LINE = re.compile(
    r"\s*(?:([0-9]+(?:\.[0-9]+)?)\s*:)?\s*(?:([^(;]*?)\s*:)?\s*(\([^;]*)(?:;.*)?", re.DOTALL
)


class Observation(Struct, frozen=True, tag="observation", tag_field="event"):
    """Facts in PDDL, which hold from `time` on. With no agent, everyone has seen them."""

    facts: tuple[str, ...]
    agent: str | None = None
    time: Time | None = None


class SharedBelief(Struct, frozen=True, tag="commitment", tag_field="event"):
    """One agent's belief on a topic, which all have accepted."""

    by: str
    kind: str
    subject: tuple[str, ...]
    statement: str

    @property
    def topic(self) -> Topic:
        return Topic(self.kind, self.subject)


def beliefs_of(scenario: Scenario, agent: str) -> Task:
    if (beliefs := scenario.agent(agent).beliefs) is None:
        raise InputError("the scenario has no PDDL", "give it a domain and a problem")
    return beliefs


def commitments(scenario: Scenario, by: str, topics: Iterable[Topic]) -> list[SharedBelief]:
    """An agent's beliefs on these topics, in the form in which they are made public."""
    beliefs = beliefs_of(scenario, by)
    return [SharedBelief(by, *topic, statement(beliefs, topic)) for topic in sorted(topics)]


def with_commitments(scenario: Scenario, made: Iterable[SharedBelief]) -> Scenario:
    """The scenario in which every agent has adopted these shared beliefs."""
    topics: dict[str, set[Topic]] = {}
    for each in made:
        topics.setdefault(each.by, set()).add(each.topic)
    granted = cache(grant)
    for by, its in topics.items():
        source = beliefs_of(scenario, by)
        agents = {
            name: replace(agent, beliefs=granted(agent.beliefs, source, frozenset(its)))
            for name, agent in scenario.agents.items()
            if agent.beliefs is not source
        }
        scenario = replace(scenario, agents={**scenario.agents, **agents})
    return scenario


def facts_in(observation: Observation, words: FragmentReader, now: Time) -> list[Fact]:
    """The facts of an observation, each with its time. With none given, that is `now`."""
    time = now if observation.time is None else observation.time
    if not (time.is_finite() and time >= 0):
        raise InputError(f"the time is {time}", "give a time of 0 or more")
    facts = []
    for text in observation.facts:
        try:
            fact = words.fact(text if "(" in text else f"({text})", ground=True)
        except InputError as error:
            raise InputError(f"in {text}: {error.cause}", error.hint) from None
        facts.append(Fact(fact.atom, fact.value, fact.time or time or None))
    return facts


def takes_up(scenario: Scenario, agent: Agent, fact: Fact, observer: str | None) -> bool:
    """Whether an agent comes to believe an observed fact.

    It does unless it lacks the vocabulary, or has evidence of its own on the fact and is more
    trusted than the observer.
    """
    beliefs = beliefs_of(scenario, agent.name)
    domain, (name, *things) = beliefs.domain, fact.atom
    known = name in domain.predicates or name in domain.functions
    if not known or not all(thing in beliefs.objects for thing in things):
        return False
    outranks = observer is not None and scenario.trust.prefers(agent.name, observer)
    return not (outranks and agent.evidence.covers(Topic("fact", fact.atom), beliefs))


def with_observation(scenario: Scenario, facts: Iterable[Fact], observer: str | None) -> Scenario:
    """The scenario in which each agent believes those of the facts that it takes up."""
    facts, informed, agents = list(facts), cache(with_facts), {}
    for name, agent in _with_past_settled(scenario, facts).items():
        taken = tuple(fact for fact in facts if takes_up(scenario, agent, fact, observer))
        topics, held = {Topic("fact", fact.atom) for fact in taken}, agent.evidence.topics
        # An agent who is only told of a fact has no evidence for it, and loses any that it had.
        backed = held | topics if observer in (None, name) else held - topics
        evidence = replace(agent.evidence, topics=backed)
        agents[name] = replace(agent, beliefs=informed(agent.beliefs, taken), evidence=evidence)
    return replace(scenario, agents=agents)


def _with_past_settled(scenario: Scenario, facts: list[Fact]) -> dict[str, Agent]:
    """The agents, with the earlier value of each timed fact as the pooled evidence settles it.

    Seeing a fact change is no evidence on what it was before.
    """
    topics = fact_topics(fact.atom for fact in facts if fact.time is not None)
    pool = pooled(scenario, sorted(topics))
    return {name: pool.settled(agent) for name, agent in scenario.agents.items()}


def parse_observations(lines: Iterable[Source]) -> Iterator[tuple[Place, Observation]]:
    """Read one observation a line, as `[TIME:] [AGENT:] FACT`. `;` starts a comment."""
    for number, (name, text) in enumerate(lines, 1):
        if text.strip()[:1] not in ("", ";", "#"):
            place = Place(name, number, 0, text.rstrip())
            if not (found := _LINE.fullmatch(text)):
                hint = "expected [TIME:] [AGENT:] FACT, as in 12: driver: (not (link a b))"
                raise InputError("cannot read an observation here", hint, place)
            try:
                time = time_of(found[1]) if found[1] else None
            except InputError as error:
                raise error.at(place) from None
            yield place, Observation((found[3].strip(),), found[2] or None, time)
