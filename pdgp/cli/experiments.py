"""`pdgp bench` and `pdgp experiment`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

import pdgp
from pdgp.cli.options import (
    SECONDS,
    json_option,
    numbers,
    progress_line,
    scheduler_option,
    seed_option,
    show,
    step_range,
)
from pdgp.cli.process import interruptible
from pdgp.experiments.folders import ResultsFolder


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
    help="An ICCMA solver, or an encoding FILE.lp, to run as well.",
)
@click.option(
    "--task",
    "tasks",
    multiple=True,
    help="By default SE-PR, DS-PR, DC-CO, SE-ST, DC-ST and DS-ST. SE-FILE.lp is your own.",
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
@scheduler_option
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
    from pdgp.render import benchmarks as render

    folder = ResultsFolder(output, render.BENCHMARK_FILES)
    named = dict(_named(solver) for solver in solvers)
    if tasks:
        given["tasks"] = [task.strip() for listed in tasks for task in listed.split(",")]
    with interruptible(), progress_line("runs") as progress:
        found = pdgp.bench(suite, output, named, progress=progress, **given)
    folder.write(render.benchmark_files(found))
    show(as_json, lambda: render.benchmark_json(found), lambda: render.benchmark_text(found))


def _named(solver: str) -> tuple[str, str]:
    """Split `NAME=COMMAND`. A bare command is named after the last part of its path."""
    name, equals, command = solver.partition("=")
    return (name, command) if equals and not {" ", "/"} & set(name) else (Path(solver).name, solver)


@click.command()
@click.argument("name", type=click.Choice(["journey", "sweep"]), default="sweep")
@click.option(
    "--agents", type=numbers(int, ","), default="2,3,4", show_default=True, metavar="N,..."
)
@click.option(
    "--conflict",
    type=numbers(float, ","),
    default="0.05,0.15,0.3",
    show_default=True,
    metavar="SHARE,...",
)
@click.option(
    "--evidence",
    type=numbers(float, ","),
    default="0.3,0.6,0.9",
    show_default=True,
    metavar="SHARE,...",
)
@click.option("--plans", type=int, default=12, show_default=True)
@click.option("--steps", type=step_range, default="10-30", show_default=True, metavar="LEAST-MOST")
@click.option(
    "--runs",
    type=click.IntRange(1),
    default=10,
    show_default=True,
    help="Scenarios for each combination.",
)
@click.option(
    "--strategies",
    type=numbers(str, ","),
    default="informed,s1,s2",
    show_default=True,
    metavar="NAME,...",
)
@click.option("--policy", default="fair", show_default=True)
@click.option(
    "-o",
    "--output",
    metavar="FOLDER",
    help="Keep results.csv and questions.svg there, and resume from it.",
)
@click.option(
    "--workers", type=click.IntRange(1), default=1, show_default=True, help="Local processes."
)
@scheduler_option
@seed_option
@json_option
def experiment(name: str, workers: int, scheduler: str | None, as_json: bool, **grid: Any) -> None:
    """Rerun the Journey experiment, or sweep generated scenarios.

    The options from --agents to --output, and --seed, shape a sweep.

    \b
    Examples:
      pdgp experiment journey
      pdgp experiment sweep --agents 2,3 --runs 20 --workers 2 -o results
    """
    from pdgp.render import experiments as render

    keeps = name == "sweep" and grid["output"]
    folder = ResultsFolder(grid["output"], render.SWEEP_FILES) if keeps else None
    with interruptible(), progress_line("scenarios") as progress:
        if name == "journey":
            runs = pdgp.journey_experiment(workers=workers, scheduler=scheduler, progress=progress)
        else:
            trials = pdgp.sweep(**grid, workers=workers, scheduler=scheduler, progress=progress)
    if name == "journey":
        show(as_json, lambda: render.journey_json(runs), lambda: render.journey_text(runs))
        return
    if folder:
        folder.write(render.sweep_files(trials))
    show(as_json, lambda: render.sweep_json(trials), lambda: render.sweep_text(trials))
