"""Strategies: which doubt a respondent raises next. Returning None passes the turn.

A strategy changes how many questions a dialogue takes, and not how it ends, so long as it goes on
until no doubt that matters is left.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from pdgp.agents.pdgp.inquiry import Doubt, Inquiry
from pdgp.agents.pdgp.public_record import kind_of
from pdgp.critique.findings import Force, Question
from pdgp.critique.questions.catalogue import questions
from pdgp.dialogue.terms import Term
from pdgp.protocols.pdgp.content.pddl_terms import step_terms
from pdgp.scenario.evidence import view_of
from pdgp.support.errors import unknown

Strategy = Callable[[Inquiry], Doubt | None]

_CONTEXT = {"CQPP-02": "suitability", "CQPP-03": "suitability", "CQSC-01": "validity"}


def _priority(question: Question, types: tuple[str, str]) -> tuple[int, int]:
    """A question's rank in the thesis's Table 5.2.

    For each of the two `types` in turn come the questions on the plan, its actions and its context.
    All other questions follow.
    """
    scope = 2 if question.id in _CONTEXT else 1 if question.layer <= 3 else 0
    kind = _CONTEXT.get(question.id, question.type)
    return (types.index(kind), scope) if kind in types else (2, scope != 1)


def _most_urgent(inquiry: Inquiry, types: tuple[str, str]) -> Doubt | None:
    return min(inquiry.identified(), key=lambda d: _priority(d.question, types), default=None)


def suitability_first(inquiry: Inquiry) -> Doubt | None:
    """The thesis's s1: questions of suitability before those of validity."""
    return _most_urgent(inquiry, ("suitability", "validity"))


def validity_first(inquiry: Inquiry) -> Doubt | None:
    """The thesis's s2: questions of validity before those of suitability."""
    return _most_urgent(inquiry, ("validity", "suitability"))


def at_random(inquiry: Inquiry) -> Doubt | None:
    """The thesis's s3: any of the doubts identified, chosen at random."""
    doubts = inquiry.identified()
    return inquiry.random.choice(doubts) if doubts else None


def everything(inquiry: Inquiry) -> Doubt | None:
    """The thesis's NoSt: each question that can defeat, on each element, even with no reason."""
    order = {question.id: n for n, question in enumerate(questions())}
    doubts = [*inquiry.identified(), *inquiry.unasked(_idle_questions(inquiry))]
    return min(doubts, key=lambda doubt: order[doubt.question.id], default=None)


def _idle_questions(inquiry: Inquiry) -> Iterator[Doubt]:
    proposal = inquiry.proposal
    steps = step_terms(proposal.written) if proposal.written else []
    for question in questions():
        if question.force is Force.OBJECTION:
            elements = steps if question.layer <= 3 else [Term(proposal.name)]
            yield from (Doubt(question, each) for each in elements)
        elif question.defeats:
            yield from (Doubt(question, Term(value)) for value in proposal.promotes)


def informed(inquiry: Inquiry) -> Doubt | None:
    """pdgp's own: use the public record, and let whoever is sure to sink the plan speak first."""
    case, doubts = inquiry.record.case(), inquiry.unsettled()
    objections = [doubt for doubt in doubts if doubt.question.force is Force.OBJECTION]
    best = min(
        objections, key=lambda d: (_chance_of_an_answer(inquiry, d), len(d.topics)), default=None
    )
    if best and not _chance_of_an_answer(inquiry, best):
        return best
    admitted = (each for each in inquiry.fatal_harms() if each.value in inquiry.proposal.demotes)
    if fatal := inquiry.unasked(admitted):
        return fatal[0]
    if not inquiry.others_silent:
        return None
    # Once a value is known to be harmed, neither a second harm nor a denied benefit adds anything.
    useful = [
        d
        for d in doubts
        if d.value and d.question.force is not Force.DISSENT
        if case.signs.get(d.value, 0) >= (d.question.force is Force.DENIAL)
    ]
    return best or min(
        useful, key=lambda doubt: doubt.question.force is not Force.HARM, default=None
    )


def _chance_of_an_answer(inquiry: Inquiry, doubt: Doubt) -> float:
    """Estimate how likely a doubt is to be answered with evidence.

    It is 0 where the record or the agent's own evidence rules an answer out. Otherwise it is learnt
    from how doubts of the same kind have fared.
    """
    record, pool = inquiry.record, inquiry.record.said.pool
    chance = 0.0
    for topic in doubt.topics:
        own = inquiry.witness.evidence_on(topic)
        outweighs = own and not record.scenario.trust.prefers(inquiry.proposal.by, own.by)
        conceded = view_of(inquiry.witness.settled, topic) in record.undefended
        # Evidence that could answer would have come out along with any other on the topic.
        if not (outweighs or conceded or pool.on(topic)):
            yes, no = (record.tally[kind_of(topic), answered] for answered in (True, False))
            # Laplace's rule of succession, which gives 1/2 for a kind not yet seen.
            chance = max(chance, (yes + 1) / (yes + no + 2))
    return chance


STRATEGIES: dict[str, Strategy] = {
    "informed": informed,
    "s1": suitability_first,
    "s2": validity_first,
    "random": at_random,
    "none": everything,
}
"""The strategies by name. Add to it to offer a strategy of your own on the command line."""


def strategy_named(name: str) -> Strategy:
    name = {"s3": "random", "nost": "none"}.get(name.lower(), name)
    if name not in STRATEGIES:
        raise unknown("strategy", name, STRATEGIES)
    return STRATEGIES[name]
