"""Options and output that several commands share."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import PurePath
from typing import Any

import click

from pdgp.cli.failures import to_json as to_json
from pdgp.cli.process import time_limit
from pdgp.support.errors import InputError, Place
from pdgp.support.files import note_input
from pdgp.support.wording import Lines

_PICTURES = {".svg": "svg", ".dot": "dot", ".gv": "dot", ".tex": "tikz", ".tikz": "tikz", "": "svg"}
SECONDS = click.FloatRange(0, min_open=True)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
timeout_option = click.option(
    "--timeout", type=SECONDS, metavar="SECONDS", help="Then stop, with exit status 3."
)
from_option = click.option(
    "--from", "source_format", metavar="FORMAT", help="The input's format; recognised if not given."
)
to_option = click.option(
    "--to",
    "target_format",
    metavar="FORMAT",
    help="af, apx, tgf, json, pyarg, xray, aif, graphml or dot; by default from the file's name.",
)
output_option = click.option(
    "-o",
    "--output",
    default="-",
    metavar="FILE",
    help="Where to write; by default standard output.",
)
at_option = click.option(
    "--at", type=click.IntRange(1), metavar="LINE", help="Stop after this line of the transcript."
)
dialogue_option = click.option(
    "--dialogue", metavar="NAME", help="Which of the transcript's dialogues; by default the first."
)
transcript_option = click.option(
    "--transcript", metavar="FILE", help="Use only what was said in this transcript."
)
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
lossy_option = click.option("--lossy", is_flag=True, help="Drop what the format cannot hold.")
seed_option = click.option(
    "--seed",
    type=click.IntRange(0),
    default=0,
    show_default=True,
    help="The same seed gives the same result.",
)


def agent_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that set how pdgp's agents play PDGP."""
    options = (
        click.option(
            "--starter",
            metavar="AGENT",
            help="Who opens and proposes first; by default the first listed.",
        ),
        click.option("--strategy", help="informed (the default), s1, s2, random or none."),
        click.option("--policy", help="fair (the default) or thesis."),
        click.option(
            "--refine", is_flag=True, help="Try to mend fallen plans even if another is accepted."
        ),
        seed_option,
    )
    for option in reversed(options):
        command = option(command)
    return command


def planner_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add `--planner` and its `--timeout`."""
    limit = click.option(
        "--timeout",
        type=SECONDS,
        default=60,
        show_default=True,
        help="Seconds; exit status 3 if no plan by then.",
    )
    planner = click.option(
        "--planner",
        metavar="COMMAND",
        help="Use this in place of Kairos; {domain}, {problem} and {plan} are filled in.",
    )
    return planner(limit(command))


def picture_form(output: str) -> str:
    """The kind of picture that a file's suffix implies."""
    if (form := _PICTURES.get(PurePath(output).suffix.lower())) is None:
        hint = "use .svg, .dot or .tex"
        raise InputError(f"cannot tell what to draw from the name {output!r}", hint)
    return form


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that the user set to something other than zero or empty."""
    return {name: value for name, value in options.items() if value}


def numbers(kind: type, separator: str) -> Callable[[str], tuple[Any, ...]]:
    """An option's type, for several numbers in one word."""
    return lambda text: text if isinstance(text, tuple) else tuple(map(kind, text.split(separator)))


def step_range(text: str) -> tuple[int, int]:
    """`20`, or `10-30`."""
    bounds = numbers(int, "-")(text)
    return bounds[0], bounds[-1]


def time_limited(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `--timeout`."""

    @wraps(command)
    def limited(timeout: float | None, **options: Any) -> None:
        with time_limit(timeout):
            command(**options)

    return timeout_option(limited)


def run_python(path: str) -> dict[str, Any]:
    """Run a user's Python file, and return what it defines."""
    from runpy import run_path

    note_input(path)
    try:
        return run_path(path)
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}", "", Place(path)) from None
    except SyntaxError as error:
        raise InputError(error.msg, "expected Python", Place(path, error.lineno or 0)) from None


def say(text: str) -> None:
    """Print one line or, if it is `Lines`, several. Control characters are escaped."""
    print(Lines.of([text]), flush=True)


def show(as_json: bool, document: Callable[[], object], text: Callable[[], str]) -> None:
    """Print a result as JSON or as text. Only the form that is wanted is computed."""
    say(to_json(document()) if as_json else text())


def write_framework(
    framework: Any, output: str, target_format: str | None, lossy: bool, as_json: bool
) -> None:
    """Write a framework. With `--json`, print it as JSON, or else a record of the file written."""
    import pdgp

    target_format = target_format or ("json" if as_json and output == "-" else None)
    pdgp.write_framework(framework, output, target_format, lossy=lossy)
    if as_json and output != "-":
        sizes = {"arguments": framework.graph.size, "attacks": len(framework.graph)}
        print(to_json({"file": output, "kind": framework.kind, **sizes}))


@contextmanager
def progress_line(noun: str) -> Iterator[Callable[[int, int], None]]:
    """Give a callback that counts work done on a terminal, and stays silent in a pipe."""

    def report(done: int, total: int) -> None:
        if sys.stderr.isatty():
            print(f"\r\x1b[K{done:,} of {total:,} {noun}", end="", file=sys.stderr, flush=True)

    try:
        yield report
    finally:
        if sys.stderr.isatty():
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
