"""The referee as an ASGI application: its endpoints, its OpenAPI document and its page."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import Struct
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pdgp.render.report import asset
from pdgp.server import reading_routes, scenario_routes, writing_routes
from pdgp.server.access import HttpError
from pdgp.server.endpoints import Call, Endpoint, Endpoints, Service, failure
from pdgp.server.messages import Document
from pdgp.server.openapi import openapi

_API = [*writing_routes.ENDPOINTS, *reading_routes.ENDPOINTS, *scenario_routes.ENDPOINTS]
_FILES = Endpoints()
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self'; "
    "img-src data:; frame-ancestors 'none'; form-action 'none'"
)


@cache
def _file(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


@_FILES.add("GET", "/")
async def _page(call: Call[Struct]) -> Response:
    return Response(_file("page.html"), 200, {"content-security-policy": _POLICY}, "text/html")


@_FILES.add("GET", "/page.js", gives="text/javascript")
async def _script(call: Call[Struct]) -> str:
    return _file("page.js")


@_FILES.add("GET", "/page.css", gives="text/css")
async def _style(call: Call[Struct]) -> str:
    return asset(".css") + _file("page.css")


@_FILES.add("GET", "/openapi.json")
async def _openapi(call: Call[Struct]) -> Document:
    return openapi(_API)


def application(service: Service) -> Starlette:
    by_path: dict[str, dict[str, Endpoint[Any]]] = {}
    for endpoint in (*_API, *_FILES):
        by_path.setdefault(endpoint.path, {})[endpoint.method] = endpoint

    def dispatcher(methods: dict[str, Endpoint[Any]]) -> Callable[[Request], Awaitable[Response]]:
        async def respond(request: Request) -> Response:
            return await methods[request.method.replace("HEAD", "GET")].respond(service, request)

        return respond

    async def no_route(request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        problem = HttpError(error.status_code, error.detail, hint="see /openapi.json")
        return failure(problem, error.headers)

    # One route for each path, so that a 405 answer lists all of the path's methods.
    routes = [Route(path, dispatcher(its), methods=list(its)) for path, its in by_path.items()]
    app = Starlette(routes=routes, exception_handlers={HTTPException: no_route})
    app.router.redirect_slashes = False
    return app
