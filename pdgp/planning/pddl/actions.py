"""Actions: their conditions, effects and durations, as schemas and as ground instances."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum
from typing import TypeVar, cast

from msgspec import Struct
from msgspec.structs import astuple

from pdgp.planning.pddl.formulas import (
    Comparison,
    Expression,
    Fluent,
    Formula,
    Literal,
    Operation,
    Universe,
    Variable,
    show_variables,
)
from pdgp.support.atoms import Atom, Binding, show_atom

_Item = TypeVar("_Item")
_OPERATIONS = {"increase": "+", "decrease": "-", "scale-up": "*", "scale-down": "/"}


class Moment(IntEnum):
    """When, in an action, a condition must hold or an effect happens."""

    START = 0
    OVER_ALL = 1
    END = 2

    def __str__(self) -> str:
        return ("at start", "over all", "at end")[self]


class NumericEffect(Struct, frozen=True, gc=False):
    """`assign`, `increase`, `decrease`, `scale-up` or `scale-down`."""

    word: str
    atom: Atom
    amount: Expression

    def bind(self, binding: Binding, universe: Universe) -> NumericEffect:
        atom = tuple(map(binding.get, self.atom, self.atom))
        return NumericEffect(self.word, atom, self.amount.bind(binding))

    def result(self, amount: Expression) -> Expression:
        """The fluent's next value, for this amount."""
        if self.word == "assign":
            return amount
        return Operation(_OPERATIONS[self.word], (Fluent(self.atom), amount))

    def __str__(self) -> str:
        return f"({self.word} {show_atom(self.atom)} {self.amount})"


Change = Literal | NumericEffect
Guard = tuple[Moment, Formula]


class Effect(Struct, frozen=True, gc=False):
    """One change, made for all `variables` whenever all `guards` hold."""

    change: Change
    guards: tuple[Guard, ...] = ()
    variables: tuple[Variable, ...] = ()

    def instances(self, binding: Binding, universe: Universe) -> list[Effect]:
        if not self.guards and not self.variables:
            return [Effect(self.change.bind(binding, universe))]
        return [
            Effect(
                self.change.bind(case, universe),
                tuple((moment, guard.bind(case, universe)) for moment, guard in self.guards),
            )
            for case in universe.bindings(self.variables, binding)
        ]

    def inputs(self) -> Iterator[Atom]:
        """The facts and fluents on which it depends, besides the one it changes."""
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
    """`conditions` and `effects` are indexed by `Moment`. An instantaneous action only starts.

    Each constraint in `duration` has `?duration` on its left.
    """

    name: str
    parameters: tuple[Variable, ...]
    durative: bool
    duration: tuple[tuple[Moment, Comparison], ...]
    conditions: tuple[tuple[Formula, ...], ...]
    effects: tuple[tuple[Effect, ...], ...]

    def bind(self, binding: Binding, universe: Universe) -> Action:
        """The instance for these objects, with its quantifiers spelled out."""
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

    def inputs(self, moment: Moment) -> Iterator[Atom]:
        """Every fact and fluent that the action may consult at that moment."""
        for condition in self.conditions[moment]:
            yield from condition.atoms()
        yield from self.other_inputs(moment)

    def other_inputs(self, moment: Moment) -> Iterator[Atom]:
        """Those that its duration, amounts and conditional effects consult."""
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
