"""The audit: each desideratum and guideline, with what was decided and what is only stated."""

from __future__ import annotations

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pdgp.dialogue.audit import checks
from pdgp.dialogue.audit.commitments import Retractions
from pdgp.dialogue.audit.state_space import Progress, StateSpace
from pdgp.dialogue.protocol import AnyProtocol, Bounds
from pdgp.dialogue.transcripts import Transcript
from pdgp.support import limits
from pdgp.support.display import Displayable
from pdgp.support.errors import InputError

_CRITERIA = {
    # Its number in the paper: its name, then the checks that bear on it.
    "1": ["Stated dialogue purpose"],
    "2": ["Diversity of individual purposes"],
    "3": ["Inclusiveness", "everyone_can_speak"],
    "4": ["Transparency"],
    "5": ["Fairness", "agents_treated_alike"],
    "6": ["Clarity of argumentation theory"],
    "7": ["Separation of syntax and semantics"],
    "8": ["Rule-consistency", "deadlock_free", "terminates"],
    "9": ["Encouragement of resolution", "agreement_reachable"],
    "10": ["Discouragement of disruption", "repetition_barred"],
    "11": ["Enablement of self-transformation", "commitments_retractable"],
    "12": ["System simplicity", "all_locutions_reachable"],
    "13": ["Computational simplicity"],
    "G1": ["An explicit theory of argument"],
    "G2": ["Reasons stated at the start"],
    "G3.1": ["Entering"],
    "G3.2": ["Asking for information"],
    "G3.3": ["Giving information"],
    "G3.4": ["Asking for reasons"],
    "G3.5": ["Giving reasons"],
    "G3.6": ["Challenging"],
    "G3.7": ["Defending"],
    "G3.8": ["Retracting", "commitments_retractable"],
    "G3.9": ["Tentative proposals"],
    "G3.10": ["Degrees of belief"],
    "G3.11": ["Preferences"],
    "G3.12": ["Withdrawing", "free_to_leave"],
    "G4": ["Observable syntax"],
    "G5": ["No disruption", "repetition_barred", "terminates"],
    "G6": ["A stated end", "terminates"],
    "G7": ["Stated roles"],
}


class CheckResult(NamedTuple):
    """The result of one check, over every state within the bounds."""

    claim: str
    holds: bool
    message: str = ""
    counterexample: Transcript | None = None


class Desideratum(NamedTuple):
    """A desideratum or guideline, with the names of the checks that bear on it."""

    name: str
    checks: Sequence[str]
    statement: str | None
    """What the protocol's author says. Nothing has checked it."""


@dataclass(frozen=True, repr=False)
class Audit(Displayable):
    """What a search of a protocol's states decided, and what its author only states."""

    protocol: str
    bounds: Bounds
    states: int
    transitions: int
    checks: Mapping[str, CheckResult]
    criteria: Mapping[str, Desideratum]
    """The desiderata `1` to `13`, then the guidelines `G1` to `G7`."""

    @property
    def holds(self) -> bool:
        return all(result.holds for result in self.checks.values())


def audit_protocol(
    protocol: AnyProtocol, bounds: Bounds, progress: Progress | None = None
) -> Audit:
    """Explore a protocol's states within the bounds, and run every check on them."""
    if not 2 <= bounds.agents <= limits.AUDITED_AGENTS or min(each or 0 for each in bounds) < 0:
        cause = f"an audit takes 2 to {limits.AUDITED_AGENTS} agents, and no negative bound"
        raise InputError(cause)
    space = StateSpace(protocol, bounds)
    retractions = Retractions(space)
    space.explore(retractions.watch, progress)
    results = {}
    for check in (
        checks.deadlock_free,
        checks.terminates,
        checks.agreement_reachable,
        checks.all_locutions_reachable,
        checks.agents_treated_alike,
        checks.everyone_can_speak,
        checks.repetition_barred,
        retractions.commitments_retractable,
        checks.free_to_leave,
    ):
        claim, found = inspect.getdoc(check) or "", check(space)
        results[check.__name__] = CheckResult(claim, not found, *(found or ()))
    criteria = {
        number: Desideratum(name, decided, protocol.statements.get(number))
        for number, (name, *decided) in _CRITERIA.items()
    }
    transitions = sum(map(len, space.edges))
    return Audit(protocol.name, bounds, len(space.states), transitions, results, criteria)
