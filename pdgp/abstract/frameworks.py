"""The kinds of argumentation framework. All are immutable.

>>> hal = ValueFramework("abc", [("b", "a"), ("c", "b")], {"a": "life", "b": "law", "c": "law"})
>>> hal.for_audience("life > law").attacks
(('c', 'b'),)
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import ClassVar, Literal, overload

import numpy as np

from pdgp.abstract.audience import GOAL, Audience, check_value_count
from pdgp.abstract.graph import Graph, Ints, Mask
from pdgp.support import limits
from pdgp.support.display import Displayable
from pdgp.support.errors import InputError, unknown
from pdgp.support.files import canonical

Kind = Literal["dung", "vaf", "eaf", "setaf"]
Attacks = Iterable[tuple[str, str]] | Graph
"""Pairs of names (attacker, target), or a graph over the arguments' positions."""


class Numbered(Sequence[str]):
    """The names "1" to "n", without the cost of holding them."""

    def __init__(self, size: int) -> None:
        if size > limits.ARGUMENTS:
            raise InputError(f"there are {size:,} arguments", f"the limit is {limits.ARGUMENTS:,}")
        self._numbers = range(1, size + 1)

    def __len__(self) -> int:
        return len(self._numbers)

    def __iter__(self) -> Iterator[str]:
        return map(str, self._numbers)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[str]: ...
    def __getitem__(self, index: int | slice) -> str | Sequence[str]:
        if isinstance(index, slice):
            return tuple(map(str, self._numbers[index]))
        return str(self._numbers[index])

    def find(self, name: str) -> int | None:
        plain = name.isascii() and name.isdigit() and len(name) < 20 and name[0] != "0"
        return int(name) - 1 if plain and int(name) in self._numbers else None


class Framework(Displayable):
    """Arguments and the attacks between them (Dung 1995).

    `notes` says in words what some of the arguments are; it has no effect on any answer.
    """

    kind: ClassVar[Kind] = "dung"

    def __init__(
        self, arguments: Iterable[str], attacks: Attacks = (), *, notes: Mapping[str, str] = {}
    ) -> None:
        self._arguments = arguments if isinstance(arguments, Numbered) else tuple(arguments)
        if isinstance(self._arguments, tuple) and len(self._positions) < len(self._arguments):
            name = Counter(self._arguments).most_common(1)[0][0]
            raise InputError(f"two arguments are named {name!r}", "rename one", about=[name])
        if not isinstance(attacks, Graph):
            ends = [name for source, target in attacks for name in (source, target)]
            attacks = Graph.of_pairs(len(self._arguments), self.positions(ends))
        self._graph = attacks
        self._notes = MappingProxyType({name: note for name, note in notes.items() if note})

    @property
    def arguments(self) -> Sequence[str]:
        return self._arguments

    @property
    def attacks(self) -> tuple[tuple[str, str], ...]:
        names = list(self._arguments)
        return tuple((names[source], names[target]) for source, target in self._graph)

    @property
    def graph(self) -> Graph:
        """The attacks, between positions in `arguments`."""
        return self._graph

    @property
    def notes(self) -> Mapping[str, str]:
        return self._notes

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self._arguments)}

    def position(self, name: str) -> int:
        """Where an argument stands in `arguments`."""
        if isinstance(self._arguments, Numbered):
            found = self._arguments.find(str(name))
        elif (found := self._positions.get(name)) is None:
            found = self._positions.get(canonical(str(name)))
        if found is None:
            raise unknown("argument", str(name), self._arguments)
        return found

    def positions(self, names: Iterable[str]) -> list[int]:
        known = {} if isinstance(self._arguments, Numbered) else self._positions
        return [known.get(name) or self.position(name) for name in names]

    def mask(self, names: Iterable[str]) -> Mask:
        return self._graph.mask(self.positions(names))

    def names(self, members: Mask) -> tuple[str, ...]:
        """The names of the arguments in a mask, in the framework's order."""
        positions = members.nonzero()[0]
        if isinstance(self._arguments, Numbered):
            return tuple(map(str, (positions + 1).tolist()))
        return tuple(map(self._arguments.__getitem__, positions.tolist()))

    def plain(self) -> Framework:
        """The arguments and their one-to-one attacks alone."""
        return Framework(self._arguments, self._graph, notes=self._notes)

    def for_audience(self, audience: Audience | str | None = None) -> Framework:
        """The framework that `audience` faces. Only value-based frameworks have audiences."""
        if audience is not None and Audience.parse(audience).values:
            raise InputError("this framework has no values for an audience to rank")
        return self

    def _content(self) -> tuple[object, ...]:
        return self.kind, frozenset(self._arguments), frozenset(self.attacks)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Framework) and self._content() == other._content()

    def __hash__(self) -> int:
        return hash(self._content())

    def __repr__(self) -> str:
        size = f"{self._graph.size} arguments and {len(self._graph)} attacks"
        return f"<{type(self).__name__} of {size}>"


class ValueFramework(Framework):
    """A framework whose arguments promote values (Bench-Capon 2003).

    An attack fails when the audience prefers its target's value to its attacker's. An argument
    with no value is comparable to nothing. `facts` outrank all other arguments for everyone.
    `audience` is the one to assume when none is given.
    """

    kind = "vaf"

    def __init__(
        self,
        arguments: Iterable[str],
        attacks: Attacks = (),
        values: Mapping[str, str] = {},
        *,
        facts: Iterable[str] = (),
        audience: Audience | str = "",
        notes: Mapping[str, str] = {},
    ) -> None:
        super().__init__(arguments, attacks, notes=notes)
        self._values = MappingProxyType(dict(values))
        self._facts = frozenset(facts)
        self._audience = Audience.parse(audience)
        self._value_names = tuple(dict.fromkeys([*values.values(), *self._audience.values]))
        check_value_count(len(set(self._value_names) - {GOAL}))
        if both := self._facts & self._values.keys():
            name = min(both)
            cause = f"{name!r} is a fact and has a value"
            raise InputError(cause, "keep one of the two", about=[name, values[name]])
        number = {value: index for index, value in enumerate(self._value_names)}
        ranks = np.full(self._graph.size, len(number))
        ranks[self.positions(values)] = [number[v] for v in values.values()]
        ranks[self.mask(self._facts)] = len(number) + 1
        ranks.flags.writeable = False
        self._value_numbers: Ints = ranks

    @property
    def values(self) -> Mapping[str, str]:
        """The value of each argument that has one."""
        return self._values

    @property
    def facts(self) -> frozenset[str]:
        return self._facts

    @property
    def audience(self) -> Audience:
        return self._audience

    @property
    def value_names(self) -> tuple[str, ...]:
        """The values that an argument has or the framework's own audience ranks."""
        return self._value_names

    @property
    def value_numbers(self) -> Ints:
        """Each argument's index into `value_names`; one past its end for no value, two for fact."""
        return self._value_numbers

    def chosen_audience(self, audience: Audience | str | None) -> Audience:
        """`audience` with its names checked, or the framework's own in place of None."""
        if audience is None:
            return self._audience
        audience = Audience.parse(audience)
        if not set(audience.values) <= set(self._value_names):
            audience.check_names(dict.fromkeys(self._values.values()))
        return audience

    def for_audience(self, audience: Audience | str | None = None) -> Framework:
        """The Dung framework of the attacks that succeed for `audience`."""
        audience, names = self.chosen_audience(audience), self._value_names
        # The last two rows and columns are for arguments with no value, and for facts.
        outranks = np.zeros((len(names) + 2,) * 2, np.bool_)
        for row, better in enumerate(names):
            outranks[row, :-2] = [audience.prefers(better, worse) for worse in names]
        outranks[-1, :-1] = True
        graph, numbers = self._graph, self._value_numbers
        fails = outranks[numbers[graph.targets], numbers[graph.sources]]
        return Framework(self._arguments, graph.with_edges(~fails), notes=self._notes)

    def _content(self) -> tuple[object, ...]:
        return *super()._content(), frozenset(self._values.items()), self._facts, self._audience


class ExtendedFramework(Framework):
    """A framework whose arguments may attack attacks (Modgil 2009).

    `(z, x, y)` in `meta_attacks` says that z attacks the attack of x on y. Arguments that
    cancel opposite attacks must attack each other, as Modgil's definition requires.
    """

    kind = "eaf"

    def __init__(
        self,
        arguments: Iterable[str],
        attacks: Attacks = (),
        meta_attacks: Iterable[tuple[str, str, str]] = (),
        *,
        notes: Mapping[str, str] = {},
    ) -> None:
        super().__init__(arguments, attacks, notes=notes)
        self._meta_attacks = tuple(dict.fromkeys((z, x, y) for z, x, y in meta_attacks))
        edges = set(self._graph)
        cancellers: dict[tuple[int, int], list[str]] = {}
        for z, x, y in self._meta_attacks:
            _, source, target = map(self.position, (z, x, y))
            if (edge := (source, target)) not in edges:
                cause = f"{z!r} attacks an attack of {x!r} on {y!r}, but there is no such attack"
                raise InputError(cause, "add that attack", about=[z, x, y])
            cancellers.setdefault(edge, []).append(z)
        for z, x, y in self._meta_attacks:
            for rival in cancellers.get((self.position(y), self.position(x)), ()):
                if (self.position(z), self.position(rival)) not in edges:
                    cause = f"{z!r} and {rival!r} cancel opposite attacks between {x!r} and {y!r}"
                    hint = f"Modgil's definition then needs an attack of {z!r} on {rival!r}"
                    raise InputError(cause, hint, about=[z, x, y])

    @property
    def meta_attacks(self) -> tuple[tuple[str, str, str], ...]:
        return self._meta_attacks

    def _content(self) -> tuple[object, ...]:
        return *super()._content(), frozenset(self._meta_attacks)


class CollectiveFramework(Framework):
    """A framework in which sets of arguments may attack together (Nielsen and Parsons 2006)."""

    kind = "setaf"

    def __init__(
        self,
        arguments: Iterable[str],
        attacks: Iterable[tuple[str, str]] = (),
        joint_attacks: Iterable[tuple[Iterable[str], str]] = (),
        *,
        notes: Mapping[str, str] = {},
    ) -> None:
        joint = dict.fromkeys((tuple(sorted(set(group))), to) for group, to in joint_attacks)
        single = [(group[0], target) for group, target in joint if len(group) == 1]
        super().__init__(arguments, [*attacks, *single], notes=notes)
        for group, target in joint:
            self.mask([*group, target])  # Raises if a name is unknown.
            if not group:
                raise InputError(f"an attack on {target!r} has no attackers", "name at least one")
        self._joint_attacks = tuple(attack for attack in joint if len(attack[0]) > 1)

    @property
    def joint_attacks(self) -> tuple[tuple[tuple[str, ...], str], ...]:
        """The attacks that take two or more arguments; the others are in `attacks`."""
        return self._joint_attacks

    def _content(self) -> tuple[object, ...]:
        return *super()._content(), frozenset(self._joint_attacks)
