"""Domains, and tasks: a domain with the objects, initial state and goal of one problem."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from math import prod
from typing import Any, NamedTuple

from pdgp.planning.pddl.actions import Action, Moment, NumericEffect
from pdgp.planning.pddl.derived import Axioms, Derivations, DerivedLiteral, predicates_under
from pdgp.planning.pddl.formulas import (
    DURATION,
    Connective,
    Expression,
    Formula,
    Literal,
    Modality,
    Number,
    Preference,
    Quantified,
    Temporal,
    Value,
    Variable,
    preference_counted,
    show_types,
    subformulas,
)
from pdgp.planning.pddl.plans import Step
from pdgp.support import limits
from pdgp.support.atoms import Atom, Binding, Index, filled, show_atom
from pdgp.support.deadlines import check_time
from pdgp.support.errors import InputError
from pdgp.support.numbers import Time, quantity_of, show
from pdgp.support.wording import counted

Typing = Mapping[str, tuple[str, ...]]
"""The declared types of each object, or the parents of each type."""
_CASES = " cases"
"""Where a binding keeps how many cases the quantifiers around it have. No variable has a space."""
_FEW_CASES = 32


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
    axioms: Axioms = field(default_factory=dict)
    """The rules for each derived predicate."""
    constraints: tuple[Formula, ...] = ()

    @cached_property
    def changeable(self) -> frozenset[str]:
        """The predicates and functions on which some action has an effect."""
        effects = (e for action in self.actions.values() for part in action.effects for e in part)
        return frozenset(effect.change.atom[0] for effect in effects)

    def ancestors(self, types: tuple[str, ...]) -> frozenset[str]:
        return ancestors(types, self.types)

    @cached_property
    def loose_effects(self) -> dict[str, list[Atom]]:
        """For each action, the atoms that it adds or sets with a parameter of too wide a type.

        Only some objects make such an effect ill-typed, so it is checked for each step.
        """
        signatures, loose = {**self.predicates, **self.functions}, dict[str, list[Atom]]()
        for action in self.actions.values():
            given = dict(action.parameters)
            for effect in (each for part in action.effects for each in part if not each.guards):
                atom = effect.change.atom
                if effect.change != Literal(atom, False) and any(
                    self.ancestors((kind,)).isdisjoint(wanted)
                    for term, (_, wanted) in zip(
                        atom[1:], signatures.get(atom[0], ()), strict=False
                    )
                    for kind in given.get(term, ())
                ):
                    loose.setdefault(action.name, []).append(atom)
        return loose


def ancestors(types: tuple[str, ...], parents: Typing) -> frozenset[str]:
    """These types and all that they belong to."""
    queue = list(dict.fromkeys(types))
    for kind in queue:
        queue += set(parents.get(kind, ())).difference(queue)
    # `object` may have parents of its own, but only a type declared under it inherits them.
    return frozenset([*queue, "object"])


class TimedLiteral(NamedTuple):
    """A timed initial literal, or (as an assignment) a timed initial fluent."""

    time: Time
    literal: Literal | NumericEffect

    @classmethod
    def of(cls, time: Time, atom: Atom, value: Value) -> TimedLiteral:
        """The timed literal that gives an atom this value at this time."""
        if value is None or value is True:
            return cls(time, Literal(atom, value is True))
        return cls(time, NumericEffect("assign", atom, Number(value)))

    @property
    def value(self) -> Value:
        change = self.literal
        if isinstance(change, Literal):
            return change.positive or None
        return change.amount.value(lambda _: None)

    def __str__(self) -> str:
        return f"(at {show(self.time)} {str(self.literal).replace('(assign (', '(= (')})"


class Undefined(NamedTuple):
    """Why a step is not an instance of any action. `thing` is the object at fault, if one is."""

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
    """A planning task: a domain with one problem's objects, initial state and goal.

    In a scenario, each agent has its own, which holds what that agent believes.
    """

    domain: Domain
    objects: Typing
    initial: Mapping[Atom, Value]
    timed: tuple[TimedLiteral, ...]
    goal: Formula
    metric: Metric | None = None
    constraints: tuple[Formula, ...] = ()
    """The problem's constraints, preferences included."""
    soft_goals: tuple[Formula, ...] = ()
    """The preferences in the problem's `:goal`. `goal` holds the rest of it."""

    @cached_property
    def _types_of(self) -> dict[str, frozenset[str]]:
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
        """The conjuncts of the goal, ground."""
        return self.goal.bind({}, self).conjuncts()

    @cached_property
    def _ground_constraints(self) -> list[Formula]:
        written = (*self.domain.constraints, *self.constraints, *self.soft_goals)
        return [part for each in written for part in each.bind({}, self).conjuncts()]

    @cached_property
    def hard_constraints(self) -> list[Formula]:
        """The ground constraints of the domain and the problem that are not preferences."""
        return [each for each in self._ground_constraints if not isinstance(each, Preference)]

    @cached_property
    def preferences(self) -> list[Preference]:
        """The ground preferences in the goal and the constraints. Actions hold their own."""
        return [each for each in self._ground_constraints if isinstance(each, Preference)]

    @cached_property
    def is_classical(self) -> bool:
        """Whether the task has no notion of time, so that a plan's times only give an order."""
        rules = (*self.domain.constraints, *self.constraints)
        parts = (part for rule in rules for part in subformulas(rule))
        return not (
            self.timed
            or any(action.durative for action in self.domain.actions.values())
            or any(isinstance(part, Temporal) and part.times for part in parts)
        )

    def midway(self) -> Task:
        """The task for planning only part of a plan.

        Only `always` constraints are kept, as another part of the plan may meet the others. The
        goal's and the constraints' preferences go, and so does a metric that counts violations.
        """

        def is_invariant(rule: Formula) -> bool:
            body = rule.body if isinstance(rule, Quantified) else rule
            return isinstance(body, Temporal) and body.word is Modality.ALWAYS

        rules = (*self.domain.constraints, *self.constraints)
        domain = replace(self.domain, constraints=()) if self.domain.constraints else self.domain
        counts_violations = self.metric and any(
            map(preference_counted, self.metric.expression.atoms())
        )
        return replace(
            self,
            domain=domain,
            metric=None if counts_violations else self.metric,
            constraints=tuple(filter(is_invariant, rules)),
            soft_goals=(),
        )

    @cached_property
    def derived(self) -> Collection[str]:
        return self.domain.axioms

    @cached_property
    def _derivations(self) -> Derivations:
        # Formulas are untracked by the garbage collector (gc=False), so a cycle from this task
        # through its bound formulas back to itself would leak. The rules get a copy instead.
        return Derivations(self.domain.axioms, replace(self))

    def derived_literal(self, atom: Atom, positive: bool) -> Formula:
        return DerivedLiteral(atom, positive, self._derivations)

    def fits(self, thing: str, types: tuple[str, ...]) -> bool:
        """Whether an object has one of these types."""
        return not self._types_of.get(thing, frozenset()).isdisjoint(types)

    def members(self, types: tuple[str, ...]) -> list[str]:
        """The objects that have one of these types."""
        if types not in self._members:
            self._members[types] = [name for name in self.objects if self.fits(name, types)]
        return self._members[types]

    def bindings(
        self, variables: tuple[Variable, ...], outer: Binding, needs: Formula | None = None
    ) -> Iterator[Binding]:
        """`outer` extended in every way that gives each variable an object of its type.

        `needs` is ignored, so that a bound formula names every fact that it depends on.
        """
        ranges = [self.members(types) for _, types in variables]
        count = prod(map(len, ranges)) * outer.get(_CASES, 1)
        if count > limits.QUANTIFIED_INSTANCES:
            cause = f"the quantifier over {variables[0][0]} has {count:,} cases"
            raise InputError(cause, f"the limit is {limits.QUANTIFIED_INSTANCES:,}")
        names = [name for name, _ in variables]
        for things in product(*ranges):
            check_time()
            yield {**outer, **dict(zip(names, things, strict=True)), _CASES: count}

    @cached_property
    def _changing(self) -> set[str]:
        timed = (change.literal.atom[0] for change in self.timed)
        return {*self.domain.changeable, *self.derived, *timed}

    def is_static(self, predicate: str) -> bool:
        """Whether a predicate or function is not derived, and nothing ever changes it."""
        return predicate not in self._changing

    @cached_property
    def _static_facts(self) -> Index:
        return Index(atom for atom in self.initial if self.is_static(atom[0]))

    def possible_bindings(
        self, variables: tuple[Variable, ...], outer: Binding, needs: Formula | None
    ) -> Iterator[Binding]:
        """Like `bindings`, but if there are many, skip those where a static fact defeats `needs`.

        That spares derived predicates and `:vars` nearly all of their grounding. But a bound
        formula then no longer names every fact that it depends on: see `indirect`.
        """
        if needs is None or prod(len(self.members(types)) for _, types in variables) <= _FEW_CASES:
            yield from self.bindings(variables, outer)
            return
        names = {name for name, _ in variables}
        literals = (
            each for each in needs.conjuncts() if isinstance(each, Literal) and each.positive
        )
        static = [e.atom for e in literals if self.is_static(e.atom[0]) and names & set(e.atom)]
        for found in self._static_facts.bindings(static, outer):
            if all(name not in found or self.fits(found[name], types) for name, types in variables):
                yield from self.bindings(tuple(v for v in variables if v[0] not in found), found)

    @cached_property
    def indirect(self) -> set[str]:
        """The predicates that may bear on a plan although none of its bound formulas names them."""
        choosing = (action for action in self.domain.actions.values() if action.local)
        read = {atom[0] for action in choosing for atom in action.inputs(Moment.START)}
        return set(
            filter(self.is_static, predicates_under([*read, *self.derived], self.domain.axioms))
        )

    def instance(self, step: Step) -> Action | Undefined:
        """The ground action that a step performs, or the reason why there is none."""
        key = (step.call, step.duration)
        if (found := self._instances.get(key)) is None:
            found = self._instances[key] = self._instantiate(*key)
        return found

    def _instantiate(self, call: Atom, duration: Time | None) -> Action | Undefined:
        name, *things = call
        if (action := self.domain.actions.get(name)) is None:
            return Undefined(f"there is no action {name}")
        declared = len(action.parameters) - action.local
        if len(things) not in (declared, len(action.parameters)):
            return Undefined(f"{name} takes {counted(declared, 'argument')}, not {len(things)}")
        binding: dict[str, Any] = {}
        for thing, (parameter, types) in zip(things, action.parameters, strict=False):
            if thing not in self._types_of:
                return Undefined(f"there is no object {thing}", thing)
            if self._types_of[thing].isdisjoint(types):
                return Undefined(f"{thing} is not of type {show_types(types)}", thing)
            binding[parameter] = thing
        for pattern in self.domain.loose_effects.get(name, ()):
            if mismatch := self._type_mismatch(filled(pattern, binding)):
                return mismatch
        if len(things) < len(action.parameters):
            needs = Connective("and", action.conditions[Moment.START])
            cases = self.possible_bindings(action.parameters[declared:], binding, needs)
            return action.bind_choosing(cases, self)
        if duration is not None:
            binding[DURATION] = Number(quantity_of(duration))
        return action.bind(binding, self)

    def _type_mismatch(self, atom: Atom) -> Undefined | None:
        """The reason why an atom is ill-typed, if it is."""
        signature = self.domain.predicates.get(atom[0]) or self.domain.functions[atom[0]]
        for thing, (_, types) in zip(atom[1:], signature, strict=True):
            if thing in self._types_of and not self.fits(thing, types):
                cause = f"{thing} is not of type {show_types(types)}"
                return Undefined(f"in its effect on {show_atom(atom)}, {cause}", thing)
        return None

    def statement(self, atom: Atom) -> str:
        """An atom's initial value and its timed literals, as PDDL."""
        timed = [str(change) for change in self.timed if change.literal.atom == atom]
        return " and ".join([show_value(atom, self.initial.get(atom), self.domain), *timed])


def show_value(atom: Atom, value: Value, domain: Domain) -> str:
    """An atom's value as `:init` would state it, or in words for a fluent that has none."""
    if atom[0] not in domain.functions:
        return str(Literal(atom, value is not None))
    text = show_atom(atom)
    return f"no value for {text}" if value is None else f"(= {text} {show(value)})"
