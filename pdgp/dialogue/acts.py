"""Plain moves, for a protocol that needs no grammar of its own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, product
from typing import Any, NamedTuple

from pdgp.dialogue.referee import Rule
from pdgp.dialogue.signatures import Signature
from pdgp.dialogue.terms import Term, parse_term
from pdgp.support.errors import InputError, unknown
from pdgp.support.wording import counted

# The number of variants is exponential in the number of a move's terms.
_MOST_VARIANTS = 200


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
        """The move with no terms. Pass this method to `Referee` as its `blank`."""
        return cls(locution, speaker)


def parse_act(text: str, rules: Mapping[str, Rule[Any, Any, Any]]) -> Act:
    """Read `locution(speaker, term, ...)`, and check it against its rule's signature."""
    term = parse_term(text.rstrip().removesuffix("."))
    known = {locution.lower(): rule for locution, rule in rules.items()}
    if (rule := known.get(term.name.lower())) is None:
        raise unknown("locution", term.name, rules)
    signature = rule.signature or Signature(more=True)
    hint = f"expected {rule.locution}{signature.usage('', 'agent').upper()}"
    if not term.arguments or term.arguments[0] != Term(term.arguments[0].name):
        raise InputError(f"{term.name} has no speaker", hint)
    speaker, *terms = term.arguments
    if signature.names_for(len(terms)) is None:
        cause = f"{rule.locution} cannot take {counted(len(term.arguments), 'argument')}"
        raise InputError(cause, hint)
    return Act(rule.locution, speaker.name, tuple(terms))


def placeholders(rule: Rule[Any, Any, Any]) -> tuple[Term, ...]:
    """A word in capitals for each term that the rule's signature requires."""
    return tuple(Term(name.upper()) for name in rule.signature.required) if rule.signature else ()


def with_other_terms(form: Act, terms: Iterable[Term]) -> Iterator[Act]:
    """Variants of a move in which its terms are drawn from `terms` and its own."""
    choices = product(dict.fromkeys([*terms, *form.terms]), repeat=len(form.terms))
    return (form._replace(terms=each) for each in islice(choices, _MOST_VARIANTS))
