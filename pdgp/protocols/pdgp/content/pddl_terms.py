"""Converting between the terms of a dialogue and the atoms and steps of PDDL."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from pdgp.dialogue.terms import Term
from pdgp.planning.pddl.formulas import Formula, Literal, Value
from pdgp.planning.pddl.plans import Plan, Step
from pdgp.planning.pddl.tasks import TimedLiteral
from pdgp.support.atoms import Atom
from pdgp.support.errors import InputError
from pdgp.support.numbers import Quantity, Time, quantity_of, show, time_of


class Names:
    """Reads terms as PDDL. A bare number such as 2 names `zone2`, if no other object fits."""

    def __init__(self, objects: Iterable[str] = ()) -> None:
        objects = set(objects)
        numbered: dict[str, list[str]] = {}
        for name in objects:
            if found := re.fullmatch(r"[^\W\d]+-?([0-9]+)", name):
                numbered.setdefault(found[1], []).append(name)
        self._aliases = {
            n: names[0] for n, names in numbered.items() if len(names) == 1 and n not in objects
        }

    def atom(self, term: Term) -> Atom:
        things = ((str(each) if each.arguments else each.name).lower() for each in term.arguments)
        return (term.name.lower(), *(self._aliases.get(thing, thing) for thing in things))

    def literal(self, term: Term) -> Literal:
        positive = True
        while term.name.lower() == "not" and len(term.arguments) == 1:
            term, positive = term.arguments[0], not positive
        return Literal(self.atom(term), positive)

    def step(self, term: Term) -> Step:
        """The step that a term names. A last argument `d(3)` is a duration, as in the thesis."""
        atom, duration = self.atom(term), term.duration
        if found := re.fullmatch(r"d\(([0-9]{1,18}(?:\.[0-9]{1,18})?)\)", atom[-1]):
            atom, duration = atom[:-1], Time(found[1])
        return Step(atom, term.start or Time(0), duration)

    def plan(self, terms: Sequence[Term]) -> Plan:
        """The plan of these steps. If none has a start, they follow one another in order."""
        steps = tuple(map(self.step, terms))
        if not terms or any(term.start is not None for term in terms):
            return Plan(steps)
        return Plan(tuple(replace(s, start=Time(n)) for n, s in enumerate(steps, 1)), timed=False)


def amount_in(term: Term) -> Quantity:
    if term.arguments or not re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", term.name):
        raise InputError(f"{term} is not a number", "expected one such as 40 or 2.5")
    return quantity_of(time_of(term.name))


def atom_term(atom: Atom) -> Term:
    return Term(atom[0], tuple(map(Term, atom[1:])))


def step_term(step: Step) -> Term:
    return Term(step.call[0], tuple(map(Term, step.call[1:])), step.start, step.duration)


def step_terms(plan: Plan) -> list[Term]:
    """A plan's steps as terms, with only the times that the plan states."""
    terms = map(step_term, plan.steps)
    return list(terms) if plan.timed else [replace(term, start=None) for term in terms]


def fact_term(atom: Atom, value: Value) -> Term:
    if value is None:
        return Term("not", (atom_term(atom),))
    return atom_term(atom) if value is True else Term("=", (atom_term(atom), Term(show(value))))


def formula_term(formula: Formula) -> Term:
    """A formula as a term. Anything more than a literal is given as quoted PDDL."""
    if isinstance(formula, Literal):
        return fact_term(formula.atom, formula.positive or None)
    return Term(str(formula))


def timed_term(change: TimedLiteral) -> Term:
    term = fact_term(change.literal.atom, change.value)
    return Term(term.name, term.arguments, change.time)
