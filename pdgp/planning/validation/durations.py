"""Durations: what an action allows, and filling in those that a plan leaves out."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import localcontext
from heapq import heappop, heappush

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
    # What is yet to happen, by time. At one instant, ends come before timed literals.
    pending = sorted(
        (change.time, len(steps) + n, [Effect(change.literal)])
        for n, change in enumerate(task.timed)
    )
    with localcontext(EXACT):
        for index in sorted(range(len(steps)), key=lambda index: steps[index].start):
            step = steps[index]
            start = clock if sequential else step.start
            while pending and pending[0][0] <= start:
                _apply(_applicable(heappop(pending)[2], Moment.END, state.get), state)
            duration = step.duration if durative[index] else None
            if (
                duration is None
                and durative[index]
                and isinstance(a := task.instance(step), Action)
            ):
                duration = to_time(max(0, duration_range(a, state.get)[0]))
            step = steps[index] = Step(step.call, start, duration)
            # Two starts at one instant would be simultaneous, so an instantaneous step needs a gap.
            clock = step.end if step.duration else step.end + TOLERANCE
            if isinstance(action := task.instance(step), Action):
                at_end = _applicable(action.effects[Moment.END], Moment.START, state.get)
                heappush(pending, (step.end, index, at_end))
                _apply(_applicable(action.effects[Moment.START], Moment.START, state.get), state)
    return Plan(tuple(steps), plan.timed or sequential)


def _applicable(effects: Iterable[Effect], moment: Moment, state: State) -> list[Effect]:
    """The effects that no guard stops at this moment. An invariant is tested with the end."""
    return [
        effect
        for effect in effects
        if all(guard.holds(state) for at, guard in effect.guards if bool(at) == bool(moment))
    ]


def _apply(effects: Iterable[Effect], state: dict[Atom, Value]) -> None:
    """Make these changes, each worked out from the state before any. Adding beats deleting."""
    new: dict[Atom, Value] = {}
    for change in (effect.change for effect in effects):
        if isinstance(change, NumericEffect):
            old = new.get(change.atom, state.get(change.atom))
            new[change.atom] = change.result(old, change.amount.value(state.get))
        else:
            new[change.atom] = change.positive or new.get(change.atom)
    state.update(new)
