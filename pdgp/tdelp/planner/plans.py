"""Partial-order plans: a schedule, loosened to the constraints that keep it working."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, takewhile
from typing import NamedTuple

from pdgp.solving.budget import Budget
from pdgp.support.display import Displayable
from pdgp.support.files import Location
from pdgp.tdelp.construction import ArgumentBuilder
from pdgp.tdelp.language import Lit, Program, ScheduledAction, atom_of
from pdgp.tdelp.planner.problems import PlanningProblem, Schedule, effects
from pdgp.tdelp.planner.scheduling import cheapest_schedule
from pdgp.tdelp.syntax import as_program
from pdgp.tdelp.warrant import Dialectic, Tree

ORIGIN = -1
"""Time 0. The other points in time are numbered: the steps' starts, and then the goals."""
_LONGEST_SLIDE = 32
"""How far each way `_slide` looks. Every shift that it tries needs warrant decided afresh."""


class Link(NamedTuple):
    """Why a literal that one point needs is warranted."""

    point: int
    literal: Lit
    providers: frozenset[int]
    """The steps that bear on it."""
    postponed: frozenset[int]
    """The steps that would threaten it, and are ordered out of the way."""
    argument: Tree | None
    """The dialectical tree of the argument for it, if it takes more than persistence."""


@dataclass(frozen=True, repr=False)
class PartialPlan(Displayable):
    """A t-DeLP plan: its steps, and the constraints on their order that keep it working."""

    problem: PlanningProblem
    schedule: Schedule
    """One way to carry it out, with each step early."""
    constraints: Mapping[tuple[int, int], int]
    """For two points, how long at least the second comes after the first."""
    links: Sequence[Link]

    @property
    def steps(self) -> Sequence[ScheduledAction]:
        return self.schedule.steps

    def cost_to(self, performer: str) -> int:
        return sum(step.action.costs for step in self.steps if step.action.by == performer)

    @property
    def cost(self) -> int:
        """The cost of its performers' actions, plus the price of the bundles taken."""
        prices = sum(bundle.price for bundle in self.schedule.taken)
        return sum(map(self.cost_to, self.problem.performers)) + prices

    def _at(self, times: Sequence[int]) -> Schedule:
        steps = [ScheduledAction(step.action, times[n]) for n, step in enumerate(self.steps)]
        return Schedule(steps, times[len(steps) :], self.schedule.taken)

    def _rivals(self) -> list[tuple[int, int]]:
        """The pairs of steps that one performer must take one after the other."""
        own = [n for n, step in enumerate(self.steps) if step.action.by in self.problem.performers]
        by = [step.action.by for step in self.steps]
        return [(a, b) for a, b in combinations(own, 2) if by[a] == by[b]]

    def linearisations(self) -> Iterator[Schedule]:
        """Every choice of times that meets the constraints, with nobody in two steps at once."""
        size, rivals = len(self.steps) + len(self.schedule.reached), self._rivals()
        takes = [step.action.takes for step in self.steps]

        def extended(times: dict[int, int]) -> Iterator[Schedule]:
            gaps = self.constraints.items()
            if any(times[b] - times[a] < gap for (a, b), gap in gaps if a in times and b in times):
                return
            if any(-takes[b] < times[b] - times[a] < takes[a] for a, b in rivals if b in times):
                return
            if len(times) > size:
                yield self._at([times[n] for n in range(size)])
                return
            for time in range(self.problem.horizon + 1):
                yield from extended({**times, len(times) - 1: time})

        return extended({ORIGIN: 0})

    def earliest(self) -> Schedule:
        """The schedule with every step as early as can be, keeping each performer's order."""
        gaps = list(self.constraints.items())
        gaps += (((a, b), self.steps[a].action.takes) for a, b in self._rivals())
        # The extra, last entry is time 0, which ORIGIN (-1) indexes.
        times = [0] * (len(self.steps) + len(self.schedule.reached) + 1)
        while late := [(a, b, gap) for (a, b), gap in gaps if times[b] < times[a] + gap]:
            for a, b, gap in late:
                times[b] = max(times[b], times[a] + gap)
        early = self._at(times[:-1])
        return early._replace(steps=sorted(early.steps, key=lambda step: step.start))


def solve(problem: PlanningProblem, budget: Budget) -> PartialPlan | None:
    """A cheapest partial-order plan for a problem, or None if there is none."""
    if (schedule := cheapest_schedule(problem, budget)) is None:
        return None
    # The solver may leave steps late. Loosen once to move them early, and again from there.
    early = _Loosening(problem, schedule, budget).plan().earliest()
    return _Loosening(problem, early, budget).plan()


def cheapest_plan(
    program: Program | Location, agent: str | None = None, *, timeout: float | None = None
) -> PartialPlan | None:
    """A cheapest plan for the first goal that one agent can reach alone.

    None proves that there is none by the deadline or, without one, by the problem's `horizon`.

    >>> from pdgp import read_program
    >>> print(*cheapest_plan(read_program("example:oslo")).steps, sep="; ")
    call_plough at 1; board_train(bo) at 2
    """
    program = as_program(program)
    agent, budget = program.sole_planner(agent), Budget(timeout, threads=1)
    problem = PlanningProblem(program.theory(agent), (), (agent or "",))
    plans = (solve(replace(problem, goals=(goal,)), budget) for goal in program.party(agent).goals)
    return next(filter(None, plans), None)


class _Event(NamedTuple):
    """A literal that is a fact, or is needed, some time after a point."""

    point: int
    offset: int
    literal: Lit
    time: int


class _Loosening:
    """Turns a schedule into a partial-order plan, by finding the constraints that it relies on."""

    def __init__(self, problem: PlanningProblem, schedule: Schedule, budget: Budget) -> None:
        self._problem, self._schedule, self._budget = problem, schedule, budget
        self._times = [*(step.start for step in schedule.steps), *schedule.reached, 0]
        self._gaps: dict[tuple[int, int], int] = {}
        self._events: dict[Lit, list[_Event]] = {}
        known = [_Event(ORIGIN, time, lit, time) for lit, time in sorted(problem.ground.facts)]
        made = [
            _Event(n, s.action.takes, lit, s.end)
            for n, s in enumerate(schedule.steps)
            for lit in s.action.gives
        ]
        for event in (*known, *made):
            self._events.setdefault(atom_of(event.literal), []).append(event)
        self._rigid: set[int] = set()
        """The points whose exact distances matter to some argument."""

    def _keep(self, first: int, second: int, gap: int) -> None:
        if first != second:
            self._gaps[first, second] = max(gap, self._gaps.get((first, second), gap))

    def _order(self, first: _Event, second: _Event, apart: int = 1) -> None:
        self._keep(first.point, second.point, first.offset - second.offset + apart)

    def _between(self, point: int, times: range) -> None:
        self._keep(ORIGIN, point, times[0])
        self._keep(point, ORIGIN, -times[-1])

    def plan(self) -> PartialPlan:
        problem, steps = self._problem, self._schedule.steps
        for n, step in enumerate(steps):
            if self._schedule.is_fixed(step):
                self._between(n, range(step.start, step.start + 1))
            else:
                self._between(n, problem.starts(step.action))
        for point, goal in enumerate(problem.goals, len(steps)):
            self._between(point, problem.due(goal))
            for n in (n for n, step in enumerate(steps) if step.action.by == goal.owner):
                self._keep(n, point, steps[n].action.takes)
        for events in self._events.values():
            for first, second in combinations(sorted(events, key=lambda each: each.time), 2):
                if first.literal != second.literal:
                    self._order(first, second)
        needs = [_Event(point, 0, lit, time) for point, lit, time in problem.needs(self._schedule)]
        needs = [need for need in needs if need.literal not in problem.ground.always]
        argued = [need for need in needs if problem.ground.is_argued(need.literal)]
        actual = self._dialectic(argued, steps)
        links = [self._argued(n, actual) if n in argued else self._persisting(n) for n in needs]
        self._slide(argued)
        return PartialPlan(problem, self._schedule, self._gaps, links)

    def _dialectic(self, needs: list[_Event], steps: Sequence[ScheduledAction]) -> Dialectic:
        ground, about = self._problem.ground, (need.literal for need in needs)
        return Dialectic(ArgumentBuilder(ground, about, self._budget, effects=effects(steps)))

    def _persisting(self, need: _Event) -> Link:
        """A causal link. What would undo it stays before its provider, or after the need."""
        events = self._events[atom_of(need.literal)]
        provider = max((e for e in events if e.time <= need.time), key=lambda e: e.time)
        self._order(provider, need, 0)
        if need.literal not in self._problem.ground.persistent:
            self._order(need, provider, 0)
        threats = [e for e in events if e.time > need.time and e.literal != need.literal]
        for threat in threats:
            self._order(need, threat)
        later = frozenset(each.point for each in threats) - {ORIGIN, need.point}
        return Link(need.point, need.literal, frozenset([provider.point]) - {ORIGIN}, later, None)

    def _argued(self, need: _Event, actual: Dialectic) -> Link:
        """The link for a need that rests on an argument.

        The later events that bear on it stay later, and the earlier ones keep their exact distance.
        """
        atoms = self._problem.ground.bearing_on([need.literal])
        events = [e for atom in atoms for e in self._events.get(atom, ()) if e.point != ORIGIN]
        for later in (each for each in events if each.time > need.time):
            self._order(need, later)
        providers = frozenset(each.point for each in events if each.time <= need.time)
        self._rigid |= {need.point, *providers}
        argument = actual.warranting(need.literal, need.time)
        assert argument
        postponed = frozenset(each.point for each in events) - providers - {need.point}
        return Link(need.point, need.literal, providers, postponed, actual.tree(argument))

    def _slide(self, argued: list[_Event]) -> None:
        """Let the rigid points shift together, as far as every argument still stands."""
        if not self._rigid:
            return
        times = self._times
        first, *rest = rigid = sorted(self._rigid, key=lambda point: (times[point], point))
        steps = [step for n, step in enumerate(self._schedule.steps) if n in self._rigid]
        for point in rest:
            self._keep(first, point, times[point] - times[first])
            self._keep(point, first, times[first] - times[point])

        def works(shift: int) -> bool:
            if times[first] + shift < 0 or times[rigid[-1]] + shift > self._problem.horizon:
                return False
            shifted = [ScheduledAction(step.action, step.start + shift) for step in steps]
            moved = self._dialectic(argued, shifted)
            return all(moved.warranting(need.literal, need.time + shift) for need in argued)

        back = len(list(takewhile(works, range(-1, -_LONGEST_SLIDE - 1, -1))))
        on = len(list(takewhile(works, range(1, _LONGEST_SLIDE + 1))))
        self._between(first, range(times[first] - back, times[first] + on + 1))
