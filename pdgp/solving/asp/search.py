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
    """A `Reasoner` that puts every question to one logic program.

    A graph is taken as a Dung framework. `_maximised` has the literals of which an extension must
    make a maximal set true: its members for preferred semantics, its range for semi-stable and
    stage. An extent is the set of those that a model makes true.
    """

    def __init__(
        self, source: Graph | Framework, semantics: Semantics | Path, budget: Budget
    ) -> None:
        self.program, self.literals, self._maximised = _loaded(source, semantics, budget)
        self.members = self.literals["in"]

    def exactly(self, members: Mask) -> Ints:
        """The assumptions under which the set is exactly `members`."""
        return np.where(members, self.members, -self.members)

    def find(self, query: Query | None = None, conflict_limit: int | None = None) -> Mask | None:
        wanted = self.members[:0]
        if query:
            wanted = self.members[[query.argument]] * (1 if query.inside else -1)
        if self._maximised is None:
            return self.program.solve(self.members, wanted, None, conflict_limit)
        return self._maximal_with(self._maximised, wanted if query else None)

    def maximal_within(self, allowed: Mask) -> Mask:
        """A maximal admissible subset of `allowed`. The semantics must be preferred."""
        # The encoding's heuristic makes the first model maximal under the assumptions.
        found = self.program.solve(self.members, -self.members[~allowed])
        assert found is not None
        return found

    def _maximal_with(self, maximised: Ints, wanted: Ints | None) -> Mask | None:
        """An extension in which one of `wanted` holds.

        The subsets of each extent that fails are excluded from the program for good.
        """
        # The encoding's heuristic makes each extent maximal, but only among the models that meet
        # `wanted`. So it is enlarged without that demand, and then checked against it again.
        while (extent := self.program.solve(maximised, (), wanted)) is not None:
            if wanted is not None:
                larger = self.program.solve(maximised, maximised[extent], maximised[~extent])
                extent = extent if larger is None else larger
            if wanted is None and maximised is self.members:
                return extent
            same_extent = np.where(extent, maximised, -maximised)
            if (found := self.program.solve(self.members, same_extent, wanted)) is not None:
                return found
            self.program.require(maximised[~extent])
        return None

    def extensions(self) -> Iterator[Mask]:
        maximised, program = self._maximised, self.program
        if maximised is None or maximised is self.members:
            for model in program.models(steered=maximised is not None):
                yield (found := truths(model, self.members))
                if maximised is not None:
                    # No subset of this extension can be another.
                    model.context.add_clause(maximised[~found].tolist())
            return
        # Several extensions may share one maximal extent, so all those of each are listed.
        while (extent := program.solve(maximised)) is not None:
            for model in program.models(np.where(extent, maximised, -maximised)):
                yield truths(model, self.members)
            program.require(maximised[~extent])

    def count(self) -> int:
        if self._maximised is None:
            return self.program.count()
        return sum(1 for _ in self.extensions())

    def credulous(self) -> Mask:
        return self._attainable(self.members)

    def sceptical(self) -> Mask:
        return ~self._attainable(-self.members)

    def _attainable(self, literals: Ints) -> Mask:
        """Which of these literals, one for each argument, hold in some extension."""
        seen = np.zeros(len(literals), np.bool_)
        if self._maximised is None:
            for _, _, settled in self.program.vary(literals, seek=True):
                seen[settled] = True
            return seen
        while (found := self._maximal_with(self._maximised, literals[~seen])) is not None:
            seen |= self.exactly(found) == literals
        return seen

    def verifies(self, members: Mask) -> bool:
        maximised = self.members[:0] if self._maximised is None else self._maximised
        extent = self.program.solve(maximised, self.exactly(members))
        if extent is None or self._maximised is None:
            return extent is not None
        return self.program.solve(maximised[:0], maximised[extent], maximised[~extent]) is None


def _loaded(source: Graph | Framework, semantics: Semantics | Path, budget: Budget) -> Loaded:
    if isinstance(semantics, Semantics) and not is_edited("solving"):
        return load(source, semantics, budget)
    # clingo's syntax trees take a while to import, and only a user's own rules need them.
    from pdgp.solving.asp.encodings import Encoding
    from pdgp.solving.asp.own_semantics import load_own

    assert isinstance(source, Framework), "only the shortcuts make graphs, and an edit drops them"
    if isinstance(semantics, Path):
        return load_own(source, Encoding([semantics]), budget)
    return load_own(source, Encoding(map(encoding_path, encodings_of(semantics))), budget)
