"""The entry points for validating a plan, from files or from objects."""

from __future__ import annotations

from typing import Any

from pdgp.planning.pddl.plan_files import read_plan
from pdgp.planning.pddl.plans import Plan, Step
from pdgp.planning.pddl.problems import read_task
from pdgp.planning.pddl.tasks import Task
from pdgp.planning.pddl.unified import as_task, is_unified, plan_from_unified_planning
from pdgp.planning.validation.checker import check_plan
from pdgp.planning.validation.durations import scheduled
from pdgp.planning.validation.runs import Run
from pdgp.support.errors import InputError
from pdgp.support.files import Location
from pdgp.support.numbers import Time


def validate(
    domain: Location, problem: Location, plan: Location, *, epsilon: float | Time | None = None
) -> Run:
    """Check a plan file against a PDDL domain and problem. See `validate_plan`."""
    return validate_plan(read_task(domain, problem), read_plan(plan), epsilon=epsilon)


def validate_plan(
    task: Task | Any, plan: Plan | Any, *, epsilon: float | Time | None = None
) -> Run:
    """Find every fault in a plan, and what supports each condition that holds.

    A step may start at the instant when the step that it needs ends, unless `epsilon` asks that
    happenings which could interfere be at least that far apart. The task and the plan may be
    unified-planning's.
    """
    plan = plan_from_unified_planning(plan, task) if is_unified(plan) else plan
    task = as_task(task)
    gap = None if epsilon is None else Time(str(epsilon))
    if gap is not None and not (gap.is_finite() and gap >= 0):
        raise InputError(f"epsilon is {epsilon}", "give a time of 0 or more, such as 0.001")
    return check_plan(task, scheduled(task, plan), gap)


def as_loose_as(written: Plan, plan: Plan, task: Task) -> Plan:
    """`plan` without the times that `written` left out, if it is as good in `task` without them.

    Agents who differ on how long steps take can then each still carry it out.
    """
    if any(step.duration is not None for step in written.steps):
        return plan
    steps = sorted(plan.steps, key=lambda step: step.start)
    in_turn = Plan(tuple(Step(s.call, Time(n)) for n, s in enumerate(steps, 1)), timed=False)
    at_their_times = Plan(tuple(Step(step.call, step.start) for step in steps))
    for option in [at_their_times] if written.timed else [in_turn, at_their_times]:
        if (run := validate_plan(task, option)).valid and run.makespan <= plan.makespan:
            return option
    return plan
