"""What agents would have to concede, or prove, for all of them to accept a plan."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pdgp.abstract import Audience
from pdgp.critique.group import Group
from pdgp.evaluation.acceptance import Judge
from pdgp.evaluation.cases import Case
from pdgp.evaluation.saving_evidence import saving_evidence
from pdgp.scenario.evidence import Evidence
from pdgp.scenario.model import GOAL


class Reordering(NamedTuple):
    """One gain, or `goal`, raised above the harms that an agent minds."""

    gain: str
    harms: tuple[str, ...]
    swaps: int
    """How many swaps of neighbouring values this takes: 0 if the agent left them unranked."""


class Concession(NamedTuple):
    """What is asked of one agent."""

    agent: str
    order: Audience | None
    """The nearest order to its own that accepts the plan; None if its own does."""
    evidence: tuple[Evidence, ...] = ()
    """The new evidence that it would have to bring."""
    reordering: Reordering | None = None


class Compromise(NamedTuple):
    """The plan that is nearest to being accepted by all, and what that would take."""

    plan: str
    concessions: tuple[Concession, ...]
    instead: tuple[Evidence, ...] = ()
    """New evidence against its harms, or for its benefits, that would do without concessions."""


class Distance(NamedTuple):
    """How far a plan is from being accepted by all, in order of weight."""

    unsound: bool = False
    """Whether an objection is left that no known evidence would remove."""
    outranked: int = 0
    """The pieces of new evidence that would need more trust than their holders have."""
    evidence: int = 0
    dissenters: int = 0
    swaps: int = 0


class Settlement(NamedTuple):
    """The least that would make every agent accept a plan."""

    distance: Distance
    evidence: Sequence[Evidence] = ()
    reorderings: Mapping[str, Reordering] = {}

    def concessions(self, judges: Mapping[str, Judge]) -> tuple[Concession, ...]:
        found = []
        for agent, judge in judges.items():
            evidence = tuple(each for each in self.evidence if each.by == agent)
            reordering = self.reorderings.get(agent)
            order = reordering and judge.audience.raising(reordering.gain, reordering.harms)
            if evidence or reordering:
                found.append(Concession(agent, order, evidence, reordering))
        return tuple(found)


def settlement(case: Case, judges: Mapping[str, Judge]) -> Settlement:
    """The least change to the agents' value orders with which all would accept a plan."""
    if not case.sound:
        return Settlement(Distance(unsound=True))
    reorderings = {
        agent: _reordering(case, judge) for agent, judge in judges.items() if judge(case).minded
    }
    swaps = sum(each.swaps for each in reorderings.values())
    return Settlement(Distance(dissenters=len(reorderings), swaps=swaps), (), reorderings)


def _reordering(case: Case, judge: Judge) -> Reordering:
    """The reordering with the fewest swaps that makes one audience accept a plan.

    On a tie a benefit is raised rather than `goal`, as it is the easier to argue for.
    """
    harms = tuple(judge(case).minded)
    gains = [*(value for value, sign in case.signs.items() if sign > 0), GOAL]
    options = (Reordering(v, harms, len(judge.audience.passed_by(v, harms))) for v in gains)
    return min(options, key=lambda option: option.swaps)


def settlement_with_evidence(case: Case, judges: Mapping[str, Judge], group: Group) -> Settlement:
    """A settlement by new evidence against the objections, and then by changes of order."""
    for outranked_too in (False, True):
        found = saving_evidence(group, case, lambda left: left.sound, outranked_too=outranked_too)
        if found:
            evidence, rest = found[0], settlement(found[1], judges)
            outranked = sum(not group.pool.would_settle(each) for each in evidence)
            distance = rest.distance._replace(outranked=outranked, evidence=len(evidence))
            return Settlement(distance, evidence, rest.reorderings)
    return Settlement(Distance(unsound=True))


def evidence_instead(case: Case, judges: Mapping[str, Judge], group: Group) -> tuple[Evidence, ...]:
    """New evidence with which every agent would accept a sound plan, keeping its own order."""
    if not case.sound or not any(each.doubt or each.answers for each in case.findings):
        return ()
    found = saving_evidence(
        group, case, lambda left: all(j(left).accepted for j in judges.values())
    )
    return tuple(found[0]) if found else ()
