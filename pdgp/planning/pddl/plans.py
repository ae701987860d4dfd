"""Plans and their steps."""

from __future__ import annotations

from msgspec import Struct

from pdgp.support.atoms import Atom, show_atom
from pdgp.support.numbers import EXACT, Time, show


class Step(Struct, frozen=True, gc=False):
    """An action with its arguments (`call`), its start and, unless instantaneous, its duration."""

    call: Atom
    start: Time
    duration: Time | None = None

    @property
    def end(self) -> Time:
        return self.start if self.duration is None else EXACT.add(self.start, self.duration)

    @property
    def text(self) -> str:
        return show_atom(self.call)

    def __str__(self) -> str:
        duration = "" if self.duration is None else f" [{show(self.duration)}]"
        return f"{show(self.start)}: {self.text}{duration}"


class Plan(Struct, frozen=True):
    """A plan's steps, in the order written. Unless `timed`, their times only give an order."""

    steps: tuple[Step, ...]
    timed: bool = True
    classical: bool = False
    """Whether it is for a task with no notion of time, where each step counts as one unit."""

    @property
    def makespan(self) -> Time:
        """When the last step ends, counted from time 0."""
        if self.classical:
            return Time(len(self.steps))
        return max((step.end for step in self.steps), default=Time(0))

    @property
    def calls(self) -> tuple[Atom, ...]:
        """Its steps' calls, sorted, so that plans with the same steps have the same."""
        return tuple(sorted(step.call for step in self.steps))

    def __str__(self) -> str:
        return "".join(f"{step if self.timed else step.text}\n" for step in self.steps)
