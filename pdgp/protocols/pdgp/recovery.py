"""What a faulty line may have meant, so that the lines after it are not blamed for it.

The checker keeps each of these readings until a later move rules it out.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

from msgspec.structs import replace

from pdgp.critique.questions.catalogue import standard_id
from pdgp.dialogue.terms import parse_term
from pdgp.protocols.pdgp import effects
from pdgp.protocols.pdgp.conditions import UNREAD
from pdgp.protocols.pdgp.moves import ON_ACTIONS, SIGNATURES, Locution, Move, Stage
from pdgp.protocols.pdgp.rules import PDGP
from pdgp.protocols.pdgp.state import Dialogue, Request, slot
from pdgp.protocols.pdgp.syntax import parse_move
from pdgp.support.errors import InputError

L = Locution
_ANSWERS = (L.ASSERT, L.JUSTIFY, L.CONCEDE)
_PROPONENTS = (*_ANSWERS, L.RETRACT)
_LABEL = re.compile(r"[\w-]+\s*:(?!sender|content)|:?\b(?:sender|content|locution)\b")
_STEP = re.compile(r"[\w-]++\s*\([^()]*\)\s*at\s+[\w.]+")
_LONGEST_GUESSED = 2_000


def readings(state: Dialogue, move: Move, never_entered: frozenset[str]) -> Iterator[Dialogue]:
    """The states in which a faulty move may have left the dialogue, the likeliest first.

    The move was not meant at all; or one of its fields is wrong; or it is right, and earlier moves
    are missing. `never_entered` are speakers whose entry may be what is missing.
    """
    yield state
    for variant in _variants(state, move):
        if following := PDGP.after(state, variant):
            yield following
    if len(state.present) < 2 and not state.left and never_entered:
        yield _forced(replace(state, present=state.present | never_entered), move)
    yield _forced(state, move)


def _variants(state: Dialogue, move: Move) -> Iterator[Move]:
    """The move with one mistake put right: its plan, its answer, its action or its speaker."""
    yield move
    if proposal := state.proposal:
        yield replace(move, plan=proposal.plan if move.plan else "")
        if (attack := proposal.attack) and move.locution in _ANSWERS:
            yield Move(L.CONCEDE, attack.defender, state.name, proposal.plan, attack.move.question)
        if move.action and len(proposal.undecided) <= 4:
            yield from (replace(move, action=each.step) for each in proposal.undecided.values())
    elif move.locution is L.AGREE and (state.selected or len(state.accepted) == 1):
        yield replace(move, plan=state.selected or next(iter(state.accepted)))
    yield from (replace(move, speaker=agent) for agent in sorted(state.present)[:4])


def _forced(state: Dialogue, move: Move) -> Dialogue:
    """The state after the move, supposing that whatever it needs had been said."""
    locution = move.locution
    if locution is not L.LEAVE:
        state = effects.enter(replace(state, left=state.left - {move.speaker}), move)
    if locution in (L.OPEN, L.ENTER) or state.stage is None:
        return state
    if locution is L.AGREE:
        state = replace(state, proposal=None, accepted=state.accepted.insert(move.plan))
    elif move.plan and locution not in (L.PROPOSE, L.PREFER, L.PREFER_EQUAL):
        state = _ready_for(state, move)
    return PDGP.forced(state, move)


def _ready_for(state: Dialogue, move: Move) -> Dialogue:
    """The state with the proposal, stage, request and action that a move presupposes."""
    other = min(state.present - {move.speaker}, default=move.speaker)
    renames = move.locution is L.ACCEPT and state.proposal and state.proposal.said
    if not renames and (state.proposal is None or move.plan != state.proposal.plan):
        proponent = move.speaker if move.locution in _PROPONENTS else other
        state = effects.propose(state, replace(move, speaker=proponent))
    stage = state.open.request.stage if state.open.request else state.stage
    request = None
    if move.locution in (L.ACCEPT_CHANGE, L.REJECT_CHANGE):
        supposed = Request(other, move.stage or Stage.REFINING, Stage.EVALUATING)
        request, stage = state.open.request or supposed, Stage.CHANGING
    elif move.action or stage is Stage.PROPOSING:
        stage = Stage.REFINING if move.action else Stage.EVALUATING
    state = replace(state, stage=stage, proposal=replace(state.open, request=request, attack=None))
    step = move.action or (move.element if stage is Stage.REFINING else None)
    unproposed = step and step is not UNREAD and slot(step) not in state.open.undecided
    if unproposed and move.locution is not L.PROPOSE_ACTION:
        state = effects.propose_action(state, replace(move, speaker=other, action=step))
    return state


def guesses(text: str) -> Iterator[Move]:
    """Moves that an unreadable statement resembles."""
    text = text[:_LONGEST_GUESSED].strip()
    words = re.findall(r"[\w-]+", _LABEL.sub(" ", re.sub(r'"\s*:', ":", text)))
    known = {each.word: L(each.word) for each in Locution}
    near = get_close_matches(words[0].lower(), known, n=2, cutoff=0.7) if len(words) > 2 else []
    for word in near[:1] if near and near[0] == words[0].lower() else near:
        corrected = re.sub(r"[\w-]+", word, text, count=1)
        surplus = corrected.count("(") - corrected.count(")")
        with suppress(InputError):
            yield parse_move(corrected + ")" * surplus if surplus >= 0 else corrected[:surplus])
            if not surplus:
                continue
        # Fall back on reading the words by position, with UNREAD for the terms.
        speaker, dialogue, plan, fourth, *_ = *words[1:], "?", "?"
        fields: dict[str, Any] = {
            "plan": plan,
            "question": standard_id(fourth),
            "element": UNREAD,
            "evidence": UNREAD if word == L.TESTIFY else None,
            "stage": Stage.REFINING,
            "other": fourth,
        }
        locution = known[word]
        if step := _STEP.search(text):
            with suppress(InputError):
                fields["action"] = fields["element"] = parse_term(step[0])
                locution = ON_ACTIONS.get(locution, locution)
        required = {k: v for k, v in fields.items() if k in SIGNATURES[locution].required}
        yield Move(locution, speaker, dialogue, **required)
