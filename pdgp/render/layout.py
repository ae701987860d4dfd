"""Layered graph layout (Sugiyama, Tagawa and Toda 1981): edges run down wherever cycles allow."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

import networkx

Point = tuple[float, float]

_GAP, _RISE, _ROW, _MARGIN, _LANE, _SWEEPS = 22, 46, 900, 14, 6, 6


class Layout(NamedTuple):
    """The size of a drawing, the centre of each box, and the route of each edge."""

    width: float
    height: float
    centres: list[Point]
    routes: list[list[Point]]
    """For each edge, points from its source's border to its target's. Empty for a loop."""


def lay_out(sizes: Sequence[Point], edges: Sequence[tuple[int, int]]) -> Layout:
    """Place boxes of these sizes. Unconnected parts stand side by side, in rows."""
    graph = networkx.DiGraph()
    graph.add_nodes_from(range(len(sizes)))
    graph.add_edges_from(edge for edge in edges if edge[0] != edge[1])
    level, boxes = _levels(graph), list(sizes)
    chains = [_chain(source, target, level, boxes) for source, target in edges]
    links = networkx.Graph(pair for chain in chains for pair in pairwise(chain))
    links.add_nodes_from(range(len(boxes)))
    centres: dict[int, Point] = {}
    x = y = bottom = width = float(_MARGIN)
    tall = max((height for _, height in sizes), default=0)
    for part in sorted(map(sorted, networkx.connected_components(links))):
        across = _horizontal_positions(part, level, boxes, links)
        span = max(across[node] + boxes[node][0] / 2 for node in part)
        if x > _MARGIN and x + span > _ROW:
            x, y = _MARGIN, bottom + _GAP
        centres |= {
            node: (x + across[node], y + tall / 2 + level[node] * (tall + _RISE)) for node in part
        }
        bottom = max(bottom, *(centres[node][1] + tall / 2 for node in part))
        x, width = x + span + 2 * _GAP, max(width, x + span)
    routes = _routes(chains, centres, boxes, tall)
    return Layout(
        width + _MARGIN + _GAP, bottom + _MARGIN, [centres[n] for n in range(len(sizes))], routes
    )


def _levels(graph: networkx.DiGraph) -> dict[int, int]:
    """Each node's layer, by longest path, ignoring the edges that close cycles.

    A node with no incoming edge is then moved down to just above its highest target.
    """
    starts = sorted(graph, key=graph.in_degree)
    searched = networkx.DiGraph()
    searched.add_nodes_from(starts)
    searched.add_edges_from(graph.edges)
    order = list(networkx.dfs_postorder_nodes(searched))[::-1]
    level: dict[int, int] = {}
    for node in order:
        above = (level[other] for other in graph.pred[node] if other in level)
        level[node] = max(above, default=-1) + 1
    for node in order:
        if graph.succ[node] and not graph.pred[node]:
            level[node] = min(level[other] for other in graph.succ[node]) - 1
    return level


def _chain(source: int, target: int, level: dict[int, int], boxes: list[Point]) -> list[int]:
    """The nodes along an edge, after adding a narrow dummy box on each level that it crosses."""
    if source == target:
        return []
    step = 1 if level[target] > level[source] else -1
    between = []
    for crossed in range(level[source] + step, level[target], step):
        level[len(boxes)] = crossed
        between.append(len(boxes))
        boxes.append((_LANE, -1))
    return [source, *between, target]


def _horizontal_positions(
    part: list[int], level: dict[int, int], boxes: list[Point], links: networkx.Graph
) -> dict[int, float]:
    """The x of each box's centre, by the barycentre heuristic, in passes down and up the levels."""
    rows: dict[int, list[int]] = {}
    for node in part:
        rows.setdefault(level[node], []).append(node)
    x = {node: float(index) for row in rows.values() for index, node in enumerate(row)}
    for sweep in range(_SWEEPS):
        side = 1 if sweep % 2 else -1
        for depth in sorted(rows, reverse=side == 1):
            barycentre = {
                n: fmean([x[m] for m in links[n] if level[m] == depth + side] or [x[n]])
                for n in rows[depth]
            }
            edge = 0.0
            for node in sorted(rows[depth], key=barycentre.__getitem__):
                x[node], edge = edge + boxes[node][0] / 2, edge + boxes[node][0] + _GAP
            shift = fmean(barycentre[node] - x[node] for node in rows[depth])
            x |= {node: x[node] + shift for node in rows[depth]}
    left = min(x[node] - boxes[node][0] / 2 for node in part)
    return {node: x[node] - left for node in part}


def _routes(
    chains: list[list[int]], centres: dict[int, Point], boxes: list[Point], tall: float
) -> list[list[Point]]:
    """The points along each edge. Edges that meet one side of a box are spread along it."""
    sides: dict[tuple[int, bool], list[tuple[float, int]]] = {}
    for index, chain in enumerate(chains):
        for end, other in ((chain[0], chain[1]), (chain[-1], chain[-2])) if chain else ():
            below = centres[other][1] > centres[end][1]
            sides.setdefault((end, below), []).append((centres[other][0], index))
    ports: dict[tuple[int, int], Point] = {}
    for (node, below), users in sides.items():
        (x, y), (width, height) = centres[node], boxes[node]
        for place, (_, index) in enumerate(sorted(users), 1):
            offset = width * (place / (len(users) + 1) - 0.5)
            ports[index, node] = x + offset, y + height / (2 if below else -2)
    routes = []
    for index, chain in enumerate(chains):
        down = 1 if chain and centres[chain[-1]][1] > centres[chain[0]][1] else -1
        lanes = [
            (centres[n][0], centres[n][1] + end * down * tall / 2)
            for n in chain[1:-1]
            for end in (-1, 1)
        ]
        routes.append([ports[index, chain[0]], *lanes, ports[index, chain[-1]]] if chain else [])
    return routes
