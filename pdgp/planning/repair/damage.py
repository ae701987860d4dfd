"""Where a broken plan can be cut, which steps go, and what the steps that stay then need."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from pdgp.planning.pddl.formulas import Formula, Literal
from pdgp.planning.validation.runs import Run, Support
from pdgp.support.numbers import Time


class Gap(NamedTuple):
    """A place for a repair: new steps go before index `cut`, and those `removed` are dropped."""

    cut: int
    removed: frozenset[int]


class Damage:
    """An analysis of where to repair a run that has faults.

    The run's steps must be in order of time. The goal is treated as one more step, at index `goal`.
    Steps that start before `now` cannot be changed.
    """

    def __init__(self, run: Run, now: Time) -> None:
        self.run, self._steps, self._now = run, run.plan.steps, now
        self.goal = len(self._steps)
        self.first_fault = min(self._index(fault.step) for fault in run.faults)
        self.sites = sorted(
            {self._index(f.step) for f in run.faults if f.follows is None or f.repeats}
        )
        """The steps that fail for a cause of their own."""
        self.first_free = next((n for n, s in enumerate(self._steps) if s.start >= now), self.goal)
        """The index of the first step that has not started by `now`."""

    def _index(self, step: int | None) -> int:
        return self.goal if step is None else step

    def gaps(self, broken: int) -> Iterator[Gap]:
        """The gaps at which the step at index `broken` could be repaired, least change first."""
        first, quiet = self.first_free, self._quiet_cut(broken)
        own = (fault for fault in self.run.faults if self._index(fault.step) == broken)
        changeable = self.run.task.domain.changeable
        # Adding steps alone can help only if actions can change what each fault is about.
        if all(any(atom[0] in changeable for atom in fault.atoms) for fault in own):
            yield from (Gap(cut, frozenset()) for cut in dict.fromkeys([broken, quiet, first]))
        for removed in self._dependants(broken):
            yield from (Gap(cut, removed) for cut in dict.fromkeys([broken, quiet]))
        back = 0
        while (cut := broken - back) > first:
            yield Gap(cut, frozenset(range(cut, self.goal)))
            back = 2 * back or 2

    def needs(self, gap: Gap, broken: int) -> list[Formula]:
        """What the steps that stay, and the goal, must find true where the gap ends."""
        run, (cut, removed) = self.run, gap
        if len(removed) == self.goal - cut:
            return list(run.task.goals)
        needs: dict[Formula, None] = {
            Literal(support.atom, run.value_of(support) is not None): None
            for provider, step, support in self._links
            if (provider < cut or provider in removed) and step >= cut and step not in removed
        }
        if not removed:
            failed = {fault.condition for fault in run.faults if fault.step == broken}
            action = run.actions[broken]
            conditions = [c for part in action.conditions for c in part] if action else []
            needs |= dict.fromkeys(c for c in conditions if str(c) in failed)
        return list(needs)

    @cached_property
    def _supports(self) -> list[Support]:
        return list(self.run.supports())

    @cached_property
    def _links(self) -> list[tuple[int, int, Support]]:
        """The causal links that new steps could supply, as (provider, consumer, support).

        The initial state, or a timed literal, is provider -1.
        """
        task = self.run.task
        facts = task.domain.changeable - task.domain.functions.keys()
        timed = {change.literal.atom for change in task.timed if change.time > self._now}
        return [
            (-1 if each.provider is None else each.provider, self._index(each.step), each)
            for each in self._supports
            if each.atom[0] in facts and each.atom not in timed
        ]

    @cached_property
    def _consumers(self) -> dict[int | None, set[int]]:
        """For each step, the steps that it supports."""
        consumers: dict[int | None, set[int]] = {}
        for support in self._supports:
            if support.step is not None:
                consumers.setdefault(support.provider, set()).add(support.step)
        return consumers

    def _quiet_cut(self, broken: int) -> int:
        """The last step up to the broken one that starts when no other is under way."""
        quiet, busy = self.first_free, Time(0)
        for index, step in enumerate(self._steps[: broken + 1]):
            quiet = index if index >= self.first_free and step.start >= busy else quiet
            busy = max(busy, step.end)
        return quiet

    def _dependants(self, broken: int) -> Iterator[frozenset[int]]:
        """Growing sets of steps to remove: the broken one, then those it supports, and so on."""
        found, latest, depth = set[int](), {broken} - {self.goal}, 0
        while latest:
            found |= latest
            latest = {n for each in latest for n in self._consumers.get(each, ()) if n > broken}
            latest, depth = latest - found, depth + 1
            # Past the first few, only depths that are powers of two are tried, to keep gaps few.
            if depth <= 3 or depth.bit_count() == 1 or not latest:
                yield frozenset(found)
