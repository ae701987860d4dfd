"""Negotiation as a whole: its table with its header, its outcome and its author's statements."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import permutations

from pdgp.abstract import Audience
from pdgp.dialogue.acts import Act
from pdgp.dialogue.protocol import Bounds, Header, Protocol, Reader
from pdgp.protocols.negotiation.moves import Deal, Performative
from pdgp.protocols.negotiation.narration import narrated
from pdgp.protocols.negotiation.reader import NegotiationReader
from pdgp.protocols.negotiation.rules import NEGOTIATION, Topics
from pdgp.protocols.negotiation.state import NegotiationState
from pdgp.protocols.negotiation.syntax import parse_move
from pdgp.scenario.model import Scenario
from pdgp.support.errors import InputError, unknown
from pdgp.support.wording import counted
from pdgp.tdelp.language import text

_STATEMENTS = {
    "1": "The purpose is to trade services, so that each agent can reach its own goal.",
    "2": "Every agent has its own goals and costs.",
    "3": "Any number of agents take part, all named before the first move.",
    "4": "The rules are one public table. An accepted offer binds both sides to act.",
    "5": "The header states any hierarchy. A subordinate must answer, and may not threaten.",
    "6": "Plans and their threats are arguments in t-DeLP.",
    "7": "The referee reads who says what to whom. What it means is left to the agents.",
    "11": "A hearer takes in what it is told. Offers and threats can be withdrawn; deals cannot.",
    "12": "There are six speech acts, and three moves that close things.",
    "13": "Refereeing is cheap. An agent plans afresh after each piece of news.",
    "G1": "t-DeLP.",
    "G2": "A demand states its speaker's goal.",
    "G3.1": "Not met: the header names the agents.",
    "G3.2": "demand.",
    "G3.3": "offer, plan_threat, challenge.",
    "G3.4": "Not met: reasons are volunteered, and cannot be asked for.",
    "G3.5": "plan_threat, challenge, persuasion.",
    "G3.6": "plan_threat, challenge.",
    "G3.7": "offer.",
    "G3.8": "withdraw.",
    "G3.9": "offer.",
    "G3.10": "Not met: claims have no degrees.",
    "G3.11": "persuasion.",
    "G4": "The referee sees only moves.",
    "G6": "Two rounds of passes end it.",
    "G7": "The header states any hierarchy.",
}


def deal_json(deal: Deal) -> dict[str, object]:
    gives, takes = list(map(str, deal.gives)), list(map(str, deal.takes))
    return deal._asdict() | {"gives": gives, "takes": takes}


class NegotiationGame(Protocol[NegotiationState, Act, Topics]):
    """The negotiation protocol, as the engine sees it."""

    name = "negotiation"
    referee = NEGOTIATION
    complete_forms = True
    settings: Mapping[str, str] = {"hierarchy": ""}
    recurring = (Performative.PASS, Performative.WITHDRAW, Performative.CHALLENGE)
    statements: Mapping[str, str] = _STATEMENTS

    def start(self, header: Header) -> NegotiationState:
        if not header.agents:
            hint = "expected a line such as agents: a, b"
            raise InputError("a negotiation needs its agents", hint)
        order = Audience.parse(header.settings.get("hierarchy", ""))
        for name in set(order.values) - set(header.agents):
            raise unknown("agent", name, header.agents)
        commands = frozenset(p for p in permutations(header.agents, 2) if order.prefers(*p))
        return NegotiationState.of(header.agents, commands)

    def finished(self, state: NegotiationState) -> bool:
        return state.finished

    def agreed(self, state: NegotiationState) -> str | None:
        return counted(len(state.deals), "deal") if state.finished and state.deals else None

    def commitments(self, state: NegotiationState) -> dict[str, list[str]]:
        held: dict[str, list[str]] = {agent: [] for agent, _ in state.pairs}
        for pair in state.pairs:
            speaker, hearer = pair
            if deal := state.offers.get(pair) or state.deals.get(pair):
                held[speaker].append(str(deal))
                if pair in state.deals:
                    held[hearer].append(str(deal))
            if threat := state.threats.get(pair):
                condition, action = text(threat[0]), text(threat[1].action.call)
                held[speaker].append(f"{action} if {hearer} allows {condition}")
        return held

    def details(self, state: NegotiationState) -> dict[str, object]:
        return {
            "turn": None if state.finished else state.pair,
            "agreements": [deal_json(state.deals[p]) for p in state.pairs if p in state.deals],
            "offers": [deal_json(state.offers[p]) for p in state.pairs if p in state.offers],
        }

    def summary(self, state: NegotiationState) -> list[str]:
        return [] if state.finished else ["it is {}'s turn to speak to {}".format(*state.pair)]

    def parse(self, text: str) -> list[Act]:
        return [parse_move(text)]

    def narrate(self, move: Act) -> str | None:
        return narrated(move)

    def reader(
        self, moves: Iterable[Act], scenario: Scenario | None
    ) -> Reader[NegotiationState, Act]:
        return NegotiationReader()

    def bounds(self, agents: int) -> Bounds:
        return Bounds(agents, plans=1, questions=0, actions=2, points=5 if agents == 2 else 3)

    def within(self, state: NegotiationState, bounds: Bounds) -> bool:
        """Whether a state is within the bounds.

        Points are demands, offers, threats and persuasions.
        """
        return bounds.points is None or len(state.said) <= bounds.points

    def menu(self, bounds: Bounds) -> Topics:
        """An audit's choices: `plans` counts the goals to demand, and `actions` the prices."""
        goals = tuple(f"goal{n + 1}" for n in range(bounds.plans))
        return Topics(goals, prices=tuple(range(max(1, bounds.actions))))

    def may_agree(self, state: NegotiationState, bounds: Bounds) -> bool:
        """Whether an offer stands, and its buyer has a turn to come."""
        return bool(state.offers) and not state.quiet


PROTOCOL = NegotiationGame()
