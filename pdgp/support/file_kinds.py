"""Telling a file's kind from its suffix, to explain when one is given to the wrong command."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum

from pdgp.support.errors import InputError, Place
from pdgp.support.files import Location, resolve


class Kind(StrEnum):
    """The kinds of file that pdgp reads, as messages name them."""

    FRAMEWORK = "framework"
    SCENARIO = "scenario"
    TRANSCRIPT = "transcript"
    PROGRAM = "t-DeLP program"
    PDDL = "PDDL file"
    PLAN = "plan"


_KINDS = {
    Kind.FRAMEWORK: (
        (".af", ".i23", ".apx", ".tgf", ".graphml", ".aif"),
        "solve or pdgp audiences",
    ),
    Kind.SCENARIO: ((".toml",), "evaluate, pdgp simulate or pdgp compile"),
    Kind.TRANSCRIPT: ((".dialogue", ".jsonl"), "check or pdgp report"),
    Kind.PROGRAM: ((".tdelp",), "warrant, pdgp plan or pdgp negotiate"),
    Kind.PDDL: ((".pddl",), "validate, or pdgp init to start a scenario"),
    Kind.PLAN: ((".plan",), "validate DOMAIN PROBLEM PLAN"),
}
"""For each kind, its suffixes and the commands that take it."""


def kind_of(location: Location) -> Kind | None:
    suffix = resolve(location).suffix.lower()
    return next((kind for kind, (suffixes, _) in _KINDS.items() if suffix in suffixes), None)


def mistaken(wanted: Kind, location: Location) -> InputError | None:
    """The error for a file that cannot be read as `wanted`, if it is named as something else."""
    if (kind := kind_of(location)) in (None, wanted) or not resolve(location).is_file():
        return None
    assert kind
    cause = f"expected a {wanted}, but this is named as a {kind}"
    return InputError(
        cause, f"for a {kind}, use pdgp {_KINDS[kind][1]}", Place(os.fspath(location))
    )


@contextmanager
def expecting(wanted: Kind, location: Location) -> Iterator[None]:
    """Replace an input error with a clearer one if the file's suffix is that of another kind.

    The file is read whatever its name, so a valid file with an odd suffix is accepted.
    """
    try:
        yield
    except InputError as error:
        raise mistaken(wanted, location) or error from None
