"""Domains, and tasks: a domain with the objects, initial state and goal of one problem."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple

from pdgp.planning.pddl.actions import Action, NumericEffect
from pdgp.planning.pddl.formulas import (
    DURATION,
    Expression,
    Formula,
    Literal,
    Number,
    Value,
    Variable,
    show_types,
)
from pdgp.planning.pddl.plans import Step
from pdgp.support import limits
from pdgp.support.atoms import Atom, Binding, show_atom
from pdgp.support.deadlines import check_time
from pdgp.support.errors import InputError
from pdgp.support.numbers import Time, quantity_of, show
from pdgp.support.wording import counted

Typing = Mapping[str, tuple[str, ...]]
"""The declared types of each object, or the parents of each type."""


@dataclass(frozen=True, eq=False)
class Domain:
    """A PDDL domain."""

    name: str
    types: Typing
    constants: Typing
    predicates: Mapping[str, tuple[Variable, ...]]
    functions: Mapping[str, tuple[Variable, ...]]
    actions: Mapping[str, Action]
    requirements: tuple[str, ...] = ()

    @cached_property
    def changeable(self) -> frozenset[str]:
        """The predicates and functions on which some action has an effect."""
        effects = (e for action in self.actions.values() for part in action.effects for e in part)
        return frozenset(effect.change.atom[0] for effect in effects)

    def ancestors(self, types: tuple[str, ...]) -> frozenset[str]:
        """These types and all that they belong to."""
        found, queue = {"object", *types}, list(types)
        for kind in queue:
            fresh = [parent for parent in self.types.get(kind, ()) if parent not in found]
            found.update(fresh)
            queue += fresh
        return frozenset(found)


class TimedLiteral(NamedTuple):
    """An observation may also give a fluent a value, which is then an assignment."""

    time: Time
    literal: Literal | NumericEffect

    @classmethod
    def of(cls, time: Time, atom: Atom, value: Value) -> TimedLiteral:
        if value is None or value is True:
            return cls(time, Literal(atom, value is True))
        return cls(time, NumericEffect("assign", atom, Number(value)))

    @property
    def value(self) -> Value:
        change = self.literal
        return (
            change.positive or None
            if isinstance(change, Literal)
            else change.amount.value(lambda _: None)
        )

    def __str__(self) -> str:
        return f"(at {show(self.time)} {str(self.literal).replace('(assign (', '(= (')})"


class Undefined(NamedTuple):
    """Why a step is no instance of any action. `thing` is the object at fault, if one is."""

    cause: str
    thing: str = ""


class Metric(NamedTuple):
    """A problem's `:metric`."""

    minimize: bool
    expression: Expression

    def __str__(self) -> str:
        return f"{'minimize' if self.minimize else 'maximize'} {self.expression}"


@dataclass(frozen=True, eq=False)
class Task:
    """All that one agent believes about the world and what is to be done in it."""

    domain: Domain
    objects: Typing
    initial: Mapping[Atom, Value]
    timed: tuple[TimedLiteral, ...]
    goal: Formula
    metric: Metric | None = None

    @cached_property
    def _kinds(self) -> dict[str, frozenset[str]]:
        closed = {types: self.domain.ancestors(types) for types in set(self.objects.values())}
        return {name: closed[types] for name, types in self.objects.items()}

    @cached_property
    def _members(self) -> dict[tuple[str, ...], list[str]]:
        return {}

    @cached_property
    def _instances(self) -> dict[tuple[Atom, Time | None], Action | Undefined]:
        return {}

    @cached_property
    def goals(self) -> tuple[Formula, ...]:
        """The goal's conjuncts, bound."""
        return self.goal.bind({}, self).conjuncts()

    def members(self, types: tuple[str, ...]) -> list[str]:
        """The objects that have one of these types."""
        if types not in self._members:
            found = [name for name, kinds in self._kinds.items() if not kinds.isdisjoint(types)]
            self._members[types] = found
        return self._members[types]

    def bindings(self, variables: tuple[Variable, ...], outer: Binding) -> Iterator[Binding]:
        ranges = [self.members(types) for _, types in variables]
        count = prod(map(len, ranges)) * outer.get(" cases", 1)
        if count > limits.QUANTIFIED_INSTANCES:
            cause = f"the quantifier over {variables[0][0]} has {count:,} cases"
            raise InputError(cause, f"the limit is {limits.QUANTIFIED_INSTANCES:,}")
        names = [name for name, _ in variables]
        for things in product(*ranges):
            check_time()
            yield {**outer, **dict(zip(names, things, strict=True)), " cases": count}

    def instance(self, step: Step) -> Action | Undefined:
        """The ground action that a step performs."""
        key = (step.call, step.duration)
        if (found := self._instances.get(key)) is None:
            found = self._instances[key] = self._instantiate(*key)
        return found

    def _instantiate(self, call: Atom, duration: Time | None) -> Action | Undefined:
        name, *things = call
        if (action := self.domain.actions.get(name)) is None:
            return Undefined(f"there is no action {name}")
        if len(things) != len(action.parameters):
            return Undefined(
                f"{name} takes {counted(len(action.parameters), 'argument')}, not {len(things)}"
            )
        binding: dict[str, object] = {}
        for thing, (parameter, types) in zip(things, action.parameters, strict=True):
            if thing not in self._kinds:
                return Undefined(f"there is no object {thing}", thing)
            if self._kinds[thing].isdisjoint(types):
                return Undefined(f"{thing} is not of type {show_types(types)}", thing)
            binding[parameter] = thing
        if duration is not None:
            binding[DURATION] = Number(quantity_of(duration))
        return action.bind(binding, self)

    def statement(self, atom: Atom) -> str:
        """What the task says of an atom from the outset, as PDDL."""
        timed = [str(change) for change in self.timed if change.literal.atom == atom]
        return " and ".join([show_value(atom, self.initial.get(atom), self.domain), *timed])


def show_value(atom: Atom, value: Value, domain: Domain) -> str:
    if atom[0] not in domain.functions:
        return str(Literal(atom, value is not None))
    text = show_atom(atom)
    return f"no value for {text}" if value is None else f"(= {text} {show(value)})"
