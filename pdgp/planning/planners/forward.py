"""pdgp's own planner, for small tasks on systems where Kairos cannot be installed.

It is a greedy forward search, one step at a time, with the plan checker as its only semantics.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from heapq import heappop, heappush
from itertools import count
from time import monotonic

from pdgp.planning.pddl.plans import Plan, Step
from pdgp.planning.pddl.tasks import Task
from pdgp.planning.planners.interface import PlannerGaveUpError
from pdgp.planning.planners.lookahead import promising
from pdgp.planning.validation.checker import check_plan
from pdgp.planning.validation.durations import scheduled
from pdgp.planning.validation.faults import FaultKind
from pdgp.planning.validation.runs import Run
from pdgp.support.atoms import Index
from pdgp.support.errors import TimeLimitError
from pdgp.support.numbers import TOLERANCE, Time


def forward_planner(task: Task, seconds: float) -> Plan | None:
    """It never lets steps overlap or wait, so it proves that there is no plan only in a classical
    task with no constraints.
    """
    deadline, order = monotonic() + seconds, count()
    invariants = replace(task.midway(), metric=None)
    start = check_plan(invariants, Plan(()))
    queue, seen = [(0, Time(0), next(order), start)], set[object]()
    while queue:
        run = heappop(queue)[-1]
        if run.valid and check_plan(task, run.plan).valid:
            return Plan(run.plan.steps)
        for longer in _successors(run):
            if monotonic() > deadline:
                raise TimeLimitError
            # A constraint such as `sometime` depends on the way here, and not just on the state.
            unmet = check_plan(task, longer.plan).faults if task.hard_constraints else longer.faults
            state = frozenset(longer.facts().items()), frozenset(f.condition for f in unmet)
            if state not in seen:
                seen.add(state)
                heappush(queue, (len(unmet), longer.makespan, next(order), longer))
    if task.is_classical and not task.hard_constraints:
        return None
    raise PlannerGaveUpError


def _successors(run: Run) -> Iterator[Run]:
    """Each run with one more step that can be taken. Only its goal may still fail."""
    task, steps = run.task, run.plan.steps
    start = steps[-1].end + TOLERANCE if steps else Time(0)
    facts = {*run.facts(), *task.initial, *(change.literal.atom for change in task.timed)}
    for call in promising(task, Index(sorted(facts if task.timed else run.facts()))):
        longer = check_plan(task, scheduled(task, Plan((*steps, Step(call, start)))))
        if all(fault.question is FaultKind.GOAL for fault in longer.faults):
            yield longer
