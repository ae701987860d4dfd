"""The one way to ask a planner. Every plan that comes back is rid of the planner's own habits.

Planners leave 0.001 between happenings, which pdgp's semantics does not need. Those gaps would make
a plan miss its deadline, and a window that is just wide enough look closed.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from itertools import chain, islice
from time import monotonic
from typing import Any, NamedTuple

from msgspec import structs

from pdgp.planning.pddl.plans import Plan
from pdgp.planning.pddl.tasks import Task
from pdgp.planning.pddl.unified import as_task
from pdgp.planning.planners.commands import command_planner
from pdgp.planning.planners.forward import forward_planner
from pdgp.planning.planners.interface import Planner, PlannerGaveUpError
from pdgp.planning.planners.kairos import POLISH_SECONDS, kairos_planner
from pdgp.planning.planners.steering import barring, with_times_loosened
from pdgp.planning.validation.checker import check_plan
from pdgp.planning.validation.durations import scheduled
from pdgp.planning.validation.rescheduling import without_gaps, without_rounding
from pdgp.planning.validation.runs import Run
from pdgp.support.atoms import Atom
from pdgp.support.deadlines import bounded, grace, time_allowed
from pdgp.support.errors import InputError, TimeLimitError

_TRIES_FOR_EACH_PLAN = 8


def planner_for(planner: Planner | str | None, polish: float = POLISH_SECONDS) -> Planner:
    """Text is a command line. The default is Kairos or, where that is not installed, our own."""
    if planner is None:
        planner = partial(kairos_planner, polish=polish) if find_spec("kairos") else forward_planner
    return partial(_ask, command_planner(planner) if isinstance(planner, str) else planner)


def _ask(planner: Planner, task: Task, seconds: float) -> Plan | None:
    # Few planners read :vars, so they get them as further parameters, which a step may give.
    if any(action.local for action in task.domain.actions.values()):
        actions = {n: structs.replace(each, local=0) for n, each in task.domain.actions.items()}
        task = replace(task, domain=replace(task.domain, actions=actions))
    deadline, loose = monotonic() + seconds, with_times_loosened(task)
    if (plan := planner(loose, seconds)) is None:
        return None
    plan = without_gaps(task, without_rounding(loose, scheduled(task, plan)), order_in=loose)
    if loose is task or check_plan(task, plan).valid:
        return plan
    # That plan really needs the extra time. With the true times, finding none is no proof.
    if (plan := planner(task, max(deadline - monotonic(), 0.01))) is None:
        raise PlannerGaveUpError
    return without_gaps(task, without_rounding(task, scheduled(task, plan)))


def other_plans(
    task: Task, plan: Plan, planner: Planner, seconds: float, each: float
) -> Iterator[Plan | None]:
    """Plans with other steps than this one, found by barring one step of each plan after another.

    It yields after every call to the planner, which gets `each` seconds: None if nothing new came.
    """
    deadline, seen = monotonic() + seconds, {plan.calls}
    queue = deque(frozenset([step.call]) for step in reversed(plan.steps))
    tried: set[frozenset[Atom]] = set()
    while queue and (left := deadline - monotonic()) > 0:
        if (barred := queue.popleft()) in tried:
            continue
        tried.add(barred)
        try:
            found = planner(barring(task, barred), min(left, each))
        except (PlannerGaveUpError, TimeLimitError, InputError):
            found = None  # Barring needs negative preconditions, which not every planner reads.
        if found is None or found.calls in seen:
            yield None
            continue
        seen.add(found.calls)
        queue.extend(barred | {step.call} for step in reversed(found.steps))
        yield found


class FoundPlans(NamedTuple):
    """What a planner offered, each plan with its check."""

    plans: list[Run]
    """The valid ones, quickest first. No two have the same steps."""
    discarded: list[Run]
    """What the planner offered that failed the check."""


def find_plans(
    task: Task | Any, count: int = 3, *, planner: Planner | str | None = None, timeout: float = 60
) -> FoundPlans:
    """Up to `count` plans, from Kairos or from a planner's command line.

    After each plan, the planner is asked again with one of its steps barred. Raises
    `TimeLimitError` if time runs out before the first valid plan.
    """
    task, solve, timeout = as_task(task), planner_for(planner), bounded(timeout)
    found, began = FoundPlans([], []), monotonic()
    try:
        with time_allowed(timeout + grace(timeout)):
            if (first := solve(task, timeout)) is not None:
                # Later tasks may have no plan, and proving so could take all the time.
                took = monotonic() - began
                more = other_plans(task, first, solve, timeout - took, 1 + 5 * took)
                for plan in filter(
                    None, chain([first], islice(more, count * _TRIES_FOR_EACH_PLAN))
                ):
                    run = check_plan(task, plan)
                    (found.plans if run.valid else found.discarded).append(run)
                    if len(found.plans) == count:
                        break
    except PlannerGaveUpError:
        pass
    except TimeLimitError:
        if not found.plans:
            raise
    if not found.plans and monotonic() - began >= timeout:
        raise TimeLimitError
    found.plans.sort(key=lambda run: run.makespan)
    return found
