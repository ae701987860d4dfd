"""Grounding an encoding once, for one argument or attack, and stamping out the result for all.

On large frameworks that is about ten times as fast as having clingo ground the whole.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from clingo import Backend, HeuristicType, Observer

from pdgp.abstract import Ints
from pdgp.solving.effort import Effort
from pdgp.solving.program import control


class Template(Observer):
    """Some encodings' ground rules for one fact. `#external` marks what is defined elsewhere."""

    def __init__(self, encodings: tuple[str, ...], facts: str) -> None:
        self._rules: list[tuple[bool, list[int], list[int]]] = []
        self._hints: list[tuple[int, HeuristicType, int, int]] = []
        clingo = control(encodings, facts, observer=self)
        atoms = clingo.symbolic_atoms  # Valid only while `clingo` is alive.
        self.atoms = {str(atom.symbol): atom.literal for atom in atoms if not atom.is_fact}
        self._rules = [(choice, head, body) for choice, head, body in self._rules if choice or body]

    def rule(self, choice: bool, head: Sequence[int], body: Sequence[int]) -> None:
        self._rules.append((choice, list(head), list(body)))

    def heuristic(
        self, atom: int, type_: HeuristicType, bias: int, priority: int, condition: Sequence[int]
    ) -> None:
        self._hints.append((atom, type_, bias, priority))

    def reads(self, atom: str) -> bool:
        return any(self.atoms[atom] in map(abs, body) for _, _, body in self._rules)

    def stamp(self, backend: Backend, literals: Mapping[str, Ints], effort: Effort) -> None:
        """Add a copy of the rules for each index, with `literals` in place of the atoms."""
        copies = {self.atoms[atom]: each for atom, each in literals.items()}
        count = len(next(iter(literals.values())))

        def copied(part: list[int]) -> list[list[int]]:
            columns = [np.sign(literal) * copies[abs(literal)] for literal in part]
            rows: list[list[int]] = np.array(columns).reshape(len(part), count).T.tolist()
            return rows

        for choice, head, body in self._rules:
            if not body:
                backend.add_rule(np.ravel([copies[atom] for atom in head]).tolist(), choice=True)
                continue
            for each_head, each_body in effort.checking(
                zip(copied(head), copied(body), strict=True)
            ):
                backend.add_rule(each_head, each_body, choice)
        for atom, kind, bias, priority in self._hints:
            for each in effort.checking(copies[atom].tolist()):
                backend.add_heuristic(each, kind, bias, priority, [])


template = cache(Template)
