"""The semantics, and the questions that can be put about any of them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, Protocol

from pdgp.abstract import Mask
from pdgp.support.errors import unknown
from pdgp.support.files import Location

ENCODING_SUFFIXES = (".lp", ".asp", ".dl")


class Semantics(StrEnum):
    """The nine semantics. A function that takes one also takes its name."""

    CONFLICT_FREE = "conflict-free"
    ADMISSIBLE = "admissible"
    COMPLETE = "complete"
    GROUNDED = "grounded"
    PREFERRED = "preferred"
    STABLE = "stable"
    SEMI_STABLE = "semi-stable"
    STAGE = "stage"
    IDEAL = "ideal"

    @classmethod
    def named(cls, name: str) -> Semantics:
        """The semantics with this full name or ICCMA abbreviation, in any case."""
        plain = name.lower().replace("-", "").replace("_", "").replace(" ", "")
        for short, semantics in ABBREVIATIONS.items():
            if plain in (short.lower(), semantics.replace("-", "")):
                return semantics
        raise unknown("semantics", name, [*map(str, cls), "FILE.lp"])


def semantics_named(name: Location) -> Semantics | Path:
    """One of the nine, or the file of an encoding."""
    text = os.fspath(name)
    return Path(text) if text.lower().endswith(ENCODING_SUFFIXES) else Semantics.named(text)


ABBREVIATIONS = dict(
    zip(("CF", "AD", "CO", "GR", "PR", "ST", "SST", "STG", "ID"), Semantics, strict=True)
)


class Query(NamedTuple):
    """A demand that an extension hold an argument, or leave it out."""

    argument: int
    inside: bool

    def within(self, kept: Mask) -> Query:
        """The same query, renumbered for the sub-framework of the arguments in `kept`."""
        return Query(int(kept[: self.argument].sum()), self.inside)


class Reasoner(Protocol):
    """Answers a question about the extensions of one framework under one semantics.

    Make a new reasoner for each question: a search may leave constraints in its program.
    """

    def find(self, query: Query | None = None) -> Mask | None:
        """An extension that meets the query, if there is one."""

    def extensions(self) -> Iterator[Mask]: ...

    def count(self) -> int: ...

    def credulous(self) -> Mask:
        """The arguments that are in some extension."""

    def sceptical(self) -> Mask:
        """The arguments that are in every extension: all of them, if there is none."""

    def verifies(self, members: Mask) -> bool: ...


class Unique:
    """The reasoner for a semantics whose one extension is known."""

    def __init__(self, members: Mask) -> None:
        self._members = members

    def find(self, query: Query | None = None) -> Mask | None:
        meets = query is None or self._members[query.argument] == query.inside
        return self._members if meets else None

    def extensions(self) -> Iterator[Mask]:
        yield self._members

    def count(self) -> int:
        return 1

    def credulous(self) -> Mask:
        return self._members

    sceptical = credulous

    def verifies(self, members: Mask) -> bool:
        return bool((members == self._members).all())
