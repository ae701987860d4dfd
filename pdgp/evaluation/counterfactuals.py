"""Counterfactuals: the value orders, and the new evidence, that would change a plan's verdict."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from pdgp.abstract import Audience, ValueFramework
from pdgp.critique.findings import Force, Standing
from pdgp.evaluation.acceptance import Judge
from pdgp.evaluation.debate import critique_scenario, unanswered
from pdgp.evaluation.saving_evidence import saving_evidence
from pdgp.evaluation.verdicts import Evaluation
from pdgp.scenario.evidence import Evidence
from pdgp.scenario.model import Scenario
from pdgp.solving.values.conditions import OrderCondition, acceptance_condition


def chosen_when(
    evaluation: Evaluation, plan: str, audience: str, orders: Audience
) -> OrderCondition:
    """Those of `orders` under which a plan is accepted and no other accepted plan beats it.

    Amounts are as this audience measures them. The plans' own arguments are extended: each value
    on which a rival is better attacks the choice. That is met by each value on which the plan is
    better than that rival, and by the rival's not being accepted.
    """
    cases, comparisons = evaluation.cases, evaluation.comparisons
    if not cases[plan].sound:
        return evaluation.conditions[plan]
    own = comparisons.position[plan]
    rivals = {comparisons.position[p]: p for p, case in cases.items() if case.sound} | {own: plan}
    values: dict[str, str] = {}
    unvalued, attacks = ["chosen"], [(f"{own} unaccepted", "chosen")]
    for position, rival in rivals.items():
        leads = comparisons.preferences[audience].leads(own, position)
        if position != own and all(ahead for _, ahead in leads):
            continue
        framework = _by_signs(evaluation, rival)
        named = {argument: f"{position} {argument}" for argument in framework.arguments}
        values |= {named[argument]: value for argument, value in framework.values.items()}
        attacks += [(named[source], named[target]) for source, target in framework.attacks]
        unvalued.append(unaccepted := f"{position} unaccepted")
        attacks.append((named[framework.arguments[0]], unaccepted))
        tests = {f"{position} test {n}": lead for n, lead in enumerate(leads)}
        values |= {name: test.value for name, (test, _) in tests.items() if test.value}
        unvalued += [name for name, (test, _) in tests.items() if not test.value]
        better = [name for name, (_, ahead) in tests.items() if ahead]
        for worse in tests.keys() - better:
            attacks += [(worse, "chosen"), *((each, worse) for each in (unaccepted, *better))]
    whole = ValueFramework([*values, *unvalued], attacks, values, audience=orders)
    return acceptance_condition(whole, "chosen")


def _by_signs(evaluation: Evaluation, plan: str) -> ValueFramework:
    """A sound plan's framework, with only the benefits and harms that count.

    The plan's own argument comes first.
    """
    case, scenario = evaluation.cases[plan], evaluation.debate.scenario
    gains = tuple(value for value, sign in case.signs.items() if sign > 0)
    harms = [*case.found(Standing.STANDS, Force.HARM), *case.found(Standing.DISPUTED, Force.HARM)]
    debate = unanswered(scenario, replace(case.proposal, promotes=gains), harms)
    return debate.compiled.value_based()


def missing_evidence(evaluation: Evaluation, plan: str, judge: Judge) -> list[Evidence]:
    """Evidence that nobody has, and that would together flip whether the plan is accepted.

    No piece of it can be spared. It is empty if none was found that would do.
    """
    group, case = evaluation.debate.group, evaluation.cases[plan]
    assert group
    was_accepted = judge(case).accepted

    def flips(extra: Iterable[Evidence]) -> bool:
        debate = critique_scenario(_backed(group.scenario, extra), plans=[plan], suggestions=False)
        return judge(debate.cases[plan]).accepted != was_accepted

    if was_accepted:
        doubts = ((f.by, each.topic) for f in case.found(Standing.ANSWERED) for each in f.answers)
        views = ((by, group.view(by, topic)) for by, topic in dict.fromkeys(doubts))
        needed = [Evidence(by, view) for by, view in views if view]
    else:
        found = saving_evidence(group, case, lambda left: judge(left).accepted)
        needed = found[0] if found else []
    if not (needed and flips(needed)):
        return []
    for piece in list(needed):
        if flips(fewer := [each for each in needed if each != piece]):
            needed = fewer
    return needed


def _backed(scenario: Scenario, extra: Iterable[Evidence]) -> Scenario:
    """The scenario in which agents also have this evidence."""
    agents = dict(scenario.agents)
    for each in extra:
        backing = agents[each.by].evidence
        backing = replace(backing, topics=backing.topics | {each.topic})
        agents[each.by] = replace(agents[each.by], evidence=backing)
    return replace(scenario, agents=agents)
