"""The Kairos planner, which runs within this process."""

from __future__ import annotations

from collections import deque

from pdgp.planning.pddl.plan_files import last_plan_in
from pdgp.planning.pddl.plans import Plan
from pdgp.planning.pddl.printing import format_domain, format_problem
from pdgp.planning.pddl.tasks import Task
from pdgp.planning.planners.interface import PlannerGaveUpError
from pdgp.support.deadlines import bounded
from pdgp.support.errors import InputError, TimeLimitError

POLISH_SECONDS = 0.15
"""Kairos would use all its time on a better plan. It stops once none has come for this long."""


def kairos_planner(task: Task, seconds: float, polish: float = POLISH_SECONDS) -> Plan | None:
    """With no time to `polish`, it gives its first plan, which is the same on every machine."""
    import kairos

    try:
        domain = kairos.parse_domain(format_domain(task.domain))
        problem = kairos.parse_problem(format_problem(task), domain)
    except kairos.PddlError as error:
        raise InputError(f"Kairos cannot read this task: {error}") from None
    patience = {"stop_after_no_improvement": polish} if polish else {"anytime": False}
    search = kairos.Planner().start(  # type: ignore[no-untyped-call]
        problem, timeout=bounded(seconds), threads=1, **patience
    )
    try:
        deque(search.plans(0.002), maxlen=0)  # Unlike waiting, this heeds Ctrl-C.
    finally:
        search.stop()
    result = search.wait()
    match result.status.name:
        case "SOLVED":
            return last_plan_in(str(result.plan)) or Plan(())
        case "UNSOLVABLE":
            return None
        case "NO_PLAN_FOUND" | "OUT_OF_MEMORY":
            raise PlannerGaveUpError
        case "TIMEOUT":
            raise TimeLimitError
    details = "; ".join(map(str, result.diagnostics))
    raise InputError(f"Kairos cannot plan for this task: {result.status.name.lower()}", details)
