"""`pdgp bench`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

import pdgp
from pdgp.cli.options import SECONDS, json_option, progress_line, seed_option, show
from pdgp.cli.process import interruptible


@click.command()
@click.argument("suite")
@click.option(
    "-o",
    "--output",
    default="bench-results",
    show_default=True,
    metavar="FOLDER",
    help="Where results are kept.",
)
@click.option(
    "--solver",
    "solvers",
    multiple=True,
    metavar="[NAME=]COMMAND",
    help="An ICCMA solver to run as well.",
)
@click.option(
    "--task", "tasks", multiple=True, help="By default SE-PR, DS-PR, DC-CO, SE-ST, DC-ST and DS-ST."
)
@click.option(
    "--threads",
    multiple=True,
    type=click.IntRange(1),
    help="Run pdgp with this many; may be repeated.",
)
@click.option(
    "--timeout", type=SECONDS, default=60, show_default=True, help="Seconds for each run."
)
@click.option(
    "--memory",
    type=click.IntRange(1),
    default=8192,
    show_default=True,
    help="Megabytes for each run.",
)
@click.option(
    "--hard-for",
    type=(str, float),
    metavar="NAME SECONDS",
    help="Keep only queries that this solver takes that long to solve.",
)
@click.option(
    "--workers", type=click.IntRange(1), default=1, show_default=True, help="Runs at a time."
)
@seed_option
@json_option
def bench(
    suite: str,
    output: str,
    solvers: tuple[str, ...],
    tasks: tuple[str, ...],
    as_json: bool,
    **given: Any,
) -> None:
    """Time pdgp beside other ICCMA solvers, and check all answers.

    SUITE is a folder of frameworks, or a .toml file that says what to generate. The output
    folder gets results.csv, par2.txt and cactus.svg. Run the same command again to resume.

    \b
    Example:
      pdgp bench benchmarks/suites/mixed.toml --solver fudge=./taas-fudge
    """
    from pdgp.render.benchmarks import benchmark_json, benchmark_text, write_benchmark

    named = dict(_named(solver) for solver in solvers)
    if tasks:
        given["tasks"] = [task.strip() for listed in tasks for task in listed.split(",")]
    with interruptible(), progress_line("runs") as progress:
        benchmark = pdgp.bench(suite, output, named, progress=progress, **given)
    write_benchmark(benchmark, output)
    show(as_json, lambda: benchmark_json(benchmark), lambda: benchmark_text(benchmark))


def _named(solver: str) -> tuple[str, str]:
    name, equals, command = solver.partition("=")
    return (name, command) if equals and not {" ", "/"} & set(name) else (Path(solver).name, solver)
