"""From the text of one statement to its moves, in any of the three notations."""

from __future__ import annotations

import json
from typing import Any

import msgspec
from lark import Token

from pdgp.dialogue.terms import LocutionParser, Term, TermBuilder, parse_term, unquoted
from pdgp.protocols.pdgp import fipa
from pdgp.protocols.pdgp.moves import Move, labelled_move, positional_move
from pdgp.support.errors import InputError
from pdgp.support.files import Source, canonical

_NAMES = ("speaker", "dialogue", "plan", "question", "evidence_type", "stage", "other")


class _JsonMove(msgspec.Struct, forbid_unknown_fields=True):
    locution: str
    speaker: str
    dialogue: str
    plan: str = ""
    question: str = ""
    element: str = ""
    evidence_type: str = ""
    evidence: str = ""
    action: str = ""
    stage: str = ""
    other: str = ""
    content: dict[str, list[str]] = {}


class _MoveBuilder(TermBuilder):
    def functional(self, children: list[Any]) -> Move:
        return positional_move(children[0].value, children[1:])

    def group(self, children: list[Any]) -> fipa.Phrase:
        items = [child.value if isinstance(child, Token) else child for child in children]
        return fipa.Phrase("", items)

    def phrase(self, children: list[Any]) -> fipa.Phrase:
        items: list[fipa.Item] = []
        timing: dict[str, Any] = {}
        for child in children:
            if isinstance(child, dict):
                timing |= child
            elif isinstance(child, fipa.Phrase):
                items += child.items
        return fipa.Phrase(unquoted(children[0].value), items, **timing)

    def fipa(self, children: list[Any]) -> Move:
        return fipa.move_of(self.group(children).items)

    def moves(self, children: list[Move]) -> list[Move]:
        return children


_MOVES = LocutionParser("moves", _MoveBuilder())


def parse_statement(text: str) -> list[Move]:
    """The moves in a text without comments. An error's position is within that text."""
    if text.lstrip().startswith("{"):
        return [_from_json(text)]
    moves: list[Move] = _MOVES.parse(text, "moves")
    return moves


def parse_move(text: str) -> Move:
    """One PDGP move, in any notation.

    >>> print(parse_move("Question(NGO, D1, PL_A, cqa3, move(NGO,2,6) at t_7)"))
    question(NGO, D1, PL_A, CQA-03, move(NGO, 2, 6) at 7)
    """
    move, *more = parse_statement(canonical(text))
    if more:
        raise InputError(f"there are {len(more) + 1} moves here", "give one")
    return move


def _from_json(text: str) -> Move:
    try:
        given = msgspec.structs.asdict(msgspec.json.decode(text, type=_JsonMove))
    except (msgspec.DecodeError, RecursionError) as error:
        hint = f"the keys are: {', '.join(_JsonMove.__struct_fields__)}"
        raise InputError(f"this is not a move in JSON: {error}", hint) from None
    word, sections = given.pop("locution"), given.pop("content")
    try:
        fields = {
            k: Term(Source.of_text(v).text) if k in _NAMES else parse_term(v)
            for k, v in given.items()
            if v
        }
        content = [Term(name, tuple(map(parse_term, terms))) for name, terms in sections.items()]
    except InputError as error:
        raise InputError(f"in one of its terms, {error.cause}", error.hint) from None
    return labelled_move(word, fields, content)


def move_json(move: Move) -> dict[str, object]:
    """A move as a JSON object, with its terms as text in the functional notation."""
    head = {"locution": move.locution.word, "speaker": move.speaker, "dialogue": move.dialogue}
    fields = {name: str(value) for name, value in move.fields().items()}
    sections = {each.name: list(map(str, each.arguments)) for each in move.content}
    return {**head, **fields, "content": sections} if sections else {**head, **fields}


def format_move(move: Move, notation: str = "functional") -> str:
    """One move as `functional`, `fipa` or `json` text."""
    if notation == "json":
        return json.dumps(move_json(move), ensure_ascii=False)
    if notation == "fipa":
        return fipa.fipa_text(move)
    head = str(msgspec.structs.replace(move, content=()))
    return head[:-1] + "".join(f",\n  {_laid_out(section)}" for section in move.content) + ")"


def _laid_out(section: Term) -> str:
    if len(text := str(section)) <= 96:
        return text
    return f"{section.name}(" + ",".join(f"\n    {term}" for term in section.arguments) + ")"
