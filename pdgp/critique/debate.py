"""Everything that the agents of a scenario could say: proposals, findings and evidence.

A critic examines a proposal on its own beliefs. Where the proposer has evidence on a belief that
a finding rests on, the critic grants that belief and looks again, so that an answered fault
hides no other. Beliefs that the proposer wins outright are granted before disputed ones; the
findings that then disappear are the ones that the evidence answers.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from msgspec import structs

from pdgp.critique.appraisal import Appraiser
from pdgp.critique.beliefs import Topic, differences, grant, statement
from pdgp.critique.examination import Examination
from pdgp.critique.findings import Evidence, Finding, Standing
from pdgp.critique.proposals import Proposal, propose
from pdgp.critique.questions.catalogue import questions
from pdgp.critique.scenario import Agent, Scenario
from pdgp.display import Displayable
from pdgp.wording import listed


@dataclass(frozen=True)
class Debate(Displayable):
    """What has been said, in the form that the compiler takes."""

    scenario: Scenario
    proposals: Mapping[str, Proposal]
    findings: Sequence[Finding]
    counters: Mapping[Evidence, Sequence[Evidence]] = field(default_factory=dict)
    """For each answer, other agents' evidence to the contrary."""


def critique_scenario(
    scenario: Scenario, *, plans: Iterable[str] | None = None, suggestions: bool = True
) -> Debate:
    """Have every agent put every critical question to every plan (or those named), its own
    included.
    """
    table = _Table(scenario, suggestions)
    proposals = {
        name: propose(scenario.candidate(name), table.appraise) for name in plans or scenario.plans
    }
    findings = [finding for proposal in proposals.values() for finding in table.hear(proposal)]
    used = {answer: table.counters(answer) for finding in findings for answer in finding.answers}
    return Debate(scenario, proposals, findings, used)


class _Table:
    def __init__(self, scenario: Scenario, suggestions: bool) -> None:
        self.scenario = scenario
        self.appraise = Appraiser(scenario)
        self.defeating = [question for question in questions() if question.defeats]
        self.suggesting = [
            question for question in questions() if suggestions and not question.defeats
        ]
        self.differences = cache(differences)
        self.grant = cache(grant)

    def hear(self, proposal: Proposal) -> list[Finding]:
        """All agents' findings on a proposal: defeats first, then by layer."""
        proposer = self.scenario.agents[proposal.by]
        heard = {
            agent: self._examine(proposal, proposer, agent)
            for agent in self.scenario.agents.values()
        }
        admitted = {finding.key for finding in heard[proposer]}
        findings = [
            structs.replace(finding, answers=(), standing=Standing.STANDS)
            if finding.key in admitted
            else finding
            for found in heard.values()
            for finding in found
        ]
        rank = {question.id: n for n, question in enumerate([*self.defeating, *self.suggesting])}
        return sorted(findings, key=lambda finding: rank[finding.question.id])

    def _examine(self, proposal: Proposal, proposer: Agent, critic: Agent) -> list[Finding]:
        granted: dict[Topic, Evidence] = {}
        settled: dict[object, Finding] = {}
        look = Examination(proposal, critic, self.appraise)
        current = look.ask(self.defeating)
        while fresh := self._next_answers(current, proposer, critic, granted):
            granted |= fresh
            assert critic.beliefs and proposer.beliefs
            beliefs = self.grant(critic.beliefs, proposer.beliefs, frozenset(granted))
            look = Examination(proposal, replace(critic, beliefs=beliefs), self.appraise)
            earlier, current = current, look.ask(self.defeating)
            remaining = {finding.key for finding in current}
            for finding in earlier:
                if finding.key not in remaining:
                    bearing = [
                        granted[t] for t in granted if t in finding.point.topics
                    ] or fresh.values()
                    settled[finding.key] = self._answered(finding, bearing)
        for finding in current:
            overruled = [
                a for a in self._answers([finding], proposer, critic) if a.topic not in granted
            ]
            settled[finding.key] = structs.replace(finding, answers=tuple(overruled))
        findings = [*settled.values(), *look.ask(self.suggesting)]
        return [structs.replace(f, beliefs=self._views(f, proposer, critic)) for f in findings]

    def _doubts(self, findings: Iterable[Finding], proposer: Agent, critic: Agent) -> list[Topic]:
        """The topics, among those that findings rest on, on which the two agents disagree."""
        if not (proposer.beliefs and critic.beliefs):
            return []
        differing = self.differences(proposer.beliefs, critic.beliefs)
        return sorted({topic for finding in findings for topic in finding.point.topics & differing})

    def _answers(
        self, findings: Iterable[Finding], proposer: Agent, critic: Agent
    ) -> list[Evidence]:
        return [
            e for t in self._doubts(findings, proposer, critic) if (e := _evidence(proposer, t))
        ]

    def _next_answers(
        self,
        findings: list[Finding],
        proposer: Agent,
        critic: Agent,
        granted: Mapping[Topic, Evidence],
    ) -> dict[Topic, Evidence]:
        answers = [a for a in self._answers(findings, proposer, critic) if a.topic not in granted]
        won = {a.topic: a for a in answers if self.standing(a) is Standing.STANDS}
        return won or {a.topic: a for a in answers if self.standing(a) is Standing.DISPUTED}

    def _answered(self, finding: Finding, answers: Iterable[Evidence]) -> Finding:
        answers = tuple(answers)
        if disputed := tuple(a for a in answers if self.standing(a) is Standing.DISPUTED):
            return structs.replace(finding, answers=disputed, standing=Standing.DISPUTED)
        return structs.replace(finding, answers=answers, standing=Standing.ANSWERED)

    def counters(self, answer: Evidence) -> list[Evidence]:
        own = self.scenario.agents[answer.by].beliefs
        return [
            evidence
            for agent in self.scenario.agents.values()
            if own and agent.beliefs and answer.topic in self.differences(own, agent.beliefs)
            if (evidence := _evidence(agent, answer.topic))
        ]

    def standing(self, answer: Evidence) -> Standing:
        return standing_against(
            self.scenario, answer.by, [each.by for each in self.counters(answer)]
        )

    def _views(self, finding: Finding, proposer: Agent, critic: Agent) -> dict[str, str]:
        if views := finding.point.views:
            return {proposer.name: views[0], critic.name: views[1]}
        doubts = self._doubts([finding], proposer, critic)
        return {
            one.name: listed((statement(one.beliefs, t, other.beliefs) for t in doubts), most=3)
            for one, other in ((proposer, critic), (critic, proposer))
            if one.beliefs and doubts
        }


def standing_against(scenario: Scenario, agent: str, rivals: Collection[str]) -> Standing:
    """How an agent's evidence fares when these others have evidence to the contrary."""
    if any(scenario.trust.prefers(rival, agent) for rival in rivals):
        return Standing.ANSWERED
    trusted = all(scenario.trust.prefers(agent, rival) for rival in rivals)
    return Standing.STANDS if trusted else Standing.DISPUTED


def _evidence(agent: Agent, topic: Topic) -> Evidence | None:
    if agent.beliefs and agent.evidence.covers(topic, agent.beliefs):
        return Evidence(agent.name, topic, statement(agent.beliefs, topic))
    return None
