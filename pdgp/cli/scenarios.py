"""The commands that take a scenario."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

import pdgp
from pdgp.cli.options import (
    at_option,
    dialogue_option,
    json_option,
    lossy_option,
    output_option,
    say,
    show,
    time_limited,
    to_json,
    to_option,
    transcript_option,
    write_framework,
)
from pdgp.cli.sources import Sources
from pdgp.support.errors import InputError
from pdgp.support.files import create_texts, write_text
from pdgp.support.wording import Lines


@click.command()
@click.argument("scenario", required=False)
@click.option(
    "--audience",
    "audiences",
    multiple=True,
    metavar="ORDER",
    help="Judge for this value order too; may be repeated.",
)
@transcript_option
@at_option
@dialogue_option
@time_limited
@json_option
def evaluate(
    scenario: str | None, audiences: tuple[str, ...], as_json: bool, **source: Any
) -> None:
    """Say which plan is acceptable to whom, and why.

    \b
    Examples:
      pdgp evaluate example:journey
      pdgp evaluate example:journey --audience "duration > money"
      pdgp evaluate example:ngo --transcript example:ngo-meeting --at 11
    """
    from pdgp.render.verdicts import evaluation_json, evaluation_text

    debate, hearing = Sources(scenario, **source).heard()
    evaluation = hearing.evaluate(audiences) if hearing else pdgp.evaluate_debate(debate, audiences)
    if hearing is None:
        show(as_json, lambda: evaluation_json(evaluation), lambda: evaluation_text(evaluation))
        return
    from pdgp.render.hearings import hearing_json, hearing_text

    show(
        as_json,
        lambda: evaluation_json(evaluation) | hearing_json(hearing),
        lambda: hearing_text(hearing, evaluation),
    )


@click.command()
@click.argument("scenario")
@click.option(
    "--plan", "plans", multiple=True, metavar="PLAN", help="Only this plan; may be repeated."
)
@click.option(
    "--no-suggestions", is_flag=True, help="Ask only the questions that can defeat a plan."
)
@click.option("--proposals", is_flag=True, help="Print each proposal in full first.")
@click.option(
    "--all",
    "everything",
    is_flag=True,
    help="Show every finding, even suggestions that gain nothing.",
)
@time_limited
@json_option
def critique(
    scenario: str,
    plans: tuple[str, ...],
    no_suggestions: bool,
    proposals: bool,
    everything: bool,
    as_json: bool,
) -> None:
    """Put every critical question to every plan.

    \b
    Example:
      pdgp critique example:ngo --plan PL_A
    """
    from pdgp.render.findings import critique_json, critique_text

    debate = pdgp.critique_scenario(
        pdgp.read_scenario(scenario), plans=plans or None, suggestions=not no_suggestions
    )
    if proposals and not as_json:
        for proposal in debate.proposals.values():
            say(Lines.of([str(proposal), ""]))
    show(
        as_json, lambda: critique_json(debate), lambda: critique_text(debate, everything=everything)
    )


@click.command("compile")
@click.argument("scenario", required=False)
@click.option(
    "--as",
    "kind",
    type=click.Choice(["dung", "vaf", "eaf"], case_sensitive=False),
    help="By default vaf; for a deliberation, dung.",
)
@click.option(
    "--audience",
    default="",
    metavar="AGENT|ORDER",
    help="Whose preferences to build in; by default only that goal comes last.",
)
@transcript_option
@at_option
@dialogue_option
@output_option
@to_option
@lossy_option
@time_limited
@json_option
def compile_(
    scenario: str | None,
    transcript: str | None,
    at: int | None,
    dialogue: str | None,
    kind: str | None,
    audience: str,
    **output: Any,
) -> None:
    """Write the arguments as a Dung, value-based or extended framework.

    \b
    Example:
      pdgp compile example:journey --as dung --audience Paul -o paul.apx
    """
    sources = Sources(scenario, transcript, at, dialogue)
    if not sources.has_trees:
        framework = pdgp.compile_debate(sources.heard()[0]).framework(kind or "vaf", audience)
    elif kind in (None, "dung") and not audience:
        framework = pdgp.reply_framework(sources.state())
    else:
        raise InputError("a deliberation has no values", "use --as dung, with no --audience")
    write_framework(framework, **output)


@click.command()
@click.argument("domain", required=False)
@click.argument("problem", required=False)
@click.argument("plans", nargs=-1, metavar="[PLAN...]")
@output_option
@json_option
def init(
    domain: str | None, problem: str | None, plans: tuple[str, ...], output: str, as_json: bool
) -> None:
    """Write a commented scenario to start from.

    Its values come from the problem's metric and fluents. With no PDDL, it is a choice of options.

    \b
    Examples:
      pdgp init -o options.toml
      pdgp init domain.pddl problem.pddl fast.plan safe.plan -o scenario.toml
    """
    text = pdgp.draft_scenario(domain, problem, plans, Path(output).parent)
    if output != "-":
        create_texts({Path(output): text})
    if as_json:
        print(to_json({"file": None if output == "-" else output, "scenario": text}))
    elif output == "-":
        write_text(output, [text])
    else:
        say(f"wrote {output}; next: pdgp evaluate {output}")


@click.command()
@json_option
def questions(as_json: bool) -> None:
    """List the critical questions.

    \b
    Example:
      pdgp questions --json
    """
    from pdgp.render.findings import questions_json, questions_text

    catalogue = pdgp.questions()
    show(as_json, lambda: questions_json(catalogue), lambda: questions_text(catalogue))
