"""Comparing two definitions of an action, whatever names and order they are written in."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from pdgp.planning.pddl.actions import Action, Effect, Moment, NumericEffect
from pdgp.planning.pddl.formulas import (
    Comparison,
    Connective,
    Expression,
    Fluent,
    Formula,
    Literal,
    Operation,
    Quantified,
    Same,
    Variable,
)

_Element = TypeVar("_Element", Formula, Effect)
_Names = Mapping[str, Hashable]


class Mismatch(NamedTuple, Generic[_Element]):
    """An element of one definition that the other lacks, and the other's version, if it has one."""

    element: _Element
    counterpart: _Element | None


def _numbered(variables: Sequence[Variable], names: _Names = {}) -> _Names:
    return {**names, **{name: len(names) + n for n, (name, _) in enumerate(variables)}}


def _types(variables: Sequence[Variable]) -> Hashable:
    return tuple(frozenset(types) for _, types in variables)


def _form(item: Formula | Expression | Effect | NumericEffect, names: _Names) -> Hashable:
    """A normal form of an element, in which variable names and the order of operands are lost."""
    match item:
        case Literal(atom, positive):
            return positive, *map(names.get, atom, atom)
        case Fluent(atom):
            return tuple(map(names.get, atom, atom))
        case Same(left, right):
            return "same", frozenset((names.get(left, left), names.get(right, right)))
        case Comparison(symbol, left, right):
            if symbol[0] == ">":
                return _form(item.mirrored(), names)
            sides = _form(left, names), _form(right, names)
            return symbol, frozenset(sides) if symbol == "=" else sides
        case Operation(symbol, operands):
            forms = [_form(operand, names) for operand in operands]
            return symbol, *(sorted(forms, key=repr) if symbol in "+*" else forms)
        case Connective("imply", (premise, conclusion)):
            return "imply", _form(premise, names), _form(conclusion, names)
        case Connective(word, parts):
            members = item.conjuncts() if word == "and" else parts
            distinct = frozenset(_form(member, names) for member in members)
            redundant = len(distinct) == 1 and word != "not"  # (and p) and (or p) are just p.
            return next(iter(distinct)) if redundant else (word, distinct)
        case Quantified(word, variables, body):
            return word, _types(variables), _form(body, _numbered(variables, names))
        case NumericEffect(word, atom, amount):
            return word, _form(Fluent(atom), names), _form(amount, names)
        case Effect(change, guards, variables):
            inner = _numbered(variables, names)
            conditions = frozenset((moment, _form(guard, inner)) for moment, guard in guards)
            return _form(change, inner), conditions, _types(variables)
    return item


def _forms(action: Action, elements: Sequence[_Element]) -> dict[Hashable, _Element]:
    names = _numbered(action.parameters)
    return {_form(element, names): element for element in elements}


def subjects(element: Formula | Effect) -> frozenset[str]:
    """The predicates and functions that a condition is about, or that an effect changes."""
    atoms = [element.change.atom] if isinstance(element, Effect) else element.atoms()
    return frozenset(atom[0] for atom in atoms)


def _same_sign(element: Formula | Effect, other: Formula | Effect) -> bool:
    """Whether two versions of an element at least agree on adding or deleting."""
    signs = [getattr(getattr(each, "change", each), "positive", None) for each in (element, other)]
    return signs[0] == signs[1]


def _mismatches(
    mine: dict[Hashable, _Element], theirs: dict[Hashable, _Element]
) -> list[Mismatch[_Element]]:
    spare = [element for form, element in theirs.items() if form not in mine]
    found: list[Mismatch[_Element]] = []
    for form, element in mine.items():
        if form not in theirs:
            versions = [other for other in spare if subjects(other) == subjects(element)]
            best = max(versions, key=lambda other: _same_sign(element, other), default=None)
            found.append(Mismatch(element, best))
    return found


def extra_conditions(action: Action, other: Action, moment: Moment) -> list[Mismatch[Formula]]:
    """The conditions of `action` at this moment that `other` does not have."""
    return _mismatches(*(_forms(each, each.conditions[moment]) for each in (action, other)))


def extra_effects(action: Action, other: Action, moment: Moment) -> list[Mismatch[Effect]]:
    """The effects of `action` at this moment that `other` does not have."""
    return _mismatches(*(_forms(each, each.effects[moment]) for each in (action, other)))


def comparable(action: Action, other: Action) -> bool:
    """Whether two actions are alike enough for their parts to be matched."""
    return len(action.parameters) == len(other.parameters) and action.durative == other.durative


def outline(action: Action) -> dict[str, Hashable]:
    """An action's `definition`, `duration`, `conditions` and `effects`, each in normal form."""
    names = _numbered(action.parameters)
    return {
        "definition": (_types(action.parameters), action.durative),
        "duration": frozenset((moment, _form(bound, names)) for moment, bound in action.duration),
        "conditions": tuple(frozenset(_forms(action, part)) for part in action.conditions),
        "effects": tuple(frozenset(_forms(action, part)) for part in action.effects),
    }


def differing_parts(action: Action, other: Action | None) -> list[str]:
    """The names of the parts in which two definitions of an action differ."""
    if action is other:
        return []
    if other is None or not comparable(action, other):
        return ["definition"]
    mine, theirs = outline(action), outline(other)
    return [part for part in mine if mine[part] != theirs[part]]
