"""Directed graphs over 0..n-1, held in arrays so that millions of edges stay cheap."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]


class Graph:
    """An immutable graph. Edges are distinct, and sorted by source and then by target.

    >>> graph = Graph(3, [1, 0, 1], [2, 1, 2])
    >>> list(graph), list(graph.reverse)
    ([(0, 1), (1, 2)], [(1, 0), (2, 1)])
    """

    def __init__(self, size: int, sources: ArrayLike, targets: ArrayLike) -> None:
        # With each edge packed into one integer, a single sort orders them and shows repeats.
        keys = np.asarray(sources, np.int64) << 32 | np.asarray(targets, np.int64)
        if (keys[1:] <= keys[:-1]).any():
            keys.sort()
            keys = keys[np.append(True, keys[1:] != keys[:-1])]
        self.size = size
        self.sources: Ints = keys >> 32
        self.targets: Ints = keys & 0xFFFFFFFF
        self.sources.flags.writeable = self.targets.flags.writeable = False

    @classmethod
    def of_pairs(cls, size: int, pairs: ArrayLike) -> Graph:
        edges = np.asarray(pairs, np.int64).reshape(-1, 2)
        return cls(size, edges[:, 0], edges[:, 1])

    def __len__(self) -> int:
        return len(self.sources)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return zip(self.sources.tolist(), self.targets.tolist(), strict=True)

    def __contains__(self, edge: tuple[int, int]) -> bool:
        place = self.place(*edge)
        return bool(place < self.starts[edge[0] + 1] and self.targets[place] == edge[1])

    def place(self, source: int, target: int) -> int:
        """Where an edge stands among the edges, or would stand."""
        return int(self.starts[source] + self.successors(source).searchsorted(target))

    @cached_property
    def starts(self) -> Ints:
        """Node `n` has the edges from `starts[n]` up to `starts[n + 1]`."""
        return np.append(0, np.bincount(self.sources, minlength=self.size).cumsum())

    @cached_property
    def reverse(self) -> Graph:
        return Graph(self.size, self.targets, self.sources)

    def successors(self, node: int) -> Ints:
        return self.targets[self.starts[node] : self.starts[node + 1]]

    def mask(self, nodes: ArrayLike) -> Mask:
        marked = np.zeros(self.size, np.bool_)
        marked[np.asarray(nodes, np.int64)] = True
        return marked

    def image(self, nodes: Mask) -> Mask:
        """The nodes that some of `nodes` point to."""
        return self.mask(self.targets[nodes[self.sources]])

    def with_edges(self, kept: Mask) -> Graph:
        """This graph with only the edges that `kept` marks."""
        return Graph(self.size, self.sources[kept], self.targets[kept])

    def induced(self, nodes: Mask) -> Graph:
        """The subgraph on `nodes`, renumbered in order."""
        if nodes.all():
            return self
        number = nodes.cumsum() - 1
        kept = nodes[self.sources] & nodes[self.targets]
        return Graph(int(nodes.sum()), number[self.sources[kept]], number[self.targets[kept]])

    def lifted(self, nodes: Mask, chosen: Mask) -> Mask:
        """A set of nodes of `induced(nodes)`, in this graph's numbering."""
        return self.mask(nodes.nonzero()[0][chosen])

    def with_more(self, sources: Ints, targets: Ints) -> Graph:
        """This graph with some edges added."""
        return Graph(self.size, np.append(self.sources, sources), np.append(self.targets, targets))

    def returned(self) -> Mask:
        """For each edge, whether the opposite edge is there too."""
        keys, back = (each.sources << 32 | each.targets for each in (self, self.reverse))
        found: Mask = back[back.searchsorted(keys).clip(max=len(back) - 1)] == keys
        return found

    def reachable(self, node: int, most: int | None = None) -> list[int]:
        """`node` and all that a path leads to from it, nearest first, or about `most` of them."""
        seen, starts, targets = bytearray(self.size), self.starts.data, self.targets.data
        seen[node], queue, enough = True, [node], most or self.size
        for current in queue:
            if len(queue) >= enough:
                break
            for target in targets[starts[current] : starts[current + 1]]:
                if not seen[target]:
                    seen[target] = True
                    queue.append(target)
        return queue

    def component_members(self) -> list[list[int]]:
        """The strongly connected components, each after all those that it has a path to."""
        import rustworkx

        graph: rustworkx.PyDiGraph[None, None] = rustworkx.PyDiGraph()
        graph.add_nodes_from([None] * self.size)
        graph.extend_from_edge_list(list(self))
        return rustworkx.strongly_connected_components(graph)

    def components(self) -> Ints:
        """The number of each node's strongly connected component. No edge leads to a lower one."""
        groups = self.component_members()[::-1]
        numbers = np.empty(self.size, np.int64)
        members = [node for group in groups for node in group]
        numbers[members] = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        return numbers

    def parts(self) -> Iterator[tuple[int, Ints]]:
        """The size and the renumbered edges of each weakly connected component."""
        part_of = self.with_more(self.targets, self.sources).components()
        sizes = np.bincount(part_of)
        rank = part_of.argsort(kind="stable").argsort() - (sizes.cumsum() - sizes)[part_of]
        order = part_of[self.sources].argsort(kind="stable")
        edges = rank[np.column_stack([self.sources, self.targets])[order]]
        cuts = np.bincount(part_of[self.sources], minlength=len(sizes)).cumsum()[:-1]
        return zip(sizes.tolist(), np.split(edges, cuts), strict=False)
