"""`pdgp warrant` and `pdgp negotiate`."""

from __future__ import annotations

import click

import pdgp
from pdgp.cli.options import json_option, picture_form, show, time_limited
from pdgp.support.file_kinds import Kind, expecting
from pdgp.support.files import read_source, write_text


@click.command()
@click.argument("file")
@click.argument("literal")
@click.option(
    "--agent", metavar="NAME", help="Use this agent's beliefs, as well as the common ones."
)
@click.option(
    "-o", "--output", metavar="PICTURE", help="Also draw the trees, as .svg, .dot or .tex."
)
@time_limited
@json_option
def warrant(file: str, literal: str, agent: str | None, output: str | None, as_json: bool) -> None:
    """Say whether a t-DeLP program warrants a literal, and why.

    \b
    Example:
      pdgp warrant example:oslo "at_oslo(ann) @ 5"
    """
    from pdgp.render.warrants import warrant_json, warrant_text

    found = pdgp.warrant(pdgp.read_program(file), literal, agent=agent)
    if output:
        write_text(output, [pdgp.draw_warrant(found, picture_form(output))])
    if output != "-":
        show(as_json, lambda: warrant_json(found), lambda: warrant_text(found))


@click.command()
@click.argument("file")
@click.option("-o", "--output", metavar="TRANSCRIPT", help="Also write the transcript here.")
@time_limited
@json_option
def negotiate(file: str, output: str | None, as_json: bool) -> None:
    """Let agents with different goals trade services.

    \b
    Example:
      pdgp negotiate example:picture-mirror
    """
    from pdgp.render.negotiations import negotiation_json, negotiation_text

    source = read_source(file)
    with expecting(Kind.PROGRAM, file), source.blamed():
        result = pdgp.negotiate(pdgp.parse_program(source))
    if output:
        write_text(output, [pdgp.format_transcript(result.transcript)])
    if output != "-":
        show(as_json, lambda: negotiation_json(result), lambda: negotiation_text(result))
