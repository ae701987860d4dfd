"""An agent's legal moves, in a form that a person or a simple program can pick from."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import islice

from msgspec.structs import replace

from pdgp.dialogue.acts import Act, placeholders
from pdgp.dialogue.referee import Utterance
from pdgp.dialogue.terms import Term
from pdgp.protocols.pdgp.game import PROTOCOL as PDGP_GAME
from pdgp.protocols.pdgp.moves import Locution, Move
from pdgp.protocols.pdgp.rules import Menu
from pdgp.protocols.pdgp.state import Dialogue
from pdgp.server.messages import Offer
from pdgp.server.rooms import Room

_MOST = 200
_BLANK = re.compile(r"\b(?:PLAN\d+|OPTION|ELEMENT|EVIDENCE|ACTION|PREMISE|VALUE)\b")


def legal_moves(room: Room, agent: str, menu: object = None) -> Iterator[Utterance]:
    return islice(room.protocol.enforced.legal_moves(room.state, agent, menu), _MOST)


def offers(room: Room, agent: str, plans: Mapping[str, tuple[Term, ...]]) -> Iterator[Offer]:
    """`plans` are the agent's own in the scenario, each with the content that publishes it."""
    moves = list(legal_moves(room, agent))
    if plans and isinstance(room.state, Dialogue) and room.protocol.name == PDGP_GAME.name:
        named = PDGP_GAME.enforced.legal_moves(room.state, agent, Menu(list(plans)))
        proposals = (move for move in islice(named, _MOST) if move.locution is Locution.PROPOSE)
        moves[:0] = (replace(move, content=plans[move.plan]) for move in proposals)
    for move in moves:
        sentence = room.protocol.narrate(move) or str(move)
        yield Offer(str(move), move.locution, sentence, list(dict.fromkeys(_blanks(room, move))))


def _blanks(room: Room, move: Utterance) -> Iterator[str]:
    if isinstance(move, Act):
        named = placeholders(room.protocol.referee.rules[move.locution])
        yield from (term.name for term in move.terms if term in named)
    elif isinstance(move, Move):
        if move.content:  # One of the agent's own plans, which is offered whole.
            return
        if move.locution in (Locution.QUESTION, Locution.CHALLENGE):
            yield move.question
    yield from _BLANK.findall(str(move))
