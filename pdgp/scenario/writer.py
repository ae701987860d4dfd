"""Scenarios as plain data: building and changing them in a program, and writing them as TOML.

>>> draft = {
...     "values": {"jobs": {"better": "higher"}},
...     "agents": {"town": {"prefers": "jobs"}},
...     "plans": {"north": {"amounts": {"jobs": 40}}},
... }
>>> changed = change_scenario(make_scenario(draft), {"plans": {"north": {"amounts": {"jobs": 9}}}})
>>> scenario_data(changed)["plans"]
{'north': {'amounts': {'jobs': 9}}}
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import tomli_w

from pdgp.abstract import Audience
from pdgp.abstract.audience import quoted
from pdgp.planning.pddl.formulas import Literal
from pdgp.planning.pddl.plans import Plan, Step
from pdgp.planning.pddl.printing import format_domain, format_problem
from pdgp.planning.pddl.tasks import Domain, Task, show_value
from pdgp.planning.pddl.unified import as_task, is_unified, plan_from_unified_planning
from pdgp.scenario.model import Agent, Effects, Scenario
from pdgp.scenario.reader import FORMAT, GivenScenario, as_scenario, scenario_in
from pdgp.support.atoms import show_atom
from pdgp.support.files import Location, Source, canonical, write_text
from pdgp.support.numbers import Quantity, Time, show
from pdgp.support.toml_reader import TomlTable

Data = dict[str, Any]


def make_scenario(data: Mapping[str, Any], folder: Location = ".") -> Scenario:
    """A scenario from a dictionary with the keys of a scenario file.

    It may hold objects where the file has text: an `Audience`, a domain, a task, a `Plan`, a path,
    or unified-planning's problem and plans.
    """
    return scenario_in(TomlTable(Source("", ""), _plain(data)), folder)


def change_scenario(
    scenario: GivenScenario, changes: Mapping[str, Any], folder: Location = "."
) -> Scenario:
    """A scenario with these keys set, at any depth. None removes one."""
    return make_scenario(_merged(scenario_data(scenario), changes), folder)


def format_scenario(scenario: GivenScenario) -> str:
    """A scenario as TOML that needs no other file."""
    return tomli_w.dumps(scenario_data(scenario), multiline_strings=True)


def write_scenario(scenario: GivenScenario, location: Location) -> None:
    """Write a scenario as one TOML file, with its PDDL and plans inside it."""
    write_text(location, [format_scenario(scenario)])


def _merged(data: Mapping[str, Any], changes: Mapping[str, Any]) -> Data:
    merged = dict(data)
    if "file" in changes:  # A plan has been written out as its steps, which the file replaces.
        merged.pop("steps", None)
    for key, new in changes.items():
        both_tables = isinstance(new, Mapping) and isinstance(data.get(key), Mapping)
        merged[key] = _merged(data[key], new) if both_tables else new
    return merged


def _plain(given: Any, problem: Any = None) -> Any:
    """The data as the TOML parser would give it: objects become text, and None is dropped."""
    match given:
        case Mapping():
            if is_unified(given.get("problem")):  # Any plans below it are in its terms.
                problem = given["problem"]
                given = {**given, "problem": as_task(problem)}
            if isinstance(task := given.get("problem"), Task):
                given = {"domain": task.domain, **given}
            return {
                canonical(str(k)): _plain(v, problem) for k, v in given.items() if v is not None
            }
        case _ if is_unified(given):
            return str(plan_from_unified_planning(given, problem))
        case str() | os.PathLike():
            return canonical(os.fspath(given))
        case Audience():
            return _order(given)
        case Domain():
            return format_domain(given)
        case Task():
            return format_problem(given)
        case Plan() | Step():
            return str(given)
        case bool() | Decimal():
            return given
        case Integral():
            return int(given)
        case Real():
            return Decimal(repr(float(given)))
        case Iterable():
            return [_plain(each) for each in given]
    return given


def scenario_data(scenario: GivenScenario) -> Data:
    """A scenario as a dictionary with the keys of a scenario file, which `make_scenario` takes."""
    scenario = as_scenario(scenario)
    common = next(iter(scenario.agents.values())).beliefs
    deadlines = {agent.deadline for agent in scenario.agents.values()}
    deadline = deadlines.pop() if len(deadlines) == 1 else None
    data = {
        "format": FORMAT,
        "title": scenario.title or None,
        "trust": _order(scenario.trust) or None,
        "deadline": _number(deadline),
        "problem": common,
        "values": {value: _value(scenario, value) for value in scenario.values},
        "norms": {name: str(rule) for name, rule in scenario.norms.items()} or None,
        "performers": dict(_performers(scenario)) or None,
        "agents": {n: _agent(scenario, a, common, deadline) for n, a in scenario.agents.items()},
        "plans": {
            name: {
                "by": each.by or None,
                "label": each.label or None,
                "steps": each.plan,
                **{key: its for key, its in _effects(each.effects).items() if its},
            }
            for name, each in scenario.plans.items()
        },
    }
    return dict(_plain(data))


def _number(exact: Quantity | Time | None) -> int | Decimal | None:
    if exact is None:
        return None
    return int(exact) if exact == int(exact) else Decimal(show(exact))


def _order(audience: Audience) -> str:
    ranked = {value for pair in audience.steps for value in pair}
    alone = (quoted(value) for value in audience.values if value not in ranked)
    return ", ".join(filter(None, [str(audience), *alone]))


def _value(scenario: Scenario, value: str) -> Data:
    data: Data = {}
    if scale := scenario.scales.get(value):
        data["measure"] = scale.measure and str(scale.measure)
        data["better"] = "lower" if scale.lower_is_better else "higher"
        data["round_to"] = _number(scale.round_to)
    for promoted, demoted, step in scenario.values[value]:
        table = data.setdefault("steps", {}).setdefault(show_atom(step), {}) if step else data
        table |= {"promoted": promoted and str(promoted), "demoted": demoted and str(demoted)}
    return data


def _performers(scenario: Scenario) -> Iterator[tuple[str, str]]:
    for action, who in scenario.performers.items():
        if isinstance(who, str):
            yield action, who
        else:
            yield show_atom((action, *(f"?x{n + 1}" for n in range(who)))), f"?x{who}"


def _effects(effects: Effects) -> Data:
    amounts = {value: _number(amount) for value, amount in effects.amounts.items()}
    return {"promotes": effects.promotes, "demotes": effects.demotes, "amounts": amounts or None}


def _agent(scenario: Scenario, agent: Agent, common: Task | None, deadline: Time | None) -> Data:
    def some_of(chosen: frozenset[str], every: Mapping[str, object]) -> list[str] | None:
        return None if chosen == every.keys() else [name for name in every if name in chosen]

    return {
        "prefers": _order(agent.prefers) or None,
        "recognises": some_of(agent.recognises, scenario.values),
        "norms": some_of(agent.norms, scenario.norms),
        "deadline": None if agent.deadline == deadline else _number(agent.deadline),
        "may_propose": None if agent.may_propose else False,
        **(_beliefs(agent.beliefs, common) if agent.beliefs and common else {}),
        "evidence": list(_evidence(agent)) or None,
        "expects": {plan: _effects(its) for plan, its in agent.expects.items()} or None,
    }


def _beliefs(own: Task, common: Task) -> Data:
    """An agent's beliefs as `believes` lines if those suffice, and otherwise as its own PDDL."""
    if format_domain(own.domain) != format_domain(common.domain):
        return {"problem": own}
    setting, shared = (
        (task.objects, task.goal, task.metric, task.constraints, task.soft_goals)
        for task in (own, common)
    )
    unset = (atom for atom in common.initial if atom not in own.initial)
    if (
        setting != shared
        or not set(common.timed) <= set(own.timed)
        or any(atom[0] in own.domain.functions for atom in unset)
    ):
        return {"problem": format_problem(own)}
    atoms = sorted({atom for atom, _ in own.initial.items() ^ common.initial.items()})
    lines = [show_value(atom, own.initial.get(atom), own.domain) for atom in atoms]
    lines += [str(change) for change in own.timed if change not in common.timed]
    return {"believes": lines or None}


def _evidence(agent: Agent) -> Iterator[str]:
    if agent.evidence.everything:
        yield "*"
    for topic in sorted(agent.evidence.topics):
        if topic.kind == "fact" and (beliefs := agent.beliefs):
            is_fluent = topic.subject[0] in beliefs.domain.functions
            yield str(Literal(topic.subject, is_fluent or topic.subject in beliefs.initial))
        else:
            yield str(topic)
    yield from (str(Literal(atom, value is not None)) for atom, value, _ in agent.evidence.patterns)
