"""The protocols by name, and the jobs that begin by looking one up."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pdgp.critique.scenario_file import GivenScenario, as_scenario
from pdgp.dialogue.checking import Check, check_moves
from pdgp.dialogue.protocol import Protocol
from pdgp.dialogue.transcripts import Transcript, transcript_in
from pdgp.errors import unknown
from pdgp.files import Location, Source, read_source
from pdgp.kinds import Kind, mistaken

if TYPE_CHECKING:
    from pdgp.dialogue.audit.desiderata import Audit
    from pdgp.dialogue.audit.space import Progress
    from pdgp.dialogue.hearings import Hearing

_SHIPPED = {
    # Each is imported when it is first asked for.
    "pdgp": ("dialogue.game", "PDGP_GAME"),
    "deliberation": ("dialogue.deliberation.game", "DELIBERATION_GAME"),
    "negotiation": ("negotiation.game", "NEGOTIATION_GAME"),
    "pdgp-as-printed": ("dialogue.as_printed", "AS_PRINTED"),
}
REGISTERED: dict[str, Protocol[Any, Any, Any]] = {}


def protocol(name: str) -> Protocol[Any, Any, Any]:
    """A shipped or registered protocol."""
    if (key := name.lower()) in REGISTERED:
        return REGISTERED[key]
    if key not in _SHIPPED:
        raise unknown("protocol", name, [*_SHIPPED, *REGISTERED])
    module, attribute = _SHIPPED[key]
    found: Protocol[Any, Any, Any] = getattr(import_module(f"pdgp.{module}"), attribute)
    return found


def register_protocol(own: Protocol[Any, Any, Any]) -> None:
    """Let transcripts, the server and the audit name a protocol of your own."""
    REGISTERED[own.name.lower()] = own


def read_transcript(location: Location) -> Transcript:
    """Read moves in any notation of the header's protocol. Syntax errors are kept as entries."""
    transcript = parse_transcript(read_source(location))
    if not any(transcript.readable()) and (error := mistaken(Kind.TRANSCRIPT, location)):
        raise error
    return transcript


def parse_transcript(source: Source | str) -> Transcript:
    """A transcript from text. See `read_transcript`."""
    return transcript_in(Source.of(source), protocol)


def as_transcript(given: Transcript | Location) -> Transcript:
    return given if isinstance(given, Transcript) else read_transcript(given)


def check_transcript(
    transcript: Transcript | Location,
    scenario: GivenScenario | None = None,
    *,
    at: int | None = None,
) -> Check:
    """Referee every move, or those up to line `at`. With a scenario, check their content too."""
    return check_moves(
        as_transcript(transcript), as_scenario(scenario) if scenario else None, at=at
    )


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
    from pdgp.dialogue.hearings import hearing_of

    known = as_scenario(scenario) if scenario else None
    return hearing_of(as_transcript(transcript), known, at=at, dialogue=dialogue)


def audit(
    which: Protocol[Any, Any, Any] | str, *, progress: Progress | None = None, **bounds: int
) -> Audit:
    """Explore every state within bounds on `agents`, `plans`, `questions`, `actions` and `points`.

    >>> found = audit("pdgp", plans=1, actions=0).checks
    >>> found["terminates"].holds, found["all_locutions_reachable"].holds
    (True, False)
    """
    from pdgp.dialogue.audit.desiderata import audit_protocol

    chosen = protocol(which) if isinstance(which, str) else which
    return audit_protocol(
        chosen, chosen.bounds(bounds.get("agents", 2))._replace(**bounds), progress
    )
