"""The argumentation structure of a plan: all that is public, in a form that can be saved."""

from __future__ import annotations

from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from pdgp.critique.findings import Standing
from pdgp.management.observations import Observation, SharedBelief, beliefs_of, commitments
from pdgp.management.plans import Dispute, ManagedPlan
from pdgp.planning.pddl.plan_files import parse_plan
from pdgp.planning.validation.durations import scheduled
from pdgp.planning.validation.runs import Run, Support
from pdgp.scenario.model import Candidate
from pdgp.scenario.reader import read_scenario
from pdgp.support.errors import InputError, Place
from pdgp.support.files import (
    Location,
    Source,
    create_texts,
    note_input,
    read_source,
    relative_name,
    resolve,
)

VERSION = 1


class Premise(Struct, frozen=True):
    """A condition of a step, or of the goal, rests on a fact from outside its sub-plan."""

    claim: str
    fact: str
    step: int | None
    """The step with the condition, counted from 1, or None for the goal."""
    source: int | None
    """The step that brings the fact about, or None if it is believed."""


class CounterArgument(Struct):
    """An agent's attack on a sub-plan, and whether it stands against the defences."""

    by: str
    says: str
    stands: bool
    defences: list[tuple[str, str]]
    """Each defence, as the agent who made it and what it said."""


class SubPlan(Struct):
    """The steps that one agent put forward, with their supports and the attacks on them."""

    by: str
    steps: list[int]
    supports: list[Premise]
    counter_arguments: list[CounterArgument]


class AgentVerdict(Struct, forbid_unknown_fields=True):
    """Whether one agent accepts the plan, and why."""

    verdict: str
    reasons: list[str]


class Structure(Struct, kw_only=True, forbid_unknown_fields=True):
    """A managed plan as plain data, as it is saved."""

    format: Literal["pdgp-structure"] = "pdgp-structure"
    version: int = VERSION
    scenario: str = ""
    """The scenario's path, relative to the saved file. Private beliefs stay in the scenario."""
    plan: str
    by: str
    label: str = ""
    promotes: tuple[str, ...] = ()
    demotes: tuple[str, ...] = ()
    holds: bool
    steps: list[str]
    sub_plans: list[SubPlan]
    goal: list[Premise]
    disputes: list[Dispute]
    events: list[SharedBelief | Observation]
    verdicts: dict[str, AgentVerdict] = {}


class _Stamp(Struct):
    """The fields that are read first, so that a newer version gets an error of its own."""

    format: Literal["pdgp-structure"]
    version: int


def premise_of(run: Run, support: Support) -> Premise:
    fact = run.fact_of(support)
    numbers = (None if each is None else each + 1 for each in (support.step, support.provider))
    return Premise(str(support.condition), fact, *numbers)


def structure_of(managed: ManagedPlan) -> Structure:
    """A plan's sub-plans, each with its supports, counter-arguments and defences."""
    candidate, run, parts = managed.candidate, managed.grounds.run, managed.parts
    sub_plans, goal = [SubPlan(author, [], [], []) for author in managed.authors], list[Premise]()
    for number, part in enumerate(parts, 1):
        sub_plans[part].steps.append(number)
    for ground in dict.fromkeys(premise_of(run, each) for each in run.supports()):
        if ground.step is None:
            goal.append(ground)
        elif ground.source is None or parts[ground.source - 1] != parts[ground.step - 1]:
            sub_plans[parts[ground.step - 1]].supports.append(ground)
    for disputed, by, says, defender, defence in managed.disputes:
        if disputed is not None:
            counter = CounterArgument(by, says, False, [(defender, defence)])
            sub_plans[disputed].counter_arguments.append(counter)
    for each in managed.grounds.objections if sub_plans else ():
        stands = each.standing is not Standing.ANSWERED
        defences = [(answer.by, answer.statement) for answer in each.answers]
        # An objection to the plan as a whole goes with the last sub-plan.
        part = parts[each.point.steps[0]] if each.point.steps else -1
        counter = CounterArgument(each.by, each.point.message, stands, defences)
        sub_plans[part].counter_arguments.append(counter)
    judged = {n: each.plans[candidate.name] for n, each in managed.evaluation.audiences.items()}
    return Structure(
        verdicts={n: AgentVerdict(str(j.verdict), list(j.reasons)) for n, j in judged.items()},
        plan=candidate.name,
        by=candidate.by,
        label=candidate.label,
        promotes=candidate.promotes,
        demotes=candidate.demotes,
        holds=managed.grounds.holds,
        steps=str(candidate.plan).splitlines(),
        sub_plans=sub_plans,
        goal=goal,
        disputes=list(managed.disputes),
        events=list(managed.events),
    )


def structure_text(managed: ManagedPlan, scenario: Location, file: Location) -> str:
    """The JSON to save as `file`, for a plan of the scenario at `scenario`."""
    if scenario == "-":
        raise InputError("a structure cannot refer to standard input", "name the scenario's file")
    if not str(scenario).startswith("example:"):
        scenario = relative_name(scenario, Path(file).parent)
    structure = msgspec.structs.replace(structure_of(managed), scenario=str(scenario))
    return msgspec.json.format(msgspec.json.encode(structure), indent=1).decode() + "\n"


def save_structure(managed: ManagedPlan, scenario: Location, file: Location) -> None:
    """Write a plan's structure as JSON. It never overwrites a file."""
    create_texts({Path(file): structure_text(managed, scenario, file)})


def read_structure(location: Location) -> Structure:
    """A saved structure as it stands in the file. Its scenario is not read."""
    source = read_source(location)
    try:
        if (version := msgspec.json.decode(source.text, type=_Stamp).version) > VERSION:
            hint = f"this version of pdgp reads version {VERSION}"
            raise InputError(f"the structure has version {version}", hint, source.find(["version"]))
        structure = msgspec.json.decode(source.text, type=Structure)
    except (msgspec.DecodeError, RecursionError) as error:
        hint = "expected what pdgp build --save or pdgp update --save writes"
        cause = f"this is not a saved structure: {error}"
        raise InputError(cause, hint, Place(source.name)) from None
    numbers = sorted(number for each in structure.sub_plans for number in each.steps)
    parts = (None, *range(len(structure.sub_plans)))
    stray_dispute = any(each.part not in parts for each in structure.disputes)
    if stray_dispute or numbers != list(range(1, len(structure.steps) + 1)):
        raise InputError("its sub-plans do not match its steps", "", Place(source.name))
    if structure.scenario:
        note_input(scenario_of(structure, location))
    return structure


def scenario_of(structure: Structure, location: Location) -> Location:
    named = structure.scenario
    return named if named.startswith("example:") else resolve(location).parent / named


def load_structure(location: Location) -> ManagedPlan:
    """A saved plan. Its events are replayed on its scenario, and its reasons worked out afresh."""
    saved = read_structure(location)
    with read_source(location).blamed():
        scenario = read_scenario(scenario_of(saved, location))
    parts = {number: part for part, each in enumerate(saved.sub_plans) for number in each.steps}
    try:
        plan = parse_plan(Source.of_text("\n".join(saved.steps), ""))
        if len(plan.steps) != len(parts):
            raise InputError("its sub-plans do not match its steps")
        beliefs = beliefs_of(scenario, saved.by)
        # This raises an error if the scenario no longer has one of the values.
        scenario.audience(", ".join(f'"{value}"' for value in (*saved.promotes, *saved.demotes)))
        candidate = Candidate(
            saved.plan, saved.by, plan, saved.promotes, saved.demotes, saved.label
        )
        if listed := scenario.plans.get(saved.plan):
            old = listed.plan
            same = old is not None and scheduled(beliefs, old) == scheduled(beliefs, plan)
            candidate = replace(candidate, amounts=listed.amounts if same else {}, revised=not same)
        authors = tuple(each.by for each in saved.sub_plans)
        in_order = tuple(parts[number] for number in sorted(parts))
        disputes = tuple(saved.disputes)
        managed = ManagedPlan(scenario, candidate, authors, in_order, disputes=disputes)
        # One agent's consecutive commitments are replayed together, and each observation alone.
        batches = groupby(saved.events, lambda e: e.by if isinstance(e, SharedBelief) else object())
        for _, events in batches:
            managed = _replayed(managed, list(events))
    except InputError as error:
        raise InputError(error.cause, error.hint, Place(str(location))) from None
    return replace(managed, events=tuple(saved.events))


def _replayed(managed: ManagedPlan, events: list[SharedBelief | Observation]) -> ManagedPlan:
    """The plan after one saved observation, or after a batch of one agent's commitments."""
    if isinstance(events[0], Observation):
        return managed.informed(events[0])
    made = [each for each in events if isinstance(each, SharedBelief)]
    topics = (each.topic for each in made)
    if changed := set(made) - set(commitments(managed.scenario, made[0].by, topics)):
        belief = min(each.statement for each in changed)
        cause = f"in the scenario, {made[0].by} no longer believes {belief}"
        raise InputError(cause, "build the plan again, or restore the scenario")
    return managed.committed(made)
