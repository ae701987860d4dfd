"""Transcripts: moves and comments, line by line. One that cannot be read spoils no other."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from pdgp.dialogue.moves import Locution, Move
from pdgp.dialogue.syntax import format_move, parse_statement
from pdgp.errors import InputError, Place, unknown
from pdgp.files import Location, Source, read_source

NOTATIONS = ("functional", "fipa", "json")

_STRING = r'"(?:[^"\\]|\\.)*+"'
_CODE = re.compile(rf'(?:[^"%#]++|{_STRING}|")*+')
_SPECIAL = re.compile(r'["%#]')
_WORDS = "|".join(dict.fromkeys(each.word.replace("_", "[-_]?") for each in Locution))
_BEGINS = re.compile(rf"\s*(?:\{{|\(?\s*(?:{_WORDS})\s*(?:\(|:sender|$))", re.IGNORECASE)
_JSON_COMMENT = re.compile(rf'\s*\{{\s*"comment"\s*:\s*({_STRING})\s*\}}\s*')


class Comment(NamedTuple):
    text: str
    """What follows the `%`."""
    trailing: bool = False


class Unreadable(NamedTuple):
    error: InputError
    text: str


class Entry(NamedTuple):
    line: int
    item: Move | Comment | Unreadable | None
    """None is a blank line."""


class Transcript(NamedTuple):
    name: str
    entries: list[Entry]

    @classmethod
    def of(cls, moves: Iterable[Move], name: str = "<moves>") -> Transcript:
        return cls(name, [Entry(line, move) for line, move in enumerate(moves, 1)])

    @property
    def moves(self) -> list[Move]:
        """Every move. Raises the first syntax error, if there is one."""
        for _, item in self.entries:
            if isinstance(item, Unreadable):
                raise item.error
        return [item for _, item in self.entries if isinstance(item, Move)]


def read_transcript(location: Location) -> Transcript:
    """Read moves in any notation, or a mixture. Syntax errors are kept as entries."""
    return parse_transcript(read_source(location))


def parse_transcript(source: Source | str) -> Transcript:
    source = Source.of_text(source) if isinstance(source, str) else source
    return Transcript(source.name, list(_entries(source)))


def _entries(source: Source) -> Iterator[Entry]:
    """A statement runs until its brackets balance, or another clearly begins."""
    lines = source.text.removesuffix("\n").split("\n")
    pending: list[str] = []
    first = depth = 0
    for number, line in enumerate(lines, 1):
        if pending and _BEGINS.match(line) and _indent(line) <= _indent(pending[0]):
            yield from _statement(source.name, lines, first, pending)
            pending = []
        code, bare, comment = line, line, None
        if _SPECIAL.search(line):
            code, bare, comment = _split(line)
        if not pending:
            first, depth = number, 0
        if pending or code.strip():
            pending.append(code)
            depth += bare.count("(") - bare.count(")")
        elif comment is None:
            yield Entry(number, None)
        ended = bool(pending) and depth <= 0
        if ended:
            yield from _statement(source.name, lines, first, pending)
            pending = []
        if comment is not None:
            yield Entry(number if ended else first, Comment(comment, trailing=ended))
    if pending:
        yield from _statement(source.name, lines, first, pending)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _split(line: str) -> tuple[str, str, str | None]:
    """A line without its comment, the same without quoted text, and the comment."""
    if remark := _JSON_COMMENT.fullmatch(line):
        with suppress(ValueError):
            return "", "", " " + " ".join(json.loads(remark[1]).splitlines())
    code = _CODE.match(line)
    assert code
    return (
        code[0],
        re.sub(_STRING, "", code[0]),
        line[code.end() + 1 :].rstrip() if code.end() < len(line) else None,
    )


def _statement(name: str, lines: list[str], first: int, code: list[str]) -> list[Entry]:
    text = "\n".join(code)
    try:
        return [Entry(first, move) for move in parse_statement(text)]
    except InputError as error:
        line, column = (
            (first + error.place.line - 1, error.place.column) if error.place else (first, 0)
        )
        located = InputError(error.cause, error.hint, Place(name, line, column, lines[line - 1]))
        return [Entry(first, Unreadable(located, text))]


def format_transcript(transcript: Transcript, notation: str = "functional") -> str:
    """The same moves and comments as `functional`, `fipa` or `json` (JSON Lines) text."""
    if notation not in NOTATIONS:
        raise unknown("notation", notation, NOTATIONS)
    lines: list[str] = []
    for _, item in transcript.entries:
        if isinstance(item, Unreadable):
            raise item.error
        if isinstance(item, Move):
            lines.append(format_move(item, notation))
        elif notation == "json":
            lines += (
                [json.dumps({"comment": item.text.strip()}, ensure_ascii=False)] if item else []
            )
        elif item and item.trailing:
            lines[-1] += f"  %{item.text}"
        else:
            lines.append(f"%{item.text.rstrip()}" if item else "")
    return "".join(f"{line}\n" for line in lines)
