"""Declaring an operation once, for both its route and its entry in the OpenAPI document."""

from __future__ import annotations

import inspect
import sqlite3
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from importlib.metadata import version
from typing import Any, Literal, TypeVar

import msgspec
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from pdgp import limits
from pdgp.critique.scenario import Scenario
from pdgp.dialogue.moves import Term
from pdgp.errors import InputError
from pdgp.files import canonical
from pdgp.server.access import Access, HttpError, bearer
from pdgp.server.messages import Document, Problem
from pdgp.server.rooms import Room, Rooms
from pdgp.server.workers import Workers

JSON = "application/json"
_HEADERS = {"cache-control": "no-store", "x-content-type-options": "nosniff"}
_SECURITY: dict[str, list[Document]] = {
    "open": [],
    "guest": [{"admin": []}, {}],
    "admin": [{"admin": []}],
    "agent": [{"agent": []}],
}
_T = TypeVar("_T")


@dataclass(frozen=True)
class Service:
    rooms: Rooms
    access: Access
    scenario: Scenario | None
    workers: Workers
    own_plans: dict[str, Mapping[str, tuple[Term, ...]]] = field(default_factory=dict)
    """Each agent's plans as it would publish them, once they have been asked for."""


@dataclass
class Call:
    """A request that has passed its operation's guard."""

    service: Service
    request: Request
    room: Room = field(init=False)
    agent: str = ""
    by_host: bool = False
    body: bytes = b""
    given: Any = None
    """The body or the query, as the operation's `takes`."""

    @property
    def dialogue(self) -> str:
        return canonical(self.request.path_params["id"])

    @property
    def trusted(self) -> bool:
        """Whether it may see its agent's own part of the scenario. A guest may pick any name."""
        scenario = self.service.scenario
        return bool(self.room.hosted and scenario and self.agent in scenario.agents)

    def holder(self) -> str | None:
        """The agent for whom its token speaks now. The host may have replaced it."""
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


Handler = Callable[[Call], Awaitable[Any]]


@dataclass(frozen=True)
class Operation:
    method: Literal["GET", "POST"]
    path: str
    guard: Literal["open", "guest", "admin", "agent"]
    """`guest` is as `admin`, but needs no token if the referee was not given one."""
    handler: Handler
    takes: Any = None
    gives: Any = Document
    """The type of its JSON, or else a media type."""
    status: int = 200
    errors: Mapping[int, Any] = field(default_factory=dict)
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

    async def _call(self, service: Service, request: Request) -> Call:
        call = Call(service, request)
        service.access.check_site(request)
        if self.guard in ("guest", "admin"):
            call.by_host = service.access.is_host(request, guests=self.guard == "guest")
        elif self.guard == "agent":
            call.agent = call.check_token()
            call.room = await service.rooms.room(call.dialogue)
        try:
            if self.method == "POST":
                call.body = await _body(request)
                call.given = msgspec.json.decode(call.body, type=self.takes)
            elif self.takes:
                call.given = msgspec.convert(dict(request.query_params), self.takes, strict=False)
        except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
            keys = ", ".join(self.takes.__struct_fields__)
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


class Operations(list[Operation]):
    def add(
        self, method: Literal["GET", "POST"], path: str, **more: Any
    ) -> Callable[[Handler], Handler]:
        """Unless it says otherwise, a route under a dialogue needs one of its tokens."""
        guard = more.pop("guard", "agent" if path.startswith("/dialogues/{id}") else "open")

        def declare(handler: Handler) -> Handler:
            self.append(Operation(method, path, guard, handler, **more))
            return handler

        return declare


def openapi(operations: Iterable[Operation]) -> Document:
    components: Document = {}

    def schema(kind: Any) -> Document:
        (own,), named = msgspec.json.schema_components(
            [kind], ref_template="#/components/schemas/{name}"
        )
        components.update(named)
        return own

    def content(kind: Any) -> Document:
        return {kind: {}} if isinstance(kind, str) else {JSON: {"schema": schema(kind)}}

    def entry(each: Operation) -> Document:
        text = {"type": "string", "minLength": 1}
        parameters: list[Document] = [
            {"name": name, "in": "header", "schema": text} for name in each.headers
        ]
        failures = [
            403,
            422,
            503,
            *[401] * (each.guard != "open"),
            *[413] * (each.method == "POST"),
        ]
        responses = {each.status: each.gives, **dict.fromkeys(failures, Problem), **each.errors}
        found: Document = {
            "operationId": each.handler.__name__,
            "description": inspect.getdoc(each.handler),
            "security": _SECURITY[each.guard],
            "parameters": parameters,
            "responses": {
                str(status): {"description": HTTPStatus(status).phrase, "content": content(kind)}
                for status, kind in sorted(responses.items())
            },
        }
        if "{id}" in each.path:
            parameters.append({"name": "id", "in": "path", "required": True, "schema": text})
        if each.method == "POST":
            found["requestBody"] = {"required": True, "content": content(each.takes)}
        elif each.takes and schema(each.takes):
            fields = components[each.takes.__name__]["properties"].items()
            parameters += ({"name": name, "in": "query", "schema": its} for name, its in fields)
        return found

    paths: dict[str, Document] = {}
    for each in operations:
        paths.setdefault(each.path, {})[each.method.lower()] = entry(each)
    tokens = {name: {"type": "http", "scheme": "bearer"} for name in ("admin", "agent")}
    return {
        "openapi": "3.1.0",
        "info": {"title": "pdgp referee", "version": version("pdgp")},
        "paths": paths,
        "components": {"schemas": components, "securitySchemes": tokens},
    }
