"""PDDL's conditions and numeric expressions: how they print, bind and evaluate.

A state is a function from ground atoms to values: true for a fact that holds, a number for a
fluent that has one, and None otherwise.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from typing import Protocol, TypeAlias

from msgspec import Struct

from pdgp.support.atoms import Atom, Binding, show_atom
from pdgp.support.numbers import Quantity, show

Value: TypeAlias = bool | Quantity | None
State: TypeAlias = Callable[[Atom], Value]
Variable: TypeAlias = tuple[str, tuple[str, ...]]
"""A name, and the types of which its object must have one."""

DURATION = "?duration"
TOTAL_TIME = ("total-time",)
_COUNT = ("count", ":")  # No object is called ":", so this is never one of a domain's fluents.

_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}
_COMPUTE: dict[str, Callable[[Quantity, Quantity], Quantity]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
}


class Universe(Protocol):
    def bindings(self, variables: tuple[Variable, ...], outer: Binding) -> Iterator[Binding]:
        """`outer` extended in every way that gives each variable an object of its type."""


def show_types(types: tuple[str, ...]) -> str:
    return types[0] if len(types) == 1 else f"(either {' '.join(types)})"


def show_variables(variables: tuple[Variable, ...]) -> str:
    if all(types == ("object",) for _, types in variables):
        return " ".join(name for name, _ in variables)
    return " ".join(f"{name} - {show_types(types)}" for name, types in variables)


class Expression(Struct, frozen=True, gc=False):
    def bind(self, binding: Binding) -> Expression:
        return self

    def value(self, state: State) -> Quantity | None:
        """None if a fluent has no value, or on division by zero."""
        return None

    def atoms(self) -> Iterator[Atom]:
        return iter(())


class Number(Expression, frozen=True):
    amount: Quantity

    def value(self, state: State) -> Quantity:
        return self.amount

    def __str__(self) -> str:
        return show(self.amount)


class Duration(Expression, frozen=True):
    def bind(self, binding: Binding) -> Expression:
        bound: Expression = binding.get(DURATION, self)
        return bound

    def __str__(self) -> str:
        return DURATION


class Fluent(Expression, frozen=True):
    atom: Atom

    def bind(self, binding: Binding) -> Expression:
        return Fluent(tuple(map(binding.get, self.atom, self.atom)))

    def value(self, state: State) -> Quantity | None:
        return state(self.atom)

    def atoms(self) -> Iterator[Atom]:
        yield self.atom

    def __str__(self) -> str:
        if self.atom[:2] == _COUNT:
            return f"(count {show_atom(self.atom[2:])})"
        return show_atom(self.atom)


class Operation(Expression, frozen=True):
    symbol: str
    operands: tuple[Expression, ...]

    def bind(self, binding: Binding) -> Expression:
        return Operation(self.symbol, tuple(each.bind(binding) for each in self.operands))

    def value(self, state: State) -> Quantity | None:
        values = [value for each in self.operands if (value := each.value(state)) is not None]
        if len(values) < len(self.operands) or (self.symbol == "/" and not values[1]):
            return None
        return reduce(_COMPUTE[self.symbol], values if len(values) > 1 else [0, *values])

    def atoms(self) -> Iterator[Atom]:
        for operand in self.operands:
            yield from operand.atoms()

    def __str__(self) -> str:
        return f"({self.symbol} {' '.join(map(str, self.operands))})"


class Formula(Struct, frozen=True, gc=False):
    """A condition. Only a bound one, free of variables and quantifiers, can be evaluated."""

    def bind(self, binding: Binding, universe: Universe) -> Formula:
        raise NotImplementedError

    def holds(self, state: State) -> bool:
        raise NotImplementedError

    def atoms(self) -> Iterator[Atom]:
        """Every fact and fluent mentioned."""
        return iter(())

    def grounds(self, state: State) -> Iterator[Atom]:
        """Those facts and fluents that make it true, or false, in this state."""
        return self.atoms()

    def conjuncts(self) -> tuple[Formula, ...]:
        return (self,)


class Literal(Formula, frozen=True):
    atom: Atom
    positive: bool = True

    def bind(self, binding: Binding, universe: Universe) -> Literal:
        return Literal(tuple(map(binding.get, self.atom, self.atom)), self.positive)

    def holds(self, state: State) -> bool:
        return (state(self.atom) is None) != self.positive

    def atoms(self) -> Iterator[Atom]:
        yield self.atom

    def __str__(self) -> str:
        return show_atom(self.atom) if self.positive else f"(not {show_atom(self.atom)})"


class Same(Formula, frozen=True):
    left: str
    right: str

    def bind(self, binding: Binding, universe: Universe) -> Formula:
        return Same(binding.get(self.left, self.left), binding.get(self.right, self.right))

    def holds(self, state: State) -> bool:
        return self.left == self.right

    def __str__(self) -> str:
        return f"(= {self.left} {self.right})"


class Comparison(Formula, frozen=True):
    symbol: str
    left: Expression
    right: Expression

    def bind(self, binding: Binding, universe: Universe) -> Comparison:
        return Comparison(self.symbol, self.left.bind(binding), self.right.bind(binding))

    def holds(self, state: State) -> bool:
        left, right = self.left.value(state), self.right.value(state)
        return left is not None and right is not None and _COMPARE[self.symbol](left, right)

    def atoms(self) -> Iterator[Atom]:
        yield from self.left.atoms()
        yield from self.right.atoms()

    def mirrored(self) -> Comparison:
        return Comparison(self.symbol.translate({60: ">", 62: "<"}), self.right, self.left)

    def __str__(self) -> str:
        return f"({self.symbol} {self.left} {self.right})"


class Connective(Formula, frozen=True):
    """`and`, `or`, `not` or `imply`."""

    word: str
    parts: tuple[Formula, ...]

    def bind(self, binding: Binding, universe: Universe) -> Formula:
        parts = tuple(part.bind(binding, universe) for part in self.parts)
        if self.word == "imply" and isinstance(premise := parts[0], Same):
            return parts[1] if premise.left == premise.right else Connective("and", ())
        return Connective(self.word, parts)

    def _truths(self, test: Callable[[Formula], bool]) -> Iterator[bool]:
        """The truth of each part, reading `not` and `imply` as disjunctions."""
        negates_first = self.word in ("not", "imply")
        for index, part in enumerate(self.parts):
            yield test(part) != (negates_first and index == 0)

    def truth(self, test: Callable[[Formula], bool]) -> bool:
        """Whether it holds, when `test` says which of its parts do."""
        return (all if self.word == "and" else any)(self._truths(test))

    def deciding(self, test: Callable[[Formula], bool]) -> tuple[Formula, ...]:
        """The first part that settles its truth alone, or else all of them."""
        truths, decisive = list(self._truths(test)), self.word != "and"
        return (self.parts[truths.index(decisive)],) if decisive in truths else self.parts

    def holds(self, state: State) -> bool:
        return self.truth(lambda part: part.holds(state))

    def atoms(self) -> Iterator[Atom]:
        for part in self.parts:
            yield from part.atoms()

    def grounds(self, state: State) -> Iterator[Atom]:
        for part in self.deciding(lambda part: part.holds(state)):
            yield from part.grounds(state)

    def conjuncts(self) -> tuple[Formula, ...]:
        if self.word != "and":
            return (self,)
        return tuple(conjunct for part in self.parts for conjunct in part.conjuncts())

    def __str__(self) -> str:
        return f"({' '.join([self.word, *map(str, self.parts)])})"


class Quantified(Formula, frozen=True):
    """`forall` or `exists`. Binding spells it out over the objects."""

    word: str
    variables: tuple[Variable, ...]
    body: Formula

    def bind(self, binding: Binding, universe: Universe) -> Formula:
        cases = universe.bindings(self.variables, binding)
        parts = tuple(self.body.bind(case, universe) for case in cases)
        return Connective("and" if self.word == "forall" else "or", parts)

    def atoms(self) -> Iterator[Atom]:
        return self.body.atoms()

    def __str__(self) -> str:
        return f"({self.word} ({show_variables(self.variables)}) {self.body})"


class Temporal(Formula, frozen=True):
    """`sometime` or `always`. A run's history, not a single state, says whether it holds."""

    word: str
    body: Formula

    def bind(self, binding: Binding, universe: Universe) -> Formula:
        return Temporal(self.word, self.body.bind(binding, universe))

    def atoms(self) -> Iterator[Atom]:
        return self.body.atoms()

    def __str__(self) -> str:
        return f"({self.word} {self.body})"


def steps_like(step: Atom) -> Fluent:
    """The number of steps of a plan that begin with this action and these arguments."""
    return Fluent((*_COUNT, *step))
