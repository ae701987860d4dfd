"""Searching a framework of many components a few at a time, from upstream down."""

from __future__ import annotations

import numpy as np

from pdgp.abstract import Graph, Ints, Mask
from pdgp.solving.asp.program import ConflictLimitError
from pdgp.solving.asp.search import Search
from pdgp.solving.budget import Budget
from pdgp.solving.dung.grounded import downstream_of
from pdgp.solving.semantics import Query, Semantics

BATCH, _MOST_BATCHES, _MOST_BRANCHES = 120, 256, 500


def batches_of(graph: Graph) -> Ints | None:
    """Number runs of small components together, upstream first. None if one component dominates."""
    components = graph.components()
    if 2 * (sizes := np.bincount(components)).max() > graph.size:
        return None
    runs = (sizes.cumsum() - 1) // max(BATCH, len(components) // _MOST_BATCHES)
    batches: Ints = np.unique(runs[components], return_inverse=True)[1]
    return batches


def backtrack_over_batches(
    graph: Graph, batches: Ints, semantics: Semantics, query: Query | None, budget: Budget
) -> Mask | None:
    """A stable or preferred extension that meets the query, by trying each batch's in turn.

    It suits hard components, which have few extensions, and gives up if there are many. A choice
    matters downstream only by what it defeats or leaves undefeated there, so none is tried twice.
    """
    last, tried = int(batches.max()), set[tuple[int, bytes, bytes]]()

    def extended(members: Mask, batch: int) -> Mask | None:
        if batch > last:
            return members
        done, defeated = batches < batch, graph.image(members)
        lingering = graph.image(done & ~members & ~defeated)
        if (key := (batch, defeated[~done].tobytes(), lingering[~done].tobytes())) in tried:
            return None
        tried.add(key)
        if len(tried) > last + _MOST_BRANCHES:
            raise ConflictLimitError
        part = batches <= batch
        rest, left = downstream_of(graph.induced(part), done[part], members[part])
        for count, found in enumerate(Search(rest, semantics, budget).extensions()):
            chosen = members | graph.mask(part.nonzero()[0][left][found])
            fits = (
                not query
                or batches[query.argument] != batch
                or chosen[query.argument] == query.inside
            )
            if fits and (whole := extended(chosen, batch + 1)) is not None:
                return whole
            if count > _MOST_BRANCHES:
                raise ConflictLimitError
        return None

    return extended(graph.mask([]), 0)


def stable_in_batches(
    graph: Graph,
    batches: Ints,
    query: Query | None,
    budget: Budget,
    conflict_limit: int | None = None,
) -> Mask | None:
    """A stable extension, given batches of arguments that never attack an earlier batch.

    Each is settled in turn. One that cannot be is tried again with as many arguments again from
    those before it. If it fails with all of them, nothing later could have helped.
    """
    members, settled = graph.mask([]), list[int]()
    before = np.concatenate(([0], np.bincount(batches).cumsum()))
    for last in range(len(before) - 1):
        first = last
        while True:
            window = (first <= batches) & (batches <= last)
            found = _stable_within(
                graph,
                members & ~window,
                window,
                query,
                budget,
                conflict_limit if first < last else None,
            )
            if found is not None:
                break
            if not settled:
                return None
            goal = 2 * before[first] - before[last + 1]
            while settled and before[first] > goal:
                first = settled.pop()
        members = found
        settled.append(first)
    return members


def _stable_within(
    graph: Graph,
    members: Mask,
    window: Mask,
    query: Query | None,
    budget: Budget,
    conflict_limit: int | None,
) -> Mask | None:
    """Add to `members`, which lie upstream, so that all of `window` is in or defeated."""
    left = window & ~graph.image(members)
    if query and query.inside and window[query.argument] and not left[query.argument]:
        return None
    local = None
    if query and left[query.argument]:
        local = Query(int(left[: query.argument].sum()), query.inside)
    found = Search(graph.induced(left), Semantics.STABLE, budget).find(local, conflict_limit)
    return None if found is None else members | graph.mask(left.nonzero()[0][found])
