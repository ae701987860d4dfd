"""Steering any planner by rewriting its task: barring some steps, or favouring others."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from msgspec import structs

from pdgp.planning.pddl.actions import Action, Effect, NumericEffect
from pdgp.planning.pddl.formulas import Fluent, Literal, Number
from pdgp.planning.pddl.plans import Plan
from pdgp.planning.pddl.tasks import Metric, Task
from pdgp.support.atoms import Atom

_AGAIN, _COST, _NEW_STEP = "pdgp-again-", ("pdgp-changes",), 20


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
