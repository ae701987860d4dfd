"""What a picture of a framework shows, whatever it is drawn in."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import east_asian_width

from pdgp.abstract import Audience, Framework, ValueFramework
from pdgp.abstract.metalevel import Attack, attacks_of
from pdgp.render.layout import Point
from pdgp.solving.explanations import ACCEPTED, statuses
from pdgp.support.errors import Notice

MOST_SHOWN = 50
LOOKS = {
    # Okabe and Ito's blue, vermilion and yellow, with a sign for where there is no colour.
    "accepted": ("#cfe6f5", "#0072b2", "+"),
    "rejected": ("#fbe0cc", "#d55e00", "\N{MINUS SIGN}"),
    "undecided": ("#faf5bd", "#7a7000", "?"),
}
_LONGEST_LABEL = 34


def printable(text: str) -> str:
    return "".join(char if char.isprintable() else " " for char in text)


class Box(NamedTuple):
    """An argument or, with no name, the point through which a joint or attacked attack passes."""

    name: str = ""
    value: str = ""
    status: str = ""
    note: str = ""

    @property
    def lines(self) -> list[str]:
        texts = (printable(text) for text in (self.name, self.value) if text)
        return [
            text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…"
            for text in texts
        ]

    @property
    def size(self) -> Point:
        """The width and height, for a fixed-width font of size 12."""
        widths = [sum(2 if east_asian_width(c) in "WF" else 1 for c in line) for line in self.lines]
        return (7.3 * max(widths) + 34, 14 + 15 * len(widths)) if widths else (5, 5)


class Arrow(NamedTuple):
    """A line between two boxes, given by their indexes. It is dashed if `failed`."""

    source: int
    target: int
    failed: bool = False
    head: bool = True


class Picture(NamedTuple):
    """The boxes and arrows to draw, before they are laid out."""

    boxes: list[Box]
    arrows: list[Arrow]


def picture(
    framework: Framework,
    audience: Audience | str | None = None,
    focus: str | None = None,
    most: int = MOST_SHOWN,
) -> Picture:
    """A picture of arguments with their grounded status.

    With a `focus`, or with more than `most` arguments, only the nearest `most` are shown.
    """
    status, attacks = statuses(framework, audience), attacks_of(framework)
    if focus is not None:
        focus = framework.arguments[framework.position(focus)]
    shown = shown_of(list(framework.arguments), attacks, focus, most)
    values = {}
    if isinstance(framework, ValueFramework):
        values = {**framework.values, **dict.fromkeys(framework.facts, "fact")}
    boxes = [
        Box(name, values.get(name, ""), status[name], framework.notes.get(name, ""))
        for name in shown
    ]
    number, arrows = {name: index for index, name in enumerate(shown)}, list[Arrow]()
    succeeding = framework.for_audience(audience).graph
    for sources, target, cancellers in attacks:
        if not all(name in number for name in (*sources, target)):
            continue
        edge = framework.position(sources[0]), framework.position(target)
        outranked = len(sources) == 1 and edge not in succeeding
        failed = outranked or any(status[name] == ACCEPTED for name in cancellers)
        if len(sources) == 1 and not any(name in number for name in cancellers):
            arrows.append(Arrow(number[sources[0]], number[target], failed))
            continue
        boxes.append(Box())
        arrows += [Arrow(number[name], len(boxes) - 1, failed, head=False) for name in sources]
        arrows += [Arrow(number[name], len(boxes) - 1) for name in cancellers if name in number]
        arrows.append(Arrow(len(boxes) - 1, number[target], failed))
    return Picture(boxes, arrows)


def shown_of(
    names: list[str], attacks: Iterable[Attack], focus: str | None, most: int
) -> list[str]:
    """The names to draw: all if they fit, or else those nearest the focus, with a notice."""
    if focus is None and len(names) <= most:
        return names
    centre = names[0] if focus is None else focus
    if len(shown := _nearest(centre, attacks, most)) == most < len(names):
        message = (
            f"showing the {most} arguments nearest to {centre}, "
            f"of {len(names):,}; --focus picks another"
        )
        warnings.warn(message, Notice, stacklevel=1)
    return shown


def _nearest(centre: str, attacks: Iterable[Attack], most: int) -> list[str]:
    """Search breadth first from `centre`. Attackers come before targets, as they decide status."""
    attackers: dict[str, list[str]] = {}
    targets: dict[str, list[str]] = {}
    for sources, target, cancellers in attacks:
        attackers.setdefault(target, []).extend((*sources, *cancellers))
        for source in (*sources, *cancellers):
            targets.setdefault(source, []).append(target)
    queue, seen = [centre], {centre}
    for name in queue:
        if len(queue) < most:
            neighbours = dict.fromkeys((*attackers.get(name, ()), *targets.get(name, ())))
            fresh = [each for each in neighbours if each not in seen]
            seen.update(fresh)
            queue += fresh
    return queue[:most]
