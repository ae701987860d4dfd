"""Frameworks as JSON documents: pdgp's own, PyArg's and AF-XRAY's."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any, Literal, TypeVar

import msgspec

from pdgp.abstract import Framework
from pdgp.formats.parts import Parts
from pdgp.support.errors import InputError, Place
from pdgp.support.files import Source, canonical

Name = str | int
_T = TypeVar("_T")


class _Own(msgspec.Struct, forbid_unknown_fields=True):
    arguments: list[Name]
    attacks: list[tuple[Name, Name]]
    values: dict[str, str] = {}
    facts: list[Name] = []
    prefers: list[tuple[str, str]] = []
    meta: list[tuple[Name, Name, Name]] = []
    joint: list[tuple[list[Name], Name]] = []
    notes: dict[str, str] = {}
    format: Literal["pdgp-framework"] = "pdgp-framework"
    version: Literal[1] = 1


class _Annotated(msgspec.Struct):
    id: Name
    annotation: str | None = None


class _Defeat(msgspec.Struct, rename={"source": "from", "target": "to"}):
    source: Name
    target: Name


class _PyArg(msgspec.Struct, forbid_unknown_fields=True):
    """AF-XRAY's files are PyArg's with an object in place of each name and pair."""

    arguments: list[Name | _Annotated]
    defeats: list[tuple[Name, Name] | _Defeat]
    name: str | None = None


def parse(source: Source) -> Framework:
    """Read any of the JSON formats, told apart by their keys."""
    try:
        document = json.loads(source.text, object_pairs_hook=_without_repeats)
        # JSON can escape a lone surrogate, which could never be written out. Encoding finds it.
        json.dumps(document, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON: {error.msg}", "", source.place(error.pos)) from None
    # It is a ValueError too, and would lose its message below.
    except InputError:
        raise
    except (RecursionError, ValueError):
        cause = "this JSON is nested too deeply, or holds broken text or an enormous number"
        raise InputError(cause) from None
    keys = document.keys() if isinstance(document, dict) else set()
    if keys & {"AIF", "nodes"}:
        from pdgp.formats import aif

        return aif.framework_of(typed(document.get("AIF", document), aif.Document, source))
    if "defeats" in keys:
        return _from_pyarg(typed(document, _PyArg, source))
    own = typed(document, _Own, source)
    return Parts(
        [name_of(name) for name in own.arguments],
        [(name_of(a), name_of(b)) for a, b in own.attacks],
        {name_of(name): name_of(value) for name, value in own.values.items()},
        [name_of(name) for name in own.facts],
        [(name_of(better), name_of(worse)) for better, worse in own.prefers],
        [(name_of(z), name_of(x), name_of(y)) for z, x, y in own.meta],
        [([name_of(name) for name in group], name_of(target)) for group, target in own.joint],
        own.notes,
    ).framework()


def name_of(name: Name) -> str:
    """An argument's or value's name in canonical form. JSON may give it as a number."""
    if name == "":
        raise InputError("a name is empty", about=['""'])
    return canonical(str(name))


def typed(document: object, shape: type[_T], source: Source) -> _T:
    """Convert parsed JSON to `shape`, locating any mismatch at its key in the source."""
    try:
        return msgspec.convert(document, shape)
    except msgspec.ValidationError as error:
        fields = [field.encode_name for field in msgspec.structs.fields(shape)]  # type: ignore[arg-type]
        key = str(error).split("`")[-2].removeprefix("$.").partition("[")[0]
        place = source.find([key]) if key else Place(source.name)
        raise InputError(str(error), f"the keys are: {', '.join(fields)}", place) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InputError(f"the key {key!r} stands twice in one object", "keep one", about=[key])
    return members


def _from_pyarg(document: _PyArg) -> Framework:
    nodes = [
        each if isinstance(each, _Annotated) else _Annotated(each) for each in document.arguments
    ]
    edges = [each if isinstance(each, _Defeat) else _Defeat(*each) for each in document.defeats]
    return Framework(
        [name_of(node.id) for node in nodes],
        [(name_of(edge.source), name_of(edge.target)) for edge in edges],
        notes={name_of(node.id): node.annotation or "" for node in nodes},
    )


def laid_out(document: dict[str, Any]) -> Iterator[str]:
    """JSON with one line for each key of the outermost object."""
    members = (
        f'  "{key}": {json.dumps(item, ensure_ascii=False)}' for key, item in document.items()
    )
    yield "{\n" + ",\n".join(members) + "\n}\n"


def render(framework: Framework) -> Iterator[str]:
    parts = Parts.of(framework)._asdict()
    used = {key: part for key, part in parts.items() if part or key in ("arguments", "attacks")}
    return laid_out({"format": "pdgp-framework", "version": 1, **used})


def render_pyarg(framework: Framework) -> Iterator[str]:
    arguments = list(framework.arguments)
    return laid_out({"name": "", "arguments": arguments, "defeats": framework.attacks})


def render_xray(framework: Framework) -> Iterator[str]:
    notes = framework.notes
    nodes = [{"id": a, "annotation": notes.get(a, ""), "url": ""} for a in framework.arguments]
    edges = [{"from": a, "to": b, "annotation": ""} for a, b in framework.attacks]
    return laid_out({"name": "", "arguments": nodes, "defeats": edges})
