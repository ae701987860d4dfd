"""Declaring an endpoint once, for both its route and its entry in the OpenAPI document."""

from __future__ import annotations

import sqlite3
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Generic, Literal, TypeVar

import msgspec
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from pdgp.dialogue.terms import Term
from pdgp.scenario.model import Scenario
from pdgp.server.access import Access, HttpError, bearer
from pdgp.server.messages import Document
from pdgp.server.rooms import Room, Rooms
from pdgp.server.workers import Workers
from pdgp.support import limits
from pdgp.support.errors import InputError
from pdgp.support.files import canonical

JSON = "application/json"
_HEADERS = {"cache-control": "no-store", "x-content-type-options": "nosniff"}
_T = TypeVar("_T")
Given = TypeVar("Given", bound=msgspec.Struct)


class Guard(Enum):
    """Who may call an endpoint. Each value is the security requirement in the OpenAPI document."""

    OPEN = ()
    AGENT = ({"agent": ()},)
    HOST = ({"admin": ()},)
    GUEST = ({"admin": ()}, dict[str, object]())
    """The host; or anyone, if the referee was not given an admin token."""


@dataclass(frozen=True)
class Service:
    """What every request shares for as long as the referee runs."""

    rooms: Rooms
    access: Access
    scenario: Scenario | None
    workers: Workers
    own_plans: dict[str, Mapping[str, tuple[Term, ...]]] = field(default_factory=dict)
    """Each agent's plans as it would publish them, once they have been asked for."""


@dataclass
class Call(Generic[Given]):
    """A request that has passed its endpoint's guard."""

    service: Service
    request: Request
    room: Room = field(init=False)
    agent: str = ""
    by_host: bool = False
    body: bytes = b""
    given: Given = field(init=False)
    """The body or the query, as the endpoint's `takes`."""

    @property
    def dialogue(self) -> str:
        return canonical(self.request.path_params["id"])

    @property
    def trusted(self) -> bool:
        """Whether the caller may see its agent's own part of the scenario.

        That needs a dialogue that the host created, as a guest may give its agents any names.
        """
        scenario = self.service.scenario
        return bool(self.room.hosted and scenario and self.agent in scenario.agents)

    def holder(self) -> str | None:
        """The agent for whom the request's token speaks, or None, as after the host replaces it."""
        return self.service.rooms.store.holder(self.dialogue, bearer(self.request))

    def check_token(self) -> str:
        if (agent := self.holder()) is None:
            hint = "send Authorization: Bearer TOKEN"
            raise HttpError(401, "this needs one of the dialogue's tokens", hint=hint)
        return agent

    async def solve(self, job: Callable[..., _T], *arguments: object) -> _T:
        """Do a job in another process. A dialogue's jobs take turns, and so do the host's."""
        lane = self.dialogue if self.agent else ""
        return await self.service.workers.run(lane, self.request, job, *arguments)


Handler = Callable[[Call[Given]], Awaitable[object]]
Method = Literal["GET", "POST"]


@dataclass(frozen=True)
class Endpoint(Generic[Given]):
    """One method on one path: who may call it, what it takes and gives, and its handler."""

    method: Method
    path: str
    guard: Guard
    handler: Handler[Given]
    takes: type[Given] | None = None
    gives: type | str = Document
    """The type of its JSON, or else a media type."""
    status: int = 200
    errors: Mapping[int, type] = field(default_factory=dict)
    headers: tuple[str, ...] = ()

    async def respond(self, service: Service, request: Request) -> Response:
        try:
            result = await self.handler(await self._call(service, request))
        except HttpError as error:
            return failure(error)
        except InputError as error:
            where = {"line": error.place.line, "column": error.place.column} if error.place else {}
            return failure(HttpError(422, error.cause, hint=error.hint, **where))
        except sqlite3.DatabaseError as error:
            return failure(HttpError(503, f"the database cannot be used: {error}"))
        except ClientDisconnect:
            return Response(status_code=400)
        if isinstance(result, Response):
            return result
        if isinstance(self.gives, str):
            return Response(result, self.status, _HEADERS, self.gives)
        return Response(msgspec.json.encode(result), self.status, _HEADERS, JSON)

    async def _call(self, service: Service, request: Request) -> Call[Given]:
        call = Call[Given](service, request)
        service.access.check_site(request)
        if self.guard in (Guard.GUEST, Guard.HOST):
            call.by_host = service.access.is_host(request, guests=self.guard is Guard.GUEST)
        elif self.guard is Guard.AGENT:
            call.agent = call.check_token()
            call.room = await service.rooms.room(call.dialogue)
        if self.takes is None:
            return call
        try:
            if self.method == "POST":
                call.body = await _body(request)
                call.given = msgspec.json.decode(call.body, type=self.takes)
            else:
                call.given = msgspec.convert(dict(request.query_params), self.takes, strict=False)
        except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
            keys = ", ".join(field.name for field in msgspec.structs.fields(self.takes))
            raise InputError(f"cannot read the request: {error}", f"its keys are: {keys}") from None
        return call


async def _body(request: Request) -> bytes:
    body, declared = bytearray(), int(request.headers.get("content-length", 0))
    async for chunk in request.stream():
        body += chunk
        if max(len(body), declared) > limits.REQUEST_BYTES:
            raise HttpError(413, f"a request may have up to {limits.REQUEST_BYTES:,} bytes")
    return bytes(body)


def failure(error: HttpError, headers: Mapping[str, str] | None = None) -> Response:
    challenge = {"www-authenticate": "Bearer"} if error.status == 401 else {}
    sent = {**_HEADERS, **challenge, **(headers or {})}
    return Response(msgspec.json.encode(error.document), error.status, sent, JSON)


class Endpoints(list[Endpoint[Any]]):
    def add(
        self, method: Method, path: str, takes: type[Given] | None = None, **more: Any
    ) -> Callable[[Handler[Given]], Handler[Given]]:
        """Declare the decorated handler. A path under a dialogue needs its token by default."""
        guard = more.pop("guard", Guard.AGENT if path.startswith("/dialogues/{id}") else Guard.OPEN)

        def declare(handler: Handler[Given]) -> Handler[Given]:
            self.append(Endpoint(method, path, guard, handler, takes, **more))
            return handler

        return declare
