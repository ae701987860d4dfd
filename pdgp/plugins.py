"""Carrying what users have registered into another process.

A worker that is not forked starts with only pdgp's own questions, strategies and protocols.
"""

from __future__ import annotations

import pickle
from typing import Any

import cloudpickle

from pdgp.agents.pdgp.strategies import STRATEGIES
from pdgp.critique.questions import catalogue
from pdgp.dialogue.registry import REGISTERED
from pdgp.support.errors import InputError

_installed = b""


def _registries() -> tuple[dict[str, Any], ...]:
    return catalogue.CATALOGUE, STRATEGIES, REGISTERED


def registrations() -> bytes:
    """Every registry, with users' functions by value, so that their files need not be there."""
    try:
        return bytes(cloudpickle.dumps(_registries()))
    except (pickle.PicklingError, TypeError) as error:
        cause = f"something that was registered cannot be sent to a worker: {error}"
        raise InputError(cause, "keep open files, locks and the like out of its globals") from None


def install(registered: bytes) -> None:
    """Make this process's registries the same as those of the one that gave `registrations`."""
    global _installed
    if registered != _installed:
        for registry, wanted in zip(_registries(), pickle.loads(registered), strict=True):
            registry.update(wanted)
            for name in registry.keys() - wanted.keys():  # Left by another client of a cluster.
                del registry[name]
        _installed = registered
