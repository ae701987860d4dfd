"""`pdgp serve` and `pdgp join`."""

from __future__ import annotations

import sys
from typing import Any

import click

import pdgp
from pdgp.cli.options import SECONDS, agent_options, given, json_option, say, show, time_limited
from pdgp.cli.process import interruptible, sockets_in_use
from pdgp.support.errors import InputError
from pdgp.support.files import canonical, check_output, write_text
from pdgp.support.wording import Lines


@click.command()
@click.option(
    "--db",
    "database",
    default="pdgp.db",
    show_default=True,
    metavar="FILE",
    help="Made if it is new.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 picks a free one.",
)
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Any but loopback needs an admin token."
)
@click.option("--scenario", metavar="FILE", help="For the host to see, and for its dialogues.")
@click.option(
    "--admin-token",
    envvar="PDGP_ADMIN_TOKEN",
    show_envvar=True,
    help="The host's token. With none, one is made, and guests may create dialogues.",
)
@click.option(
    "--allow-host",
    "allow_hosts",
    multiple=True,
    metavar="NAME",
    help="Another name for this server.",
)
@json_option
def serve(database: str, scenario: str | None, as_json: bool, **options: Any) -> None:
    """Referee live dialogues, for programs and browsers.

    \b
    Example:
      pdgp serve --db dialogues.db --port 8000 --scenario example:journey
    """

    made: dict[str, str] = {}

    def host_link(link: str) -> None:
        made.update(link=link, admin_token=link.rpartition("=")[2])

    def ready(url: str) -> None:
        lines = [f"The referee is at {url}. Ctrl-C stops it."]
        if made:
            lines += ["The host's link, which shows every agent's beliefs, is:", made["link"]]
        show(as_json, lambda: {"url": url, **made}, lambda: Lines.of(lines))
        sys.stdout.flush()

    shown = pdgp.read_scenario(scenario) if scenario else None
    with interruptible(), sockets_in_use():
        pdgp.serve(database, scenario=shown, ready=ready, host_link=host_link, **options)


@click.command()
@click.argument("url")
@click.option("--scenario", required=True, metavar="FILE", help="Only this agent's part is kept.")
@click.option("--agent", metavar="NAME", help="Whom to play; by default the token's agent.")
@click.option("--token", envvar="PDGP_TOKEN", show_envvar=True, help="The agent's token.")
@click.option("--dialogue", metavar="NAME", help="If URL does not say; D1 by default.")
@click.option(
    "--patience",
    type=SECONDS,
    metavar="SECONDS",
    help="Silence that counts as a pass; 30 by default.",
)
@agent_options
@click.option("-o", "--output", metavar="TRANSCRIPT", help="Also write the transcript here.")
@time_limited
@json_option
def join(
    url: str,
    scenario: str,
    agent: str | None,
    token: str | None,
    dialogue: str | None,
    output: str | None,
    as_json: bool,
    **play: Any,
) -> None:
    """Play one agent of a scenario at a live referee.

    \b
    Example:
      pdgp join http://127.0.0.1:8000/dialogues/D1 --agent Paul --scenario example:journey
    """
    from pdgp.render.simulations import ending_text, simulation_json, story_line

    def narrate(move: pdgp.Move) -> None:
        if not as_json and output != "-" and (line := story_line(pdgp.protocol("pdgp"), move)):
            say(line)

    own = pdgp.read_scenario(scenario)
    if output:
        check_output(output)  # Not after the dialogue, which cannot be played again.
    with sockets_in_use():
        client = pdgp.Client(url, dialogue, token)
        if agent and canonical(agent) != client.agent:
            raise InputError(f"this is {client.agent}'s token, not {agent}'s")
        played = pdgp.join(client, own, heard=narrate, **given(play))
        if output:
            write_text(output, [client.transcript()])
    if output != "-":
        show(as_json, lambda: simulation_json(played), lambda: Lines.of(["", ending_text(played)]))
