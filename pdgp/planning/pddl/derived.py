"""Derived predicates (PDDL 2.2; Thiébaux, Hoffmann and Nebel 2005).

A state holds only basic facts. A derived literal is worked out when it is asked for, and gives the
basic facts under it as its `atoms` and `grounds`. So faults, supports, interference and plan
management all see through it to what it rests on, with no code of their own.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple, Protocol

from pdgp.planning.pddl.formulas import (
    Cases,
    Connective,
    Formula,
    Literal,
    Quantified,
    State,
    Universe,
    Value,
    Variable,
    show_variables,
)
from pdgp.support.atoms import Atom, Binding
from pdgp.support.deadlines import check_time
from pdgp.support.errors import InputError

_UNDEFINED = False
"""How a state tells a `_Subgoal` that its truth is undefined. None already means false."""


class Axiom(NamedTuple):
    """One `:derived` rule: the predicate holds of its parameters whenever the body does."""

    predicate: str
    parameters: tuple[Variable, ...]
    body: Formula

    def __str__(self) -> str:
        head = f"{self.predicate} {show_variables(self.parameters)}".strip()
        return f"(:derived ({head}) {self.body})"


Axioms = Mapping[str, tuple[Axiom, ...]]


def strata(axioms: Axioms) -> dict[str, int]:
    """Stratify the rules, or raise `InputError` if a predicate depends on its own negation.

    A derived predicate's level is at least that of any that it uses, and above that of any whose
    negation it uses.
    """
    uses = [
        (name, *use)
        for name, rules in axioms.items()
        for rule in rules
        for use in polarities(rule.body, False)
        if use[0] in axioms
    ]
    levels, settled = dict.fromkeys(axioms, 0), False
    while not settled:
        settled = True
        for name, used, negated in uses:
            if levels[name] < levels[used] + negated:
                levels[name], settled = levels[used] + negated, False
            # Levels only grow this high by going round a cycle that has a negation in it.
            if negated and levels[name] > len(axioms):
                cause = f"the derived predicate {name} depends on its own negation"
                raise InputError(
                    cause, "a rule may negate only what does not depend on it", about=[name]
                )
    return levels


def polarities(formula: Formula, negated: bool) -> Iterator[tuple[str, bool]]:
    """Each predicate that occurs in a formula, with whether it occurs negated."""
    if isinstance(formula, Literal):
        yield formula.atom[0], formula.positive == negated
    elif isinstance(formula, Quantified):
        yield from polarities(formula.body, negated)
    elif isinstance(formula, Connective):
        for position, part in enumerate(formula.parts):
            flips = formula.word in ("not", "imply") and position == 0
            yield from polarities(part, negated != flips)


class DerivedLiteral(Formula, frozen=True):
    """A ground literal of a derived predicate, which evaluates itself by the task's rules."""

    atom: Atom
    positive: bool
    rules: Derivations

    def bind(self, binding: Binding, universe: Universe) -> Formula:
        return Literal(self.atom, self.positive).bind(binding, universe)

    def truth(self, state: State) -> bool | None:
        return _truth(self.rules.value(self.atom, state), self.positive)

    def atoms(self) -> Iterator[Atom]:
        return iter(self.rules.basis(self.atom))

    def grounds(self, state: State) -> Iterator[Atom]:
        return iter(self.rules.grounds(self.atom, state))

    def __str__(self) -> str:
        return str(Literal(self.atom, self.positive))


class _Subgoal(Formula, frozen=True):
    """A derived literal within a rule's body.

    It is read from a state that `Derivations` extends with the values derived so far, so recursive
    rules cause no recursive calls.
    """

    atom: Atom
    positive: bool

    def truth(self, state: State) -> bool | None:
        return _truth(state(self.atom), self.positive)

    def atoms(self) -> Iterator[Atom]:
        yield self.atom


def _truth(value: Value, positive: bool) -> bool | None:
    return None if value is _UNDEFINED else (value is None) != positive


class Objects(Protocol):
    """What the rules need to know of a task."""

    def fits(self, thing: str, types: tuple[str, ...]) -> bool: ...

    def is_static(self, predicate: str) -> bool: ...

    def possible_bindings(
        self, variables: tuple[Variable, ...], outer: Binding, needs: Formula | None
    ) -> Iterator[Binding]: ...


class _GroundRule(NamedTuple):
    """All rules for one derived atom as one formula, with the derived and basic atoms it reads."""

    body: Formula
    subgoals: tuple[Atom, ...]
    facts: tuple[Atom, ...]


class Derivations:
    """Evaluates a task's derived atoms, grounding only the rules that a query reaches.

    It also serves as the `Universe` in which the rules' bodies are bound.
    """

    def __init__(self, axioms: Axioms, objects: Objects) -> None:
        self._axioms, self._objects, self._strata = axioms, objects, strata(axioms)
        self._rules: dict[Atom, _GroundRule] = {}
        self._basis_of: dict[Atom, list[Atom]] = {}
        # Answers are kept for as long as every changeable fact that a rule reads stays the same.
        self._inputs: dict[Atom, Value] = {}
        self._values: dict[Atom, Value] = {}
        self._derivation_order: dict[Atom, int] = {}
        """The order in which atoms were derived. An atom's proof uses only earlier ones."""
        self._derived_count = 0

    @property
    def derived(self) -> Collection[str]:
        return self._axioms

    def derived_literal(self, atom: Atom, positive: bool) -> Formula:
        return _Subgoal(atom, positive)

    def bindings(
        self, variables: tuple[Variable, ...], outer: Binding, needs: Formula | None = None
    ) -> Iterator[Binding]:
        return self._objects.possible_bindings(variables, outer, needs)

    def _rule(self, atom: Atom) -> _GroundRule:
        if atom not in self._rules:
            bodies = []
            for _, parameters, body in self._axioms[atom[0]]:
                pairs = list(zip(parameters, atom[1:], strict=True))
                if all(self._objects.fits(thing, types) for (_, types), thing in pairs):
                    bodies.append(body.bind({name: thing for (name, _), thing in pairs}, self))
            whole = bodies[0] if len(bodies) == 1 else Cases("or", tuple(bodies))
            atoms = dict.fromkeys(whole.atoms())
            self._rules[atom] = _GroundRule(
                whole,
                tuple(each for each in atoms if each[0] in self._axioms),
                tuple(each for each in atoms if each[0] not in self._axioms),
            )
        return self._rules[atom]

    def _dependencies(self, atom: Atom, known: Collection[Atom] = ()) -> list[Atom]:
        """The derived atoms on which one depends, nearest first, not going past those `known`."""
        queue, seen = [atom], {atom}
        for each in queue:
            check_time()
            fresh = [a for a in self._rule(each).subgoals if a not in seen and a not in known]
            seen.update(fresh)
            queue += fresh
        return queue

    def basis(self, atom: Atom) -> list[Atom]:
        """Every basic fact and fluent that could bear on a derived atom."""
        if atom not in self._basis_of:
            facts = (fact for each in self._dependencies(atom) for fact in self._rules[each].facts)
            self._basis_of[atom] = list(dict.fromkeys(facts))
        return self._basis_of[atom]

    def value(self, atom: Atom, state: State) -> Value:
        """A derived atom's value in a state: True, None for false, or `_UNDEFINED`."""
        if not (rule := self._rule(atom)).subgoals:  # Evaluating it is cheaper than the cache.
            return _UNDEFINED if (truth := rule.body.truth(state)) is None else truth or None
        if list(map(state, self._inputs)) != list(self._inputs.values()):
            self._inputs, self._values, self._derivation_order = {}, {}, {}
        if atom not in self._values:
            self._derive(self._dependencies(atom, self._values), state)
        return self._values[atom]

    def _derive(self, atoms: list[Atom], state: State) -> None:
        """Compute and cache the least fixed point for these atoms, one stratum after another."""
        values: dict[Atom, Value] = dict.fromkeys(atoms)

        def extended(atom: Atom) -> Value:
            return (
                values.get(atom, self._values.get(atom)) if atom[0] in self._axioms else state(atom)
            )

        users = defaultdict[Atom, list[Atom]](list)
        for atom in atoms:
            for subgoal in self._rules[atom].subgoals:
                if self._strata[subgoal[0]] == self._strata[atom[0]]:
                    users[subgoal].append(atom)
        for level in sorted({self._strata[atom[0]] for atom in atoms}):
            # `atoms` has the query first. Going backwards tends to try subgoals before their users.
            queue = deque(a for a in reversed(atoms) if self._strata[a[0]] == level)
            waiting = set(queue)
            while queue:
                check_time()
                waiting.remove(atom := queue.popleft())
                truth = self._rules[atom].body.truth(extended)
                if truth or (truth is None and values[atom] is None):
                    values[atom] = True if truth else _UNDEFINED
                    self._derivation_order[atom] = self._derived_count = self._derived_count + 1
                    fresh = [u for u in users[atom] if u not in waiting and values[u] is not True]
                    waiting.update(fresh)
                    queue += fresh
        self._values |= values
        facts = (fact for atom in atoms for fact in self._rules[atom].facts)
        self._inputs |= {f: state(f) for f in facts if not self._objects.is_static(f[0])}

    def grounds(self, atom: Atom, state: State) -> list[Atom]:
        """The basic facts in one proof of an atom, or those that block every proof.

        Facts that can change come first, as they explain most.
        """
        self.value(atom, state)
        found: dict[Atom, None] = {}
        queue, seen = [atom], {atom}
        for each in queue:
            for ground in self._rules[each].body.grounds(self._state_before_deriving(each, state)):
                if ground[0] not in self._axioms:
                    found[ground] = None
                elif ground not in seen:
                    seen.add(ground)
                    queue.append(ground)
        return sorted(found, key=lambda fact: self._objects.is_static(fact[0]))

    def _state_before_deriving(self, derived: Atom, state: State) -> State:
        """The state with only what was derived before this atom, so that no proof is circular."""
        moment = self._derivation_order.get(derived, self._derived_count + 1)

        def earlier(atom: Atom) -> Value:
            if atom[0] not in self._axioms:
                return state(atom)
            return self._values[atom] if self._derivation_order.get(atom, 0) < moment else None

        return earlier


def predicates_under(names: Iterable[str], axioms: Axioms) -> set[str]:
    """These predicates, and all that their rules read, however indirectly."""
    queue = list(dict.fromkeys(names))
    for name in queue:
        read = {atom[0] for rule in axioms.get(name, ()) for atom in rule.body.atoms()}
        queue += read.difference(queue)
    return set(queue)
