"""The endpoints that read: dialogues, moves, events, state and verdicts."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from time import monotonic

import msgspec
from msgspec import Struct
from starlette.responses import StreamingResponse

from pdgp.critique.questions.catalogue import questions
from pdgp.dialogue.transcripts import Transcript, format_transcript
from pdgp.protocols.pdgp.hearing.verdicts import require_pdgp
from pdgp.render.dialogues import dialogue_json
from pdgp.render.findings import questions_json
from pdgp.render.transcripts import move_item, standing, trees
from pdgp.server.endpoints import Call, Endpoints, Given, Guard
from pdgp.server.jobs import Jobs
from pdgp.server.messages import (
    After,
    Dialogues,
    Document,
    Listed,
    Moves,
    Offers,
    Played,
    Since,
    Whose,
)
from pdgp.server.offers import offers
from pdgp.support.errors import InputError

ENDPOINTS = Endpoints()
_PAGE = 1_000
_SHORT_PAGE = 100
_HEARTBEAT_SECONDS = 15


def _played(call: Call[Given], after: int, most: int = _PAGE) -> list[Played]:
    records = call.service.rooms.store.page(call.room.name, after, most)
    return [Played(r.number, r.speaker, r.text) for r in records if r.number <= call.room.count]


@ENDPOINTS.add("GET", "/dialogues", guard=Guard.GUEST, gives=Dialogues)
async def list_dialogues(call: Call[Struct]) -> Dialogues:
    """Every dialogue, the oldest first. A guest is not shown the host's."""
    store = call.service.rooms.store
    shown = (row for row in store.dialogues() if call.by_host or not store.is_hosted(row[0]))
    return Dialogues([Listed(name, game, store.agents(name), size) for name, game, size in shown])


@ENDPOINTS.add("GET", "/dialogues/{id}/state")
@ENDPOINTS.add("GET", "/dialogues/{id}")
async def get_state(call: Call[Struct]) -> Document:
    """Where the dialogue stands, with the keys of `pdgp check --json`, and whose token this is."""
    room, state, agent = call.room, call.room.state, call.agent
    about = {"id": room.name, "agents": room.header.agents, "agent": agent, "count": room.count}
    return about | await room.work(lambda: dialogue_json(room.protocol, state))


@ENDPOINTS.add("GET", "/dialogues/{id}/commitments")
async def get_commitments(call: Call[Struct]) -> Document:
    """Each agent's public commitments."""
    room = call.room
    return {"commitments": await room.work(lambda: room.protocol.commitments(room.state))}


@ENDPOINTS.add("GET", "/dialogues/{id}/legal-moves", gives=Offers)
async def get_legal_moves(call: Call[Struct]) -> Offers:
    """What this token's agent may say now."""
    room, agent, known = call.room, call.agent, call.service.own_plans
    if call.trusted and agent not in known:
        known[agent] = await call.solve(Jobs.own_plans, agent)
    plans = known[agent] if call.trusted else {}
    return Offers(agent, await room.work(lambda: list(offers(room, agent, plans))))


@ENDPOINTS.add("GET", "/dialogues/{id}/questions")
@ENDPOINTS.add("GET", "/questions")
async def get_questions(call: Call[Struct]) -> Document:
    """The critical questions."""
    return questions_json(questions())


@ENDPOINTS.add("GET", "/dialogues/{id}/transcript", gives="text/plain")
async def get_transcript(call: Call[Struct]) -> str:
    """The moves as text that `pdgp check` reads."""
    pieces, seen = [format_transcript(Transcript.of([], header=call.room.header))], 0
    while moves := _played(call, seen, _SHORT_PAGE):
        pieces.append("".join(f"{each.move}\n" for each in moves))
        seen += len(moves)
        await asyncio.sleep(0)  # Other dialogues go on meanwhile.
    return "".join(pieces)


@ENDPOINTS.add("GET", "/dialogues/{id}/moves", takes=Since, gives=Moves)
async def get_moves(call: Call[Since]) -> Moves:
    """The moves after a number. With `wait`, it answers only when there is news or time is up."""
    room, since, deadline = call.room, call.given, monotonic() + call.given.wait
    while (
        room.count <= since.after
        and since.passes in (None, sum(room.passes.values()))
        and (left := deadline - monotonic()) > 0
        and not call.service.rooms.closing
    ):
        await room.news(left)
        # The host may have replaced the token during the wait.
        call.check_token()
    return Moves(_played(call, since.after), room.count, room.passes)


@ENDPOINTS.add(
    "GET",
    "/dialogues/{id}/events",
    takes=After,
    gives="text/event-stream",
    headers=("Last-Event-ID",),
)
async def get_events(call: Call[After]) -> StreamingResponse:
    """Each move as an event `move`, whose id is its number. It resumes after `Last-Event-ID`."""
    last = call.request.headers.get("last-event-id") or str(call.given.after)
    if not (last.isascii() and last.isdigit() and len(last) < 17):
        raise InputError("Last-Event-ID must be the number of a move")

    async def events(seen: int) -> AsyncIterator[bytes]:
        while not call.service.rooms.closing:
            if call.room.count <= seen:
                await call.room.news(_HEARTBEAT_SECONDS)
            if call.holder() is None:
                return
            moves = _played(call, seen)
            seen += len(moves)
            event = b"id: %d\nevent: move\ndata: %s\n\n"
            data = b"".join(event % (each.number, msgspec.json.encode(each)) for each in moves)
            yield data or b":\n\n"  # An empty comment keeps an idle connection open.

    headers = {"cache-control": "no-store", "x-accel-buffering": "no"}
    return StreamingResponse(events(int(last)), headers=headers, media_type="text/event-stream")


@ENDPOINTS.add("GET", "/dialogues/{id}/verdicts", takes=Whose)
async def get_verdicts(call: Call[Whose]) -> Document:
    """Verdicts on what has been said, for an order of values; by default your own."""
    room, agent = call.room, call.agent if call.trusted else None
    require_pdgp(Transcript.of([], room.name, room.header))
    order = call.given.audience or agent or ""
    return await call.solve(Jobs.opinion, room.name, room.count, agent, order)


@ENDPOINTS.add("GET", "/dialogues/{id}/view", takes=After)
async def get_view(call: Call[After]) -> Document:
    """For the page: the moves after a number and where the dialogue stands, as HTML."""
    room, played = call.room, _played(call, call.given.after)
    game, state, count = room.protocol, room.state, room.count
    return await room.work(
        lambda: {
            "moves": [move_item(game, game.parse(each.move)[0]) for each in played],
            "count": count,
            "standing": standing(game, state) + trees(game, state),
        }
    )
