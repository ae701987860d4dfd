"""Extensions, labellings and the status of arguments, as text and JSON."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING

from pdgp.support.wording import Lines, unescaped, visible

if TYPE_CHECKING:
    from pdgp.solving.tasks import Acceptance, Labelling
    from pdgp.solving.values.orders import ArgumentStatus, Order

_AMBIGUOUS = re.compile(r'[\s,{}"]')
_MEMBER = re.compile(r'"((?:[^"\\]|\\.)*)"|([^\s,{}]+)')


def set_text(names: Iterable[str]) -> str:
    """A set of names in braces, with quotes round any that could be misread.

    >>> print(set_text(["a", "b, c"]))
    {a, "b, c"}
    """
    members = list(names)
    if _AMBIGUOUS.search(whole := "".join(members)) or not whole.isprintable():
        members = [
            _quoted(name) if _AMBIGUOUS.search(name) or not name.isprintable() else name
            for name in members
        ]
    return f"{{{', '.join(members)}}}"


def _quoted(name: str) -> str:
    return '"{}"'.format(visible(re.sub(r'["\\]', r"\\\g<0>", name)))


def parse_set(text: str) -> list[str]:
    """The inverse of `set_text`. The braces and commas may be left out."""
    return [bare or unescaped(quoted) for quoted, bare in _MEMBER.findall(text)]


def labelling_text(labelling: Labelling) -> str:
    return "in {}  out {}  undecided {}".format(*map(set_text, labelling))


def acceptance_text(answer: Acceptance, argument: str, semantics: str) -> str:
    accepted, witness = answer
    if witness is None:
        return f"{'yes: every' if accepted else 'no: no'} {semantics} extension holds {argument}"
    verb = "holds" if accepted else "leaves out"
    answer_line = f"{'yes' if accepted else 'no'}: this {semantics} extension {verb} {argument}"
    return Lines.of([answer_line, set_text(witness)])


@cache
def order_text(order: Order | None) -> str | None:
    """An order as `--audience` takes it."""
    from pdgp.abstract.audience import quoted

    return None if order is None else " > ".join(map(quoted, order))


def survey_json(found: Mapping[str, ArgumentStatus]) -> dict[str, object]:
    return {"arguments": {name: standing_json(standing) for name, standing in found.items()}}


def standing_json(standing: ArgumentStatus) -> dict[str, object]:
    status, witness, counterexample = standing
    return {
        "status": status,
        "witness": order_text(witness),
        "counterexample": order_text(counterexample),
    }


def survey_text(found: Mapping[str, ArgumentStatus]) -> str:
    from pdgp.render.tables import aligned

    rows = [
        (name, status, *(order_text(order) if status == "subjective" else "" for order in orders))
        for name, (status, *orders) in found.items()
    ]
    header = "argument", "status", "can be accepted under", "can be left out under"
    return aligned([header, *rows])
