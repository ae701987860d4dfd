"""A checked plan as text and JSON."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from pdgp.planning.pddl.derived import DerivedLiteral
from pdgp.planning.pddl.plans import Step
from pdgp.planning.planners.asking import FoundPlans
from pdgp.planning.validation.runs import Run
from pdgp.support.numbers import TOLERANCE, Quantity, Time, show
from pdgp.support.wording import Lines, counted, listed

_LONGEST_METRIC = 200


def number(exact: Time | Quantity) -> float:
    """An exact number for JSON: an integer if it is whole, and otherwise the nearest float."""
    return int(exact) if exact == int(exact) else float(exact)


def amount_json(amount: Quantity | None) -> float | None:
    return None if amount is None else number(amount)


def _tolerance(epsilon: float | None) -> float:
    return max(number(TOLERANCE), epsilon or 0)


def _metric_json(run: Run) -> dict[str, object] | None:
    if (metric := run.task.metric) is None:
        return None
    return {"aim": str(metric), "value": amount_json(run.metric)}


def step_json(step: Step) -> dict[str, object]:
    duration = None if step.duration is None else number(step.duration)
    return {"action": step.text, "start": number(step.start), "duration": duration}


def _step_json(run: Run, index: int | None) -> dict[str, object]:
    """The fields that identify a step. Steps are numbered from 1, in the plan file's order."""
    if index is None:
        return {"step": None, "number": None}
    return {"step": run.plan.steps[index].text, "number": index + 1}


def fault_records(run: Run) -> list[dict[str, object]]:
    return [
        {
            **_step_json(run, fault.step),
            "time": number(fault.time),
            "question": str(fault.question),
            "condition": fault.condition,
            "message": fault.message,
            "root": fault.follows is None,
            "follows": fault.follows,
        }
        for fault in run.faults
    ]


def run_json(run: Run, epsilon: float | None, *, supports: bool = False) -> dict[str, object]:
    """The JSON document that `pdgp validate` prints."""
    document: dict[str, object] = {
        "valid": run.valid,
        "makespan": number(run.makespan),
        "metric": _metric_json(run),
        "violations": run.violations,
        "steps": len(run.plan.steps),
        "tolerances": {"duration": _tolerance(epsilon), "epsilon": epsilon or 0},
        "faults": fault_records(run),
    }
    if supports:
        document["supports"] = [
            {
                **_step_json(run, each.step),
                "condition": str(each.condition),
                "fact": run.fact_of(each),
                "source": {**_step_json(run, each.source.step), "time": number(each.source.time)}
                if each.source
                else None,
            }
            for each in run.supports()
        ]
    return document


def run_text(
    run: Run, epsilon: float | None, *, supports: bool = False, consequences: bool = False
) -> str:
    """The report that `pdgp validate` prints. It lists only root faults, unless `consequences`."""
    return Lines.of(_lines(run, epsilon, supports, consequences))


def _size(run: Run) -> str:
    return f"{counted(len(run.plan.steps), 'step')}, makespan {show(run.makespan)}"


def _lines(run: Run, epsilon: float | None, supports: bool, consequences: bool) -> Iterator[str]:
    size = _size(run)
    yield (
        f"valid: {size}"
        if run.valid
        else f"invalid: {counted(len(run.root_faults), 'root fault')} in {size}"
    )
    if run.valid and (metric := run.task.metric):
        aim = str(metric) if len(str(metric)) <= _LONGEST_METRIC else str(metric).split()[0]
        yield f"metric: {'undefined' if run.metric is None else show(run.metric)}, to {aim}"
    if run.valid and run.violations:
        counts = (name if n == 1 else f"{name} ({n:,} times)" for name, n in run.violations.items())
        yield f"preferences violated: {listed(counts, most=20)}"
    following = Counter(fault.follows for fault in run.faults)
    for index, fault in enumerate(run.faults):
        if fault.follows is None:
            after = (
                f" ({counted(following[index], 'more fault')} from this)"
                if following[index]
                else ""
            )
            yield f"  {fault.question:7}  {fault.message}{after}"
        elif consequences:
            yield f"    and so {fault.message}"
    for each in run.supports() if supports else ():
        source = run.words.happening(each.source) if each.source else "the initial state"
        derived = isinstance(each.condition, DerivedLiteral)
        basis = f", which rests on {run.fact_of(each)}," if derived else ""
        yield f"  {run.words.step(each.step)} has {each.condition}{basis} from {source}"
    apart = (
        f"interfering happenings must be {epsilon:g} apart"
        if epsilon
        else "at one instant, ends come before starts"
    )
    yield f"tolerances: durations match within {_tolerance(epsilon):g}; {apart}"


def found_json(found: FoundPlans) -> dict[str, object]:
    plans = [
        {
            "makespan": number(run.makespan),
            "steps": [step_json(step) for step in run.plan.steps],
            "text": str(run.plan),
        }
        for run in found.plans
    ]
    return {"plans": plans, "discarded": [run.faults[0].message for run in found.discarded]}


def found_text(found: FoundPlans, agent: str) -> str:
    """The plans found, in the format of a plan file, with everything else in comments."""
    lines: list[str] = []
    for n, run in enumerate(found.plans, 1):
        # planner_logs.py recognises this header, so that the output can be read back as a plan.
        lines += [f"; plan {n}: {_size(run)}, checked", *str(run.plan).splitlines(), ""]
    for run in found.discarded:
        lines += [f"; discarded a plan that fails the check: {run.faults[0].message}", ""]
    return Lines.of(
        lines[:-1] if found.plans else [*lines, f"; no plan was found from {agent}'s beliefs"]
    )
