"""Negotiation's moves. Each names its speaker and its hearer first.

A step is written `does(CALL at START for DURATION, EFFECT, ...)`. What a speaker tells of its
beliefs and actions is statements of t-DeLP, in quotes.
"""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from pdgp.dialogue.acts import Act
from pdgp.dialogue.signatures import Signature
from pdgp.dialogue.terms import Term
from pdgp.support.errors import InputError
from pdgp.support.numbers import Time
from pdgp.tdelp.language import Goal, Lit, ScheduledAction, Statement, TemporalAction, complement
from pdgp.tdelp.syntax import parse_program


class Performative(StrEnum):
    """The paper's six speech acts, then three to accept, to withdraw and to end a turn."""

    DEMAND = "demand"
    OFFER = "offer"
    PLAN_THREAT = "plan_threat"
    AGENT_THREAT = "agent_threat"
    PERSUASION = "persuasion"
    CHALLENGE = "challenge"
    ACCEPT = "accept"
    WITHDRAW = "withdraw"
    PASS = "pass"


SIGNATURES = {
    # What follows the speaker. Any further terms are statements that it tells the hearer.
    Performative.DEMAND: Signature("hearer", "goal", more=True),
    Performative.OFFER: Signature("hearer", "price", "gives", "takes", more=True),
    Performative.PLAN_THREAT: Signature("hearer", "seller", more=True),
    Performative.AGENT_THREAT: Signature("hearer", "condition", "step"),
    Performative.PERSUASION: Signature("hearer", "price", "seller", "gives"),
    Performative.CHALLENGE: Signature("hearer", more=True),
    Performative.ACCEPT: Signature("hearer"),
    Performative.WITHDRAW: Signature("hearer", "what"),
    Performative.PASS: Signature("hearer"),
}


class Deal(NamedTuple):
    """The seller does what it `gives`; the buyer does what the seller `takes`, and pays."""

    seller: str
    buyer: str
    price: int
    gives: tuple[ScheduledAction, ...]
    takes: tuple[ScheduledAction, ...]

    def __str__(self) -> str:
        done = ", ".join(map(str, self.gives)) or "nothing but inform"
        returns = [*map(str, self.takes), *([f"{self.price} paid"] if self.price else [])]
        return (
            f"{self.seller} does {done} for {self.buyer}, "
            f"in return for {', '.join(returns) or 'nothing'}"
        )


def literal_term(literal: Lit) -> Term:
    term = Term(literal[0].removeprefix("~"), tuple(map(Term, literal[1:])))
    return Term("not", (term,)) if literal[0][0] == "~" else term


def literal_of(term: Term) -> Lit:
    if term.name == "not" and len(term.arguments) == 1:
        return complement(literal_of(term.arguments[0]))
    return (term.name, *map(str, term.arguments))


def step_term(step: ScheduledAction) -> Term:
    call = literal_term(step.action.call)
    timed = Term(call.name, call.arguments, Time(step.start), Time(step.action.takes))
    return Term("does", (timed, *map(literal_term, step.action.gives)))


def step_of(term: Term, by: str) -> ScheduledAction:
    """The step that a `does` term describes. Its preconditions and cost are not told."""
    call, *gives = term.arguments or [term]
    start, duration = call.start, call.duration
    if term.name != "does" or start is None or duration is None or start % 1 or duration % 1:
        hint = "expected does(CALL at START for DURATION, EFFECT, ...)"
        raise InputError(f"cannot read the step {term}", hint)
    effects = tuple(map(literal_of, gives))
    action = TemporalAction(literal_of(call), by, (), effects, int(duration), 0)
    return ScheduledAction(action, int(start))


def steps_term(name: str, steps: Iterable[ScheduledAction]) -> Term:
    return Term(name, tuple(map(step_term, steps)))


def steps_of(term: Term, by: str) -> tuple[ScheduledAction, ...]:
    return tuple(step_of(each, by) for each in term.arguments)


def act(locution: Performative, speaker: str, hearer: str, *content: object) -> Act:
    """A move from speaker to hearer. Content that is not a term is written out as a name."""
    terms = (each if isinstance(each, Term) else Term(str(each)) for each in (hearer, *content))
    return Act(locution, speaker, tuple(terms))


def offer(deal: Deal, told: Iterable[Statement] = ()) -> Act:
    steps = steps_term("gives", deal.gives), steps_term("takes", deal.takes)
    return act(Performative.OFFER, deal.seller, deal.buyer, deal.price, *steps, *told)


class MoveContent:
    """A move's terms by name, read on demand as a price, deal, threat, goal or statements."""

    def __init__(self, move: Act) -> None:
        signature = SIGNATURES[Performative(move.locution)]
        if (fixed := signature.names_for(len(move.terms))) is None:
            hint = f"expected {signature.usage(move.locution, 'speaker')}"
            raise InputError(f"{move.locution} cannot take {len(move.terms) + 1} arguments", hint)
        self.speaker, self.hearer = move.speaker, move.terms[0].name
        self.parts = dict(zip(fixed, move.terms, strict=False))
        self.told = [term.name for term in move.terms[len(fixed) :]]

    @property
    def price(self) -> int:
        price = self.parts["price"].name
        if not (price.isascii() and price.isdigit() and len(price) < 10):
            raise InputError(f"the price cannot be {price}", "expected a whole number")
        return int(price)

    @property
    def deal(self) -> Deal:
        gives = steps_of(self.parts["gives"], self.speaker)
        takes = steps_of(self.parts["takes"], self.hearer)
        return Deal(self.speaker, self.hearer, self.price, gives, takes)

    @property
    def threat(self) -> tuple[Lit, ScheduledAction]:
        return literal_of(self.parts["condition"]), step_of(self.parts["step"], self.speaker)

    @property
    def goal(self) -> Goal:
        program = parse_program(f"goal {self.parts['goal'].name}.")
        return program.common.goals[0]._replace(owner=self.speaker)

    @property
    def statements(self) -> list[Statement]:
        return parse_program(" ".join(self.told)).common.statements
