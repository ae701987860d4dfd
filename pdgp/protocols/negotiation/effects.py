"""What each of negotiation's moves does, once its preconditions hold."""

from __future__ import annotations

from typing import Any

from msgspec.structs import replace

from pdgp.dialogue.acts import Act
from pdgp.protocols.negotiation.moves import MoveContent
from pdgp.protocols.negotiation.state import NegotiationState


def on_record(state: NegotiationState, move: Act | None = None, **changes: Any) -> NegotiationState:
    """The state after any move but a pass. If `move` is given, it may not be said again."""
    return replace(state, passes=0, said=state.said.insert(move) if move else state.said, **changes)


def demand(state: NegotiationState, move: Act) -> NegotiationState:
    demands = state.demands.insert(state.pair, False)
    return on_record(state, move, demands=demands, offers=state.offers.discard(state.back))


def offer(state: NegotiationState, move: Act) -> NegotiationState:
    offers = state.offers.insert(state.pair, MoveContent(move).deal)
    return on_record(state, move, demands=state.demands.insert(state.back, True), offers=offers)


def plan_threat(state: NegotiationState, move: Act) -> NegotiationState:
    own = move.terms[1].name == state.pair[1]
    return on_record(state, move, offers=state.offers.discard(state.back) if own else state.offers)


def agent_threat(state: NegotiationState, move: Act) -> NegotiationState:
    threats = state.threats.insert(state.pair, MoveContent(move).threat)
    return on_record(state, move, threats=threats)


def challenge(state: NegotiationState, move: Act) -> NegotiationState:
    return on_record(state, demands=state.demands.insert(state.back, True))


def accept(state: NegotiationState, move: Act) -> NegotiationState:
    deals = state.deals.insert(state.back, state.offers[state.back])
    return on_record(state, offers=state.offers.remove(state.back), deals=deals)


def withdraw(state: NegotiationState, move: Act) -> NegotiationState:
    if move.terms[1].name == "offer":
        return on_record(state, offers=state.offers.remove(state.pair))
    return on_record(state, threats=state.threats.remove(state.pair))


def pass_turn(state: NegotiationState, move: Act) -> NegotiationState:
    return replace(state, turn=(state.turn + 1) % len(state.pairs), passes=state.passes + 1)
