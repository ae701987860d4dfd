"""Deliberation as a whole: its table with its header, its outcome and its author's statements."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping

from pdgp.dialogue.protocol import Bounds, Header, Protocol, Reader, Reply
from pdgp.dialogue.terms import Term
from pdgp.protocols.deliberation.moves import ATTACKS, Speech, SpeechAct, formula_text
from pdgp.protocols.deliberation.narration import narrated
from pdgp.protocols.deliberation.outcome import leading_option, ranked_options
from pdgp.protocols.deliberation.reader import DeliberationReader
from pdgp.protocols.deliberation.rules import DELIBERATION, Choices
from pdgp.protocols.deliberation.state import Deliberation, OptionStatus
from pdgp.protocols.deliberation.syntax import parse_formula, parse_speech
from pdgp.scenario.model import Scenario
from pdgp.support.errors import InputError
from pdgp.support.wording import listed

A = SpeechAct
_SWITCH = {"on": True, "off": False}
_STATEMENTS = {
    "1": "The purpose is to choose one option that serves the goal.",
    "2": "Agents share the goal, and bring their own options, arguments and preferences.",
    "3": "Any number of agents take part, all named before the first move.",
    "4": "The rules are one public table, from which the manual is printed.",
    "5": "There are no roles. The header fixes who speaks first, and a tie goes to the option "
    "proposed first.",
    "6": "Moves have a dialogical status, as in Prakken's persuasion dialogues.",
    "7": "A grammar gives the syntax, and the rule table the semantics.",
    "11": "A proposal, rejection or premise can be withdrawn, but only once it is questioned.",
    "12": "Each of the 13 speech acts has one job.",
    "13": "Status is kept up to date without going over the tree.",
    "G1": "The reply trees are a Dung framework, under grounded semantics.",
    "G2": "The header states the goal.",
    "G3.1": "Not met: the header names the agents.",
    "G3.2": "Not met: only reasons can be asked for.",
    "G3.3": "argue.",
    "G3.4": "why, why-propose, why-reject.",
    "G3.5": "argue.",
    "G3.6": "reject, why, argue.",
    "G3.7": "argue.",
    "G3.8": "retract, drop-propose, drop-reject.",
    "G3.9": "propose.",
    "G3.10": "Not met: claims have no degrees.",
    "G3.11": "prefer, prefer-equal.",
    "G4": "The referee sees only moves.",
    "G6": "With n agents, n + 1 skips in a row end it.",
    "G7": "There are no roles.",
}


class DeliberationGame(Protocol[Deliberation, Speech, Choices]):
    """The deliberation protocol, as the engine sees it."""

    name = "deliberation"
    referee = DELIBERATION
    settings: Mapping[str, str] = {"goal": "goal", "relevance": "on"}
    begins = re.compile(r'\s*+(?:(?:[\w.-]++|"[^"]*+")\s*+){1,2}:')
    has_trees = True
    complete_forms = True
    recurring = (A.SKIP,)
    statements: Mapping[str, str] = _STATEMENTS

    def start(self, header: Header) -> Deliberation:
        if not (header.agents and header.settings.get("goal")):
            hint = "expected lines such as agents: a1, a2 and goal: enjoy_dinner"
            raise InputError("a deliberation needs its agents and their goal", hint)
        if (switch := header.settings.get("relevance", "on").lower()) not in _SWITCH:
            hint = "expected on or off"
            raise InputError(f"relevance cannot be {switch}", hint, about=["relevance"])
        try:
            goal = parse_formula(header.settings["goal"])
        except InputError as error:
            hint = "quote a goal that has spaces"
            raise InputError(f"in the goal, {error.cause}", hint, about=["goal"]) from None
        return Deliberation(header.agents, goal, _SWITCH[switch])

    def finished(self, state: Deliberation) -> bool:
        return state.finished

    def agreed(self, state: Deliberation) -> str | None:
        return leading_option(state) if state.finished else None

    def commitments(self, state: Deliberation) -> dict[str, list[str]]:
        held: dict[str, list[str]] = {agent: [] for agent in state.agents}
        claims = ((agent, formula_text(claim)) for agent, claim in state.claims)
        for agent, text in sorted([*claims, *state.rankings.statements()]):
            held[agent].append(text)
        return held

    def details(self, state: Deliberation) -> dict[str, object]:
        ranks = {option: rank for rank, option in enumerate(ranked_options(state), 1)}
        orderings: dict[str, list[str]] = {agent: [] for agent in state.agents}
        for agent, statement in sorted(state.rankings.statements()):
            orderings[agent].append(statement)
        options = {
            name: {"status": state.status(name), "by": state.options[name].by, "rank": ranks[name]}
            for name in state.proposed()
        }
        return {
            "turn": None if state.finished else state.speaker,
            "options": options,
            "orderings": orderings,
            "leading": leading_option(state),
            "moves": {reply.id: reply._asdict() for reply in self.replies(state)},
        }

    def summary(self, state: Deliberation) -> Iterator[str]:
        if options := ranked_options(state):
            statuses = (f"{option} {state.status(option)}" for option in options)
            yield f"options, best first: {listed(statuses, most=20)}"
        if not state.finished:
            yield f"it is {state.speaker}'s turn"

    def replies(self, state: Deliberation) -> Iterator[Reply]:
        """The proposals and replies. A surrender cannot be attacked, so it is always in."""
        statuses = dict(state.forest.statuses())
        for move in state.moves():
            status = "in" if statuses.get(move.id, True) else "out"
            attacks = move.locution in ATTACKS
            yield Reply(move.id, move.speaker, move.content, move.target, attacks, status)

    def parse(self, text: str) -> list[Speech]:
        return [parse_speech(text)]

    def narrate(self, move: Speech) -> str | None:
        return narrated(move)

    def reader(
        self, moves: Iterable[Speech], scenario: Scenario | None
    ) -> Reader[Deliberation, Speech]:
        return DeliberationReader(scenario)

    def bounds(self, agents: int) -> Bounds:
        return Bounds(agents, questions=0, actions=0, points=4)

    def within(self, state: Deliberation, bounds: Bounds) -> bool:
        """Whether a state is within the bounds. Points are replies and stated preferences.

        Options must be proposed in the order P1, P2, ..., as any other order only renames them.
        """
        points = len(state.posts) - len(state.options) + len(list(state.rankings.statements()))
        in_order = all(name == f"P{each.number + 1}" for name, each in state.options.items())
        return in_order and (bounds.points is None or points <= bounds.points)

    def menu(self, bounds: Bounds) -> Choices:
        return Choices([f"P{n + 1}" for n in range(bounds.plans)], Term("reason"), by_place=True)

    def may_agree(self, state: Deliberation, bounds: Bounds) -> bool:
        """Whether it is not over, and some option is justifiable or yet to be proposed."""
        standing = any(state.status(each) is OptionStatus.JUSTIFIABLE for each in state.options)
        return not state.finished and (standing or len(state.options) < bounds.plans)


PROTOCOL = DeliberationGame()
