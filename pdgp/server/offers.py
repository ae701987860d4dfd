"""An agent's legal moves, in a form that a person or a simple program can pick from."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from msgspec.structs import replace

from pdgp.dialogue.acts import Act, placeholders
from pdgp.dialogue.game import PDGP_GAME
from pdgp.dialogue.moves import Locution, Move, Term
from pdgp.dialogue.rules import Menu
from pdgp.server.messages import Offer
from pdgp.server.rooms import Room

_MOST = 200
_BLANK = re.compile(r"\b(?:PLAN\d+|OPTION|ELEMENT|EVIDENCE|ACTION|PREMISE|VALUE)\b")


def legal_moves(room: Room, agent: str, menu: Any = None) -> Iterator[Any]:
    return islice(room.protocol.enforced.legal_moves(room.state, agent, menu), _MOST)


def offers(room: Room, agent: str, plans: Mapping[str, tuple[Term, ...]]) -> Iterator[Offer]:
    """`plans` are the agent's own in the scenario, each with the content that publishes it."""
    moves = list(legal_moves(room, agent))
    if plans and room.protocol is PDGP_GAME:
        named = (
            m for m in legal_moves(room, agent, Menu(list(plans))) if m.locution is Locution.PROPOSE
        )
        moves[:0] = (replace(move, content=plans[move.plan]) for move in named)
    for move in moves:
        sentence = room.protocol.narrate(move) or str(move)
        yield Offer(str(move), move.locution, sentence, list(dict.fromkeys(_blanks(room, move))))


def _blanks(room: Room, move: Any) -> Iterator[str]:
    if isinstance(move, Act):
        named = placeholders(room.protocol.referee.rules[move.locution])
        yield from (term.name for term in move.terms if term in named)
    elif isinstance(move, Move):
        if move.content:  # One of the agent's own plans, which is offered whole.
            return
        if move.locution in (Locution.QUESTION, Locution.CHALLENGE):
            yield move.question
    yield from _BLANK.findall(str(move))
