"""Taking a planner's gaps out of a plan, so that 16 hours of work do not take 16.003."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush

from pdgp.planning.pddl.actions import Action, Moment
from pdgp.planning.pddl.plans import Plan, Step
from pdgp.planning.pddl.tasks import Task
from pdgp.planning.validation.checker import check_plan
from pdgp.planning.validation.interference import Access, Use, access_of
from pdgp.planning.validation.slack import accesses
from pdgp.support.atoms import Atom
from pdgp.support.numbers import TOLERANCE, Time

_MOST_PASSES = 30
_ENDS, _TIMED_LITERALS, _STARTS = range(3)
_Event = tuple[Time, int, int, list[Access]]
"""A time, a phase, the index of a step or timed literal, and what it reads and changes."""


def without_gaps(task: Task, plan: Plan, now: Time = Time(0), order_in: Task | None = None) -> Plan:
    """A valid plan with each step as early as can be, or else the plan as it is.

    Happenings that interfere keep their order, and steps begun before `now` stay where they are.
    The plan must have its durations. `order_in` is the task that it was made for, if that is one
    with the same timed literals at slightly other times.
    """
    if task.is_classical or not plan.timed:
        return plan
    events = sorted(_events(order_in or task, plan), key=lambda event: event[:3])
    # Two starts, or two ends, that interfere can seldom share an instant. That is tried first.
    for gap in (Time(0), TOLERANCE):
        starts = [min(step.start, now) for step in plan.steps]
        for _ in range(_MOST_PASSES):
            if not _delay(task, plan, events, starts, gap, now):
                break
        steps = (
            Step(s.call, start, s.duration) for s, start in zip(plan.steps, starts, strict=True)
        )
        closed = Plan(tuple(sorted(steps, key=lambda step: step.start)))
        if check_plan(task, closed).valid:
            return closed
    return plan


def _events(task: Task, plan: Plan) -> Iterator[_Event]:
    for index, change in enumerate(task.timed):
        yield change.time, _TIMED_LITERALS, index, [access_of(change.literal)]
    constrained = {atom for rule in task.hard_constraints for atom in rule.atoms()}
    for index, step in enumerate(plan.steps):
        if isinstance(action := task.instance(step), Action):
            moments = [(step.start, _STARTS, Moment.START), (step.end, _ENDS, Moment.END)]
            for time, phase, moment in moments if step.duration else moments[:1]:
                uses = accesses(action, moment)
                # Changes that a constraint can see keep their order among themselves.
                seen = any(atom in constrained and use is not Use.READ for atom, use in uses)
                yield time, phase, index, [*uses, (("",), Use.SET)] if seen else uses


def _delay(
    task: Task, plan: Plan, events: list[_Event], starts: list[Time], gap: Time, now: Time
) -> bool:
    """Put off each step until after all that it must follow, and say whether any has moved.

    A late end puts off its own start, which has been passed by then, so it may take several passes.
    """
    latest: dict[Atom, dict[tuple[Use, int], tuple[Time, int]]] = {}
    moved = False
    for _, phase, index, uses in events:
        if phase == _TIMED_LITERALS:
            time = task.timed[index].time
        else:
            length = plan.steps[index].duration or 0 if phase == _ENDS else 0
            time = starts[index] + length
            for atom, use in uses if plan.steps[index].start >= now else ():
                for (other, its_phase), (when, whose) in latest.get(atom, {}).items():
                    if use.clashes(other) and (whose != index or its_phase == _TIMED_LITERALS):
                        # An instant's phases are in order by themselves.
                        wait = 0 if its_phase < phase else gap if its_phase == phase else TOLERANCE
                        time = max(time, when + wait)
            moved |= time != starts[index] + length
            starts[index] = time - length
        for atom, use in uses:
            known = latest.setdefault(atom, {})
            known[use, phase] = max(known.get((use, phase), (time, index)), (time, index))
    return moved


def without_rounding(task: Task, plan: Plan) -> Plan:
    """The plan, mended if it fails only because its times were rounded when they were printed.

    A step that starts just as another ends can then seem to start 0.001 too soon.
    """
    if not plan.timed or not any(s.duration for s in plan.steps) or check_plan(task, plan).valid:
        return plan
    running: list[tuple[Time, Time]] = []  # When each step ends, as printed and as moved.
    steps, delay = [], Time(0)
    for step in sorted(plan.steps, key=lambda step: step.start):
        while running and running[0][0] <= step.start + TOLERANCE:
            printed, moved = heappop(running)
            delay = max(delay, moved - min(printed, step.start))
        steps.append(Step(step.call, step.start + delay, step.duration))
        if step.duration and step.duration > TOLERANCE:
            heappush(running, (step.end, steps[-1].end))
    mended = Plan(tuple(steps))
    return mended if check_plan(task, mended).valid else plan
