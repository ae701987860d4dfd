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
from pdgp.planning.pddl.plans import Plan, parse_plan
from pdgp.planning.pddl.tasks import show_value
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
    """Counted from 1."""
    source: int | None
    """The step that brings the fact about, or None if it is believed."""


class CounterArgument(Struct):
    by: str
    says: str
    stands: bool
    defences: list[tuple[str, str]]
    """Each with who made it."""


class SubPlan(Struct):
    by: str
    steps: list[int]
    supports: list[Premise]
    counter_arguments: list[CounterArgument]


class Structure(Struct, kw_only=True, forbid_unknown_fields=True):
    """A managed plan as plain data, as it is saved."""

    format: Literal["pdgp-structure"] = "pdgp-structure"
    version: int = VERSION
    scenario: str = ""
    """Relative to the file. Private beliefs stay there."""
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


class _Stamp(Struct):
    format: Literal["pdgp-structure"]
    version: int


def premise_of(run: Run, support: Support) -> Premise:
    fact = show_value(support.atom, run.value_of(support), run.task.domain)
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
            sub_plans[disputed].counter_arguments.append(
                CounterArgument(by, says, False, [(defender, defence)])
            )
    for each in managed.grounds.objections if sub_plans else ():
        stands, defences = (
            each.standing is not Standing.ANSWERED,
            [(a.by, a.statement) for a in each.answers],
        )
        part = parts[each.point.steps[0]] if each.point.steps else -1
        sub_plans[part].counter_arguments.append(
            CounterArgument(each.by, each.point.message, stands, defences)
        )
    return Structure(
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
        raise InputError(
            f"this is not a saved structure: {error}", hint, Place(source.name)
        ) from None
    numbers = sorted(number for each in structure.sub_plans for number in each.steps)
    parts = (None, *range(len(structure.sub_plans)))
    if numbers != list(range(1, len(structure.steps) + 1)) or any(
        d.part not in parts for d in structure.disputes
    ):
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
        plan: Plan = parse_plan(Source.of_text("\n".join(saved.steps), ""))
        if len(plan.steps) != len(parts):
            raise InputError("its sub-plans do not match its steps")
        beliefs_of(scenario, saved.by)
        scenario.audience(", ".join(f'"{value}"' for value in (*saved.promotes, *saved.demotes)))
        candidate = Candidate(
            saved.plan, saved.by, plan, saved.promotes, saved.demotes, saved.label
        )
        if listed := scenario.plans.get(saved.plan):
            beliefs, old = beliefs_of(scenario, saved.by), listed.plan
            same = old is not None and scheduled(beliefs, old) == scheduled(beliefs, plan)
            candidate = replace(candidate, amounts=listed.amounts if same else {}, revised=not same)
        authors = tuple(each.by for each in saved.sub_plans)
        in_order = tuple(parts[number] for number in sorted(parts))
        managed = ManagedPlan(
            scenario, candidate, authors, in_order, disputes=tuple(saved.disputes)
        )
        for _, events in groupby(
            saved.events, lambda e: e.by if isinstance(e, SharedBelief) else object()
        ):
            managed = _replayed(managed, list(events))
    except InputError as error:
        raise InputError(error.cause, error.hint, Place(str(location))) from None
    return replace(managed, events=tuple(saved.events))


def _replayed(managed: ManagedPlan, events: list[SharedBelief | Observation]) -> ManagedPlan:
    """One observation, or commitments of one agent's."""
    if isinstance(events[0], Observation):
        return managed.informed(events[0])
    made = [each for each in events if isinstance(each, SharedBelief)]
    topics = (each.topic for each in made)
    if changed := set(made) - set(commitments(managed.scenario, made[0].by, topics)):
        cause = (
            f"in the scenario, {made[0].by} no longer believes {min(c.statement for c in changed)}"
        )
        raise InputError(cause, "build the plan again, or restore the scenario")
    return managed.committed(made)
