"""Taking a file wherever a framework is wanted."""

from __future__ import annotations

from pdgp.abstract import Framework
from pdgp.support.files import Location

GivenFramework = Framework | Location
"""A framework, or where to read one."""


def as_framework(given: GivenFramework) -> Framework:
    if isinstance(given, Framework):
        return given
    from pdgp.formats import read_framework  # A caller with a framework in hand never loads this.

    return read_framework(given)
