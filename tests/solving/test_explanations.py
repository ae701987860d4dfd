"""Explanations of arguments, with their conditions and swaps, against brute force."""

import random

import pytest
import samples
from brute_force import Definitions, ExtendedDefinitions, defeats_for, for_order, orders
from effort import scaled
from hypothesis import given, settings, strategies as st
from orderings import check_condition, distance, meets, swapped

import pdgp
from pdgp.solving.values import conditions, shares

SEEDS = st.integers(0, 10**6)


@settings(max_examples=scaled(400))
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


@settings(max_examples=scaled(200))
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


@pytest.mark.parametrize("limit", [(shares, "_MOST_STATES"), (conditions, "_MOST_CASES")])
def test_a_share_that_cannot_be_counted_is_an_estimate(monkeypatch, limit):
    monkeypatch.setattr(*limit, 0)
    share = pdgp.acceptance_condition(
        pdgp.compile_scenario(pdgp.read_scenario("example:journey")), "plan(PL1)"
    ).share
    assert 0 < abs(share.value - 1 / 3) < share.error
    assert str(share).startswith("an estimated")
