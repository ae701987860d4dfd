"""Conditions on value orders, and swaps within them, checked by going through every order."""

from itertools import combinations

import pytest

import pdgp


def meets(condition, order):
    return any(
        all(order.index(v) < order.index(w) for v, w in case.pairs) for case in condition.cases
    )


def swapped(order, swaps):
    order = list(order)
    for rising, passed in swaps:
        at = order.index(passed)
        assert order[at + 1] == rising
        order[at : at + 2] = rising, passed
    return tuple(order)


def distance(one, other):
    return sum(other.index(v) > other.index(w) for v, w in combinations(one, 2))


def check_condition(condition, every, accepting):
    assert {order for order in every if meets(condition, order)} == accepting
    assert condition.share == (pytest.approx(len(accepting) / len(every)), 0)
    for case in condition.cases:
        others = condition._replace(cases=[each for each in condition.cases if each is not case])
        assert {order for order in every if meets(others, order)} < accepting
        for step in case.steps:
            weaker = pdgp.Audience(pair for pair in case.pairs if pair != step)
            assert (
                not {order for order in every if meets(condition._replace(cases=[weaker]), order)}
                <= accepting
            )
