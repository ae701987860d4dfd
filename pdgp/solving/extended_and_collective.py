"""Reasoning with no shortcuts: on extended and collective frameworks, or by users' own encodings.

No grounded extension is taken out first, as there it need not lie within the other extensions.
"""

from __future__ import annotations

from pathlib import Path

from pdgp.abstract import ExtendedFramework, Framework, Mask
from pdgp.abstract.metalevel import flattened
from pdgp.solving.asp.search import Search
from pdgp.solving.budget import Budget
from pdgp.solving.dung.grounded import grounded_labelling
from pdgp.solving.semantics import Reasoner, Semantics, Unique
from pdgp.support.errors import InputError


def generalised_reasoner(
    framework: Framework, semantics: Semantics | Path, budget: Budget
) -> Reasoner:
    """The reasoner for any framework that `dung_reasoner` cannot take."""
    if semantics is Semantics.GROUNDED:
        return Unique(_grounded(framework, budget))
    if semantics is not Semantics.IDEAL:
        return Search(framework, semantics, budget)
    if isinstance(framework, ExtendedFramework):
        hint = "Modgil defines none; ask for the sceptically preferred arguments instead"
        raise InputError("extended frameworks have no ideal semantics", hint)
    # The ideal extension is the largest admissible set that every preferred extension includes.
    sceptical = Search(framework, Semantics.PREFERRED, budget).sceptical()
    return Unique(Search(framework, Semantics.PREFERRED, budget).maximal_within(sceptical))


class Consequences:
    """What conflict-free sets of a framework defeat and defend."""

    def __init__(self, framework: Framework, budget: Budget) -> None:
        self._search = Search(framework, Semantics.CONFLICT_FREE, budget)

    def of(self, members: Mask, predicate: str) -> Mask:
        """The arguments that `members` make `defeated` or `defended`, as `predicate` says."""
        search = self._search
        found = search.program.solve(search.literals[predicate], search.exactly(members))
        assert found is not None
        return found


def _grounded(framework: Framework, budget: Budget) -> Mask:
    """Add what the set defends until nothing is new.

    The order of additions does not affect the limit (Modgil's fundamental lemma), so start from
    the grounded labelling of the flattened framework, which takes linear time.
    """
    consequences = Consequences(framework, budget)
    members = grounded_labelling(flattened(framework)).members[: framework.graph.size]
    while ((defended := consequences.of(members, "defended")) & ~members).any():
        members = members | defended
    return members
