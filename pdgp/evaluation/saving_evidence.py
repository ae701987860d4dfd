"""Evidence that nobody has yet, and that would save a plan."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

from pdgp.critique.findings import Finding, Force
from pdgp.critique.group import Group
from pdgp.critique.suppositions import Supposition, suppose, suppositions
from pdgp.evaluation.cases import Case
from pdgp.evaluation.debate import unanswered_case
from pdgp.scenario.beliefs import Topic
from pdgp.scenario.evidence import Evidence, view_of


def saving_evidence(
    group: Group, case: Case, saved: Callable[[Case], bool], *, outranked_too: bool = False
) -> tuple[list[Evidence], Case] | None:
    """A minimal set of new evidence that makes a case `saved`, and the case that results.

    Each piece is for a view that some agent holds, and would settle its topic. With
    `outranked_too`, a piece may instead need more trust than its holder has. The result is None if
    the search finds no such set.
    """
    proposal, critics = case.proposal, list(group.settled.values())
    objectors = {each.by for each in case.findings if each.question.force is Force.OBJECTION}
    # The views of an agent for whom the plan works are sure to fit together, so they come first.
    holders = sorted(group.own, key=lambda name: name in objectors)

    @cache
    def held(topic: Topic) -> list[Evidence]:
        found = [Evidence(name, view) for name in holders if (view := group.view(name, topic))]
        decisive = [each for each in found if group.pool.would_settle(each)]
        allowed = [*decisive, *found] if outranked_too else decisive
        # Reversed, so that each view is kept with the first agent who holds it.
        first_holders = {each.view: each for each in reversed(allowed)}
        return sorted(first_holders.values(), key=lambda each: holders.index(each.by))

    def options(finding: Finding, topic: Topic) -> Sequence[Evidence]:
        view = view_of(group.settled[finding.by], topic)
        wanted = harms_matter or finding.question.force is Force.OBJECTION
        return [each for each in held(topic) if wanted and each.view != view]

    def left_by(supposition: Supposition) -> Case:
        return unanswered_case(group.scenario, proposal, supposition.findings)

    others = [f for f in case.findings if f.question.force is not Force.OBJECTION]
    harms_matter = not saved(Case(proposal, case.benefits, others))
    tried = suppositions(group, proposal, critics, options)
    if (best := next((each for each in tried if saved(left_by(each))), None)) is None:
        return None
    # If an objection rests on just one contested topic, dropping that topic cannot succeed.
    needed = {
        topic
        for finding in case.findings
        if finding.question.force is Force.OBJECTION and not finding.answers
        if len(topics := finding.point.topics & group.contested) == 1
        for topic in topics
    }
    for topic in [each for each in best.granted if each not in needed]:
        fewer = {other: each for other, each in best.granted.items() if other != topic}
        if saved(left_by(smaller := suppose(group, proposal, critics, fewer))):
            best = smaller
    return list(best.granted.values()), left_by(best)
