"""To and from other libraries' objects: networkx graphs and PyArg frameworks."""

from __future__ import annotations

import json
from typing import Any

from pdgp.abstract import Audience, Framework
from pdgp.formats.parts import Parts
from pdgp.formats.registry import fit
from pdgp.support.errors import InputError


def to_networkx(framework: Framework, *, lossy: bool = False) -> Any:
    """A `networkx.DiGraph`, with attributes that GraphML can store.

    Nodes may have `value`, `fact` and `label`. An edge's `attacked_by` is a JSON list of the
    arguments that attack it. The graph's `audience` is a value order.
    """
    import networkx

    parts = Parts.of(fit(framework, "graphml", lossy=lossy))
    graph = networkx.DiGraph()
    graph.add_nodes_from(parts.arguments)
    graph.add_edges_from(parts.attacks)
    networkx.set_node_attributes(graph, parts.values, "value")
    networkx.set_node_attributes(graph, dict.fromkeys(parts.facts, True), "fact")
    networkx.set_node_attributes(graph, parts.notes, "label")
    cancellers: dict[tuple[str, str], list[str]] = {}
    for z, x, y in parts.meta:
        cancellers.setdefault((x, y), []).append(z)
    for edge, names in cancellers.items():
        graph.edges[edge]["attacked_by"] = json.dumps(names)
    if parts.prefers:
        graph.graph["audience"] = str(Audience(parts.prefers))
    return graph


def from_networkx(graph: Any) -> Framework:
    """The framework of a directed graph, with the attributes that `to_networkx` describes."""
    if not graph.is_directed():
        raise InputError(
            "the graph is undirected", "attacks need a direction", about=["undirected"]
        )
    defaults = graph.graph.get("node_default", {})

    def attribute(key: str) -> dict[str, Any]:
        found = graph.nodes(data=key, default=defaults.get(key))
        return {str(node): value for node, value in found if value not in (None, "")}

    return Parts(
        [str(node) for node in graph],
        [(str(source), str(target)) for source, target in graph.edges()],
        {name: str(value) for name, value in attribute("value").items()},
        [name for name, mark in attribute("fact").items() if str(mark).lower() in ("true", "1")],
        Audience.parse(str(graph.graph.get("audience", ""))).steps,
        [
            (z, str(x), str(y))
            for x, y, names in graph.edges(data="attacked_by", default="[]")
            for z in _listed(names)
        ],
        notes={name: str(label) for name, label in attribute("label").items()},
    ).framework()


def _listed(names: Any) -> list[str]:
    import msgspec

    try:
        return msgspec.json.decode(str(names), type=list[str])
    except msgspec.DecodeError:
        hint = 'write a JSON list of names, as in ["z"]'
        raise InputError(f"cannot read attacked_by {names!r}", hint, about=[str(names)]) from None


def to_pyarg(framework: Framework, *, lossy: bool = False) -> Any:
    """A PyArg `AbstractArgumentationFramework`. Needs the package `python-argumentation`."""
    from py_arg.abstract_argumentation_classes import abstract_argumentation_framework as module
    from py_arg.abstract_argumentation_classes.argument import Argument
    from py_arg.abstract_argumentation_classes.defeat import Defeat

    plain = fit(framework, "pyarg", lossy=lossy)
    arguments = [Argument(name) for name in plain.arguments]
    defeats = [Defeat(arguments[source], arguments[target]) for source, target in plain.graph]
    return module.AbstractArgumentationFramework("", arguments, defeats)


def from_pyarg(framework: Any) -> Framework:
    """The Dung framework that a PyArg `AbstractArgumentationFramework` holds."""
    attacks = [(each.from_argument.name, each.to_argument.name) for each in framework.defeats]
    return Framework([argument.name for argument in framework.arguments], attacks)
