"""`pdgp simulate`, `pdgp check` and `pdgp format`."""

from __future__ import annotations

import sys
from typing import Any

import click

import pdgp
from pdgp.cli.failures import NEGATIVE
from pdgp.cli.options import (
    agent_options,
    at_option,
    dialogue_option,
    given,
    json_option,
    output_option,
    show,
    time_limited,
)
from pdgp.support.errors import InputError
from pdgp.support.files import write_text


@click.command()
@click.argument("transcript")
@click.option(
    "--scenario", metavar="FILE", help="Also check what the moves say against this scenario."
)
@at_option
@dialogue_option
@time_limited
@json_option
def check(
    transcript: str, scenario: str | None, at: int | None, dialogue: str | None, as_json: bool
) -> None:
    """Referee a transcript, and say what it settled.

    The exit status is 1 if a line cannot be read or a move breaks a rule.

    \b
    Example:
      pdgp check example:ngo-meeting --scenario example:ngo --at 12
    """
    from pdgp.render.dialogues import check_json, check_text

    found = pdgp.check_transcript(
        pdgp.read_transcript(transcript), pdgp.read_scenario(scenario) if scenario else None, at=at
    )
    show(as_json, lambda: check_json(found, dialogue), lambda: check_text(found, dialogue))
    if not found.legal:
        sys.exit(NEGATIVE)


@click.command("format")
@click.argument("transcript")
@click.option(
    "--to",
    "notation",
    type=click.Choice(["functional", "fipa", "json", "jsonl"], case_sensitive=False),
    help="By default functional, or JSON Lines for a .jsonl file.",
)
@output_option
@json_option
def format_(transcript: str, notation: str | None, output: str, as_json: bool) -> None:
    """Rewrite a transcript in any notation, keeping its comments.

    \b
    Example:
      pdgp format example:ngo-meeting --to fipa
    """
    notation = notation or ("json" if as_json else _notation_for(output))
    parsed = pdgp.read_transcript(transcript)
    write_text(output, [pdgp.format_transcript(parsed, notation.replace("jsonl", "json"))])


@click.command()
@click.argument("scenario")
@click.option(
    "--protocol", type=click.Choice(["pdgp", "deliberation"], case_sensitive=False), default="pdgp"
)
@agent_options
@click.option("-o", "--output", metavar="TRANSCRIPT", help="Also write the transcript here.")
@time_limited
@json_option
def simulate(scenario: str, protocol: str, output: str | None, as_json: bool, **play: Any) -> None:
    """Let a scenario's agents argue, each from its own beliefs.

    \b
    Examples:
      pdgp simulate example:ngo --starter PKF -o ngo.dialogue
      pdgp simulate example:journey --protocol deliberation
    """
    from pdgp.render.simulations import simulation_json, simulation_text

    if protocol == "pdgp":
        simulation: Any = pdgp.simulate(pdgp.read_scenario(scenario), **given(play))
    elif unused := given(play).keys() - {"starter", "seed"}:
        raise InputError(f"--{min(unused)} applies only to --protocol pdgp")
    else:
        simulation = pdgp.deliberate(pdgp.read_scenario(scenario), starter=play["starter"])
    if output:
        write_text(output, [pdgp.format_transcript(simulation.transcript, _notation_for(output))])
    if output != "-":
        show(as_json, lambda: simulation_json(simulation), lambda: simulation_text(simulation))


def _notation_for(output: str) -> str:
    return "json" if output.lower().endswith(".jsonl") else "functional"
