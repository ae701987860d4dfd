"""Reasoning about Dung frameworks: take out the grounded extension, then search what is left.

Every complete extension includes the grounded one (Dung 1995), so only the arguments that it leaves
undecided, the core, need a search. clingo is imported only if there are any.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, cached_property
from math import prod
from typing import TYPE_CHECKING

import numpy as np

from pdgp.abstract import Graph, Mask
from pdgp.solving.budget import Budget
from pdgp.solving.dung.grounded import PartialLabelling, greedy_labelling, grounded_labelling
from pdgp.solving.semantics import Query, Reasoner, Semantics, Unique

if TYPE_CHECKING:
    from pdgp.solving.asp.search import Search


def dung_reasoner(graph: Graph, semantics: Semantics, budget: Budget) -> Reasoner:
    """The reasoner for a Dung framework, after the reductions that its semantics allows."""
    if semantics is Semantics.GROUNDED:
        return Unique(grounded_labelling(graph).members)
    reduced = _Reduced(graph, semantics, budget)
    if not reduced.core.size:
        # With nothing undecided, the grounded extension is stable and the only complete one.
        return Unique(reduced.grounded.members)
    if semantics is Semantics.IDEAL:
        return Unique(reduced.grounded.merged(_ideal(reduced.core, budget)[0]))
    if semantics in (Semantics.SEMI_STABLE, Semantics.STAGE):
        # If there is a stable extension, these two semantics are the stable one.
        stable = dung_reasoner(graph, Semantics.STABLE, budget)
        return reduced if stable.find() is None else stable
    return reduced


def _search(graph: Graph, semantics: Semantics, budget: Budget) -> Search:
    from pdgp.solving.asp.search import Search

    return Search(graph, semantics, budget)


def _ideal(graph: Graph, budget: Budget) -> tuple[Mask, Mask]:
    """The ideal extension, and the arguments that an admissible set holds and none attacks.

    The first is the largest admissible subset of the second (Dunne 2009).
    """
    credulous = _search(graph, Semantics.ADMISSIBLE, budget).credulous()
    unopposed = credulous & ~graph.image(credulous)
    return _search(graph, Semantics.PREFERRED, budget).maximal_within(unopposed), unopposed


class _Reduced:
    """A reasoner that searches only the `core`, and adds the grounded extension to its answers."""

    def __init__(self, graph: Graph, semantics: Semantics, budget: Budget) -> None:
        self._graph = graph
        self._semantics = semantics
        self._budget = budget
        # Sets under these three semantics need not include the grounded extension.
        whole = semantics in (Semantics.CONFLICT_FREE, Semantics.ADMISSIBLE, Semantics.STAGE)
        unlabelled = PartialLabelling(graph.mask([]), ~graph.mask([]))
        self.grounded = unlabelled if whole else grounded_labelling(graph)
        self.core = graph.induced(self.grounded.undecided)

    @cached_property
    def _search(self) -> Search:
        return _search(self.core, self._semantics, self._budget)

    def find(self, query: Query | None = None) -> Mask | None:
        if query and not self.grounded.undecided[query.argument]:
            return self.find() if self.grounded.members[query.argument] == query.inside else None
        found = self._find_in_core(query and query.within(self.grounded.undecided))
        return None if found is None else self.grounded.merged(found)

    def _find_in_core(self, query: Query | None) -> Mask | None:
        core, semantics, budget = self.core, self._semantics, self._budget
        holding = query is not None and query.inside
        # The empty set is complete here, as the core's grounded extension is empty.
        allows_empty = (Semantics.CONFLICT_FREE, Semantics.ADMISSIBLE, Semantics.COMPLETE)
        if semantics in allows_empty and not holding:
            return core.mask([])
        if semantics is Semantics.STABLE and query is None:
            guess = greedy_labelling(core)  # Tried here too, as success avoids importing clingo.
            if not guess.undecided.any():
                return guess.members

        from pdgp.solving.dung import witnesses

        if semantics is Semantics.STABLE:
            return witnesses.stable(core, query, budget)
        if semantics not in (Semantics.ADMISSIBLE, Semantics.COMPLETE, Semantics.PREFERRED):
            return self._search.find(query)
        if query is None:
            return witnesses.preferred(core, budget)
        if not holding:
            return witnesses.preferred_without(core, query.argument, budget)
        # Every admissible set extends to a preferred extension, which is complete (Dung 1995). So
        # credulous acceptance is the same under all three, and admissible sets are the easiest to
        # find.
        found = witnesses.admissible_with(core, query.argument, budget)
        if found is None or semantics is Semantics.ADMISSIBLE:
            return found
        if semantics is Semantics.COMPLETE:
            return grounded_labelling(core, found).members
        return witnesses.preferred(core, budget, found)

    def extensions(self) -> Iterator[Mask]:
        return map(self.grounded.merged, self._search.extensions())

    def count(self) -> int:
        """Multiply the counts of the weakly connected components, counting equal ones only once."""

        @cache
        def count_part(size: int, edges: bytes) -> int:
            part = Graph.of_pairs(size, np.frombuffer(edges, np.int64))
            return _search(part, self._semantics, self._budget).count()

        return prod(count_part(size, edges.tobytes()) for size, edges in self.core.parts())

    def credulous(self) -> Mask:
        # Admissible sets hold the same arguments as these extensions do, and are easier to find.
        via_admissible = self._semantics in (Semantics.COMPLETE, Semantics.PREFERRED)
        search = (
            _search(self.core, Semantics.ADMISSIBLE, self._budget)
            if via_admissible
            else self._search
        )
        found = search.credulous()
        # A stable extension of the core cannot be empty, so this means that there is none.
        no_extension = self._semantics is Semantics.STABLE and not found.any()
        return self._graph.mask([]) if no_extension else self.grounded.merged(found)

    def sceptical(self) -> Mask:
        if self._semantics is Semantics.PREFERRED:
            return self.grounded.merged(self._in_all_preferred())
        # The grounded extension is the least complete one.
        if self._semantics is Semantics.COMPLETE:
            return self.grounded.members
        found = self._search.sceptical()
        # The core has attacks, so all of it is accepted only if it has no extension.
        no_extension = self._semantics is Semantics.STABLE and found.all()
        return ~self._graph.mask([]) if no_extension else self.grounded.merged(found)

    def _in_all_preferred(self) -> Mask:
        """The core's sceptically preferred arguments.

        They include the ideal extension, and no admissible set attacks them. Only the arguments
        between those bounds are queried, and each counterexample rules out all that it omits.
        """
        ideal, candidates = _ideal(self.core, self._budget)
        for argument in (candidates & ~ideal).nonzero()[0].tolist():
            if candidates[argument]:
                counterexample = self._find_in_core(Query(argument, inside=False))
                if counterexample is not None:
                    candidates &= counterexample
        return candidates

    def verifies(self, members: Mask) -> bool:
        part = members[self.grounded.undecided]
        return bool((self.grounded.merged(part) == members).all()) and self._search.verifies(part)
