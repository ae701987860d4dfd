"""Line charts as SVG."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from math import ceil, floor, log10

from pdgp.render.markup import escape

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
"""Okabe and Ito's palette, which stays distinct under colour blindness."""

_LEFT, _TOP, _WIDTH, _HEIGHT = 64, 16, 520, 320


def line_chart(
    series: Mapping[str, Sequence[tuple[float, float]]],
    across: str,
    up: str,
    *,
    logarithmic: bool = False,
) -> str:
    """One line for each series of (x, y) points. `logarithmic` applies to y."""
    points = [point for line in series.values() for point in line] or [(1, 1)]
    x_ticks = _ticks(max(x for x, _ in points))
    heights = [max(y, 1e-3) if logarithmic else y for _, y in points]
    decades = (
        range(floor(log10(min(heights))), floor(log10(max(heights))) + 2) if logarithmic else ()
    )
    y_ticks = [10.0**power for power in decades] or _ticks(max(heights))

    def place(x: float, y: float) -> tuple[float, float]:
        low, high, y = (
            log10(v) if logarithmic else v for v in (y_ticks[0], y_ticks[-1], max(y, y_ticks[0]))
        )
        from_top = _HEIGHT * (high - y) / (high - low)
        return round(_LEFT + _WIDTH * x / x_ticks[-1], 1), round(_TOP + from_top, 1)

    def parts() -> Iterator[str]:
        right, bottom = _LEFT + _WIDTH, _TOP + _HEIGHT
        width = right + 56 + 8 * max(map(len, series), default=0)
        yield (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" '
            f'height="{bottom + 48}" font-family="sans-serif" font-size="13">'
        )
        yield '<rect width="100%" height="100%" fill="white"/>'
        for tick in y_ticks:
            y = place(0, tick)[1]
            yield f'<path d="M{_LEFT} {y}H{right}" stroke="#ddd"/>'
            yield f'<text x="{_LEFT - 8}" y="{y + 4}" text-anchor="end">{tick:g}</text>'
        for tick in x_ticks:
            x = place(tick, 1)[0]
            yield f'<text x="{x}" y="{bottom + 18}" text-anchor="middle">{tick:g}</text>'
        middle = _LEFT + _WIDTH / 2
        yield f'<text x="{middle}" y="{bottom + 40}" text-anchor="middle">{escape(across)}</text>'
        yield (
            f'<text transform="translate(16 {_TOP + _HEIGHT / 2}) '
            f'rotate(-90)" text-anchor="middle">{escape(up)}</text>'
        )
        for row, ((name, line), colour) in enumerate(zip(series.items(), cycle(COLOURS)), 1):
            path = " ".join("{},{}".format(*place(*point)) for point in line)
            yield f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>'
            y = _TOP + 20 * row
            yield f'<path d="M{right + 12} {y - 4}h20" stroke="{colour}" stroke-width="3"/>'
            yield f'<text x="{right + 38}" y="{y}">{escape(name)}</text>'
        yield "</svg>\n"

    return "\n".join(parts())


def _ticks(highest: float) -> list[float]:
    """About five round steps from 0 to `highest` or just past it."""
    rough = (highest or 1) / 5
    unit = 10.0 ** floor(log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    return [step * count for count in range(max(1, ceil(highest / step)) + 1)]
