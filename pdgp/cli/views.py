"""`pdgp explain`, `pdgp draw` and `pdgp report`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

import pdgp
from pdgp.cli.options import (
    at_option,
    dialogue_option,
    json_option,
    output_option,
    picture_form,
    show,
    time_limited,
    to_json,
    transcript_option,
)
from pdgp.cli.sources import Sources, is_structure, is_transcript
from pdgp.support.errors import InputError, Place
from pdgp.support.file_kinds import Kind, kind_of
from pdgp.support.files import write_text
from pdgp.support.wording import Lines

_OTHER_FORMATS = (".svg", ".dot", ".tex", ".md", ".json", ".csv", ".toml", ".pddl", ".dialogue")


def _is_scenario(file: str, source: dict[str, Any]) -> bool:
    return kind_of(file) is Kind.SCENARIO or bool(source["transcript"]) or is_transcript(file)


def _deliver(text: str, output: str, as_json: bool) -> None:
    if not (as_json and output == "-"):
        write_text(output, [text])
    if as_json:
        print(to_json({"text": text} if output == "-" else {"file": output}))


@click.command()
@click.argument("file")
@click.argument("name")
@click.option(
    "--audience",
    metavar="AGENT|ORDER",
    help="For a plan, each agent by default; for an argument, the file's own order.",
)
@transcript_option
@at_option
@dialogue_option
@time_limited
@json_option
def explain(file: str, name: str, audience: str | None, as_json: bool, **source: Any) -> None:
    """Explain a verdict, and what would change it.

    NAME is a plan if FILE is a scenario (.toml), and otherwise an argument.

    \b
    Examples:
      pdgp explain example:journey PL1 --audience Paul
      pdgp explain example:weather dry
    """
    from pdgp.render.explanations import explanation_json, explanation_text

    if _is_scenario(file, source):
        debate, _ = Sources(file, **source).heard()
        audiences = list(debate.scenario.agents) if audience is None else [audience]
        evaluation = pdgp.evaluate_debate(debate, audiences)
        found = [pdgp.explain_plan(evaluation, name, each) for each in audiences]
    else:
        found = [pdgp.explain_argument(pdgp.read_framework(file), name, audience)]
    show(
        as_json,
        lambda: {"explanations": [explanation_json(each) for each in found]},
        lambda: Lines.of(map(explanation_text, found), "\n\n"),
    )


@click.command()
@click.argument("file")
@output_option
@click.option(
    "--to",
    "form",
    type=click.Choice(["svg", "dot", "tikz"]),
    help="By default from the file's name.",
)
@click.option("--audience", metavar="AGENT|ORDER", help="Whose view to draw.")
@click.option("--focus", metavar="NAME", help="Draw the neighbourhood of this argument or plan.")
@click.option(
    "--most", type=click.IntRange(1, 500), default=50, show_default=True, help="Arguments to draw."
)
@transcript_option
@at_option
@dialogue_option
@time_limited
@json_option
def draw(
    file: str,
    output: str,
    form: str | None,
    audience: str | None,
    focus: str | None,
    most: int,
    as_json: bool,
    **source: Any,
) -> None:
    """Draw the arguments as SVG, DOT or TikZ.

    FILE is a framework, a scenario, a transcript or a saved structure.

    \b
    Example:
      pdgp draw example:journey --audience Paul --focus PL1 -o paul.svg
    """
    form = form or picture_form(output)
    sources = Sources(file, **source) if _is_scenario(file, source) else None
    if sources and sources.transcript and sources.has_trees:
        replies = sources.transcript.protocol.replies(sources.state())
        text = pdgp.draw_replies(replies, form, focus=focus, most=most)
    elif is_structure(file):
        text = pdgp.draw_structure(pdgp.read_structure(file), form, focus=focus, most=most)
    elif sources:
        compiled = pdgp.compile_debate(sources.heard()[0])
        focus = focus and compiled.plans.get(focus, focus)
        text = pdgp.draw(compiled.value_based(audience or ""), form, focus=focus, most=most)
    else:
        text = pdgp.draw(pdgp.read_framework(file), form, audience=audience, focus=focus, most=most)
    _deliver(text, output, as_json)


@click.command()
@click.argument("scenario", required=False)
@click.option("--transcript", metavar="FILE", help="Also show this dialogue, step by step.")
@click.option(
    "--audience",
    "audiences",
    multiple=True,
    metavar="ORDER",
    help="Show this value order too; may be repeated.",
)
@click.option(
    "--for", "agent", metavar="AGENT", help="Leave out all that the other agents never said."
)
@click.option("--said", is_flag=True, help="Leave out all that nobody said in the transcript.")
@output_option
@time_limited
@json_option
def report(
    scenario: str | None,
    transcript: str | None,
    audiences: tuple[str, ...],
    agent: str | None,
    said: bool,
    output: str,
    as_json: bool,
) -> None:
    """Write one HTML page on a scenario, a transcript, or both.

    It shows every agent's beliefs, order and plans, unless you give --for or --said.

    \b
    Example:
      pdgp report example:ngo --transcript example:ngo-meeting -o ngo.html
    """
    if (suffix := Path(output).suffix.lower()) in _OTHER_FORMATS:
        raise InputError(f"a report is HTML, not {suffix}", "name it .html", Place(output))
    if agent and said:
        raise click.UsageError("give --for or --said, not both")
    sources = Sources(scenario, transcript)
    if sources.scenario and (agent or said):
        page = pdgp.private_report(
            sources.scenario, sources.transcript, agent=agent, audiences=audiences
        )
    else:
        evaluation = pdgp.evaluate(sources.scenario, audiences) if sources.scenario else None
        page = pdgp.report(evaluation, sources.transcript)
    _deliver(page, output, as_json)
