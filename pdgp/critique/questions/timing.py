"""Layers 2, 3 and 5: the timing of actions, how they concur, and the timing of the plan.

A suggestion is found from the room around each step, and kept only if the whole changed plan
then passes the check and fares no worse on any value or norm.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import partial, wraps
from heapq import nlargest
from operator import itemgetter

from msgspec.structs import replace

from pdgp.critique.appraisal import Appraisal
from pdgp.critique.examination import Examination
from pdgp.critique.findings import Point
from pdgp.critique.questions.faults import points_for
from pdgp.planning.pddl.formulas import TOTAL_TIME
from pdgp.planning.pddl.plans import Plan, Step
from pdgp.planning.validation.durations import duration_range
from pdgp.planning.validation.faults import FaultKind
from pdgp.planning.validation.runs import Run
from pdgp.planning.validation.slack import NEVER, Slack, allen_relation, slacks
from pdgp.support.numbers import TOLERANCE, Time, show, to_time

BEST_FEW = 3
# Each option tried costs a check of the whole plan.
_MOST_TRIED = 2 * BEST_FEW
_NEIGHBOURS = 4
_WORTHWHILE = 10 * TOLERANCE

_Options = Iterator[tuple[Time, Callable[[], Point]]]
"""Possible changes: how much time each gains, and a function that builds its `Point`."""


def _suggestions(
    options: Callable[[Examination, list[Slack]], _Options],
) -> Callable[[Examination], list[Point]]:
    """Make a test that keeps the best few options that pass a fresh check."""

    def verified(look: Examination) -> list[Point]:
        room = look.appraise.shared(look.appraisal, slacks, lambda: slacks(look.run))
        worthwhile = (option for option in options(look, room) if option[0] > _WORTHWHILE)
        kept: list[Point] = []
        for _, spell_out in nlargest(_MOST_TRIED, worthwhile, key=itemgetter(0)):
            if len(kept) < BEST_FEW and (point := _checked(look, spell_out())):
                kept.append(point)
        return kept

    @wraps(options)
    def test(look: Examination) -> list[Point]:
        if not look.sound or look.run.makespan > _deadline(look):
            return []
        key = options, look.critic.deadline
        return look.appraise.shared(look.appraisal, key, lambda: verified(look))

    return test


def _deadline(look: Examination) -> Time:
    return NEVER if look.critic.deadline is None else look.critic.deadline


def _checked(look: Examination, point: Point) -> Point | None:
    """The suggestion, unless it makes the plan worse. It is minor if it makes it no better."""
    plan = point.applied(look.run.plan)
    if plan.makespan > _deadline(look):
        return None
    old, new = look.appraisal, Appraisal(look.scenario, look.run.task, plan)
    if not (
        new.run.valid
        and set(old.promoted) <= set(new.promoted)
        and set(new.demoted) <= set(old.demoted)
        and new.broken_norms.keys() <= old.broken_norms.keys()
    ):
        return None
    before, after = ((each.promoted, each.demoted, each.broken_norms.keys()) for each in (old, new))
    return replace(point, minor=before == after and not _saves_time(old.run.plan, point))


def _saves_time(plan: Plan, point: Point) -> bool:
    """Whether the plan ends sooner, or a step does that another starts straight after."""
    if any(step.end > plan.steps[index].end for index, step in point.change):
        return point.applied(plan).makespan < plan.makespan
    end = max(plan.steps[index].end for index, _ in point.change)
    return end == plan.makespan or any(0 <= step.start - end <= _WORTHWHILE for step in plan.steps)


def _moved(run: Run, indexes: Iterable[int], shift: Time) -> dict[int, Step]:
    return {n: replace(run.plan.steps[n], start=run.plan.steps[n].start + shift) for n in indexes}


def _retimed(run: Run, index: int, could: str, change: dict[int, Step]) -> Point:
    message = f"{run.words.step(index)} could {could}"
    return Point(run.plan.steps[index].text, message, (index,), change=tuple(change.items()))


def _ranges(run: Run) -> Iterator[tuple[int, Step, Time, Time]]:
    """Each step whose action has a range, with how much shorter and longer that allows."""
    for index, (step, action) in enumerate(zip(run.plan.steps, run.actions, strict=True)):
        if not action or step.duration is None or any(b.symbol == "=" for _, b in action.duration):
            continue
        least, most = duration_range(action, run.history.before(run.starts[index].tick))
        # With no lower bound, half the present duration stands in for one.
        shorter = step.duration - (to_time(least) if least > 0 else step.duration / 2)
        longer = NEVER if most is None else to_time(most) - step.duration
        yield index, step, shorter, longer


def duration_impossible(look: Examination) -> Iterator[Point]:
    return points_for(FaultKind.DURATION, look)


@_suggestions
def could_be_shorter(look: Examination, room: list[Slack]) -> _Options:
    def spell_out(index: int, step: Step, cut: Time) -> Point:
        duration = step.end - step.start - cut
        change = {index: replace(step, duration=duration)}
        return _retimed(look.run, index, f"last only {show(duration)}", change)

    for index, step, shorter, _ in _ranges(look.run):
        cut = min(shorter, room[index].end_earlier)
        yield cut, partial(spell_out, index, step, cut)


@_suggestions
def could_be_longer(look: Examination, room: list[Slack]) -> _Options:
    run = look.run

    def spell_out(index: int, step: Step, extra: Time) -> Point:
        duration = step.end - step.start + extra
        change, could = {index: replace(step, duration=duration)}, f"last {show(duration)}"
        if extra > room[index].end_later:
            after = (n for n, s in enumerate(run.plan.steps) if s.start >= step.end and n != index)
            change |= _moved(run, after, extra)
            could += f", if all that follows it starts {show(extra)} later"
        return _retimed(run, index, could, change)

    spare = _deadline(look) - run.makespan
    for index, step, _, longer in _ranges(run):
        free = min(room[index].end_later, _deadline(look) - step.end)
        # With no upper bound, suggest doubling the duration, or adding 1 if that is more.
        allowed = max(step.end - step.start, Time(1)) if longer == NEVER else longer
        extra = min(allowed, free if free > _WORTHWHILE else spare)
        yield extra, partial(spell_out, index, step, extra)


def impossible_at_its_time(look: Examination) -> Iterator[Point]:
    return points_for(FaultKind.MISTIMED, look)


def _shifted(run: Run, index: int, shift: Time) -> Point:
    could = f"start at {show(run.plan.steps[index].start + shift)}"
    return _retimed(run, index, could, _moved(run, [index], shift))


@_suggestions
def could_start_earlier(look: Examination, room: list[Slack]) -> _Options:
    for index in range(len(room) if look.run.plan.timed else 0):
        yield room[index].earlier, partial(_shifted, look.run, index, -room[index].earlier)


@_suggestions
def could_start_later(look: Examination, room: list[Slack]) -> _Options:
    run = look.run
    for index, step in enumerate(run.plan.steps if run.plan.timed else ()):
        delay = min(room[index].later, run.makespan - step.end)
        yield delay, partial(_shifted, run, index, delay)


def _sequential_pairs(look: Examination, room: list[Slack]) -> Iterator[tuple[int, int]]:
    """Pairs of steps that might be rearranged, the earlier one first.

    The second has slack to start earlier. The first is among the last few to end before it, and is
    not known to have the same performer.
    """
    steps, performers = look.run.plan.steps, look.proposal.performers
    by_end = sorted((step.end, index) for index, step in enumerate(steps))
    for second, step in enumerate(steps):
        if room[second].earlier > _WORTHWHILE:
            stop = bisect_right(by_end, (step.start, len(steps)))
            for _, first in reversed(by_end[max(0, stop - _NEIGHBOURS) : stop]):
                apart = performers[first] is None or performers[first] != performers[second]
                if apart and steps[first].start < step.start:
                    yield first, second


def _rearranged(run: Run, first: int, second: int, could: str, change: dict[int, Step]) -> Point:
    one, other = (change.get(index, run.plan.steps[index]) for index in (first, second))
    message = f"{run.words.step(first)} and {run.words.step(second)} could {could}"
    element, relation = f"{one.text} and {other.text}", allen_relation(one, other)
    return Point(element, message, (first, second), change=tuple(change.items()), relation=relation)


@_suggestions
def could_overlap(look: Examination, room: list[Slack]) -> _Options:
    run, steps = look.run, look.run.plan.steps

    def spell_out(first: int, second: int, start: Time) -> Point:
        change = {second: replace(steps[second], start=start)}
        could = f"overlap, with the second starting at {show(start)}"
        return _rearranged(run, first, second, could, change)

    for first, second in _sequential_pairs(look, room):
        one, other = steps[first], steps[second]
        start = max(one.start, other.start - room[second].earlier)
        overlap = min(one.end - start, other.end - other.start)
        yield overlap, partial(spell_out, first, second, start)


@_suggestions
def could_swap(look: Examination, room: list[Slack]) -> _Options:
    run, steps = look.run, look.run.plan.steps

    def spell_out(first: int, second: int, ahead: Time, back: Time) -> Point:
        change = _moved(run, [first], back) | _moved(run, [second], -ahead)
        return _rearranged(run, first, second, "change places", change)

    for first, second in _sequential_pairs(look, room):
        ahead, back = steps[second].start - steps[first].start, steps[second].end - steps[first].end
        if ahead <= room[second].earlier and back <= room[first].later:
            yield ahead, partial(spell_out, first, second, ahead, back)


def conditions_clash(look: Examination) -> Iterator[Point]:
    return points_for(FaultKind.CONDITION_CLASH, look)


def effects_clash(look: Examination) -> Iterator[Point]:
    return points_for(FaultKind.EFFECT_CLASH, look)


@_suggestions
def plan_could_move(look: Examination, room: list[Slack]) -> _Options:
    run, steps = look.run, look.run.plan.steps
    if not (steps and run.plan.timed):
        return
    begins = min(step.start for step in steps)

    def spell_out(shift: Time) -> Point:
        message = f"the whole plan could start at {show(begins + shift)} instead of {show(begins)}"
        change = _moved(run, range(len(steps)), shift)
        return Point(look.proposal.name, message, change=tuple(change.items()))

    delay = min(Time(1), _deadline(look) - run.makespan)
    yield begins, partial(spell_out, -begins)
    yield delay, partial(spell_out, delay)


def plan_duration_impossible(look: Examination) -> Iterator[Point]:
    run = look.run
    if run.makespan > _deadline(look):
        message = f"it takes {show(run.makespan)}, but the deadline is {show(_deadline(look))}"
        yield Point(look.proposal.name, message, topics=look.topics([TOTAL_TIME]))
    for fault, steps in look.faults:
        if fault.culprit and fault.culprit.step is None and fault.culprit.time <= fault.time:
            message = (
                f"it takes {show(run.makespan)}, but {fault.condition} "
                f"only holds until {show(fault.culprit.time)}"
            )
            if not any(run.history.next_write(atom, fault.tick) for atom in fault.atoms):
                yield Point(fault.condition, message, steps, look.fault_topics(fault))
