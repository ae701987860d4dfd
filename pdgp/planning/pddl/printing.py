"""Domains, actions and problems as PDDL text."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from pdgp.planning.pddl.actions import Action, Effect, Moment
from pdgp.planning.pddl.formulas import (
    Formula,
    Preference,
    Quantified,
    Variable,
    show_types,
    show_variables,
    subformulas,
)
from pdgp.planning.pddl.tasks import Domain, Task, Typing, show_value


def _all_of(parts: Iterable[object]) -> str:
    return f"({' '.join(['and', *map(str, parts)])})"


def _section(name: str, entries: Iterable[object]) -> str:
    body = "".join(f"\n    {entry}" for entry in entries)
    return f"\n  (:{name}{body})" if body else ""


def _typed(names: Typing, domain: Domain) -> list[str]:
    if len(domain.types) == 1:
        return list(names)
    # A name with no type must come last, or it would take that of the next.
    typed = [f"{name} - {show_types(types)}" for name, types in names.items() if types]
    return typed + [name for name, types in names.items() if not types]


def _signatures(table: Mapping[str, tuple[Variable, ...]]) -> list[str]:
    return [
        f"({f'{name} {show_variables(variables)}'.strip()})" for name, variables in table.items()
    ]


def _effect(effect: Effect, at: Moment, durative: bool) -> str:
    timed = any(moment != at for moment, _ in effect.guards)
    text = f"({at} {effect.change})" if timed else str(effect.change)
    if effect.guards:
        guards = (f"({moment} {guard})" if timed else guard for moment, guard in effect.guards)
        text = f"(when {_all_of(guards)} {text})"
    if effect.variables:
        text = f"(forall ({show_variables(effect.variables)}) {text})"
    return f"({at} {text})" if durative and not timed else text


def _timed(condition: Formula, at: Moment) -> str:
    """A durative action's condition as PDDL.

    The moment goes inside a preference, and so inside any `forall` around that.
    """
    if isinstance(condition, Preference):
        return f"(preference {condition.name} ({at} {condition.body}))"
    if isinstance(condition, Quantified) and any(
        isinstance(f, Preference) for f in subformulas(condition)
    ):
        return f"(forall ({show_variables(condition.variables)}) {_timed(condition.body, at)})"
    return f"({at} {condition})"


def format_action(action: Action) -> str:
    durative, declared = action.durative, len(action.parameters) - action.local
    conditions = [
        _timed(each, at) if durative else each for at in Moment for each in action.conditions[at]
    ]
    bounds = [f"({at} {bound})" if at else str(bound) for at, bound in action.duration]
    parts = [
        f"(:{('durative-' if durative else '')}action {action.name}",
        f":parameters ({show_variables(action.parameters[:declared])})",
        *([f":vars ({show_variables(action.parameters[declared:])})"] if action.local else []),
        *([f":duration {bounds[0] if len(bounds) == 1 else _all_of(bounds)}"] if durative else []),
        f":{'condition' if durative else 'precondition'} {_all_of(conditions)}",
        ":effect "
        f"{_all_of(_effect(each, at, durative) for at in Moment for each in action.effects[at])})",
    ]
    return "\n    ".join(parts)


def format_domain(domain: Domain) -> str:
    types = {name: parents for name, parents in domain.types.items() if name != "object" or parents}
    return "".join(
        [
            f"(define (domain {domain.name})",
            _section("requirements", domain.requirements),
            _section("types", _typed(types, domain)),
            _section("constants", _typed(domain.constants, domain)),
            _section("predicates", _signatures(domain.predicates)),
            _section("functions", _signatures(domain.functions)),
            _section("constraints", [_all_of(domain.constraints)] if domain.constraints else []),
            *(f"\n  {axiom}" for rules in domain.axioms.values() for axiom in rules),
            *(f"\n  {format_action(action)}" for action in domain.actions.values()),
            ")\n",
        ]
    )


def format_problem(task: Task) -> str:
    """A task's problem as PDDL text, under the name `task`."""
    domain, soft = task.domain, task.soft_goals
    own = {name: types for name, types in task.objects.items() if name not in domain.constants}
    initial = [show_value(atom, value, domain) for atom, value in task.initial.items()]
    return "".join(
        [
            f"(define (problem task) (:domain {domain.name})",
            _section("objects", _typed(own, domain)),
            _section("init", [*initial, *task.timed]) or "\n  (:init)",
            _section("goal", [_all_of([*task.goal.conjuncts(), *soft]) if soft else task.goal]),
            _section("constraints", [_all_of(task.constraints)] if task.constraints else []),
            _section("metric", [task.metric] if task.metric else []),
            ")\n",
        ]
    )
