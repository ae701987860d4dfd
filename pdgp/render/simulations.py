"""A simulated dialogue as a story, and as JSON."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from pdgp.agents.pdgp.simulation import Simulation
from pdgp.dialogue.protocol import AnyProtocol
from pdgp.protocols.pdgp.moves import Locution
from pdgp.render.verdicts import dropped_text
from pdgp.support.wording import Lines, counted

if TYPE_CHECKING:
    from pdgp.agents.deliberation.simulation import DeliberationResult
    from pdgp.experiments.journey import JourneyRun

L = Locution


def story_line(protocol: AnyProtocol, move: Any) -> str | None:
    """What is said about a proposal is indented under it."""
    flush_left = move.locution.replace("-", "_") in (
        L.PROPOSE,
        L.PREFER,
        L.PREFER_EQUAL,
        L.AGREE,
        L.INQUIRE,
    )
    return (text := protocol.narrate(move)) and ("" if flush_left else "  ") + text


def ending_text(simulation: Simulation | DeliberationResult) -> str:
    ending = f"Agreed: {simulation.agreed}" if simulation.agreed else "No agreement"
    offers = counted(len(simulation.proposals), "proposal")
    return f"{ending}, after {offers} and {counted(simulation.questions, 'question')}."


def simulation_text(simulation: Simulation | DeliberationResult) -> str:
    protocol = simulation.transcript.protocol
    lines = filter(None, (story_line(protocol, move) for move in simulation.moves))
    dropped = simulation.dropped if isinstance(simulation, Simulation) else {}
    notes = (dropped_text(plan, values) for plan, values in dropped.items())
    return Lines(Lines.of([*lines, "", *notes, ending_text(simulation)]).strip())


def move_records(simulation: Simulation | DeliberationResult) -> Iterator[dict[str, object]]:
    protocol = simulation.transcript.protocol
    for number, move in enumerate(simulation.transcript.moves, 1):
        yield {
            "number": number,
            "speaker": move.speaker,
            "locution": str(move.locution),
            "move": str(move),
            "sentence": protocol.narrate(move),
        }


def simulation_json(simulation: Simulation | DeliberationResult | JourneyRun) -> dict[str, object]:
    offers = [offer._asdict() for offer in simulation.proposals]
    return {"proposals": offers, "questions": simulation.questions, "agreed": simulation.agreed}
