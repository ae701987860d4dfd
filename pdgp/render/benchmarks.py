"""A solver benchmark as a PAR2 table, a CSV file and a cactus plot."""

from __future__ import annotations

from collections import Counter

from pdgp.experiments.bench import Benchmark, Row
from pdgp.render.plots import line_chart
from pdgp.render.tables import aligned, as_csv
from pdgp.support.wording import Lines

BENCHMARK_FILES = ("results.csv", "par2.txt", "cactus.svg")


def _groups(benchmark: Benchmark) -> dict[str, list[Row]]:
    groups = {"all": list(benchmark.rows)}
    for heading in ("task", "family"):
        for row in benchmark.rows:
            groups.setdefault(f"{heading} {getattr(row, heading)}", []).append(row)
    return groups


def faults(benchmark: Benchmark) -> dict[str, Counter[str]]:
    """For each solver, how many runs went wrong in each way."""
    found: dict[str, Counter[str]] = {name: Counter() for name in benchmark.solvers}
    for row in benchmark.rows:
        if row.outcome != "solved":
            found[row.solver][row.outcome] += 1
        if row.witness not in ("", "valid"):
            found[row.solver][f"witness {row.witness}"] += 1
    return found


def benchmark_json(benchmark: Benchmark) -> dict[str, object]:
    par2 = {
        group: {
            name: round(benchmark.par2(row for row in rows if row.solver == name), 3)
            for name in benchmark.solvers
        }
        for group, rows in _groups(benchmark).items()
    }
    return {
        "par2": par2,
        "faults": faults(benchmark),
        "runs": [row._asdict() for row in benchmark.rows],
    }


def benchmark_text(benchmark: Benchmark) -> str:
    """A table of PAR2 seconds, each with its ratio to the last solver's."""
    names = benchmark.solvers
    if not names:
        return "No query was left to run."
    lines = [["PAR2 seconds", "queries", *names]]
    for group, rows in _groups(benchmark).items():
        totals = [benchmark.par2(row for row in rows if row.solver == name) for name in names]
        cells = [f"{total:.2f} ({total / totals[-1]:.2f})" for total in totals[:-1]]
        lines.append([group, str(len(rows) // len(names)), *cells, f"{totals[-1]:.2f}"])
    notes = []
    for name, found in faults(benchmark).items():
        counts = ", ".join(f"{count} {what}" for what, count in found.items())
        notes.append(f"{name}: {counts or 'all solved, all witnesses valid'}")
    return Lines.of([aligned(lines, right=range(1, len(names) + 2)), "", *notes])


def benchmark_files(benchmark: Benchmark) -> dict[str, str]:
    """The text of each of `BENCHMARK_FILES`."""
    solved = {
        n: sorted(r.seconds for r in benchmark.rows if (r.solver, r.outcome) == (n, "solved"))
        for n in benchmark.solvers
    }
    cactus = {name: list(enumerate(times, 1)) for name, times in solved.items()}
    texts = (
        as_csv([Row._fields, *benchmark.rows]),
        f"{benchmark_text(benchmark)}\n",
        line_chart(cactus, "queries solved", "seconds each", logarithmic=True),
    )
    return dict(zip(BENCHMARK_FILES, texts, strict=True))
