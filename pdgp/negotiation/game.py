"""Negotiation as a whole: its table with its header, its outcome and its author's statements."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import permutations

from msgspec.structs import replace

from pdgp.abstract import Audience
from pdgp.critique.scenario import Scenario
from pdgp.dialogue.acts import Act, parse_act
from pdgp.dialogue.protocol import Bounds, Header, Protocol, Reader
from pdgp.errors import InputError, unknown
from pdgp.negotiation.language import text
from pdgp.negotiation.rules import NEGOTIATION, Table, Topics
from pdgp.negotiation.speech import Deal, Say, Speech, steps_of
from pdgp.wording import counted, listed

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
    return deal._asdict() | {
        "gives": list(map(str, deal.gives)),
        "takes": list(map(str, deal.takes)),
    }


class _Reader(Reader[Table, Act]):
    def readings(self, states: Sequence[Table], move: Act) -> Iterator[Table]:
        """Some passes may be missing."""
        for table in states:
            if (pair := (move.speaker, move.terms[0].name)) in table.pairs:
                moved = replace(table, turn=table.pairs.index(pair))
                yield from filter(None, [NEGOTIATION.after(moved, move)])
            yield table


class NegotiationGame(Protocol[Table, Act, Topics]):
    name = "negotiation"
    referee = NEGOTIATION
    complete_forms = True
    settings: Mapping[str, str] = {"hierarchy": ""}
    recurring = (Say.PASS, Say.WITHDRAW, Say.CHALLENGE)
    statements: Mapping[str, str] = _STATEMENTS

    def start(self, header: Header) -> Table:
        if not header.agents:
            raise InputError(
                "a negotiation needs its agents", "expected a line such as agents: a, b"
            )
        order = Audience.parse(header.settings.get("hierarchy", ""))
        for name in set(order.values) - set(header.agents):
            raise unknown("agent", name, header.agents)
        return Table.of(
            header.agents, frozenset(p for p in permutations(header.agents, 2) if order.prefers(*p))
        )

    def finished(self, state: Table) -> bool:
        return state.finished

    def agreed(self, state: Table) -> str | None:
        return counted(len(state.deals), "deal") if state.finished and state.deals else None

    def commitments(self, state: Table) -> dict[str, list[str]]:
        held: dict[str, list[str]] = {agent: [] for agent, _ in state.pairs}
        for pair in state.pairs:
            if deal := state.offers.get(pair) or state.deals.get(pair):
                held[pair[0]].append(str(deal))
                held[pair[1]] += [str(deal)] * (pair in state.deals)
            if threat := state.threats.get(pair):
                held[pair[0]].append(
                    f"{text(threat[1].action.call)} if {pair[1]} allows {text(threat[0])}"
                )
        return held

    def details(self, state: Table) -> dict[str, object]:
        return {
            "turn": None if state.finished else state.pair,
            "agreements": [
                deal_json(state.deals[pair]) for pair in state.pairs if pair in state.deals
            ],
            "offers": [
                deal_json(state.offers[pair]) for pair in state.pairs if pair in state.offers
            ],
        }

    def summary(self, state: Table) -> list[str]:
        return [] if state.finished else ["it is {}'s turn to speak to {}".format(*state.pair)]

    def parse(self, text: str) -> list[Act]:
        """Whatever the rules or the narration will read is read now, so that faults are syntax
        errors.
        """
        move = parse_act(text, self.referee.rules)
        self.narrate(move)
        return [move]

    def narrate(self, move: Act) -> str | None:
        speech = Speech(move)
        speaker, hearer, parts = speech.speaker, speech.hearer, speech.parts
        told = listed((each.removesuffix(".") for each in speech.told), most=3) or "nothing new"
        match Say(move.locution):
            case Say.DEMAND:
                return f"{speaker} demands of {hearer}: {parts['goal'].name}."
            case Say.OFFER:
                return f"{speaker} offers: {speech.deal}."
            case Say.PLAN_THREAT:
                return (
                    f"{speaker} tells {hearer} that {parts['seller']}'s "
                    f"offer would fail, given {told}."
                )
            case Say.AGENT_THREAT:
                condition, step = speech.threat
                return (
                    f"{speaker} threatens {hearer} with {text(step.action.call)}, "
                    f"should {text(condition)} come about."
                )
            case Say.PERSUASION:
                rival, steps = parts["seller"].name, listed(map(str, steps_of(parts["gives"], "")))
                option = "it can manage alone" if rival == speaker else f"{rival} offers {steps}"
                return (
                    f"{speaker} tells {hearer} that {option}, "
                    f"so it must ask less than {speech.price}."
                )
            case Say.CHALLENGE:
                return f"{speaker} challenges {hearer}: the demand cannot be met, given {told}."
            case Say.ACCEPT:
                return f"{speaker} accepts {hearer}'s offer."
            case Say.WITHDRAW:
                return f"{speaker} withdraws its {parts['what']} to {hearer}."
        return None

    def reader(self, moves: Iterable[Act], scenario: Scenario | None) -> Reader[Table, Act]:
        return _Reader()

    def bounds(self, agents: int) -> Bounds:
        return Bounds(agents, plans=1, questions=0, actions=2, points=5 if agents == 2 else 3)

    def within(self, state: Table, bounds: Bounds) -> bool:
        """Points are demands, offers, threats and persuasions."""
        return bounds.points is None or len(state.said) <= bounds.points

    def menu(self, bounds: Bounds) -> Topics:
        """Plans are goals to demand, and actions are prices to ask."""
        return Topics(
            tuple(f"goal{n + 1}" for n in range(bounds.plans)), tuple(range(max(1, bounds.actions)))
        )

    def may_agree(self, state: Table, bounds: Bounds) -> bool:
        """While an offer stands, and its buyer has a turn to come."""
        return bool(state.offers) and not state.quiet


NEGOTIATION_GAME = NegotiationGame()
