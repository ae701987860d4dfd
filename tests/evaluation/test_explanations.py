"""Explanations of plans: conditions, swaps and missing evidence, against brute force."""

from dataclasses import replace

import pytest
import workshop
from brute_force import orders
from effort import scaled
from hypothesis import given, settings, strategies as st
from orderings import check_condition, distance, swapped

import pdgp

SEEDS = st.integers(0, 10**6)


@settings(max_examples=scaled(25))
@given(SEEDS)
def test_conditions_swaps_and_evidence_for_plans(seed):
    scenario = pdgp.Recipe(2, 4, (2, 3), 4, 0.3, 0.4, seed).scenario()
    every = orders(scenario.values)
    evaluation = pdgp.evaluate(scenario, [" > ".join(order) for order in every])
    opinions = {order: evaluation.audiences[" > ".join(order)] for order in every}
    mine = scenario.agents["A1"].prefers.values
    for plan in scenario.plans:
        explanation = pdgp.explain_plan(evaluation, plan, "A1")
        accepting = {order for order in every if opinions[order].plans[plan].verdict == "accepted"}
        check_condition(explanation.accepted_when, every, accepting)
        check_condition(
            explanation.chosen_when,
            every,
            {order for order in every if plan in opinions[order].chosen},
        )
        assert (explanation.tree[0].status == "accepted") == (mine in accepting)
        flipping = [order for order in every if (order in accepting) != (mine in accepting)]
        assert len(explanation.swaps) == min(
            (distance(mine, order) for order in flipping), default=0
        )
        assert not flipping or swapped(mine, explanation.swaps) in flipping
        for spared in [None, *explanation.evidence] if explanation.evidence else ():
            agents = dict(scenario.agents)
            for each in (each for each in explanation.evidence if each != spared):
                backing = agents[each.by].evidence
                agents[each.by] = replace(
                    agents[each.by], evidence=replace(backing, topics=backing.topics | {each.topic})
                )
            verdict = (
                pdgp.evaluate(replace(scenario, agents=agents)).audiences["A1"].plans[plan].verdict
            )
            assert ((verdict == "accepted") != (mine in accepting)) == (spared is None)


def test_missing_evidence_on_either_side(tmp_path):
    def missing(**changes):
        evaluation = pdgp.evaluate(
            workshop.scenario(tmp_path, problem={"(power)": "", "(raw seat)": ""}, **changes)
        )
        return [
            (each.by, each.statement) for each in pdgp.explain_plan(evaluation, "P", "ann").evidence
        ]

    assert missing() == [("ann", "(power)")]
    assert missing(ann='evidence = ["*"]') == [("bob", "(not (power))")]
    assert missing(bob='evidence = ["*"]') == []


def test_commands(cli):
    assert cli("pdgp evaluate example:journey --json").json["plans"]["PL1"][
        "share"
    ] == pytest.approx(1 / 3)
    said = cli(
        "pdgp explain example:ngo PL_A --transcript example:ngo-meeting --at 11 --audience PKF"
    ).out
    assert "(line 11, citing warningRoute(2, 6))" in said
    assert (
        "rights is accepted when life outranks property"
        in cli("pdgp audiences example:hal-carla --conditions").out
    )
    assert "closes a cycle" in cli("pdgp explain example:odd-cycle a").out
