"""Graphviz's DOT language. Written only."""

from __future__ import annotations

from collections.abc import Iterator

from pdgp.abstract import Framework
from pdgp.formats.parts import Parts, fresh_names
from pdgp.support.wording import visible

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "&": "&amp;"})


def quoted(text: str) -> str:
    return '"{}"'.format(visible(text, keep="\n").translate(_ESCAPES))


def render(framework: Framework) -> Iterator[str]:
    """Write a framework as DOT. An attack that is joint or is attacked passes through a point."""
    parts = Parts.of(framework)
    values = {**parts.values, **dict.fromkeys(parts.facts, "fact")}
    yield "digraph framework {\n"
    if parts.prefers:
        yield f"  label={quoted(', '.join(' > '.join(pair) for pair in parts.prefers))};\n"
    for name in parts.arguments:
        label = quoted(f"{name}\n({values[name]})" if name in values else name)
        note = f", tooltip={quoted(parts.notes[name])}" if name in parts.notes else ""
        yield f"  {quoted(name)} [label={label}{note}];\n"
    routed = [*dict.fromkeys(((x,), y) for _, x, y in parts.meta), *parts.joint]
    points = dict(zip(routed, fresh_names("via", len(routed), parts.arguments), strict=True))
    for source, target in parts.attacks:
        if ((source,), target) not in points:
            yield f"  {quoted(source)} -> {quoted(target)};\n"
    for (sources, target), point in points.items():
        yield f"  {point} [shape=point];\n"
        yield from (f"  {quoted(source)} -> {point} [arrowhead=none];\n" for source in sources)
        yield f"  {point} -> {quoted(target)};\n"
    for z, x, y in parts.meta:
        yield f"  {quoted(z)} -> {points[(x,), y]} [arrowhead=normalnormal];\n"
    yield "}\n"
