"""Views and topics as terms, so that evidence can meet beliefs one by one.

The element `doubting(ELEMENT, VIEW, ...)` gives the critic's view on each belief that an attack
rests on. Evidence is one view, or `all-of(VIEW, ...)`. `docs/transcripts.md` lists their forms.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from pdgp.critique.proposals import Proposal
from pdgp.dialogue.terms import Term
from pdgp.planning.pddl.domains import parse_domain
from pdgp.planning.pddl.formulas import Connective
from pdgp.planning.pddl.printing import format_domain
from pdgp.planning.pddl.problems import Fact, with_facts
from pdgp.planning.pddl.tasks import Domain, Task
from pdgp.protocols.pdgp.content.pddl_terms import (
    Names,
    amount_in,
    atom_term,
    fact_term,
    timed_term,
)
from pdgp.scenario.beliefs import ACTION_PARTS, Topic
from pdgp.scenario.evidence import View
from pdgp.scenario.model import Effects
from pdgp.support.errors import InputError
from pdgp.support.numbers import show

_NAMES = Names()
_NOTHING = Task(Domain("", {}, {}, {}, {}, {}), {}, {}, (), Connective("and", ()))
_NAMING_A_TOPIC = ("as-published", "as-defined", "not-defined", "topic-of")

domain_in = lru_cache(maxsize=64)(parse_domain)


def doubting(element: Term, views: Sequence[Term]) -> Term:
    """The element of an attack, with the critic's views on the beliefs that it rests on."""
    return Term("doubting", (element, *views)) if views else element


def parts_of(element: Term | None) -> tuple[Term | None, tuple[Term, ...]]:
    """Undo `doubting`: the element proper, and the critic's views."""
    if element and element.name == "doubting" and element.arguments:
        return element.arguments[0], element.arguments[1:]
    return element, ()


def all_of(views: Sequence[Term]) -> Term:
    """Several views as one piece of evidence."""
    return views[0] if len(views) == 1 else Term("all-of", tuple(views))


def each_of(evidence: Term | None) -> tuple[Term, ...]:
    """Undo `all_of`: the views in a piece of evidence."""
    if evidence is None:
        return ()
    return evidence.arguments if evidence.name == "all-of" else (evidence,)


def claimed(terms: Iterable[Term | None], sign: str) -> list[str]:
    """The values in those terms that are `promotes(VALUE)`, or `demotes(VALUE)`."""
    return [t.arguments[0].name for t in terms if t and t.name.lower() == sign and t.arguments]


def effect_terms(effects: Effects) -> list[Term]:
    return [
        *(_term("promotes", value) for value in effects.promotes),
        *(_term("demotes", value) for value in effects.demotes),
        *(_term("amount", value, show(amount)) for value, amount in effects.amounts.items()),
    ]


def effects_in(terms: Sequence[Term]) -> Effects:
    amounts = (t.arguments for t in terms if t.name.lower() == "amount" and len(t.arguments) == 2)
    return Effects(
        tuple(claimed(terms, "promotes")),
        tuple(claimed(terms, "demotes")),
        {value.name: amount_in(amount) for value, amount in amounts},
    )


def _term(name: str, *words: str) -> Term:
    return Term(name, tuple(map(Term, words)))


def topic_term(topic: Topic) -> Term:
    if topic.kind == "fact":
        return atom_term(topic.subject)
    return _term("topic-of", topic.kind, *topic.subject)


def topic_of(view: Term) -> Topic:
    """The topic that a term names, or that it takes a view on."""
    while view.name in ("not", "=", "over-time") and view.arguments:
        view = view.arguments[0]
    if view.name in _NAMING_A_TOPIC and len(view.arguments) > 1:
        return Topic(view.arguments[0].name, (view.arguments[1].name,))
    if view.name == "as-expected" and view.arguments:
        return Topic("plan", (view.arguments[0].name,))
    return Topic("fact", _NAMES.atom(view))


def view_term(view: View, proposal: Proposal | None) -> Term:
    """A view as a term. A definition is spelled out, unless it is the open proposal's."""
    (kind, subject), source = view.topic, view.source
    if isinstance(source, Effects):
        return Term("as-expected", (Term(subject[0]), *effect_terms(source)))
    if source is None:
        return Term(view.statement)
    if kind == "fact":
        initial = fact_term(subject, source.initial.get(subject))
        changes = [timed_term(each) for each in source.timed if each.literal.atom == subject]
        return Term("over-time", (initial, *changes)) if changes else initial
    name, domain = subject[0], source.domain
    if proposal and proposal.view_on(view.topic) == view:
        return _term("as-published", kind, name, proposal.by)
    if name not in (source.objects if kind == "object" else domain.actions):
        return _term("not-defined", kind, name)
    if kind == "object":
        return _term("as-defined", kind, name, *sorted(domain.ancestors(source.objects[name])))
    text = format_domain(replace(domain, actions={name: domain.actions[name]}))
    return _term("as-defined", kind, name, " ".join(text.split()))


def view_in(term: Term, proposal: Proposal | None) -> View:
    """The view that a term states. If its form is not known, it is taken at its word."""
    topic = topic_of(term)
    if term.name == "as-published" and proposal and (view := proposal.view_on(topic)):
        return view
    with suppress(InputError):
        if (source := _source(term, topic)) is not None:
            return View.of(source, topic)
    return View(topic, term, str(term))


def _source(term: Term, topic: Topic) -> Task | Effects | None:
    """The smallest set of beliefs that holds the view in a term, if its form is known."""
    details = [each.name for each in term.arguments[2:]]
    if term.name == "as-expected":
        return effects_in(term.arguments[1:])
    if topic.kind == "fact":
        facts = facts_of(term)
        numeric = any(fact.value is not None and fact.value is not True for fact in facts)
        domain = replace(_NOTHING.domain, functions={topic.subject[0]: ()} if numeric else {})
        return with_facts(replace(_NOTHING, domain=domain), facts)
    if term.name == "not-defined" and topic.kind in (*ACTION_PARTS, "object"):
        return _NOTHING
    if term.name == "as-defined" and topic.kind == "object":
        return replace(_NOTHING, objects={topic.subject[0]: tuple(details)})
    if term.name == "as-defined" and topic.kind in ACTION_PARTS and details:
        return replace(_NOTHING, domain=domain_in(details[0]))
    return None


def in_words(view: Term) -> str:
    """A view or a topic for a sentence, with no definition spelled out."""
    if (topic := topic_of(view)).kind == "fact" or view.name == "not":
        return str(view)
    if view.name == "as-expected":
        return view_in(view, None).statement
    if view.name == "not-defined":
        return f"no {'object' if topic.kind == 'object' else 'action'} {topic.subject[0]}"
    whose = {"as-published": " as published", "as-defined": " as it defines it"}
    return f"the {topic}{whose.get(view.name, '')}"


def facts_of(view: Term) -> list[Fact]:
    """What a view of a fact says, from the outset and at each later time."""
    if view.name == "over-time":
        return [fact for part in view.arguments for fact in facts_of(part)]
    if view.name == "=" and len(view.arguments) == 2:
        return [Fact(_NAMES.atom(view.arguments[0]), amount_in(view.arguments[1]), view.start)]
    literal = _NAMES.literal(view)
    return [Fact(literal.atom, literal.positive or None, view.start)]
