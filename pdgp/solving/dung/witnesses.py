"""Finding a single extension (a witness) of a Dung framework, with as little search as will do.

Each public function takes a framework whose grounded extension has already been taken out, and
tries strategies from the cheapest up. A strategy either answers, where None means that there is no
such extension, or gives up by raising `ConflictLimitError`. The last strategy never gives up, so
the limits affect the time taken and which witness is found, but never whether there is one.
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

# How many of an argument's nearest ancestors to search, at the first try and at the second.
_NEIGHBOURHOODS = (100, 1_000)
_FEW_CONFLICTS, _MANY_CONFLICTS = 500, 10_000
_ATTACKERS_TRIED = 4


def admissible_with(graph: Graph, argument: int, budget: Budget) -> Mask | None:
    """An admissible set that holds `argument`.

    Its nearest ancestors are searched first, and then all of them. No other argument matters,
    because admissibility is directional (Baroni and Giacomin 2007).
    """
    with suppress(ConflictLimitError):
        return _nearby_holding(graph, argument, budget)
    ancestors = graph.mask(graph.reverse.reachable(argument))
    query = Query(argument, inside=True).within(ancestors)
    found = _admissible_by_search(graph.induced(ancestors), query, budget)
    return None if found is None else graph.lifted(ancestors, found)


def _admissible_by_search(graph: Graph, query: Query, budget: Budget) -> Mask | None:
    """Search up to a conflict limit, then backtrack over components, then search with no limit.

    A small framework goes straight to the last of these.
    """
    search = Search(graph, Semantics.ADMISSIBLE, budget)
    if graph.size > 4 * BATCH:
        with suppress(ConflictLimitError):
            return search.find(query, _MANY_CONFLICTS + graph.size)
        if (batches := batches_of(graph)) is not None:
            with suppress(ConflictLimitError):
                # Every admissible set lies within a preferred extension, and those are fewer.
                return backtrack_over_batches(graph, batches, Semantics.PREFERRED, query, budget)
    return search.find(query)


def _nearby_holding(graph: Graph, argument: int, budget: Budget) -> Mask | None:
    """An admissible set that holds `argument`, decided from its nearest ancestors alone.

    This suits large sparse frameworks. The rim is those attackers of the neighbourhood whose own
    attackers are not looked at. First each is made to attack itself, so that a set found is
    admissible in the whole. Then each is attacked by all that it attacks, so that if no set is
    found the whole has none. It gives up if neither search decides, or if the neighbourhood is not
    a small part of the framework.
    """
    for size in _NEIGHBOURHOODS:
        if graph.size < 20 * size:
            break
        inner = graph.mask(graph.reverse.reachable(argument, size))
        part = inner | graph.reverse.image(inner)
        if part.sum() > graph.size / 4:
            break
        local, rim = graph.induced(part), ~inner[part]
        query, outer = Query(argument, inside=True).within(part), rim.nonzero()[0]
        harder = local.with_more(outer, outer)
        found = Search(harder, Semantics.ADMISSIBLE, budget).find(query, _FEW_CONFLICTS)
        if found is not None:
            return graph.lifted(part, found)
        inward = local.with_edges(~rim[local.targets])
        from_rim = inward.with_edges(rim[inward.sources])
        easier = inward.with_more(from_rim.targets, from_rim.sources)
        if Search(easier, Semantics.ADMISSIBLE, budget).find(query, _FEW_CONFLICTS) is None:
            return None
    raise ConflictLimitError


def _nearby_attacking(graph: Graph, argument: int, budget: Budget) -> Mask | None:
    """An admissible set that attacks `argument`, sought near each of its first few attackers."""
    attackers = graph.reverse.successors(argument)
    for attacker in attackers[:_ATTACKERS_TRIED].tolist():
        if (found := _nearby_holding(graph, attacker, budget)) is not None:
            return found
    if len(attackers) > _ATTACKERS_TRIED:
        raise ConflictLimitError
    return None


def stable(graph: Graph, query: Query | None, budget: Budget) -> Mask | None:
    """A stable extension that meets the query. These strategies are tried in order:

    1. A greedy guess, which suits large frameworks with many mutual attacks.
    2. A brief search of the whole, which suits easy frameworks and gives up at a conflict limit.
    3. If one strongly connected component dominates, the same search with no limit.
    4. Otherwise a search by components.
    """
    with suppress(ConflictLimitError):
        return _stable_by_guessing(graph, query, budget)
    search = Search(graph, Semantics.STABLE, budget)
    with suppress(ConflictLimitError):
        return search.find(query, _FEW_CONFLICTS + graph.size // 4)
    if (batches := batches_of(graph)) is None:
        return search.find(query)
    return _stable_by_components(graph, batches, query, budget)


def _stable_by_guessing(graph: Graph, query: Query | None, budget: Budget) -> Mask | None:
    """Label greedily, from an admissible set that meets the query, and search what is left.

    It gives up if the neighbourhood cannot decide whether there is such a set, if half of the
    arguments stay undecided, or if those have no easy stable extension: the guess may be to blame.
    """
    start = None
    if query:
        # A stable extension is admissible, and attacks every argument that it leaves out.
        seek = _nearby_holding if query.inside else _nearby_attacking
        if (start := seek(graph, query.argument, budget)) is None:
            return None
    guess = greedy_labelling(graph, start)
    if 2 * guess.undecided.sum() < graph.size:
        part = _quick_stable(graph.induced(guess.undecided), budget)
        if part is not None:
            return guess.merged(part)
    raise ConflictLimitError


def _stable_by_components(
    graph: Graph, batches: Ints, query: Query | None, budget: Budget
) -> Mask | None:
    """Search a framework of many strongly connected components, from upstream down."""
    # This suits components that seldom rule out a choice made upstream. It gives up when
    # searching several batches together proves hard.
    with suppress(ConflictLimitError):
        return stable_in_batches(graph, batches, query, budget, 3 * _MANY_CONFLICTS)
    # This suits hard components with few extensions each, and gives up when they have many.
    with suppress(ConflictLimitError):
        return backtrack_over_batches(graph, batches, Semantics.STABLE, query, budget)
    return stable_in_batches(graph, batches, query, budget)


def _quick_stable(graph: Graph, budget: Budget) -> Mask | None:
    """A stable extension, if one is easily found. None does not prove that there is none."""
    if not graph.size:
        return graph.mask([])
    with suppress(ConflictLimitError):
        return Search(graph, Semantics.STABLE, budget).find(None, _FEW_CONFLICTS + graph.size)
    return None


def preferred(
    graph: Graph, budget: Budget, admissible: Mask | None = None, *, split: bool = True
) -> Mask:
    """A preferred extension that includes a given admissible set.

    Arguments are first labelled greedily. For the rest, a stable extension is tried: it is
    preferred too (Dung 1995), and needs no proof of maximality. Failing that, the rest is searched
    by strongly connected components if it is large and `split` allows, or else whole.
    """
    guess = greedy_labelling(graph, admissible)
    rest = graph.induced(guess.undecided)
    part = _quick_stable(rest, budget)
    if part is None and split and rest.size > BATCH:
        part = _preferred_by_components(rest, rest.components(), budget)
    elif part is None:
        part = Search(rest, Semantics.PREFERRED, budget).find()
    assert part is not None
    return guess.merged(part)


def _preferred_by_components(graph: Graph, components: Ints, budget: Budget) -> Mask:
    """Find a preferred extension of the upstream half of the components, then of the rest.

    Preferred semantics is directional and SCC-recursive (Baroni, Giacomin and Guida 2005), so the
    choice made upstream never has to be undone.
    """
    if graph.size <= BATCH or components.min() == components.max():
        return preferred(graph, budget, split=False)
    upstream = components < max(components.min() + 1, np.median(components))
    first = _preferred_by_components(graph.induced(upstream), components[upstream], budget)
    members = graph.lifted(upstream, first)
    rest, left = downstream_of(graph, upstream, members)
    members[left] = _preferred_by_components(rest, components[left], budget)
    return members


def preferred_without(graph: Graph, argument: int, budget: Budget) -> Mask | None:
    """A preferred extension without `argument`.

    By directionality, its ancestors alone decide whether there is one. Their extension is then
    extended to the other arguments.
    """
    ancestors = graph.mask(graph.reverse.reachable(argument))
    part, position = graph.induced(ancestors), int(ancestors[:argument].sum())
    found: Mask | None = preferred(part, budget)
    if found is not None and found[position]:
        found = _preferred_counterexample(part, position, found, budget)
    if found is None:
        return None
    members = graph.lifted(ancestors, found)
    rest, left = downstream_of(graph, ancestors, members)
    members[left] = preferred(rest, budget)
    return members


def _preferred_counterexample(
    graph: Graph, argument: int, holding: Mask | None, budget: Budget
) -> Mask | None:
    """A preferred extension without `argument`, given an admissible set `holding` it.

    Two admissible sets that do not conflict can be joined, so such an extension must attack
    every admissible set that holds the argument. Collect these until it cannot, or one is found.
    """
    with suppress(ConflictLimitError):
        # The shortcut: any preferred extension of a set that attacks the argument will do.
        if (found := _nearby_attacking(graph, argument, budget)) is not None:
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
