"""The plan checker: PDDL 2.1's semantics (Fox and Long 2003), in exact time.

At one instant, ends happen first, then timed literals, then starts, then the ends of steps that
last no time. Each of these phases is one tick: its happenings are tested against the same state and
then applied together. Invariants see no state between the ticks of an instant, except as
`History.is_fleeting` says.

A step that fails is still given its effects, so that the faults after it can be found. Whatever
then rests on those effects is reported as a consequence of its fault.
"""

from __future__ import annotations

from bisect import bisect_left
from decimal import localcontext
from functools import partial
from itertools import groupby
from operator import itemgetter

from msgspec import structs

from pdgp.planning.pddl.actions import ADDITIVE, Action, Change, Effect, Moment, NumericEffect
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
from pdgp.support.numbers import EXACT, TOLERANCE, Quantity, Time, quantity_of

START, OVER_ALL, END = Moment
_ENDS, _TIMED_LITERALS, _STARTS, _INSTANT_ENDS = range(4)
_Event = tuple[Time, int, int]
"""A time, a phase, and the index of a step or timed literal."""


def check_plan(task: Task, plan: Plan, epsilon: Time | None = None) -> Run:
    """Run a plan whose durations are all given, and find every fault in it.

    With `epsilon`, happenings that could interfere must be at least that far apart, and a
    duration may be that far from what its action allows.
    """
    if task.is_classical and plan.makespan != len(plan.steps):
        plan = structs.replace(plan, classical=True)
    with localcontext(EXACT):
        return _PlanChecker(task, plan, epsilon, History(task.initial)).run()


def history_up_to(run: Run, cut: int) -> History:
    """The history of just the steps before index `cut`, in a run whose steps are in time order.

    Nothing differs until the step at `cut` starts, so only the rest is run again.
    """
    if (divergence := run.starts.get(cut)) is None:
        return run.history
    checker = _PlanChecker(
        run.task, Plan(run.plan.steps[:cut]), None, run.history.until(divergence.tick)
    )
    checker.starts |= run.starts
    with localcontext(EXACT):
        events = checker.events()
        checker.play(events[bisect_left(events, (divergence.time, _STARTS)) :], divergence.tick)
    return checker.history


class _PlanChecker:
    """Executes one plan, writing to a `History` and reporting faults to a `Diagnosis`."""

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
        """For each atom, the steps under way whose invariants read it."""
        self.invariant_atoms: dict[int, list[Atom]] = {}
        """The changeable atoms in each ground action's invariants, by the action's `id`."""
        self.accesses = AccessLog()
        self.deferred: list[Atom] = []
        """Watched atoms that changed earlier in this instant, and have yet to be tested."""
        self.tolerance = quantity_of(max(TOLERANCE, epsilon or TOLERANCE))

    def run(self) -> Run:
        over = self.play(self.events(), 1)
        end = Happening(over, self.plan.makespan, None, END)
        self.diagnosis.conditions(self.task.goals, end)
        self.diagnosis.constraints(self.task.hard_constraints, end)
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
        """Execute sorted events, numbering their ticks from `tick`, and return the next tick."""
        times, continued = self.history.times, self.history.continued
        counts_steps, position = self.task.is_classical, 0
        self.history.needed_from = partial(_atoms_tested_at, events, self.actions)
        for (time, phase), together in groupby(events, itemgetter(0, 1)):
            check_time()
            indexes = [event[2] for event in together]
            position += len(indexes)
            if position < len(events) and events[position][0] == time:
                continued[tick] = position
            times.append(times[-1] + len(indexes) if counts_steps else time)
            self._execute_tick(tick, time, phase, indexes)
            tick += 1
        return tick

    def events(self) -> list[_Event]:
        events = [(change.time, _TIMED_LITERALS, n) for n, change in enumerate(self.task.timed)]
        for index, (step, action) in enumerate(zip(self.plan.steps, self.actions, strict=True)):
            events.append((step.start, _STARTS, index))
            if isinstance(action, Action) and action.durative:
                events.append((step.end, _ENDS if step.duration else _INSTANT_ENDS, index))
        return sorted(events)

    def _execute_tick(self, tick: int, time: Time, phase: int, indexes: list[int]) -> None:
        """Test everything that happens at one tick against the same state, and then apply it."""
        group: list[tuple[Happening, list[Change]]] = []
        to_test: dict[int, Action] = {}  # The steps whose invariants are due for a test.
        for index in indexes:
            if phase == _TIMED_LITERALS:
                happening = Happening(tick, time, None, START)
                literal = self.task.timed[index].literal
                self.timed.append((happening, literal))
                group.append((happening, [literal]))
                continue
            happening = Happening(tick, time, index, START if phase == _STARTS else END)
            (self.starts if phase == _STARTS else self.ends)[index] = happening
            action = self.actions[index]
            if isinstance(action, Undefined):
                self.diagnosis.undefined(happening, action)
                continue
            self._test(happening, action)
            group.append((happening, self._changes(happening, index, action)))
            if action.conditions[OVER_ALL] and self.plan.steps[index].duration:
                self._watch(index, action, phase == _STARTS)
                if phase == _STARTS:
                    to_test[index] = action
        if self.epsilon or len(group) > 1:
            self._find_clashes(group)
        changed = self._apply(group)
        if self.deferred:
            changed, self.deferred = self.deferred + changed, []
        for atom in changed:
            if watching := self.watchers.get(atom):
                if self.history.is_fleeting(atom, tick):
                    self.deferred.append(atom)
                else:
                    to_test |= watching
        for index, action in to_test.items():
            # A happening sees the state before its tick, and an invariant needs the one after.
            during = Happening(tick + 1, time, index, OVER_ALL)
            self.diagnosis.conditions(action.conditions[OVER_ALL], during, self.starts[index].tick)

    def _test(self, happening: Happening, action: Action) -> None:
        for moment, bound in action.duration:
            if moment is happening.moment and not allows(bound, self.history.now, self.tolerance):
                self.diagnosis.duration(happening, bound)
        if conditions := action.conditions[happening.moment]:
            self.diagnosis.conditions(conditions, happening)

    def _watch(self, index: int, action: Action, begin: bool) -> None:
        """Start, or stop, retesting a step's invariants whenever an atom that they read changes."""
        if (atoms := self.invariant_atoms.get(id(action))) is None:
            read = (atom for condition in action.conditions[OVER_ALL] for atom in condition.atoms())
            atoms = self.invariant_atoms[id(action)] = [
                a for a in read if not self.task.is_static(a[0])
            ]
        for atom in atoms:
            if begin:
                self.watchers.setdefault(atom, {})[index] = action
            else:
                self.watchers.get(atom, {}).pop(index, None)

    def _changes(self, happening: Happening, index: int, action: Action) -> list[Change]:
        """The changes that a step makes now, with every amount worked out."""
        changes: list[Change] = []
        additive: dict[Atom, bool] = {}
        for effect in action.effects[happening.moment]:
            if effect.guards and not self._applies(effect, happening, self.starts[index].tick):
                continue
            change, now = effect.change, self.history.now
            if isinstance(change, NumericEffect):
                amount = change.amount.value(now)
                if change.result(now(change.atom), amount) is None or amount is None:
                    self.diagnosis.incomputable(happening, change)
                    continue
                # Only increases and decreases give one result in any order (Fox and Long 2003).
                commutes = change.word in ADDITIVE
                if change.atom in additive and not (commutes and additive[change.atom]):
                    self.diagnosis.changed_twice(happening, change.atom)
                additive[change.atom] = commutes
                change = NumericEffect(change.word, change.atom, Number(amount))
            changes.append(change)
        return changes

    def _applies(self, effect: Effect, happening: Happening, began: int) -> bool:
        """Whether a conditional effect takes place. An undefined condition is a fault."""
        history = self.history
        for moment, guard in effect.guards:
            tick = None if moment is happening.moment else began
            if moment is OVER_ALL:
                if (lapse := history.first_when(guard, False, began, happening.tick)) is None:
                    continue
                tick = lapse + 1
            if (truth := guard.truth(history.before(tick) if tick else history.now)) is None:
                self.diagnosis.undecidable(happening, guard)
            if not truth:
                return False
        return True

    def _apply(self, group: list[tuple[Happening, list[Change]]]) -> list[Atom]:
        """Make the changes, and give the atoms whose values differ. Adding beats deleting."""
        now, write, changed = self.history.now, self.history.write, []
        truths: dict[Atom, tuple[bool | None, Happening]] = {}
        for happening, changes in group:
            for change in changes:
                if isinstance(change, NumericEffect):
                    value = change.result(now(change.atom), change.amount.value(now))
                    _check_size(change, value or 0)
                    if write(change.atom, value, happening):
                        changed.append(change.atom)
                elif change.positive or change.atom not in truths:
                    truths[change.atom] = change.positive or None, happening
        for atom, (truth, happening) in truths.items():
            if write(atom, truth, happening):
                changed.append(atom)
        return changed

    def _find_clashes(self, group: list[tuple[Happening, list[Change]]]) -> None:
        """Report happenings that interfere at one tick or, with an epsilon, within that time."""
        log = self.accesses if self.epsilon else AccessLog()
        for happening, changes in group:
            accesses = [(atom, Use.READ) for atom in self._reads(happening)]
            accesses += map(access_of, changes)
            for (atom, use), other_use, other in log.rivals(happening.step, accesses):
                if self.epsilon:
                    clashes = happening.time - other.time < self.epsilon
                else:
                    # Adding what is true, or deleting what is false, upsets no reader.
                    idle = Use.DELETE if self.history.now(atom) is None else Use.ADD
                    clashes = {use, other_use} != {Use.READ, idle}
                if clashes:
                    self.diagnosis.clash(atom, (happening, use), (other, other_use))
            log.record(happening, accesses)

    def _reads(self, happening: Happening) -> set[Atom]:
        """The atoms that a happening reads, for the test of interference."""
        action = None if happening.step is None else self.actions[happening.step]
        if not isinstance(action, Action):
            return set()
        if self.epsilon:
            return set(action.inputs(happening.moment))
        now, conditions = self.history.now, action.conditions[happening.moment]
        # Every atom of a disjunction counts, whichever makes it true, as in PDDL 2.1.
        relied_on = {atom for each in conditions if each.holds(now) for atom in each.atoms()}
        return relied_on.union(action.other_inputs(happening.moment))


def _atoms_tested_at(
    events: list[_Event], actions: list[Action | Undefined], first: int
) -> set[Atom]:
    """What the conditions tested at one tick read, given the position of its first event."""
    time, phase, _ = events[first]
    if phase == _TIMED_LITERALS:
        return set()
    last = bisect_left(events, (time, phase + 1), first)
    steps = (actions[index] for _, _, index in events[first:last])
    moment = START if phase == _STARTS else END
    conditions = (
        c for action in steps if isinstance(action, Action) for c in action.conditions[moment]
    )
    return {atom for condition in conditions for atom in condition.atoms()}


def _check_size(change: NumericEffect, value: Quantity) -> None:
    """Refuse a value that is too large, as exact multiplication can outgrow any memory."""
    if value.numerator.bit_length() + value.denominator.bit_length() > limits.QUANTITY_BITS:
        cause = (
            f"the exact value of ({' '.join(change.atom)}) "
            f"needs more than {limits.QUANTITY_BITS:,} bits"
        )
        raise InputError(cause)
