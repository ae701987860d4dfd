"""A full proposal as the sections of a `propose` move, and back again."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from pdgp.critique.proposals import Proposal
from pdgp.critique.scenario import Scenario
from pdgp.dialogue.doubts import facts_of
from pdgp.dialogue.moves import Move, Term
from pdgp.dialogue.terms import Names, fact_term, formula_term, step_term, timed_term
from pdgp.planning.domains import parse_domain
from pdgp.planning.formulas import Connective, Formula
from pdgp.planning.plans import Plan
from pdgp.planning.printing import format_domain
from pdgp.planning.problems import Statements, with_facts
from pdgp.planning.tasks import Task

_domain_of = lru_cache(maxsize=64)(parse_domain)


def content_of(proposal: Proposal) -> tuple[Term, ...]:
    """The sections that publish a proposal. Steps that promote a value follow it, by number."""
    found = ((name, tuple(terms)) for name, terms in _sections(proposal))
    return tuple(Term(name, terms) for name, terms in found if terms or name == "values")


def _sections(proposal: Proposal) -> Iterator[tuple[str, Iterable[Term]]]:
    task, plan = proposal.published, proposal.plan
    yield "context", map(Term, proposal.context)
    if task and plan:
        facts = [fact_term(*fact) for fact in proposal.circumstances.items()]
        yield "circumstances", [*facts, *map(timed_term, task.timed)]
        yield "plan", map(step_term, plan.steps)
        yield "new_circumstances", (fact_term(*fact) for fact in proposal.outcome.items())
        yield "goal", map(formula_term, task.goal.conjuncts())
    numbers = {
        v: [Term(str(n + 1)) for n in proposal.step_promotes.get(v, ())] for v in proposal.promotes
    }
    gains = [Term("promotes", (Term(value), *steps)) for value, steps in numbers.items()]
    yield "values", [*gains, *(Term("demotes", (Term(value),)) for value in proposal.demotes)]
    if task and plan:
        yield (
            "objects",
            (Term(name, tuple(map(Term, types))) for name, types in task.objects.items()),
        )
        yield "definitions", [Term(" ".join(format_domain(task.domain).split()))]


def proposal_of(move: Move, scenario: Scenario) -> Proposal:
    """What a `propose` move publishes. The scenario only says who performs each step."""
    claims = [
        (claim.name.lower(), *(t.name for t in claim.arguments)) for claim in move.section("values")
    ]
    gains = {
        value: [int(n) - 1 for n in steps if n.isdigit()]
        for sign, value, *steps in claims
        if sign == "promotes"
    }
    harms = tuple(value for sign, value, *_ in claims if sign == "demotes")
    bare = Proposal(
        move.plan,
        move.speaker,
        tuple(gains),
        harms,
        context=tuple(t.name for t in move.section("context")),
    )
    if not move.section("definitions"):
        return bare
    names, domain = Names(), _domain_of(move.section("definitions")[0].name)
    objects = {
        each.name: tuple(kind.name for kind in each.arguments) for each in move.section("objects")
    }
    facts = [fact for term in move.section("circumstances") for fact in facts_of(term)]
    task = with_facts(
        Task(domain, {**domain.constants, **objects}, {}, (), Connective("and", ())), facts
    )
    goals: list[Formula] = [
        Statements([task]).rule(term.name) if term.name.startswith("(") else names.literal(term)
        for term in move.section("goal")
    ]
    plan = Plan(tuple(map(names.step, move.section("plan"))))
    return replace(
        bare,
        plan=plan,
        published=replace(task, goal=Connective("and", tuple(goals))),
        circumstances={atom: value for atom, value, time in facts if time is None},
        outcome={
            atom: value
            for term in move.section("new_circumstances")
            for atom, value, _ in facts_of(term)
        },
        performers=[scenario.performer(step) for step in plan.steps],
        step_promotes=gains,
    )
