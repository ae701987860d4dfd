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


def readings(state: Dialogue, move: Move, gatecrashers: frozenset[str]) -> Iterator[Dialogue]:
    """The move was never meant; or it had one slip in it; or it was meant, whatever came before.

    `gatecrashers` speak in this dialogue without entering it; their entry may be what is missing.
    """
    yield state
    for variant in _variants(state, move):
        if following := PDGP.after(state, variant):
            yield following
    if len(state.present) < 2 and not state.left and gatecrashers:
        yield _forced(replace(state, present=state.present | gatecrashers), move)
    yield _forced(state, move)


def _variants(state: Dialogue, move: Move) -> Iterator[Move]:
    yield move
    if proposal := state.proposal:
        yield replace(move, plan=proposal.plan if move.plan else "")
        if proposal.attack and move.locution in _ANSWERS:
            yield Move(
                L.CONCEDE,
                proposal.attack.defender,
                state.name,
                proposal.plan,
                proposal.attack.move.question,
            )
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
    other = min(state.present - {move.speaker}, default=move.speaker)
    renames = move.locution is L.ACCEPT and state.proposal and state.proposal.said
    if not renames and (state.proposal is None or move.plan != state.proposal.plan):
        state = effects.propose(
            state, replace(move, speaker=move.speaker if move.locution in _PROPONENTS else other)
        )
    stage = state.open.request.stage if state.open.request else state.stage
    request = None
    if move.locution in (L.ACCEPT_CHANGE, L.REJECT_CHANGE):
        request, stage = (
            state.open.request or Request(other, move.stage or Stage.REFINING, Stage.EVALUATING),
            Stage.CHANGING,
        )
    elif move.action or stage is Stage.PROPOSING:
        stage = Stage.REFINING if move.action else Stage.EVALUATING
    state = replace(state, stage=stage, proposal=replace(state.open, request=request, attack=None))
    step = move.action or (move.element if stage is Stage.REFINING else None)
    unheard = step and step is not UNREAD and slot(step) not in state.open.undecided
    if unheard and move.locution is not L.PROPOSE_ACTION:
        state = effects.propose_action(state, replace(move, speaker=other, action=step))
    return state


def guesses(text: str) -> Iterator[Move]:
    """Moves that an unreadable statement resembles."""
    text = text[:_LONGEST_GUESSED].strip()
    words = re.findall(r"[\w-]+", _LABEL.sub(" ", re.sub(r'"\s*:', ":", text)))
    known = {each.word: L(each.word) for each in Locution}
    near = get_close_matches(words[0].lower(), known, n=2, cutoff=0.7) if len(words) > 2 else []
    for word in near[:1] if near and near[0] == words[0].lower() else near:
        mended = re.sub(r"[\w-]+", word, text, count=1)
        surplus = mended.count("(") - mended.count(")")
        with suppress(InputError):
            yield parse_move(mended + ")" * surplus if surplus >= 0 else mended[:surplus])
            if not surplus:
                continue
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
        wanted = SIGNATURES[locution].required
        yield replace(
            Move(locution, speaker, dialogue), **{k: v for k, v in fields.items() if k in wanted}
        )
