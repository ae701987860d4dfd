"""What a plan's verdict hinges on: the order of values, and the evidence at hand."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from msgspec.structs import astuple

from pdgp.abstract import Audience, ValueFramework
from pdgp.critique.beliefs import Backing, statement
from pdgp.critique.cases import Case
from pdgp.critique.debate import critique_scenario
from pdgp.critique.findings import Evidence
from pdgp.critique.scenario import GOAL, Scenario
from pdgp.critique.verdicts import Verdict, evaluate_debate
from pdgp.solving.conditions import Condition, acceptance_condition


def chosen_when(plan: str, cases: Mapping[str, Case], scenario: Scenario) -> Condition:
    """The orders under which a plan is accepted and no other accepted plan beats it.

    Each value on which a rival (or doing nothing) is better attacks the plan, and is attacked by
    each value on which the plan is better than that rival.
    """
    case = cases[plan]
    if not case.sound:
        return case.accepted_when
    values, attacks = {"plan": GOAL}, list[tuple[str, str]]()
    rivals = {frozenset(other.signs.items()) for other in cases.values() if other.sound}
    rivals.add(frozenset())
    for number, rival in enumerate(map(dict, rivals)):
        lead = {value: case.signs.get(value, 0) - rival.get(value, 0) for value in scenario.values}
        values |= {f"{number} {value}": value for value in lead if lead[value]}
        for worse in (value for value in lead if lead[value] < 0):
            attacks += [
                (f"{number} {worse}", "plan"),
                *((f"{number} {v}", f"{number} {worse}") for v in lead if lead[v] > 0),
            ]
    return acceptance_condition(
        ValueFramework(values, attacks, values, audience=scenario.audience()), "plan"
    )


def missing_evidence(scenario: Scenario, plan: str, audience: Audience) -> list[Evidence]:
    """Evidence that nobody has, and that would together flip whether the plan is accepted.

    No piece of it can be spared. It is empty if no evidence would do.
    """

    def accepted(extra: Iterable[Evidence]) -> bool:
        agents = dict(scenario.agents)
        for by, topic, _ in map(astuple, extra):
            agents[by] = replace(
                agents[by],
                evidence=replace(agents[by].evidence, topics=agents[by].evidence.topics | {topic}),
            )
        debate = critique_scenario(
            replace(scenario, agents=agents), plans=[plan], suggestions=False
        )
        return (
            evaluate_debate(debate, [audience]).audiences[str(audience)].plans[plan].verdict
            is Verdict.ACCEPTED
        )

    proposer = scenario.agent(scenario.candidate(plan).by)
    if accepted([]):
        findings = critique_scenario(scenario, plans=[plan], suggestions=False).findings
        critics = ((scenario.agents[f.by], answer.topic) for f in findings for answer in f.answers)
        options = dict.fromkeys(
            Evidence(c.name, topic, statement(c.beliefs, topic))
            for c, topic in critics
            if c.beliefs
        )
        needed, flipped = list(options), False
    else:
        armed = replace(
            scenario,
            agents={
                **scenario.agents,
                proposer.name: replace(proposer, evidence=Backing(everything=True)),
            },
        )
        needed, flipped = (
            list(critique_scenario(armed, plans=[plan], suggestions=False).counters),
            True,
        )
    if accepted(needed) != flipped:
        return []
    for piece in list(needed):
        if accepted(fewer := [each for each in needed if each != piece]) == flipped:
            needed = fewer
    return needed
