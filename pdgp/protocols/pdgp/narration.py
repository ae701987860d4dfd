"""PDGP's moves as sentences."""

from __future__ import annotations

from collections.abc import Sequence

from pdgp.critique.questions.catalogue import question
from pdgp.dialogue.terms import Term
from pdgp.protocols.pdgp.content.views import claimed, each_of, in_words, parts_of
from pdgp.protocols.pdgp.moves import Locution, Move
from pdgp.support.wording import listed

L = Locution
_SENTENCES = {
    L.CONCEDE: "concedes the point",
    L.ACCEPT: "accepts {move.plan}",
    L.REJECT: "rejects {move.plan}",
    L.RETRACT: "withdraws {move.plan}",
    L.PROPOSE_CHANGE: "asks to move on to {move.stage}",
    L.REJECT_CHANGE: "declines",
    L.PROPOSE_ACTION: "offers the step {move.action}",
    L.REJECT_ACTION: "rejects that step",
    L.RETRACT_ACTION: "withdraws that step",
    L.PREFER: "prefers {move.plan} to {move.other}",
    L.PREFER_EQUAL: "likes {move.plan} and {move.other} equally",
    L.AGREE: "agrees on {move.plan}",
}


def _claims(claims: Sequence[Term]) -> str:
    by_sign = {sign: claimed(claims, sign) for sign in ("promotes", "demotes")}
    return listed(f"{sign} {listed(values)}" for sign, values in by_sign.items() if values)


def _some(views: Sequence[Term]) -> str:
    return listed(map(in_words, views), most=3)


def narrated(move: Move) -> str | None:
    """A move as a sentence, or None for a formality."""
    if move.locution is L.PROPOSE:
        case = _claims(move.section("values"))
        return f"{move.speaker} proposes {move.plan}{f', which {case}' if case else ''}."
    if move.locution is L.RESTATE and move.element:
        case = _claims(move.element.arguments) or "affects no value"
        return f"{move.speaker} now says that {move.plan} {case}."
    if move.locution is L.INQUIRE:
        return f"{move.speaker} asks for any evidence on {_some(each_of(move.element))}."
    if move.locution is L.TESTIFY:
        return f"{move.speaker} shows evidence for {_some(each_of(move.evidence))}."
    if move.locution in (L.ASSERT, L.JUSTIFY):
        return f"{move.speaker} answers with {_some(each_of(move.evidence))}."
    if move.locution in (L.QUESTION, L.CHALLENGE):
        element, views = parts_of(move.element)
        reason = f" It says: {move.evidence.name}." if move.evidence else ""
        if views and (move.evidence is None or each_of(move.evidence)[0] in views):
            believes = "believes in" if views[0].name == "as-expected" else "believes"
            backed = ", and has evidence" if move.evidence else ""
            reason = f" It {believes} {_some(views)}{backed}."
        wording = question(move.question).wording
        return f"{move.speaker} asks of {element}: {wording} ({move.question}){reason}"
    sentence = _SENTENCES.get(move.locution)
    return sentence and f"{move.speaker} {sentence.format(move=move)}."
