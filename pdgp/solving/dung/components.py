"""Searching a framework a few strongly connected components at a time, from upstream down.

A component is upstream of those that it attacks. Stable and preferred semantics are SCC-recursive
(Baroni, Giacomin and Guida 2005): what a component may accept depends only on the labels upstream.
Each search has a fixed cost, so consecutive small components are searched together, as a batch.
"""

from __future__ import annotations

import numpy as np

from pdgp.abstract import Graph, Ints, Mask
from pdgp.solving.asp.program import ConflictLimitError
from pdgp.solving.asp.search import Search
from pdgp.solving.budget import Budget
from pdgp.solving.dung.grounded import downstream_of
from pdgp.solving.semantics import Query, Semantics

BATCH = 120
"""About how many arguments a batch has, unless that would make too many batches."""
_MOST_BATCHES, _MOST_BRANCHES = 256, 500


def batches_of(graph: Graph) -> Ints | None:
    """The number of each argument's batch. No argument attacks one in an earlier batch.

    None if one component has over half of the arguments, as splitting would then gain little.
    """
    components = graph.components()
    if 2 * (sizes := np.bincount(components)).max() > graph.size:
        return None
    runs = (sizes.cumsum() - 1) // max(BATCH, len(components) // _MOST_BATCHES)
    batches: Ints = np.unique(runs[components], return_inverse=True)[1]
    return batches


def backtrack_over_batches(
    graph: Graph, batches: Ints, semantics: Semantics, query: Query | None, budget: Budget
) -> Mask | None:
    """A stable or preferred extension that meets the query, by backtracking over each batch's.

    This suits hard components, which have few extensions. It raises `ConflictLimitError` if there
    are many. A choice matters downstream only by which arguments there it defeats, and which it
    leaves attacked by an undecided argument, so choices that agree on those are tried once.
    """
    last, tried = int(batches.max()), set[tuple[int, bytes, bytes]]()

    def extended(members: Mask, batch: int) -> Mask | None:
        if batch > last:
            return members
        done, defeated = batches < batch, graph.image(members)
        undecided_attacks = graph.image(done & ~members & ~defeated)
        if (key := (batch, defeated[~done].tobytes(), undecided_attacks[~done].tobytes())) in tried:
            return None
        tried.add(key)
        if len(tried) > last + _MOST_BRANCHES:
            raise ConflictLimitError
        part = batches <= batch
        rest, left = downstream_of(graph.induced(part), done[part], members[part])
        for count, found in enumerate(Search(rest, semantics, budget).extensions()):
            chosen = members | graph.mask(part.nonzero()[0][left][found])
            fits = True
            if query and batches[query.argument] == batch:
                fits = chosen[query.argument] == query.inside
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
    """A stable extension that meets the query, found one batch at a time.

    Stable semantics is not directional: a choice upstream may leave a batch with no extension. That
    batch is then searched together with those before it, in a window that at least doubles each
    time, or reaches the first batch. If that last window fails too, the framework has no such
    extension. `conflict_limit` applies only to windows of several batches.
    """
    members, window_starts = graph.mask([]), list[int]()
    # before[n] is the number of arguments in the batches before batch n.
    before = np.concatenate(([0], np.bincount(batches).cumsum()))
    for last in range(len(before) - 1):
        first = last
        while True:
            window = (first <= batches) & (batches <= last)
            limit = conflict_limit if first < last else None
            found = _stable_within(graph, members & ~window, window, query, budget, limit)
            if found is not None:
                break
            if not window_starts:
                return None
            doubled_start = 2 * before[first] - before[last + 1]
            while window_starts and before[first] > doubled_start:
                first = window_starts.pop()
        members = found
        window_starts.append(first)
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
    local = query.within(left) if query and left[query.argument] else None
    found = Search(graph.induced(left), Semantics.STABLE, budget).find(local, conflict_limit)
    return None if found is None else members | graph.lifted(left, found)
