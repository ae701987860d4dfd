"""One respondent's work on one proposal: the doubts from which a strategy chooses."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from random import Random
from typing import NamedTuple

from msgspec import structs

from pdgp.abstract import Audience
from pdgp.agents.minutes import Minutes
from pdgp.critique.appraisal import Appraiser
from pdgp.critique.beliefs import Topic, grant
from pdgp.critique.examination import Examination
from pdgp.critique.findings import Finding, Force, Question, Standing
from pdgp.critique.questions.catalogue import question, questions
from pdgp.critique.scenario import GOAL, Agent
from pdgp.dialogue.doubts import all_of, doubting, facts_of, parts_of, topic_of, view_on
from pdgp.dialogue.moves import Term
from pdgp.dialogue.terms import atom_term, step_term
from pdgp.planning.problems import with_facts


class Doubt(NamedTuple):
    """An attack that is ready to be made. With evidence it is a challenge."""

    question: Question
    element: Term
    topics: tuple[Topic, ...] = ()
    """The beliefs that it rests on, where the proposer may differ."""
    evidence: Term | None = None
    value: str | None = None


class Inquiry:
    """All that it holds is public, or the respondent's own."""

    def __init__(
        self,
        me: Agent,
        audience: Audience,
        minutes: Minutes,
        appraise: Appraiser,
        random: Random,
        *,
        every_harm: bool,
    ) -> None:
        self.me = me
        self.audience = audience
        self.minutes = minutes
        self.random = random
        self.proposal = minutes.proposals[minutes.thread.proposal.plan]
        self.others_silent = False
        """Whether everyone else has just passed."""
        self._appraise = appraise
        self._every_harm = every_harm
        self._looks: dict[frozenset[Topic], list[Doubt]] = {}
        self._listed: list[Doubt] = []

    def unasked(self, doubts: Iterable[Doubt]) -> list[Doubt]:
        said = self.minutes.state.open.said
        return [
            each for each in doubts if (self.me.name, each.question.id, each.element) not in said
        ]

    def identified(self) -> list[Doubt]:
        """The thesis's list: every finding, looked for afresh only when all have been put."""
        if not self.unasked(self._listed):
            mine = (
                each.reply
                for each in self.minutes.thread.exchanges
                if each.attack.speaker == self.me.name
            )
            answered = {topic_of(reply.evidence) for reply in mine if reply and reply.evidence}
            self._listed = self._look(
                frozenset(
                    t for t in answered if self._outcome(t) in (Standing.STANDS, Standing.DISPUTED)
                )
            )
        return self.unasked(self._listed)

    def unsettled(self) -> list[Doubt]:
        """The findings that are left once all that the proposer has established is granted.

        What is only disputed is granted last, after the findings that rest on it.
        """
        granted, found = frozenset[Topic](), list[Doubt]()
        while True:
            doubts = self._look(granted)
            outcomes = {
                topic: self._outcome(topic)
                for each in doubts
                for topic in each.topics
                if topic not in granted
            }
            if not (fresh := {topic for topic, its in outcomes.items() if its is Standing.STANDS}):
                found += doubts
                if not (
                    fresh := {topic for topic, its in outcomes.items() if its is Standing.DISPUTED}
                ):
                    return self.unasked(found)
            granted |= fresh

    def rebuttals(self) -> list[Doubt]:
        """Others' attacks over again, where this agent has evidence against the answer."""
        found = []
        for exchange in self.minutes.thread.exchanges:
            element, views = parts_of(exchange.attack.element)
            answer = exchange.reply and exchange.reply.evidence
            if element and views and answer and (own := self._contrary(topic_of(answer), answer)):
                spoken = any(
                    own in parts_of(e.attack.element)[1]
                    for e in self.minutes.thread.exchanges
                    if e.attack.speaker == self.me.name
                )
                if not spoken and not self.minutes.scenario.trust.prefers(
                    self.proposal.by, self.me.name
                ):
                    found.append(
                        Doubt(
                            question(exchange.attack.question),
                            doubting(element, [own]),
                            (topic_of(own),),
                            own,
                        )
                    )
        return self.unasked(found)

    def fatal_harms(self) -> list[Doubt]:
        """A question on each harm on record that nothing outranks for this agent."""
        harms = self.minutes.case().unoutranked(self.audience)
        return [Doubt(question("CQSE-02"), Term(value), value=value) for value in harms]

    def _contrary(self, topic: Topic, view: Term) -> Term | None:
        """This agent's own view, if it has evidence for it and the proposer's differs."""
        beliefs = self.me.beliefs
        if not (beliefs and self.me.evidence.covers(topic, beliefs)):
            return None
        own = view_on(topic, beliefs, self.proposal.by, as_critic=True)
        doubted = topic.kind == "fact" or any(
            topic in each.topics for each in self._look(frozenset())
        )
        return own if doubted and own != view else None

    def _outcome(self, topic: Topic) -> Standing | None:
        """How the proposer's evidence on a topic fares, if it has shown any."""
        if (view := self.minutes.asserted.get((self.proposal.by, topic))) is None:
            return None
        return self.minutes.standing(
            self.proposal.by, view, [self.me.name] if self._contrary(topic, view) else []
        )

    def _look(self, granted: frozenset[Topic]) -> list[Doubt]:
        if granted not in self._looks:
            critic, published = self.me, self.proposal.published
            if granted and critic.beliefs and published:
                views = [
                    self.minutes.asserted[self.proposal.by, t] for t in granted if t.kind == "fact"
                ]
                source = with_facts(published, [fact for view in views for fact in facts_of(view)])
                critic = replace(critic, beliefs=grant(critic.beliefs, source, granted))
            asked = [each for each in questions() if each.defeats]
            findings = Examination(self.proposal, critic, self._appraise).ask(asked)
            self._looks[granted] = [
                self._doubt(each, granted) for each in findings if self._matters(each)
            ]
        return self._looks[granted]

    def _matters(self, finding: Finding) -> bool:
        harmless = finding.question.force is Force.HARM and self.audience.prefers(
            GOAL, finding.point.value or ""
        )
        return self._every_harm or not harmless

    def _doubt(self, finding: Finding, granted: frozenset[Topic]) -> Doubt:
        point, proposal, beliefs = finding.point, self.proposal, self.me.beliefs
        views = {
            t: view
            for t in sorted(point.topics - granted)
            if (view := self._view_if_it_may_differ(t))
        }
        backed = [
            view
            for topic, view in views.items()
            if beliefs and self.me.evidence.covers(topic, beliefs)
        ]
        admitted = finding.question.force is Force.HARM and point.value in proposal.demotes
        if admitted or not views:  # Anyone can see these, so the finding is its own evidence.
            return Doubt(
                finding.question,
                self._element(finding),
                (),
                None if admitted else Term(point.message),
                point.value,
            )
        element = doubting(self._element(finding), list(views.values()))
        return Doubt(
            finding.question, element, tuple(views), all_of(backed) if backed else None, point.value
        )

    def _view_if_it_may_differ(self, topic: Topic) -> Term | None:
        beliefs, published, by = self.me.beliefs, self.proposal.published, self.proposal.by
        assert beliefs and published
        own = view_on(topic, beliefs, by, as_critic=True)
        known = topic.kind == "fact" and topic.subject in self.proposal.circumstances
        return None if known and own == view_on(topic, published, by, as_critic=False) else own

    def _element(self, finding: Finding) -> Term:
        point, plan = finding.point, self.proposal.plan
        if point.value:
            return Term(point.value)
        if finding.question.layer <= 3 and plan and point.steps:
            return structs.replace(step_term(plan.steps[point.steps[0]]), duration=None)
        if finding.question.id == "CQPP-02":
            return atom_term(min(point.topics).subject)
        return Term(point.element if finding.question.id == "CQSC-01" else self.proposal.name)
