"""From the text of a negotiation move to an `Act`."""

from __future__ import annotations

from pdgp.dialogue.acts import Act, parse_act
from pdgp.protocols.negotiation.narration import narrated
from pdgp.protocols.negotiation.rules import NEGOTIATION


def parse_move(text: str) -> Act:
    move = parse_act(text, NEGOTIATION.rules)
    narrated(move)  # It reads every part, so a malformed one is a syntax error here and not later.
    return move
