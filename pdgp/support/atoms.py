"""Atoms, and the ways in which patterns with variables fit them.

An atom is a tuple such as `("at", "truck1", "s0")`. Variables start with `?`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

Atom: TypeAlias = tuple[str, ...]


Binding: TypeAlias = Mapping[str, Any]
"""Objects for variables. In PDDL it may also hold a `Number` for `?duration`."""


def show_atom(atom: Atom) -> str:
    return f"({' '.join(atom)})"


def match(pattern: Atom, atom: Atom) -> dict[str, str] | None:
    """The binding, if any, under which `atom` begins with `pattern`."""
    binding: dict[str, str] = {}
    for wanted, found in zip(pattern, atom, strict=False):
        if found != (binding.setdefault(wanted, found) if wanted[0] == "?" else wanted):
            return None
    return binding if len(pattern) <= len(atom) else None


def filled(pattern: Atom, binding: Binding) -> Atom:
    """The pattern with each bound variable replaced by its object."""
    return tuple(map(binding.get, pattern, pattern))


class Index:
    """A set of atoms, indexed by each of their terms for matching against patterns.

    >>> roads = Index([("road", "a", "b"), ("road", "b", "c")])
    >>> list(roads.bindings([("road", "?x", "?y"), ("road", "?y", "c")]))
    [{'?y': 'b', '?x': 'a'}]
    """

    def __init__(self, atoms: Iterable[Atom] = ()) -> None:
        self._atoms: dict[tuple[object, ...], list[Atom]] = {}
        for atom in atoms:
            self.add(atom)

    def add(self, atom: Atom) -> None:
        for position, thing in enumerate(atom):
            self._atoms.setdefault((atom[0], len(atom), position, thing), []).append(atom)

    def _candidates(self, pattern: Atom) -> list[Atom]:
        keys = ((pattern[0], len(pattern), n, t) for n, t in enumerate(pattern) if t[0] != "?")
        return min((self._atoms.get(key, []) for key in keys), key=len)

    def bindings(self, patterns: Sequence[Atom], known: Binding = {}) -> Iterator[Binding]:
        """Yield each extension of `known` under which every pattern is among the atoms.

        The pattern with the fewest candidates is matched first.
        """
        if not patterns:
            yield known
            return
        first, *rest = sorted(
            (filled(each, known) for each in patterns), key=lambda p: len(self._candidates(p))
        )
        for atom in self._candidates(first):
            if (more := match(first, atom)) is not None:
                yield from self.bindings(rest, {**known, **more})
