"""A managed plan, and an update to it, as text, JSON and a picture."""

from __future__ import annotations

from collections.abc import Iterator

from pdgp.abstract.metalevel import Attack
from pdgp.management.repairing import UpdateOutcome
from pdgp.management.structure import Structure
from pdgp.management.updates import Affected, Repair, Update
from pdgp.planning.repair.repairs import Level
from pdgp.render.drawing import drawn
from pdgp.render.pictures import MOST_SHOWN, Arrow, Box, Picture, shown_of
from pdgp.render.verdicts import dropped_text, verdict_sentences, verdicts_json
from pdgp.support.errors import unknown
from pdgp.support.numbers import show
from pdgp.support.wording import Lines, counted, listed

_MOST_LISTED = 12
_LEVELS = {
    Level.SUPPORT: "another support for the same claim",
    Level.DEFENCE: "another defence against the attacker",
    Level.SUB_PLAN: "another sub-plan for the same transition",
    Level.PLAN: "a whole new plan",
}
_ENDINGS = {
    UpdateOutcome.UNREACHABLE: "The goal is now out of reach.",
    UpdateOutcome.NOT_FOUND: "No repair was found: the planner gave up, or its plans will not do.",
    UpdateOutcome.TIMEOUT: "Time ran out before a repair was found. There may be one.",
}


def structure_lines(structure: Structure) -> Iterator[str]:
    for number, part in enumerate(structure.sub_plans, 1):
        if part.steps:
            yield f"Sub-plan {number}, by {part.by}"
            yield from (f"  {structure.steps[step - 1]}" for step in part.steps)
            believed = dict.fromkeys(each.fact for each in part.supports if each.source is None)
            if believed:
                yield f"  It rests on {listed(believed, most=_MOST_LISTED)}."
        for each in part.counter_arguments:
            defences = "".join(f" {by} answers: {defence}." for by, defence in each.defences)
            ending = " It stands." if each.stands else ""
            yield f"  {each.by} objects: {each.says}.{defences}{ending}"
    for dispute in (each for each in structure.disputes if each.part is None):
        yield f"{dispute.defender} withdrew a sub-plan, as {dispute.by} holds {dispute.says}."


def draw_structure(
    structure: Structure, form: str = "svg", *, focus: str | None = None, most: int = MOST_SHOWN
) -> str:
    """Each sub-plan with its support, the counter-arguments and their defences.

    An arrow is an attack. A plain line joins a support to its sub-plan, and that to the goal.
    """
    boxes = {"goal": Box("goal", "", "accepted" if structure.holds else "rejected")}
    links: list[tuple[str, str, bool]] = []
    for number, part in enumerate(structure.sub_plans, 1):
        if not part.steps:
            continue
        name, support = f"P{number}", f"S{number}"
        status = "rejected" if any(each.stands for each in part.counter_arguments) else "accepted"
        steps = [structure.steps[n - 1] for n in part.steps]
        facts = dict.fromkeys(each.fact for each in part.supports)
        boxes[name] = Box(
            f"{name} by {part.by}", counted(len(steps), "step"), status, listed(steps, most=20)
        )
        boxes[support] = Box(support, counted(len(facts), "fact"), status, listed(facts, most=20))
        links += [(name, "goal", False), (support, name, False)]
        for index, each in enumerate(part.counter_arguments, 1):
            attack = f"C{number}.{index}"
            fates = ("accepted", "rejected") if each.stands else ("rejected", "accepted")
            boxes[attack] = Box(f"{attack} by {each.by}", each.says, fates[0], each.says)
            links.append((attack, support, True))
            for count, (by, defence) in enumerate(each.defences, 1):
                answer = f"D{number}.{index}.{count}"
                boxes[answer] = Box(f"{answer} by {by}", defence, fates[1], defence)
                links.append((answer, attack, True))
    if focus is not None and focus not in boxes:
        raise unknown("part of the structure", focus, boxes)
    shown = shown_of(list(boxes), (Attack((a,), b) for a, b, _ in links), focus, most)
    place = {name: index for index, name in enumerate(shown)}
    arrows = [
        Arrow(place[a], place[b], head=head) for a, b, head in links if a in place and b in place
    ]
    return drawn(Picture([boxes[name] for name in shown], arrows), form)


def _step_text(update: Update, each: Affected) -> str | None:
    return None if each.number is None else str(update.before.plan.steps[each.number - 1])


def update_json(update: Update) -> dict[str, object]:
    repair, name = update.repair, update.after.candidate.name
    return {
        "holds": update.holds,
        "outcome": update.outcome,
        "affected": [
            {"step": _step_text(update, each), **each._asdict()} for each in update.affected
        ],
        "agents": update.agents,
        "objections": update.objections,
        "repair": repair
        and {
            "level": repair.level,
            **{key: list(map(str, getattr(repair, key))) for key in ("kept", "added", "removed")},
            "plan": str(repair.plan),
            "dropped": repair.dropped,
            "verdicts": verdicts_json(repair.evaluation, name),
        },
        "changed_minds": {
            agent: verdicts_json(update.after.evaluation, name)[agent]
            for agent in update.changed_minds
        },
        "conflict": update.conflict,
    }


def _difference(update: Update, repair: Repair) -> Iterator[str]:
    old, timed = set(update.before.plan.steps), repair.plan.timed
    moved = [step for step in repair.kept if timed and step not in old]
    marks = (("-", repair.removed), ("+", repair.added), ("~", moved[:_MOST_LISTED]))
    changes = [
        (step.start, rank, f"  {mark} {step if timed else step.text}")
        for rank, (mark, steps) in enumerate(marks)
        for step in steps
    ]
    yield from (line for _, _, line in sorted(changes))
    later = f" ({len(moved):,} moved, marked ~)" if moved else ""
    yield (
        f"  {counted(len(repair.kept), 'step')} kept{later}, {len(repair.added):,} added and "
        f"{len(repair.removed):,} removed. It takes {show(repair.plan.makespan)}."
    )


def update_text(update: Update) -> str:
    name = update.after.candidate.name
    lines = [f"{name} {'still holds' if update.holds else 'no longer holds'}."]
    for each in update.affected[:_MOST_LISTED]:
        loss = f"loses {listed(each.supports)}" if each.supports else "is objected to"
        relief = "" if each.fails else ", but has another support"
        lines.append(f"  {_step_text(update, each) or 'The goal'} {loss}{relief}.")
    if (more := len(update.affected) - _MOST_LISTED) > 0:
        lines.append(f"  So do {more:,} more.")
    if update.objections and not update.affected:
        lines.append(f"  Objection: {update.objections[0]}.")
    if update.agents:
        lines.append(f"Affected: {listed(update.agents)}.")
    if repair := update.repair:
        lines += [f"Repaired by {_LEVELS[repair.level]}:", *_difference(update, repair)]
        lines += [dropped_text(name, repair.dropped)] if repair.dropped else []
        lines += verdict_sentences(repair.evaluation, name)
    if update.changed_minds and not repair:
        lines.append(f"But the verdict has changed for {listed(update.changed_minds)}:")
        lines += verdict_sentences(update.after.evaluation, name)
    if update.conflict:
        return Lines.of(
            [*lines, "No repair meets these demands:", *(f"  {s}" for s in update.conflict)]
        )
    return Lines.of([*lines, *filter(None, [_ENDINGS.get(update.outcome)])])
