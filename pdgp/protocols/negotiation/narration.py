"""A negotiation's moves as sentences."""

from __future__ import annotations

from pdgp.dialogue.acts import Act
from pdgp.protocols.negotiation.moves import MoveContent, Performative, steps_of
from pdgp.support.wording import listed
from pdgp.tdelp.language import text


def narrated(move: Act) -> str | None:
    content = MoveContent(move)
    speaker, hearer, parts = content.speaker, content.hearer, content.parts
    told = listed((each.removesuffix(".") for each in content.told), most=3) or "nothing new"
    match Performative(move.locution):
        case Performative.DEMAND:
            return f"{speaker} demands of {hearer}: {parts['goal'].name}."
        case Performative.OFFER:
            return f"{speaker} offers: {content.deal}."
        case Performative.PLAN_THREAT:
            seller = parts["seller"]
            return f"{speaker} tells {hearer} that {seller}'s offer would fail, given {told}."
        case Performative.AGENT_THREAT:
            condition, step = content.threat
            call = text(step.action.call)
            return f"{speaker} threatens {hearer} with {call}, should {text(condition)} come about."
        case Performative.PERSUASION:
            rival, steps = parts["seller"].name, listed(map(str, steps_of(parts["gives"], "")))
            option = "it can manage alone" if rival == speaker else f"{rival} offers {steps}"
            price = content.price
            return f"{speaker} tells {hearer} that {option}, so it must ask less than {price}."
        case Performative.CHALLENGE:
            return f"{speaker} challenges {hearer}: the demand cannot be met, given {told}."
        case Performative.ACCEPT:
            return f"{speaker} accepts {hearer}'s offer."
        case Performative.WITHDRAW:
            return f"{speaker} withdraws its {parts['what']} to {hearer}."
    return None
