"""Which happenings cannot be reordered: PDDL 2.1's rule against moving targets."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import Enum

from pdgp.planning.pddl.actions import ADDITIVE, Change
from pdgp.planning.pddl.formulas import Literal
from pdgp.planning.validation.history import Happening
from pdgp.support.atoms import Atom


class Use(Enum):
    """What a happening does with an atom. Each value is the verb used in messages."""

    READ = "needs"
    ADD = "adds"
    DELETE = "deletes"
    SHIFT = "changes"  # By `increase` or `decrease`, which commute with each other.
    SET = "sets"

    __hash__ = object.__hash__  # Enum's own is written in Python, and so is slower.

    def clashes(self, other: Use) -> bool:
        """Whether the order of the two matters."""
        return other is not self or self is Use.SET


Access = tuple[Atom, Use]


def access_of(change: Change) -> Access:
    """The atom that an effect changes, and how it uses it."""
    if isinstance(change, Literal):
        return change.atom, Use.ADD if change.positive else Use.DELETE
    return change.atom, Use.SHIFT if change.word in ADDITIVE else Use.SET


class AccessLog:
    """The latest happenings to use each atom in each way. Record happenings in order.

    The latest by a different step is kept too, as a step does not interfere with itself.
    """

    def __init__(self) -> None:
        self._latest: dict[Atom, dict[Use, tuple[Happening, Happening | None]]] = {}

    def rivals(
        self, step: int | None, accesses: Iterable[Access]
    ) -> Iterator[tuple[Access, Use, Happening]]:
        """For each access, the latest uses by other steps that do not commute with it."""
        for access in accesses:
            atom, use = access
            if atom in self._latest:
                for other_use, (last, earlier) in self._latest[atom].items():
                    other = earlier if last.step == step else last
                    if other and use.clashes(other_use):
                        yield access, other_use, other

    def record(self, happening: Happening, accesses: Iterable[Access]) -> None:
        for atom, use in accesses:
            uses = self._latest.setdefault(atom, {})
            last, earlier = uses.get(use, (None, None))
            uses[use] = happening, earlier if last and last.step == happening.step else last
