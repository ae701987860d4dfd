"""Seeded random frameworks, in the families that solver competitions use.

>>> generate("grid", 9, mutual=0)
<Framework of 9 arguments and 12 attacks>
"""

from __future__ import annotations

from collections.abc import Callable
from math import isqrt
from typing import NamedTuple

import numpy as np

from pdgp.abstract.audience import check_value_count
from pdgp.abstract.frameworks import ExtendedFramework, Framework, Numbered, ValueFramework
from pdgp.abstract.graph import Graph, Ints
from pdgp.support import limits
from pdgp.support.errors import InputError, unknown

_REWIRED = 0.3
_Edges = tuple[Ints, Ints]


class _Shape(NamedTuple):
    size: int
    degree: float
    groups: int
    random: np.random.Generator

    def pairs(self, first: range, second: range, count: float) -> _Edges:
        """Distinct pairs, each chosen independently, `count` of them on average."""
        possible = len(first) * len(second)
        drawn = self.random.binomial(possible, min(1, count / max(1, possible)))
        rows, columns = np.divmod(self.random.choice(possible, drawn, False), max(1, len(second)))
        return rows + first.start, columns + second.start

    def oriented(self, first: Ints, second: Ints) -> _Edges:
        """Each link as an attack in a random direction."""
        flip = self.random.random(len(first)) < 0.5
        return np.where(flip, first, second), np.where(flip, second, first)

    def blocks(self) -> list[range]:
        groups = min(self.groups, self.size)
        return [
            range(i * self.size // groups, (i + 1) * self.size // groups) for i in range(groups)
        ]


def _joined(parts: list[_Edges]) -> _Edges:
    sources, targets = zip(*parts, strict=True)
    return np.concatenate(sources), np.concatenate(targets)


def _erdos_renyi(shape: _Shape) -> _Edges:
    everyone = range(shape.size)
    first, second = shape.pairs(everyone, everyone, 2 * shape.degree * shape.size)
    return shape.oriented(first[first < second], second[first < second])


def _watts_strogatz(shape: _Shape) -> _Edges:
    reach = round(shape.degree)
    first = np.repeat(np.arange(shape.size), reach)
    second = (first + np.tile(np.arange(1, reach + 1), shape.size)) % shape.size
    rewired = shape.random.random(len(first)) < _REWIRED
    second[rewired] = shape.random.integers(shape.size, size=rewired.sum())
    return shape.oriented(first, second)


def _barabasi_albert(shape: _Shape) -> _Edges:
    links = max(1, round(shape.degree))
    ends = [0]  # A node stands here once for each link it has, so the well linked attract more.
    for node, draws in enumerate(shape.random.random((shape.size - 1, links)).tolist(), 1):
        for partner in [ends[int(draw * len(ends))] for draw in draws]:
            ends += (node, partner)
    return shape.oriented(np.array(ends[1::2], np.int64), np.array(ends[2::2], np.int64))


def _scc_chain(shape: _Shape) -> _Edges:
    blocks = shape.blocks()
    rings = [(np.array(block), np.roll(block, 1)) for block in blocks]
    inside = [shape.pairs(block, block, max(0, shape.degree - 1) * len(block)) for block in blocks]
    onward = [shape.pairs(blocks[i - 1], b, len(b) / 2) for i, b in enumerate(blocks) if i]
    return _joined(rings + inside + onward)


def _communities(shape: _Shape) -> _Edges:
    blocks = shape.blocks()
    inside = [shape.pairs(block, block, shape.degree * len(block)) for block in blocks]
    down = [shape.pairs(blocks[(i - 1) // 2], b, len(b)) for i, b in enumerate(blocks) if i]
    return _joined(inside + down)


def _grid(shape: _Shape) -> _Edges:
    width, nodes = isqrt(shape.size), np.arange(shape.size)
    across = nodes[:-1][nodes[1:] % width != 0]
    return shape.oriented(*_joined([(across, across + 1), (nodes[:-width], nodes[width:])]))


def _admbuster(shape: _Shape) -> _Edges:
    """A ladder two arguments wide: one extension, but exponentially many admissible sets."""
    nodes = np.arange(shape.size)
    level = (nodes + 1) // 2
    forks = nodes[(level % 2 == 1) | (level == 0)]
    others = nodes[(level % 2 == 0) & (level > 0)]
    ahead = 2 * level[forks] + 1
    sources, targets = _joined([(forks, ahead), (forks, ahead + 1), (others, others + 2)])
    inside = level[sources] < level[-1]
    return sources[inside], np.minimum(targets[inside], shape.size - 1)


def _sembuster(shape: _Shape) -> _Edges:
    """Three rows of n arguments, with n + 1 preferred extensions and one semi-stable one."""
    n = shape.size // 3
    _check_attack_count(n * n)
    a, b, c = np.arange(3 * n).reshape(3, n)
    later, earlier = np.tril_indices(n)
    onto_b = later != earlier
    return _joined(
        [(a, a), (b, c), (c, b), (b[later], a[earlier]), (b[later[onto_b]], b[earlier[onto_b]])]
    )


class _Family(NamedTuple):
    edges: Callable[[_Shape], _Edges]
    degree: float = 0
    mutual: float = 0
    self_attacks: bool = False


FAMILIES = {
    "erdos-renyi": _Family(_erdos_renyi, degree=3, mutual=0.1),
    "watts-strogatz": _Family(_watts_strogatz, degree=4, mutual=0.1),
    "barabasi-albert": _Family(_barabasi_albert, degree=1, mutual=0.3),
    "scc-chain": _Family(_scc_chain, degree=3),
    "communities": _Family(_communities, degree=10),
    "grid": _Family(_grid, mutual=0.3),
    "admbuster": _Family(_admbuster),
    "sembuster": _Family(_sembuster, self_attacks=True),
}


def generate(
    family: str,
    size: int,
    *,
    seed: int = 0,
    degree: float | None = None,
    mutual: float | None = None,
    groups: int | None = None,
    values: int = 0,
    meta_attacks: int = 0,
) -> Framework:
    """A random framework of `size` arguments, the same for the same parameters.

    `degree` is the mean number of attacks an argument makes, and `mutual` the share of them
    that are returned; each family has its own defaults. `groups` is the number of components or
    communities. `values` makes the framework value-based, and `meta_attacks` extended.
    """
    if family not in FAMILIES:
        raise unknown("family", family, FAMILIES)
    kind, names = FAMILIES[family], Numbered(size)
    degree = kind.degree if degree is None else degree
    mutual = kind.mutual if mutual is None else mutual
    groups = max(1, isqrt(max(0, size)) // 2) if groups is None else groups
    if min(size, groups) < 1 or not min(seed, degree, values, meta_attacks) >= 0:
        raise InputError("size and groups must be positive, and no parameter negative")
    if not 0 <= mutual <= 1:
        raise InputError(f"mutual is {mutual}", "give a share from 0 to 1")
    if values and meta_attacks:
        raise InputError("a framework has values or attacks on attacks", "ask for one of the two")
    check_value_count(values)
    _check_attack_count(size * degree + meta_attacks)

    random = np.random.default_rng(seed)
    sources, targets = kind.edges(_Shape(size, degree, groups, random))
    back = random.random(len(sources)) < mutual
    graph = Graph(size, *_joined([(sources, targets), (targets[back], sources[back])]))
    if not kind.self_attacks:
        graph = graph.with_edges(graph.sources != graph.targets)
    if values:
        drawn = (f"v{number}" for number in random.integers(1, values + 1, size).tolist())
        return ValueFramework(names, graph, dict(zip(names, drawn, strict=True)))
    if meta_attacks:
        return _extended(names, graph, meta_attacks, random)
    return Framework(names, graph)


def _extended(names: Numbered, graph: Graph, count: int, random: np.random.Generator) -> Framework:
    """Attack `count` of the attacks, adding the attacks that keep the framework well formed."""
    edges = list(graph)
    chosen = random.choice(len(edges), min(count, len(edges)), replace=False).tolist()
    canceller = {edges[index]: int(random.integers(graph.size)) for index in chosen}
    edges += [(z, canceller[y, x]) for (x, y), z in canceller.items() if (y, x) in canceller]
    meta = [(names[z], names[x], names[y]) for (x, y), z in canceller.items()]
    return ExtendedFramework(names, Graph.of_pairs(graph.size, edges), meta)


def _check_attack_count(count: float) -> None:
    if not count <= limits.GENERATED_ATTACKS:
        hint = f"the limit is {limits.GENERATED_ATTACKS:,}"
        raise InputError(f"that would make about {count:,.0f} attacks", hint)
