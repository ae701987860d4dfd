"""The `key: value` lines that open a transcript and name its protocol."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pdgp.dialogue.protocol import Header
from pdgp.dialogue.registry import protocol
from pdgp.dialogue.terms import unquoted, written
from pdgp.support.errors import InputError

_LINE = re.compile(r"\s*(\w+)\s*:\s*(.*)")
_NAME = re.compile(r'"(?:[^"\\]|\\.)+"|[^\s,"]+')
_COMMON = ("protocol", "dialogue", "agents")


class Setting(NamedTuple):
    """One `key: value` line of a header."""

    key: str
    value: str

    def __str__(self) -> str:
        return f"{self.key}: {self.value}"


def setting_in(code: str, header: Header | None) -> Setting | None:
    """The setting on a line, if it has one. Until there is a header, only `protocol` counts."""
    if not (found := _LINE.fullmatch(code.rstrip())):
        return None
    keys = (*_COMMON[1:], *header.protocol.settings) if header else _COMMON[:1]
    return Setting(found[1].lower(), found[2]) if found[1].lower() in keys else None


def with_setting(header: Header | None, setting: Setting) -> Header:
    """The header with one more setting. The first setting names the protocol."""
    key, value = setting
    if header is None:
        return Header(protocol(value.lower()))
    if key not in _COMMON:
        return header._replace(settings={**header.settings, key: value})
    names = tuple(map(unquoted, _NAME.findall(value)))
    if key == "agents":
        return header._replace(agents=distinct_agents(names))
    if len(names) != 1:
        raise InputError("a dialogue has one name", "quote a name that has spaces")
    return header._replace(dialogue=names[0])


def distinct_agents(names: Sequence[str]) -> tuple[str, ...]:
    if len(set(names)) < max(len(names), 2):
        raise InputError("a dialogue needs two agents or more, each with its own name")
    return tuple(names)


def settings_of(header: Header) -> Iterator[Setting]:
    """The lines that write a header out, less a default name and empty settings."""
    yield Setting("protocol", header.protocol.name)
    if header.dialogue != Header._field_defaults["dialogue"]:
        yield Setting("dialogue", written(header.dialogue))
    if header.agents:
        yield Setting("agents", ", ".join(map(written, header.agents)))
    yield from (Setting(*each) for each in header.settings.items() if each[1])
