"""Improving on an acceptable plan, by each agent's own comparison of plans.

An agent compares plans value by value from its highest. So its best plan is found by asking for a
better sign or amount on each value in turn, and then holding that value where it has got to.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from time import monotonic

from pdgp.evaluation.amounts import Basis, Criterion, criteria_of
from pdgp.planning.pddl.formulas import Comparison, Number
from pdgp.planning.pddl.tasks import Metric
from pdgp.proposing.demands import AvoidHarm, Demand, ExaminedPlan, ObeyRule, Promote
from pdgp.proposing.search import PlanSearch
from pdgp.support.numbers import Quantity

_LEAST_GAIN = Fraction(1, 100)
"""Less than this is only a planner's rounding, or its gaps."""


def improve(
    search: PlanSearch, demands: Sequence[Demand], first: ExaminedPlan, seconds: float
) -> None:
    """Add better plans to the search's options, for at most this long.

    The agents take turns, so that each has had its main wish tried before any has its least.
    """
    deadline = min(search.deadline, monotonic() + seconds)
    climbs = [_climb(search, name, list(demands), first, seconds / 3) for name in search.numbers]
    while climbs and monotonic() < deadline:
        if next(climb := climbs.pop(0), None):
            climbs.append(climb)


def _climb(
    search: PlanSearch, name: str, held: list[Demand], best: ExaminedPlan, seconds: float
) -> Iterator[bool]:
    """One agent's way to its best plan. It yields after each question to the planner."""
    scenario, number = search.group.scenario, search.numbers[name]
    order = [value for value in scenario.audience(name).values if value in scenario.values]
    criteria = [c for c in criteria_of(scenario, search.group.settled[name]) if c.scale.measure]
    stated = {each.value: [each] for each in criteria if each.basis is Basis.STATED}
    later = [each for each in criteria if each.basis is not Basis.STATED]
    later.sort(key=lambda each: (each.basis, [*order, ""].index(each.value)))
    for step in [*(each for value in order for each in (value, *stated.get(value, ()))), *later]:
        if isinstance(step, str):
            wishes: list[Demand] = [AvoidHarm(step)]
            if any(rule.promoted for rule in scenario.values[step]):
                wishes.insert(0, Promote(step))
            for wish in wishes:
                if not wish.is_met(best):
                    found = search.find([*held, wish], seconds, accepted=True)
                    best = found if isinstance(found, ExaminedPlan) else best
                    yield True
                if wish.is_met(best):
                    held.append(wish)
                    break
            continue
        measure = step.scale.measure
        assert measure
        aim = number, Metric(step.scale.lower_is_better, measure)
        while (amount := best.runs[number].measure(measure)) is not None:
            found = search.find(
                [*held, _bound(step, number, amount, better=True)], seconds, aim, accepted=True
            )
            yield True
            if not isinstance(found, ExaminedPlan):
                held.append(_bound(step, number, amount, better=False))
                break
            best = found


def _bound(criterion: Criterion, number: int, amount: Quantity, *, better: bool) -> ObeyRule:
    """The demand for an amount that is better than this one, or else no worse."""
    lower, measure, unit = criterion.scale
    assert measure
    limit: Quantity
    if unit:  # Amounts that round to one multiple are equal.
        middle = criterion.score(amount)[1] * unit * (-1 if lower else 1)
        limit = middle + Fraction(unit) / 2 * (-1 if lower == better else 1)
        symbol = "<" if lower else ">="
    else:
        limit = amount + (0 if not better else -_LEAST_GAIN if lower else _LEAST_GAIN)
        symbol = "<=" if lower else ">="
    return ObeyRule(Comparison(symbol, measure, Number(limit)), frozenset([number]))
