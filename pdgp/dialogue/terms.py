"""Terms, of which the moves of every protocol are made, and how they are read and written."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

from lark import Token, Transformer
from msgspec import Struct

from pdgp.support.errors import InputError
from pdgp.support.files import Source, canonical
from pdgp.support.numbers import Time, show, time_of
from pdgp.support.parsing import StatementParser
from pdgp.support.wording import unescaped, visible

NAME = re.compile(r"[\w?+*/<>=-]+(\.[0-9]+)?")


class Term(Struct, frozen=True, cache_hash=True):
    """A name with any arguments. A step also has a start, and perhaps a duration."""

    name: str
    arguments: tuple[Term, ...] = ()
    start: Time | None = None
    duration: Time | None = None

    def __str__(self) -> str:
        arguments = f"({', '.join(map(str, self.arguments))})" if self.arguments else ""
        start = "" if self.start is None else f" at {show(self.start)}"
        length = "" if self.duration is None else f" for {show(self.duration)}"
        return f"{written(self.name)}{arguments}{start}{length}"


def unquoted(text: str) -> str:
    return unescaped(text[1:-1]) if text[0] == '"' else text


def written(name: str, plain: re.Pattern[str] = NAME) -> str:
    """A name, in quotes if it needs them."""
    if plain.fullmatch(name) and name.lower() not in ("at", "for"):
        return name
    return '"' + visible(name.replace("\\", "\\\\").replace('"', '\\"')) + '"'


_WORDING = {
    "NAME": "a name",
    "QUOTED": "a name",
    "COMMA_DECIMAL": "a name",
    "LABEL": "a label",
    "_COMMA": "','",
}
_TIME = re.compile(r"(?:[tT]_?)?([0-9]+(?:\.[0-9]+)?)")
_COMMA_AMOUNT = re.compile(r"=\(\s*[\w-]++(?:\([^()]*+\))?\s*+,\s*+(-?[0-9]++,[0-9]++)\s*+\)")


# The same few names recur throughout a transcript, so their terms are shared.
_bare_term = lru_cache(maxsize=4096)(Term)


def _timed(word: str, children: list[Token]) -> dict[str, Time]:
    given = children[0]
    if given.type == "COMMA_DECIMAL":
        cause = f"{given} is not a time, and {given.partition(',')[2]} is not a step"
        raise InputError(cause, f"write {given.replace(',', '.')}, with a decimal point")
    if not (found := _TIME.fullmatch(given)):
        raise InputError(f"{given.value!r} is not a time", "expected a number such as 7, or t_7")
    return {word: time_of(found[1])}


class TermBuilder(Transformer[Token, Any]):
    """Builds terms as the parser goes, with no tree in between."""

    def start(self, children: list[Token]) -> dict[str, Time]:
        return _timed("start", children)

    def length(self, children: list[Token]) -> dict[str, Time]:
        return _timed("duration", children)

    def term(self, children: list[Any]) -> Term:
        if len(children) == 1:
            return _bare_term(unquoted(children[0].value))
        timing: dict[str, Time] = {}
        while isinstance(children[-1], dict):
            timing |= children.pop()
        return Term(unquoted(children[0].value), tuple(children[1:]), **timing)


class LocutionParser(StatementParser):
    """A parser for `locutions.lark`, starting from one of its rules."""

    def __init__(self, start: str, builder: TermBuilder) -> None:
        super().__init__("locutions", [start], builder, _WORDING)

    def parse(self, text: str, start: str) -> Any:
        # The grammar would take =(fuel, 1,5) for a term with three arguments.
        if "=(" in text and (amount := _COMMA_AMOUNT.search(text)):
            hint = f"write {amount[1].replace(',', '.')}, with a decimal point"
            place = Source("", text).place(amount.start(1))
            raise InputError(f"{amount[1]} is not a number", hint, place)
        return super().parse(text, start)


_TERMS = LocutionParser("term", TermBuilder())


def parse_term(text: str) -> Term:
    """A fact or a step, as a move would write it."""
    term: Term = _TERMS.parse(canonical(text), "term")
    return term
