"""What a valid plan reads and when, so that a new fact is judged without running the plan again."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from pdgp.planning.pddl.actions import Action, Moment, NumericEffect
from pdgp.planning.pddl.formulas import Comparison, Formula, Literal, State, Value
from pdgp.planning.pddl.problems import Fact
from pdgp.planning.validation.runs import Run
from pdgp.support.atoms import Atom

_LAST = attrgetter("last")


class Read(NamedTuple):
    """A condition that must hold just before each tick from `first` to `last`."""

    first: int
    last: int
    step: int | None
    condition: Formula


class Dependencies:
    """An index of one run's conditions by the atoms that they read."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._reads: dict[Atom, list[Read]] = defaultdict(list)
        self._resets: dict[Atom, list[int]] = defaultdict(list)
        """The ticks at which an atom is set, whatever it was."""
        self._needs_rerun: set[Atom] = set()
        """The atoms that shape effects or durations, or that a conditional effect sets or a
        constraint reads. Only running the plan again shows what a change to one does.
        """
        for index, action in enumerate(run.actions):
            if action:
                self._add(index, action)
        for goal in run.task.goals:
            self._read(Read(run.over, run.over, None, goal))
        for rule in run.task.hard_constraints:
            self._needs_rerun.update(rule.atoms())
        for happening, change in run.timed:
            self._resets[change.atom].append(happening.tick)
        for reads in self._reads.values():
            reads.sort(key=_LAST)
        for ticks in self._resets.values():
            ticks.sort()
        # A fact that is observed at some time comes after that time's ends, and before its starts.
        early = [h for h, _ in run.timed] + [
            h for n, h in run.ends.items() if run.plan.steps[n].duration
        ]
        moments = {(h.time, False): h.tick for h in early}
        moments |= {(h.time, True): h.tick for h in run.starts.values()}
        self._moments = sorted((*moment, tick) for moment, tick in moments.items())

    def _add(self, index: int, action: Action) -> None:
        began = self._run.starts[index].tick
        ended = self._run.ends.get(index, self._run.starts[index]).tick
        spans = (began, began), (began + 1, ended), (ended, ended)
        for moment, (first, last) in zip(Moment, spans, strict=True):
            if moment is not Moment.OVER_ALL or self._run.plan.steps[index].duration:
                for condition in action.conditions[moment]:
                    self._read(Read(first, last, index, condition))
            self._needs_rerun.update(action.other_inputs(moment))
            for effect in action.effects[moment]:
                word = effect.change.word if isinstance(effect.change, NumericEffect) else "assign"
                if effect.guards or word.startswith("scale"):
                    self._needs_rerun.add(effect.change.atom)
                elif word == "assign":
                    self._resets[effect.change.atom].append(first)

    def _read(self, read: Read) -> None:
        for atom in set(read.condition.atoms()):
            self._reads[atom].append(read)

    def mentions(self, atom: Atom) -> bool:
        """Whether the atom's value could matter to the run."""
        written = atom in self._run.history.writes and atom[0] in self._run.task.domain.functions
        return written or atom in self._reads or self._requires_rerun(atom)

    def _requires_rerun(self, atom: Atom) -> bool:
        return atom in self._needs_rerun or atom[0] in self._run.task.indirect

    def _first_tick(self, fact: Fact) -> int:
        """The first tick that sees the fact. A timed fact comes after ends, and before starts."""
        if fact.time is None:
            return 1
        position = bisect_right(self._moments, (fact.time, True, 0))
        return self._moments[position][2] if position < len(self._moments) else self._run.over

    def expected(self, fact: Fact) -> Value:
        """The value that the run gives the fact's atom, when the fact would take effect."""
        return self._run.history.before(self._first_tick(fact))(fact.atom)

    def _affected_reads(self, fact: Fact) -> Iterator[Read]:
        """The reads that would see the fact, limited to the ticks before its atom is next set."""
        since, resets = self._first_tick(fact), self._resets.get(fact.atom, [])
        position = bisect_left(resets, since)
        until = resets[position] if position < len(resets) else self._run.over
        reads = self._reads.get(fact.atom, [])
        for number in range(bisect_left(reads, since, key=_LAST), len(reads)):
            if (read := reads[number]).first <= until:
                yield Read(max(read.first, since), min(read.last, until), read.step, read.condition)

    def broken(self, fact: Fact) -> Iterator[Read]:
        """The conditions that the fact itself makes false."""
        history, atom, was = self._run.history, fact.atom, self.expected(fact)
        # Until it is next assigned, a fluent only increases and decreases, so the offset persists.
        shift = (
            fact.value - was
            if type(fact.value) is not bool and fact.value is not None and was is not None
            else None
        )

        def state(tick: int) -> State:
            old = history.before(tick)
            value = fact.value if shift is None else (old(atom) or 0) + shift
            return lambda each: value if each == atom else old(each)

        for read in self._affected_reads(fact):
            first, last, _, condition = read
            ticks = history.states_of(set(condition.atoms()), first - 1, last)
            if not all(condition.holds(state(tick + 1)) for tick in ticks):
                yield read

    def survives(self, fact: Fact) -> bool | None:
        """Whether the plan is valid with this fact; None if only running it again can tell."""
        was = self.expected(fact)
        if was == fact.value or not self.mentions(fact.atom):
            return True
        if self._requires_rerun(fact.atom) or (was is None and fact.value is not True):
            return None
        if any(self.broken(fact)):
            return False
        # A disjunction may now rest on another fact, which another step changes just then.
        simple = all(
            isinstance(r.condition, Literal | Comparison) for r in self._affected_reads(fact)
        )
        return True if simple else None
