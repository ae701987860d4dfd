"""Help in building a scenario: a commented draft, and plans from an agent's beliefs."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

from pdgp.planning.pddl.actions import NumericEffect
from pdgp.planning.pddl.formulas import (
    TOTAL_TIME,
    Expression,
    Fluent,
    Literal,
    Operation,
    violations_of,
)
from pdgp.planning.pddl.plan_files import read_plan
from pdgp.planning.pddl.problems import preference_names, read_task
from pdgp.planning.pddl.tasks import Task
from pdgp.planning.planners.asking import FoundPlans, find_plans
from pdgp.planning.planners.interface import Planner
from pdgp.planning.validation.validator import validate_plan
from pdgp.scenario.model import GOAL
from pdgp.scenario.reader import GivenScenario, as_scenario
from pdgp.support.errors import InputError
from pdgp.support.files import Location, relative_name
from pdgp.support.numbers import show
from pdgp.support.wording import counted

_DRAFT = """\
# Try it with `pdgp evaluate` and `pdgp critique`. Paths are relative to this file.
format = 1
domain = {domain}  # what every agent believes, unless it has a domain or problem of its own
problem = {problem}
# trust = "reviewer > planner"  # whose evidence wins a clash
# deadline = {slowest}

[values]
# An amount decides between plans that are acceptable. Rules decide which those are: add
# promoted = "RULE" or demoted = "RULE" to a value, as in demoted = "(> (total-time) {slowest})".
# A rule may use (uses (STEP)), and PDDL 3's (sometime F), (always F), (within T F) and the rest.
{values}
safety = {{}}  # with no rule or measure, plans declare the value themselves

[agents.planner]
prefers = "{measured} > safety"  # or a partial order, such as "a > b, c > b"
# evidence = [{fact}]  # beliefs that it can back; "*" is all of them

[agents.reviewer]
prefers = "safety > {measured}"
# believes = [{doubt}]  # where it differs from the problem file
"""
_PLAN = """
[plans.{name}]  # {summary}
file = {file}
# by = "planner"  # who puts it forward in a dialogue
# promotes = ["safety"]  # and demotes
"""
_OPTIONS = """\
# A choice between options. Put in your own names, and try it with `pdgp evaluate`.
format = 1
# trust = "treasurer > residents"  # whose evidence wins a clash

[values]
cost = { better = "lower" }  # every option declares an amount; add round_to to ignore small gaps
quiet = {}  # options promote or demote it

[agents.treasurer]
prefers = "cost > quiet"  # or a partial order, such as "a > b, c > b"
# evidence = ["effects of repair"]  # it can back what it expects of that option

[agents.residents]
prefers = "quiet > goal > cost"  # harms below goal do not stop it accepting an option
# expects.repair = { demotes = ["quiet"], amounts = { cost = 70 } }  # where it disagrees

[plans.repair]
promotes = ["cost"]
amounts = { cost = 40 }

[plans.rebuild]
promotes = ["quiet"]
demotes = ["cost"]
amounts = { cost = 100 }
"""
# A function with more ground instances than this gets no value, as its measure sums them all.
_MOST_SUMMED = 8


def draft_scenario(
    domain: Location | None = None,
    problem: Location | None = None,
    plans: Sequence[Location] = (),
    folder: Location = ".",
) -> str:
    """The text of a scenario for these files, to be saved in `folder`; with none, of options."""
    if domain is None and problem is None and not plans:
        return _OPTIONS
    if domain is None or problem is None:
        raise InputError("a domain needs a problem", "give both, or neither for a list of options")

    def path(location: Location) -> str:
        if location == "-":
            raise InputError("a scenario cannot refer to standard input", "name a file")
        return _quoted(relative_name(location, folder))

    paths = [path(location) for location in (domain, problem, *plans)]
    task = read_task(domain, problem)
    runs = [validate_plan(task, read_plan(plan)) for plan in plans]
    times = [run.makespan for run in runs if run.valid] or [run.makespan for run in runs]
    relied_on = (s.condition for run in runs for s in run.supports() if s.source is None)
    fact = next((each for each in relied_on if isinstance(each, Literal)), Literal(("some-fact",)))
    values = _drafted_values(task)
    text = _DRAFT.format(
        values="\n".join(f"{_key(name)} = {line}" for name, line in values.items()),
        measured=" > ".join(values),
        domain=paths[0],
        problem=paths[1],
        slowest=show(max(times, default=100)),
        fact=_quoted(fact),
        doubt=_quoted(Literal(fact.atom, not fact.positive)),
    )
    names: list[str] = []
    for location, file, run in zip(plans, paths[2:], runs, strict=True):
        stem = Path(location).stem
        numbered = (f"{stem}-{k}" for k in range(2, len(plans) + 2))
        names.append(next(name for name in (stem, *numbered) if name not in names))
        validity = "valid" if run.valid else "not valid"
        size = f"{counted(len(run.plan.steps), 'step')}, makespan {show(run.makespan)}"
        text += _PLAN.format(name=_key(names[-1]), file=file, summary=f"{size}, {validity}")
    return text


def _quoted(text: object) -> str:
    return json.dumps(str(text), ensure_ascii=False)


def _key(name: str) -> str:
    return name if name.replace("-", "_").isidentifier() and name.isascii() else _quoted(name)


def _drafted_values(task: Task) -> dict[str, str]:
    """A value for the metric, for time, for each one-way fluent, and for each preference."""
    found: dict[Expression, tuple[str, bool, str]] = {}
    if metric := task.metric:
        name = metric.expression.atom[0] if isinstance(metric.expression, Fluent) else "metric"
        found[metric.expression] = name, metric.minimize, "the problem's metric"
    found.setdefault(Fluent(TOTAL_TIME), (TOTAL_TIME[0], True, "when the last step ends"))
    effects = (e for a in task.domain.actions.values() for part in a.effects for e in part)
    updates = {
        (e.change.atom[0], e.change.word) for e in effects if isinstance(e.change, NumericEffect)
    }
    for name in task.domain.functions:
        words = {word for fluent, word in updates if fluent == name}
        parts = tuple(Fluent(atom) for atom in task.initial if atom[0] == name)
        if words in ({"increase"}, {"decrease"}) and 0 < len(parts) <= _MOST_SUMMED:
            grows = words == {"increase"}
            remark = f"steps only {'add to' if grows else 'use'} it; check which way is better"
            total = Operation("+", parts) if len(parts) > 1 else parts[0]
            found.setdefault(total, (name, grows, remark))
    values: dict[str, str] = {}
    for measure, (fluent, lower, remark) in found.items():
        name = "speed" if fluent == TOTAL_TIME[0] else fluent.removeprefix("total-")
        while name in (*values, "safety", GOAL):
            name += "_"
        better = "lower" if lower else "higher"
        values[name] = f'{{ measure = {_quoted(measure)}, better = "{better}" }}  # {remark}'
    for name in sorted(preference_names(task) - {*values, "safety", GOAL}):
        count = _quoted(violations_of(name))
        values[name] = f'{{ measure = {count}, better = "lower" }}  # a preference of the problem'
    return values


def plan_for(
    scenario: GivenScenario,
    agent: str,
    count: int = 3,
    *,
    planner: Planner | str | None = None,
    timeout: float = 60,
) -> FoundPlans:
    """Distinct plans that work on one agent's own beliefs. See `find_plans`."""
    if (beliefs := as_scenario(scenario).agent(agent).beliefs) is None:
        raise InputError("the scenario has no PDDL to plan from", "give it a domain and a problem")
    return find_plans(beliefs, count, planner=planner, timeout=timeout)
