"""Audiences: strict partial orders on values (Bench-Capon 2003)."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from pdgp.support import limits
from pdgp.support.errors import InputError, unknown
from pdgp.support.files import canonical

GOAL = "goal"
"""The reserved value of reaching the goal at all. It does not count towards the limit."""

_TERM = re.compile(r'\s*(?:"([^"]+)"|([^\s>,"<=][^>,"<=]*))\s*([>,]|\Z)')
_PLAIN = re.compile(r'[^\s>,"<=]+')


class Audience:
    """Which values are preferred to which, closed transitively.

    >>> audience = Audience.parse("life > property > comfort, duty > comfort")
    >>> audience.prefers("life", "comfort"), audience.prefers("life", "duty")
    (True, False)
    >>> print(audience)
    life > property > comfort, duty > comfort
    """

    def __init__(self, pairs: Iterable[tuple[str, str]] = (), values: Iterable[str] = ()) -> None:
        """`pairs` are (better, worse); `values` may name others that no pair ranks."""
        direct: dict[str, set[str]] = {value: set() for value in values}
        for better, worse in pairs:
            direct.setdefault(better, set()).add(worse)
            direct.setdefault(worse, set())
        check_value_count(len(direct.keys() - {GOAL}))
        try:
            lowest_first = list(TopologicalSorter(direct).static_order())
        except CycleError as error:
            circle = error.args[1][::-1]
            cause = f"the preferences go in a circle: {' > '.join(circle)}"
            raise InputError(cause, "drop one of them", about=circle[:2]) from None
        self._below: dict[str, frozenset[str]] = dict.fromkeys(direct, frozenset())
        for value in lowest_first:
            lower = direct[value]
            self._below[value] = frozenset(lower).union(*(self._below[each] for each in lower))

    @classmethod
    def ranking(cls, values: Iterable[str]) -> Audience:
        """The total order that lists `values` best first."""
        ranked = list(values)
        return cls(pairwise(ranked), ranked)

    @classmethod
    def parse(cls, order: str | Audience) -> Audience:
        """Read chains such as `a > b > c, d > b`. The empty text ranks nothing."""
        if isinstance(order, Audience):
            return order
        text = canonical(order).strip()
        chains: list[list[str]] = [[]]
        position, separator = 0, "," if text else ""
        while separator:
            if not (term := _TERM.match(text, position)):
                hint = 'write the better value first, as in "a > b > c" or "a > b, c > b"'
                raise InputError(f"cannot read the value order {text!r}", hint)
            chains[-1].append(term[1] or term[2].strip())
            position, separator = term.end(), term[3]
            if separator == ",":
                chains.append([])
        pairs = [pair for chain in chains for pair in pairwise(chain)]
        return cls(pairs, (value for chain in chains for value in chain))

    @property
    def values(self) -> tuple[str, ...]:
        """The values named, each before all that it is preferred to."""
        return tuple(sorted(self._below, key=lambda value: -len(self._below[value])))

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """Every (better, worse) pair of the closure."""
        values = self.values
        return [(high, low) for high in values for low in values if low in self._below[high]]

    @property
    def steps(self) -> list[tuple[str, str]]:
        """The fewest pairs that have this closure."""
        implied = {
            high: frozenset().union(*(self._below[middle] for middle in lower))
            for high, lower in self._below.items()
        }
        return [(high, low) for high, low in self.pairs if low not in implied[high]]

    def prefers(self, better: str, worse: str) -> bool:
        return worse in self._below.get(better, ())

    def passed_by(self, value: str, rivals: Collection[str]) -> list[str]:
        """The values that `value` must pass, one swap each, to stand above all of `rivals`."""
        above = (other for other in self.values if self.prefers(other, value))
        return [v for v in above if any(v == rival or self.prefers(rival, v) for rival in rivals)]

    def raising(self, value: str, rivals: Collection[str]) -> Audience:
        """The nearest order in which `value` is preferred to all of `rivals`."""
        passed = self.passed_by(value, rivals)
        kept = [(high, low) for high, low in self.pairs if low != value or high not in passed]
        return Audience([*kept, *((value, low) for low in (*passed, *rivals))], self._below)

    def check_names(self, known: Collection[str]) -> None:
        """Refuse a likely misspelling: an unknown value, while one of `known` is left out."""
        if not all(value in self._below for value in known):
            for value in self._below:
                if value not in known:
                    raise unknown("value", value, known)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Audience) and set(self.pairs) == set(other.pairs)

    def __hash__(self) -> int:
        return hash(frozenset(self.pairs))

    def __str__(self) -> str:
        chains: list[list[str]] = []
        for better, worse in self.steps:
            if chain := next((chain for chain in chains if chain[-1] == better), None):
                chain.append(worse)
            else:
                chains.append([better, worse])
        return ", ".join(" > ".join(map(quoted, chain)) for chain in chains)

    def __repr__(self) -> str:
        return f"Audience.parse({str(self)!r})"


def quoted(value: str) -> str:
    """A value's name as `Audience.parse` reads it, in quotes if it needs them."""
    return value if _PLAIN.fullmatch(value) else f'"{value}"'


def check_value_count(count: int) -> None:
    if count > limits.VALUES:
        raise InputError(f"there are {count:,} values", f"the limit is {limits.VALUES}")
