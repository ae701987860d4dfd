"""The FIPA-style notation: labelled fields in place of positions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from pdgp.dialogue.terms import Term, written
from pdgp.protocols.pdgp.moves import Move, labelled_move, section_named
from pdgp.support.errors import InputError, unknown
from pdgp.support.numbers import Time


class Phrase(NamedTuple):
    """A name, with what follows it in brackets. Bare brackets have an empty name."""

    name: str
    items: Sequence[Item]
    start: Time | None = None
    duration: Time | None = None


Item: TypeAlias = Phrase | str
"""A plain string is a label, such as `sender`."""

_LABELS = {
    # field: its label, and the label inside its brackets
    "speaker": (":sender", "agent-identifier"),
    "dialogue": ("dialogue", "dialogue-identifier"),
    "plan": ("proposal", "proposal-identifier"),
    "question": ("question", "question-identifier"),
    "element": ("question-element", "question-element"),
    "evidence_type": ("typeEvidence", "typeEvidence"),
    "evidence": ("evidence", "evidence"),
    "action": ("action", "action-identifier"),
    "stage": ("stage", "dialogue-stage"),
    "other": ("other-proposal", "proposal-identifier"),
}


def _key(label: str) -> str:
    return label.strip(": \t").lower().replace("_", "").replace("-", "")


_FIELDS = {_key(label): field for field, (label, _) in _LABELS.items()}
_INNER = {_key(inner) for _, inner in _LABELS.values()}


def move_of(items: Sequence[Item]) -> Move:
    """The move in a pair of outer brackets."""
    head, *rest = items
    if isinstance(head, str) or not head.name:
        raise InputError("a move must begin with its locution", "as in (propose :sender: ...)")
    fields: dict[str, Term] = {}
    content: list[Term] = []
    _gather([*head.items, *rest], fields, content)
    return labelled_move(head.name, fields, content)


def _gather(items: Sequence[Item], fields: dict[str, Term], content: list[Term]) -> None:
    """Sort items into `fields` and the sections in `content`, looking inside bare brackets."""
    stream = iter(items)
    for item in stream:
        label = item if isinstance(item, str) else item.name
        if (key := _key(label)) in ("", "content"):
            _gather(() if isinstance(item, str) else item.items, fields, content)
        elif not isinstance(item, str) and (section := section_named(label)):
            terms = _terms(item.items)
            content.append(Term(label, tuple(map(_step, terms) if section == "plan" else terms)))
        elif key not in _FIELDS:
            raise unknown("field", label, (f"{known}:" for known, _ in _LABELS.values()))
        else:
            value = list(_terms([next(stream, "")] if isinstance(item, str) else item.items))
            if len(value) != 1 or (field := _FIELDS[key]) in fields:
                raise InputError(f"expected just one value for {key}")
            fields[field] = _step(value[0]) if field == "action" else value[0]


def _terms(items: Sequence[Item]) -> Iterator[Term]:
    for item in items:
        if isinstance(item, str):
            if item and _key(item) not in _INNER:
                raise InputError(f"did not expect the label {item!r} inside a value")
        elif item.name:
            yield Term(item.name, tuple(_terms(item.items)), item.start, item.duration)
        else:
            yield from _terms(item.items)


def _step(term: Term) -> Term:
    """The step inside the thesis's `action(...)` or `action-identifier(action(...))`."""
    for wrapper in ("action-identifier", "action"):
        if term == Term(wrapper, term.arguments) and len(term.arguments) == 1:
            term = term.arguments[0]
    return term


def fipa_text(move: Move) -> str:
    """A move written in the FIPA-style notation."""

    def labelled(field: str, value: object) -> str:
        label, inner = _LABELS[field]
        if isinstance(value, str):
            value = written(value)
        elif field == "action":
            value = f"action({value})"
        return f"{label}: ({inner}: {value})"

    fields = {"dialogue": move.dialogue, **move.fields()}
    lines = [labelled(field, value) for field, value in fields.items()]
    for section in move.content:
        name = section.name.replace("_", "-")
        name = "current-circumstances" if name == "circumstances" else name
        entries = (
            f"\n      (action({term}))" if name == "plan" else f"\n      ({term})"
            for term in section.arguments
        )
        lines.append(f"({name}({''.join(entries)}))")
    body = "".join(f"\n    {line}" for line in lines)
    return f"({move.locution.word}(\n  {labelled('speaker', move.speaker)}\n  :content({body})))"
