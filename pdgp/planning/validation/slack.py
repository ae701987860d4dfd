"""How far each step can move without passing a happening that it depends on, in linear time."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from pdgp.planning.pddl.actions import Action, Moment
from pdgp.planning.pddl.plans import Step
from pdgp.planning.validation.history import Happening
from pdgp.planning.validation.interference import Access, AccessLog, Use, access_of
from pdgp.planning.validation.runs import Run
from pdgp.support.numbers import TOLERANCE, Time

NEVER = Time("Infinity")


class Slack(NamedTuple):
    """How much earlier and later a step's start and own_accesses end could each be."""

    start_earlier: Time
    start_later: Time
    end_earlier: Time
    end_later: Time

    @property
    def earlier(self) -> Time:
        return min(self.start_earlier, self.end_earlier)

    @property
    def later(self) -> Time:
        return min(self.start_later, self.end_later)


def separation(run: Run) -> Time:
    """The gap to leave between dependent happenings: none in a plan of whole-number times."""
    whole = all(step.start % 1 == 0 and step.end % 1 == 0 for step in run.plan.steps)
    return Time(0) if whole and run.plan.timed else TOLERANCE


def slacks(run: Run) -> list[Slack]:
    """The slack of each step of a valid plan."""
    events = [(happening, [access_of(literal)]) for happening, literal in run.timed]
    known: dict[tuple[int, Moment], list[Access]] = {}
    for happenings in (run.starts, run.ends):
        for index, happening in happenings.items():
            action = run.actions[index]
            assert action
            if (key := (id(action), happening.moment)) not in known:
                known[key] = accesses(action, happening.moment)
            events.append((happening, known[key]))
    events.sort(key=lambda event: event[0].tick)
    gap = separation(run)
    before, after = _distances(events, gap), _distances(reversed(events), gap)
    found = []
    for index, step in enumerate(run.plan.steps):
        start, end = run.starts[index], run.ends.get(index, run.starts[index])
        found.append(Slack(min(before[start], step.start), after[start], before[end], after[end]))
    return found


def accesses(action: Action, moment: Moment) -> list[Access]:
    """The atoms that an action's start or end reads and changes. Invariants count for both."""
    reads = dict.fromkeys([*action.inputs(moment), *action.inputs(Moment.OVER_ALL)])
    return [
        *((atom, Use.READ) for atom in reads),
        *(access_of(e.change) for e in action.effects[moment]),
    ]


def _distances(
    events: Iterable[tuple[Happening, list[Access]]], gap: Time
) -> dict[Happening, Time]:
    """For each happening, the time to the nearest one before it in `events` that interferes.

    `gap` is taken off, as that much must stay between them.
    """
    log, distances = AccessLog(), {}
    for happening, own_accesses in events:
        rivals = {rival.time for _, _, rival in log.rivals(happening.step, own_accesses)}
        nearest = min((abs(happening.time - time) for time in rivals), default=NEVER)
        distances[happening] = max(Time(0), nearest - gap)
        log.record(happening, own_accesses)
    return distances


def allen_relation(first: Step, second: Step) -> str:
    """Allen's (1983) relation between the intervals of two steps.

    >>> allen_relation(Step(("a",), Time(1), Time(3)), Step(("b",), Time(0), Time(4)))
    'finishes'
    """
    starts, ends = first.start.compare(second.start), first.end.compare(second.end)
    if starts == 0:
        return ("starts", "equals", "started by")[int(ends) + 1]
    if starts < 0 and first.end <= second.start:
        return "meets" if first.end == second.start else "precedes"
    if starts > 0 and second.end <= first.start:
        return "met by" if second.end == first.start else "preceded by"
    later = ("overlaps", "finished by", "contains"), ("during", "finishes", "overlapped by")
    return later[starts > 0][int(ends) + 1]
