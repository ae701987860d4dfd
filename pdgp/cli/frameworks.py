"""`pdgp convert` and `pdgp generate`."""

from __future__ import annotations

from typing import Any

import click

import pdgp
from pdgp.cli.options import (
    from_option,
    json_option,
    lossy_option,
    output_option,
    seed_option,
    show,
    step_range,
    to_option,
    write_framework,
)
from pdgp.support.errors import InputError


@click.command()
@click.argument("file")
@click.argument("target", required=False)
@output_option
@to_option
@from_option
@click.option(
    "--audience", metavar="ORDER", help="Write only the attacks that succeed for this order."
)
@lossy_option
@json_option
def convert(
    file: str,
    target: str | None,
    output: str,
    source_format: str | None,
    audience: str | None,
    **given: Any,
) -> None:
    """Write a framework in another format.

    A conversion that would lose values, joint attacks or attacks on attacks is refused unless
    --lossy is given.

    \b
    Example:
      pdgp convert example:weather -o weather.graphml
    """
    if target and output != "-":
        raise InputError("the output is named twice", "give TARGET or -o, not both")
    framework = pdgp.read_framework(file, source_format)
    if audience is not None:
        framework = framework.for_audience(audience)
    write_framework(framework, target or output, **given)


@click.command()
@click.argument("family")
@click.option(
    "-n", "--size", type=int, default=100, show_default=True, help="The number of arguments."
)
@click.option("--degree", type=float, help="The mean number of attacks that an argument makes.")
@click.option("--mutual", type=float, help="The share of attacks that are returned.")
@click.option("--groups", type=int, help="The number of components or communities.")
@click.option("--values", type=int, default=0, help="Make it value-based, with this many values.")
@click.option(
    "--meta-attacks",
    type=int,
    default=0,
    help="Make it extended, with this many attacks on attacks.",
)
@click.option("--agents", type=int, help="For a scenario: 2 by default.")
@click.option("--plans", type=int, help="For a scenario: 12 by default.")
@click.option(
    "--steps", type=step_range, metavar="LEAST-MOST", help="For a scenario: 10-30 by default."
)
@click.option(
    "--conflict", type=float, help="For a scenario: the share of facts that agents differ on."
)
@click.option(
    "--evidence", type=float, help="For a scenario: the share of those that each can back."
)
@seed_option
@output_option
@to_option
@json_option
def generate(
    family: str, size: int, output: str, target_format: str | None, as_json: bool, **shape: Any
) -> None:
    """Make a random framework or scenario.

    FAMILY is erdos-renyi, watts-strogatz, barabasi-albert, scc-chain, communities, grid,
    admbuster or sembuster; or scenario, which is written to the folder or .toml file of -o.

    \b
    Example:
      pdgp generate watts-strogatz -n 300 --degree 6 --seed 1 -o ring.af
      pdgp generate scenario --agents 3 --conflict 0.1 -o convoy
    """
    recipe = {key: shape.pop(key) for key in ("agents", "plans", "steps", "conflict", "evidence")}
    recipe = {key: value for key, value in recipe.items() if value is not None}
    if family == "scenario":
        made = pdgp.Recipe(**recipe, values=shape["values"] or 4, seed=shape["seed"])
        path = str(made.write("scenario" if output == "-" else output))
        show(as_json, lambda: {"file": path}, lambda: path)
        return
    if recipe:
        raise InputError(f"--{next(iter(recipe))} is for scenarios", "use: pdgp generate scenario")
    write_framework(pdgp.generate(family, size, **shape), output, target_format, False, as_json)
