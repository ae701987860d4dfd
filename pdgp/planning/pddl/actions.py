"""Actions: their conditions, effects and durations, as schemas and as ground instances."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import IntEnum
from fractions import Fraction
from typing import TypeVar, cast

from msgspec import Struct
from msgspec.structs import astuple

from pdgp.planning.pddl.formulas import (
    Comparison,
    Connective,
    Expression,
    Formula,
    Literal,
    OneChoice,
    Preference,
    Universe,
    Value,
    Variable,
    show_variables,
)
from pdgp.support.atoms import Atom, Binding, show_atom
from pdgp.support.numbers import Quantity

_Item = TypeVar("_Item")
_OPERATIONS: dict[str, Callable[[Quantity, Quantity], Quantity]] = {
    "increase": operator.add,
    "decrease": operator.sub,
    "scale-up": operator.mul,
    "scale-down": Fraction,
}
ADDITIVE = ("increase", "decrease")


class Moment(IntEnum):
    """When, in an action, a condition must hold or an effect happens."""

    START = 0
    OVER_ALL = 1
    END = 2

    def __str__(self) -> str:
        return ("at start", "over all", "at end")[self]


class NumericEffect(Struct, frozen=True, gc=False):
    """A change to a fluent: `assign`, `increase`, `decrease`, `scale-up` or `scale-down`."""

    word: str
    atom: Atom
    amount: Expression

    def result(self, old: Value, amount: Quantity | None) -> Quantity | None:
        """The fluent's next value. None if a value is missing, or on division by zero."""
        if self.word == "assign" or amount is None:
            return amount
        if old is None or (self.word == "scale-down" and not amount):
            return None
        return _OPERATIONS[self.word](old, amount)

    def inputs(self) -> Iterator[Atom]:
        """The fluents from which the next value is worked out."""
        if self.word != "assign":
            yield self.atom
        yield from self.amount.atoms()

    def __str__(self) -> str:
        return f"({self.word} {show_atom(self.atom)} {self.amount})"


Change = Literal | NumericEffect
Guard = tuple[Moment, Formula]
"""The condition of a conditional effect, and the moment at which it is tested."""


def _bind_change(change: Change, binding: Binding) -> Change:
    atom = tuple(map(binding.get, change.atom, change.atom))
    if isinstance(change, Literal):
        return Literal(atom, change.positive)
    return NumericEffect(change.word, atom, change.amount.bind(binding))


class Effect(Struct, frozen=True, gc=False):
    """One change, made for all `variables` whenever all `guards` hold."""

    change: Change
    guards: tuple[Guard, ...] = ()
    variables: tuple[Variable, ...] = ()

    def instances(self, binding: Binding, universe: Universe) -> list[Effect]:
        """The ground effects: one for each way to give its `forall` variables objects."""
        if not self.guards and not self.variables:
            return [Effect(_bind_change(self.change, binding))]
        return [
            Effect(
                _bind_change(self.change, case),
                tuple((moment, guard.bind(case, universe)) for moment, guard in self.guards),
            )
            for case in universe.bindings(self.variables, binding)
        ]

    def inputs(self) -> Iterator[Atom]:
        """The facts and fluents that the effect's guards and amount read."""
        for _, guard in self.guards:
            yield from guard.atoms()
        if isinstance(self.change, NumericEffect):
            yield from self.change.amount.atoms()

    def __str__(self) -> str:
        text = str(self.change)
        if self.guards:
            guards = " ".join(f"({moment} {guard})" for moment, guard in self.guards)
            text = f"(when {guards if len(self.guards) == 1 else f'(and {guards})'} {text})"
        return f"(forall ({show_variables(self.variables)}) {text})" if self.variables else text


class Action(Struct, frozen=True):
    """An action schema or, once bound, a ground action.

    `conditions` and `effects` are indexed by `Moment`. An instantaneous action has only a start.
    Each constraint in `duration` has `?duration` on its left. The last `local` parameters are its
    `:vars`, which a step may leave for the precondition to decide.
    """

    name: str
    parameters: tuple[Variable, ...]
    durative: bool
    duration: tuple[tuple[Moment, Comparison], ...]
    conditions: tuple[tuple[Formula, ...], ...]
    effects: tuple[tuple[Effect, ...], ...]
    local: int = 0

    def bind(self, binding: Binding, universe: Universe) -> Action:
        """The ground action for these objects, with its quantifiers expanded."""
        return Action(
            self.name,
            (),
            self.durative,
            tuple([(at, bound.bind(binding, universe)) for at, bound in self.duration]),
            tuple(
                tuple([one for each in part for one in each.bind(binding, universe).conjuncts()])
                for part in self.conditions
            ),
            tuple(
                tuple([one for each in part for one in each.instances(binding, universe)])
                for part in self.effects
            ),
        )

    def bind_choosing(self, cases: Iterable[Binding], universe: Universe) -> Action:
        """The ground action for a step that leaves out its `:vars`.

        Each case is one choice of objects for them. The precondition is that exactly one case
        applies, and each case's effects and preferences become conditional on its precondition.
        """
        choices = [self.bind(case, universe) for case in cases]
        needs = [Connective("and", each.conditions[Moment.START]) for each in choices]
        effects = tuple(
            Effect(effect.change, ((Moment.START, need), *effect.guards))
            for each, need in zip(choices, needs, strict=True)
            for effect in each.effects[Moment.START]
        )
        names = " ".join(name for name, _ in self.parameters[-self.local :])
        preferences = (
            Preference(part.name, Connective("imply", (need, part.body)))
            for need in needs
            for part in need.parts
            if isinstance(part, Preference)
        )
        conditions = (OneChoice(names, tuple(needs)), *preferences)
        return Action(self.name, (), False, (), (conditions, (), ()), (effects, (), ()))

    def inputs(self, moment: Moment) -> Iterator[Atom]:
        """Every fact and fluent that the action may consult at that moment."""
        for condition in self.conditions[moment]:
            yield from condition.atoms()
        yield from self.other_inputs(moment)

    def other_inputs(self, moment: Moment) -> Iterator[Atom]:
        """The atoms that its duration, amounts and effect guards read at that moment."""
        for at, bound in self.duration:
            if at == moment:
                yield from bound.atoms()
        for effect in self.effects[moment]:
            if isinstance(effect.change, NumericEffect):
                yield from effect.change.amount.atoms()
        for part in self.effects:
            for effect in part:
                for at, guard in effect.guards:
                    if at == moment:
                        yield from guard.atoms()


def substituted(item: _Item, names: Mapping[str, str]) -> _Item:
    """A copy of any part of an action with variables replaced, and quantifiers left standing."""
    result: object = item
    if isinstance(item, str):
        result = names.get(item, item)
    elif isinstance(item, tuple):
        result = tuple(substituted(part, names) for part in item)
    elif isinstance(item, Struct):
        result = type(item)(*substituted(astuple(item), names))
    return cast(_Item, result)


def renamed(action: Action, parameters: Iterable[str]) -> Action:
    """The same action with other names for its parameters."""
    names = {old: new for (old, _), new in zip(action.parameters, parameters, strict=True)}
    # A quantified variable that has one of the new names must get out of the way.
    apart = {new: f"{new}''" for new in names.values() if new not in names}
    return substituted(action, names | apart)
