"""An agent's repair of a fallen plan: its own, or another's as steps to propose in Refining."""

from __future__ import annotations

from collections.abc import Iterator

from pdgp.agents.pdgp.own_case import own_case
from pdgp.critique.appraisal import Appraiser
from pdgp.critique.proposals import Proposal
from pdgp.dialogue.terms import Term
from pdgp.evaluation.acceptance import Judge
from pdgp.planning.pddl.plans import Plan
from pdgp.planning.planners.asking import planner_for
from pdgp.planning.planners.lookahead import short_planner
from pdgp.planning.repair.repairs import locally_repaired
from pdgp.planning.repair.tightening import tightened
from pdgp.planning.validation.runs import Run
from pdgp.planning.validation.validator import as_loose_as
from pdgp.protocols.pdgp.content.checking import DialoguePlans
from pdgp.protocols.pdgp.content.pddl_terms import step_term
from pdgp.protocols.pdgp.state import Amendment
from pdgp.scenario.model import Agent, Candidate, Scenario


def _repairs(run: Run) -> Iterator[Plan]:
    if not run.valid and (repaired := locally_repaired(run, planner_for(short_planner))):
        yield (run := repaired).plan
    if run.valid:
        yield tightened(run).plan


def _accepts(candidate: Candidate, me: Agent, judge: Judge, appraise: Appraiser) -> bool:
    return judge(own_case(candidate, me, appraise)).accepted


def repaired(candidate: Candidate, me: Agent, judge: Judge, appraise: Appraiser) -> Plan | None:
    """Other steps for one of its own plans, with which this agent would accept it."""
    if not (me.beliefs and candidate.plan):
        return None
    for repair in _repairs(appraise(me.beliefs, candidate.plan).run):
        plan = as_loose_as(candidate.plan, repair, me.beliefs)
        if _accepts(candidate.with_steps(plan), me, judge, appraise):
            return plan
    return None


def amendments(proposal: Proposal, me: Agent, judge: Judge, appraise: Appraiser) -> list[Term]:
    """The steps that would make another's plan one that this agent accepts."""
    candidate, scenario = proposal.as_candidate(), appraise.scenario
    if not (me.beliefs and proposal.plan and proposal.written):
        return []
    if _accepts(candidate, me, judge, appraise):
        return []
    for repair in _repairs(appraise(me.beliefs, proposal.written).run):
        steps = _new_steps(scenario, proposal.plan, repair)
        offered = [Amendment(step, me.name) for step in steps]
        result = DialoguePlans(scenario).refined(proposal.plan, offered, "")
        if steps and _accepts(candidate.with_steps(result), me, judge, appraise):
            return steps
    return []


def _new_steps(scenario: Scenario, old: Plan, new: Plan) -> list[Term]:
    """For each performer, its steps from just before the first that changed: the rest are cut."""
    changed = sorted(set(old.steps) ^ set(new.steps), key=lambda step: step.start, reverse=True)
    first_change = {scenario.performer(step): step.start for step in changed}
    steps = []
    for performer, time in first_change.items():
        own = [step for step in new.steps if scenario.performer(step) == performer]
        cut = max((step.start for step in own if step.start <= time), default=time)
        steps += [step for step in own if step.start >= cut]
    return [step_term(step) for step in sorted(steps, key=lambda step: (step.start, step.call))]
