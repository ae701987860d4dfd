"""Collects a run's faults, and tells root faults from their consequences."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from functools import cache

from msgspec.structs import replace

from pdgp.planning.pddl.actions import Moment, NumericEffect
from pdgp.planning.pddl.formulas import Comparison, Formula, Literal, OneChoice, Temporal
from pdgp.planning.pddl.plans import Plan
from pdgp.planning.pddl.tasks import Domain, Undefined
from pdgp.planning.validation.faults import CONDITION_NAMES, Fault, FaultKind, Narrator
from pdgp.planning.validation.history import Happening, History
from pdgp.planning.validation.interference import Use
from pdgp.planning.validation.trajectory import Trajectory
from pdgp.support.atoms import Atom, show_atom
from pdgp.support.deadlines import check_time
from pdgp.support.numbers import show
from pdgp.support.wording import listed


class Diagnosis:
    """Collects the faults that the checker reports, and links each consequence to its root fault.

    The checker calls it during the run, so `history.now` is the state in which a fault arises.
    """

    def __init__(self, plan: Plan, domain: Domain, history: History) -> None:
        self._plan = plan
        self._history = history
        self._words = Narrator(plan, domain, history)
        self._changeable = domain.changeable
        self._faults: list[Fault] = []
        self._reported: set[Hashable] = set()
        self._roots: dict[Hashable, int] = {}
        """The index of the first fault with each `same` key: see `_add`."""
        self._failed: dict[int | None, int] = {}
        """The root fault of each step that has failed."""
        self._undefined: dict[str, tuple[int, Atom]] = {}
        """For each object, and "" for any, the last undefined step's root fault and call."""
        self._false: dict[int, Formula] = {}
        """The false conditions that may yet turn out to be mistimed, by their fault's index."""

    def undefined(self, at: Happening, why: Undefined) -> None:
        """Report a step that is not an instance of any action."""
        assert at.step is not None
        call = self._plan.steps[at.step].call
        root = self._add(
            FaultKind.UNDEFINED, at, show_atom(call), f"is undefined: {why.cause}", same=why
        )
        self._undefined.update(dict.fromkeys(("", *call[1:]), (root, call)))

    def duration(self, at: Happening, bound: Comparison) -> None:
        """Report a step whose duration breaks a bound."""
        assert at.step is not None
        duration, allowed = self._plan.steps[at.step].duration, bound.right.value(self._history.now)
        atoms = tuple(bound.right.atoms())
        lasts = "has no duration" if duration is None else f"lasts {show(duration)}"
        if allowed is None:
            rule = f"its duration is undefined: {self._words.cause(bound, atoms, at.tick)}"
        else:
            limit = {"=": "", "<": "at most ", ">": "at least "}[bound.symbol[0]]
            rule = f"it must last {limit}{show(allowed)}"
        condition, problem = f"({bound.symbol} ?duration {bound.right})", f"{lasts}, but {rule}"
        same = (self._plan.steps[at.step].call[0], problem)
        self._add(
            FaultKind.DURATION,
            at,
            condition,
            problem,
            atoms,
            same=same,
            follows=self._root_cause(atoms, at),
        )

    def incomputable(self, at: Happening, update: NumericEffect) -> None:
        """Report a numeric effect that reads a fluent with no value, or divides by zero."""
        atoms = tuple(update.inputs())
        missing = [show_atom(atom) for atom in atoms if self._history.now(atom) is None]
        why = f"{missing[0]} has no value" if missing else "it divides by zero"
        self._add(
            FaultKind.FALSE_CONDITION, at, str(update), f"cannot {update}: {why}", atoms, same=why
        )

    def undecidable(self, at: Happening, guard: Formula) -> None:
        """Report a conditional effect whose condition is undefined."""
        atoms = tuple(dict.fromkeys(guard.grounds(self._history.now)))
        problem = (
            f"has an effect that depends on {guard}, but {self._words.cause(guard, atoms, at.tick)}"
        )
        self._add(FaultKind.FALSE_CONDITION, at, str(guard), problem, atoms, same=problem)

    def changed_twice(self, at: Happening, atom: Atom) -> None:
        """Report a step that changes one fluent twice, in ways that do not commute."""
        problem = f"changes {show_atom(atom)} twice at once, and not only by increase or decrease"
        self._add(FaultKind.EFFECT_CLASH, at, show_atom(atom), problem, (atom,), same=problem)

    def constraints(self, rules: Iterable[Formula], end: Happening) -> None:
        """Report the trajectory constraints that the whole run breaks."""
        trajectory = Trajectory(self._history, self._history.before)
        for rule in (each for each in rules if not trajectory.truth(each, end.tick)):
            check_time()
            parts = [
                each for each in trajectory.deciding(rule, end.tick) if isinstance(each, Temporal)
            ]
            why = listed(
                (self._words.ruling(each, trajectory.ruling(each)) for each in parts), most=3
            )
            atoms = tuple(dict.fromkeys(rule.atoms()))
            problem = (
                f"breaks the constraint {rule}: {why}" if why else f"breaks the constraint {rule}"
            )
            self._add(FaultKind.CONSTRAINT, end, str(rule), problem, atoms)

    def clash(
        self, atom: Atom, later: tuple[Happening, Use], earlier: tuple[Happening, Use]
    ) -> None:
        """Report two happenings that interfere over an atom."""
        # The fault goes to a step rather than a timed literal, and to the reader if there is one.
        if later[0].step is None or (earlier[1] is Use.READ and earlier[0].step is not None):
            later, earlier = earlier, later
        (at, use), (other, other_use) = later, earlier
        if self._first_time(atom, frozenset((at, other))):
            kind = (
                FaultKind.CONDITION_CLASH
                if Use.READ in (use, other_use)
                else FaultKind.EFFECT_CLASH
            )
            name = show_atom(atom)
            when = "just as" if at.time == other.time else "too close to when"
            problem = (
                f"{use.value} {name} {when} {self._words.happening(other)} {other_use.value} it"
            )
            self._add(kind, at, name, problem, (atom,), culprit=other)

    def conditions(
        self, conditions: Iterable[Formula], at: Happening, began: int | None = None
    ) -> None:
        """Report the conditions that are false, or true only thanks to a step that failed.

        For an invariant, `began` is the tick at which its step started.
        """
        now = self._history.now
        for condition in conditions:
            if not condition.holds(now):
                if self._first_time(condition, at.step, at.moment):
                    self._false_condition(condition, at, began)
            elif self._failed:
                self._check_support(condition, at)

    def _false_condition(self, condition: Formula, at: Happening, began: int | None) -> None:
        atoms = tuple(dict.fromkeys(condition.grounds(self._history.now)))
        writes = [write for atom in atoms if (write := self._history.last_write(atom, at.tick))]
        culprit = max((write.happening for write in writes), key=lambda h: h.tick, default=None)
        kind = FaultKind.GOAL if at.step is None else FaultKind.FALSE_CONDITION
        if (
            began is not None
            and culprit
            and culprit.tick >= began
            and culprit.step not in (None, at.step)
        ):
            kind = FaultKind.CONDITION_CLASH
        cause = self._words.cause(condition, atoms, at.tick)
        if isinstance(condition, OneChoice):
            met = sum(part.holds(self._history.now) for part in condition.parts)
            if met:
                cause = f"{met} do"
            elif atoms:
                cause = f"none does: {cause}"
            else:
                cause = "none does"
        problem = f"{self._needs(condition, at)}, but {cause}"
        follows = self._root_cause(atoms, at)
        if kind is FaultKind.FALSE_CONDITION:
            self._false[len(self._faults)] = condition
        self._add(kind, at, str(condition), problem, atoms, culprit, (condition, culprit), follows)

    def _check_support(self, condition: Formula, at: Happening) -> None:
        """Report a true condition that rests on the effect of a step that failed."""
        if isinstance(condition, Comparison):  # A failed step's share in an amount may not matter.
            return
        for atom in condition.grounds(self._history.now):
            write = self._history.last_write(atom, at.tick)
            if write and write.happening.step in self._failed and write.happening.step != at.step:
                if self._first_time(condition, at.step, at.moment, "support"):
                    source = self._words.happening(write.happening)
                    problem = f"{self._needs(condition, at)}, which rests on {source}, which fails"
                    kind = FaultKind.GOAL if at.step is None else FaultKind.FALSE_CONDITION
                    root = self._failed[write.happening.step]
                    self._add(
                        kind, at, str(condition), problem, (atom,), write.happening, None, root
                    )
                return

    @staticmethod
    def _needs(condition: Formula, at: Happening) -> str:
        if at.step is None or at.moment is Moment.START:
            return f"needs {condition}"
        return f"needs {condition} as its {CONDITION_NAMES[at.moment]}"

    def _root_cause(self, atoms: Iterable[Atom], at: Happening) -> int | None:
        """The root fault that may explain these atoms' values, if there is one."""
        for atom in atoms:
            write = self._history.last_write(atom, at.tick)
            if write and write.happening.step != at.step and write.happening.step in self._failed:
                return self._failed[write.happening.step]
            # Nobody knows what an undefined step would have done to the objects that it names.
            root, call = self._undefined.get(atom[1] if atom[1:] else "", (None, ()))
            if call and atom[0] in self._changeable and set(atom[1:]) <= set(call):
                return root
        return None

    def _first_time(self, *key: Hashable) -> bool:
        fresh = key not in self._reported
        self._reported.add(key)
        return fresh

    def _add(
        self,
        kind: FaultKind,
        at: Happening,
        condition: str,
        problem: str,
        atoms: tuple[Atom, ...] = (),
        culprit: Happening | None = None,
        same: Hashable = None,
        follows: int | None = None,
    ) -> int:
        """Record a fault and return its root. Faults with equal `same` are one fault repeated."""
        index, repeats = len(self._faults), False
        if follows is None and same is not None and self._roots.setdefault(same, index) != index:
            follows, repeats = self._roots[same], True
        subject = "the plan" if kind is FaultKind.CONSTRAINT else self._words.step(at.step)
        message = f"{subject} {problem}"
        self._faults.append(
            Fault(
                kind,
                at.step,
                at.time,
                condition,
                problem,
                message,
                atoms,
                at.tick,
                culprit,
                follows,
                repeats,
            )
        )
        root = index if follows is None else follows
        if at.step is not None:
            self._failed.setdefault(at.step, root)
        return root

    def faults(self) -> tuple[Fault, ...]:
        """All faults, once the run is over.

        Only then is it known whether a false condition holds at some other time, which makes its
        fault `MISTIMED`.
        """
        holds_sometime = cache(lambda formula: self._history.first_when(formula, True) is not None)
        for index, condition in self._false.items():
            if holds_sometime(condition):
                fault = self._faults[index]
                later = self._comes_true(condition, fault.tick)
                words = {"problem": fault.problem + later, "message": fault.message + later}
                self._faults[index] = replace(fault, question=FaultKind.MISTIMED, **words)
        return tuple(self._faults)

    def _comes_true(self, condition: Formula, tick: int) -> str:
        write = isinstance(condition, Literal) and self._history.next_write(condition.atom, tick)
        return (
            f", and it only holds after {self._words.happening(write.happening)}" if write else ""
        )
