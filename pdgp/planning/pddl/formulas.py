"""PDDL's conditions and numeric expressions: how they print, bind and evaluate.

A state is a function from ground atoms to values: true for a fact that holds, a number for a
fluent that has one, and None otherwise.

A condition is true, false or undefined (None). A comparison is undefined if it reads a fluent with
no value or divides by zero, and no negation makes it true.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Iterator
from enum import StrEnum
from fractions import Fraction
from functools import reduce
from typing import Protocol, TypeAlias

from msgspec import Struct

from pdgp.support.atoms import Atom, Binding, show_atom
from pdgp.support.numbers import Quantity, Time, show

Value: TypeAlias = bool | Quantity | None
State: TypeAlias = Callable[[Atom], Value]
Variable: TypeAlias = tuple[str, tuple[str, ...]]
"""A name, and the types of which its object must have one."""

DURATION = "?duration"
TOTAL_TIME = ("total-time",)
TOTAL_COST = ("total-cost",)
_COUNT = ("count", ":")  # No object is called ":", so this is never one of a domain's fluents.
_VIOLATIONS = ("is-violated", ":")

_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}
_MIRROR = str.maketrans("<>", "><")
_COMPUTE: dict[str, Callable[[Quantity, Quantity], Quantity]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
}


class Universe(Protocol):
    """What a formula is bound in: the objects, and the predicates that rules derive."""

    @property
    def derived(self) -> Collection[str]: ...

    def derived_literal(self, atom: Atom, positive: bool) -> Formula: ...

    def bindings(
        self, variables: tuple[Variable, ...], outer: Binding, needs: Formula | None = None
    ) -> Iterator[Binding]:
        """`outer` extended in every way that gives each variable an object of its type.

        Cases in which `needs` could never hold may be left out.
        """


def show_types(types: tuple[str, ...]) -> str:
    return types[0] if len(types) == 1 else f"(either {' '.join(types)})"


def show_variables(variables: tuple[Variable, ...]) -> str:
    if all(types == ("object",) for _, types in variables):
        return " ".join(name for name, _ in variables)
    return " ".join(f"{name} - {show_types(types)}" for name, types in variables)


class Expression(Struct, frozen=True, gc=False):
    """A numeric expression."""

    def bind(self, binding: Binding) -> Expression:
        return self

    def value(self, state: State) -> Quantity | None:
        """The value in a state, or None if a fluent has no value or there is a division by zero."""
        return None

    def atoms(self) -> Iterator[Atom]:
        return iter(())


class Number(Expression, frozen=True):
    """A numeric constant."""

    amount: Quantity

    def value(self, state: State) -> Quantity:
        return self.amount

    def __str__(self) -> str:
        return show(self.amount)


class Duration(Expression, frozen=True):
    """The variable `?duration`. Binding replaces it with the step's duration, if it has one."""

    def bind(self, binding: Binding) -> Expression:
        bound: Expression = binding.get(DURATION, self)
        return bound

    def __str__(self) -> str:
        return DURATION


class Fluent(Expression, frozen=True):
    """A numeric fluent, or a total for the plan: `total-time`, `count` or `is-violated`."""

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
        if self.atom[:2] == _VIOLATIONS:
            return f"(is-violated {self.atom[2]})"
        return show_atom(self.atom)


class Operation(Expression, frozen=True):
    """A sum, difference, product or quotient. `-` with one operand is negation."""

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

    def truth(self, state: State) -> bool | None:
        """Whether it is true in a state, or None if it is undefined there."""
        raise NotImplementedError

    def holds(self, state: State) -> bool:
        return self.truth(state) is True

    def atoms(self) -> Iterator[Atom]:
        """Every fact and fluent mentioned."""
        return iter(())

    def grounds(self, state: State) -> Iterator[Atom]:
        """The facts and fluents that make it true, or false, in this state."""
        return self.atoms()

    def conjuncts(self) -> tuple[Formula, ...]:
        return (self,)


class Literal(Formula, frozen=True):
    """A fact, or its negation."""

    atom: Atom
    positive: bool = True

    def bind(self, binding: Binding, universe: Universe) -> Formula:
        atom = tuple(map(binding.get, self.atom, self.atom))
        if atom[0] in universe.derived:
            return universe.derived_literal(atom, self.positive)
        return Literal(atom, self.positive)

    def holds(self, state: State) -> bool:
        return (state(self.atom) is None) != self.positive

    truth = holds

    def atoms(self) -> Iterator[Atom]:
        return iter((self.atom,))

    def grounds(self, state: State) -> Iterator[Atom]:
        return iter((self.atom,))

    def __str__(self) -> str:
        return show_atom(self.atom) if self.positive else f"(not {show_atom(self.atom)})"


class Same(Formula, frozen=True):
    """The equality of two objects, `(= a b)`."""

    left: str
    right: str

    def bind(self, binding: Binding, universe: Universe) -> Formula:
        return Same(binding.get(self.left, self.left), binding.get(self.right, self.right))

    def truth(self, state: State) -> bool:
        return self.left == self.right

    def __str__(self) -> str:
        return f"(= {self.left} {self.right})"


class Comparison(Formula, frozen=True):
    """A comparison of two numeric expressions."""

    symbol: str
    left: Expression
    right: Expression

    def bind(self, binding: Binding, universe: Universe) -> Comparison:
        return Comparison(self.symbol, self.left.bind(binding), self.right.bind(binding))

    def truth(self, state: State) -> bool | None:
        left, right = self.left.value(state), self.right.value(state)
        return None if left is None or right is None else _COMPARE[self.symbol](left, right)

    def atoms(self) -> Iterator[Atom]:
        yield from self.left.atoms()
        yield from self.right.atoms()

    def mirrored(self) -> Comparison:
        """The equivalent comparison with its two sides exchanged."""
        return Comparison(self.symbol.translate(_MIRROR), self.right, self.left)

    def __str__(self) -> str:
        return f"({self.symbol} {self.left} {self.right})"


Test: TypeAlias = Callable[[Formula], bool | None]


class Connective(Formula, frozen=True):
    """A formula built with `and`, `or`, `not` or `imply`.

    As in VAL, parts are read from the left until one settles it or is undefined. So an earlier part
    can guard a later one, as in `(imply (road a b) (< (length a b) 9))`.
    """

    word: str
    parts: tuple[Formula, ...]

    def bind(self, binding: Binding, universe: Universe) -> Formula:
        parts = tuple([part.bind(binding, universe) for part in self.parts])
        if self.word == "imply" and isinstance(premise := parts[0], Same):
            return parts[1] if premise.left == premise.right else Connective("and", ())
        return type(self)(self.word, parts)

    def settle(self, test: Test) -> tuple[bool | None, tuple[Formula, ...]]:
        """The formula's truth, and the parts that account for it. `test` evaluates a part.

        Those parts are the one that decides the result alone, if there is one, and otherwise all.
        """
        decisive, negated = self.word != "and", self.word in ("not", "imply")
        for part in self.parts:
            if (truth := test(part)) is None:
                return None, (part,)
            if (truth != negated) == decisive:
                return decisive, (part,)
            negated = False  # `not` and `imply` are disjunctions with their first part negated.
        return not decisive, self.parts

    def truth(self, state: State) -> bool | None:
        return self.settle(lambda part: part.truth(state))[0]

    def atoms(self) -> Iterator[Atom]:
        for part in self.parts:
            yield from part.atoms()

    def grounds(self, state: State) -> Iterator[Atom]:
        for part in self.settle(lambda part: part.truth(state))[1]:
            yield from part.grounds(state)

    def conjuncts(self) -> tuple[Formula, ...]:
        if self.word != "and":
            return (self,)
        return tuple(conjunct for part in self.parts for conjunct in part.conjuncts())

    def __str__(self) -> str:
        return f"({' '.join([self.word, *map(str, self.parts)])})"


class Cases(Connective, frozen=True):
    """A quantifier expanded into a conjunction or disjunction over the objects.

    Objects have no order, so any case may decide the result, even after an undefined one.
    """

    def settle(self, test: Test) -> tuple[bool | None, tuple[Formula, ...]]:
        decisive, undefined = self.word == "or", None
        for part in self.parts:
            if (truth := test(part)) is decisive:
                return decisive, (part,)
            if truth is None and undefined is None:
                undefined = part
        return (not decisive, self.parts) if undefined is None else (None, (undefined,))


class OneChoice(Connective, frozen=True):
    """The condition that exactly one choice of an action's `:vars` meets its precondition.

    `word` holds the variables' names, and `parts` the precondition under each choice.
    """

    def settle(self, test: Test) -> tuple[bool | None, tuple[Formula, ...]]:
        met = tuple(filter(test, self.parts))
        return len(met) == 1, met or self.parts

    def __str__(self) -> str:
        return f"just one choice of {self.word} to meet its precondition"


class Quantified(Formula, frozen=True):
    """A `forall` or `exists` formula. Binding expands it over the objects, into `Cases`."""

    word: str
    variables: tuple[Variable, ...]
    body: Formula

    def bind(self, binding: Binding, universe: Universe) -> Formula:
        cases = universe.bindings(self.variables, binding, self._relevance_condition())
        parts = tuple([self.body.bind(case, universe) for case in cases])
        return Cases("and" if self.word == "forall" else "or", parts)

    def _relevance_condition(self) -> Formula | None:
        """What a case must meet if it is to make any difference."""
        if self.word == "exists":
            return self.body
        body = self.body
        return body.parts[0] if isinstance(body, Connective) and body.word == "imply" else None

    def atoms(self) -> Iterator[Atom]:
        return self.body.atoms()

    def __str__(self) -> str:
        return f"({self.word} ({show_variables(self.variables)}) {self.body})"


class Modality(StrEnum):
    """The operators of PDDL 3's state trajectory constraints."""

    AT_END = "at end"
    ALWAYS = "always"
    SOMETIME = "sometime"
    WITHIN = "within"
    AT_MOST_ONCE = "at-most-once"
    SOMETIME_AFTER = "sometime-after"
    SOMETIME_BEFORE = "sometime-before"
    ALWAYS_WITHIN = "always-within"
    HOLD_DURING = "hold-during"
    HOLD_AFTER = "hold-after"


class Temporal(Formula, frozen=True):
    """A constraint on a trajectory. A run's history, not a single state, says whether it holds."""

    word: Modality
    parts: tuple[Formula, ...]
    times: tuple[Time, ...] = ()

    def bind(self, binding: Binding, universe: Universe) -> Formula:
        parts = tuple([part.bind(binding, universe) for part in self.parts])
        return Temporal(self.word, parts, self.times)

    def atoms(self) -> Iterator[Atom]:
        for part in self.parts:
            yield from part.atoms()

    def __str__(self) -> str:
        return f"({' '.join([self.word, *map(show, self.times), *map(str, self.parts)])})"


class Preference(Formula, frozen=True):
    """A soft condition. It never fails a plan; `Run.violations` counts when it is not met."""

    name: str
    body: Formula

    def bind(self, binding: Binding, universe: Universe) -> Formula:
        return Preference(self.name, self.body.bind(binding, universe))

    def truth(self, state: State) -> bool:
        return True

    def __str__(self) -> str:
        return f"(preference {self.name} {self.body})" if self.name else f"(preference {self.body})"


def subformulas(formula: Formula) -> Iterator[Formula]:
    """A formula, and every formula within it."""
    yield formula
    if isinstance(formula, Quantified | Preference):
        yield from subformulas(formula.body)
    elif isinstance(formula, Connective | Temporal):
        for part in formula.parts:
            yield from subformulas(part)


def steps_like(step: Atom) -> Fluent:
    """The fluent that counts a plan's steps with this action and these first arguments."""
    return Fluent((*_COUNT, *step))


def violations_of(preference: str) -> Fluent:
    """The fluent `(is-violated NAME)`, which counts violations of the preferences of this name."""
    return Fluent((*_VIOLATIONS, preference))


def preference_counted(atom: Atom) -> str | None:
    """The preference's name if the atom is an `is-violated` fluent, and otherwise None."""
    return atom[2] if atom[:2] == _VIOLATIONS else None


def is_total(atom: Atom) -> bool:
    """Whether an atom is a figure about the plan, not about the world."""
    return atom == TOTAL_TIME or atom[:2] in (_COUNT, _VIOLATIONS)
