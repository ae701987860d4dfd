"""Steering any planner by rewriting its task: barring some steps, or favouring others."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, TypeVar, cast

from msgspec import Struct, structs

from pdgp.planning.pddl.actions import Action, Effect, NumericEffect
from pdgp.planning.pddl.derived import polarities, predicates_under
from pdgp.planning.pddl.formulas import Fluent, Literal, Modality, Number, Temporal
from pdgp.planning.pddl.plans import Plan
from pdgp.planning.pddl.tasks import Metric, Task, TimedLiteral
from pdgp.support.atoms import Atom
from pdgp.support.numbers import Time

_AGAIN, _COST, _NEW_STEP = "pdgp-again-", ("pdgp-changes",), 20
_ROOM_FOR_GAPS = Time("0.1")
_Item = TypeVar("_Item")


def _guarded(task: Task, action: Action, marker: str, *, positive: bool) -> Task:
    """With this action, needing a new fact about its arguments to hold or not to."""
    guard = Literal((marker, *(parameter for parameter, _ in action.parameters)), positive)
    conditions = ((*action.conditions[0], guard), *action.conditions[1:])
    domain = replace(
        task.domain,
        predicates={**task.domain.predicates, marker: action.parameters},
        actions={
            **task.domain.actions,
            action.name: structs.replace(action, conditions=conditions),
        },
    )
    return replace(task, domain=domain)


def _requiring(task: Task, requirement: str, facts: dict[Atom, int]) -> Task:
    requirements = tuple(dict.fromkeys([*task.domain.requirements, requirement]))
    return replace(
        task,
        domain=replace(task.domain, requirements=requirements),
        initial={**task.initial, **facts},
    )


def barring(task: Task, calls: Iterable[Atom]) -> Task:
    """The task in which these steps cannot be taken."""
    calls = [call for call in calls if call[0] in task.domain.actions]
    for name in {call[0] for call in calls}:
        task = _guarded(task, task.domain.actions[name], f"pdgp-barred-{name}", positive=False)
    bars: dict[Atom, int] = {(f"pdgp-barred-{name}", *things): True for name, *things in calls}
    return _requiring(task, ":negative-preconditions", bars) if calls else task


def favouring(task: Task, calls: Iterable[Atom]) -> Task:
    """The task in which these steps are far cheaper than others.

    It has a cheap copy of each action, so pass its plans to `with_original_names`.
    """

    def costing(action: Action, cost: int, prefix: str = "") -> Action:
        charge = Effect(NumericEffect("increase", _COST, Number(cost)))
        effects = ((*action.effects[0], charge), *action.effects[1:])
        return structs.replace(action, name=prefix + action.name, effects=effects)

    domain = task.domain
    actions = {name: costing(action, _NEW_STEP) for name, action in domain.actions.items()}
    priced = replace(domain, actions=actions, functions={**domain.functions, _COST[0]: ()})
    task = replace(task, domain=priced, metric=Metric(True, Fluent(_COST)))
    for name, action in domain.actions.items():
        task = _guarded(task, costing(action, 1, _AGAIN), f"pdgp-was-{name}", positive=True)
    marks: dict[Atom, int] = {
        (f"pdgp-was-{name}", *things): True for name, *things in calls if name in actions
    }
    return _requiring(task, ":fluents", {**marks, _COST: 0})


def with_original_names(plan: Plan) -> Plan:
    steps = (
        structs.replace(s, call=(s.call[0].removeprefix(_AGAIN), *s.call[1:])) for s in plan.steps
    )
    return Plan(tuple(steps), plan.timed)


def with_times_loosened(task: Task) -> Task:
    """The task with a little more time wherever time runs out, for a planner's gaps to fit into."""
    conditions = (c for a in task.domain.actions.values() for part in a.conditions for c in part)
    uses = {use for each in (task.goal, *conditions) for use in polarities(each, False)}
    under_rules = predicates_under(task.derived, task.domain.axioms)

    def later(change: TimedLiteral) -> TimedLiteral:
        literal, time = change.literal, change.time + _ROOM_FOR_GAPS
        # Only a change that can help no condition may wait, and never past the atom's next one.
        harmful = (
            isinstance(literal, Literal) and (literal.atom[0], not literal.positive) not in uses
        )
        passes = any(
            c.literal.atom == literal.atom and change.time < c.time <= time for c in task.timed
        )
        waits = harmful and not passes and literal.atom[0] not in under_rules
        return TimedLiteral(time, literal) if waits else change

    def longer(part: Any) -> Any:
        is_limit = isinstance(part, Temporal) and part.word in (
            Modality.WITHIN,
            Modality.ALWAYS_WITHIN,
        )
        return structs.replace(part, times=(part.times[0] + _ROOM_FOR_GAPS,)) if is_limit else part

    timed, constraints = tuple(map(later, task.timed)), rewritten(task.constraints, longer)
    if (timed, constraints) == (task.timed, task.constraints):
        return task
    return replace(task, timed=timed, constraints=constraints)


def rewritten(item: _Item, change: Callable[[Any], Any]) -> _Item:
    """A copy of any part of a task, with `change` applied to each node from the leaves up."""
    result: Any = item
    if type(item) is tuple:
        result = tuple(rewritten(part, change) for part in cast("tuple[Any, ...]", item))
    elif isinstance(item, Struct):
        result = change(type(item)(*rewritten(structs.astuple(item), change)))
    return cast("_Item", result)
