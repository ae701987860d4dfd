"""Finding a protocol by its name."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from pdgp.dialogue.protocol import AnyProtocol
from pdgp.support.errors import unknown

DEFAULT = "pdgp"
"""The protocol of a transcript that has no header."""
REGISTERED: dict[str, AnyProtocol] = {}


def protocol(name: str) -> AnyProtocol:
    """A shipped or registered protocol."""
    if (key := name.lower()) in REGISTERED:
        return REGISTERED[key]
    if key not in _shipped():
        raise unknown("protocol", name, [*_shipped(), *REGISTERED])
    found: AnyProtocol = import_module(f"{_shipped()[key]}.game").PROTOCOL
    return found


def register_protocol(own: AnyProtocol) -> None:
    """Let transcripts, the server and the audit name a protocol of your own."""
    REGISTERED[own.name.lower()] = own


@cache
def _shipped() -> dict[str, str]:
    """Each package under `pdgp.protocols`, by name. None is imported until it is asked for."""
    modules = iter_modules(import_module("pdgp.protocols").__path__)
    packages = [each.name for each in modules if each.ispkg]
    return {name.replace("_", "-"): f"pdgp.protocols.{name}" for name in packages}
