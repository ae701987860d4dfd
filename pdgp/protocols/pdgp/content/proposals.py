"""A full proposal as the sections of a `propose` move, and back again."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from pdgp.critique.proposals import Proposal
from pdgp.dialogue.terms import Term
from pdgp.planning.pddl.formulas import Connective, Formula
from pdgp.planning.pddl.printing import format_domain
from pdgp.planning.pddl.problems import FragmentReader, with_facts
from pdgp.planning.pddl.tasks import Task
from pdgp.planning.validation.durations import scheduled
from pdgp.protocols.pdgp.content.pddl_terms import (
    Names,
    fact_term,
    formula_term,
    step_terms,
    timed_term,
)
from pdgp.protocols.pdgp.content.views import claimed, domain_in, effect_terms, effects_in, facts_of
from pdgp.protocols.pdgp.moves import Move
from pdgp.scenario.model import GOAL, Effects, Scenario

_RETURNED = re.compile(r"(.+)_r+([0-9]*)")
"""The name of a listed plan that is proposed again for repair, with the number of any revision."""


def content_of(proposal: Proposal) -> tuple[Term, ...]:
    """The sections that publish a proposal. Steps that promote a value follow it, by number."""
    found = ((name, tuple(terms)) for name, terms in _sections(proposal))
    return tuple(Term(name, terms) for name, terms in found if terms or name == "values")


def _sections(proposal: Proposal) -> Iterator[tuple[str, Iterable[Term]]]:
    task, plan = proposal.published, proposal.written
    yield "context", map(Term, proposal.context)
    if task and plan:
        facts = [fact_term(*fact) for fact in proposal.circumstances.items()]
        yield "circumstances", [*facts, *map(timed_term, task.timed)]
        yield "plan", step_terms(plan)
        yield "new_circumstances", (fact_term(*fact) for fact in proposal.outcome.items())
        yield "goal", map(formula_term, task.goal.conjuncts())
    yield "values", claims_of(proposal).arguments
    if task or proposal.expected.amounts:  # Otherwise the values say it all.
        yield "expected", effect_terms(proposal.expected)
    if task and plan:
        objects = (Term(name, tuple(map(Term, types))) for name, types in task.objects.items())
        yield "objects", objects
        yield "definitions", [Term(" ".join(format_domain(task.domain).split()))]


def claims_of(proposal: Proposal) -> Term:
    """A proposal's claims as `values(promotes(VALUE, STEP, ...), demotes(VALUE), ...)`."""
    numbers = {
        v: [Term(str(n + 1)) for n in proposal.step_promotes.get(v, ())] for v in proposal.promotes
    }
    gains = [Term("promotes", (Term(value), *steps)) for value, steps in numbers.items()]
    return Term("values", (*gains, *(Term("demotes", (Term(v),)) for v in proposal.demotes)))


def with_claims(proposal: Proposal, claims: Sequence[Term]) -> Proposal:
    """The proposal with these claims about values in place of its own."""
    gains = {
        claim.arguments[0].name: [
            int(n.name) - 1 for n in claim.arguments[1:] if n.name.isdecimal()
        ]
        for claim in claims
        if claim.name.lower() == "promotes" and claim.arguments[0].name != GOAL
    }
    harms = tuple(value for value in claimed(claims, "demotes") if value != GOAL)
    return replace(proposal, promotes=tuple(gains), demotes=harms, step_promotes=gains)


def outline_of(move: Move, scenario: Scenario, listed: Collection[str]) -> Proposal:
    """A `propose` move's claims, without its PDDL. `listed` are the names of the known plans."""
    context = tuple(term.name for term in move.section("context"))
    bare = with_claims(Proposal(move.plan, move.speaker, context=context), move.section("values"))
    rules = {v: scenario.values.get(v, ()) for v in (*bare.promotes, *bare.demotes)}
    expected = Effects(
        tuple(v for v in bare.promotes if not any(rule.promoted for rule in rules[v])),
        tuple(v for v in bare.demotes if not any(rule.demoted for rule in rules[v])),
    )
    if terms := move.section("expected"):
        expected = effects_in(terms)
    bare = replace(bare, declared=expected, expected=expected)
    returned = None if move.plan in listed else _RETURNED.fullmatch(move.plan)
    if returned and returned[1] in listed:
        return replace(bare, origin=returned[1], revised=bool(returned[2]))
    return bare


def proposal_of(move: Move, scenario: Scenario, listed: Collection[str]) -> Proposal:
    """What a `propose` move publishes. The scenario gives only its rules and performers."""
    bare = outline_of(move, scenario, listed)
    if not move.section("definitions"):
        return bare
    names, domain = Names(), domain_in(move.section("definitions")[0].name)
    objects = {
        each.name: tuple(kind.name for kind in each.arguments) for each in move.section("objects")
    }
    facts = [fact for term in move.section("circumstances") for fact in facts_of(term)]
    empty = Task(domain, {**domain.constants, **objects}, {}, (), Connective("and", ()))
    task = with_facts(empty, facts)
    goals: list[Formula] = [
        FragmentReader([task]).rule(term.name) if term.name.startswith("(") else names.literal(term)
        for term in move.section("goal")
    ]
    plan = names.plan(move.section("plan"))
    outcome = (fact for term in move.section("new_circumstances") for fact in facts_of(term))
    return replace(
        bare,
        plan=scheduled(task, plan),
        written=plan,
        published=replace(task, goal=Connective("and", tuple(goals))),
        circumstances={atom: value for atom, value, time in facts if time is None},
        outcome={atom: value for atom, value, _ in outcome},
        performers=[scenario.performer(step) for step in plan.steps],
    )
