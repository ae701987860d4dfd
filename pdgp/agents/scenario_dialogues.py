"""What PDGP and deliberation share when a scenario's agents play them."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from typing import Literal, NamedTuple

import numpy as np

from pdgp.abstract import Audience
from pdgp.evaluation.choice import Merits, PlanOrder
from pdgp.scenario.model import Scenario
from pdgp.support.errors import InputError


class ProposalResult(NamedTuple):
    """What became of a plan that was proposed."""

    by: str
    plan: str
    outcome: Literal["accepted", "rejected"]


def opener(scenario: Scenario, starter: str | None) -> str:
    """The agent that speaks first: `starter`, or else the first that the scenario lists."""
    if len(scenario.agents) < 2:
        raise InputError("a dialogue needs two agents", "add a section [agents.NAME]")
    return scenario.agent(starter or next(iter(scenario.agents))).name


def stated_order(
    plans: Mapping[str, Merits], audience: Audience
) -> Iterator[tuple[str, str, bool]]:
    """The fewest preferences that imply an audience's whole order on the plans.

    Each is a plan, another plan, and whether the two are equal. If not, the first is preferred.
    """
    alike: dict[Hashable, list[str]] = {}
    for plan, merits in plans.items():
        alike.setdefault(merits.key, []).append(plan)
    firsts = [first for first, *_ in alike.values()]
    beats = PlanOrder(audience, [plans[first] for first in firsts]).beats
    for (first, *rest), below in zip(alike.values(), beats, strict=True):
        # The transitive reduction: a plan that is beaten through a third need not be mentioned.
        next_below = below & ~beats[below].any(axis=0)
        yield from ((first, firsts[lower], False) for lower in np.flatnonzero(next_below))
        yield from ((first, other, True) for other in rest)
