"""How much of each value a plan delivers: the criteria by which plans are compared."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum
from fractions import Fraction
from math import floor
from typing import NamedTuple

from pdgp.critique.appraisal import Appraiser
from pdgp.critique.proposals import Proposal
from pdgp.planning.pddl.formulas import (
    Comparison,
    Connective,
    Fluent,
    Formula,
    Number,
    Operation,
    steps_like,
)
from pdgp.scenario.model import Agent, Scale, Scenario
from pdgp.support.numbers import Quantity


class Basis(IntEnum):
    """Where an amount comes from. An earlier basis decides before a later one is consulted."""

    STATED = 1
    IMPLIED = 2
    METRIC = 3


class Criterion(NamedTuple):
    """One amount that bears on a choice. The problem's metric belongs to no value."""

    basis: Basis
    value: str
    scale: Scale

    def score(self, amount: Quantity | None) -> tuple[bool, Quantity]:
        """A sort key that is greater for a better amount. An unknown amount is the worst."""
        if amount is None:
            return False, 0
        if self.scale.round_to:
            amount = floor(Fraction(amount) / self.scale.round_to + Fraction(1, 2))
        return True, -amount if self.scale.lower_is_better else amount


Amounts = Mapping[Criterion, Quantity | None]


def criteria_of(scenario: Scenario, agent: Agent) -> list[Criterion]:
    """The amounts by which an agent compares plans: stated, implied by rules, and the metric."""
    found = [Criterion(Basis.STATED, value, scale) for value, scale in scenario.scales.items()]
    for value, rules in scenario.values.items():
        implied = dict.fromkeys(
            scale
            for rule in rules
            if not rule.step
            for formula, wanted in ((rule.promoted, True), (rule.demoted, False))
            if formula
            for scale in _implied(formula, wanted)
        )
        # A rule that bounds an amount on both sides favours neither more nor less.
        found += [
            Criterion(Basis.IMPLIED, value, scale)
            for scale in implied
            if Scale(not scale.lower_is_better, scale.measure) not in implied
        ]
    if agent.beliefs and (metric := agent.beliefs.metric):
        found.append(Criterion(Basis.METRIC, "", Scale(metric.minimize, metric.expression)))
    return found


def _implied(formula: Formula, wanted: bool) -> Iterator[Scale]:
    """The amounts that a rule bounds, given whether it is good for the rule to hold."""
    if isinstance(formula, Connective):
        for position, part in enumerate(formula.parts):
            negated = formula.word in ("not", "imply") and position == 0
            yield from _implied(part, wanted != negated)
    elif isinstance(formula, Comparison) and formula.symbol != "=" and not _is_uses(formula):
        bound = formula.mirrored() if isinstance(formula.left, Number) else formula
        margin = Operation("-", (bound.left, bound.right))
        measure = bound.left if isinstance(bound.right, Number) else margin
        yield Scale((bound.symbol[0] == "<") == wanted, measure)


def _is_uses(bound: Comparison) -> bool:
    """Whether a comparison is a `(uses STEP)`: parsed as a count above 0, but not an amount."""
    counts = isinstance(bound.left, Fluent) and bound.left == steps_like(bound.left.atom[2:])
    return counts and bound.symbol == ">" and bound.right == Number(0)


def amounts_of(
    proposal: Proposal, agent: Agent, criteria: Iterable[Criterion], appraise: Appraiser
) -> Amounts:
    """A plan's amounts as one agent measures or expects them."""

    def amount(criterion: Criterion) -> Quantity | None:
        if (measure := criterion.scale.measure) is None:
            return proposal.expected_by(agent).amounts.get(criterion.value)
        if agent.beliefs and proposal.written:
            return appraise(agent.beliefs, proposal.written).run.measure(measure)
        return None

    return {criterion: amount(criterion) for criterion in criteria}


def worst_of(views: Iterable[Amounts]) -> Amounts:
    """The worst amount that any agent measures, on each criterion that all of them have.

    An audience that is only a value order has no beliefs to measure in, so it uses these.
    """
    first, *others = list(views) or [{}]
    return {
        criterion: min((view[criterion] for view in (first, *others)), key=criterion.score)
        for criterion in first
        if all(criterion in view for view in others)
    }
