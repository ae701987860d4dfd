"""A picture of a framework as SVG, DOT or TikZ."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise
from math import atan2, degrees

from pdgp.abstract import Audience
from pdgp.formats.dot import quoted
from pdgp.render.layout import Layout, Point, lay_out
from pdgp.render.markup import escape
from pdgp.render.pictures import LOOKS, MOST_SHOWN, Arrow, Picture, picture, printable
from pdgp.solving.inputs import GivenFramework, as_framework
from pdgp.support.errors import unknown
from pdgp.support.wording import visible

_TEX = str.maketrans(
    {char: f"\\char{ord(char)}{{}}" for char in '\\{}$&#^_~%<>|"'}
    | {"…": "...", "\N{MINUS SIGN}": "-"}
)


def draw(
    framework: GivenFramework,
    form: str = "svg",
    *,
    audience: Audience | str | None = None,
    focus: str | None = None,
    most: int = MOST_SHOWN,
) -> str:
    """The text of a picture: `svg`, `dot` or `tikz`.

    Each argument shows its value and its grounded status. Attacks that fail are dashed.
    """
    return drawn(picture(as_framework(framework), audience, focus, most), form)


def drawn(shown: Picture, form: str) -> str:
    """The text of a picture in one of `FORMS`."""
    if form not in FORMS:
        raise unknown("kind of picture", form, FORMS)
    return visible("\n".join(FORMS[form](shown)), keep="\n") + "\n"


def _laid_out(shown: Picture) -> Layout:
    return lay_out([box.size for box in shown.boxes], [arrow[:2] for arrow in shown.arrows])


def _curves(
    shown: Picture, layout: Layout
) -> Iterator[tuple[Arrow, Point, list[tuple[Point, Point, Point]]]]:
    """Each arrow's start, and the two controls and the end of each of its Bézier curves."""
    for arrow, route in zip(shown.arrows, layout.routes, strict=True):
        if not route:
            (x, y), half = layout.centres[arrow.source], shown.boxes[arrow.source].size[0] / 2
            # A self-attack has no route, and is drawn as a loop on the right of its box.
            right = x + half
            loop = (right + 24, y - 18), (right + 24, y + 18), (right, y + 7)
            yield arrow, (right, y - 7), [loop]
            continue
        curves = [
            ((a[0], (a[1] + b[1]) / 2), (b[0], (a[1] + b[1]) / 2), b) for a, b in pairwise(route)
        ]
        # Several arrows meet at a point, so come in straight.
        if not shown.boxes[arrow.target].name:
            curves[-1] = (curves[-1][0], curves[-1][0], route[-1])
        yield arrow, route[0], curves


def _svg(shown: Picture) -> Iterator[str]:
    layout = _laid_out(shown)
    size = (
        f'width="{layout.width:.0f}" height="{layout.height:.0f}" '
        f'viewBox="0 0 {layout.width:.0f} {layout.height:.0f}"'
    )
    yield f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="monospace" font-size="12">'
    yield '<rect width="100%" height="100%" fill="white"/>'
    for arrow, start, curves in _curves(shown, layout):
        path = "M{:.1f} {:.1f}".format(*start) + "".join(
            "C" + " ".join(f"{x:.1f} {y:.1f}" for x, y in each) for each in curves
        )
        colour, dashes = ("#888", ' stroke-dasharray="5 4"') if arrow.failed else ("#222", "")
        yield f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="1.4"{dashes}/>'
        if arrow.head:
            _, (px, py), (x, y) = curves[-1]
            turn = degrees(atan2(y - py, x - px))
            yield (
                f'<path d="M0 0L-9 4V-4Z" fill="{colour}" '
                f'transform="translate({x:.1f} {y:.1f}) rotate({turn:.0f})"/>'
            )
    for box, (x, y) in zip(shown.boxes, layout.centres, strict=True):
        if not box.name:
            yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="2.5" fill="#222"/>'
            continue
        (fill, stroke, sign), (width, height) = LOOKS[box.status], box.size
        title = printable(f"{box.name} is {box.status}. {box.note}")
        yield (
            f'<g transform="translate({x - width / 2:.1f} '
            f'{y - height / 2:.1f})"><title>{escape(title.strip())}</title>'
        )
        yield (
            f'<rect width="{width:.1f}" height="{height}" rx="6" '
            f'fill="{fill}" stroke="{stroke}" stroke-width="1.5"/>'
        )
        yield f'<text x="8" y="19" font-weight="bold">{sign}</text>'
        for row, line in enumerate(box.lines):
            style = "italic" if row else "normal"
            yield f'<text x="23" y="{19 + 15 * row}" font-style="{style}">{escape(line)}</text>'
        yield "</g>"
    yield "</svg>"


def _dot(shown: Picture) -> Iterator[str]:
    yield 'digraph framework {\n  node [shape=box, style="filled,rounded"];'
    for index, box in enumerate(shown.boxes):
        if not box.name:
            yield f"  n{index} [shape=point];"
            continue
        fill, stroke, sign = LOOKS[box.status]
        label = quoted("\n".join(filter(None, [f"{sign} {box.name}", box.value])))
        yield f'  n{index} [label={label}, fillcolor="{fill}", color="{stroke}"];'
    for source, target, failed, head in shown.arrows:
        style = ["style=dashed"] if failed else []
        if not head:
            style.append("arrowhead=none")
        yield f"  n{source} -> n{target} [{', '.join(style)}];"
    yield "}"


def _tikz(shown: Picture) -> Iterator[str]:
    layout = _laid_out(shown)
    yield r"% Needs \usepackage{tikz}."
    yield r"\begin{tikzpicture}[x=0.75pt, y=-0.75pt, font=\ttfamily\footnotesize, >=latex]"
    for status, (fill, stroke, _) in LOOKS.items():
        for name, colour in ((status, fill), (f"{status}edge", stroke)):
            yield rf"\definecolor{{{name}}}{{HTML}}{{{colour[1:].upper()}}}"
    for arrow, start, curves in _curves(shown, layout):
        style = ["->"] if arrow.head else []
        if arrow.failed:
            style.append("dashed, gray")
        path = "".join(
            " .. controls ({:.1f},{:.1f}) and ({:.1f},{:.1f}) .. ({:.1f},{:.1f})".format(*a, *b, *c)
            for a, b, c in curves
        )
        yield rf"\draw[{', '.join(style)}] ({start[0]:.1f},{start[1]:.1f}){path};"
    for box, (x, y) in zip(shown.boxes, layout.centres, strict=True):
        if not box.name:
            yield rf"\fill ({x:.1f},{y:.1f}) circle[radius=2pt];"
            continue
        name, *value = box.lines
        lines = [f"{LOOKS[box.status][2]} {name}".translate(_TEX)]
        lines += (rf"\textit{{{v.translate(_TEX)}}}" for v in value)
        width, height = (0.75 * length for length in box.size)  # A pixel is 0.75 pt.
        shape = f"minimum width={width:.1f}pt, minimum height={height:.1f}pt"
        text = r"\\".join(lines)
        yield (
            rf"\node[draw={box.status}edge, fill={box.status}, rounded corners, "
            f"align=center, inner sep=0, {shape}] at ({x:.1f},{y:.1f}) {{{text}}};"
        )
    yield r"\end{tikzpicture}"


FORMS: dict[str, Callable[[Picture], Iterator[str]]] = {"svg": _svg, "dot": _dot, "tikz": _tikz}
