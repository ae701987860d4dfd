"""What would change the answer: the orders of values under which an argument is accepted.

Accepted here means in the grounded extension. That is the one preferred extension too, unless
arguments with one value attack each other in a cycle.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from pdgp.abstract import Audience, Graph, ValueFramework
from pdgp.solving.budget import Budget
from pdgp.solving.values.orders import Order, ranking_program
from pdgp.solving.values.shares import Share, estimated_share, exact_share
from pdgp.support.wording import listed

_MOST_CASES = 24


class OrderCondition(NamedTuple):
    """A condition on orders of values.

    An order meets it by fitting any one of `cases`. They are None if there are too many.
    """

    cases: tuple[Audience, ...] | None
    share: Share | None

    def __str__(self) -> str:
        if self.cases is None:
            return "on a condition too long to state"
        if not self.cases or not self.cases[0].steps:
            return "always" if self.cases else "never"
        # Cases in which just one value must be on top share a clause, if it tops the same values.
        clauses: dict[tuple[str, Audience | None], list[str]] = {}
        for case in self.cases:
            under: dict[str, list[str]] = {}
            for better, worse in sorted(case.steps):
                under.setdefault(better, []).append(worse)
            top, *others = under
            parts = [_outranks(under[top])]
            parts += (f"{each} {_outranks(under[each])}" for each in others)
            clauses.setdefault((" and ".join(parts), case if others else None), []).append(top)
        return "; or ".join(
            f"when {listed(sorted(tops), 'or', 99)} {rest}" for (rest, _), tops in clauses.items()
        )


def _outranks(values: Sequence[str]) -> str:
    return f"outranks {'both ' if len(values) == 2 else ''}{listed(values, most=99)}"


class _Orders:
    """A program in which each model is an order, with whether it accepts one argument."""

    def __init__(
        self, framework: ValueFramework, argument: str, audience: Audience, values: list[str]
    ) -> None:
        self.values = values
        self.program, out, self._over = ranking_program(
            framework, audience, values, "grounded", Budget(threads=1)
        )
        self.accepts = -int(out[framework.position(argument)])

    def literals(self, pairs: Sequence[tuple[str, str]]) -> list[int]:
        return [int(self._over[self.values.index(v), self.values.index(w)]) for v, w in pairs]

    def order(self, assume: Sequence[int], avoid: Sequence[int] = ()) -> list[str] | None:
        """An order that meets the assumptions, with as few of `avoid` as can be."""
        count = len(self.values)
        read = self._over[:count, :count].ravel()
        program = self.program
        found = program.cheapest(read, assume, avoid) if avoid else program.solve(read, assume)
        if found is None:
            return None
        outranked = found.reshape(count, count).sum(axis=1)
        return [self.values[n] for n in np.argsort(-outranked)]


def _ancestry(framework: ValueFramework, argument: str, audience: Audience) -> ValueFramework:
    """The sub-framework of an argument and its ancestors, which alone decide its status."""
    graph: Graph = framework.for_audience(audience).graph
    kept = graph.mask(graph.reverse.reachable(framework.position(argument)))
    names = framework.names(kept)
    values = {name: framework.values[name] for name in names if name in framework.values}
    return ValueFramework(
        names, graph.induced(kept), values, facts=framework.facts & set(names), audience=audience
    )


def acceptance_condition(
    framework: ValueFramework, argument: str, audience: Audience | str | None = None
) -> OrderCondition:
    """Which of the total orders that fit an audience accept an argument, and what share they are.

    No case can lose a preference, and none is covered by the others.

    >>> from pdgp import read_framework
    >>> print(acceptance_condition(read_framework("example:hal-carla"), "rights"))
    when life outranks property
    """
    given = framework.chosen_audience(audience)
    part = _ancestry(framework, argument, given)
    values = list(dict.fromkeys(part.values.values()))
    # Two programs, as `search` is told to exclude each case found and `judge` must see all orders.
    search, judge = (_Orders(part, argument, given, values) for _ in range(2))
    cases: list[Audience] = []
    while (order := search.order([search.accepts])) is not None:
        if len(cases) == _MOST_CASES:
            return OrderCondition(None, estimated_share(part, argument))
        cases.append(_weakest(judge, order, given))
        search.program.require([-literal for literal in search.literals(cases[-1].steps)])
    # Drop each case whose orders all fit the other cases.
    for case in list(cases):
        cover = _Orders(part, argument, given, values)
        for other in (other for other in cases if other is not case):
            cover.program.require([-literal for literal in cover.literals(other.steps)])
        if cover.order(cover.literals(case.steps)) is None:
            cases.remove(case)
    share = exact_share(cases, given) or estimated_share(part, argument)
    return OrderCondition(tuple(sorted(cases, key=str)), share)


def _weakest(judge: _Orders, order: list[str], given: Audience) -> Audience:
    """Drop one preference after another, for as long as every order that fits the rest accepts."""
    pairs, needed = list(combinations(order, 2)), set[tuple[str, str]]()
    while loose := [pair for pair in Audience(pairs).steps if pair not in needed]:
        for pair in loose:
            fewer = [each for each in pairs if each != pair]
            if judge.order([-judge.accepts, *judge.literals(fewer)]) is None:
                pairs = fewer
            else:
                needed.add(pair)
    return Audience(pair for pair in Audience(pairs).steps if not given.prefers(*pair))


def fewest_swaps(
    framework: ValueFramework, argument: str, order: Order, fixed: Audience
) -> list[tuple[str, str]] | None:
    """The fewest swaps of neighbours in a total order that flip an argument, keeping `fixed`.

    Each is (the value that rises, the one that it passes). None if no order flips it.
    """
    part = _ancestry(framework, argument, fixed)
    values = list(dict.fromkeys([*part.values.values(), *part.value_names, *order]))
    orders = _Orders(part, argument, fixed, values)
    pairs = list(combinations(order, 2))
    accepted = orders.order([orders.accepts, *orders.literals(pairs)]) is not None
    inversions = orders.literals([(low, high) for high, low in pairs])
    target = orders.order([-orders.accepts if accepted else orders.accepts], inversions)
    if target is None:
        return None
    # Swapping neighbours that stand the wrong way round takes one swap for each inversion.
    current, swaps = list(order), []
    while wrong := [
        n
        for n, (high, low) in enumerate(pairwise(current))
        if target.index(low) < target.index(high)
    ]:
        high, low = current[wrong[0] : wrong[0] + 2]
        current[wrong[0] : wrong[0] + 2] = low, high
        swaps.append((low, high))
    return swaps
