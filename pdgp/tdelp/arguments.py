"""t-DeLP arguments, and how two compare.

An argument is a minimal, consistent set of rules, and so has one rule for each literal in it. A run
of persistence is kept as its origin and its end, so an argument's size does not depend on how long
things last.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TypeAlias

from pdgp.tdelp.language import Lit, Timed, complement

_Runs: TypeAlias = "tuple[Argument, int, _Runs] | None"
"""A linked list of the runs of one literal, the latest first: an origin, an end, and the rest."""
Contents: TypeAlias = Mapping[Lit, _Runs]


class Argument:
    """An argument for a literal at a time.

    With no premises it is a fact. If its `origin` is another argument, it carries that one's
    conclusion forward by persistence. `contents` holds every literal that it derives, and when.
    """

    def __init__(
        self,
        literal: Lit,
        time: int,
        premises: tuple[Argument, ...],
        contents: Contents,
        origin: Argument | None = None,
    ) -> None:
        self.literal, self.time, self.premises = literal, time, premises
        self.origin: Argument = origin or self
        earlier = contents.get(literal)
        rest = earlier[2] if origin and earlier else earlier
        self.contents: Contents = {**contents, literal: (self.origin, time, rest)}

    @property
    def persists(self) -> bool:
        return self.origin is not self

    def runs(self) -> Iterator[tuple[Argument, int]]:
        """Each sub-argument that is not by persistence, with the last time to which it persists."""
        for run in self.contents.values():
            while run:
                yield run[:2]
                run = run[2]

    @cached_property
    def base(self) -> frozenset[Timed]:
        """The facts on which the argument rests."""
        if self.persists:
            return self.origin.base
        return frozenset((each.literal, each.time) for each, _ in self.runs() if not each.premises)

    def includes(self, other: Argument) -> bool:
        """Whether the other is a sub-argument."""
        run = self.contents.get(other.literal)
        while run and run[0].time > other.time:
            run = run[2]
        return bool(run and run[0] is other.origin and run[1] >= other.time)


def _overlap(one: _Runs, other: _Runs) -> bool:
    while one and other:
        if one[0].time > other[1]:
            one = one[2]
        elif other[0].time > one[1]:
            other = other[2]
        else:
            return True
    return False


def disagree(one: Contents, other: Contents) -> bool:
    """Whether one has a literal at a time when the other has its complement."""
    small, large = sorted((one, other), key=len)
    return any(_overlap(runs, large.get(complement(literal))) for literal, runs in small.items())


def _interleaved(one: _Runs, other: _Runs) -> _Runs:
    """Both lists as one; None if they derive the literal at some time in different ways."""
    taken: list[tuple[Argument, int]] = []
    while one and other and one is not other:
        if one[0] is other[0]:
            taken.append((one[0], max(one[1], other[1])))
            one, other = one[2], other[2]
            continue
        one, other = (one, other) if one[0].time > other[0].time else (other, one)
        if one[0].time <= other[1]:
            return None
        taken.append(one[:2])
        one = one[2]
    rest = one or other
    for origin, end in reversed(taken):
        rest = origin, end, rest
    return rest


def combined(one: Contents, other: Contents) -> Contents | None:
    """The contents of two arguments together, if they are consistent and minimal."""
    if disagree(one, other):
        return None
    small, large = sorted((one, other), key=len)
    both = {literal: _interleaved(runs, large.get(literal)) for literal, runs in small.items()}
    return {**large, **both} if all(both.values()) else None


def admits(contents: Contents, literal: Lit, time: int) -> bool:
    """Whether a conclusion can be added: nothing yet says that, or its complement, at that time."""
    return not any(
        (run := contents.get(each)) and run[1] >= time for each in (literal, complement(literal))
    )


def comparison(one: Argument, other: Argument) -> tuple[int, str]:
    """1 if the first has the better information, -1 if the second has, 0 if neither; and why."""
    if (order := (one.base > other.base) - (one.base < other.base)) != 0:
        return order, "it rests on more facts"
    if one.persists != other.persists:
        return other.persists - one.persists, "a fresh cause beats persistence"
    recency = (one.origin.time > other.origin.time) - (one.origin.time < other.origin.time)
    return recency, "it persists from a later cause" if recency else "neither is better informed"
