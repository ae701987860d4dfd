"""Rules about a whole run, taken apart into cases that can each be put to a planner."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice, product
from typing import NamedTuple

from pdgp.planning.pddl.actions import Moment
from pdgp.planning.pddl.formulas import (
    Comparison,
    Connective,
    Fluent,
    Formula,
    Number,
    Preference,
    Quantified,
    Temporal,
    is_total,
    preference_counted,
    steps_like,
    subformulas,
)
from pdgp.planning.pddl.tasks import Task
from pdgp.support.atoms import Atom

_MOST_WAYS = 64
ANYTHING = Connective("and", ())


class SomeStep(Formula, frozen=True):
    """Some step that begins with `pattern` finds that `condition` holds at its `moment`."""

    pattern: Atom
    condition: Formula = ANYTHING
    moment: Moment = Moment.START


class Requirement(NamedTuple):
    """A rule that must hold, or must not, in the set of beliefs with this number."""

    beliefs: int
    rule: Formula
    wanted: bool


Way = frozenset[Requirement]


def ways_to_meet(requirements: Iterable[Requirement], beliefs: list[Task]) -> list[Way]:
    """The ways to meet them all. If those are too many, the last asks for less than any of them.

    A condition on the last state stays whole, as a planner takes it as a goal. Any other
    disjunction is split, as few planners take one between constraints, and none between deadlines.
    """
    return _all_of(_split(each, beliefs[each.beliefs]) for each in requirements)


def _all_of(parts: Iterable[list[Way]]) -> list[Way]:
    found: list[Way] = [frozenset()]
    for ways in parts:
        joined = dict.fromkeys(one | other for one, other in product(found, ways))
        found = list(islice((each for each in joined if not _is_torn(each)), _MOST_WAYS + 1))
        if len(ways) > _MOST_WAYS or len(found) > _MOST_WAYS:
            found.append(frozenset())  # It stands for the ways that were left out.
    return found


def _is_torn(case: Way) -> bool:
    return any(each._replace(wanted=not each.wanted) in case for each in case)


def _split(requirement: Requirement, task: Task) -> list[Way]:
    number, rule, wanted = requirement
    if is_about_a_state(rule) and rule not in (ANYTHING, Connective("or", ())):
        return [frozenset([requirement])]
    if isinstance(rule, Quantified):
        return _split(Requirement(number, rule.bind({}, task), wanted), task)
    if isinstance(rule, Comparison) and (plainer := _plainer(rule, wanted, task)):
        return _split(Requirement(number, *plainer), task)
    if not isinstance(rule, Connective):
        return [frozenset([requirement])]
    negates_first = rule.word in ("not", "imply")
    parts = [
        _split(Requirement(number, part, wanted != (negates_first and position == 0)), task)
        for position, part in enumerate(rule.parts)
    ]
    return (
        _all_of(parts) if (rule.word == "and") == wanted else [way for its in parts for way in its]
    )


def is_about_a_state(rule: Formula) -> bool:
    spans = any(isinstance(part, Temporal | SomeStep) for part in subformulas(rule))
    return not spans and not any(map(is_total, rule.atoms()))


def _plainer(rule: Comparison, wanted: bool, task: Task) -> tuple[Formula, bool] | None:
    """For a test that only asks whether a count is 0: a rule that says so, and its truth."""
    rule = rule.mirrored() if isinstance(rule.left, Number) else rule
    if not (isinstance(rule.left, Fluent) and isinstance(rule.right, Number)):
        return None
    atom, limit = rule.left.atom, rule.right.amount
    none, *some = (rule.holds({atom: count}.get) for count in (0, 1, max(1, limit) + 1))
    if some != [not none] * 2:
        return None
    if name := preference_counted(atom):
        return Connective("or", tuple(_violations(name, task))), wanted != none
    return (SomeStep(atom[2:]), wanted != none) if rule.left == steps_like(atom[2:]) else None


def _violations(name: str, task: Task) -> Iterator[Formula]:
    yield from (Connective("not", (each.body,)) for each in task.preferences if each.name == name)
    for action in task.domain.actions.values():
        call = (action.name, *(parameter for parameter, _ in action.parameters))
        for moment in Moment:
            for condition in action.conditions[moment]:
                if any(
                    isinstance(p, Preference) and p.name == name for p in subformulas(condition)
                ):
                    yield SomeStep(call, Connective("not", (_hardened(condition),)), moment)


def _hardened(condition: Formula) -> Formula:
    if isinstance(condition, Quantified):
        return Quantified(condition.word, condition.variables, _hardened(condition.body))
    return condition.body if isinstance(condition, Preference) else condition
