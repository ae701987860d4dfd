"""Negotiating agents on the case studies and in random markets."""

import random

import pytest
from effort import scaled

import pdgp
from pdgp.support.files import read_source


def negotiated(example, edits={}):
    text = read_source(f"example:{example}").text
    for old, new in edits.items():
        assert old in text
        text = text.replace(old, new)
    result = pdgp.negotiate(pdgp.parse_program(text))
    again = pdgp.parse_transcript(pdgp.format_transcript(result.transcript))
    assert (again.moves, pdgp.check_transcript(again).violations) == (result.transcript.moves, [])
    return result, [move.locution for move in again.moves if move.locution != "pass"]


def calls(steps, by=None):
    return sorted(s.action.call[0] for s in steps if by in (None, s.action.by))


def test_the_deadline():
    result, acts = negotiated("deadline")
    assert acts == ["demand", "challenge", "demand", "offer", "accept"]
    assert [(calls(deal.gives), deal.price) for deal in result.agreements] == [(["give", "vet"], 0)]
    result, acts = negotiated("deadline", {"c2) by 8": "c2) by 24"})
    assert acts == ["demand", "offer", "accept"]
    assert [(len(deal.gives), deal.price) for deal in result.agreements] == [(6, 4)]


def test_the_picture_and_the_mirror():
    result, acts = negotiated("picture-mirror")
    assert acts == ["demand", "demand", "offer", "plan_threat", "offer", "accept"]
    (deal,) = result.agreements
    assert (deal.seller, calls(deal.gives), calls(deal.takes)) == (
        "b",
        ["give"],
        ["give", "hammer_for"],
    )
    assert all(plan.problem.goals for plan in result.plans.values())
    result, acts = negotiated("picture-mirror", {"always sick(b).": ""})
    assert "plan_threat" not in acts and "hammer" in calls(result.plans["b"].steps, "b")


@pytest.mark.parametrize(
    ("edits", "seller", "price", "threats"),
    [
        ({}, "b", 10, 1),
        ({"threat if hired(c) then rob.": ""}, "c", 7, 0),
        ({"thieves @ 1.": "thieves @ 1. always policeman."}, "c", 7, 2),
        ({"threat if hired(c) then rob.": "", "concedes never.": ""}, "c", 5, 0),
        ({"threat if hired(c) then rob.": "", "agent c.": "agent c. cooperates a."}, "c", 0, 0),
    ],
)
def test_the_two_vendors(edits, seller, price, threats):
    result, acts = negotiated("two-vendors", edits)
    assert [(deal.seller, deal.price) for deal in result.agreements] == [(seller, price)]
    assert (acts.count("agent_threat"), result.plans["a"].cost) == (threats, price)


def random_market(seed):
    rng, names, goods = random.Random(seed), "abcd", "wxyz"
    text = (
        "persist has(X, G). action give(X, Y, G) by X: needs "
        "has(X, G), agent(Y), X != Y; gives has(Y, G), ~has(X, G)."
    )
    for position, name in enumerate(names := names[: rng.randint(2, 4)]):
        text += (
            f" agent {name}. margin {rng.randint(0, 5)}. "
            f"concedes {rng.choice(list(pdgp.CONCESSIONS))}."
        )
        for good in rng.sample(goods, 2):
            text += rng.choice(
                [
                    f" has({name}, {good}).",
                    f" action make({good}): gives has({name}, {good}); costs {rng.randint(1, 6)}.",
                ]
            )
        for _ in range(rng.randint(0, 2)):
            text += (
                " goal "
                f"{', '.join(f'has({name}, {g})' for g in rng.sample(goods, rng.randint(1, 2)))} "
                f"by {rng.randint(2, 5)}."
            )
        if position and rng.random() < 0.4:
            text += f" {rng.choice(['commands', 'cooperates'])} {rng.choice(names[:position])}."
    return text


def test_negotiations_end_legally_and_each_deal_can_be_kept():
    deals = 0
    for seed in range(scaled(40, 8)):
        result = pdgp.negotiate(pdgp.parse_program(random_market(seed)), timeout=120)
        found = pdgp.check_transcript(
            pdgp.parse_transcript(pdgp.format_transcript(result.transcript))
        )
        assert found.legal and found.dialogue().finished
        for deal in result.agreements:
            deals += 1
            assert result.plans[deal.buyer].problem.goals and result.plans[deal.seller], seed
    assert deals > scaled(20, 4)
