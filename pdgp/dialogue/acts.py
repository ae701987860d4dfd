"""Plain moves, for a protocol that needs no grammar of its own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, product
from typing import Any, NamedTuple

from pdgp.dialogue.moves import Term
from pdgp.dialogue.referee import Rule
from pdgp.dialogue.syntax import parse_term
from pdgp.errors import InputError, unknown
from pdgp.wording import counted

_MOST_RECASTINGS = 200


class Act(NamedTuple):
    """A move with a locution, a speaker and any terms, for a protocol of your own.

    >>> print(Act("offer", "Ann", (Term("tea"),)))
    offer(Ann, tea)
    """

    locution: str
    speaker: str
    terms: tuple[Term, ...] = ()

    def __str__(self) -> str:
        return str(Term(self.locution, (Term(self.speaker), *self.terms)))

    @classmethod
    def blank(cls, state: object, locution: str, speaker: str) -> Act:
        return cls(locution, speaker)


def parse_act(text: str, rules: Mapping[str, Rule[Any, Any, Any]]) -> Act:
    term = parse_term(text.rstrip().removesuffix("."))
    known = {locution.lower(): rule for locution, rule in rules.items()}
    if (rule := known.get(term.name.lower())) is None:
        raise unknown("locution", term.name, rules)
    if not term.arguments or term.arguments[0] != Term(term.arguments[0].name):
        raise InputError(f"{term.name} has no speaker", f"expected {_usage(rule)}")
    speaker, *terms = term.arguments
    if rule.signature is not None and not (
        len(placeholders(rule)) <= len(terms) <= len(rule.signature.split())
    ):
        cause = f"{rule.locution} cannot take {counted(len(term.arguments), 'argument')}"
        raise InputError(cause, f"expected {_usage(rule)}")
    return Act(rule.locution, speaker.name, tuple(terms))


def _usage(rule: Rule[Any, Any, Any]) -> str:
    names = ["..."] if rule.signature is None else rule.signature.upper().split()
    shown = (f"[{name[:-1]}]" if name.endswith("?") else name for name in names)
    return f"{rule.locution}({', '.join(['AGENT', *shown])})"


def placeholders(rule: Rule[Any, Any, Any]) -> tuple[Term, ...]:
    """A word in capitals for each term that the rule's signature requires."""
    names = (rule.signature or "").upper().split()
    return tuple(Term(name) for name in names if not name.endswith("?"))


def recast(form: Act, terms: Iterable[Term]) -> Iterator[Act]:
    """The same kind of move, about other things."""
    choices = product(dict.fromkeys([*terms, *form.terms]), repeat=len(form.terms))
    return (form._replace(terms=each) for each in islice(choices, _MOST_RECASTINGS))
