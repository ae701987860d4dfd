"""Everything that the agents of a scenario could say: proposals, findings and evidence.

Each critic examines each plan in its settled beliefs. What it finds there stands, unless it rests
on a disputed topic. What it would have found in its own beliefs, and no longer does, is answered.
Nothing here depends on who proposes a plan.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec import structs

from pdgp.critique.appraisal import effects_of
from pdgp.critique.examination import Examination
from pdgp.critique.findings import Finding, Force
from pdgp.critique.group import Group
from pdgp.critique.proposals import Proposal, propose
from pdgp.critique.questions.catalogue import defeating_questions, questions
from pdgp.critique.suppositions import MOST_SUPPOSITIONS, Supposition, suppositions
from pdgp.scenario.beliefs import Topic, statement
from pdgp.scenario.evidence import Evidence
from pdgp.scenario.model import Agent, Candidate
from pdgp.scenario.reader import GivenScenario, as_scenario
from pdgp.support.wording import listed


def proposals(scenario: GivenScenario) -> dict[str, Proposal]:
    """The full proposal of each plan in a scenario, as its proposer would first make it."""
    group = Group(scenario := as_scenario(scenario))
    return {
        name: propose(candidate, group.appraise, group.own[author_of(group, candidate)])
        for name, candidate in scenario.plans.items()
    }


def findings_on(group: Group, proposal: Proposal, suggestions: bool) -> list[Finding]:
    """Every agent's, in the catalogue's order, with those that can defeat the plan first."""
    rank = {each.id: (not each.defeats, n) for n, each in enumerate(questions())}
    critics = (_Critic(group, name, proposal) for name in group.settled)
    found = [finding for critic in critics for finding in critic.findings(suggestions)]
    return sorted(found, key=lambda f: (not f.question.defeats, rank[f.question.id]))


def author_of(group: Group, candidate: Candidate) -> str:
    """Whose beliefs word a proposal: its proposer, or else the first agent for whom it works."""
    if candidate.by:
        return candidate.by

    def unfit(agent: Agent) -> tuple[bool, bool]:
        beliefs, plan = agent.beliefs, candidate.plan
        return not agent.may_propose, not (
            beliefs and plan and group.appraise(beliefs, plan).run.valid
        )

    return min(group.settled.values(), key=unfit).name


def group_proposal(group: Group, candidate: Candidate) -> Proposal:
    """It claims every benefit that anyone sees, so that a doubted one is on record."""
    author = author_of(group, candidate)
    proposal = propose(candidate, group.appraise, group.settled[author])
    claimed = set(proposal.promotes)
    mistaken = (agent for name, agent in group.own.items() if group.overturned(name, proposal))
    for agent in (*group.settled.values(), *mistaken):
        beliefs, plan = agent.beliefs, candidate.plan
        appraisal = group.appraise(beliefs, plan) if beliefs and plan else None
        claimed.update(effects_of(group.scenario, proposal.expected_by(agent), appraisal).promotes)
    return replace(proposal, promotes=tuple(v for v in group.scenario.values if v in claimed))


class _Critic:
    """One agent's findings on one plan, each with the evidence that bears on it."""

    def __init__(self, group: Group, name: str, proposal: Proposal) -> None:
        self._group = group
        self._pool = group.pool
        self._own, self._settled = group.own[name], group.settled[name]
        self._proposal = proposal

    def findings(self, suggestions: bool) -> Iterator[Finding]:
        look = Examination(self._proposal, self._settled, self._group.appraise)
        found = look.ask(defeating_questions())
        current = [finding for finding in found if finding.question.defeats]
        yield from map(self._with_beliefs, [*self._answered(current), *self._weighed(current)])
        if suggestions:
            minor = (finding for finding in found if not finding.question.defeats)
            others = look.ask(each for each in questions() if not each.defeats)
            yield from map(self._with_beliefs, [*minor, *others])

    def _answered(self, current: list[Finding]) -> Iterator[Finding]:
        """What it finds in its own beliefs and not in its settled ones."""
        if overturning := self._group.overturned(self._own.name, self._proposal):
            remaining = {finding.key for finding in current}
            look = Examination(self._proposal, self._own, self._group.appraise)
            for finding in look.ask(defeating_questions()):
                if finding.question.defeats and finding.key not in remaining:
                    yield _met_by(finding, overturning)

    def _weighed(self, current: list[Finding]) -> Iterator[Finding]:
        """A finding is disputed if it would go, were the disputed topics settled some way."""
        if not any(self._rivals(f, topic) for f in current for topic in self._contested(f)):
            yield from map(self._standing, current)
            return
        hopes, exhaustive = self._hopes(current)
        for finding in current:
            spared = (hope for hope in hopes if all(f.key != finding.key for f in hope.findings))
            rivals = [each for t in self._contested(finding) for each in self._rivals(finding, t)]
            if hope := next(spared, None):
                yield _met_by(finding, list(hope.granted.values()))
            elif rivals and not exhaustive:
                yield _met_by(finding, rivals)
            else:
                yield self._standing(finding)
        # One fault may hide another, which would sink the plan however the dispute went.
        known = {finding.key for finding in current}
        yield from (each for each in hopes[0].objections if each.key not in known)

    def _hopes(self, current: list[Finding]) -> tuple[list[Supposition], bool]:
        """The ways to settle the disputes in which the plan works, or else the least bad way;
        and whether the search was long enough to have found all that matter.
        """
        left = {finding.key for finding in current}

        def options(finding: Finding, topic: Topic) -> Sequence[Evidence]:
            wanted = finding.key in left or finding.question.force is Force.OBJECTION
            return self._rivals(finding, topic) if wanted else ()

        tried = []
        for each in suppositions(self._group, self._proposal, [self._settled], options):
            tried.append(each)
            if not each.objections:
                left &= {finding.key for finding in each.findings}
                if not any(
                    options(f, t) for f in current for t in self._contested(f) if f.key in left
                ):
                    break
        working = [each for each in tried if not each.objections]
        least_bad = min(tried, key=lambda each: len(each.objections))
        return working or [least_bad], len(tried) < MOST_SUPPOSITIONS

    def _contested(self, finding: Finding) -> list[Topic]:
        """The topics that it rests on and that agents differ about, in a way that bears on it."""
        topics, effects = finding.point.topics & self._group.contested, self._proposal.effects_topic
        if (
            effects in topics
            and len({self._expects(a, finding) for a in self._group.own.values()}) < 2
        ):
            topics -= {effects}
        return sorted(topics)

    def _expects(self, agent: Agent, finding: Finding) -> str:
        expected, value = self._proposal.expected_by(agent), finding.point.value
        does = "demotes" if value in expected.demotes else "does not affect"
        return f"it {'promotes' if value in expected.promotes else does} {value}"

    def _stated(self, agent: Agent, finding: Finding, topics: list[Topic], other: Agent) -> str:
        """What an agent believes on these topics, where the other does not."""
        statements = (
            statement(agent.beliefs, topic, other.beliefs)
            if agent.beliefs and topic.kind != "plan"
            else self._expects(agent, finding)
            for topic in topics
        )
        return listed(statements, most=3)

    def _rivals(self, finding: Finding, topic: Topic) -> list[Evidence]:
        """On a disputed topic: the best evidence against what this critic believes."""
        view = self._group.view(self._own.name, topic)
        return self._pool.against(view) if view and not self._pool.settling(topic) else []

    def _standing(self, finding: Finding) -> Finding:
        """With the evidence that backs it, any that was overruled, and what is only believed."""
        topics, pool = self._contested(finding), self._pool
        if not topics:
            return finding
        grounds = [each for topic in topics for each in pool.settling(topic)[:1]]
        overruled = [
            other for each in grounds for other in pool.on(each.topic) if other.view != each.view
        ]
        unbacked = [topic for topic in topics if not pool.on(topic)]
        return structs.replace(
            finding,
            answers=tuple(overruled),
            grounds=tuple(grounds),
            doubt=self._stated(self._own, finding, unbacked, self._opponent(finding, unbacked))
            if unbacked
            else "",
        )

    def _differs(self, agent: Agent, finding: Finding, topic: Topic) -> bool:
        if topic.kind == "plan":
            return self._expects(agent, finding) != self._expects(self._own, finding)
        return self._group.view(agent.name, topic) != self._group.view(self._own.name, topic)

    def _opponent(self, finding: Finding, topics: list[Topic]) -> Agent:
        """An agent who believes otherwise on one of these topics: the proposer, if it does."""
        agents = sorted(self._group.own.values(), key=lambda each: each.name != self._proposal.by)
        return next(each for each in agents if any(self._differs(each, finding, t) for t in topics))

    def _with_beliefs(self, finding: Finding) -> Finding:
        if not (topics := self._contested(finding)):
            return finding
        own, other = self._own, self._opponent(finding, topics)
        if finding.point.views and other.name == self._proposal.by:
            stated = finding.point.views
        else:
            topics = [topic for topic in topics if self._differs(other, finding, topic)]
            stated = (
                self._stated(other, finding, topics, own),
                self._stated(own, finding, topics, other),
            )
        beliefs = dict(zip((other.name, self._own.name), stated, strict=True))
        return structs.replace(finding, beliefs=beliefs)


def _met_by(finding: Finding, evidence: list[Evidence]) -> Finding:
    """A test need not say what it rests on. Then it is all of the evidence that answers it."""
    bearing = [each for each in evidence if each.topic in finding.point.topics]
    return structs.replace(finding, answers=tuple(bearing or evidence))
