"""Reasoning by search alone, for any kind of framework.

Where a semantics asks for maximality, the encoding's heuristic proposes candidates and further
calls confirm or refute them (Dvořák, Järvisalo, Wallner and Woltran 2014).
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pdgp.abstract import Framework, Graph, Ints, Mask
from pdgp.solving.effort import Effort
from pdgp.solving.loading import load
from pdgp.solving.program import truths
from pdgp.solving.semantics import Query, Semantics

_ENCODINGS: dict[Semantics, tuple[tuple[str, ...], str | None]] = {
    # The files of `encodings/`, and the predicate whose extent must be maximal.
    Semantics.CONFLICT_FREE: (("conflict_free",), None),
    Semantics.ADMISSIBLE: (("admissible",), None),
    Semantics.COMPLETE: (("complete",), None),
    Semantics.STABLE: (("stable",), None),
    Semantics.PREFERRED: (("preferred",), "in"),
    Semantics.SEMI_STABLE: (("complete", "range"), "in_range"),
    Semantics.STAGE: (("conflict_free", "range"), "in_range"),
}


class Search:
    """A `Reasoner` on one program. A graph is taken as a Dung framework."""

    def __init__(self, source: Graph | Framework, semantics: Semantics, effort: Effort) -> None:
        encodings, maximised = _ENCODINGS[semantics]
        self.program, self.literals = load(source, encodings, effort)
        self.members = self.literals["in"]
        self._measure = self.literals[maximised] if maximised else None

    def exactly(self, members: Mask) -> Ints:
        return np.where(members, self.members, -self.members)

    def find(self, query: Query | None = None, patience: int | None = None) -> Mask | None:
        wanted = (
            None if query is None else self.members[[query.argument]] * (1 if query.inside else -1)
        )
        if self._measure is None:
            return self.program.solve(
                self.members, () if wanted is None else wanted, None, patience
            )
        return self._maximal_with(self._measure, wanted)

    def greatest(self, measure: Ints, assume: Ints, some: Ints | None = None) -> Mask | None:
        """A maximal extent of `measure` under these conditions, which the heuristic ensures."""
        return self.program.solve(measure, assume, some)

    def _maximal_with(self, measure: Ints, wanted: Ints | None) -> Mask | None:
        """An extension in which one of `wanted` holds. What it rules out stays ruled out."""
        nothing = measure[:0]
        while (extent := self.greatest(measure, nothing, wanted)) is not None:
            if wanted is not None:
                larger = self.greatest(measure, measure[extent], measure[~extent])
                extent = extent if larger is None else larger
            if wanted is None and measure is self.members:
                return extent
            found = self.program.solve(self.members, np.where(extent, measure, -measure), wanted)
            if found is not None:
                return found
            self.program.require(measure[~extent])
        return None

    def extensions(self) -> Iterator[Mask]:
        measure, program = self._measure, self.program
        if measure is None or measure is self.members:
            for model in program.models(steered=measure is not None):
                yield (found := truths(model, self.members))
                if measure is not None:
                    model.context.add_clause(measure[~found].tolist())
            return
        while (extent := self.greatest(measure, measure[:0])) is not None:
            for model in program.models(np.where(extent, measure, -measure)):
                yield truths(model, self.members)
            program.require(measure[~extent])

    def count(self) -> int:
        return self.program.count() if self._measure is None else sum(1 for _ in self.extensions())

    def credulous(self) -> Mask:
        return self._attainable(self.members)

    def sceptical(self) -> Mask:
        return ~self._attainable(-self.members)

    def _attainable(self, literals: Ints) -> Mask:
        """Which of these literals, one for each argument, hold in some extension."""
        seen = np.zeros(len(literals), np.bool_)
        if self._measure is None:
            for _, _, settled in self.program.vary(literals, seek=True):
                seen[settled] = True
            return seen
        while (found := self._maximal_with(self._measure, literals[~seen])) is not None:
            seen |= self.exactly(found) == literals
        return seen

    def verifies(self, members: Mask) -> bool:
        measure = self.members[:0] if self._measure is None else self._measure
        extent = self.program.solve(measure, self.exactly(members))
        if extent is None or self._measure is None:
            return extent is not None
        return self.program.solve(measure[:0], measure[extent], measure[~extent]) is None
