"""Explanations, conditions, swaps and missing evidence, against brute force."""

import random
from dataclasses import replace
from itertools import combinations

import pytest
import samples
import workshop
from brute_force import Definitions, ExtendedDefinitions, defeats_for, for_order, orders
from hypothesis import given, settings, strategies as st

import pdgp
from pdgp.solving.values import conditions, shares

SEEDS = st.integers(0, 10**6)


def meets(condition, order):
    return any(
        all(order.index(v) < order.index(w) for v, w in case.pairs) for case in condition.cases
    )


def swapped(order, swaps):
    order = list(order)
    for rising, passed in swaps:
        at = order.index(passed)
        assert order[at + 1] == rising
        order[at : at + 2] = rising, passed
    return tuple(order)


def distance(one, other):
    return sum(other.index(v) > other.index(w) for v, w in combinations(one, 2))


def check_condition(condition, every, accepting):
    assert {order for order in every if meets(condition, order)} == accepting
    assert condition.share == (pytest.approx(len(accepting) / len(every)), 0)
    for case in condition.cases:
        others = condition._replace(cases=[each for each in condition.cases if each is not case])
        assert {order for order in every if meets(others, order)} < accepting
        for step in case.steps:
            weaker = pdgp.Audience(pair for pair in case.pairs if pair != step)
            assert (
                not {order for order in every if meets(condition._replace(cases=[weaker]), order)}
                <= accepting
            )


@settings(max_examples=400)
@given(
    SEEDS,
    st.sampled_from([samples.dung, samples.value_based, samples.extended, samples.collective]),
)
def test_trees_have_just_what_the_definitions_need(seed, sample):
    framework = sample(seed)
    attacks, meta, joint = (
        framework.attacks,
        getattr(framework, "meta_attacks", ()),
        getattr(framework, "joint_attacks", ()),
    )
    if framework.kind == "vaf":
        attacks = defeats_for(
            attacks, framework.values, framework.facts, set(framework.audience.pairs)
        )
    definitions = (
        ExtendedDefinitions(framework.arguments, attacks, meta)
        if meta
        else Definitions(framework.arguments, attacks, joint)
    )
    (accepted,) = definitions.extensions()["grounded"]
    rejected = definitions.defeated(accepted)
    for name in framework.arguments:
        tree = pdgp.explain_argument(framework, name).tree
        for index, node in enumerate(tree):
            assert node.status == (
                "accepted"
                if node.argument in accepted
                else "rejected"
                if node.argument in rejected
                else "undecided"
            )
            children = [each for each in tree if each.parent == index]
            attackers = {each.argument for each in children if each.role == "attacks"}
            if node.repeated or node.role == "fails":
                assert not children
            elif node.status == "accepted":
                onto = [
                    group
                    for group, target in [*(([a], b) for a, b in framework.attacks), *joint]
                    if target == node.argument
                ]
                assert len(children) == len(onto)
                assert attackers <= rejected
                for group in onto:
                    cancelled = any(
                        (each.argument, *group, node.argument) in meta and each.status == "accepted"
                        for each in children
                    )
                    assert (
                        attackers & set(group)
                        or cancelled
                        or (len(group) == 1 and (*group, node.argument) not in attacks)
                    )
            else:
                assert any(
                    attackers <= group and target == node.argument
                    for group, target in definitions.joint
                )
                assert attackers
                assert node.status == "undecided" or attackers <= accepted


@settings(max_examples=200)
@given(SEEDS)
def test_conditions_and_swaps_for_arguments(seed):
    framework = samples.value_based(seed)
    parts = framework.arguments, framework.attacks, framework.values, framework.facts
    grounded = {
        order: next(iter(for_order(*parts, order)["grounded"]))
        for order in orders(framework.value_names)
    }
    fitting, mine = (
        orders(framework.value_names, framework.audience.pairs),
        random.Random(seed).choice(sorted(grounded)),
    )
    for name in framework.arguments:
        accepting = {order for order in grounded if name in grounded[order]}
        explanation = pdgp.explain_argument(framework, name, pdgp.Audience.ranking(mine))
        check_condition(explanation.accepted_when, list(grounded), accepting)
        partial = pdgp.acceptance_condition(framework, name)
        assert {order for order in fitting if meets(partial, order)} == accepting & set(fitting)
        assert partial.share.value == pytest.approx(len(accepting & set(fitting)) / len(fitting))
        flipping = [order for order in grounded if (order in accepting) != (mine in accepting)]
        assert len(explanation.swaps) == min(
            (distance(mine, order) for order in flipping), default=0
        )
        assert not flipping or swapped(mine, explanation.swaps) in flipping


@settings(max_examples=25)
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


@pytest.mark.parametrize("limit", [(shares, "_MOST_STATES"), (conditions, "_MOST_CASES")])
def test_a_share_that_cannot_be_counted_is_an_estimate(monkeypatch, limit):
    monkeypatch.setattr(*limit, 0)
    share = pdgp.acceptance_condition(
        pdgp.compile_scenario(pdgp.read_scenario("example:journey")), "plan(PL1)"
    ).share
    assert 0 < abs(share.value - 1 / 3) < share.error
    assert str(share).startswith("an estimated")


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
