"""One respondent's work on one proposal: the doubts from which a strategy chooses."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from random import Random
from typing import NamedTuple

from msgspec import structs

from pdgp.agents.pdgp.public_record import PdgpRecord
from pdgp.agents.pdgp.witness import Witness
from pdgp.critique.appraisal import Appraiser
from pdgp.critique.examination import Examination
from pdgp.critique.findings import Finding, Force, Question, Standing
from pdgp.critique.proposals import Proposal, propose
from pdgp.critique.questions.catalogue import defeating_questions, question
from pdgp.dialogue.terms import Term
from pdgp.evaluation.acceptance import Judge
from pdgp.evaluation.debate import unanswered_case
from pdgp.protocols.pdgp.content.pddl_terms import atom_term, step_term
from pdgp.protocols.pdgp.content.views import doubting, view_term
from pdgp.scenario.beliefs import Topic, differences, fact_topics
from pdgp.scenario.evidence import View, view_of
from pdgp.scenario.model import GOAL, Agent


class Doubt(NamedTuple):
    """An attack that is ready to be made. With evidence it is a challenge."""

    question: Question
    element: Term
    topics: tuple[Topic, ...] = ()
    """The beliefs that it rests on, where the proposer may differ."""
    evidence: Term | None = None
    value: str | None = None


class Inquiry:
    """One respondent's doubts about one proposal, from the public record and its own beliefs."""

    def __init__(
        self,
        proposal: Proposal,
        witness: Witness,
        judge: Judge,
        record: PdgpRecord,
        appraise: Appraiser,
        random: Random,
        *,
        every_harm: bool,
    ) -> None:
        self.witness = witness
        self.me = witness.me
        self.audience = judge.audience
        self.record = record
        self.random = random
        self.proposal = proposal
        self.others_silent = False
        """Whether everyone else has just passed."""
        self._judge = judge
        self._appraise = appraise
        self._every_harm = every_harm
        self._findings = cache(self._examine)
        self._doubts = cache(self._find_doubts)
        self._differences = cache(self._differing)
        self._listed: list[Doubt] | None = None

    def unasked(self, doubts: Iterable[Doubt]) -> list[Doubt]:
        """Those of the doubts that this agent has not yet raised against the open proposal."""
        said, name = self.record.state.open.said, self.me.name
        return [each for each in doubts if (name, each.question.id, each.element) not in said]

    def identified(self) -> list[Doubt]:
        """The doubts yet to be raised, found on the agent's own beliefs as in the thesis.

        Only when all of those have been raised does it look afresh, with what the evidence has
        settled.
        """
        if self._listed is None:
            self._listed = self._doubts(self.me)
        if not self.unasked(self._listed):
            self._listed = self._doubts(self.witness.settled)
        return self.unasked(self._listed)

    def unsettled(self) -> list[Doubt]:
        """The findings that are left once all that the evidence has settled is granted."""
        return self.unasked(self._doubts(self.witness.settled))

    def fatal_harms(self) -> list[Doubt]:
        """A question on each harm on record that nothing outranks for this agent."""
        harms = self._judge(self.record.case(self.proposal.name)).minded
        return [Doubt(question("CQSE-02"), Term(value), value=value) for value in harms]

    def would_accept(self) -> bool:
        """Whether it accepts the plan, given the record and its own findings, raised or not."""
        case = self.record.case(self.proposal.name)
        on_record = (each for each in case.findings if each.standing is not Standing.ANSWERED)
        findings = [*on_record, *self._findings(self.witness.settled)]
        return self._judge(unanswered_case(self.record.scenario, case.proposal, findings)).accepted

    def unvoiced(self) -> list[Topic]:
        """The topics on which it may differ from the proposal and no evidence has been sought.

        The difference has done the plan no harm in its eyes, but the truth might, or might change
        an amount.
        """
        said = self.record.said
        voiced = {view.topic for each in self.record.thread.exchanges for view in each.views}
        topics = self._differences(self.witness.settled) - said.inquired - voiced
        return sorted(topic for topic in topics if not said.pool.on(topic))

    def _differing(self, critic: Agent) -> set[Topic]:
        proposal, topic = self.proposal, self.proposal.effects_topic
        own = view_of(critic, topic)
        topics = {topic} if own and own != (proposal.view_on(topic) or own) else set()
        if proposal.published and critic.beliefs:
            mine = propose(proposal.as_candidate(), self._appraise, critic)
            assert mine.published
            unpublished = fact_topics(mine.circumstances.keys() - proposal.circumstances.keys())
            differing = differences(mine.published, proposal.published)
            topics |= unpublished | differing.intersection(mine.premises)
        return topics

    def _examine(self, critic: Agent) -> list[Finding]:
        findings = Examination(self.proposal, critic, self._appraise).ask(defeating_questions())
        return [each for each in findings if each.question.defeats]

    def _find_doubts(self, critic: Agent) -> list[Doubt]:
        return [self._doubt(each, critic) for each in self._findings(critic) if self._matters(each)]

    def _matters(self, finding: Finding) -> bool:
        if self._every_harm or finding.question.force is not Force.HARM:
            return True
        return not self.audience.prefers(GOAL, finding.point.value or "")

    def _doubt(self, finding: Finding, critic: Agent) -> Doubt:
        point, proposal, element = finding.point, self.proposal, self._element(finding)
        if finding.question.force is Force.HARM and point.value in proposal.demotes:
            return Doubt(finding.question, element, value=point.value)
        views = [view for topic in sorted(point.topics) if (view := view_of(critic, topic))]
        differing = [view for view in views if view != proposal.view_on(view.topic)]
        # Views that it shares with the proposal are named too, as evidence may overturn any.
        shared = (view for view in views if view not in differing)
        element = doubting(element, [view_term(view, proposal) for view in (*differing, *shared)])
        evidence = self.witness.stating(filter(self._can_back, differing))
        if not differing:  # Anyone can see this, so the finding is its own evidence.
            evidence = Term(point.message)
        topics = tuple(view.topic for view in differing)
        return Doubt(finding.question, element, topics, evidence, point.value)

    def _can_back(self, view: View) -> bool:
        own = self.witness.evidence_on(view.topic)
        return own is not None and own.view == view

    def _element(self, finding: Finding) -> Term:
        """The part of the proposal that a finding attacks: a value, a step, a fact or the plan."""
        point, plan = finding.point, self.proposal.written
        if point.value:
            return Term(point.value)
        if finding.question.layer <= 3 and plan and point.steps:
            step = step_term(plan.steps[point.steps[0]])
            return structs.replace(step, duration=None, start=step.start if plan.timed else None)
        if finding.question.id == "CQPP-02":
            return atom_term(min(point.topics).subject)
        return Term(point.element if finding.question.id == "CQSC-01" else self.proposal.name)
