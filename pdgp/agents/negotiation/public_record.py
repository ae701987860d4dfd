"""The public record of a negotiation."""

from __future__ import annotations

from pdgp.agents.runner import PublicRecord
from pdgp.dialogue.acts import Act
from pdgp.dialogue.protocol import Header
from pdgp.protocols.negotiation.moves import Performative, act
from pdgp.protocols.negotiation.state import NegotiationState


class NegotiationRecord(PublicRecord[NegotiationState, Act]):
    """A negotiation's public record. `state.pair` is the next speaker and its hearer."""

    def __init__(self, header: Header) -> None:
        super().__init__(header)
        self.told: dict[str, list[tuple[Act, NegotiationState]]] = {a: [] for a in header.agents}
        """The moves addressed to each agent, each with the state that it led to."""

    def add(self, move: Act, after: NegotiationState) -> None:
        self.told[self.state.pair[1]].append((move, after))
        super().add(move, after)

    def speaking_order(self) -> list[str]:
        return [] if self.state.finished else [self.state.pair[0]]

    def pass_move(self, agent: str) -> Act:
        return act(Performative.PASS, *self.state.pair)
