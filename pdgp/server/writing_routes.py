"""The endpoints that change something: creating a dialogue, moving and passing."""

from __future__ import annotations

import msgspec

from pdgp.dialogue.referee import Utterance
from pdgp.server.access import HttpError
from pdgp.server.endpoints import Call, Endpoints, Guard
from pdgp.server.messages import Illegal, NewDialogue, NewMove, Pass, Played, Problem, Seat, Tokens
from pdgp.server.offers import legal_moves
from pdgp.server.rooms import Room
from pdgp.server.store import StoredMove
from pdgp.support import limits
from pdgp.support.errors import InputError
from pdgp.support.files import Source, canonical

ENDPOINTS = Endpoints()


@ENDPOINTS.add(
    "POST",
    "/dialogues",
    guard=Guard.GUEST,
    takes=NewDialogue,
    gives=Tokens,
    status=201,
    errors={409: Problem},
)
async def create_dialogue(call: Call[NewDialogue]) -> Tokens:
    """Create a dialogue, and a token for each of its agents."""
    rooms, new = call.service.rooms, call.given
    if rooms.store.dialogue(name := canonical(new.id)):
        raise HttpError(409, f"there is already a dialogue {name}")
    tokens = rooms.create(name, new.agents, new.protocol, new.settings, hosted=call.by_host)
    return Tokens(name, tokens)


@ENDPOINTS.add(
    "POST",
    "/dialogues/{id}/tokens",
    guard=Guard.HOST,
    takes=Seat,
    gives=Tokens,
    status=201,
    errors={404: Problem},
)
async def replace_token(call: Call[Seat]) -> Tokens:
    """Give an agent a new token. Its old one stops working at once."""
    rooms, agent = call.service.rooms, canonical(call.given.agent)
    if not rooms.store.dialogue(name := call.dialogue):
        raise HttpError(404, f"there is no dialogue {name}")
    return Tokens(name, {agent: rooms.replace_token(name, agent)})


@ENDPOINTS.add(
    "POST",
    "/dialogues/{id}/moves",
    takes=NewMove,
    gives=Played,
    status=201,
    errors={409: Illegal},
    headers=("Idempotency-Key",),
)
async def play_move(call: Call[NewMove]) -> Played:
    """Play a move, durably. A retry with the same key gets the same answer."""
    room, rooms, agent = call.room, call.service.rooms, call.agent
    move, text = await room.work(lambda: _move_in(call), len(call.body))
    if move.speaker != agent or room.protocol.dialogue_of(move) not in (None, room.name):
        raise HttpError(403, f"this token speaks only for {agent}, in dialogue {room.name}")
    key = call.request.headers.get("idempotency-key") or call.given.idempotency_key
    async with room.move_lock:
        if key and (earlier := rooms.store.move_with_key(room.name, agent, key)):
            if earlier.text == text:
                return Played(earlier.number, agent, text)
            message = f"this key was used for move {earlier.number}"
            raise await _illegal(call, message, "idempotency-key")
        if room.count >= limits.SERVED_MOVES:
            raise HttpError(413, f"a dialogue may have up to {limits.SERVED_MOVES:,} moves")
        if refusal := room.protocol.enforced.refusal(room.state, move):
            raise await _illegal(call, **refusal._asdict())
        following = room.protocol.enforced.forced(room.state, move)
        await rooms.save(StoredMove(room.name, room.count + 1, agent, text, key))
        room.advance(following, text)
        return Played(room.count, agent, text)


async def _illegal(call: Call[NewMove], message: str, rule: str, **more: object) -> HttpError:
    legal = await call.room.work(lambda: list(map(str, legal_moves(call.room, call.agent))))
    return HttpError(409, message, rule=rule, **more, legal_moves=legal)


def _move_in(call: Call[NewMove]) -> tuple[Utterance, str]:
    """The move, and the text that will stand for it in the transcript."""
    if (given := call.given.move) is None:
        given = msgspec.json.decode(call.body)
        given.pop("idempotency_key", None)
    text = given if isinstance(given, str) else msgspec.json.encode(given).decode()
    move = _parsed(call.room, text)
    if (stored := str(move)) != text and _parsed(call.room, stored) != move:
        raise InputError(f"written out as {stored}, this would be another move")
    return move, stored


def _parsed(room: Room, text: str) -> Utterance:
    move, *more = room.protocol.parse(Source.of_text(text).text)
    if more:
        raise InputError(f"there are {len(more) + 1} moves here", "send one at a time")
    return move


@ENDPOINTS.add("POST", "/dialogues/{id}/passes", takes=Pass)
async def pass_turn(call: Call[Pass]) -> dict[str, object]:
    """Say that you have nothing to add for now, so that others need not wait. It is not stored."""
    room, given = call.room, call.given
    # A pass after an earlier move counts for nothing, but shows that this agent does pass.
    rounds = given.round if given.after == room.count else 0
    room.passes[call.agent] = max(room.passes.get(call.agent, 0), rounds)
    room.announce()
    return {"count": room.count, "passes": room.passes}
