"""The arguments that some facts and rules give, each made only when it is asked for."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from copy import copy
from itertools import islice, tee
from typing import Any, TypeVar

from pdgp.solving.budget import Budget
from pdgp.tdelp.arguments import Argument, Contents, admits, combined
from pdgp.tdelp.grounding import GroundTheory
from pdgp.tdelp.language import DefeasibleRule, Lit, Timed, atom_of, complement

_Item = TypeVar("_Item")
Pool = dict[Hashable, Argument]
"""Builders that share a pool return the very same object for the same argument."""


class SharedIterators:
    """Iterators that are run once at most, however many read them and however far."""

    def __init__(self) -> None:
        self._started: dict[Hashable, Iterable[Any]] = {}

    def of(self, key: Hashable, start: Callable[[], Iterator[_Item]]) -> Iterator[_Item]:
        """A new reader, from the beginning, of the iterator that `start` makes for this key."""
        if key not in self._started:
            (self._started[key],) = tee(start(), 1)
        return iter(copy(self._started[key]))

    def few(self, key: Hashable, start: Callable[[], Iterator[_Item]]) -> list[_Item]:
        """The first two items. If there are fewer, they replace the iterator, to save memory."""
        if len(found := list(islice(self.of(key, start), 2))) < 2:
            self._started[key] = tuple(found)
        return found


class ArgumentBuilder:
    """Constructs the arguments for a literal at a time, lazily, from a ground theory."""

    def __init__(
        self,
        ground: GroundTheory,
        about: Iterable[Lit],
        budget: Budget,
        *,
        effects: Iterable[Timed] = (),
        possible: Collection[Timed] = (),
        pool: Pool | None = None,
    ) -> None:
        """Only the literals that bear on `about` may be asked for. `effects` are further facts.

        A `possible` fact can be a premise, but unlike a real one it neither ends the persistence of
        its complement nor rules out arguments for it.
        """
        self.ground, self.budget = ground, budget
        self._facts, self._possible = {*ground.facts, *effects}, possible
        self._pool: Pool = {} if pool is None else pool
        self._streams = SharedIterators()
        atoms = set(ground.bearing_on(about))
        components = [group for group in ground.components if atom_of(group[0]) in atoms]
        self._concluded = [literal for group in components for literal in group]
        self._component_of = {lit: frozenset(group) for group in components for lit in group}
        """Each concluded literal's strongly connected component, over premises with no delay."""
        self._fact_times: dict[Lit, list[int]] = defaultdict(list)
        for literal, time in sorted(self._facts):
            self._fact_times[atom_of(literal)].append(time)
        for times in self._fact_times.values():
            times.sort()
        self._origins: dict[Lit, list[int]] = defaultdict(list)
        """The times at which a literal has an argument that is not a fact's or persistence's."""
        for literal, time in sorted(each for each in possible if each[0] not in self._component_of):
            self._origins[literal].append(time)
        self._swept = 0

    def _is_fact(self, literal: Lit, time: int) -> bool:
        return (literal, time) in self._facts or literal in self.ground.always

    def _sweep(self, until: int) -> None:
        """Find the times, up to `until`, at which rules give each literal an argument.

        Going forward in time, and one argument further than needed, keeps recursion shallow.
        """
        while (time := self._swept) <= until and self._concluded:
            self.budget.check()
            for literal in self._concluded:
                settled = self._is_fact(literal, time) or self._is_fact(complement(literal), time)
                if not settled and self._streams.few(*self._source(literal, time, frozenset())):
                    self._origins[literal].append(time)
            self._swept += 1

    def arguments(self, literal: Lit, time: int) -> Iterator[Argument]:
        """The arguments for a literal at a time, those with the latest cause first."""
        self._sweep(time)
        return self._arguments(literal, time)

    def times(self, literal: Lit, first: int, last: int) -> Iterable[int]:
        """The times in a range at which a literal may have an argument other than a fact."""
        self._sweep(last)
        origins = self._origins.get(literal, [])
        if literal not in self.ground.persistent:
            positions = range(bisect_left(origins, first), bisect_right(origins, last))
            return (origins[n] for n in positions)
        known = self._fact_times.get(atom_of(literal), [])
        before = known[: bisect_left(known, first)][-1:]
        begins = [*origins[:1], *(t for t in before if (literal, t) in self._facts)]
        return range(max(first, min(begins, default=last + 1)), last + 1)

    def _arguments(
        self, literal: Lit, time: int, above: frozenset[Lit] = frozenset()
    ) -> Iterator[Argument]:
        if self._is_fact(literal, time):
            yield self._made(literal, time, (), {})
            return
        if self._is_fact(complement(literal), time):
            return
        yield from self._fresh(literal, time, above)
        if literal not in self.ground.persistent:
            return
        known, origins = self._fact_times.get(atom_of(literal), []), self._origins.get(literal, [])
        # Nothing persists from before the latest fact about this atom.
        cut = known[position - 1] if (position := bisect_left(known, time)) else -1
        for number in range(bisect_left(origins, time) - 1, bisect_right(origins, cut) - 1, -1):
            yield from (self.carried(each, time) for each in self._fresh(literal, origins[number]))
        if (literal, cut) in self._facts:
            yield self.carried(self._made(literal, cut, (), {}), time)

    def _fresh(
        self, literal: Lit, time: int, above: frozenset[Lit] = frozenset()
    ) -> Iterator[Argument]:
        return self._streams.of(*self._source(literal, time, above))

    def _source(
        self, literal: Lit, time: int, above: frozenset[Lit]
    ) -> tuple[Hashable, Callable[[], Iterator[Argument]]]:
        """The cache key and the generator of a literal's arguments that are not by persistence.

        `above` are the literals whose arguments at this time are waiting for these. They cannot be
        premises, or the argument would be circular.
        """
        # Only literals of the same component can recur, and dropping the rest lets keys be shared.
        above &= self._component_of.get(literal, frozenset())

        def start() -> Iterator[Argument]:
            if (literal, time) in self._possible:
                yield self._made(literal, time, (), {})
            for rule in self.ground.rules.get(literal, ()):
                if rule.time in (None, time) and all(delay <= time for _, delay in rule.body):
                    yield from self._applied(rule, time, above | {literal}, (), {})

        return (literal, time, *sorted(above)), start

    def _applied(
        self,
        rule: DefeasibleRule,
        time: int,
        above: frozenset[Lit],
        chosen: tuple[Argument, ...],
        contents: Contents,
    ) -> Iterator[Argument]:
        if len(chosen) == len(rule.body):
            if admits(contents, rule.head, time):
                yield self._made(rule.head, time, chosen, contents)
            return
        literal, delay = rule.body[len(chosen)]
        if delay or literal not in above:
            for premise in self._arguments(literal, time - delay, frozenset() if delay else above):
                self.budget.check()
                if (more := combined(contents, premise.contents)) is not None:
                    yield from self._applied(rule, time, above, (*chosen, premise), more)

    def _made(
        self, literal: Lit, time: int, premises: tuple[Argument, ...], contents: Contents
    ) -> Argument:
        if (key := (literal, time, frozenset(premises))) not in self._pool:
            self._pool[key] = Argument(literal, time, premises, contents)
        return self._pool[key]

    def carried(self, origin: Argument, time: int) -> Argument:
        """The argument that carries `origin` forward to `time` by persistence."""
        if time == origin.time:
            return origin
        if (key := (origin, time)) not in self._pool:
            self._pool[key] = Argument(origin.literal, time, (origin,), origin.contents, origin)
        return self._pool[key]
