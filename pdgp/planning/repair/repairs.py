"""Repairing a plan with as little change as will do (Tang and Parsons 2006).

Faults are taken in order of time. For each, new steps may give the failed condition another
support. Failing that, the step is replaced, along with more and more of those that depend on it, by
steps that bring about what the rest of the plan relies on. Where that changes much, it may be less
to drop all that fails and reach the goal afterwards, or to plan a longer stretch again with the old
steps favoured. The last resort is a whole new plan.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import StrEnum
from functools import cache, partial
from heapq import heappop, heappush
from itertools import islice
from math import inf
from time import monotonic
from typing import NamedTuple

from pdgp.planning.pddl.plans import Plan, Step
from pdgp.planning.pddl.tasks import Task
from pdgp.planning.planners.interface import Planner
from pdgp.planning.planners.lookahead import fewest_steps
from pdgp.planning.planners.steering import favouring, with_original_names
from pdgp.planning.repair.damage import Damage, Gap
from pdgp.planning.repair.splicing import (
    Continuation,
    compacted,
    continuation,
    continuation_within,
    moved,
    spliced,
    trimmed,
)
from pdgp.planning.validation.checker import check_plan
from pdgp.planning.validation.runs import Run
from pdgp.planning.validation.slack import separation
from pdgp.support.atoms import Atom
from pdgp.support.errors import PdgpError, TimeLimitError
from pdgp.support.numbers import Time

_SPARE_ROUNDS, _FEW_CHANGES = 8, 4
_SHORTEST_TRY = 0.25
_LARGE_SHARE = 0.25


class Level(StrEnum):
    """How far a repair had to go, the least first."""

    SUPPORT = "support"
    """Every step is kept. A condition rests on another fact, or on new steps."""
    DEFENCE = "defence"
    """Every step is kept. An attack is met with other evidence."""
    SUB_PLAN = "sub-plan"
    PLAN = "plan"


def locally_repaired(
    run: Run, planner: Planner, now: Time = Time(0), seconds: float = 60
) -> Run | None:
    """A valid run that keeps the steps begun before `now`, and all else that it can."""
    mender = _Repairer(run, planner, now, seconds)
    start = mender.checked(run.plan.steps)
    bridged = mender.bridged(start)
    if bridged and _is_slight(run, bridged, _FEW_CHANGES):
        return bridged
    options = filter(None, (bridged, mender.completed(start)))
    return min(options, key=partial(_changed, run), default=None)


def minimised(
    run: Run, mended: Run, planner: Planner, now: Time = Time(0), seconds: float = 60
) -> Run:
    """A local repair; or if it changes much of the plan, any smaller one from planning again."""
    if _is_slight(run, mended, max(_FEW_CHANGES, _LARGE_SHARE * len(run.plan.steps))):
        return mended
    mender = _Repairer(run, _conservative(planner, run.plan), now, seconds)
    options = mender.reworked(mender.checked(run.plan.steps))
    return min([mended, *options], key=partial(_changed, run))


def replanned(
    run: Run, planner: Planner, now: Time = Time(0), seconds: float = 60
) -> Iterator[Run]:
    """Whole new plans from `now`, checked but perhaps not valid. None at all, if there is none.

    Once one is known, the planner is briefly asked for another that favours the old steps.
    """
    done, deadline = [s for s in run.plan.steps if s.start < now], monotonic() + seconds
    task, checked = run.task, _Repairer(run, planner, now, seconds).checked
    for wait in (True, False)[: 1 + any(step.end > now for step in done)]:
        began = monotonic()
        left = max(deadline - began, 0.01)
        to_do = continuation(task, done, now, wait)
        if (rest := to_do.planned(planner, left)) is None:
            continue
        options, left = [rest], _SHORTEST_TRY + monotonic() - began
        with suppress(PdgpError):
            options.append(to_do.planned(_conservative(planner, run.plan), left) or rest)
        runs = (checked([*done, *steps]) for steps in options)
        yield from sorted(runs, key=partial(_changed, run))


def _conservative(planner: Planner, old: Plan) -> Planner:
    """The planner, told to favour the steps of this plan."""

    def plan(task: Task, seconds: float) -> Plan | None:
        found = planner(favouring(task, (step.call for step in old.steps)), seconds)
        return found and with_original_names(found)

    return plan


def _dropped(old: Plan, new: Plan) -> int:
    return (Counter(s.call for s in old.steps) - Counter(s.call for s in new.steps)).total()


def changes(old: Plan, new: Plan) -> int:
    """Steps removed and steps added. One that has only moved is no change."""
    return _dropped(old, new) + _dropped(new, old)


def _changed(old: Run, new: Run) -> int:
    return changes(old.plan, new.plan)


def _is_slight(old: Run, new: Run, most: float) -> bool:
    return level_of(old.plan, new.plan) is Level.SUPPORT or _changed(old, new) <= most


def level_of(old: Plan, new: Plan) -> Level:
    """Of a local repair."""
    return Level.SUB_PLAN if _dropped(old, new) else Level.SUPPORT


class _Edit(NamedTuple):
    cut: int
    removed: frozenset[int]
    bridge: list[Step]


class _Repairer:
    def __init__(self, run: Run, planner: Planner, now: Time, seconds: float) -> None:
        self._task, self._timed, self._gap = run.task, run.plan.timed, separation(run)
        self._planner, self._now = planner, now
        self._deadline = monotonic() + seconds
        self._patience = max(_SHORTEST_TRY, seconds / 15)

    def checked(self, steps: Iterable[Step]) -> Run:
        ordered = sorted(steps, key=lambda step: step.start)
        if not self._timed:
            ordered = [moved(step, Time(number)) for number, step in enumerate(ordered, 1)]
        return check_plan(self._task, Plan(tuple(ordered), self._timed))

    def bridged(self, run: Run) -> Run | None:
        """Each fault mended where it is."""
        current: Run | None = run
        for _ in range(len({f.step for f in run.faults}) + _SPARE_ROUNDS):
            if current is None or current.valid:
                break
            current = self._mended(current)
        return current if current and current.valid else None

    def completed(self, run: Run) -> Run | None:
        """Every step that cannot be taken dropped, and the rest of the goal reached afterwards."""
        count = len(run.plan.steps)
        while failing := {f.step for f in run.faults if f.step is not None}:
            if run.plan.steps[min(failing)].start < self._now:
                return None
            run = self.checked(s for n, s in enumerate(run.plan.steps) if n not in failing)
        steps = run.plan.steps
        if not 0 < len(steps) < count:
            return None
        if (bridge := self._bridge(continuation(self._task, steps, self._now))) is None:
            return None
        return next(
            (r for r in self._fitted(steps, {len(steps): bridge}, frozenset()) if r.valid), None
        )

    def reworked(self, run: Run) -> Iterator[Run]:
        """Planned again from the first fault, and from the first step not yet begun."""
        damage = Damage(run, self._now)
        for cut in dict.fromkeys([damage.first_fault, damage.first_free]):
            if (rest := self._bridge(continuation_within(run, cut, self._now))) is not None:
                fitted = self._fitted(run.plan.steps[:cut], {cut: rest}, frozenset())
                yield from islice((each for each in fitted if each.valid), 1)

    def _frugal(self, task: Task, seconds: float) -> Plan | None:
        found = self._planner(task, seconds)
        return found and trimmed(task, found, self._deadline)

    def _bridge(self, to_do: Continuation) -> list[Step] | None:
        if (seconds := min(self._deadline - monotonic(), self._patience)) > 0:
            try:
                return to_do.planned(self._frugal, seconds)
            except TimeLimitError:  # Bridges that cannot be built tend to come in runs.
                self._patience = max(_SHORTEST_TRY, self._patience / 4)
            except PdgpError:
                pass
        return None

    def _fitted(
        self, steps: Sequence[Step], bridges: Mapping[int, list[Step]], removed: frozenset[int]
    ) -> Iterator[Run]:
        """With nothing moved, then with the gaps closed, then with each bridge run alone."""
        if not any(bridges.values()):
            yield self.checked(step for index, step in enumerate(steps) if index not in removed)
        placed = spliced(steps, bridges, removed)
        padded = tuple(step for step, _ in placed)
        tight = compacted(self._task, placed, self._now, self._gap).steps if self._timed else padded
        yield from map(self.checked, dict.fromkeys([tight, padded]))

    def _mended(self, run: Run) -> Run | None:
        """The run with its first fault put right, and perhaps later ones too."""
        damage = Damage(run, self._now)
        if (broken := damage.first_fault) < damage.first_free:
            return None
        steps = run.plan.steps
        for edit in self._candidates(damage, broken):
            concerned = {step.call for step in (*edit.bridge, *steps[broken : broken + 1])}
            for edits in self._companies(damage, edit):
                bridges = {each.cut: each.bridge for each in edits}
                removed = frozenset(index for each in edits for index in each.removed)
                for attempt in self._fitted(steps, bridges, removed):
                    if _is_better(attempt, run, concerned):
                        return attempt
        return None

    def _candidates(self, damage: Damage, broken: int) -> Iterator[_Edit]:
        """Gaps with their bridges. One whose bridge is long, or must be, waits in case a smaller
        edit comes next, and the planner is not asked about it until its turn.
        """
        waiting: list[tuple[float, int, Gap, Continuation | list[Step]]] = []
        bridged: set[frozenset[int]] = set()
        after = cache(lambda cut: continuation_within(damage.run, cut, self._now))

        def due(size: float) -> Iterator[_Edit]:
            while waiting and (waiting[0][0] <= size or not waiting[0][2].removed):
                _, order, gap, work = heappop(waiting)
                if not isinstance(work, Continuation):
                    bridged.discard(gap.removed)
                    yield _Edit(*gap, work)
                elif gap.removed not in bridged and (bridge := self._bridge(work)) is not None:
                    bridged.add(gap.removed)
                    heappush(waiting, (len(gap.removed) + len(bridge), order, gap, bridge))

        for order, gap in enumerate(damage.gaps(broken)):
            yield from due(len(gap.removed) + _FEW_CHANGES)
            if monotonic() >= self._deadline:
                break
            if gap.removed not in bridged:
                to_do = after(gap.cut).aiming_at(damage.needs(gap, broken))
                heappush(waiting, (len(gap.removed) + fewest_steps(to_do.task), order, gap, to_do))
        yield from due(inf)

    def _companies(self, damage: Damage, edit: _Edit) -> Iterator[list[_Edit]]:
        """As each check runs the whole plan, an edit is tried with others before it is alone: the
        same one for every step that fails in this way, or else the best for each later fault.
        """
        steps, edits = damage.run.plan.steps, [edit]
        if edit.removed == {edit.cut}:
            failing = {f.step for f in damage.run.faults if f.step and f.step != edit.cut}
            alike = (n for n in failing if steps[n].call == steps[edit.cut].call)
            edits += (_Edit(n, frozenset({n}), edit.bridge) for n in alike)
        if edit.removed and len(edits) == 1 and len(damage.sites) > _FEW_CHANGES:
            for broken in damage.sites:
                if (last := max(edits[-1].removed)) < broken < damage.goal:
                    later = next(self._candidates(damage, broken), None)
                    if not later or not later.removed or later.cut <= last:
                        break
                    edits.append(later)
        if len(edits) > 1:
            yield edits
        yield [edit]


def _is_better(attempt: Run, run: Run, concerned: set[Atom]) -> bool:
    """It has fewer root faults, or as many with none of them on the steps concerned."""
    old, new = run.root_faults, attempt.root_faults
    if (len(new), len(attempt.faults)) < (len(old), len(run.faults)):
        return True
    at_fault = {attempt.plan.steps[f.step].call for f in new if f.step is not None}
    return len(new) == len(old) == len(at_fault) and not at_fault & concerned
