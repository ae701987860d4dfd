"""Problems and plans from the unified-planning library, by way of the PDDL that it writes."""

from __future__ import annotations

from typing import Any

from pdgp.planning.pddl.domains import parse_domain
from pdgp.planning.pddl.plan_files import parse_plan
from pdgp.planning.pddl.plans import Plan
from pdgp.planning.pddl.problems import parse_problem
from pdgp.planning.pddl.tasks import Task
from pdgp.support.errors import InputError
from pdgp.support.files import Source


def is_unified(thing: object) -> bool:
    """Whether an object comes from unified-planning. The test does not import that library."""
    return type(thing).__module__.startswith("unified_planning.")


def task_from_unified_planning(problem: Any) -> Task:
    """The task that a unified-planning `Problem` sets. Names are as its `PDDLWriter` gives them."""
    _, domain, text = _written(problem)
    read = parse_domain(Source.of_text(domain, "<domain>"))
    return parse_problem(Source.of_text(text, "<problem>"), read)


def plan_from_unified_planning(plan: Any, problem: Any) -> Plan:
    """Convert a sequential, time-triggered or partially ordered unified-planning plan."""
    from unified_planning.plans import PlanKind

    if plan.kind is PlanKind.PARTIAL_ORDER_PLAN:
        plan = plan.convert_to(PlanKind.SEQUENTIAL_PLAN, problem)
    if plan.kind not in (PlanKind.SEQUENTIAL_PLAN, PlanKind.TIME_TRIGGERED_PLAN):
        hint = "convert it to a sequential or a time-triggered plan"
        raise InputError(f"cannot read a {type(plan).__name__}", hint)
    return parse_plan(Source.of_text(_written(problem)[0].get_plan(plan), "<plan>"))


def as_task(given: Task | Any) -> Task:
    """The task itself, or the conversion of a unified-planning `Problem`."""
    return task_from_unified_planning(given) if is_unified(given) else given


def _written(problem: Any) -> tuple[Any, str, str]:
    """A `PDDLWriter` for the problem, with the domain and problem text that it wrote.

    The writer renames whatever PDDL cannot spell, so it must write the problem before any plan.
    """
    from unified_planning.exceptions import UPException
    from unified_planning.io import PDDLWriter

    if not is_unified(problem):
        hint = "give the Problem that it is for, or use plan_from_unified_planning"
        raise InputError("a unified-planning plan needs a unified-planning problem", hint)
    try:
        writer = PDDLWriter(problem)
        return writer, writer.get_domain(), writer.get_problem()
    except UPException as error:
        raise InputError(f"this problem cannot be written as PDDL: {error}") from None
