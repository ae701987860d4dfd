"""When no plan will do for all: which demands collide, and the plan that most would accept."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, islice
from time import monotonic
from typing import NamedTuple

from pdgp.critique.group import Group
from pdgp.planning.planners.interface import Planner
from pdgp.proposing.demands import AvoidHarm, ExaminedPlan, ObeyRule, value_demands
from pdgp.proposing.search import Failure, PlanSearch
from pdgp.support.wording import possessive

_MOST_COALITIONS = 200


class Conflict(NamedTuple):
    """Demands that no plan meets together, each as a sentence."""

    sentences: Sequence[str] = ()
    minimal: bool = True
    """Whether it has been shown that a plan exists without any one of them."""


def conflict_among(
    search: PlanSearch,
    demands: Sequence[AvoidHarm | ObeyRule],
    planner: Planner | str | None,
    seconds: float,
) -> Conflict:
    """Drop each demand in turn, unless a plan meets the rest. Together they must clash."""
    kept, minimal, deadline = list(demands), True, monotonic() + seconds
    for position, demand in enumerate(reversed(demands)):
        fewer = [each for each in kept if each is not demand]
        share = (deadline - monotonic()) / max(1, (len(demands) - position) / 2)
        result = search.find(fewer, share, sound=False)
        kept = fewer if result is Failure.PROVED else kept
        minimal &= result is Failure.PROVED or isinstance(result, ExaminedPlan)
    if not kept:
        return _clash_of_beliefs(search.group, planner, deadline)
    return Conflict([each.sentence(search.group.scenario) for each in kept], minimal)


def _clash_of_beliefs(group: Group, planner: Planner | str | None, deadline: float) -> Conflict:
    """No plan even works for all. These are the agents whose beliefs leave none."""
    kept, minimal = dict(group.settled), True
    for name in reversed(group.settled):
        if fewer := {other: agent for other, agent in kept.items() if other != name}:
            some = Group(replace(group.scenario, agents=fewer, plans={}))
            left = deadline - monotonic()
            result = PlanSearch(some, planner, left).find([], left / 2, sound=False)
            kept = fewer if result is Failure.PROVED else kept
            minimal &= result is Failure.PROVED or isinstance(result, ExaminedPlan)
    return Conflict(
        [f"It must reach the goal on {possessive(n)} settled beliefs." for n in kept], minimal
    )


def seek_compromise(search: PlanSearch, rules: Sequence[ObeyRule], seconds: float) -> None:
    """Add to the search's options a plan for each of the largest coalitions that have one."""
    scenario, deadline = search.group.scenario, monotonic() + seconds
    if not isinstance(search.find(rules, seconds / 2), ExaminedPlan):
        return
    for size in range(len(scenario.agents) - 1, 0, -1):
        coalitions = islice(combinations(scenario.agents, size), _MOST_COALITIONS)
        wishes = list(
            dict.fromkeys(frozenset(value_demands(scenario, each)) for each in coalitions)
        )
        found = [search.find([*rules, *each], (deadline - monotonic()) / 3) for each in wishes]
        if any(isinstance(each, ExaminedPlan) for each in found):
            return
