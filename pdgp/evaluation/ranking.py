"""Every plan in order, from the one to recommend down to those that cannot be carried out."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from pdgp.evaluation.acceptance import Judge
from pdgp.evaluation.choice import Merits, PlanOrder, RankKey, Relation, rank_keys, relation
from pdgp.evaluation.compromise import Distance, Settlement, settlement, settlement_with_evidence
from pdgp.evaluation.debate import Debate
from pdgp.scenario.model import in_listed_order


class Comparisons:
    """Each audience's preferences over the plans. Plans that are alike are compared once."""

    def __init__(
        self,
        judges: Mapping[str, Judge],
        merits: Mapping[str, Mapping[str, Merits]],
        stated: Mapping[str, Mapping[str, set[str]]],
    ) -> None:
        """`merits` are by plan and audience. What an agent has `stated` stands in for its order."""
        named = {p for its in stated.values() for top, lower in its.items() for p in (top, *lower)}
        firsts: dict[Hashable, str] = {}
        for_plan = {}
        for plan, its in merits.items():
            # A stated preference may separate a plan that it names from others with equal merits.
            key = (plan if plan in named else None, *(each.key for each in its.values()))
            for_plan[plan] = firsts.setdefault(key, plan)
        distinct = list(firsts.values())
        positions = {plan: n for n, plan in enumerate(distinct)}
        self.position = {plan: positions[first] for plan, first in for_plan.items()}
        self.preferences = {
            name: PlanOrder(judge.audience, [merits[plan][name] for plan in distinct])
            for name, judge in judges.items()
        }
        self.stated = {name: relation(distinct, below) for name, below in stated.items()}

    def _relation(self, audience: str) -> Relation:
        if audience in self.stated:
            return self.stated[audience]
        return self.preferences[audience].beats

    def beats(self, audience: str, one: str, other: str) -> bool:
        return bool(self._relation(audience)[self.position[one], self.position[other]])

    def best(self, audience: str, plans: Sequence[str]) -> tuple[str, ...]:
        """Those of these plans that none of the others beats."""
        rivals = sorted({self.position[plan] for plan in plans})
        beaten = np.logical_or.reduce(self._relation(audience)[rivals], axis=0)
        return tuple(plan for plan in plans if not beaten[self.position[plan]])

    def rank_keys(self, agents: Collection[str], plans: Sequence[str]) -> dict[str, RankKey]:
        """Each plan's place among these, with a vote for each agent."""
        distinct, copies = np.unique([self.position[plan] for plan in plans], return_counts=True)
        merits = self.preferences[next(iter(agents))].plans
        found = rank_keys(
            [merits[position].signs for position in distinct],
            [self._relation(agent)[np.ix_(distinct, distinct)] for agent in agents],
            copies.tolist(),
        )
        by_position = dict(zip(distinct.tolist(), found, strict=True))
        return {plan: by_position[self.position[plan]] for plan in plans}


class Ranked(NamedTuple):
    """A plan in the ranking."""

    plan: str
    accepted_by: tuple[str, ...]
    settlement: Settlement
    place: RankKey
    """Its place among the plans that are equally far from being accepted by all."""

    def ties_with(self, other: Ranked) -> bool:
        return (self.settlement.distance, self.place) == (other.settlement.distance, other.place)


def ranking(
    debate: Debate, judges: Mapping[str, Judge], comparisons: Comparisons, barred: Collection[str]
) -> Iterator[Ranked]:
    """Every plan, best first: by distance from unanimous acceptance, and then by vote.

    `judges` are the agents', and `barred` plans count as unsound.
    """
    cases = debate.cases
    settlements = {
        plan: Settlement(Distance(unsound=True)) if plan in barred else settlement(case, judges)
        for plan, case in cases.items()
    }
    if debate.group and debate.complete and not any(case.sound for case in cases.values()):
        settlements = {
            p: settlement_with_evidence(case, judges, debate.group) for p, case in cases.items()
        }
    listed = in_listed_order(cases, debate.scenario.plans) if debate.scenario.plans else list(cases)

    def distance(plan: str) -> Distance:
        return settlements[plan].distance

    for _, level in groupby(sorted(listed, key=distance), distance):
        found = comparisons.rank_keys(judges, list(level))
        for plan in sorted(found, key=found.__getitem__):
            accepted_by = tuple(n for n, judge in judges.items() if judge(cases[plan]).accepted)
            yield Ranked(plan, accepted_by, settlements[plan], found[plan])
