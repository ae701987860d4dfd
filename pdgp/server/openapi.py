"""The OpenAPI document, made from the endpoints' own declarations."""

from __future__ import annotations

import inspect
from collections.abc import Iterable
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

import msgspec

from pdgp.server.endpoints import JSON, Endpoint, Guard
from pdgp.server.messages import Document, Problem


def openapi(endpoints: Iterable[Endpoint[Any]]) -> Document:
    components: Document = {}

    def schema(kind: Any) -> Document:
        template = "#/components/schemas/{name}"
        (own,), named = msgspec.json.schema_components([kind], ref_template=template)
        components.update(named)
        return own

    def content(kind: Any) -> Document:
        return {kind: {}} if isinstance(kind, str) else {JSON: {"schema": schema(kind)}}

    def entry(each: Endpoint[Any]) -> Document:
        text: Any = {"type": "string", "minLength": 1}
        parameters = [{"name": name, "in": "header", "schema": text} for name in each.headers]
        failures = [403, 422, 503]
        failures += [] if each.guard is Guard.OPEN else [401]
        failures += [413] if each.method == "POST" else []
        responses = {each.status: each.gives, **dict.fromkeys(failures, Problem), **each.errors}
        found: Document = {
            "operationId": each.handler.__name__,
            "description": inspect.getdoc(each.handler),
            "security": each.guard.value,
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
    for each in endpoints:
        paths.setdefault(each.path, {})[each.method.lower()] = entry(each)
    tokens = {name: {"type": "http", "scheme": "bearer"} for name in ("admin", "agent")}
    return {
        "openapi": "3.1.0",
        "info": {"title": "pdgp referee", "version": version("pdgp")},
        "paths": paths,
        "components": {"schemas": components, "securitySchemes": tokens},
    }
