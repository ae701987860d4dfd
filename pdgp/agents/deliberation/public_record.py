"""The public record of a deliberation."""

from __future__ import annotations

from msgspec.structs import replace

from pdgp.agents.runner import PublicRecord
from pdgp.protocols.deliberation.moves import Speech, SpeechAct
from pdgp.protocols.deliberation.state import Deliberation


class DeliberationRecord(PublicRecord[Deliberation, Speech]):
    """A deliberation's public record. Every proposal and reply in it has an id."""

    def play(self, move: Speech) -> None:
        in_tree = move.locution is SpeechAct.PROPOSE or move.target
        super().play(replace(move, id=self.state.next_id) if in_tree and not move.id else move)

    def speaking_order(self) -> list[str]:
        return [] if self.state.finished else [self.state.speaker]

    def pass_move(self, agent: str) -> Speech:
        return Speech(SpeechAct.SKIP, agent)
