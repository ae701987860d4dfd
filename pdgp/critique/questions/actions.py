"""Layer 1: an action and its elements (thesis, Section 3.5.2)."""

from __future__ import annotations

from collections.abc import Iterator

from pdgp.critique.examination import Examination
from pdgp.critique.findings import Point
from pdgp.critique.questions.faults import points_for
from pdgp.planning.pddl.actions import Action, Effect, Moment, renamed
from pdgp.planning.pddl.formulas import Formula, Literal, State
from pdgp.planning.validation.faults import CONDITION_NAMES, FaultKind
from pdgp.scenario.beliefs import Topic
from pdgp.scenario.definitions import Mismatch, extra_conditions, extra_effects
from pdgp.support.atoms import Atom


def action_undefined(look: Examination) -> Iterator[Point]:
    groups: dict[tuple[str, str, str], list[int]] = {}
    for index, (cause, thing) in look.undefined.items():
        groups.setdefault((look.run.plan.steps[index].call[0], cause, thing), []).append(index)
    for (name, cause, thing), steps in groups.items():
        topics = {Topic("definition", (name,)), *([Topic("object", (thing,))] if thing else [])}
        message = f"{look.run.words.step(steps[0])} is undefined: {cause}"
        element = look.run.plan.steps[steps[0]].text
        yield Point(element, message, tuple(steps), frozenset(topics), count=len(steps))


def _mismatches(
    look: Examination, part: str, moment: Moment, *, differing: bool | None
) -> Iterator[Point]:
    """Points against the proposer's conditions or effects that the critic's definition lacks.

    `differing` selects those that the critic has in another form (True), those that it does not
    have at all (False), or both (None). A difference tells against the plan only if one of the
    critic's faults rests on it.
    """
    noun = CONDITION_NAMES[moment] if part == "conditions" else f"{moment.name.lower()} effect"
    for name, parts in look.differing.items():
        steps = tuple(step for step in look.steps_of[name] if step not in look.undefined)
        if part not in parts or not steps:
            continue
        proposed, own = look.shared_actions[name]
        own = renamed(own, (parameter for parameter, _ in proposed.parameters))
        found: list[Mismatch[Formula]] | list[Mismatch[Effect]] = (
            extra_conditions(proposed, own, moment)
            if part == "conditions"
            else extra_effects(proposed, own, moment)
        )
        for element, counterpart in found:
            if differing in (None, counterpart is not None):
                has = f"the {noun} {counterpart}" if counterpart else f"no such {noun}"
                fix = f"should be {counterpart}" if counterpart else "is no part of that action"
                yield Point(
                    f"{element} of {name}",
                    f"the {noun} {element} of {name} {fix}",
                    steps,
                    frozenset({Topic(part, (name,))}),
                    views=(f"{name} has the {noun} {element}", f"{name} has {has}"),
                    count=len(steps),
                    minor=Topic(part, (name,)) not in look.faulty_topics,
                )


def precondition_undefined(look: Examination) -> Iterator[Point]:
    return _mismatches(look, "conditions", Moment.START, differing=False)


def precondition_false(look: Examination) -> Iterator[Point]:
    yield from points_for(FaultKind.FALSE_CONDITION, look)
    yield from _mismatches(look, "conditions", Moment.START, differing=True)


def start_effect_undefined(look: Examination) -> Iterator[Point]:
    return _mismatches(look, "effects", Moment.START, differing=False)


def start_effect_differs(look: Examination) -> Iterator[Point]:
    return _mismatches(look, "effects", Moment.START, differing=True)


def invariant_undefined(look: Examination) -> Iterator[Point]:
    return _mismatches(look, "conditions", Moment.OVER_ALL, differing=None)


def termination_undefined(look: Examination) -> Iterator[Point]:
    return _mismatches(look, "conditions", Moment.END, differing=None)


def end_effect_undefined(look: Examination) -> Iterator[Point]:
    return _mismatches(look, "effects", Moment.END, differing=False)


def end_effect_differs(look: Examination) -> Iterator[Point]:
    return _mismatches(look, "effects", Moment.END, differing=True)


def result_already_holds(look: Examination) -> Iterator[Point]:
    run = look.run
    doubtful = {*look.undefined, *(fault.step for fault in run.faults)}
    groups: dict[str, list[int]] = {}
    for index, action in enumerate(run.actions):
        if not action or index in doubtful:
            continue
        if _adds_nothing(action, run.history.before(run.starts[index].tick)):
            groups.setdefault(action.name, []).append(index)
    for steps in groups.values():
        message = f"all that {run.words.step(steps[0])} brings about already holds when it starts"
        yield Point(run.plan.steps[steps[0]].text, message, tuple(steps), count=len(steps))


def _adds_nothing(action: Action, state: State) -> bool:
    """Whether an action has a lasting result, and would leave this state as it is."""
    result: dict[Atom, Literal] = {}
    fleeting: set[Atom] = set()
    for effects in action.effects:
        changes = [e.change for e in effects if isinstance(e.change, Literal) and not e.guards]
        if len(changes) < len(effects):
            return False
        # PDDL applies deletes before adds.
        for change in sorted(changes, key=lambda change: change.positive):
            if result.get(change.atom, change) != change:
                fleeting.add(change.atom)
            result[change.atom] = change
    return len(result) > len(fleeting) and all(change.holds(state) for change in result.values())


def step_does_not_promote(look: Examination) -> Iterator[Point]:
    for value in look.proposal.promotes:
        claimed = set(look.proposal.step_promotes.get(value, ())) - look.undefined.keys()
        if claimed:
            hits = [hit for hit in look.appraisal.hits(value, "demoted") if hit.step in claimed]
            if steps := tuple(dict.fromkeys(hit.step for hit in hits if hit.step is not None)):
                why = look.appraisal.reason(hits[0])
                message = f"a step said to promote {value} demotes it: {why}"
                topics = look.topics(look.appraisal.inputs(hits))
                yield Point(value, message, steps, topics, value, count=len(steps))
