"""Rows of values as aligned text and as CSV."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence

from pdgp.support.wording import Lines, visible


def aligned(rows: Iterable[Sequence[object]], right: Iterable[int] = ()) -> str:
    """Columns two spaces apart. Those in `right` are set flush right."""
    cells = [[visible(str(cell)) for cell in row] for row in rows]
    widths, flush_right = [max(map(len, column)) for column in zip(*cells, strict=True)], set(right)
    return Lines.of(
        "  ".join(
            cell.rjust(widths[n]) if n in flush_right else cell.ljust(widths[n])
            for n, cell in enumerate(row)
        ).rstrip()
        for row in cells
    )


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n").writerows(
        [
            f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell
            for cell in row
        ]
        for row in rows
    )
    return stream.getvalue()
