"""`pdgp build` and `pdgp update`."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import pdgp
from pdgp.cli.failures import TIMED_OUT
from pdgp.cli.options import json_option, planner_options, say, show, to_json
from pdgp.cli.process import searching, time_limit
from pdgp.cli.sources import is_structure
from pdgp.support.errors import InputError, Place
from pdgp.support.files import Location, check_new, create_texts, read_lines, resolve
from pdgp.support.wording import Lines

if TYPE_CHECKING:
    from pdgp.management.plans import ManagedPlan

plan_file_option = click.option("-o", "--output", metavar="PLANFILE", help="Write the plan here.")
save_option = click.option("--save", metavar="FILE", help="Save the structure here, as JSON.")


@click.command()
@click.argument("scenario")
@click.option("--plan", metavar="NAME", help="Give the structure of this plan, and build none.")
@plan_file_option
@save_option
@planner_options
@json_option
def build(
    scenario: str,
    plan: str | None,
    output: str | None,
    save: str | None,
    as_json: bool,
    **search: Any,
) -> None:
    """Let agents build a plan together, each from its own beliefs.

    \b
    Example:
      pdgp build example:relay -o relay.plan --save relay.json
    """
    import msgspec

    from pdgp.management.structure import structure_text
    from pdgp.render.structures import structure_lines
    from pdgp.render.verdicts import verdict_sentences

    check_new(output, save)
    with searching(search["timeout"]):
        managed = pdgp.manage(scenario, plan) if plan else pdgp.build_plan(scenario, **search)
        structure, evaluation = pdgp.structure_of(managed), managed.evaluation
    failure = (
        "An objection stands." if plan or managed.grounds.run.valid else "Nobody can add anything."
    )
    ending = "The plan reaches the goal, and no objection stands." if structure.holds else failure
    name = managed.candidate.name
    verdicts = verdict_sentences(evaluation, name) if managed.grounds.run.valid else ()
    show(
        as_json,
        lambda: msgspec.to_builtins(structure),
        lambda: Lines.of([*structure_lines(structure), ending, *verdicts]),
    )
    texts = {
        output: str(managed.plan) if structure.holds else None,
        save: save and structure_text(managed, scenario, save),
    }
    _write_outputs(texts)


def _write_outputs(texts: dict[str | None, str | None]) -> None:
    """Write each text to its file, skipping any with no file name or no text."""
    create_texts({Path(name): text for name, text in texts.items() if name and text is not None})


def _opened(file: str, plan: str | None) -> tuple[ManagedPlan, Location]:
    """The plan in a saved structure or a scenario, and the scenario's location."""
    from pdgp.management.structure import scenario_of

    if resolve(file).suffix.lower() == ".json" or is_structure(file):
        managed = pdgp.load_structure(file)
        if plan not in (None, managed.candidate.name):
            cause = f"the structure is of {managed.candidate.name}, not {plan}"
            raise InputError(cause, "", Place(file))
        return managed, scenario_of(pdgp.read_structure(file), file)
    scenario = pdgp.read_scenario(file)
    if plan is None and len(scenario.plans) != 1:
        hint = f"there are: {', '.join(scenario.plans) or 'none'}"
        raise InputError("say which plan, with --plan", hint)
    return pdgp.manage(scenario, plan or next(iter(scenario.plans))), file


@click.command()
@click.argument("file")
@click.option("--plan", metavar="NAME", help="Which of a scenario's plans.")
@click.option("--learn", multiple=True, metavar="LITERAL", help="A fact in PDDL; may be repeated.")
@click.option("--agent", metavar="NAME", help="Who saw it; by default everyone.")
@click.option("--at", "time", type=click.FloatRange(0), help="When. Steps begun before then stay.")
@click.option(
    "--observations", metavar="FILE", help="Lines of [TIME:] [AGENT:] FACT, taken in turn."
)
@plan_file_option
@save_option
@click.option(
    "--transcript", metavar="FILE", help="Put the revised plan to this dialogue's agents."
)
@click.option("--save-transcript", metavar="FILE", help="Write the longer transcript here.")
@planner_options
@json_option
def update(
    file: str,
    plan: str | None,
    learn: tuple[str, ...],
    agent: str | None,
    time: float | None,
    observations: str | None,
    output: str | None,
    save: str | None,
    transcript: str | None,
    save_transcript: str | None,
    as_json: bool,
    **search: Any,
) -> None:
    """Say what a new fact does to a plan, and repair only what broke.

    FILE is a scenario, or a structure saved as .json. No file is ever overwritten.

    \b
    Example:
      pdgp update example:ngo --plan PL_B --learn "(not (route z5 z6))"
    """
    from pdgp.management.observations import parse_observations
    from pdgp.management.structure import structure_text
    from pdgp.render.simulations import story_line
    from pdgp.render.structures import update_json, update_text
    from pdgp.support.numbers import Time

    if bool(learn) == bool(observations) or (save_transcript and not transcript):
        hint = "--save-transcript needs --transcript"
        raise InputError("give either --learn or --observations", hint)
    check_new(output, save, save_transcript)
    with time_limit(search["timeout"]):
        managed, scenario = _opened(file, plan)
        said = pdgp.read_transcript(transcript) if transcript else None
        outcome = "holds" if not observations or managed.grounds.holds else ""
    single = pdgp.Observation(learn, agent, None if time is None else Time(str(time)))
    stream: Iterable[tuple[Place, pdgp.Observation]] = [(Place("--learn"), single)]
    if observations:
        stream = parse_observations(read_lines(observations))
    for place, observation in stream:
        try:
            with searching(search["timeout"]):
                result = pdgp.update(managed, observation, **search)
        except InputError as error:
            raise error.at(place) from None
        managed, outcome, moves = result.after, result.outcome, []
        if said and outcome == "repaired":
            with time_limit(search["timeout"]):
                known, said = len(said.moves), pdgp.put_to_agents(managed, said)
            moves = said.moves[known:]
        story = [line for move in moves if said and (line := story_line(said.protocol, move))]
        heading = [place.text] if observations else []
        document = update_json(result) | ({"dialogue": list(map(str, moves))} if said else {})
        say(to_json(document) if as_json else Lines.of([*heading, update_text(result), *story]))
    texts = {
        output: str(managed.plan) if outcome in ("holds", "repaired") else None,
        save: save and structure_text(managed, scenario, save),
        save_transcript: pdgp.format_transcript(said) if said else None,
    }
    _write_outputs(texts)
    if outcome == "timeout":
        sys.exit(TIMED_OUT)
