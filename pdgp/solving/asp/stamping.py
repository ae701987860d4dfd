"""Grounding an encoding once, for one argument or attack, and stamping out the result for all.

On large frameworks that is about ten times as fast as having clingo ground the whole. It is
right only for rules about one argument or attack at a time: see `Encoding.is_stampable`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from clingo import HeuristicType, Observer

from pdgp.abstract import Ints
from pdgp.solving.asp.program import GroundProgram, control
from pdgp.solving.budget import Budget


class Template(Observer):
    """An encoding's ground rules for one fact. `#external` marks what is defined elsewhere."""

    def __init__(self, encoding: str, facts: str) -> None:
        self._rules: list[tuple[bool, list[int], list[int]]] = []
        self._hints: list[tuple[int, HeuristicType, int, int, list[int]]] = []
        clingo = control(encoding, facts, observer=self)
        self.atoms = {str(atom.symbol): atom.literal for atom in clingo.symbolic_atoms}

    def rule(self, choice: bool, head: Sequence[int], body: Sequence[int]) -> None:
        self._rules.append((choice, list(head), list(body)))

    def heuristic(
        self, atom: int, type_: HeuristicType, bias: int, priority: int, condition: Sequence[int]
    ) -> None:
        self._hints.append((atom, type_, bias, priority, list(condition)))

    def mentions(self, atom: str) -> bool:
        """Whether any rule or heuristic uses this atom."""
        parts = [part for _, head, body in self._rules for part in (head, body)]
        parts += ([hinted, *condition] for hinted, *_, condition in self._hints)
        return any(self.atoms.get(atom, 0) in map(abs, part) for part in parts)

    def stamp(self, program: GroundProgram, literals: Mapping[str, Ints], budget: Budget) -> None:
        """Add a copy of the rules for each index, with `literals` in place of the atoms.

        Any other atom is a helper, and gets new literals.
        """
        count = len(next(iter(literals.values())))
        copies = defaultdict[int, Ints](lambda: program.fresh(count))
        copies |= {self.atoms[atom]: each for atom, each in literals.items() if atom in self.atoms}
        read = {*copies, *(abs(literal) for _, _, body in self._rules for literal in body)}

        def copied(part: list[int]) -> list[list[int]]:
            columns = [np.sign(literal) * copies[abs(literal)] for literal in part]
            rows: list[list[int]] = np.array(columns).reshape(len(part), count).T.tolist()
            return rows

        with program.control.backend() as backend:
            for choice, head, body in self._rules:
                if choice and not body:
                    choices = np.ravel([copies[atom] for atom in head])
                    backend.add_rule(choices.tolist(), choice=True)
                elif body or len(head) != 1 or head[0] in read:  # Else an idle fact, like arg(0).
                    for rule_copy in budget.checking(zip(copied(head), copied(body), strict=True)):
                        backend.add_rule(*rule_copy, choice)
            for atom, kind, bias, priority, condition in self._hints:
                hinted = zip(copies[atom].tolist(), copied(condition), strict=True)
                for each, its_condition in budget.checking(hinted):
                    backend.add_heuristic(each, kind, bias, priority, its_condition)


template = cache(Template)
