"""What share of the total orders that fit an audience meet a condition."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

from pdgp.abstract import Audience, ValueFramework
from pdgp.solving.dung.grounded import grounded_labelling

_MOST_STATES = 20_000
_SAMPLES, _DRAWS = 1_000, 100_000


class Share(NamedTuple):
    """A fraction of the total orders of values, counted or estimated."""

    value: float
    error: float = 0
    """Zero if exact; for an estimate, the most that it is off by with 95% confidence."""

    def __str__(self) -> str:
        if self.error:
            return f"an estimated {self.value:.0%} ± {self.error:.0%}"
        return f"{100 * self.value:.3g}%"


def exact_share(cases: Sequence[Audience], given: Audience) -> Share | None:
    """The share of the orders fitting `given` that fit one of `cases`, or None if too costly.

    Values are placed from the top down. A state is the values placed and the cases still met.
    """
    values = _relevant([v for case in cases for v in case.values], given)
    above = [
        {v: {w for w in values if order.prefers(w, v)} for v in values} for order in (given, *cases)
    ]
    ways = Counter({(frozenset[str](), frozenset(range(1, len(above)))): 1})
    for _ in values:
        following: Counter[tuple[frozenset[str], frozenset[int]]] = Counter()
        for (placed, alive), count in ways.items():
            for value in (v for v in values if v not in placed and above[0][v] <= placed):
                still_met = frozenset(n for n in alive if above[n][value] <= placed)
                following[placed | {value}, still_met] += count
            if len(following) > _MOST_STATES:
                return None
        ways = following
    return Share(sum(count for (_, alive), count in ways.items() if alive) / ways.total())


def _relevant(named: list[str], given: Audience) -> list[str]:
    """The values that affect a share: those named, and those that the audience constrains.

    Being preferred to a value that comes last in every order is no constraint.
    """
    values = {*named, *given.values}
    last = [v for v in values if all(w == v or given.prefers(w, v) for w in values)]
    ranked = sorted({v for pair in given.pairs if pair[1] not in last for v in pair})
    return list(dict.fromkeys([*named, *ranked]))


def estimated_share(framework: ValueFramework, argument: str) -> Share | None:
    """The share of seeded random orders that accept an argument.

    None if too few of them fit the framework's audience.
    """
    given = framework.audience
    values = _relevant(list(framework.values.values()), given)
    ranks = np.random.default_rng(0).random((_DRAWS, len(values)))
    for better, worse in given.pairs:
        if better in values and worse in values:
            ranks = ranks[ranks[:, values.index(better)] < ranks[:, values.index(worse)]]
    if len(ranks) < _SAMPLES / 10:
        return None
    position, verdicts = framework.position(argument), []
    for row in ranks[:_SAMPLES].argsort().tolist():
        defeats = framework.for_audience(Audience.ranking(values[n] for n in row)).graph
        verdicts.append(grounded_labelling(defeats).members[position])
    # 0.98 is 1.96 standard errors at the worst case, a share of one half.
    return Share(float(np.mean(verdicts)), 0.98 / sqrt(len(verdicts)))
