"""Closing the gaps in a valid plan."""

from __future__ import annotations

from pdgp.planning.pddl.plans import Plan, Step
from pdgp.planning.validation.checker import check_plan
from pdgp.planning.validation.durations import duration_range
from pdgp.planning.validation.runs import Run
from pdgp.planning.validation.slack import slacks
from pdgp.support.numbers import to_time

_MOST_ROUNDS = 200
"""The shortening counts as the first round."""


def tightened(run: Run) -> Run:
    """A valid run with every step as short, and then as early, as the steps around it allow."""
    if (shorter := check_plan(run.task, _shortened(run))).valid:
        run = shorter
    # Moving a step gives slack to those that wait for it, so one round is not enough.
    for _ in range(1, _MOST_ROUNDS):
        plan = _moved_earlier(run)
        if plan.steps == run.plan.steps or not (earlier := check_plan(run.task, plan)).valid:
            break
        run = earlier
    return run


def _shortened(run: Run) -> Plan:
    """The plan with each step ending as early as its slack and its action's bounds allow."""
    steps = list(run.plan.steps)
    for index, (slack, action) in enumerate(zip(slacks(run), run.actions, strict=True)):
        step = steps[index]
        if action and step.duration:
            state = run.history.before(run.starts[index].tick)
            least = to_time(duration_range(action, state)[0])
            duration = max(least or step.duration, step.duration - slack.end_earlier)
            steps[index] = Step(step.call, step.start, duration)
    return Plan(tuple(steps))


def _moved_earlier(run: Run) -> Plan:
    pairs = zip(run.plan.steps, slacks(run), strict=True)
    return Plan(tuple(Step(s.call, s.start - slack.earlier, s.duration) for s, slack in pairs))
