"""Running the grammars in `grammar/`, with syntax errors put in the user's terms."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib.util import cache_from_source
from itertools import accumulate
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from pdgp.support import limits
from pdgp.support.errors import InputError
from pdgp.support.files import Source, shipped

Node = Tree[Token]

_WORD = re.compile(r"[(),]|[^\s(),]{1,40}")
_MOST_EXPECTED = 14
_DEPTH_CHANGE = {"(": 1, ")": -1}
_SHALLOW = 20


def new_parser(grammar: str, start: list[str], builder: object = None) -> Lark:
    """An LALR parser. With a `builder`, its methods make the result in place of a tree."""
    text = (shipped("grammar") / f"{grammar}.lark").read_text(encoding="utf-8")
    # Building the tables takes longer than a small job. Lark keeps them beside our bytecode, checks
    # them against the grammar and its own version, and builds them anew if it cannot use the file.
    tables = Path(cache_from_source(__file__)).with_name(f"{grammar}-{start[0]}.tables")
    return Lark(
        text,
        parser="lalr",
        start=start,
        maybe_placeholders=False,
        transformer=builder,
        cache=str(tables),
    )


@dataclass
class StatementParser:
    """Parses short texts, in which a quoted name may hold brackets.

    The Lark parser is built on first use.
    """

    grammar: str
    starts: list[str]
    builder: object
    wording: dict[str, str]

    @cached_property
    def _lark(self) -> Lark:
        return new_parser(self.grammar, self.starts, self.builder)

    def parse(self, text: str, start: str) -> Any:
        """Parse a text from the grammar's rule `start`. An error's position is within that text."""
        if text.count("(") > _SHALLOW:
            check_nesting(Source("", text), ignored=r'"(?:[^"\\\n]|\\.)*"')
        try:
            return self._lark.parse(text, start)
        except UnexpectedInput as error:
            raise syntax_error(error, self._lark, Source("", text), self.wording) from None


def check_nesting(source: Source, ignored: str) -> None:
    """Refuse brackets nested so deeply that walking their tree could overflow the stack.

    Brackets within a match of the pattern `ignored` do not count.
    """
    brackets = re.sub(r"[^()]+", "", re.sub(ignored, "", source.text))
    if max(accumulate(map(_DEPTH_CHANGE.__getitem__, brackets)), default=0) <= limits.NESTING:
        return
    depth = 0  # Only a text that is refused pays for finding the place.
    for found in re.finditer(rf"(\()|(\))|{ignored}", source.text):
        depth += 1 if found[1] else -1 if found[2] else 0
        if depth > limits.NESTING:
            cause = f"brackets are nested more than {limits.NESTING} deep"
            raise InputError(cause, "", source.place(found.start()))


def syntax_error(
    error: UnexpectedInput, lark: Lark, source: Source, wording: dict[str, str]
) -> InputError:
    """Turn Lark's error into an `InputError` that says what was expected.

    `wording` says how to describe each terminal that is not a fixed word.
    """
    assert isinstance(error, UnexpectedToken | UnexpectedCharacters)
    allowed = error.allowed if isinstance(error, UnexpectedCharacters) else error.accepts
    hint = _expected(allowed or (), lark, wording)
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        return InputError("the text ends too soon", hint, source.place(len(source.text.rstrip())))
    offset = error.pos_in_stream or 0
    if cause := stray_character(source.text[offset : offset + 1]):
        return InputError(*cause, source.place(offset))
    word = _WORD.match(source.text, offset)
    return InputError(
        f"did not expect {word[0] if word else ''!r} here", hint, source.place(offset)
    )


def stray_character(text: str) -> tuple[str, str] | None:
    """An error's cause and hint, if the text has a smart quote, typographic dash or bad byte."""
    if "\ufffd" in text:
        return "this is not UTF-8 text", "save the file as UTF-8"
    if found := re.search("[\u2010-\u2015\u2212]|([\u2018-\u201f])", text):
        kind = "smart quote" if found[1] else "typographic dash"
        return f"{found[0]} is a {kind}", "type it again in a plain text editor, or delete it"
    return None


def _expected(terminals: Iterable[str], lark: Lark, wording: dict[str, str]) -> str:
    wording = {"$END": "the end of the text", "<END-OF-FILE>": "the end of the text", **wording}
    options = sorted(
        {wording.get(name) or repr(lark.get_terminal(name).pattern.value) for name in terminals}
    )
    more = ", ..." if len(options) > _MOST_EXPECTED else ""
    return f"expected {', '.join(options[:_MOST_EXPECTED])}{more}" if options else ""
