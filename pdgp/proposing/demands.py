"""What a plan must do if every agent is to accept it, as demands that can be met one by one.

An agent accepts a plan when no objection stands, and each harm is outweighed by a benefit or by the
goal. So there is a demand for each norm, constraint and deadline, and one for each harm that an
agent would mind: do not demote it, unless you promote something that this agent ranks higher.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pdgp.critique.group import Group
from pdgp.evaluation.cases import Case
from pdgp.planning.pddl.formulas import (
    TOTAL_TIME,
    Comparison,
    Connective,
    Fluent,
    Formula,
    Number,
    Preference,
    subformulas,
)
from pdgp.planning.pddl.tasks import Task
from pdgp.planning.planners.requirements import Requirement, SomeStep
from pdgp.planning.validation.runs import Run
from pdgp.scenario.model import GOAL, Candidate, Scenario
from pdgp.solving.asp.program import answer_sets
from pdgp.support.numbers import quantity_of, show
from pdgp.support.wording import listed

MOST_PATTERNS = 128


class ExaminedPlan(NamedTuple):
    """A plan that has been examined, with its run in each set of beliefs."""

    candidate: Candidate
    case: Case
    runs: Sequence[Run]


@dataclass(frozen=True)
class AvoidHarm:
    value: str
    excuses: frozenset[str] = frozenset()
    """The benefits that would outweigh it."""
    agents: tuple[str, ...] = field(default=(), compare=False)

    def is_met(self, option: ExaminedPlan) -> bool:
        signs = option.case.signs
        return signs.get(self.value, 0) >= 0 or any(signs.get(v, 0) > 0 for v in self.excuses)

    def sentence(self, scenario: Scenario) -> str:
        rules = scenario.values[self.value]
        how = [
            f"{r.demoted}{f' at a {r.step[0]} step' if r.step else ''}" for r in rules if r.demoted
        ]
        excuses = [value for value in scenario.values if value in self.excuses]
        unless = f", unless it promotes {listed(excuses, 'or')}" if excuses else ""
        return (
            f"For {listed(self.agents)}, it must not demote {self.value}{unless}. "
            f"{self.value} is demoted if {listed(how, 'or')}."
        )


@dataclass(frozen=True)
class Promote:
    value: str

    def is_met(self, option: ExaminedPlan) -> bool:
        return option.case.signs.get(self.value, 0) > 0


@dataclass(frozen=True)
class ObeyRule:
    rule: Formula
    beliefs: frozenset[int]
    """The numbers of the sets of beliefs in which it must hold."""
    words: str = field(default="", compare=False)

    def is_met(self, option: ExaminedPlan) -> bool:
        runs = (option.runs[number] for number in self.beliefs)
        return all(run.satisfies(self.rule.bind({}, run.task)) for run in runs)

    def sentence(self, scenario: Scenario) -> str:
        return self.words


Demand = AvoidHarm | Promote | ObeyRule


def rule_demands(group: Group, numbers: Mapping[str, int]) -> list[ObeyRule]:
    """The norms, constraints and deadlines. `numbers` gives each agent's set of beliefs."""
    holders: dict[tuple[Formula, str], list[str]] = {}
    for name, agent in group.settled.items():
        assert agent.beliefs
        rules = [
            (rule, f"keep the norm {n}: {rule}")
            for n, rule in group.scenario.norms.items()
            if n in agent.norms
        ]
        rules += ((rule, f"keep the constraint {rule}") for rule in _constraints(agent.beliefs))
        if agent.deadline is not None:
            in_time = Comparison("<=", Fluent(TOTAL_TIME), Number(quantity_of(agent.deadline)))
            rules.append((in_time, f"meet the deadline, {show(agent.deadline)}"))
        for each in rules:
            holders.setdefault(each, []).append(name)
    return [
        ObeyRule(
            rule,
            frozenset(numbers[name] for name in names),
            f"{'It' if len(names) == len(numbers) else f'For {listed(names)}, it'} must {words}.",
        )
        for (rule, words), names in holders.items()
    ]


def _constraints(task: Task) -> Iterator[Formula]:
    rules = (*task.domain.constraints, *task.constraints)
    return (rule for rule in rules if not any(isinstance(p, Preference) for p in subformulas(rule)))


def value_demands(scenario: Scenario, agents: Iterable[str]) -> list[AvoidHarm]:
    """What these agents' orders ask. A demand that a stricter one implies is left out.

    A new plan declares nothing, so only values that have rules can be harms or benefits.
    """
    harms = [v for v, rules in scenario.values.items() if any(rule.demoted for rule in rules)]
    gains = [v for v, rules in scenario.values.items() if any(rule.promoted for rule in rules)]
    asking: dict[tuple[str, frozenset[str]], list[str]] = {}
    for name in agents:
        prefers = scenario.audience(name).prefers
        for harm in (each for each in harms if not prefers(GOAL, each)):
            asking.setdefault((harm, frozenset(v for v in gains if prefers(v, harm))), []).append(
                name
            )
    return [
        AvoidHarm(harm, excuses, tuple(names))
        for (harm, excuses), names in asking.items()
        if not any(other == harm and fewer < excuses for other, fewer in asking)
    ]


class Pattern(NamedTuple):
    """Signs that are enough to meet some demands."""

    promoted: frozenset[str]
    avoided: frozenset[str]


def patterns(demands: Iterable[Demand]) -> list[Pattern]:
    """The weakest patterns that meet the demands on values, those with fewest benefits first.

    If there are more than `MOST_PATTERNS`, the last is one that they all imply.
    """
    harms = [each for each in demands if isinstance(each, AvoidHarm)]
    wanted = frozenset(each.value for each in demands if isinstance(each, Promote))
    values = sorted({v for each in harms for v in (each.value, *each.excuses)})
    facts = "#defined demand/2."
    for n, each in enumerate(h for h in harms if h.value not in wanted and not h.excuses & wanted):
        facts += f"demand({n},{values.index(each.value)})."
        facts += "".join(f"excuse({n},{values.index(value)})." for value in each.excuses)
    found = []
    for atoms in answer_sets("proposing/patterns", facts, MOST_PATTERNS):
        promoted, avoided = (
            {values[int(v)] for name, v in atoms if name == sign} for sign in ("promote", "avoid")
        )
        found.append(Pattern(wanted | promoted, frozenset(avoided)))
    found.sort(key=lambda each: (len(each.promoted), len(each.avoided), sorted(each.promoted)))
    return [*found, Pattern(wanted, frozenset())] if len(found) == MOST_PATTERNS else found


def requirements(
    scenario: Scenario, pattern: Pattern, demands: Iterable[Demand], beliefs: int
) -> Iterator[Requirement]:
    """A harm counts if it arises in any set of beliefs, and a benefit only if it does in all."""
    for each in demands:
        if isinstance(each, ObeyRule):
            yield from (Requirement(number, each.rule, True) for number in sorted(each.beliefs))
    for value in sorted(pattern.promoted | pattern.avoided):
        harmful = _any_rule(scenario, value, "demoted")
        yield from (Requirement(number, harmful, False) for number in range(beliefs))
        if value in pattern.promoted:
            helpful = _any_rule(scenario, value, "promoted")
            yield from (Requirement(number, helpful, True) for number in range(beliefs))


def _any_rule(scenario: Scenario, value: str, side: str) -> Formula:
    rules = ((rule.step, getattr(rule, side)) for rule in scenario.values[value])
    parts = tuple(SomeStep(step, test) if step else test for step, test in rules if test)
    return parts[0] if len(parts) == 1 else Connective("or", parts)
