"""Checking, hearing and auditing, from the files and names that users give."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pdgp.dialogue.checking import Check, check_moves
from pdgp.dialogue.protocol import AnyProtocol
from pdgp.dialogue.registry import protocol
from pdgp.dialogue.transcripts import Transcript, as_transcript
from pdgp.scenario.reader import GivenScenario, as_scenario
from pdgp.support.files import Location

if TYPE_CHECKING:
    from pdgp.dialogue.audit.desiderata import Audit
    from pdgp.dialogue.audit.state_space import Progress
    from pdgp.protocols.pdgp.hearing.verdicts import Hearing


def check_transcript(
    transcript: Transcript | Location,
    scenario: GivenScenario | None = None,
    *,
    at: int | None = None,
) -> Check:
    """Referee every move, or those up to line `at`. With a scenario, check their content too."""
    transcript = as_transcript(transcript)
    return check_moves(transcript, as_scenario(scenario) if scenario else None, at=at)


def hear(
    transcript: Transcript | Location,
    scenario: GivenScenario | None = None,
    *,
    at: int | None = None,
    dialogue: str | None = None,
) -> Hearing:
    """The arguments made up to line `at` in a legal transcript's first dialogue, or that named.

    A bare plan name stands for the scenario's full proposal. With no scenario, the agents and
    values are those that the transcript mentions, and nobody's order is known.
    """
    from pdgp.protocols.pdgp.hearing.verdicts import hearing_of

    known = as_scenario(scenario) if scenario else None
    return hearing_of(as_transcript(transcript), known, at=at, dialogue=dialogue)


def audit(which: AnyProtocol | str, *, progress: Progress | None = None, **bounds: int) -> Audit:
    """Explore every state within bounds on `agents`, `plans`, `questions`, `actions` and `points`.

    >>> found = audit("pdgp", plans=1, actions=0).checks
    >>> found["terminates"].holds, found["all_locutions_reachable"].holds
    (True, False)
    """
    from pdgp.dialogue.audit.desiderata import audit_protocol

    chosen = protocol(which) if isinstance(which, str) else which
    defaults = chosen.bounds(bounds.get("agents", 2))
    return audit_protocol(chosen, defaults._replace(**bounds), progress)
