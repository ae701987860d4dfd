"""Reading PDDL problems, and single facts, rules and steps in their terms."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from lark import Token

from pdgp.planning.pddl.domains import constraints_in, declare_objects, read_domain, sections
from pdgp.planning.pddl.formulas import (
    TOTAL_COST,
    Connective,
    Expression,
    Formula,
    Preference,
    Value,
    Variable,
    subformulas,
)
from pdgp.planning.pddl.syntax import parse_pddl, unsupported
from pdgp.planning.pddl.tasks import Domain, Metric, Task, TimedLiteral, Typing
from pdgp.planning.pddl.vocabulary import Scope, Signatures, Vocabulary, is_preference
from pdgp.support.atoms import Atom
from pdgp.support.errors import InputError, Place
from pdgp.support.file_kinds import Kind, expecting
from pdgp.support.files import Location, Source, read_source
from pdgp.support.numbers import Time, quantity_of
from pdgp.support.parsing import Node


class Fact(NamedTuple):
    """An atom's value from the outset, or, with a `time`, from then on."""

    atom: Atom
    value: Value
    time: Time | None = None


def read_task(domain: Location, problem: Location) -> Task:
    """Read a PDDL domain and a problem in it."""
    read = read_domain(domain)
    with expecting(Kind.PDDL, problem):
        return parse_problem(read_source(problem, strict=False), read)


def parse_problem(source: Source | str, domain: Domain) -> Task:
    """The task that a PDDL problem's text sets in a domain."""
    source = Source.of(source)
    tree: Any = parse_pddl(source, "problem")
    objects = dict(domain.constants)
    words = Vocabulary(
        source, domain.types, objects, domain.predicates, domain.functions, domain.axioms
    )
    for (names,) in sections(tree, "objects"):
        declare_objects(words, names, objects)
    facts: dict[tuple[Atom, Time | None], Fact] = {}
    for nodes in sections(tree, "init"):
        for node in nodes:
            fact = fact_of(words, node, {})
            if facts.setdefault((fact.atom, fact.time), fact) != fact:
                raise words.error(node, "this contradicts an earlier line of :init", "keep one")
    if TOTAL_COST[0] in domain.functions and not domain.functions[TOTAL_COST[0]]:
        facts.setdefault((TOTAL_COST, None), Fact(TOTAL_COST, 0))
    if len(goals := [goal for (goal,) in sections(tree, "goal")]) != 1:
        raise InputError(
            "a problem needs exactly one :goal", "", source.place(len(source.text) - 1)
        )
    goal, soft = _goal(words, goals[0])
    task = Task(domain, objects, {}, (), goal, None, tuple(constraints_in(words, tree)), soft)
    whole_run = replace(words, actions={}, preferences=preference_names(task))
    for aim, of in sections(tree, "metric"):
        minimize = words.declared("aim", aim, ["minimize", "maximize"]) == "minimize"
        metric = Metric(minimize, whole_run.expression(of, {}))
        if task.metric not in (None, metric):
            raise words.error(aim, "this is a second :metric", "keep one, or add the two together")
        task = replace(task, metric=metric)
    return with_facts(task, facts.values())


def _goal(words: Vocabulary, node: Node) -> tuple[Formula, tuple[Formula, ...]]:
    """Split a `:goal` into the formula that must hold and its preferences."""
    if not any(map(is_preference, node.iter_subtrees())):
        return words.formula(node, {}), ()
    parts = list(words.requirements(node, {}))
    hard = tuple(part for part in parts if not _preferences_in([part]))
    return Connective("and", hard), tuple(part for part in parts if _preferences_in([part]))


def _preferences_in(formulas: Iterable[Formula]) -> list[str]:
    parts = (part for formula in formulas for part in subformulas(formula))
    return [part.name for part in parts if isinstance(part, Preference)]


def preference_names(task: Task) -> set[str]:
    """The names of the preferences in a task's goal, constraints and actions."""
    actions = task.domain.actions.values()
    conditions = (each for action in actions for part in action.conditions for each in part)
    rules = (*task.soft_goals, *task.constraints, *task.domain.constraints, *conditions)
    return set(_preferences_in(rules)) - {""}


def fact_of(words: Vocabulary, node: Node, scope: Scope) -> Fact:
    """Read one entry of `:init`: a literal, a fluent's value, or either with a time."""
    parts: list[Any] = node.children
    if node.data == "initial_value":
        atom = words.atom(parts[1], "function", words.functions, scope)
        return Fact(atom, quantity_of(words.time(parts[2])))
    if node.data == "timed_literal":
        word, *times, inner = parts
        shape = (word, [each.type for each in times], inner.data == node.data)
        if shape != ("at", ["NUMBER"], False):
            hint = "expected a fact, (= FLUENT NUMBER), or (at TIME ...) around either"
            raise unsupported(words.source) or words.error(word, "cannot read this fact", hint)
        if (time := words.time(times[0])) < 0:
            raise words.error(times[0], "a time cannot be negative")
        return fact_of(words, inner, scope)._replace(time=time)
    literal = words.basic_literal(node, scope)
    return Fact(literal.atom, literal.positive or None)


def with_facts(task: Task, facts: Iterable[Fact]) -> Task:
    """The task in which these facts replace whatever contradicts them."""
    initial = dict(task.initial)
    timed = {(change.time, change.literal.atom): change for change in task.timed}
    for atom, value, time in facts:
        if time is not None:
            timed[time, atom] = TimedLiteral.of(time, atom, value)
        elif value is None:
            initial.pop(atom, None)
        else:
            initial[atom] = value
    return replace(task, initial=initial, timed=tuple(timed[key] for key in sorted(timed)))


class FragmentReader:
    """Reads facts, rules and steps that are written in the terms of any of several tasks."""

    def __init__(self, tasks: Iterable[Task]) -> None:
        tasks = list(dict.fromkeys(tasks))
        domains = [task.domain for task in tasks]
        self.objects = _merged_typings(task.objects for task in tasks)
        self.actions = {n: a.parameters for domain in domains for n, a in domain.actions.items()}
        self.preferences = {name for task in tasks for name in preference_names(task)}
        self._words = Vocabulary(
            Source("", ""),
            _merged_typings(domain.types for domain in domains),
            self.objects,
            _merged_signatures(domain.predicates for domain in domains),
            _merged_signatures(domain.functions for domain in domains),
            {name for domain in domains for name in domain.axioms},
            _merged_signatures({n: a.parameters for n, a in d.actions.items()} for d in domains),
            self.preferences,
            temporal=True,
        )

    def _read(self, text: str, start: str) -> tuple[Vocabulary, Node, Scope]:
        source = Source.of_text(text, "")
        tree = parse_pddl(source, start)
        variables = tree.scan_values(lambda token: isinstance(token, Token) and token[0] == "?")
        return (
            replace(self._words, source=source, _variable_types={}),
            tree,
            {v.value: v.value for v in variables},
        )

    def fact(self, text: str, *, ground: bool = False, bare_fluents: bool = False) -> Fact:
        """Read an entry as in `:init`, which may have variables unless it must be `ground`.

        With `bare_fluents`, a fluent may be written like a fact, with no value.
        """
        words, tree, scope = self._read(text, "fact")
        if bare_fluents:
            words = replace(words, predicates={**words.functions, **words.predicates})
        return fact_of(words, tree, {} if ground else scope)

    def rule(self, text: str, variables: Iterable[str] = ()) -> Formula:
        """Read a condition on a run, in which `variables` are free."""
        words, tree, _ = self._read(text, "formula")
        return words.formula(tree, {variable: variable for variable in variables})

    def expression(self, text: str) -> Expression:
        """Read a numeric expression, which may use a plan's totals such as `total-time`."""
        words, tree, _ = self._read(text, "quantity")
        return words.expression(tree.children[0], {})

    def step(self, text: str) -> Atom:
        """Read a step pattern: an action, then objects or variables for its first parameters."""
        words, tree, scope = self._read(text if "(" in text else f"({text})", "formula")
        if tree.data != "atom":
            raise InputError("this is not a step", "write (action ?x ...)", Place("", 1, 1, text))
        return words.atom(tree, "action", words.actions or {}, scope)


def _merged_typings(typings: Iterable[Typing]) -> Typing:
    """Merge several tasks' typings, giving each name every type that any of them gives it."""
    joined: dict[str, tuple[str, ...]] = {}
    for name, types in (item for typing in typings for item in typing.items()):
        joined[name] = tuple(dict.fromkeys([*joined.get(name, ()), *types]))
    return joined


def _merged_signatures(tables: Iterable[Signatures]) -> Signatures:
    """Merge several domains' signatures. A parameter takes any type that one of them allows."""
    widest: dict[str, tuple[Variable, ...]] = {}
    for name, given in (item for table in tables for item in table.items()):
        earlier = widest.get(name, given)
        pairs = zip(given, earlier if len(earlier) == len(given) else given, strict=True)
        widest[name] = tuple((v, tuple(dict.fromkeys(its + more))) for (v, its), (_, more) in pairs)
    return widest
