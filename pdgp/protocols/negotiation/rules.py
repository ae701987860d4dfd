"""Negotiation as a table of rules. Each ordered pair of agents has a turn, in rotation."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from pdgp.dialogue.acts import Act
from pdgp.dialogue.referee import Referee, Rule
from pdgp.dialogue.terms import Term
from pdgp.protocols.negotiation import conditions as c, effects
from pdgp.protocols.negotiation.moves import Deal, Performative, act, offer, step_term
from pdgp.protocols.negotiation.state import NegotiationState
from pdgp.tdelp.language import ScheduledAction, TemporalAction


class Topics(NamedTuple):
    """What agents may choose from, where the protocol leaves the choice to them."""

    goals: tuple[str, ...] = ("GOAL",)
    prices: tuple[int, ...] = (0,)


def _forms(state: NegotiationState, move: Act, topics: Topics) -> Iterator[Act]:
    (speaker, hearer), locution = state.pair, Performative(move.locution)
    step = ScheduledAction(TemporalAction(("ACTION",), speaker), 0)
    sellers = dict.fromkeys(one for one, _ in state.pairs)
    if speaker != move.speaker:
        return
    if locution is Performative.OFFER:
        yield from (offer(Deal(speaker, hearer, price, (step,), ())) for price in topics.prices)
        return
    contents: dict[Performative, list[tuple[object, ...]]] = {
        Performative.DEMAND: [(goal,) for goal in topics.goals],
        Performative.PLAN_THREAT: [(seller,) for seller in sellers],
        Performative.AGENT_THREAT: [("CONDITION", step_term(step))],
        Performative.PERSUASION: [(topics.prices[0], seller, Term("gives")) for seller in sellers],
        Performative.WITHDRAW: [("offer",), ("threat",)],
    }
    for content in contents.get(locution, [()]):
        yield act(locution, speaker, hearer, *content)


_ROWS = {
    Performative.DEMAND: ((c.not_said_before,), effects.demand),
    Performative.OFFER: ((c.demanded, c.no_deal, c.not_said_before, c.improves), effects.offer),
    Performative.PLAN_THREAT: ((c.concerns_an_offer, c.not_said_before), effects.plan_threat),
    Performative.AGENT_THREAT: ((c.not_upwards, c.not_said_before), effects.agent_threat),
    Performative.PERSUASION: ((c.offered, c.rivalled, c.not_said_before), effects.on_record),
    Performative.CHALLENGE: ((c.unanswered,), effects.challenge),
    Performative.ACCEPT: ((c.offered,), effects.accept),
    Performative.WITHDRAW: ((c.standing,), effects.withdraw),
    Performative.PASS: ((c.obeyed,), effects.pass_turn),
}
_RULES = [
    Rule(locution, locution, (c.in_turn, *requires), effect, forms=_forms)
    for locution, (requires, effect) in _ROWS.items()
]
NEGOTIATION: Referee[NegotiationState, Act, Topics] = Referee(_RULES, Act.blank, Topics())
