"""Planning on from the middle of a plan, and fitting the new steps in among the old."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from time import monotonic
from typing import NamedTuple

from pdgp.planning.pddl.actions import Action, Moment
from pdgp.planning.pddl.formulas import Connective, Formula, Literal
from pdgp.planning.pddl.plans import Plan, Step
from pdgp.planning.pddl.tasks import Task, TimedLiteral
from pdgp.planning.planners.interface import Planner
from pdgp.planning.validation.checker import check_plan, history_up_to
from pdgp.planning.validation.durations import scheduled
from pdgp.planning.validation.history import History
from pdgp.planning.validation.interference import Use
from pdgp.planning.validation.runs import Run
from pdgp.planning.validation.slack import accesses
from pdgp.support.atoms import Atom
from pdgp.support.numbers import TOLERANCE, Time


def moved(step: Step, start: Time) -> Step:
    return Step(step.call, start, step.duration)


def _earliest_after(step: Step, gap: Time) -> Time:
    """When a step that depends on this one may start."""
    return step.end + (gap if step.duration else gap or 1)


def _is_constrained(task: Task) -> bool:
    """Whether doing nothing would break one of its constraints."""
    return bool(task.hard_constraints) and not check_plan(task, Plan(())).valid


class Continuation(NamedTuple):
    """The task that is left after some steps. Its time 0 is time `start` in the whole plan.

    `overlaps` says whether those steps may still be under way then.
    """

    task: Task
    start: Time
    overlaps: bool

    def aiming_at(self, goals: Iterable[Formula]) -> Continuation:
        """The same continuation with other goals, as for a part of a plan: see `Task.midway`."""
        return self._replace(task=replace(self.task.midway(), goal=Connective("and", tuple(goals))))

    def planned(self, planner: Planner, seconds: float) -> list[Step] | None:
        """Steps that reach the goal, timed as in the whole plan, or None if none are found."""
        task = self.task
        reached = all(goal.holds(task.initial.get) for goal in task.goals)
        if reached and not self.overlaps and not _is_constrained(task):
            return []
        if (found := planner(task, seconds)) is None:
            return None
        return [moved(step, step.start + self.start) for step in scheduled(task, found).steps]


def continuation(
    task: Task, done: Sequence[Step], earliest: Time = Time(0), wait: bool = True
) -> Continuation:
    """The task that is left after the steps `done`, starting no sooner than `earliest`.

    Unless it must `wait` for those steps to end, a planner may start among them, and is told of
    their remaining effects on facts as timed literals.
    """
    return _continuation(task, done, check_plan(task, Plan(tuple(done))).history, earliest, wait)


def continuation_within(run: Run, cut: int, earliest: Time) -> Continuation:
    """The task that is left after the steps before `cut`, in a run with steps in order of time."""
    return _continuation(run.task, run.plan.steps[:cut], history_up_to(run, cut), earliest, True)


def _continuation(
    task: Task, done: Sequence[Step], past: History, earliest: Time, wait: bool
) -> Continuation:
    start = max([earliest, *(_earliest_after(step, TOLERANCE) for step in done if wait)])
    later = [
        (atom, w) for atom, its in past.writes.items() for w in its if w.happening.time > start
    ]
    ahead = [change for change in task.timed if change.time > start]
    ahead += (
        TimedLiteral(write.happening.time, Literal(atom, write.value is True))
        for atom, write in later
        if write.happening.step is not None and atom[0] not in task.domain.functions
    )
    rest = replace(
        task.midway() if done or start else task,
        initial=past.facts(min((write.happening.tick for _, write in later), default=None)),
        timed=tuple(TimedLiteral(time - start, literal) for time, literal in ahead),
    )
    return Continuation(rest, start, not wait)


def trimmed(task: Task, plan: Plan, deadline: float) -> Plan:
    """The plan without its redundant steps, as far as they can be found by `deadline`.

    Each step is tried in turn: it is dropped, with any steps that then fail, if what remains is
    valid. A planner that is stopped early often leaves such steps.
    """
    steps, index = scheduled(task, plan).steps, 0
    while index < len(steps) and monotonic() < deadline:
        run = check_plan(task, Plan((*steps[:index], *steps[index + 1 :])))
        if failing := {fault.step for fault in run.faults} - {None}:
            run = check_plan(
                task, Plan(tuple(s for n, s in enumerate(run.plan.steps) if n not in failing))
            )
        steps, index = (run.plan.steps, index) if run.valid else (steps, index + 1)
    return Plan(steps)


def spliced(
    steps: Sequence[Step], bridges: Mapping[int, Sequence[Step]], removed: Collection[int]
) -> list[tuple[Step, Time | None]]:
    """Insert bridges (runs of new steps) into a plan, and drop the `removed` steps.

    Each bridge runs alone, just before the step at its index, and all that follows waits. Every
    step is returned with its old start, or None if it is new.
    """
    placed: list[tuple[Step, Time | None]] = []
    delay = clear = Time(0)
    for index in range(len(steps) + 1):
        if bridge := bridges.get(index):
            shift = max(Time(0), clear - bridge[0].start)
            placed += ((moved(step, step.start + shift), None) for step in bridge)
            clear = max(_earliest_after(step, TOLERANCE) for step in bridge) + shift
        if index < len(steps):
            step = steps[index]
            if index in bridges:
                delay = max(delay, clear - step.start)
            if index not in removed:
                placed.append((moved(step, step.start + delay), step.start))
                clear = max(clear, _earliest_after(placed[-1][0], TOLERANCE))
    return placed


def compacted(task: Task, placed: Sequence[tuple[Step, Time | None]], now: Time, gap: Time) -> Plan:
    """Move each step as early as its dependencies allow, but not before its old start.

    `placed` is as `spliced` returns it. A new step moves no earlier than `now`, and does not pass a
    timed literal on an atom that it uses. The result is not checked.
    """
    timed: dict[Atom, list[Time]] = {}
    for change in task.timed:
        timed.setdefault(change.literal.atom, []).append(change.time)
    ended: dict[Atom, dict[Use, Time]] = {}
    running: list[tuple[Step, Step, set[tuple[Atom, Use]]]] = []
    steps = []
    for step, old_start in placed:
        action = task.instance(step)
        uses = (
            {*accesses(action, Moment.START), *accesses(action, Moment.END)}
            if isinstance(action, Action)
            else set()
        )
        for _, new, its in (each for each in running if each[0].end <= step.start):
            for atom, use in its:
                times = ended.setdefault(atom, {})
                times[use] = max(times.get(use, now), _earliest_after(new, gap))
        running = [each for each in running if each[0].end > step.start]
        atoms = {atom for atom, _ in uses}
        changed = {atom for atom, use in uses if use is not Use.READ}
        bounds = [now if old_start is None else old_start]
        if old_start is None or old_start < step.start:
            bounds += (
                t for a, use in uses for other, t in ended.get(a, {}).items() if use.clashes(other)
            )
            bounds += (t + gap for atom in atoms for t in timed.get(atom, ()) if t < step.start)
            # A step that overlaps one that it interferes with keeps its offset from that step.
            bounds += (
                new.start + step.start - old.start
                for old, new, its in running
                if any(a in changed or (a in atoms and use is not Use.READ) for a, use in its)
            )
        earliest = max(bounds)
        steps.append(moved(step, earliest if old_start is None else min(earliest, step.start)))
        running.append((step, steps[-1], uses))
    return Plan(tuple(sorted(steps, key=lambda step: step.start)))
