"""Recovering from a faulty move in a negotiation's transcript."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from pdgp.dialogue.acts import Act
from pdgp.dialogue.protocol import Reader
from pdgp.protocols.negotiation.rules import NEGOTIATION
from pdgp.protocols.negotiation.state import NegotiationState


class NegotiationReader(Reader[NegotiationState, Act]):
    def readings(self, states: Sequence[NegotiationState], move: Act) -> Iterator[NegotiationState]:
        """Suppose that the passes before a move out of turn were left out, or else ignore it."""
        for state in states:
            if (pair := (move.speaker, move.terms[0].name)) in state.pairs:
                moved = replace(state, turn=state.pairs.index(pair))
                if following := NEGOTIATION.after(moved, move):
                    yield following
            yield state
