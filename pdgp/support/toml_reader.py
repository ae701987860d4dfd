"""Reading TOML with errors that give the line, the cause and what would be accepted."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any, TypeVar

from pdgp.support import limits
from pdgp.support.errors import InputError, Place, unknown
from pdgp.support.files import Source

_T = TypeVar("_T")
_KEY = r"""(?:[\w-]+|"[^"]*"|'[^']*')"""
_ENTRY = re.compile(rf"[ \t]*(\[*)[ \t]*({_KEY}(?:[ \t]*\.[ \t]*{_KEY})*)[ \t]*[]=]")
_BARE_ACCENTS = re.compile(r"""^[ \t]*\[[^\]"'\n]*\]|^[ \t]*[\w.-]+(?=[ \t]*=)""", re.M)
_KINDS = {
    str: "text in quotes",
    bool: "true or false",
    dict: "a table",
    list: "a list",
    int: "a whole number",
}


class TomlTable:
    """A TOML table that knows where it stands in its file."""

    def __init__(self, source: Source, data: dict[str, Any], path: tuple[str, ...] = ()) -> None:
        self._source = source
        self._data = data
        self._path = path

    @classmethod
    def parse(cls, source: Source) -> TomlTable:
        try:
            data = tomllib.loads(_with_quoted_accents(source.text), parse_float=Decimal)
        except (RecursionError, ValueError) as error:
            cause, _, where = str(error).partition(" (at ")
            line = re.match(r"line (\d+)", where)
            place = source.line(int(line[1])) if line else source.place(len(source.text.rstrip()))
            if isinstance(error, RecursionError):
                cause = "it is nested too deeply"
            hint = 'expected [section] headings and lines such as key = "text"'
            raise InputError(f"this is not valid TOML: {cause}", hint, place) from None
        return cls(source, data)

    def __iter__(self) -> Iterator[str]:
        return iter(self._data)

    def __contains__(self, key: str) -> bool:
        return key in self._data

    def place(self, *keys: str) -> Place:
        """The line that sets a key, or else the nearest heading above it."""
        wanted, heading = [*self._path, *keys], list[str]()
        if not self._source.name:  # The table came from a program, so only its keys say where.
            return Place(".".join(wanted))
        best, best_depth = Place(self._source.name), 0
        for number, line in enumerate(self._source.text.split("\n"), 1):
            if entry := _ENTRY.match(line):
                path = [key.strip("\"'") for key in re.findall(_KEY, entry[2])]
                heading, path = (path, path) if entry[1] else (heading, heading + path)
                depth = min(len(path), len(wanted))
                if depth > best_depth and path[:depth] == wanted[:depth]:
                    best, best_depth = Place(self._source.name, number, 0, line), depth
        return best

    @contextmanager
    def about(self, *keys: str) -> Iterator[None]:
        """Locate at a key any error that is not already in a file of its own."""
        try:
            yield
        except InputError as error:
            inner = error.place
            if inner and inner.file and inner.line:
                raise
            place = self.place(*keys)
            elsewhere = inner and inner.file not in ("", place.file)
            cause = f"{inner.file}: {error.cause}" if inner and elsewhere else error.cause
            # An error within a string's text is located exactly, if the file has it verbatim.
            if inner and inner.text:
                found = self._source.text.find(inner.text, self._offset(place))
                if found >= 0:
                    place = self._source.place(found + max(0, inner.column - 1))
            raise InputError(cause, error.hint, place) from None

    def _offset(self, place: Place) -> int:
        earlier = self._source.text.split("\n")[: max(0, place.line - 1)]
        return sum(len(line) + 1 for line in earlier)

    def allow(self, *keys: str) -> None:
        """Refuse any key but these."""
        for key in self._data:
            if key not in keys:
                raise unknown("key", key, keys, self.place(key))

    def require(self, key: str, example: str) -> None:
        if key not in self._data:
            owner = f"[{'.'.join(self._path)}]" if self._path else "the file"
            raise InputError(f"{owner} has no {key}", f"add {example}", self.place())

    def get(self, key: str, kind: type[_T], default: _T) -> _T:
        value = self._data.get(key, default)
        if type(value) is not kind:
            raise InputError(f"{key} must be {_KINDS[kind]}", "", self.place(key))
        return value

    def number(self, key: str, *, signed: bool = False) -> Decimal | None:
        if (value := self._data.get(key)) is None:
            return None
        number = Decimal(value) if type(value) in (int, Decimal) else Decimal("nan")
        in_range = number.is_finite() and -limits.NUMBER_DIGITS < number.adjusted() < 18
        if not in_range or (number < 0 and not signed):
            wanted = "a number of up to 18 digits" + ("" if signed else ", 0 or more")
            raise InputError(f"{key} must be {wanted}", "as in 40 or 2.5", self.place(key))
        return number

    def texts(self, key: str) -> list[str]:
        """A list of texts. One text alone counts as a list of it."""
        value = self._data.get(key, [])
        values = [value] if isinstance(value, str) else value
        if not isinstance(values, list) or not all(isinstance(each, str) for each in values):
            raise InputError(f"{key} must be a list of texts", 'as in ["a", "b"]', self.place(key))
        return values

    def names(self, key: str, noun: str, known: Collection[str]) -> tuple[str, ...]:
        """The distinct texts under a key, each of which must be among `known`."""
        for name in self.texts(key):
            if name not in known:
                raise unknown(noun, name, known, self.place(key))
        return tuple(dict.fromkeys(self.texts(key)))

    def table(self, key: str) -> TomlTable:
        return TomlTable(self._source, self.get(key, dict, {}), (*self._path, key))

    def tables(self, key: str) -> dict[str, TomlTable]:
        outer = self.table(key)
        return {name: outer.table(name) for name in outer}


def _with_quoted_accents(text: str) -> str:
    """Put quotes round bare keys such as José. TOML 1.0 needs them, but people leave them off."""

    def quoted(word: re.Match[str]) -> str:
        return word[0] if word[0].isascii() else f'"{word[0]}"'

    if text.isascii():
        return text
    return _BARE_ACCENTS.sub(lambda key: re.sub(r"[\w-]+", quoted, key[0]), text)
