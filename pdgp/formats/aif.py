"""The Argument Interchange Format, as JSON.

Information nodes are arguments. A conflict node is an attack by each node that points to it on
each node that it points to, which may be another conflict node. The rest is left out, with a
notice.
"""

from __future__ import annotations

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator

import msgspec

from pdgp.abstract import Framework
from pdgp.formats.documents import Name, laid_out, name_of
from pdgp.formats.parts import Parts, fresh_names
from pdgp.support.errors import InputError, Notice, unknown

_KINDS = {"RA": "inference", "PA": "preference", "MA": "rephrase", "L": "locution"}


class _Node(msgspec.Struct, rename={"id": "nodeID"}):
    id: Name
    type: str
    text: str | None = None


class _Edge(msgspec.Struct, rename={"source": "fromID", "target": "toID"}):
    source: Name
    target: Name


class Document(msgspec.Struct):
    nodes: list[_Node]
    edges: list[_Edge]


def framework_of(document: Document) -> Framework:
    """The framework of an AIF document's information nodes and conflict nodes."""
    kinds: dict[str, str] = {}
    for node in document.nodes:
        if kinds.setdefault(name := name_of(node.id), node.type.upper()) != node.type.upper():
            raise InputError(f"node {name!r} has two types", "keep one", about=[name])
    before: dict[str, list[str]] = defaultdict(list)
    after: dict[str, list[str]] = defaultdict(list)
    for edge in document.edges:
        source, target = name_of(edge.source), name_of(edge.target)
        for end in (source, target):
            if end not in kinds:
                raise unknown("node", end, kinds)
        before[target].append(source)
        after[source].append(target)

    def links(conflict: str, kind: str) -> list[tuple[str, str]]:
        sources = [node for node in before[conflict] if kinds[node] == "I"]
        return [(a, b) for a in sources for b in after[conflict] if kinds[b] == kind]

    conflicts = [node for node, kind in kinds.items() if kind == "CA"]
    attacks = {node: links(node, "I") for node in conflicts}
    meta = {n: [(z, *hit) for z, c in links(n, "CA") for hit in attacks[c]] for n in conflicts}
    left_out = Counter(kind for kind in kinds.values() if kind not in ("I", "CA"))
    left_out.update("CA" for node in conflicts if not attacks[node] and not meta[node])
    if left_out:
        named = _KINDS | {"CA": "conflict between other nodes"}
        listed = [f"{n} {kind} ({named.get(kind, 'dialogue')})" for kind, n in left_out.items()]
        message = f"only statements and their conflicts were read; left out: {', '.join(listed)}"
        warnings.warn(message, Notice, stacklevel=1)
    texts = {name_of(node.id): node.text for node in document.nodes if node.type.upper() == "I"}
    return Parts(
        list(texts),
        [attack for found in attacks.values() for attack in found],
        meta=[attack for found in meta.values() for attack in found],
        notes={name: text for name, text in texts.items() if text and text != name},
    ).framework()


def render(framework: Framework) -> Iterator[str]:
    parts = Parts.of(framework)
    ids = fresh_names("ca", len(parts.attacks) + len(parts.meta), parts.arguments)
    node_of = dict(zip(parts.attacks, ids, strict=False))
    links = [*parts.attacks, *((z, node_of[x, y]) for z, x, y in parts.meta)]
    nodes = [{"nodeID": a, "text": parts.notes.get(a, a), "type": "I"} for a in parts.arguments]
    nodes += [{"nodeID": node, "text": "Default Conflict", "type": "CA"} for node in ids]
    hops = [hop for node, (a, b) in zip(ids, links, strict=True) for hop in ((a, node), (node, b))]
    edges = [{"edgeID": str(n), "fromID": a, "toID": b} for n, (a, b) in enumerate(hops, 1)]
    return laid_out({"nodes": nodes, "edges": edges, "locutions": []})
