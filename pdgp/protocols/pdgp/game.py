"""PDGP as a whole: its table with its notations, its outcome and its author's statements."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from pdgp.critique.questions.catalogue import questions
from pdgp.dialogue.protocol import Bounds, Header, Protocol, Reader
from pdgp.dialogue.terms import Term
from pdgp.protocols.pdgp.abstraction import abstract_state
from pdgp.protocols.pdgp.moves import Locution, Move, Stage
from pdgp.protocols.pdgp.narration import narrated
from pdgp.protocols.pdgp.reader import PdgpReader
from pdgp.protocols.pdgp.rules import PDGP, Menu
from pdgp.protocols.pdgp.state import Dialogue
from pdgp.protocols.pdgp.syntax import format_move, parse_statement
from pdgp.scenario.model import Scenario
from pdgp.support.numbers import Time
from pdgp.support.wording import listed

L = Locution
_WORDS = "|".join(dict.fromkeys(each.word.replace("_", "[-_]?") for each in Locution))

_STATEMENTS = {
    "1": "The purpose is to agree on one joint plan.",
    "2": "Each agent proposes, accepts and ranks plans by its own beliefs and values.",
    "3": "Any agent may enter until the first proposal. Who is invited is settled outside it.",
    "4": "The rules are one public table, from which the manual is printed.",
    "5": "Roles come from proposing, and last only while that proposal is open.",
    "6": "Proposals instantiate an argument scheme, and attacks are its critical questions.",
    "7": "A grammar gives the syntax, and the rule table the semantics.",
    "11": "An open proposal or action is withdrawn by retract. Once a plan is accepted, ranked or "
    "agreed on, only leaving undoes it.",
    "12": "Each of the 25 locutions has one job.",
    "13": "The cost of refereeing a move does not grow with the dialogue.",
    "G1": "What is said compiles to a value-based framework.",
    "G2": "Not met: open_dialogue states no purpose, as it is always the same.",
    "G3.1": "open_dialogue, enter_dialogue.",
    "G3.2": "question, inquire.",
    "G3.3": "assert, testify, and a full proposal.",
    "G3.4": "question.",
    "G3.5": "justify.",
    "G3.6": "challenge.",
    "G3.7": "assert, justify.",
    "G3.8": "retract, concede, restate.",
    "G3.9": "propose: a plan binds nobody until all agree on it.",
    "G3.10": "Not met: evidence has no degrees.",
    "G3.11": "prefer, prefer_equal.",
    "G4": "The referee sees only moves.",
    "G6": "A dialogue closes when all have agreed, or fewer than two remain.",
    "G7": "The rule table names the role that each locution needs.",
}


class PdgpGame(Protocol[Dialogue, Move, Menu]):
    """The Planning Dialogue Game Protocol, as the engine sees it."""

    name = "pdgp"
    referee = PDGP
    notations = ("functional", "fipa", "json")
    begins = re.compile(rf"\s*(?:\{{|\(?\s*(?:{_WORDS})\s*(?:\(|:sender|$))", re.IGNORECASE)
    exits = (L.LEAVE,)
    complete_forms = True
    recurring = (
        *(L.ASSERT, L.JUSTIFY, L.CONCEDE, L.ACCEPT, L.ACCEPT_ACTION, L.REJECT_ACTION),
        *(L.PROPOSE_CHANGE, L.ACCEPT_CHANGE, L.REJECT_CHANGE),
        *(L.INQUIRE, L.TESTIFY, L.RESTATE),
    )
    statements: Mapping[str, str] = _STATEMENTS

    def start(self, header: Header) -> Dialogue:
        return Dialogue(header.dialogue)

    def finished(self, state: Dialogue) -> bool:
        return state.stage is Stage.CLOSING

    def agreed(self, state: Dialogue) -> str | None:
        return state.agreed

    def commitments(self, state: Dialogue) -> dict[str, list[str]]:
        return state.commitments()

    def role(self, state: Dialogue, agent: str) -> str | None:
        return state.role(agent)

    def details(self, state: Dialogue) -> dict[str, object]:
        return {
            "stage": state.stage,
            "roles": {agent: state.role(agent) for agent in sorted(state.present)},
            "proposals": _proposals(state),
            "open": state.proposal and state.proposal.plan,
            "open_questions": _open_questions(state),
            "selected": state.selected or None,
        }

    def summary(self, state: Dialogue) -> Iterator[str]:
        if proposals := _proposals(state):
            fates = (f"{plan} {fate}" for plan, fate in proposals.items())
            yield f"proposals: {listed(fates, most=20)}"
        yield from (f"open question: {move}" for move in _open_questions(state))

    def parse(self, text: str) -> list[Move]:
        return parse_statement(text)

    def format(self, move: Move, notation: str = "functional") -> str:
        return format_move(move, notation)

    def word(self, locution: str) -> str:
        return L(locution).word

    def narrate(self, move: Move) -> str | None:
        return narrated(move)

    def dialogue_of(self, move: Move) -> str:
        return move.dialogue

    def reader(self, moves: Iterable[Move], scenario: Scenario | None) -> Reader[Dialogue, Move]:
        return PdgpReader(moves, scenario)

    def bounds(self, agents: int) -> Bounds:
        return Bounds(agents, points=None if agents == 2 else 3)

    def within(self, state: Dialogue, bounds: Bounds) -> bool:
        """Whether a state is within the bounds. Points are attacks, actions and requests.

        Plans must be proposed in the order P1, P2, ..., as any other order only renames them. No
        rule reads one remark when it judges another, so one remark at a time stands for any.
        """
        if len(state.remarks) > 1:
            return False
        if not (proposal := state.proposal):
            return True
        points = len(proposal.said) + len(proposal.requests_made)
        in_order = int(proposal.plan[1:]) <= len(state.closed) + 1
        return in_order and (bounds.points is None or points <= bounds.points)

    def menu(self, bounds: Bounds) -> Menu:
        return Menu(
            plans=[f"P{n + 1}" for n in range(bounds.plans)],
            questions=[each.id for each in islice(questions(), bounds.questions)],
            elements=[Term("element")],
            evidence=[("", Term("evidence"))],
            actions=[Term(f"act{n + 1}", start=Time(0)) for n in range(bounds.actions)],
        )

    def essence(self, state: Dialogue) -> Dialogue:
        return abstract_state(state)

    def may_agree(self, state: Dialogue, bounds: Bounds) -> bool:
        """Whether it is not over, and some plan is accepted, open or yet to be proposed."""
        return not self.finished(state) and bool(state.accepted or len(state.closed) < bounds.plans)


def _open_questions(state: Dialogue) -> list[str]:
    return [str(state.proposal.attack.move)] if state.proposal and state.proposal.attack else []


def _proposals(state: Dialogue) -> dict[str, str]:
    closed = {plan: str(state.closed[plan].outcome) for plan in sorted(state.closed)}
    return closed | ({state.proposal.plan: "open"} if state.proposal else {})


PROTOCOL = PdgpGame()
