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
    """All agents' findings on a plan: those that can defeat it first, in catalogue order."""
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
        valid = beliefs and plan and group.appraise(beliefs, plan).run.valid
        return not agent.may_propose, not valid

    return min(group.settled.values(), key=unfit).name


def group_proposal(group: Group, candidate: Candidate) -> Proposal:
    """A plan's proposal on behalf of the whole group.

    It claims every benefit that any agent sees, so that a doubted benefit is on record.
    """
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
        defeating = [*self._answered(current), *self._with_disputes(current)]
        yield from map(self._with_beliefs, defeating)
        if suggestions:
            minor = (finding for finding in found if not finding.question.defeats)
            others = look.ask(each for each in questions() if not each.defeats)
            yield from map(self._with_beliefs, [*minor, *others])

    def _answered(self, current: list[Finding]) -> Iterator[Finding]:
        """The findings that the critic makes on its own beliefs but not on its settled ones."""
        if overturning := self._group.overturned(self._own.name, self._proposal):
            remaining = {finding.key for finding in current}
            look = Examination(self._proposal, self._own, self._group.appraise)
            for finding in look.ask(defeating_questions()):
                if finding.question.defeats and finding.key not in remaining:
                    yield _answered_by(finding, overturning)

    def _with_disputes(self, current: list[Finding]) -> Iterator[Finding]:
        """The findings, with the evidence for and against each.

        A finding is disputed if some way of settling the disputed topics would remove it.
        """
        if not any(self._rivals(f, topic) for f in current for topic in self._contested(f)):
            yield from map(self._with_grounds, current)
            return
        best, exhaustive = self._best_suppositions(current)
        for finding in current:
            spared = (each for each in best if all(f.key != finding.key for f in each.findings))
            rivals = [each for t in self._contested(finding) for each in self._rivals(finding, t)]
            if supposition := next(spared, None):
                yield _answered_by(finding, list(supposition.granted.values()))
            elif rivals and not exhaustive:
                yield _answered_by(finding, rivals)
            else:
                yield self._with_grounds(finding)
        # One fault may hide another, which would sink the plan however the dispute went.
        known = {finding.key for finding in current}
        yield from (each for each in best[0].objections if each.key not in known)

    def _best_suppositions(self, current: list[Finding]) -> tuple[list[Supposition], bool]:
        """The ways to settle the disputed topics that leave no objection, or else the fewest.

        The second result is False if the search stopped at its limit, and so may have missed some.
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
                unmet = (finding for finding in current if finding.key in left)
                if not any(options(f, topic) for f in unmet for topic in self._contested(f)):
                    break
        working = [each for each in tried if not each.objections]
        least_bad = min(tried, key=lambda each: len(each.objections))
        return working or [least_bad], len(tried) < MOST_SUPPOSITIONS

    def _contested(self, finding: Finding) -> list[Topic]:
        """The topics behind a finding on which the agents differ in a way that matters to it."""
        topics, effects = finding.point.topics & self._group.contested, self._proposal.effects_topic
        agents = self._group.own.values()
        if effects in topics and len({self._expects(agent, finding) for agent in agents}) < 2:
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
        """The best evidence against the critic's view on a topic, unless the topic is settled."""
        view = self._group.view(self._own.name, topic)
        return self._pool.against(view) if view and not self._pool.settling(topic) else []

    def _with_grounds(self, finding: Finding) -> Finding:
        """The finding with its grounds, any overruled evidence, and the beliefs that lack any."""
        topics, pool = self._contested(finding), self._pool
        if not topics:
            return finding
        grounds = tuple(each for topic in topics for each in pool.settling(topic)[:1])
        overruled = tuple(e for each in grounds for e in pool.on(each.topic) if e.view != each.view)
        doubt = ""
        if unbacked := [topic for topic in topics if not pool.on(topic)]:
            doubt = self._stated(self._own, finding, unbacked, self._opponent(finding, unbacked))
        return structs.replace(finding, answers=overruled, grounds=grounds, doubt=doubt)

    def _differs(self, agent: Agent, finding: Finding, topic: Topic) -> bool:
        if topic.kind == "plan":
            return self._expects(agent, finding) != self._expects(self._own, finding)
        return self._group.view(agent.name, topic) != self._group.view(self._own.name, topic)

    def _opponent(self, finding: Finding, topics: list[Topic]) -> Agent:
        """An agent who believes otherwise on one of these topics: the proposer, if it does."""
        agents = sorted(self._group.own.values(), key=lambda each: each.name != self._proposal.by)
        return next(each for each in agents if any(self._differs(each, finding, t) for t in topics))

    def _with_beliefs(self, finding: Finding) -> Finding:
        """The finding with what the critic and one opponent each believe, if they differ."""
        if not (topics := self._contested(finding)):
            return finding
        own, other = self._own, self._opponent(finding, topics)
        if finding.point.views and other.name == self._proposal.by:
            stated = finding.point.views
        else:
            topics = [topic for topic in topics if self._differs(other, finding, topic)]
            theirs = self._stated(other, finding, topics, own)
            stated = theirs, self._stated(own, finding, topics, other)
        return structs.replace(finding, beliefs={other.name: stated[0], own.name: stated[1]})


def _answered_by(finding: Finding, evidence: list[Evidence]) -> Finding:
    """The finding, answered by the evidence on its topics.

    A question's test need not name any topics, so if none matches, all the evidence answers it.
    """
    bearing = [each for each in evidence if each.topic in finding.point.topics]
    return structs.replace(finding, answers=tuple(bearing or evidence))
