"""Reasoning about extended and collective frameworks.

No grounded extension is taken out first: in an extended framework it need not lie within the
other extensions.
"""

from __future__ import annotations

from pdgp.abstract import ExtendedFramework, Framework, Mask
from pdgp.abstract.metalevel import flattened
from pdgp.errors import InputError
from pdgp.solving.effort import Effort
from pdgp.solving.search import Search
from pdgp.solving.semantics import Reasoner, Semantics, Unique
from pdgp.solving.sweeps import closure


def other_reasoner(framework: Framework, semantics: Semantics, effort: Effort) -> Reasoner:
    if semantics is Semantics.GROUNDED:
        return Unique(_grounded(framework, effort))
    if semantics is not Semantics.IDEAL:
        return Search(framework, semantics, effort)
    if isinstance(framework, ExtendedFramework):
        hint = "Modgil defines none; ask for the sceptically preferred arguments instead"
        raise InputError("extended frameworks have no ideal semantics", hint)
    sceptical = Search(framework, Semantics.PREFERRED, effort).sceptical()
    search = Search(framework, Semantics.PREFERRED, effort)
    ideal = search.greatest(search.members, -search.members[~sceptical])
    assert ideal is not None
    return Unique(ideal)


class Consequences:
    """What conflict-free sets of a framework defeat and defend."""

    def __init__(self, framework: Framework, effort: Effort) -> None:
        self._search = Search(framework, Semantics.CONFLICT_FREE, effort)

    def of(self, members: Mask, predicate: str) -> Mask:
        search = self._search
        found = search.program.solve(search.literals[predicate], search.exactly(members))
        assert found is not None
        return found


def _grounded(framework: Framework, effort: Effort) -> Mask:
    """Add what the set defends until nothing is new.

    The order of additions does not affect the limit (Modgil's fundamental lemma), so start from
    those that the flattened framework's linear sweep finds.
    """
    consequences = Consequences(framework, effort)
    members = closure(flattened(framework)).members[: framework.graph.size]
    while ((defended := consequences.of(members, "defended")) & ~members).any():
        members = members | defended
    return members
