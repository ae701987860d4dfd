"""R1 to R19 exactly as the thesis prints them, given as differences from our table.

It exists to be audited. The printed rules keep a role for each agent, never close the one
proposal that they allow, and let any number of attacks wait.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, cast

from msgspec.structs import replace
from rpds import HashTrieMap, HashTrieSet

from pdgp.dialogue.protocol import Bounds, Header, Reader
from pdgp.dialogue.referee import Condition, needs
from pdgp.dialogue.terms import Term
from pdgp.protocols.pdgp import conditions as c, effects
from pdgp.protocols.pdgp.game import PdgpGame
from pdgp.protocols.pdgp.moves import Locution, Move, Stage
from pdgp.protocols.pdgp.rules import PDGP, Menu
from pdgp.protocols.pdgp.state import Commitment, CommitmentKind, Dialogue, Request, Role
from pdgp.scenario.model import Scenario
from pdgp.support.wording import listed

L = Locution
OPENING, PROPOSING, EVALUATING, CHANGING, REFINING, SELECTING, _ = Stage
PARTICIPANT, PROPONENT, RESPONDENT = Role


class Printed(Dialogue, frozen=True, gc=False):
    """A dialogue's state under the printed rules, which store roles and issued attacks."""

    roles: HashTrieMap[str, Role] = HashTrieMap()
    """The role of each agent who is a Proponent or a Respondent."""
    issued: frozenset[tuple[Locution, str]] = frozenset()
    """The questions and challenges, with their ids."""

    def role(self, agent: str) -> Role | None:
        return self.roles.get(agent, PARTICIPANT) if agent in self.present else None

    def holders(self, kind: CommitmentKind, content: Term | None) -> set[str]:
        commitment = content and Commitment(kind, content)
        return {agent for agent, held in self.open.stores.items() if commitment in held}


_Effect = Callable[[Printed, Move], Printed]


def _in_role(*roles: Role) -> Condition[Printed, Move]:
    @needs(f"the speaker is a {listed(roles, 'or')}")
    def condition(state: Printed, move: Move) -> str | None:
        role = state.role(move.speaker)
        return None if role in roles else f"{move.speaker} is a {role}, not a {listed(roles, 'or')}"

    return condition


def _follows(attack: Locution) -> Condition[Printed, Move]:
    @needs(f"a {attack} has been issued with this question")
    def condition(state: Printed, move: Move) -> str | None:
        asked = (attack, move.question) in state.issued
        return None if asked else f"no {attack} has been issued with {move.question}"

    return condition


@needs("its proposer is committed to the proposal")
def _upheld(state: Printed, move: Move) -> str | None:
    upheld = state.open.proponent in state.holders("proposal", Term(move.plan))
    return None if upheld else f"{state.open.proponent} is no longer committed to {move.plan}"


@needs("a change has been proposed and awaits its answer")
def _requested(state: Printed, move: Move) -> str | None:
    return None if state.open.request else "no propose_change awaits an answer"


@needs("another agent is committed to the action")
def _anothers_action(state: Printed, move: Move) -> str | None:
    others = state.holders("action", move.action) - {move.speaker}
    return None if others else f"no other agent is committed to {move.action}"


@needs("the speaker is committed to the action")
def _own_action(state: Printed, move: Move) -> str | None:
    held = move.speaker in state.holders("action", move.action)
    return None if held else f"{move.speaker} is not committed to {move.action}"


def _then(*steps: Callable[[Printed, Move], Dialogue]) -> _Effect:
    def effect(state: Printed, move: Move) -> Printed:
        for step in steps:
            state = cast("Printed", step(state, move))
        return state

    return effect


def _becomes(role: Role) -> _Effect:
    def effect(state: Printed, move: Move) -> Printed:
        others = state.roles.discard(move.speaker)
        roles = others if role is PARTICIPANT else others.insert(move.speaker, role)
        return replace(state, roles=roles)

    return effect


def _stage(stage: Stage) -> _Effect:
    return lambda state, move: replace(state, stage=stage)


def _commits(kind: CommitmentKind) -> Callable[[Printed, Move], Dialogue]:
    def effect(state: Printed, move: Move) -> Dialogue:
        content = {"proposal": Term(move.plan), "action": move.action}.get(kind, move.evidence)
        stores = effects.committed(state.open.stores, move.speaker, kind, content)
        return effects.with_proposal(state, stores=stores)

    return effect


def _drops(state: Printed, move: Move) -> Dialogue:
    """Drop the speaker's commitment to the action named, or else all of its commitments."""
    held = state.open.stores.get(move.speaker, HashTrieSet())
    kept = held.discard(Commitment("action", move.action)) if move.action else None
    others = state.open.stores.discard(move.speaker)
    stores = others.insert(move.speaker, kept) if kept else others
    return effects.with_proposal(state, stores=stores)


def _issue(state: Printed, move: Move) -> Printed:
    stage = REFINING if state.stage is REFINING else EVALUATING
    return replace(state, stage=stage, issued=state.issued | {(move.locution, move.question)})


def _request(state: Printed, move: Move) -> Dialogue:
    # The printed rules ask only whether there is a request, so its stages are placeholders.
    request = Request(move.speaker, CHANGING, CHANGING)
    return effects.with_proposal(state, CHANGING, request=request)


def _change(state: Printed, move: Move) -> Dialogue:
    return effects.with_proposal(state, move.stage, request=None)


def _accepted(state: Printed, move: Move) -> Printed:
    return replace(state, stage=PROPOSING, accepted=state.accepted.insert(move.plan))


def _leave(state: Printed, move: Move) -> Dialogue:
    roles = state.roles.discard(move.speaker)
    gone = replace(state, present=state.present - {move.speaker}, roles=roles)
    return _drops(gone, move) if gone.proposal else gone


def _on_questions(state: Printed, move: Move, menu: Menu) -> Iterator[Move]:
    element = None if move.locution is L.ASSERT else menu.elements[0]
    kind, evidence = ("", None) if move.locution is L.QUESTION else menu.evidence[0]
    for question in menu.questions if state.proposal else ():
        yield replace(
            move, question=question, element=element, evidence_type=kind, evidence=evidence
        )


def _on_actions(state: Printed, move: Move, menu: Menu) -> Iterable[Move]:
    return (replace(move, action=action) for action in menu.actions)


def _on_proposal(state: Printed, move: Move, menu: Menu) -> Iterable[Move]:
    return [move] if state.proposal else []


_IN = (c.opened, c.present)
_MAY_ATTACK, _ENGAGED = _in_role(RESPONDENT, PARTICIPANT), _in_role(PROPONENT, RESPONDENT)


def _rule(
    stages: Iterable[Stage], *requires: Condition[Any, Move], then: Iterable[Any], **more: Any
) -> dict[str, Any]:
    return {"requires": (*_IN, c.during(*stages), *requires), "effect": _then(*then), **more}


DIFFERENCES: Mapping[str, Mapping[str, Any] | None] = {
    L.ENTER: {"requires": (c.opened, c.during(OPENING))},
    L.PROPOSE: _rule([OPENING], c.company, then=[effects.propose, _becomes(PROPONENT)]),
    L.QUESTION: _rule(
        [PROPOSING, EVALUATING, REFINING],
        *(_MAY_ATTACK, c.plan_is_open),
        then=[_issue, _becomes(RESPONDENT)],
        forms=_on_questions,
    ),
    L.CHALLENGE: _rule(
        [EVALUATING, REFINING],
        *(_MAY_ATTACK, c.plan_is_open),
        then=[_issue, _becomes(RESPONDENT), _commits("challenge")],
        forms=_on_questions,
    ),
    L.ASSERT: _rule(
        [EVALUATING],
        *(_in_role(PROPONENT), c.plan_is_open, _follows(L.QUESTION)),
        then=[_commits("answer")],
        forms=_on_questions,
    ),
    L.JUSTIFY: _rule(
        [EVALUATING, REFINING],
        *(_in_role(PROPONENT), c.plan_is_open, _follows(L.CHALLENGE)),
        then=[_commits("answer")],
        forms=_on_questions,
    ),
    L.ACCEPT: _rule(
        [PROPOSING, EVALUATING, REFINING],
        *(_in_role(RESPONDENT), c.plan_is_open, _upheld),
        then=[_accepted, _commits("proposal")],
        forms=_on_proposal,
    ),
    L.REJECT: _rule(
        [PROPOSING, EVALUATING],
        *(_in_role(RESPONDENT), c.plan_is_open, _upheld),
        then=[_becomes(PARTICIPANT), _stage(PROPOSING), _drops, _commits("challenge")],
    ),
    L.RETRACT: _rule(
        [PROPOSING, EVALUATING],
        *(_in_role(PROPONENT), c.plan_is_open, _upheld),
        then=[_becomes(PARTICIPANT), _stage(PROPOSING), _drops],
    ),
    L.PROPOSE_CHANGE: _rule([EVALUATING, REFINING], _ENGAGED, then=[_request, _becomes(PROPONENT)]),
    L.ACCEPT_CHANGE: _rule([CHANGING], _ENGAGED, _requested, then=[_change, _becomes(RESPONDENT)]),
    L.REJECT_CHANGE: _rule([EVALUATING, REFINING], _requested, then=[]),
    L.PROPOSE_ACTION: _rule([REFINING], c.plan_is_open, then=[_commits("action")]),
    L.ACCEPT_ACTION: _rule(
        [REFINING], c.plan_is_open, _anothers_action, then=[_commits("action")], forms=_on_actions
    ),
    L.REJECT_ACTION: _rule(
        [REFINING],
        c.plan_is_open,
        _anothers_action,
        then=[_commits("challenge")],
        forms=_on_actions,
    ),
    L.RETRACT_ACTION: _rule(
        [REFINING],
        *(c.plan_is_open, _in_role(RESPONDENT), _own_action),
        then=[_becomes(PARTICIPANT), _drops],
        forms=_on_actions,
    ),
    L.AGREE: _rule(
        [PROPOSING],
        *(_in_role(RESPONDENT), c.plan_is_open),
        then=[effects.agree, _becomes(PARTICIPANT)],
        forms=_on_proposal,
    ),
    L.LEAVE: {"effect": _leave},
    **dict.fromkeys((L.CONCEDE, L.PREFER, L.PREFER_EQUAL, L.INQUIRE, L.TESTIFY, L.RESTATE)),
}


class AsPrinted(PdgpGame):
    """PDGP with the thesis's printed rules in place of ours."""

    name = "pdgp-as-printed"
    referee = PDGP.amended(DIFFERENCES)
    statements: Mapping[str, str] = {
        "1": "The purpose is to agree on a multi-agent plan.",
        "2": "Agents may pursue their own goals where these leave the common goal alone.",
        "3": "Norms outside the protocol say who may take part.",
        "4": "The syntax and semantics are public.",
        "6": "It follows Walton: an argument scheme, and its critical questions.",
        "7": "The syntax and semantics are defined separately.",
    }

    def start(self, header: Header) -> Printed:
        return Printed(header.dialogue)

    def finished(self, state: Dialogue) -> bool:
        """Whether it has closed or everyone has left. No printed rule for leaving closes it."""
        return super().finished(state) or bool(state.stage and not state.present)

    def reader(self, moves: Iterable[Move], scenario: Scenario | None) -> Reader[Dialogue, Move]:
        return Reader()

    def essence(self, state: Dialogue) -> Dialogue:
        return state

    def may_agree(self, state: Dialogue, bounds: Bounds) -> bool:
        return len(state.present) > 1 and not self.finished(state)


PROTOCOL = AsPrinted()
