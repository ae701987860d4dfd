"""The attacks of any kind of framework in one form, and its metalevel graph."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pdgp.abstract.frameworks import CollectiveFramework, ExtendedFramework, Framework
from pdgp.abstract.graph import Graph


class Attack(NamedTuple):
    """An attack by one argument, or jointly by several."""

    sources: tuple[str, ...]
    target: str
    cancellers: tuple[str, ...] = ()
    """The arguments that attack this attack."""


def _meta_attacks(framework: Framework) -> Sequence[tuple[str, str, str]]:
    return framework.meta_attacks if isinstance(framework, ExtendedFramework) else ()


def _joint_attacks(framework: Framework) -> list[Attack]:
    joint = framework.joint_attacks if isinstance(framework, CollectiveFramework) else ()
    return [Attack(*each) for each in joint]


def attacks_of(framework: Framework) -> list[Attack]:
    """Every attack of a framework of any kind, with the joint ones last."""
    cancellers: dict[tuple[str, str], list[str]] = {}
    for z, x, y in _meta_attacks(framework):
        cancellers.setdefault((x, y), []).append(z)
    single = [Attack((x,), y, tuple(cancellers.get((x, y), ()))) for x, y in framework.attacks]
    return [*single, *_joint_attacks(framework)]


def flattened(framework: Framework) -> Graph:
    """The metalevel Dung graph of a framework of any kind.

    It has a node for each argument, then one for each argument's rejection, then one for each
    attack. An argument attacks its rejection, which attacks the attacks that the argument makes. An
    attack attacks its target, and is attacked by its cancellers.
    """
    graph, number, joint = framework.graph, framework.position, _joint_attacks(framework)
    size, first_joint = graph.size, 2 * graph.size + len(graph)
    edges = [
        (number(z), 2 * size + graph.place(number(x), number(y)))
        for z, x, y in _meta_attacks(framework)
    ]
    for node, (sources, target, _) in enumerate(joint, first_joint):
        edges += [*((size + number(source), node) for source in sources), (node, number(target))]
    arguments, single = np.arange(size), np.arange(2 * size, first_joint)
    return Graph.of_pairs(first_joint + len(joint), edges).with_more(
        np.concatenate([arguments, size + graph.sources, single]),
        np.concatenate([size + arguments, single, graph.targets]),
    )


def attack_at(node: int, flat: Graph, names: Sequence[str]) -> Attack:
    """The attack that a node of a flattened framework stands for."""
    size, against = len(names), flat.reverse.successors(node).tolist()
    return Attack(
        tuple(sorted(names[each - size] for each in against if each >= size)),
        names[int(flat.successors(node)[0])],
        tuple(names[each] for each in against if each < size),
    )
