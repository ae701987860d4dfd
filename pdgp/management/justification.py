"""Why a plan stands in a scenario, and a quick way to tell whether it still would."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

from pdgp.critique.findings import Finding, Force, Standing
from pdgp.critique.group import Group
from pdgp.evaluation.debate import critique
from pdgp.management.observations import beliefs_of
from pdgp.planning.pddl.derived import predicates_under
from pdgp.planning.pddl.problems import Fact
from pdgp.planning.pddl.tasks import Task
from pdgp.planning.validation.dependencies import Dependencies
from pdgp.planning.validation.runs import Run
from pdgp.scenario.model import Candidate, Scenario


class Justification:
    """The debate on one plan, and whether the plan survives it.

    Constructing one is the full check: every agent puts every question that can defeat the plan.
    """

    def __init__(self, scenario: Scenario, candidate: Candidate) -> None:
        beliefs_of(scenario, candidate.by)
        assert candidate.plan
        self._scenario, self._by, self._plan = scenario, candidate.by, candidate.plan
        self.group = Group(replace(scenario, plans={candidate.name: candidate}))
        self.debate = critique(self.group, [candidate], suggestions=False)
        self.run = self._run_of(candidate.by)
        self.objections: list[Finding] = [
            each for each in self.debate.findings if each.question.force is Force.OBJECTION
        ]
        self.unanswered = [f for f in self.objections if f.standing is not Standing.ANSWERED]
        self.holds = not self.unanswered

    def beliefs(self, agent: str) -> Task:
        """An agent's settled beliefs."""
        beliefs = self.group.settled[agent].beliefs
        assert beliefs
        return beliefs

    def _run_of(self, agent: str) -> Run:
        return self.group.appraise(self.beliefs(agent), self._plan).run

    @cached_property
    def reliances(self) -> dict[str, Dependencies]:
        """What the plan depends on in each agent's beliefs. Agents who agree share one object."""
        runs = {name: self._run_of(name) for name in self._scenario.agents}
        shared = {run: Dependencies(run) for run in set(runs.values())}
        return {name: shared[run] for name, run in runs.items()}

    @cached_property
    def _in_norms(self) -> set[str]:
        """The predicates that a norm reads in anyone's beliefs, by way of any rules."""
        appraisals = (
            self.group.appraise(self.beliefs(a), self._plan) for a in self._scenario.agents
        )
        read = {atom[0] for each in appraisals for atom in each.inputs(each.norms.values())}
        written = (atom[0] for norm in self._scenario.norms.values() for atom in norm.atoms())
        return read | predicates_under(written, self.run.task.domain.axioms)

    @cached_property
    def _in_values(self) -> set[str]:
        """The predicates that the values' rules read. They can change a verdict."""
        rules = (rule for its in self._scenario.values.values() for rule in its)
        tests = (test for rule in rules for test in (rule.promoted, rule.demoted) if test)
        written = (atom[0] for test in tests for atom in test.atoms())
        return predicates_under(written, self.run.task.domain.axioms)

    @cached_property
    def _in_goals(self) -> set[object]:
        return {atom for goal in self.run.task.goals for atom in goal.atoms()}

    @cached_property
    def _published(self) -> set[object]:
        (proposal,) = self.debate.proposals.values()
        return {*proposal.circumstances, *proposal.outcome}

    def ignores(self, fact: Fact, *, taken_by_all: bool) -> bool:
        """Whether a fact leaves the justification unchanged: nothing reads it, or all expect it."""
        dependencies = set(self.reliances.values())
        if fact.atom[0] in self._in_norms or fact.atom[0] in self._in_values:
            return False
        if not (fact.atom in self._published or any(r.mentions(fact.atom) for r in dependencies)):
            return True
        expected = all(each.expected(fact) == fact.value for each in dependencies)
        return expected and not self.objections and taken_by_all

    def would_hold(self, fact: Fact, *, taken_by_all: bool) -> bool | None:
        """Whether the plan would hold after a fact, or None if only the full check can tell."""
        if self.ignores(fact, taken_by_all=taken_by_all):
            return self.holds
        if not (self.run.valid and taken_by_all):
            return None
        own = self.reliances[self._by]
        if not (survives := own.survives(fact)):
            return survives
        # A fact that the goal reads may make the plan needless, which is an objection too.
        plain = not (
            self.objections or fact.atom[0] in self._in_norms or fact.atom in self._in_goals
        )
        others = set(self.reliances.values()) - {own}
        return (plain and all(each.survives(fact) for each in others)) or None
