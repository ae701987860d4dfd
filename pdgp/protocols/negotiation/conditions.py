"""The preconditions of negotiation's rules. Each may assume those listed before it in its rule."""

from __future__ import annotations

from pdgp.dialogue.acts import Act
from pdgp.dialogue.referee import needs
from pdgp.protocols.negotiation.moves import MoveContent
from pdgp.protocols.negotiation.state import NegotiationState


@needs("it is the turn of this speaker and hearer", "turns")
def in_turn(state: NegotiationState, move: Act) -> str | None:
    if state.finished:
        return "the negotiation ended with two rounds of passes"
    if (move.speaker, move.terms[0].name) == state.pair:
        return None
    return "it is {}'s turn to speak to {}".format(*state.pair)


@needs("it has not been said before", "no-repeats")
def not_said_before(state: NegotiationState, move: Act) -> str | None:
    return f"{move.speaker} has said this already" if move in state.said else None


@needs("the hearer has made a demand of the speaker")
def demanded(state: NegotiationState, move: Act) -> str | None:
    if state.back in state.demands:
        return None
    return f"{state.pair[1]} has demanded nothing of {move.speaker}"


@needs("the hearer's demand awaits an answer")
def unanswered(state: NegotiationState, move: Act) -> str | None:
    awaits = state.demands.get(state.back) is False
    return None if awaits else f"no demand of {state.pair[1]}'s awaits an answer"


@needs("the speaker has not already sold to the hearer")
def no_deal(state: NegotiationState, move: Act) -> str | None:
    sold = state.pair in state.deals
    return f"{state.pair[1]} has already accepted an offer from {move.speaker}" if sold else None


@needs("if only its price differs from the standing offer's, that is lower", "concession")
def improves(state: NegotiationState, move: Act) -> str | None:
    new, old = MoveContent(move).deal, state.offers.get(state.pair)
    dearer = old and old._replace(price=new.price) == new and new.price >= old.price
    return f"the same is on offer for {old.price}" if old and dearer else None


@needs("the hearer's offer stands")
def offered(state: NegotiationState, move: Act) -> str | None:
    stands = state.back in state.offers
    return None if stands else f"{state.pair[1]} has no offer standing to {move.speaker}"


@needs(
    "the rival's offer stands, or the rival is the speaker; the price is no more than the hearer's"
)
def rivalled(state: NegotiationState, move: Act) -> str | None:
    content, (buyer, seller) = MoveContent(move), state.pair
    rival = content.parts["seller"].name
    if rival != buyer and (rival == seller or (rival, buyer) not in state.offers):
        return f"{rival} has no rival offer standing to {buyer}"
    dearer = content.price > state.offers[state.back].price
    return f"{seller} already asks less than {content.price}" if dearer else None


@needs("the seller's offer stands: the hearer's to the speaker, or another's to the hearer")
def concerns_an_offer(state: NegotiationState, move: Act) -> str | None:
    seller, (speaker, hearer) = move.terms[1].name, state.pair
    stands = seller != speaker and (seller, speaker if seller == hearer else hearer) in state.offers
    return None if stands else f"{seller} has no such offer standing"


@needs("the hearer does not command the speaker", "hierarchy")
def not_upwards(state: NegotiationState, move: Act) -> str | None:
    upwards = state.back in state.commands
    return f"{move.speaker} may not threaten {state.pair[1]}, who commands it" if upwards else None


@needs("a superior's demand has been answered", "hierarchy")
def obeyed(state: NegotiationState, move: Act) -> str | None:
    if state.back in state.commands and state.demands.get(state.back) is False:
        return f"{move.speaker} must answer {state.pair[1]} with an offer or a challenge"
    return None


@needs("the speaker has such an offer or threat standing")
def standing(state: NegotiationState, move: Act) -> str | None:
    what = move.terms[1].name
    if state.pair in {"offer": state.offers, "threat": state.threats}.get(what, ()):
        return None
    return f"{move.speaker} has no {what} standing to {state.pair[1]}"
