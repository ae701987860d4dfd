"""A dialogue's moves, sorted by proposal into attacks and their replies."""

from __future__ import annotations

from dataclasses import dataclass, field

from pdgp.dialogue.moves import Locution, Move
from pdgp.dialogue.state import Dialogue, Slot, slot

L = Locution


@dataclass
class Exchange:
    """An attack, and what became of it."""

    line: int
    attack: Move
    action: Slot | None
    reply: Move | None = None
    conceded: bool = False
    """Whether its speaker went on to accept what it attacked."""


@dataclass
class Thread:
    """All that was said about one proposal."""

    line: int
    proposal: Move
    exchanges: list[Exchange] = field(default_factory=list)


def note(threads: list[Thread], line: int, move: Move, before: Dialogue, after: Dialogue) -> None:
    """Add a legal move to the threads."""
    pending = before.proposal and before.proposal.attack
    if move.locution is L.PROPOSE:
        threads.append(Thread(line, move))
    elif move.locution in (L.QUESTION, L.CHALLENGE) and after.open.attack:
        threads[-1].exchanges.append(Exchange(line, move, after.open.attack.action))
    elif move.locution is L.REJECT and move.evidence:
        threads[-1].exchanges.append(Exchange(line, move, None))
    elif pending and move.locution in (L.ASSERT, L.JUSTIFY, L.CONCEDE, L.PROPOSE_CHANGE):
        threads[-1].exchanges[-1].reply = move
    elif move.locution in (L.ACCEPT, L.ACCEPT_ACTION):
        for exchange in threads[-1].exchanges:
            covered = not move.action or exchange.action == slot(move.action)
            exchange.conceded |= covered and exchange.attack.speaker == move.speaker
