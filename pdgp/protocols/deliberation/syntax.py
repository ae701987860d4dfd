"""From the text of a deliberation move to a `Speech`."""

from __future__ import annotations

from typing import Any, NamedTuple

from lark import Token, Transformer

from pdgp.dialogue.terms import Term, unquoted
from pdgp.protocols.deliberation.moves import (
    SIGNATURES,
    TARGETS,
    Speech,
    SpeechAct,
    negation,
    usage,
)
from pdgp.support.errors import InputError, unknown
from pdgp.support.parsing import StatementParser

_WORDING = {
    "NAME": "a name",
    "QUOTED": "a name",
    "_NOT": "'~'",
    "_THEREFORE": "'=>'",
    "_TO": "'->'",
}
_ACTS = {act.replace("-", gap): act for act in SpeechAct for gap in ("-", "_", "")}


class _Content(NamedTuple):
    formulas: tuple[Term, ...] = ()
    conclusion: Term | None = None


class _SpeechBuilder(Transformer[Token, Any]):
    def atom(self, children: list[Any]) -> Term:
        name, arguments = unquoted(children[0].value), tuple(children[1:])
        negates = len(arguments) == 1 and name == "not"
        return negation(arguments[0]) if negates else Term(name, arguments)

    def negation(self, children: list[Term]) -> Term:
        return negation(children[0])

    def conclusion(self, children: list[Term]) -> _Content:
        return _Content((), children[0])

    def content(self, children: list[Any]) -> _Content:
        ending = children.pop() if children and isinstance(children[-1], _Content) else _Content()
        return _Content(tuple(children), ending.conclusion)

    def target(self, children: list[Token]) -> str:
        return unquoted(children[0].value)

    def move(self, children: list[Any]) -> Speech:
        # Not isinstance: a Token is a str too, and only the target is a plain one.
        target = children.pop() if type(children[-1]) is str else ""
        content = children.pop() if isinstance(children[-1], _Content) else _Content()
        *label, speaker, word = (unquoted(token.value) for token in children)
        if (act := _ACTS.get(word.lower())) is None:
            raise unknown("speech act", word, map(str, SpeechAct))
        if (fields := _fields(act, content)) is None:
            raise InputError(f"this is not what {act} takes", f"expected {usage(act)}")
        if bool(target) != (act in TARGETS):
            cause = f"{act} {'is not a reply' if target else 'must name the move that it answers'}"
            raise InputError(cause, f"expected {usage(act)}")
        return Speech(act, speaker, id="".join(label), target=target, **fields)


def _fields(act: SpeechAct, content: _Content) -> dict[str, Any] | None:
    formulas, conclusion = content
    if act is SpeechAct.ARGUE:
        return {"premises": formulas, "claim": conclusion} if conclusion else None
    names = SIGNATURES[act].names
    if conclusion or len(formulas) != len(names):
        return None
    if names == ("claim",):
        return {"claim": formulas[0]}
    plain = not any(each.arguments for each in formulas)
    return {n: each.name for n, each in zip(names, formulas, strict=True)} if plain else None


_STATEMENTS = StatementParser("deliberation", ["move", "formula"], _SpeechBuilder(), _WORDING)


def parse_speech(text: str) -> Speech:
    """One move of a deliberation.

    >>> print(parse_speech("m6  a2 : Argue(g, not(leads(c, g)) ⇒ ¬do(c)) → m3"))
    m6 a2: argue(g, ~leads(c, g) => ~do(c)) -> m3
    """
    speech: Speech = _STATEMENTS.parse(text, "move")
    return speech


def parse_formula(text: str) -> Term:
    formula: Term = _STATEMENTS.parse(text, "formula")
    return formula
