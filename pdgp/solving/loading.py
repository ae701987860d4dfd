"""Putting a framework and the encoding of a semantics into a program.

Each semantics is written over `defeated/1` and `defended/1`, one argument at a time. For
extended and collective frameworks another encoding defines those two, and clingo grounds the
whole. For Dung frameworks, which may be huge, the semantics is stamped out from a template, and
those two predicates take one rule for each argument.
"""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

from clingo import Backend

from pdgp.abstract import CollectiveFramework, ExtendedFramework, Framework, Graph, Ints
from pdgp.abstract.metalevel import attacks_of
from pdgp.solving.effort import Effort
from pdgp.solving.program import Program
from pdgp.solving.templates import template

_PREDICATES = ("in", "defeated", "defended", "in_range")


class Loaded(NamedTuple):
    """A program and, for each predicate that it has, the literal of every argument."""

    program: Program
    literals: dict[str, Ints]


def load(source: Graph | Framework, encodings: tuple[str, ...], effort: Effort) -> Loaded:
    if isinstance(source, Graph):
        return _stamped(source, encodings, effort)
    relations, facts = _facts(source)
    program = Program(effort, (relations, *encodings), f"arg(0..{source.graph.size - 1}).{facts}")
    return Loaded(program, {name: program.atoms(name, source.graph.size) for name in _PREDICATES})


def _facts(framework: Framework) -> tuple[str, str]:
    """The encoding of this kind of framework, and its input. Arguments go by number."""
    number = framework.position
    if isinstance(framework, CollectiveFramework):
        return "collective", "".join(
            f"att({n},{number(target)})." + "".join(f"mem({n},{number(each)})." for each in group)
            for n, (group, target, _) in enumerate(attacks_of(framework))
        )
    assert isinstance(framework, ExtendedFramework)
    facts = [f"att({source},{target})." for source, target in framework.graph]
    facts += [f"d({number(z)},{number(x)},{number(y)})." for z, x, y in framework.meta_attacks]
    return "extended", "".join(facts)


def _stamped(graph: Graph, encodings: tuple[str, ...], effort: Effort) -> Loaded:
    rules = template(encodings, "arg(0). #external defeated(0). #external defended(0).")
    program = Program(effort)
    used = [name for name in _PREDICATES if f"{name}(0)" in rules.atoms]
    if not rules.reads("defended(0)"):
        used.remove("defended")
    literals = {name: program.fresh(graph.size) for name in used}
    spared = literals["defeated"]
    literals["defeated"] = -spared
    with program.control.backend() as backend:
        rules.stamp(backend, {f"{name}(0)": each for name, each in literals.items()}, effort)
        _when_no_attacker(backend, graph, spared, literals["in"], effort)
        if "defended" in literals:
            _when_no_attacker(backend, graph, literals["defended"], spared, effort)
    return Loaded(program, literals)


def _when_no_attacker(
    backend: Backend, graph: Graph, heads: Ints, atoms: Ints, effort: Effort
) -> None:
    """Derive each argument's head when none of its attackers has its atom."""
    attackers = graph.reverse
    absent = (-atoms[attackers.targets]).tolist()
    spans = zip(heads.tolist(), pairwise(attackers.starts.tolist()), strict=True)
    for head, (start, stop) in effort.checking(spans):
        backend.add_rule([head], absent[start:stop])
