"""Reasoning by search alone, for any kind of framework.

Where a semantics asks for maximality, the encoding's heuristic proposes candidates and further
calls confirm or refute them (Dvořák, Järvisalo, Wallner and Woltran 2014).
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from pdgp.abstract import Framework, Graph, Ints, Mask
from pdgp.solving.asp.loading import Loaded, encodings_of, load
from pdgp.solving.asp.program import truths
from pdgp.solving.asp.shipped import encoding_path, is_edited
from pdgp.solving.budget import Budget
from pdgp.solving.semantics import Query, Semantics


class Search:
    """A `Reasoner` on one program. A graph is taken as a Dung framework."""

    def __init__(
        self, source: Graph | Framework, semantics: Semantics | Path, budget: Budget
    ) -> None:
        self.program, self.literals, self._measure = _loaded(source, semantics, budget)
        self.members = self.literals["in"]

    def exactly(self, members: Mask) -> Ints:
        return np.where(members, self.members, -self.members)

    def find(self, query: Query | None = None, conflict_limit: int | None = None) -> Mask | None:
        wanted = (
            None if query is None else self.members[[query.argument]] * (1 if query.inside else -1)
        )
        if self._measure is None:
            return self.program.solve(
                self.members, () if wanted is None else wanted, None, conflict_limit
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


def _loaded(source: Graph | Framework, semantics: Semantics | Path, budget: Budget) -> Loaded:
    if isinstance(semantics, Semantics) and not is_edited("solving"):
        return load(source, semantics, budget)
    # clingo's syntax trees take a while to import, and only a user's own rules need them.
    from pdgp.solving.asp.encodings import Encoding
    from pdgp.solving.asp.own_semantics import load_own

    assert isinstance(source, Framework), "only the shortcuts make graphs, and an edit drops them"
    files = (
        map(encoding_path, encodings_of(semantics))
        if isinstance(semantics, Semantics)
        else [semantics]
    )
    return load_own(source, Encoding(files), budget)
