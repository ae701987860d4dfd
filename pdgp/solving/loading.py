"""Putting a framework and the encoding of a semantics into a program.

Each semantics is written over `defeated/1` and `defended/1`, one argument at a time. For
extended and collective frameworks another encoding defines those two, and clingo grounds the
whole. For Dung frameworks, which may be huge, clingo grounds the semantics for a single argument
and the resulting rules are stamped out for all of them; that is about ten times as fast.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from clingo import Backend, HeuristicType, Observer

from pdgp.abstract import CollectiveFramework, ExtendedFramework, Framework, Graph, Ints
from pdgp.solving.effort import Effort
from pdgp.solving.program import Program, control

_PREDICATES = ("in", "defeated", "defended", "in_range")


class Loaded(NamedTuple):
    """A program and, for each predicate that it has, the literal of every argument."""

    program: Program
    literals: dict[str, Ints]


class _Template(Observer):
    """The ground rules of some encodings for one argument."""

    def __init__(self, encodings: tuple[str, ...]) -> None:
        self.rules: list[tuple[bool, list[int], list[int]]] = []
        self.hints: list[tuple[int, HeuristicType, int, int]] = []
        facts = "arg(0). #external defeated(0). #external defended(0)."
        clingo = control(encodings, facts, observer=self)
        self.atoms = {atom.symbol.name: atom.literal for atom in clingo.symbolic_atoms}
        self.rules.remove((False, [self.atoms.pop("arg")], []))

    def rule(self, choice: bool, head: Sequence[int], body: Sequence[int]) -> None:
        self.rules.append((choice, list(head), list(body)))

    def heuristic(
        self, atom: int, type_: HeuristicType, bias: int, priority: int, condition: Sequence[int]
    ) -> None:
        self.hints.append((atom, type_, bias, priority))

    def reads(self, predicate: str) -> bool:
        return any(self.atoms[predicate] in map(abs, body) for _, _, body in self.rules)


_template = cache(_Template)


def load(source: Graph | Framework, encodings: tuple[str, ...], effort: Effort) -> Loaded:
    if isinstance(source, Graph):
        return _stamped(source, _template(encodings), effort)
    relations, facts = _facts(source)
    program = Program(effort, (relations, *encodings), f"arg(0..{source.graph.size - 1}).{facts}")
    return Loaded(program, {name: program.atoms(name, source.graph.size) for name in _PREDICATES})


def _facts(framework: Framework) -> tuple[str, str]:
    """The encoding of this kind of framework, and its input. Arguments go by number."""
    number = framework.position
    if isinstance(framework, CollectiveFramework):
        attacks = [*(((a,), b) for a, b in framework.attacks), *framework.joint_attacks]
        return "collective", "".join(
            f"att({n},{number(target)})." + "".join(f"mem({n},{number(each)})." for each in group)
            for n, (group, target) in enumerate(attacks)
        )
    assert isinstance(framework, ExtendedFramework)
    facts = [f"att({source},{target})." for source, target in framework.graph]
    facts += [f"d({number(z)},{number(x)},{number(y)})." for z, x, y in framework.meta_attacks]
    return "extended", "".join(facts)


def _stamped(graph: Graph, template: _Template, effort: Effort) -> Loaded:
    program = Program(effort)
    used = [name for name in template.atoms if name != "defended" or template.reads(name)]
    literals = {name: program.fresh(graph.size) for name in used}
    spared = literals["defeated"]
    literals["defeated"] = -spared
    copies = {template.atoms[name]: each for name, each in literals.items()}

    def copied(part: list[int]) -> list[list[int]]:
        columns = [np.sign(literal) * copies[abs(literal)] for literal in part]
        rows: list[list[int]] = np.array(columns).reshape(len(part), graph.size).T.tolist()
        return rows

    with program.control.backend() as backend:
        for choice, head, body in template.rules:
            if choice and not body:
                backend.add_rule(
                    np.concatenate([copies[atom] for atom in head]).tolist(), choice=True
                )
                continue
            for each_head, each_body in zip(copied(head), copied(body), strict=True):
                backend.add_rule(each_head, each_body, choice)
            effort.check()
        _when_no_attacker(backend, graph, spared, literals["in"])
        if "defended" in literals:
            _when_no_attacker(backend, graph, literals["defended"], spared)
        for atom, kind, bias, priority in template.hints:
            for each in copies[atom].tolist():
                backend.add_heuristic(each, kind, bias, priority, [])
    return Loaded(program, literals)


def _when_no_attacker(backend: Backend, graph: Graph, heads: Ints, atoms: Ints) -> None:
    """Derive each argument's head when none of its attackers has its atom."""
    attackers = graph.reverse
    absent = (-atoms[attackers.targets]).tolist()
    for head, (start, stop) in zip(
        heads.tolist(), pairwise(attackers.starts.tolist()), strict=True
    ):
        backend.add_rule([head], absent[start:stop])
