"""A deliberation's moves as sentences."""

from __future__ import annotations

from pdgp.protocols.deliberation.moves import Speech, SpeechAct, formula_text
from pdgp.support.wording import listed

A = SpeechAct
_SENTENCES = {
    A.PROPOSE: "proposes {option}",
    A.WHY_PROPOSE: "asks why {option}",
    A.DROP_PROPOSE: "gives up {option}",
    A.REJECT: "rejects {option}",
    A.WHY_REJECT: "asks why not {option}",
    A.DROP_REJECT: "no longer rejects {option}",
    A.ARGUE: "argues {claim}, as {premises}",
    A.WHY: "asks why {claim}",
    A.CONCEDE: "concedes {claim}",
    A.RETRACT: "retracts {claim}",
    A.PREFER: "prefers {option} to {other}",
    A.PREFER_EQUAL: "likes {option} and {other} equally",
}


def narrated(move: Speech) -> str | None:
    if move.locution not in _SENTENCES:
        return None
    said = _SENTENCES[move.locution].format(
        option=move.option,
        other=move.other,
        claim=move.claim and formula_text(move.claim),
        premises=listed(map(formula_text, move.premises), most=20) or "is plain",
    )
    return f"{move.speaker} {said}."
