"""The moves of a deliberation, and which may reply to which."""

from __future__ import annotations

import re
from enum import StrEnum

from msgspec import Struct

from pdgp.dialogue.signatures import Signature
from pdgp.dialogue.terms import Term, written

_NAME = re.compile(r"\w+([-.]\w+)*")


class SpeechAct(StrEnum):
    """The kinds of move in a deliberation."""

    PROPOSE = "propose"
    WHY_PROPOSE = "why-propose"
    DROP_PROPOSE = "drop-propose"
    REJECT = "reject"
    WHY_REJECT = "why-reject"
    DROP_REJECT = "drop-reject"
    ARGUE = "argue"
    WHY = "why"
    CONCEDE = "concede"
    RETRACT = "retract"
    PREFER = "prefer"
    PREFER_EQUAL = "prefer-equal"
    SKIP = "skip"


A = SpeechAct
SIGNATURES = (
    dict.fromkeys(SpeechAct, Signature("option"))
    | dict.fromkeys((A.WHY, A.CONCEDE, A.RETRACT), Signature("claim"))
    | dict.fromkeys((A.PREFER, A.PREFER_EQUAL), Signature("option", "other"))
    | {A.ARGUE: Signature("premises => claim"), A.SKIP: Signature()}
)
ATTACKS = {
    A.WHY_PROPOSE: (A.PROPOSE,),
    A.REJECT: (A.PROPOSE,),
    A.WHY_REJECT: (A.REJECT,),
    A.ARGUE: (A.WHY_PROPOSE, A.WHY_REJECT, A.ARGUE, A.WHY),
    A.WHY: (A.ARGUE,),
}
SURRENDERS = {
    A.DROP_PROPOSE: (A.WHY_PROPOSE,),
    A.DROP_REJECT: (A.WHY_REJECT,),
    A.CONCEDE: (A.ARGUE,),
    A.RETRACT: (A.WHY,),
}
TARGETS = ATTACKS | SURRENDERS
"""The speech acts to which each reply may be made."""


class Speech(Struct, frozen=True, gc=False):
    """A move in a deliberation. The Nth proposal or reply gets the id `mN` if it has none."""

    locution: SpeechAct
    speaker: str
    option: str = ""
    other: str = ""
    premises: tuple[Term, ...] = ()
    claim: Term | None = None
    id: str = ""
    target: str = ""

    @property
    def point(self) -> tuple[object, ...]:
        """What a move says, less its id and target. Moves with equal points are repetitions."""
        return self.speaker, self.locution, self.option, frozenset(self.premises), self.claim

    @property
    def content(self) -> str:
        said = [name_text(name) for name in (self.option, self.other) if name]
        if self.claim:
            reasons = ", ".join(map(formula_text, self.premises))
            arrow = f"{reasons} => ".lstrip() if self.locution is A.ARGUE else ""
            said.append(arrow + formula_text(self.claim))
        return f"{self.locution}({', '.join(said)})" if said else str(self.locution)

    def __str__(self) -> str:
        who = " ".join(name_text(name) for name in (self.id, self.speaker) if name)
        return f"{who}: {self.content}{f' -> {name_text(self.target)}' if self.target else ''}"


def usage(act: SpeechAct) -> str:
    written_as = SIGNATURES[act].usage(act).removesuffix("()")
    return f"{written_as} -> target" if act in TARGETS else written_as


def doing(option: str) -> Term:
    """The claim that an option should be carried out."""
    return Term("do", (Term(option),))


def _negated(formula: Term) -> Term | None:
    return formula.arguments[0] if formula.name == "not" and len(formula.arguments) == 1 else None


def negation(formula: Term) -> Term:
    return _negated(formula) or Term("not", (formula,))


def name_text(name: str) -> str:
    return written(name, _NAME)


def formula_text(formula: Term) -> str:
    if inner := _negated(formula):
        return f"~{formula_text(inner)}"
    arguments = ", ".join(map(formula_text, formula.arguments))
    return name_text(formula.name) + (f"({arguments})" if arguments else "")
