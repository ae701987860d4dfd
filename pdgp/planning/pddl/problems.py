"""Reading and writing PDDL problems, and reading single statements about them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from lark import Token

from pdgp.planning.pddl.domains import declare_objects, read_domain, sections
from pdgp.planning.pddl.formulas import Expression, Formula, Value
from pdgp.planning.pddl.syntax import parse_pddl
from pdgp.planning.pddl.tasks import Domain, Metric, Task, TimedLiteral
from pdgp.planning.pddl.vocabulary import Scope, Vocabulary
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
        return parse_problem(read_source(problem), read)


def parse_problem(source: Source | str, domain: Domain) -> Task:
    """The task that a PDDL problem's text sets in a domain."""
    source = Source.of(source)
    tree: Any = parse_pddl(source, "problem")
    objects = dict(domain.constants)
    words = Vocabulary(source, domain.types, objects, domain.predicates, domain.functions)
    for (names,) in sections(tree, "objects"):
        declare_objects(words, names, objects)
    facts: dict[tuple[Atom, Time | None], Fact] = {}
    for nodes in sections(tree, "init"):
        for node in nodes:
            fact = fact_of(words, node, {})
            if facts.setdefault((fact.atom, fact.time), fact) != fact:
                raise words.error(node, "this contradicts an earlier line of :init", "keep one")
    goals = [words.formula(goal, {}) for (goal,) in sections(tree, "goal")]
    if len(goals) != 1:
        raise InputError(
            "a problem needs exactly one :goal", "", source.place(len(source.text) - 1)
        )
    whole_run = replace(words, actions={})
    metrics = [
        Metric(
            words.declared("aim", aim, ["minimize", "maximize"]) == "minimize",
            whole_run.expression(of, {}),
        )
        for aim, of in sections(tree, "metric")
    ]
    task = Task(domain, objects, {}, (), goals[0], metrics[0] if metrics else None)
    return with_facts(task, facts.values())


def fact_of(words: Vocabulary, node: Node, scope: Scope) -> Fact:
    parts: list[Any] = node.children
    if node.data == "initial_value":
        atom = words.atom(parts[1], "function", words.functions, scope)
        return Fact(atom, quantity_of(words.time(parts[2])))
    time = None
    if node.data == "timed_literal":
        words.declared("word", parts[0], ["at"])
        if (time := words.time(parts[1])) < 0:
            raise words.error(parts[1], "a time cannot be negative")
        node = parts[2]
    literal = words.literal(node, scope)
    return Fact(literal.atom, literal.positive or None, time)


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
        self.objects = {name: None for task in tasks for name in task.objects}
        self.actions = {n: a.parameters for domain in domains for n, a in domain.actions.items()}
        self._words = Vocabulary(
            Source("", ""),
            {name: None for domain in domains for name in domain.types},
            self.objects,
            {name: of for domain in domains for name, of in domain.predicates.items()},
            {name: of for domain in domains for name, of in domain.functions.items()},
            self.actions,
        )

    def _read(self, text: str, start: str) -> tuple[Vocabulary, Node, Scope]:
        source = Source.of_text(text, "")
        tree = parse_pddl(source, start)
        variables = tree.scan_values(lambda token: isinstance(token, Token) and token[0] == "?")
        return replace(self._words, source=source), tree, {v.value: v.value for v in variables}

    def fact(self, text: str, *, ground: bool = False, bare_fluents: bool = False) -> Fact:
        """A line of `:init`, which may have variables unless it must be `ground`."""
        words, tree, scope = self._read(text, "fact")
        if bare_fluents:
            words = replace(words, predicates={**words.functions, **words.predicates})
        return fact_of(words, tree, {} if ground else scope)

    def rule(self, text: str, variables: Iterable[str] = ()) -> Formula:
        """A condition on a run, in which `variables` are free."""
        words, tree, _ = self._read(text, "formula")
        return words.formula(tree, {variable: variable for variable in variables})

    def expression(self, text: str) -> Expression:
        """A number worked out from a run."""
        words, tree, _ = self._read(text, "quantity")
        return words.expression(tree.children[0], {})

    def step(self, text: str) -> Atom:
        """An action's name, then objects or variables for as many parameters as matter."""
        words, tree, scope = self._read(text if "(" in text else f"({text})", "formula")
        if tree.data != "atom":
            raise InputError("this is not a step", "write (action ?x ...)", Place("", 1, 1, text))
        return words.atom(tree, "action", self.actions, scope)
