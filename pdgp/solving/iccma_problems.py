"""The names that the ICCMA competition gives to reasoning problems, such as `DC-CO`."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from pdgp.solving.semantics import ABBREVIATIONS, ENCODING_SUFFIXES, Semantics, semantics_named
from pdgp.support.errors import unknown


class IccmaTask(StrEnum):
    """What an ICCMA problem asks for: the part of its name before the hyphen."""

    SOME_EXTENSION = "SE"
    EVERY_EXTENSION = "EE"
    COUNT = "CE"
    CREDULOUS = "DC"
    SCEPTICAL = "DS"


PROBLEMS = [f"{task}-{short}" for task in IccmaTask for short in ABBREVIATIONS]


class IccmaProblem(NamedTuple):
    """A task and a semantics, named as in `DC-CO`."""

    task: IccmaTask
    abbreviation: str
    """The semantics' abbreviation, or the path of an encoding, as in `SE-naive.lp`."""

    @classmethod
    def named(cls, name: str) -> IccmaProblem:
        task, _, rest = name.partition("-")
        if task.upper() in list(IccmaTask) and rest.lower().endswith(ENCODING_SUFFIXES):
            return cls(IccmaTask(task.upper()), rest)
        if name.upper() not in PROBLEMS:
            raise unknown("problem", name, PROBLEMS)
        return cls(IccmaTask(task.upper()), rest.upper())

    @property
    def semantics(self) -> Semantics | Path:
        return semantics_named(self.abbreviation)

    @property
    def needs_argument(self) -> bool:
        return self.task in (IccmaTask.CREDULOUS, IccmaTask.SCEPTICAL)

    def __str__(self) -> str:
        return f"{self.task}-{self.abbreviation}"
