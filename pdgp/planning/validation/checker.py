"""The plan checker: PDDL 2.1's semantics (Fox and Long 2003), in exact time.

At one instant, ends happen first, then timed literals, then starts. A step that fails is still
given its effects, so that the faults after it can be found; whatever then rests on those effects
is reported as a consequence of its fault.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from decimal import localcontext
from itertools import groupby
from operator import itemgetter

from pdgp.planning.pddl.actions import Action, Change, Moment, NumericEffect
from pdgp.planning.pddl.formulas import Number
from pdgp.planning.pddl.plans import Plan
from pdgp.planning.pddl.tasks import Task, Undefined
from pdgp.planning.validation.diagnosis import Diagnosis
from pdgp.planning.validation.durations import allows
from pdgp.planning.validation.history import Happening, History
from pdgp.planning.validation.interference import AccessLog, Use, access_of
from pdgp.planning.validation.runs import Run
from pdgp.support import limits
from pdgp.support.atoms import Atom
from pdgp.support.deadlines import check_time
from pdgp.support.errors import InputError
from pdgp.support.numbers import EXACT, Time

START, OVER_ALL, END = Moment
_ENDS, _TIMED_LITERALS, _STARTS, _INSTANT_ENDS = range(4)
_Event = tuple[Time, int, int]
"""A time, a phase, and the index of a step or timed literal."""


def check_plan(task: Task, plan: Plan, epsilon: Time | None = None) -> Run:
    """Run a plan whose durations are all given, and find every fault in it.

    With `epsilon`, happenings that could interfere must be at least that far apart.
    """
    with localcontext(EXACT):
        return _PlanChecker(task, plan, epsilon, History(task.initial)).run()


def history_up_to(run: Run, cut: int) -> History:
    """What would have happened had a plan, in order of time, stopped before the step at `cut`.

    Nothing differs until that step starts, so only the rest is run again.
    """
    if (parting := run.starts.get(cut)) is None:
        return run.history
    checker = _PlanChecker(
        run.task, Plan(run.plan.steps[:cut]), None, run.history.until(parting.tick)
    )
    checker.starts |= run.starts
    with localcontext(EXACT):
        events = checker.events()
        checker.play(events[bisect_left(events, (parting.time, _STARTS)) :], parting.tick)
    return checker.history


class _PlanChecker:
    def __init__(self, task: Task, plan: Plan, epsilon: Time | None, history: History) -> None:
        self.task = task
        self.plan = plan
        self.epsilon = epsilon
        self.actions = [task.instance(step) for step in plan.steps]
        self.history = history
        self.diagnosis = Diagnosis(plan, task.domain, self.history)
        self.starts: dict[int, Happening] = {}
        self.ends: dict[int, Happening] = {}
        self.timed: list[tuple[Happening, Change]] = []
        self.watchers: dict[Atom, dict[int, Action]] = {}
        self.ledger = AccessLog()

    def run(self) -> Run:
        over = self.play(self.events(), 1)
        self.diagnosis.conditions(self.task.goals, Happening(over, self.plan.makespan, None, END))
        actions = [action if isinstance(action, Action) else None for action in self.actions]
        faults = self.diagnosis.faults()
        return Run(
            self.task,
            self.plan,
            actions,
            self.history,
            self.starts,
            self.ends,
            self.timed,
            over,
            faults,
        )

    def play(self, events: list[_Event], tick: int) -> int:
        """Let these happen from `tick` on, and give the tick that follows them."""
        for (time, phase), together in groupby(events, itemgetter(0, 1)):
            check_time()
            self._happen(tick, time, phase, [event[2] for event in together])
            tick += 1
        return tick

    def events(self) -> list[_Event]:
        events = [(change.time, _TIMED_LITERALS, n) for n, change in enumerate(self.task.timed)]
        for index, (step, action) in enumerate(zip(self.plan.steps, self.actions, strict=True)):
            events.append((step.start, _STARTS, index))
            if isinstance(action, Action) and action.durative:
                events.append((step.end, _ENDS if step.duration else _INSTANT_ENDS, index))
        return sorted(events)

    def _happen(self, tick: int, time: Time, phase: int, indexes: list[int]) -> None:
        """Test everything that happens at one tick against the same state, and then apply it."""
        group: list[tuple[Happening, list[Change]]] = []
        started: dict[int, Action] = {}
        for index in indexes:
            if phase == _TIMED_LITERALS:
                self.timed.append(
                    (Happening(tick, time, None, START), self.task.timed[index].literal)
                )
                group.append((self.timed[-1][0], [self.timed[-1][1]]))
                continue
            happening = Happening(tick, time, index, START if phase == _STARTS else END)
            (self.starts if phase == _STARTS else self.ends)[index] = happening
            action = self.actions[index]
            if isinstance(action, Undefined):
                self.diagnosis.undefined(happening, action)
                continue
            self._test(happening, action)
            group.append((happening, list(self._changes(happening, index, action))))
            if action.conditions[OVER_ALL] and self.plan.steps[index].duration:
                self._watch(index, action, phase == _STARTS)
                if phase == _STARTS:
                    started[index] = action
        if self.epsilon or len(group) > 1:
            self._find_clashes(group)
        for atom in self._apply(group):
            if atom in self.watchers:
                started.update(self.watchers[atom])
        for index, action in started.items():
            during = Happening(tick + 1, time, index, OVER_ALL)
            self.diagnosis.conditions(action.conditions[OVER_ALL], during, self.starts[index].tick)

    def _test(self, happening: Happening, action: Action) -> None:
        for moment, bound in action.duration:
            if moment is happening.moment and not allows(bound, self.history.now):
                self.diagnosis.duration(happening, bound)
        self.diagnosis.conditions(action.conditions[happening.moment], happening)

    def _watch(self, index: int, action: Action, begin: bool) -> None:
        for condition in action.conditions[OVER_ALL]:
            for atom in condition.atoms():
                if begin:
                    self.watchers.setdefault(atom, {})[index] = action
                else:
                    self.watchers.get(atom, {}).pop(index, None)

    def _changes(self, happening: Happening, index: int, action: Action) -> Iterator[Change]:
        """The changes that a step makes now, with every amount worked out."""
        history, began = self.history, self.starts[index].tick
        for effect in action.effects[happening.moment]:
            if effect.guards and not all(
                history.first_when(guard, False, began) is None
                if moment is OVER_ALL
                else guard.holds(history.before(began) if moment is START else history.now)
                for moment, guard in effect.guards
            ):
                continue
            change = effect.change
            if isinstance(change, NumericEffect):
                amount = change.amount.value(history.now)
                if amount is None or change.result(Number(amount)).value(history.now) is None:
                    self.diagnosis.incomputable(happening, change)
                    continue
                change = NumericEffect(change.word, change.atom, Number(amount))
            yield change

    def _apply(self, group: list[tuple[Happening, list[Change]]]) -> Iterator[Atom]:
        """Make the changes, and yield the atoms whose values differ. Adding beats deleting."""
        history = self.history
        truths: dict[Atom, tuple[bool | None, Happening]] = {}
        for happening, changes in group:
            for change in changes:
                if isinstance(change, NumericEffect):
                    value = change.result(change.amount).value(history.now)
                    _check_size(change, value)
                    if history.write(change.atom, value, happening):
                        yield change.atom
                elif change.positive or change.atom not in truths:
                    truths[change.atom] = change.positive or None, happening
        for atom, (truth, happening) in truths.items():
            if history.write(atom, truth, happening):
                yield atom

    def _find_clashes(self, group: list[tuple[Happening, list[Change]]]) -> None:
        """Without an epsilon, only what happens at one tick and really interferes is a clash."""
        ledger = self.ledger if self.epsilon else AccessLog()
        for happening, changes in group:
            accesses = [(atom, Use.READ) for atom in self._reads(happening)]
            accesses += map(access_of, changes)
            for (atom, use), other_use, other in ledger.rivals(happening.step, accesses):
                if self.epsilon:
                    clashes = happening.time - other.time < self.epsilon
                else:
                    idle = Use.DELETE if self.history.now(atom) is None else Use.ADD
                    clashes = {use, other_use} != {Use.READ, idle}
                if clashes:
                    self.diagnosis.clash(atom, (happening, use), (other, other_use))
            ledger.record(happening, accesses)

    def _reads(self, happening: Happening) -> set[Atom]:
        action = None if happening.step is None else self.actions[happening.step]
        if not isinstance(action, Action):
            return set()
        if self.epsilon:
            return set(action.inputs(happening.moment))
        now, conditions = self.history.now, action.conditions[happening.moment]
        relied_on = {atom for each in conditions if each.holds(now) for atom in each.grounds(now)}
        return relied_on.union(action.other_inputs(happening.moment))


def _check_size(change: NumericEffect, value: object) -> None:
    bits = sum(getattr(value, part, 0).bit_length() for part in ("numerator", "denominator"))
    if bits > limits.QUANTITY_BITS:
        cause = (
            f"the exact value of ({' '.join(change.atom)}) "
            f"needs more than {limits.QUANTITY_BITS:,} bits"
        )
        raise InputError(cause)
