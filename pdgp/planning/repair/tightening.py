"""Closing the gaps in a valid plan."""

from __future__ import annotations

from pdgp.planning.pddl.plans import Plan, Step
from pdgp.planning.validation.checker import check_plan
from pdgp.planning.validation.durations import duration_range
from pdgp.planning.validation.runs import Run
from pdgp.planning.validation.slack import slacks
from pdgp.support.numbers import to_time

_MOST_ROUNDS = 200


def tightened(run: Run) -> Run:
    """A valid run with every step as short, and then as early, as the steps around it allow."""
    for round_number in range(_MOST_ROUNDS):
        steps = []
        for index, (step, room, action) in enumerate(
            zip(run.plan.steps, slacks(run), run.actions, strict=True)
        ):
            if round_number:
                steps.append(Step(step.call, step.start - room.earlier, step.duration))
                continue
            if action and step.duration:
                least = to_time(
                    duration_range(action, run.history.before(run.starts[index].tick))[0]
                )
                step = Step(
                    step.call,
                    step.start,
                    max(least or step.duration, step.duration - room.end_earlier),
                )
            steps.append(step)
        if round_number and tuple(steps) == run.plan.steps:
            break
        if (tighter := check_plan(run.task, Plan(tuple(steps)))).valid:
            run = tighter
        elif round_number:
            break
    return run
