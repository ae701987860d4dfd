"""Finding a single extension of a Dung framework, with as little search as will do.

Each function takes a framework whose grounded extension has already been taken out.
"""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from pdgp.abstract import Graph, Ints, Mask
from pdgp.solving.asp.program import ConflictLimitError
from pdgp.solving.asp.search import Search
from pdgp.solving.budget import Budget
from pdgp.solving.dung.components import (
    BATCH,
    backtrack_over_batches,
    batches_of,
    stable_in_batches,
)
from pdgp.solving.dung.grounded import defence, downstream_of, greedy_labelling
from pdgp.solving.semantics import Query, Semantics

_NEIGHBOURHOODS = (100, 1_000)
_FEW_CONFLICTS, _MANY_CONFLICTS = 500, 10_000


def admissible_with(graph: Graph, argument: int, budget: Budget) -> Mask | None:
    """An admissible set that holds `argument`. Only its ancestors matter."""
    with suppress(ConflictLimitError):
        return _nearby(graph, argument, budget)
    ancestors = graph.mask(graph.reverse.reachable(argument))
    query = Query(int(ancestors[:argument].sum()), True)
    found = _admissible(graph.induced(ancestors), query, budget)
    return None if found is None else graph.mask(ancestors.nonzero()[0][found])


def _admissible(graph: Graph, query: Query, budget: Budget) -> Mask | None:
    search = Search(graph, Semantics.ADMISSIBLE, budget)
    if graph.size > 4 * BATCH:
        with suppress(ConflictLimitError):
            return search.find(query, _MANY_CONFLICTS + graph.size)
        if (batches := batches_of(graph)) is not None:
            with suppress(ConflictLimitError):
                return backtrack_over_batches(graph, batches, Semantics.PREFERRED, query, budget)
    return search.find(query)


def _nearby(graph: Graph, argument: int, budget: Budget) -> Mask | None:
    """Decide `admissible_with` from a small part of a large graph, or give up.

    The arguments on that part's rim are first barred, which can only make a set harder to find,
    and then made answerable by all that they attack, which can only make it easier.
    """
    for size in _NEIGHBOURHOODS:
        if graph.size < 20 * size:
            break
        inner = graph.mask(graph.reverse.reachable(argument, size))
        part = inner | graph.reverse.image(inner)
        if part.sum() > graph.size / 4:
            break
        local, rim = graph.induced(part), ~inner[part]
        query, outer = Query(int(part[:argument].sum()), True), rim.nonzero()[0]
        harder = local.with_more(outer, outer)
        found = Search(harder, Semantics.ADMISSIBLE, budget).find(query, _FEW_CONFLICTS)
        if found is not None:
            return graph.mask(part.nonzero()[0][found])
        inward = local.with_edges(~rim[local.targets])
        from_rim = inward.with_edges(rim[inward.sources])
        easier = inward.with_more(from_rim.targets, from_rim.sources)
        if Search(easier, Semantics.ADMISSIBLE, budget).find(query, _FEW_CONFLICTS) is None:
            return None
    raise ConflictLimitError


def stable(graph: Graph, query: Query | None, budget: Budget) -> Mask | None:
    """A stable extension that meets the query. A greedy guess is tried before a full search."""
    with suppress(ConflictLimitError):
        start = None
        if query:
            wanted = (
                [query.argument] if query.inside else graph.reverse.successors(query.argument)[:4]
            )
            starts = (_nearby(graph, int(each), budget) for each in wanted)
            start = next((found for found in starts if found is not None), None)
            if start is None and (
                query.inside or len(wanted) == len(graph.reverse.successors(query.argument))
            ):
                return None
        if not query or start is not None:
            guess = greedy_labelling(graph, start)
            if 2 * guess.undecided.sum() < graph.size:
                part = _quick_stable(graph.induced(guess.undecided), budget)
                if part is not None:
                    return guess.merged(part)
    search = Search(graph, Semantics.STABLE, budget)
    with suppress(ConflictLimitError):
        return search.find(query, _FEW_CONFLICTS + graph.size // 4)
    if (batches := batches_of(graph)) is None:
        return search.find(query)
    with suppress(ConflictLimitError):
        return stable_in_batches(graph, batches, query, budget, 3 * _MANY_CONFLICTS)
    with suppress(ConflictLimitError):
        return backtrack_over_batches(graph, batches, Semantics.STABLE, query, budget)
    return stable_in_batches(graph, batches, query, budget)


def _quick_stable(graph: Graph, budget: Budget) -> Mask | None:
    """A stable extension, if one is easily found."""
    if not graph.size:
        return graph.mask([])
    with suppress(ConflictLimitError):
        return Search(graph, Semantics.STABLE, budget).find(
            conflict_limit=_FEW_CONFLICTS + graph.size
        )
    return None


def preferred(
    graph: Graph, budget: Budget, admissible: Mask | None = None, *, split: bool = True
) -> Mask:
    """A preferred extension that includes an admissible set. A stable one is easiest to find."""
    guess = greedy_labelling(graph, admissible)
    rest = graph.induced(guess.undecided)
    part = _quick_stable(rest, budget)
    if part is None and split and rest.size > BATCH:
        part = _by_components(rest, rest.components(), budget)
    elif part is None:
        part = Search(rest, Semantics.PREFERRED, budget).find()
    assert part is not None
    return guess.merged(part)


def _by_components(graph: Graph, components: Ints, budget: Budget) -> Mask:
    """Settle the upstream half of the components, then the rest (Baroni et al. 2005)."""
    if graph.size <= BATCH or components.min() == components.max():
        return preferred(graph, budget, split=False)
    upstream = components < max(components.min() + 1, np.median(components))
    first = _by_components(graph.induced(upstream), components[upstream], budget)
    members = graph.mask(upstream.nonzero()[0][first])
    rest, left = downstream_of(graph, upstream, members)
    members[left] = _by_components(rest, components[left], budget)
    return members


def preferred_without(graph: Graph, argument: int, budget: Budget) -> Mask | None:
    """A preferred extension without `argument`. Only its ancestors decide if there is one."""
    ancestors = graph.mask(graph.reverse.reachable(argument))
    part, position = graph.induced(ancestors), int(ancestors[:argument].sum())
    found: Mask | None = preferred(part, budget)
    if found is not None and found[position]:
        found = _rival(part, position, found, budget)
    if found is None:
        return None
    members = graph.mask(ancestors.nonzero()[0][found])
    rest, left = downstream_of(graph, ancestors, members)
    members[left] = preferred(rest, budget)
    return members


def _rival(graph: Graph, argument: int, holding: Mask | None, budget: Budget) -> Mask | None:
    """A preferred extension without `argument`, given an admissible set `holding` it.

    Two admissible sets that do not conflict can be joined, so such an extension must attack
    every admissible set that holds the argument. Collect these until it cannot, or one is found.
    """
    with suppress(ConflictLimitError):
        for attacker in graph.reverse.successors(argument)[:4].tolist():
            if (found := _nearby(graph, attacker, budget)) is not None:
                return preferred(graph, budget, found)
    search = Search(graph, Semantics.ADMISSIBLE, budget)
    members, program = search.members, search.program
    while holding is not None:
        program.require(search.literals["defeated"][defence(graph, holding, argument)])
        if (candidate := program.solve(members, [-members[argument]])) is None:
            return None
        holding = program.solve(members, [members[argument], *members[candidate]])
    assert candidate is not None
    return preferred(graph, budget, candidate)
