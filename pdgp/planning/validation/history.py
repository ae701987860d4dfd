"""What was true when, in one run of a plan, and what made it so."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter

from msgspec import Struct

from pdgp.planning.pddl.actions import Moment
from pdgp.planning.pddl.formulas import Formula, State, Value
from pdgp.support.atoms import Atom
from pdgp.support.numbers import Time

_TICK = attrgetter("happening.tick")


class Happening(Struct, frozen=True, gc=False):
    """The start or end of the step at index `step`, or a timed literal if that is None.

    Happenings that take effect together share a `tick`; ticks count up from 1.
    """

    tick: int
    time: Time
    step: int | None
    moment: Moment


class Write(Struct, frozen=True, gc=False):
    """A change in an atom's value."""

    happening: Happening
    value: Value


class History:
    """The initial state and every change to it. `now` is the state after the last one."""

    def __init__(self, initial: Mapping[Atom, Value]) -> None:
        self.initial = initial
        self.writes: dict[Atom, list[Write]] = {}
        self._current = dict(initial)
        self.now: State = self._current.get
        self.times = [Time(0)]
        """The time of each tick. In a classical plan, time is the number of steps taken."""
        self.continued: dict[int, int] = {}
        """For each tick that is not the last of its instant, where the next one's events begin."""
        self.needed_from: Callable[[int], set[Atom]] = lambda position: set()
        """Gives the atoms that those events test. The checker sets it, and it is called lazily."""
        self._needed: dict[int, set[Atom]] = {}

    def write(self, atom: Atom, value: Value, happening: Happening) -> bool:
        """Set an atom, and say whether that changed it."""
        if self._current.get(atom) == value:
            return False
        self._current[atom] = value
        if atom in self.writes:
            self.writes[atom].append(Write(happening, value))
        else:
            self.writes[atom] = [Write(happening, value)]
        return True

    def last_write(self, atom: Atom, tick: int) -> Write | None:
        """The change that gave an atom the value it had just before `tick`."""
        writes = self.writes.get(atom, [])
        position = bisect_left(writes, tick, key=_TICK)
        return writes[position - 1] if position else None

    def next_write(self, atom: Atom, tick: int) -> Write | None:
        """The first change to an atom at or after `tick`."""
        writes = self.writes.get(atom, [])
        position = bisect_left(writes, tick, key=_TICK)
        return writes[position] if position < len(writes) else None

    def before(self, tick: int) -> State:
        """The state just before a tick."""

        def state(atom: Atom) -> Value:
            write = self.last_write(atom, tick)
            return write.value if write else self.initial.get(atom)

        return state

    def facts(self, tick: int | None = None) -> dict[Atom, Value]:
        """All that holds just before `tick`, by default at the end."""
        state = self.before(tick) if tick else self.now
        atoms = {**self.initial, **self.writes}
        return {atom: value for atom in atoms if (value := state(atom)) is not None}

    def until(self, tick: int) -> History:
        """A copy of the changes before `tick`, from which a different run can continue."""
        copy = History(self.initial)
        for atom, writes in self.writes.items():
            if earlier := writes[: bisect_left(writes, tick, key=_TICK)]:
                copy.writes[atom], copy._current[atom] = earlier, earlier[-1].value
        return copy

    def changes(self, atoms: Iterable[Atom], first: int = 0, last: int | None = None) -> list[int]:
        """The ticks from `first` up to `last` at which any of these atoms changed."""
        ticks: set[int] = set()
        for atom in atoms:
            writes = self.writes.get(atom, [])
            stop = None if last is None else bisect_left(writes, last, key=_TICK)
            ticks.update(map(_TICK, writes[bisect_left(writes, first, key=_TICK) : stop]))
        return sorted(ticks)

    def is_fleeting(self, atom: Atom, tick: int) -> bool:
        """Whether invariants and constraints do not see a change at this tick until a later one.

        No state lies between the ends and the starts of one instant, so a clean handover leaves no
        gap. But a start that needs what an end has just done does come after it: a lorry that
        arrives in a village and leaves at once has still been there.
        """
        if tick in self.continued and tick not in self._needed:
            self._needed[tick] = self.needed_from(self.continued[tick])
        return tick in self.continued and atom not in self._needed[tick]

    def states_of(
        self, atoms: Iterable[Atom], first: int = 0, last: int | None = None
    ) -> list[int]:
        """The ticks that begin each state of these atoms that invariants and constraints can see.

        They are `first`, and each later tick before `last` that changes one. A fleeting change
        counts from the tick at which it is seen.
        """
        ticks = {first}
        for atom in atoms:
            for tick in self.changes([atom], first + 1, last):
                while self.is_fleeting(atom, tick):
                    tick += 1
                ticks.add(tick)
        return sorted(tick for tick in ticks if last is None or tick < last or tick == first)

    def first_when(
        self, formula: Formula, truth: bool, first: int = 0, last: int | None = None
    ) -> int | None:
        """The first tick from `first` up to `last` after which a formula holds, or does not."""
        ticks = self.states_of(set(formula.atoms()), first, last)
        return next((tick for tick in ticks if formula.holds(self.before(tick + 1)) == truth), None)
