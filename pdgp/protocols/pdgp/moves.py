"""Moves: who says what, in which dialogue."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache
from typing import Any

from msgspec import Struct

from pdgp.critique.questions.catalogue import standard_id
from pdgp.dialogue.signatures import Signature
from pdgp.dialogue.terms import Term, written
from pdgp.support.errors import InputError, unknown


class Stage(StrEnum):
    """The stages of a PDGP dialogue."""

    OPENING = "Opening"
    PROPOSING = "Proposing"
    EVALUATING = "Evaluating"
    CHANGING = "Changing"
    REFINING = "Refining"
    SELECTING = "Selecting"
    CLOSING = "Closing"


class Locution(StrEnum):
    """The thesis's L1 to L19, then pdgp's additions."""

    OPEN = "open_dialogue"
    ENTER = "enter_dialogue"
    PROPOSE = "propose"
    QUESTION = "question"
    CHALLENGE = "challenge"
    ASSERT = "assert"
    JUSTIFY = "justify"
    ACCEPT = "accept"
    REJECT = "reject"
    RETRACT = "retract"
    PROPOSE_CHANGE = "propose_change"
    ACCEPT_CHANGE = "accept_change"
    REJECT_CHANGE = "reject_change"
    PROPOSE_ACTION = "propose_action"
    ACCEPT_ACTION = "accept_action"
    REJECT_ACTION = "reject_action"
    RETRACT_ACTION = "retract_action"
    AGREE = "agree"
    LEAVE = "leave_dialogue"
    CONCEDE = "concede"
    PREFER = "prefer"
    PREFER_EQUAL = "prefer_equal"
    INQUIRE = "inquire"
    TESTIFY = "testify"
    RESTATE = "restate"

    @property
    def word(self) -> str:
        """The locution as it is written. Those on actions share the words of those on plans."""
        return self.removesuffix("_action")


class Move(Struct, frozen=True, gc=False):
    """A PDGP move. `SIGNATURES` says which of the fields each locution has."""

    locution: Locution
    speaker: str
    dialogue: str
    plan: str = ""
    question: str = ""
    element: Term | None = None
    evidence_type: str = ""
    evidence: Term | None = None
    action: Term | None = None
    stage: Stage | None = None
    other: str = ""
    content: tuple[Term, ...] = ()
    """The sections of a full proposal, each named as in `SECTIONS`."""

    def fields(self) -> dict[str, Any]:
        """The fields that follow the speaker and the dialogue, in the order written."""
        names = SIGNATURES[self.locution].names
        return {name: getattr(self, name) for name in names if getattr(self, name)}

    def section(self, name: str) -> tuple[Term, ...]:
        """The terms in one section of a full proposal, or none if it is absent."""
        return next((each.arguments for each in self.content if each.name == name), ())

    def __str__(self) -> str:
        values = (self.speaker, self.dialogue, *self.fields().values(), *self.content)
        texts = (written(each) if isinstance(each, str) else str(each) for each in values)
        return f"{self.locution.word}({', '.join(texts)})"


L = Locution
SIGNATURES = {
    # What follows the speaker and the dialogue.
    L.OPEN: Signature(),
    L.ENTER: Signature(),
    L.PROPOSE: Signature("plan"),
    L.QUESTION: Signature("plan", "question", "element"),
    L.CHALLENGE: Signature(
        "plan", "question", "element", "evidence_type", "evidence", optional=["evidence_type"]
    ),
    L.ASSERT: Signature(
        "plan", "question", "evidence_type", "evidence", optional=["evidence_type"]
    ),
    L.JUSTIFY: Signature(
        "plan", "question", "element", "evidence_type", "evidence", optional=["evidence_type"]
    ),
    L.ACCEPT: Signature("plan"),
    L.REJECT: Signature("plan", "evidence", optional=["evidence"]),
    L.RETRACT: Signature("plan"),
    L.PROPOSE_CHANGE: Signature("plan", "stage"),
    L.ACCEPT_CHANGE: Signature("plan", "stage"),
    L.REJECT_CHANGE: Signature("plan", "stage"),
    L.PROPOSE_ACTION: Signature("plan", "action"),
    L.ACCEPT_ACTION: Signature("plan", "action"),
    L.REJECT_ACTION: Signature("plan", "action", "evidence", optional=["evidence"]),
    L.RETRACT_ACTION: Signature("plan", "action"),
    L.AGREE: Signature("plan"),
    L.LEAVE: Signature(),
    L.CONCEDE: Signature("plan", "question", "element", optional=["element"]),
    L.PREFER: Signature("plan", "other"),
    L.PREFER_EQUAL: Signature("plan", "other"),
    L.INQUIRE: Signature("element"),
    L.TESTIFY: Signature("evidence"),
    L.RESTATE: Signature("plan", "element"),
}
SECTIONS = (
    "context",
    "circumstances",
    "plan",
    "new_circumstances",
    "goal",
    "values",
    "expected",
    "definitions",
    "objects",
)

_TERMS = ("element", "evidence", "action")
_BY_KEY = {locution.replace("_", ""): locution for locution in Locution}
ON_ACTIONS = {L(each.word): each for each in Locution if each != each.word}
_STAGE_WORDS = re.compile(
    r"(?:d_)?(open|propos|evaluat|chang|refin|select|clos)(?:ing|e|al|ion|ement)?"
)


@lru_cache(maxsize=256)
def locution_named(word: str) -> Locution:
    """The locution with this name, in any case and with `-`, `_` or nothing between words."""
    if (found := _BY_KEY.get(re.sub("[-_]", "", word.lower()))) is None:
        raise unknown("locution", word, dict.fromkeys(each.word for each in Locution))
    return found


def section_named(word: str) -> str | None:
    name = word.lower().replace("-", "_").removeprefix("current_")
    return name if name in SECTIONS else None


def usage(locution: Locution) -> str:
    return SIGNATURES[locution].usage(locution.word, "agent", "dialogue")


def positional_move(word: str, terms: Sequence[Term]) -> Move:
    """The move `word(terms...)`."""
    locution, content = locution_named(word), terms[:0]
    # A fourth term makes it a move on an action, unless that term is a proposal's first section or
    # a rejection's evidence. Neither of those has a start time.
    if locution in ON_ACTIONS and len(terms) > 3:
        if locution is L.PROPOSE and terms[3].start is None and section_named(terms[3].name):
            terms, content = terms[:3], terms[3:]
        elif locution is not L.REJECT or terms[3].start is not None or len(terms) > 4:
            locution = ON_ACTIONS[locution]
    if (names := SIGNATURES[locution].names_for(len(terms) - 2)) is None:
        cause = f"{locution.word} cannot take {len(terms)} arguments"
        raise InputError(cause, f"expected {usage(locution)}")
    return _move(locution, dict(zip(("speaker", "dialogue", *names), terms, strict=True)), content)


def labelled_move(word: str, fields: dict[str, Term], content: Sequence[Term]) -> Move:
    """The move with these fields, given by name."""
    locution = locution_named(word)
    locution = ON_ACTIONS.get(locution, locution) if "action" in fields else locution
    for name in ("speaker", "dialogue", *SIGNATURES[locution].required):
        if name not in fields:
            raise InputError(f"this {locution.word} has no {name}", f"expected {usage(locution)}")
    allowed = ("speaker", "dialogue", *SIGNATURES[locution].names)
    extra = [name for name in fields if name not in allowed]
    if content and locution is not L.PROPOSE:
        extra.append("sections")
    if extra:
        raise InputError(f"{locution.word} takes no {extra[0]}", f"expected {usage(locution)}")
    return _move(locution, fields, content)


def _move(locution: Locution, fields: dict[str, Any], content: Sequence[Term]) -> Move:
    for name, term in fields.items():
        if name not in _TERMS:
            if term.arguments or term.start is not None or term.duration is not None:
                cause = f"the {name} must be a plain name, not {term}"
                raise InputError(cause, f"expected {usage(locution)}")
            fields[name] = term.name
    if "question" in fields:
        fields["question"] = _standard_id(fields["question"])
    elif "stage" in fields:
        fields["stage"] = _stage_named(fields["stage"])
    elif locution is L.RESTATE:
        _check_claims(fields["element"])
    return Move(locution, **fields, content=_sections(content) if content else ())


_standard_id = lru_cache(maxsize=256)(standard_id)


def _stage_named(word: str) -> Stage:
    if not (found := _STAGE_WORDS.fullmatch(word.lower())):
        raise unknown("stage", word, map(str, Stage))
    return next(stage for stage in Stage if stage.lower().startswith(found[1]))


def _sections(content: Sequence[Term]) -> tuple[Term, ...]:
    sections: dict[str, Term] = {}
    for term in content:
        if (name := section_named(term.name)) is None:
            raise unknown("section of a proposal", term.name, SECTIONS)
        if name in sections or term.start is not None or term.duration is not None:
            raise InputError(f"the section {name} is given twice, or given a time")
        sections[name] = Term(name, term.arguments)
    if "values" in sections:
        _check_claims(sections["values"])
    return tuple(sections.values())


def _check_claims(values: Term) -> None:
    hint = "expected values(promotes(VALUE), demotes(VALUE), ...)"
    if values.name.lower() != "values":
        raise InputError(f"cannot read {values} as claims about values", hint)
    for claim in values.arguments:
        if claim.name.lower() not in ("promotes", "demotes") or not claim.arguments:
            raise InputError(f"cannot read {claim} among the values", hint)
