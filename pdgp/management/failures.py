"""Steps that were begun and cannot be finished."""

from __future__ import annotations

from collections.abc import Iterator

from pdgp.management.observations import Observation
from pdgp.management.plans import ManagedPlan
from pdgp.planning.pddl.actions import Moment, NumericEffect
from pdgp.planning.pddl.plans import Plan
from pdgp.planning.pddl.tasks import show_value
from pdgp.planning.validation.runs import Run


def without_failed_steps(managed: ManagedPlan) -> ManagedPlan:
    """The plan without those of its begun steps that fail.

    Such a step never has its end effects. What it did at its start has happened all the same, so
    that is kept as an observation: a van that breaks down has left the depot.
    """
    while True:
        run = managed.grounds.run
        steps = run.plan.steps
        begun = {f.step for f in run.faults if f.step is not None} & set(_begun(managed))
        if not begun:
            return managed
        index = min(begun, key=lambda index: steps[index].start)
        facts = tuple(_start_effects(run, index))
        managed = managed.with_plan(Plan((*steps[:index], *steps[index + 1 :])))
        if facts:
            managed = managed.informed(Observation(facts, None, steps[index].start))


def _begun(managed: ManagedPlan) -> Iterator[int]:
    return (n for n, step in enumerate(managed.plan.steps) if step.start < managed.now)


def _start_effects(run: Run, index: int) -> Iterator[str]:
    """The facts that a step's start brought about, as PDDL. None, if it could not start."""
    action, state = run.actions[index], run.history.before(run.starts[index].tick)
    if not action or not all(each.holds(state) for each in action.conditions[Moment.START]):
        return
    for effect in action.effects[Moment.START]:
        if all(guard.holds(state) for _, guard in effect.guards):
            change = effect.change
            if not isinstance(change, NumericEffect):
                yield str(change)
            elif (
                value := change.result(state(change.atom), change.amount.value(state))
            ) is not None:
                yield show_value(change.atom, value, run.task.domain)
