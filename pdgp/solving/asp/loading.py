"""Putting a framework and the encoding of a semantics into a program.

Each shipped semantics is written over `defeated/1` and `defended/1`, one argument at a time. For
extended and collective frameworks another encoding defines those two, and clingo grounds the
whole. For Dung frameworks, which may be huge, the semantics is stamped out from a template, and
those two predicates take one rule for each argument.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from clingo import Backend

from pdgp.abstract import CollectiveFramework, ExtendedFramework, Framework, Graph, Ints
from pdgp.abstract.metalevel import attacks_of
from pdgp.solving.asp.program import GroundProgram, including
from pdgp.solving.asp.stamping import template
from pdgp.solving.budget import Budget
from pdgp.solving.semantics import Semantics

_ENCODINGS: dict[Semantics, tuple[tuple[str, ...], str | None]] = {
    # The files of `encodings/solving/`, and the predicate that their #heuristic makes maximal.
    Semantics.CONFLICT_FREE: (("conflict_free",), None),
    Semantics.ADMISSIBLE: (("admissible",), None),
    Semantics.COMPLETE: (("complete",), None),
    Semantics.STABLE: (("stable",), None),
    Semantics.PREFERRED: (("preferred",), "in"),
    Semantics.SEMI_STABLE: (("complete", "range"), "in_range"),
    Semantics.STAGE: (("conflict_free", "range"), "in_range"),
}
RELATIONS = {"dung": "dung", "eaf": "extended", "setaf": "collective"}
"""For each kind of framework, the file that defines `defeated/1` and `defended/1`."""


class Loaded(NamedTuple):
    """A program and, for some of its predicates, the literal of every argument."""

    program: GroundProgram
    literals: dict[str, Ints]
    maximised: Ints | None = None
    """The literals of which an extension must make a maximal set true."""


def encodings_of(semantics: Semantics) -> list[str]:
    return [f"solving/{name}" for name in _ENCODINGS[semantics][0]]


def load(source: Graph | Framework, semantics: Semantics, budget: Budget) -> Loaded:
    """Load a framework with a shipped semantics. A graph is taken as a Dung framework."""
    encoding, maximised = including(*encodings_of(semantics)), _ENCODINGS[semantics][1]
    wanted = ["in", "defeated", "defended", *filter(None, [maximised])]
    if isinstance(source, Graph):
        program, literals = stamped(source, encoding, wanted, budget)
    else:
        size = source.graph.size
        encoding += including(f"solving/{RELATIONS[source.kind]}")
        program = GroundProgram(budget, encoding, facts_of(source, range(size)))
        literals = {name: program.atoms(name, size) for name in wanted}
    return Loaded(program, literals, literals[maximised] if maximised else None)


def facts_of(framework: Framework, terms: Sequence[object]) -> str:
    """A framework in ASPARTIX's predicates, with these terms for its arguments."""

    def term(name: str) -> object:
        return terms[framework.position(name)]

    facts = [f"arg({each})." for each in terms]
    if isinstance(framework, CollectiveFramework):
        for n, (group, target, _) in enumerate(attacks_of(framework)):
            facts += [f"att({n},{term(target)}).", *(f"mem({n},{term(each)})." for each in group)]
        return "".join(facts)
    facts += [f"att({terms[source]},{terms[target]})." for source, target in framework.graph]
    if isinstance(framework, ExtendedFramework):
        facts += [f"d({term(z)},{term(x)},{term(y)})." for z, x, y in framework.meta_attacks]
    return "".join(facts)


def stamped(
    graph: Graph, encoding: str, wanted: Iterable[str], budget: Budget
) -> tuple[GroundProgram, dict[str, Ints]]:
    """Stamp an encoding out for a Dung framework, giving the literals of `wanted` predicates."""
    rules = template(encoding, "arg(0). #external defeated(0). #external defended(0).")
    program = GroundProgram(budget)
    used = (name for name in wanted if name != "defended" or rules.mentions("defended(0)"))
    literals = {name: program.fresh(graph.size) for name in dict.fromkeys(used)}
    # To be undefeated is to have no attacker in the set. That takes one rule for each argument,
    # where to be defeated would take one for each attack.
    undefeated = literals["defeated"]
    literals["defeated"] = -undefeated
    rules.stamp(program, {f"{name}(0)": each for name, each in literals.items()}, budget)
    with program.control.backend() as backend:
        _when_no_attacker(backend, graph, undefeated, literals["in"], budget)
        if "defended" in literals:
            _when_no_attacker(backend, graph, literals["defended"], undefeated, budget)
    return program, literals


def _when_no_attacker(
    backend: Backend, graph: Graph, heads: Ints, atoms: Ints, budget: Budget
) -> None:
    """Derive each argument's head when none of its attackers has its atom."""
    attackers = graph.reverse
    absent = (-atoms[attackers.targets]).tolist()
    spans = zip(heads.tolist(), pairwise(attackers.starts.tolist()), strict=True)
    for head, (start, stop) in budget.checking(spans):
        backend.add_rule([head], absent[start:stop])
