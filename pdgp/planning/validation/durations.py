"""Durations: what an action allows, and filling in those that a plan leaves out."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import localcontext

from pdgp.planning.pddl.actions import Action, Effect, Moment, NumericEffect
from pdgp.planning.pddl.formulas import Comparison, State, Value
from pdgp.planning.pddl.plans import Plan, Step
from pdgp.planning.pddl.tasks import Task
from pdgp.support.atoms import Atom
from pdgp.support.numbers import EXACT, TOLERANCE, Quantity, Time, quantity_of, to_time

_DEFAULT_TOLERANCE = quantity_of(TOLERANCE)


def allows(bound: Comparison, state: State, tolerance: Quantity = _DEFAULT_TOLERANCE) -> bool:
    """Whether a ground action's duration meets one of its bounds, within the tolerance."""
    actual, limit = bound.left.value(state), bound.right.value(state)
    if actual is None or limit is None:
        return False
    return actual == limit or bound.holds(state) or limit - tolerance <= actual <= limit + tolerance


def duration_range(action: Action, state: State) -> tuple[Quantity, Quantity | None]:
    """The least and the greatest duration (None for no limit) of a ground action."""
    limits = [
        (b.symbol[0], v) for _, b in action.duration if (v := b.right.value(state)) is not None
    ]
    least = max((value for symbol, value in limits if symbol != "<"), default=0)
    return least, min((value for symbol, value in limits if symbol != ">"), default=None)


def scheduled(task: Task, plan: Plan) -> Plan:
    """The plan with a duration on every durative step, and on no other.

    A missing duration is the least that the action allows. The steps of an untimed plan that
    has durative actions follow one another with no gap.
    """
    schemas = [task.domain.actions.get(step.call[0]) for step in plan.steps]
    durative = [
        step.duration is not None if schema is None else schema.durative
        for step, schema in zip(plan.steps, schemas, strict=True)
    ]
    given = [step.duration is not None for step in plan.steps]
    if given == durative and (plan.timed or not any(durative)):
        return plan
    sequential = not plan.timed and any(durative)
    state, clock, steps = dict(task.initial), Time(0), list(plan.steps)
    with localcontext(EXACT):
        for index in sorted(range(len(steps)), key=lambda index: steps[index].start):
            step = steps[index]
            duration = step.duration if durative[index] else None
            if (
                duration is None
                and durative[index]
                and isinstance(a := task.instance(step), Action)
            ):
                duration = to_time(max(0, duration_range(a, state.get)[0]))
            step = steps[index] = Step(step.call, clock if sequential else step.start, duration)
            # Two starts at one instant would be simultaneous, so an instantaneous step needs a gap.
            clock = step.end if step.duration else step.end + TOLERANCE
            # Only the fluents matter to later durations, so only they are followed.
            if isinstance(action := task.instance(step), Action):
                for moment in (Moment.START, Moment.END):
                    state.update(_new_values(action.effects[moment], state.get))
    return Plan(tuple(steps), plan.timed or sequential)


def _new_values(effects: Iterable[Effect], state: State) -> dict[Atom, Value]:
    """The values that the unconditional numeric effects among these give their fluents."""
    changes = (effect.change for effect in effects if not effect.guards)
    return {
        change.atom: change.result(state(change.atom), change.amount.value(state))
        for change in changes
        if isinstance(change, NumericEffect)
    }
