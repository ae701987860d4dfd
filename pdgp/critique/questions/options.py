"""Layers 6 and 7: side effects and alternatives (thesis, Sections 3.5.7 and 3.5.8)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice, product

from pdgp.critique.appraisal import Alternative
from pdgp.critique.examination import Examination
from pdgp.critique.findings import Point
from pdgp.critique.questions.timing import BEST_FEW
from pdgp.planning.pddl.actions import Action, Moment
from pdgp.planning.pddl.plans import Step
from pdgp.scenario.model import ValueRule
from pdgp.support.atoms import Atom, match, show_atom
from pdgp.support.numbers import Time, show
from pdgp.support.wording import listed

# An action's ground instances grow exponentially with its parameters, so only this many are tried.
_MOST_INSTANCES = 10_000


def _harms(look: Examination, *, claimed: bool) -> Iterator[Point]:
    proposal = look.proposal
    for value in look.effects.demotes:
        if (value in proposal.promotes) != claimed:
            continue
        hits = look.appraisal.hits(value, "demoted") if proposal.plan else []
        steps = tuple(dict.fromkeys(hit.step for hit in hits if hit.step is not None))
        topics = look.topics(look.appraisal.inputs(hits)) if hits else frozenset()
        if value in look.expected.demotes:
            topics |= {proposal.effects_topic}
        if hits:
            message = f"it demotes {value}: {look.appraisal.reason(hits[0])}"
        elif value in proposal.declared.demotes:
            message = f"it demotes {value}, as its proposal says"
        else:
            message = f"it demotes {value}"
        yield Point(value, message, steps, topics, value, count=max(1, len(steps)))


def demotes_own_value(look: Examination) -> Iterator[Point]:
    return _harms(look, claimed=True)


def demotes_other_value(look: Examination) -> Iterator[Point]:
    return _harms(look, claimed=False)


def precludes_valued_action(look: Examination) -> Iterator[Point]:
    """Find a valued action that is possible at the start, unused, and impossible after the plan."""
    run, critic = look.run, look.critic
    taken = {step.call for step in run.plan.steps}
    for value in look.scenario.values if look.sound else ():
        others = critic.recognises - {value}
        least = others and all(critic.prefers.prefers(other, value) for other in others)
        if least or value not in critic.recognises or value in look.proposal.promotes:
            continue
        for call in _valued_actions(look, value):
            action = look.beliefs.instance(Step(call, Time(0)))
            if call in taken or not isinstance(action, Action):
                continue
            needs = action.conditions[Moment.START]
            lost = [need for need in needs if not need.holds(run.history.now)]
            if lost and all(need.holds(run.task.initial.get) for need in needs):
                name = show_atom(call)
                why = f"{lost[0]} no longer holds"
                message = f"it rules out {name}, which would serve {value}: {why}"
                yield Point(name, message, value=value)
                break


def _valued_actions(look: Examination, value: str) -> Iterator[Atom]:
    """Actions that a rule says promote a value, then the steps of the critic's plans that do."""
    for rule in look.scenario.values[value]:
        yield from _instances(look, rule)
    for other, _, promoted, refuted in look.alternatives(ranked=False):
        if other.plan and value in promoted and not refuted:
            yield from dict.fromkeys(step.call for step in other.plan.steps)


def _instances(look: Examination, rule: ValueRule) -> Iterator[Atom]:
    task = look.beliefs
    if not (rule.step and rule.promoted and (action := task.domain.actions.get(rule.step[0]))):
        return
    given = [*rule.step[1:], *["?"] * len(action.parameters)]
    ranges = [
        task.members(of) if g[0] == "?" else [g]
        for g, (_, of) in zip(given, action.parameters, strict=False)
    ]
    for things in islice(product(*ranges), _MOST_INSTANCES):
        binding = match(rule.step, call := (action.name, *things))
        if binding is not None and look.run.satisfies(rule.promoted.bind(binding, task), 1):
            yield call


def _offers(look: Examination, found: Iterable[Alternative], does: str) -> Iterator[Point]:
    """Points for the best few alternatives.

    One is minor unless it is quicker, or promotes a value that the plan does not.
    """
    for other, appraisal, promoted, refuted in islice(found, BEST_FEW):
        takes = f", and takes {show(appraisal.run.makespan)}" if appraisal else ""
        quicker = appraisal and look.proposal.plan and appraisal.run.makespan < look.run.makespan
        gains = quicker or not promoted <= set(look.effects.promotes)
        but = ", though only on beliefs that the evidence is against" if refuted else ""
        yield Point(other.name, f"{other.name} {does}{takes}{but}", minor=refuted or not gains)


def other_plan_same_values(look: Examination) -> Iterator[Point]:
    claimed = look.proposal.promotes
    found = (each for each in look.alternatives() if claimed and each.promoted >= set(claimed))
    return _offers(look, found, f"also promotes {listed(claimed)}")


def other_plan_same_outcome(look: Examination) -> Iterator[Point]:
    """Find plans with the same outcome. Fluents count only if the plan changes no facts."""
    outcome, functions = look.proposal.outcome, look.published.domain.functions
    wanted = {atom: value for atom, value in outcome.items() if atom[0] not in functions} or outcome
    found = (
        each
        for each in look.alternatives()
        if each.appraisal
        and all(each.appraisal.run.history.now(atom) == value for atom, value in wanted.items())
    )
    return _offers(look, found, "brings about the same new circumstances")


def other_plan_same_goal(look: Examination) -> Iterator[Point]:
    goal = look.published.goal.bind({}, look.beliefs) if look.proposal.plan else None
    found = (
        each
        for each in look.alternatives()
        if not (goal and each.appraisal) or goal.holds(each.appraisal.run.history.now)
    )
    return _offers(look, found, "also reaches the goal")
