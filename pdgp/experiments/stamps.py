"""Marks that change when a program does, so that a resumed run never reports an older one."""

from __future__ import annotations

from collections.abc import Iterable
from hashlib import sha256
from importlib.metadata import version
from os.path import isfile
from pathlib import Path

from pdgp.support.files import Location, shipped


def stamp(names: Iterable[Location]) -> str:
    """A digest that changes whenever a file among `names` is saved. Other names are ignored."""
    found = map(Path.stat, map(Path, filter(isfile, names)))
    return sha256(repr([(s.st_size, s.st_mtime_ns) for s in found]).encode()).hexdigest()[:16]


def own_stamp() -> str:
    """A digest that changes with pdgp's code, its encodings and grammars, and clingo's version."""
    code = Path(__file__).parents[1].rglob("*.py")
    data = (path for folder in ("encodings", "grammar") for path in shipped(folder).rglob("*"))
    return f"{stamp(sorted([*code, *data]))} {version('clingo')}"
