"""Finding several distinct plans with an outside planner. Each one is checked again here."""

from __future__ import annotations

import tempfile
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

from msgspec import structs

from pdgp.planning.pddl.plan_files import last_plan_in
from pdgp.planning.pddl.plans import Plan
from pdgp.planning.pddl.printing import format_domain, format_problem
from pdgp.planning.pddl.tasks import Domain, Task
from pdgp.planning.pddl.unified import as_task
from pdgp.planning.planners.steering import barring
from pdgp.planning.validation.runs import Run
from pdgp.planning.validation.validator import validate_plan
from pdgp.support.atoms import Atom
from pdgp.support.deadlines import bounded, grace, time_allowed
from pdgp.support.errors import InputError, PdgpError, TimeLimitError
from pdgp.support.processes import command_of, run_capped

Planner = Callable[[Task, float], Plan | None]
"""Given a task and seconds, a plan or None. Raises `TimeLimitError` when they run out,
and may raise `PlannerGaveUpError`."""

_TRIES_FOR_EACH_PLAN = 8
_POLISH_SECONDS = 0.15
"""Kairos would use all its time on a better plan. It stops once none has come for this long."""


class PlannerGaveUpError(PdgpError):
    """The planner found no plan, but has not shown that there is none."""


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
    found, timeout = FoundPlans([], []), bounded(timeout)
    try:
        with time_allowed(timeout + grace(timeout)):
            _search(as_task(task), count, planner_for(planner), timeout, found)
    except TimeLimitError:
        if not found.plans:
            raise
    found.plans.sort(key=lambda run: run.makespan)
    return found


def _search(task: Task, count: int, solve: Planner, seconds: float, found: FoundPlans) -> None:
    deadline, patience = monotonic() + seconds, seconds
    queue, seen = deque([frozenset[Atom]()]), set[tuple[Atom, ...]]()
    for _ in range(count * _TRIES_FOR_EACH_PLAN):
        if not queue or len(found.plans) == count or (left := deadline - monotonic()) <= 0:
            break
        barred, began = queue.popleft(), monotonic()
        try:
            plan = solve(barring(task, barred), min(left, patience))
        except PlannerGaveUpError:
            continue
        except (TimeLimitError, InputError):
            if not barred:
                raise
            continue
        if not barred:  # Later tasks may have no plan, and proving so could take all the time.
            patience = 1 + 5 * (monotonic() - began)
        if plan and (calls := tuple(sorted(step.call for step in plan.steps))) not in seen:
            seen.add(calls)
            run = validate_plan(task, plan)
            (found.plans if run.valid else found.discarded).append(run)
            queue.extend(
                barred | {call} for call in dict.fromkeys(s.call for s in reversed(plan.steps))
            )
    if monotonic() >= deadline:
        raise TimeLimitError


def planner_for(planner: Planner | str | None) -> Planner:
    """Kairos by default. Text is a command line."""
    return command_planner(planner) if isinstance(planner, str) else planner or kairos_planner


def _without_vars(domain: Domain) -> Domain:
    """Few planners read `:vars`, so they get them as further parameters, which a step may give."""
    actions = {name: structs.replace(each, local=0) for name, each in domain.actions.items()}
    return replace(domain, actions=actions)


def kairos_planner(task: Task, seconds: float) -> Plan | None:
    try:
        import kairos
    except ImportError:
        hint = (
            "install it with: pip install kairos-planner "
            "(the extra 'planner'), or give --planner COMMAND"
        )
        raise InputError("the Kairos planner is not installed", hint) from None
    try:
        problem = kairos.parse_problem(
            format_problem(task), kairos.parse_domain(format_domain(_without_vars(task.domain)))
        )
    except kairos.PddlError as error:
        raise InputError(f"Kairos cannot read this task: {error}") from None
    search = kairos.Planner().start(  # type: ignore[no-untyped-call]
        problem, timeout=bounded(seconds), threads=1, stop_after_no_improvement=_POLISH_SECONDS
    )
    try:
        deque(search.plans(0.01), maxlen=0)  # Unlike waiting, this heeds Ctrl-C.
    finally:
        search.stop()
    result = search.wait()
    match result.status.name:
        case "SOLVED":
            return last_plan_in(str(result.plan)) or Plan(())
        case "UNSOLVABLE":
            return None
        case "NO_PLAN_FOUND":
            raise PlannerGaveUpError
        case "TIMEOUT":
            raise TimeLimitError
    details = "; ".join(map(str, result.diagnostics))
    raise InputError(f"Kairos cannot plan for this task: {result.status.name.lower()}", details)


def command_planner(command: str) -> Planner:
    """A planner that runs a command, with `{domain}`, `{problem}` and `{plan}` filled in.

    Without the first two, the files are added at the end. Without `{plan}`, the plan is read from
    what the command prints.
    """
    words = command_of(command)
    return partial(_run, words if "{domain}" in command else [*words, "{domain}", "{problem}"])


def _run(words: list[str], task: Task, seconds: float) -> Plan | None:
    with tempfile.TemporaryDirectory() as folder:
        paths = {
            name: Path(folder, f"{name}.{'txt' if name == 'plan' else 'pddl'}")
            for name in ("domain", "problem", "plan")
        }
        paths["domain"].write_text(format_domain(_without_vars(task.domain)), encoding="utf-8")
        paths["problem"].write_text(format_problem(task), encoding="utf-8")
        for name, path in paths.items():
            words = [word.replace(f"{{{name}}}", str(path)) for word in words]
        finished = run_capped(words, seconds)
        written = sorted(Path(folder).glob("plan.txt*"), key=lambda path: path.stat().st_mtime_ns)
        plan = last_plan_in(
            written[-1].read_text("utf-8", "replace") if written else finished.output
        )
    if plan is None and finished.status is None:
        raise TimeLimitError
    if plan is None and finished.status:
        last_words = (finished.errors.strip() or finished.output.strip()).rpartition("\n")[2]
        raise InputError(
            f"the planner ended with status {finished.status} and gave no plan", last_words[:200]
        )
    return plan
