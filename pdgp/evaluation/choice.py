"""Comparing plans: for one audience, and for a group in which each agent has one vote."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pdgp.abstract import Audience
from pdgp.evaluation.amounts import Amounts, Basis, Criterion
from pdgp.evaluation.cases import Signs

Relation: TypeAlias = NDArray[np.bool_]
"""A square array over plans: true where the row's plan is preferred to the column's."""


class Merits(NamedTuple):
    """The values that a plan promotes and demotes, and its amounts: all that is compared."""

    signs: Signs
    amounts: Amounts

    @property
    def key(self) -> Hashable:
        """A key that is equal for plans that no comparison can separate."""
        scores = (criterion.score(amount) for criterion, amount in self.amounts.items())
        return frozenset(self.signs.items()), tuple(scores)


class TieBreaker(NamedTuple):
    """One way to tell two plans apart: a value's sign and stated amount, or another amount."""

    basis: Basis
    value: str
    criterion: Criterion | None

    def score(self, merits: Merits) -> tuple[object, ...]:
        sign = merits.signs.get(self.value, 0) if self.basis is Basis.STATED else 0
        amount = self.criterion.score(merits.amounts[self.criterion]) if self.criterion else ()
        return sign, amount


class PlanOrder:
    """How one audience compares some plans, which are known by their positions.

    It goes value by value from its highest, on each `Basis` in turn. Under a partial order, one
    plan beats another only if it does so in every total order that fits.
    """

    def __init__(self, audience: Audience, plans: Sequence[Merits]) -> None:
        self.audience = audience
        self.plans = plans
        criteria = list(plans[0].amounts) if plans else []
        stated = {each.value: each for each in criteria if each.basis is Basis.STATED}
        rank = {value: n for n, value in enumerate((*audience.values, ""))}
        tests = [TieBreaker(Basis.STATED, value, stated.get(value)) for value in audience.values]
        tests += [TieBreaker(c.basis, c.value, c) for c in criteria if c.basis is not Basis.STATED]
        self._tests = sorted(tests, key=lambda test: (test.basis, rank[test.value]))

    def leads(self, one: int, other: int) -> list[tuple[TieBreaker, bool]]:
        """The tests of the first basis that separates two plans, each with whether `one` wins."""
        scores = ((t, t.score(self.plans[one]), t.score(self.plans[other])) for t in self._tests)
        found = [(test, mine > theirs) for test, mine, theirs in scores if mine != theirs]
        return [lead for lead in found if lead[0].basis is found[0][0].basis]

    @cached_property
    def beats(self) -> Relation:
        """The audience's strict preference between every pair of plans."""
        beats = np.zeros((len(self.plans),) * 2, np.bool_)
        level = ~beats
        for basis in Basis:
            better: dict[str, Relation] = {}
            for value, wins in self._wins(basis):
                better[value] = better.get(value, False) | wins
            # Some order puts a value first among those that differ, unless a higher one differs.
            outdone = np.zeros_like(beats)
            for value, wins in better.items():
                higher = [better[v] for v in better if self.audience.prefers(v, value)]
                outdone |= wins.T & ~np.any(higher, axis=0)
            ahead = np.any([np.zeros_like(beats), *better.values()], axis=0)
            beats |= level & ahead & ~outdone
            level &= ~(ahead | ahead.T)
        return beats

    def _wins(self, basis: Basis) -> Iterator[tuple[str, Relation]]:
        for test in (each for each in self._tests if each.basis is basis):
            scores = [test.score(plan) for plan in self.plans]
            if len(rank := {score: n for n, score in enumerate(sorted(set(scores)))}) > 1:
                ranks = np.array([rank[score] for score in scores])
                yield test.value, ranks[:, None] > ranks


class RankKey(NamedTuple):
    """A plan's sort key in the group's vote. Earlier fields weigh more, and less is better."""

    improved_on: bool
    """Whether it is Pareto-dominated: some agent prefers another plan, and none the reverse."""
    net_losses: int
    """Head-to-head losses less wins (a negated Copeland score), with a vote for each agent."""
    less_promoted: int
    demoted: int


def rank_keys(
    signs: Sequence[Signs], preferences: Sequence[Relation], copies: Sequence[int] | None = None
) -> list[RankKey]:
    """Each plan's place, given each agent's preferences. A plan may stand for several `copies`."""
    votes = np.sum([np.zeros((len(signs),) * 2, np.int16), *preferences], axis=0, dtype=np.int16)
    improved_on = ((votes > 0) & (votes.T == 0)).any(axis=0)
    if improved_on.all():  # Partial orders can make improvement go in a circle.
        improved_on[:] = False
    weights = np.array(copies or [1] * len(signs))
    results = np.sign(votes.T - votes)
    # A plan that has been dropped has no say in the order of those that are left.
    net_losses = np.where(improved_on, results @ weights, results @ (weights * ~improved_on))
    rows = zip(improved_on.tolist(), net_losses.tolist(), signs, strict=True)
    return [RankKey(dropped, losses, *tally(its)) for dropped, losses, its in rows]


def tally(signs: Signs) -> tuple[int, int]:
    """A sort key that puts first the plan that promotes most values, then demotes fewest."""
    listed = list(signs.values())
    return -listed.count(1), listed.count(-1)


def relation(plans: Sequence[str], below: Mapping[str, set[str]]) -> Relation:
    """A stated preference as a `Relation`. `below` gives the plans ranked below each plan."""
    position = {plan: n for n, plan in enumerate(plans)}
    beats = np.zeros((len(plans),) * 2, np.bool_)
    for plan, lower in below.items():
        beats[position[plan], [position[each] for each in lower if each in position]] = True
    return beats
