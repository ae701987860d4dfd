"""What critics would find if some open questions of fact were settled another way."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pdgp.critique.examination import Examination
from pdgp.critique.findings import Finding, Force
from pdgp.critique.group import Group
from pdgp.critique.proposals import Proposal
from pdgp.critique.questions.catalogue import defeating_questions
from pdgp.scenario.beliefs import Topic
from pdgp.scenario.evidence import Evidence, view_of
from pdgp.scenario.model import Agent

MOST_SUPPOSITIONS = 64
"""A search tries no more than this, as each topic doubles the ways to settle them all."""

Options = Callable[[Finding, Topic], Sequence[Evidence]]
"""The evidence worth supposing on one of the topics that a finding rests on."""


class Supposition(NamedTuple):
    """Some evidence taken as granted, and the findings that the critics would then make."""

    granted: Mapping[Topic, Evidence]
    findings: list[Finding]

    @property
    def objections(self) -> list[Finding]:
        return [each for each in self.findings if each.question.force is Force.OBJECTION]


def suppose(
    group: Group, proposal: Proposal, critics: Sequence[Agent], granted: Mapping[Topic, Evidence]
) -> Supposition:
    """What the critics would find if they all accepted the `granted` evidence."""
    findings: list[Finding] = []
    for critic in critics:
        changes = (each for topic, each in granted.items() if each.view != view_of(critic, topic))
        look = Examination(proposal, group.pool.granting(critic, changes), group.appraise)
        findings += look.ask(defeating_questions())
    return Supposition(granted, findings)


def suppositions(
    group: Group, proposal: Proposal, critics: Sequence[Agent], options: Options
) -> Iterator[Supposition]:
    """Search the ways to settle contested topics, starting with nothing granted.

    Each supposition grants more of the topics that the remaining findings rest on. Granting all of
    them at once usually removes the findings, so that is tried before each topic alone.
    """
    queue, seen = deque[dict[Topic, Evidence]]([{}]), set[frozenset[Evidence]]()
    while queue and len(seen) < MOST_SUPPOSITIONS:
        granted = queue.popleft()
        if (key := frozenset(granted.values())) in seen:
            continue
        seen.add(key)
        yield (current := suppose(group, proposal, critics, granted))
        choices: dict[Evidence, None] = {}
        hopeless = False
        for finding in current.findings:
            topics = sorted(finding.point.topics & group.contested - granted.keys())
            its = [each for topic in topics for each in options(finding, topic)]
            choices.update(dict.fromkeys(its))
            hopeless |= finding.question.force is Force.OBJECTION and not its
        if choices:
            # Reversed, so that the first option on each topic is the one kept.
            queue.appendleft(granted | {each.topic: each for each in reversed(choices)})
        if not hopeless:
            queue.extend(granted | {each.topic: each} for each in choices)
