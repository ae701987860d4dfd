"""The attacks of any kind of framework in one form, and its metalevel graph."""

from __future__ import annotations

from typing import NamedTuple

from pdgp.abstract.frameworks import CollectiveFramework, ExtendedFramework, Framework
from pdgp.abstract.graph import Graph


class Attack(NamedTuple):
    sources: tuple[str, ...]
    target: str
    cancellers: tuple[str, ...] = ()
    """The arguments that attack this attack."""


def attacks_of(framework: Framework) -> list[Attack]:
    cancellers: dict[tuple[str, str], list[str]] = {}
    for z, x, y in framework.meta_attacks if isinstance(framework, ExtendedFramework) else ():
        cancellers.setdefault((x, y), []).append(z)
    joint = framework.joint_attacks if isinstance(framework, CollectiveFramework) else ()
    single = [Attack((x,), y, tuple(cancellers.get((x, y), ()))) for x, y in framework.attacks]
    return [*single, *(Attack(*each) for each in joint)]


def flattened(framework: Framework) -> Graph:
    """A Dung graph with a node for each argument, then for its rejection, then for each attack."""
    size, number, attacks = framework.graph.size, framework.position, attacks_of(framework)
    edges = [(argument, size + argument) for argument in range(size)]
    for node, (sources, target, cancellers) in enumerate(attacks, 2 * size):
        edges += [(size + number(source), node) for source in sources]
        edges += [(number(canceller), node) for canceller in cancellers]
        edges.append((node, number(target)))
    return Graph.of_pairs(2 * size + len(attacks), edges)
