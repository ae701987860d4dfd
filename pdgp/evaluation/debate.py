"""A debate: proposals, the findings against them and the evidence, and how each of them stands."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec import structs

from pdgp.abstract import Audience, Framework
from pdgp.critique.critics import findings_on, group_proposal
from pdgp.critique.findings import Finding, Standing
from pdgp.critique.group import Group
from pdgp.critique.proposals import Proposal
from pdgp.evaluation.cases import Case
from pdgp.evaluation.compiler import Compilation, compile_arguments
from pdgp.scenario.evidence import Pool
from pdgp.scenario.model import Candidate, Scenario
from pdgp.scenario.reader import GivenScenario, as_scenario
from pdgp.support.display import Tabular


@dataclass(frozen=True, repr=False)
class Debate(Tabular):
    """What has been said, or all that a scenario's agents could say."""

    scenario: Scenario
    proposals: Mapping[str, Proposal]
    raised: Sequence[Finding]
    """The findings as they were made. `findings` has them with their standing."""
    pool: Pool
    group: Group | None = None
    """The agents' beliefs, in which amounts are measured."""
    complete: bool = False
    """Whether it holds all that the group could say."""

    @cached_property
    def compiled(self) -> Compilation:
        return compile_arguments(self.scenario, self.proposals, self.raised, self.pool)

    @cached_property
    def findings(self) -> list[Finding]:
        findings, standings = list(self.raised), self.compiled.standings
        for position, argument in self.compiled.findings.items():
            findings[position] = structs.replace(findings[position], standing=standings[argument])
        return findings

    @cached_property
    def cases(self) -> dict[str, Case]:
        benefits: dict[str | None, dict[str, Standing]] = {name: {} for name in self.proposals}
        for argument in self.compiled.arguments.values():
            if argument.role == "benefit" and argument.value:
                benefits[argument.plan][argument.value] = self.compiled.standings[argument.name]
        findings: dict[str, list[Finding]] = {name: [] for name in self.proposals}
        for finding in self.findings:
            findings[finding.plan].append(finding)
        return {n: Case(each, benefits[n], findings[n]) for n, each in self.proposals.items()}


def compile_debate(debate: Debate) -> Compilation:
    """The arguments that a debate's proposals, findings and evidence make, with their attacks."""
    return debate.compiled


def unanswered(scenario: Scenario, proposal: Proposal, findings: Iterable[Finding]) -> Debate:
    """The debate on one plan in which no evidence meets these findings."""
    bare = [structs.replace(each, plan=proposal.name, answers=()) for each in findings]
    return Debate(scenario, {proposal.name: proposal}, bare, Pool(scenario.trust))


def unanswered_case(scenario: Scenario, proposal: Proposal, findings: Iterable[Finding]) -> Case:
    return unanswered(scenario, proposal, findings).cases[proposal.name]


def critique_scenario(
    scenario: GivenScenario, *, plans: Iterable[str] | None = None, suggestions: bool = True
) -> Debate:
    """Have every agent put every critical question to every plan, or to those named."""
    scenario = as_scenario(scenario)
    candidates = [scenario.candidate(name) for name in plans or scenario.plans]
    return critique(Group(scenario), candidates, suggestions=suggestions)


def compile_scenario(
    scenario: GivenScenario, kind: str = "vaf", audience: Audience | str = ""
) -> Framework:
    """The `dung`, `vaf` or `eaf` framework of a scenario, for an agent or a value order."""
    return critique_scenario(scenario, suggestions=False).compiled.framework(kind, audience)


def critique(group: Group, candidates: Iterable[Candidate], *, suggestions: bool) -> Debate:
    """The complete debate on these plans: every finding of every agent in the group."""
    offered = {candidate.name: group_proposal(group, candidate) for candidate in candidates}
    findings = [f for each in offered.values() for f in findings_on(group, each, suggestions)]
    return Debate(group.scenario, offered, findings, group.pool, group, complete=True)
