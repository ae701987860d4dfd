"""The names that the ICCMA competition gives to reasoning problems, such as `DC-CO`."""

from __future__ import annotations

from typing import NamedTuple

from pdgp.errors import unknown
from pdgp.solving.semantics import ABBREVIATIONS, Semantics

PROBLEMS = [f"{task}-{short}" for task in ("SE", "EE", "CE", "DC", "DS") for short in ABBREVIATIONS]


class Problem(NamedTuple):
    task: str
    """SE some extension, EE every one, CE their count, DC credulous, DS sceptical acceptance."""
    abbreviation: str

    @classmethod
    def named(cls, name: str) -> Problem:
        if name.upper() not in PROBLEMS:
            raise unknown("problem", name, PROBLEMS)
        return cls(*name.upper().split("-"))

    @property
    def semantics(self) -> Semantics:
        return ABBREVIATIONS[self.abbreviation]

    @property
    def needs_argument(self) -> bool:
        return self.task in ("DC", "DS")

    def __str__(self) -> str:
        return f"{self.task}-{self.abbreviation}"
