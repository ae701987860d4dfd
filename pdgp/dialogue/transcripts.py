"""Transcripts: moves and comments by line. A syntax error spoils only its own statement."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from pdgp.dialogue.headers import Setting, setting_in, settings_of, with_setting
from pdgp.dialogue.protocol import AnyProtocol, Header
from pdgp.dialogue.referee import Utterance
from pdgp.dialogue.registry import DEFAULT, protocol
from pdgp.support.errors import InputError, Place, unknown
from pdgp.support.file_kinds import Kind, mistaken
from pdgp.support.files import Location, Source, read_source
from pdgp.support.wording import visible

_STRING = r'"(?:[^"\\]|\\.)*+"'
_CODE = re.compile(rf'(?:[^"%#]++|{_STRING}|")*+')
_SPECIAL = re.compile(r'["%#]')
_JSON_COMMENT = re.compile(rf'\s*\{{\s*"comment"\s*:\s*({_STRING})\s*\}}\s*')


class Comment(NamedTuple):
    text: str
    """What follows the `%`."""
    trailing: bool = False


class Unreadable(NamedTuple):
    """A statement that could not be parsed, with its syntax error."""

    error: InputError
    text: str


class Entry(NamedTuple):
    """One item of a transcript, with the line on which it starts."""

    line: int
    item: Utterance | Setting | Comment | Unreadable | None
    """None is a blank line."""


NOT_MOVES = (Setting, Comment, Unreadable, type(None))


class Transcript(NamedTuple):
    """The moves and comments of one or more dialogues, each with its line."""

    name: str
    entries: list[Entry]
    header: Header

    @classmethod
    def of(
        cls, moves: Iterable[Utterance], name: str = "<moves>", header: Header | None = None
    ) -> Transcript:
        """A transcript of these moves. The default protocol needs no header, and gets none."""
        header = header or Header(protocol(DEFAULT))
        settings = () if header.protocol.name == DEFAULT else settings_of(header)
        return cls(name, [Entry(*each) for each in enumerate([*settings, *moves], 1)], header)

    @property
    def protocol(self) -> AnyProtocol:
        return self.header.protocol

    def readable(self) -> Iterator[tuple[int, Any]]:
        """Each move that could be read, after its line number."""
        return (entry for entry in self.entries if not isinstance(entry.item, NOT_MOVES))

    @property
    def moves(self) -> list[Any]:
        """Every move. Raises the first syntax error, if there is one."""
        for _, item in self.entries:
            if isinstance(item, Unreadable):
                raise item.error
        return [move for _, move in self.readable()]


def read_transcript(location: Location) -> Transcript:
    """Read moves in any notation of the header's protocol. Syntax errors are kept as entries."""
    transcript = parse_transcript(read_source(location))
    if not any(transcript.readable()) and (error := mistaken(Kind.TRANSCRIPT, location)):
        raise error
    return transcript


def parse_transcript(source: Source | str) -> Transcript:
    """A transcript from text. See `read_transcript`."""
    source = Source.of(source)
    lines = source.text.removesuffix("\n").split("\n")
    header, settings = _header(source, lines)
    entries = _entries(source.name, lines, header.protocol, settings)
    return Transcript(source.name, list(entries), header)


def as_transcript(given: Transcript | Location) -> Transcript:
    return given if isinstance(given, Transcript) else read_transcript(given)


def _header(source: Source, lines: list[str]) -> tuple[Header, dict[int, Setting]]:
    """The header, and its settings by line number."""
    header, settings = None, dict[int, Setting]()
    for number, line in enumerate(lines, 1):
        if not (code := _split(line)[0]).strip():
            continue
        if not (setting := setting_in(code, header)):
            break
        try:
            if any(setting.key == earlier.key for earlier in settings.values()):
                raise InputError(f"the header gives {setting.key} twice", "keep one")
            header, settings[number] = with_setting(header, setting), setting
        except InputError as error:
            raise error.at(source.line(number)) from None
    if header:
        try:
            # Only the protocol can tell whether its settings make sense.
            header.protocol.start(header)
        except InputError as error:
            at_fault = (n for n, each in settings.items() if each.key in error.about)
            raise error.at(source.line(next(at_fault, min(settings)))) from None
    return header or Header(protocol(DEFAULT)), settings


def _entries(
    name: str, lines: list[str], protocol: AnyProtocol, settings: dict[int, Setting]
) -> Iterator[Entry]:
    """Split lines into entries. A statement ends when its brackets balance or another begins."""

    def statement() -> list[Entry]:
        text = "\n".join(pending)
        pending.clear()
        if first in settings:
            return [Entry(first, settings[first])]
        try:
            return [Entry(first, each) for each in protocol.parse(text)]
        except InputError as error:
            line = first + error.place.line - 1 if error.place else first
            place = Place(name, line, error.place.column if error.place else 0, lines[line - 1])
            return [Entry(first, Unreadable(InputError(error.cause, error.hint, place), text))]

    pending: list[str] = []
    first = depth = 0
    for number, line in enumerate(lines, 1):
        if pending and protocol.begins.match(line) and _indent(line) <= _indent(pending[0]):
            yield from statement()
        code, bare, comment = _split(line) if _SPECIAL.search(line) else (line, line, None)
        if not pending:
            first, depth = number, 0
        if pending or code.strip():
            pending.append(code)
            depth += bare.count("(") - bare.count(")")
        elif comment is None:
            yield Entry(number, None)
        if ended := bool(pending) and depth <= 0:
            yield from statement()
        if comment is not None:
            yield Entry(number if ended else first, Comment(comment, trailing=ended))
    if pending:
        yield from statement()


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _split(line: str) -> tuple[str, str, str | None]:
    """A line without its comment, the same without quoted text, and the comment."""
    if remark := _JSON_COMMENT.fullmatch(line):
        with suppress(ValueError):
            return "", "", " " + " ".join(json.loads(remark[1]).splitlines())
    code = _CODE.match(line)
    assert code
    comment = line[code.end() + 1 :].rstrip() if code.end() < len(line) else None
    return code[0], re.sub(_STRING, "", code[0]), comment


def format_transcript(transcript: Transcript, notation: str = "functional") -> str:
    """The same moves and comments. PDGP has `functional`, `fipa` and `json` (JSON Lines) text."""
    protocol = transcript.protocol
    if notation not in protocol.notations:
        raise unknown(f"notation for {protocol.name}", notation, protocol.notations)
    lines: list[str] = []
    for _, item in transcript.entries:
        if isinstance(item, Unreadable):
            raise item.error
        if isinstance(item, Setting):
            lines.append(str(item))
        elif item is not None and not isinstance(item, Comment):
            lines.append(protocol.format(item, notation))
        elif notation == "json":
            if item:  # JSON Lines has no blank lines.
                lines.append(json.dumps({"comment": item.text.strip()}, ensure_ascii=False))
        elif item and item.trailing:
            lines[-1] += f"  %{item.text}"
        else:
            lines.append(f"%{item.text.rstrip()}" if item else "")
    return visible("".join(f"{line}\n" for line in lines), keep="\n\t")
