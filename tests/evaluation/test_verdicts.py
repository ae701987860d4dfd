"""From scenario to verdict: evidence, trust, values, and the three kinds of framework."""

from itertools import combinations

import haulage
import pytest
import workshop
from brute_force import orders
from effort import scaled
from hypothesis import HealthCheck, given, settings, strategies as st

import pdgp

FOR, AGAINST = [haulage.DOUBTED], [f"(not {haulage.DOUBTED})"]


@pytest.mark.parametrize(
    ("dispatcher", "driver", "top", "direct"),
    [
        (FOR, [], "", "accepted"),
        ([], [], "", "rejected"),
        ([], AGAINST, "", "rejected"),
        (FOR, AGAINST, "", "disputed"),
        (["*"], ["*"], "", "disputed"),
        (["(road ?a ?b)"], [], "", "accepted"),
        (FOR, AGAINST, 'trust = "driver > dispatcher"', "rejected"),
        (FOR, AGAINST, 'trust = "dispatcher > driver"', "accepted"),
    ],
)
def test_a_doubted_road(tmp_path, dispatcher, driver, top, direct):
    opinions = pdgp.evaluate(haulage.write(tmp_path, dispatcher, driver, top)).audiences
    assert {opinion.plans["direct"].verdict for opinion in opinions.values()} == {direct}
    assert opinions["driver"].plans["detour"].verdict == "accepted"
    assert opinions["dispatcher"].plans["detour"].verdict == "rejected"


def verdict(folder, **changes):
    return pdgp.evaluate(workshop.scenario(folder, **changes)).audiences["bob"].plans["P"].verdict


@pytest.mark.parametrize(
    ("evidence", "expected"),
    [
        ('["(raw leg)"]', "rejected"),
        ('["(paint)"]', "rejected"),
        ('["(raw leg)", "(= (paint) 5)"]', "accepted"),
    ],
)
def test_an_answered_fault_hides_no_other(tmp_path, evidence, expected):
    doubts = {"(raw leg)": "", "(paint) 5": "(paint) 0"}
    assert verdict(tmp_path, problem=doubts, ann=f"evidence = {evidence}") == expected


def test_a_fault_that_the_proposer_shares_has_no_answer(tmp_path):
    assert verdict(tmp_path, shared={"(power)": ""}, ann='evidence = ["*"]') == "rejected"


@pytest.mark.parametrize(
    ("changes", "evidence"),
    [
        ({"domain": {"(= ?duration 2)": "(= ?duration 9)"}}, "duration of spray"),
        ({"domain": {"(over all (power))": "(over all (lit))", "?p": "?x"}}, "conditions of saw"),
        ({"domain": {"(at end (cut ?p))": "", "?p": "?x", "?w": "?p"}}, "effects of saw"),
        ({"domain": {"action saw": "action hack"}}, "action saw"),
        ({"problem": {"ann bob": "bob", "(free ann)": ""}}, "(free ann)"),
        ({"problem": {"(open)": "(open) (at 1 (not (open)))"}}, "(open)"),
    ],
)
def test_each_kind_of_belief_can_be_backed(tmp_path, changes, evidence):
    assert (
        verdict(tmp_path, **changes, ann='evidence = ["action sweep", "(raw seat)"]') == "rejected"
    )
    assert verdict(tmp_path, **changes, ann=f'evidence = ["{evidence}"]') == "accepted"


def test_a_partial_order_says_which_preferences_decide():
    scenario = pdgp.read_scenario("example:journey")
    judgement = (
        pdgp.evaluate(scenario, ["money > duration"]).audiences["money > duration"].plans["PL1"]
    )
    assert (judgement.verdict, judgement.deciding) == ("depends", (("money", "comfort"),))


def test_goal_may_be_ranked():
    order = "money > goal > duration > friendship > comfort"
    plans = pdgp.evaluate(pdgp.read_scenario("example:journey"), [order]).audiences[order].plans
    assert [name for name, each in plans.items() if each.verdict == "accepted"] == [
        "PL1",
        "PL2",
        "PL4",
    ]


VALUES = ["a", "b", "c", "d"]
SIGNS = st.fixed_dictionaries({value: st.sampled_from([-1, 0, 0, 1]) for value in VALUES})
PARTIAL = st.permutations(VALUES).flatmap(
    lambda order: st.lists(st.sampled_from(list(combinations(order, 2))), max_size=5)
)


def with_sign(signs, sign):
    return [value for value in signs if signs[value] == sign]


@settings(max_examples=scaled(150))
@given(st.lists(SIGNS, min_size=1, max_size=4), st.lists(PARTIAL, min_size=1, max_size=3))
def test_verdicts_and_choices_match_a_loop_over_all_orders(plans, agents):
    text = "[values]\n" + "".join(f"{value} = {{}}\n" for value in VALUES)
    text += "".join(
        f'[agents.A{n}]\nprefers = "{", ".join(map(" > ".join, pairs))}"\n'
        for n, pairs in enumerate(agents)
    )
    for n, signs in enumerate(plans):
        text += (
            f'[plans.{n}]\nby = "A0"\npromotes = '
            f"{with_sign(signs, 1)}\ndemotes = {with_sign(signs, -1)}\n"
        )
    evaluation = pdgp.evaluate(pdgp.parse_scenario(text))

    def ranked(signs, order):
        return [signs[value] for value in order]

    def accepts(signs, order):
        return next((sign for sign in ranked(signs, order) if sign), 1) == 1

    def beats(one, other, pairs):
        return all(ranked(plans[one], o) > ranked(plans[other], o) for o in orders(VALUES, pairs))

    def outcome(signs, pairs, names):
        results = {accepts(signs, order) for order in orders(VALUES, pairs)}
        return names[2] if len(results) == 2 else names[results.pop()]

    agreed = set(range(len(plans)))
    for n, pairs in enumerate(agents):
        opinion = evaluation.audiences[f"A{n}"]
        expected = [outcome(signs, pairs, ("rejected", "accepted", "depends")) for signs in plans]
        assert [each.verdict for each in opinion.plans.values()] == expected
        assert all(each.reasons for each in opinion.plans.values())
        accepted = [p for p, each in enumerate(expected) if each == "accepted"]
        assert list(opinion.chosen) == [
            str(p) for p in accepted if not any(beats(q, p, pairs) for q in accepted)
        ]
        agreed &= set(accepted)
    statuses = [outcome(signs, [], ("indefensible", "objective", "subjective")) for signs in plans]
    assert [standing.status for standing in evaluation.status.values()] == statuses

    def improved(p):
        return any(
            any(beats(q, p, a) for a in agents) and not any(beats(p, q, a) for a in agents)
            for q in agreed
        )

    left = sorted(
        (-len(with_sign(plans[p], 1)), len(with_sign(plans[p], -1)), p)
        for p in agreed
        if not improved(p)
    )
    assert evaluation.recommended == (str(left[0][2]) if left else None)


DOUBTS = ["(not (power))", "(not (raw leg))", "(toxic leg)", "(toxic seat)"]
BACKING = ["(power)", "(raw leg)", "(not (toxic leg))", "(not (toxic seat))"]
RULES = """
safety = { promoted = "(not (toxic leg))", demoted = "(toxic leg)" }
health = { demoted = "(toxic seat)" }
speed = {}
quiet = {}
"""
SOME = st.sets(st.integers(0, 3))


@settings(max_examples=scaled(200), suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    SOME,
    SOME,
    SOME,
    SOME,
    st.sampled_from(["", "ann > bob", "bob > ann", "cat > ann > bob", "ann > bob, ann > cat"]),
    st.permutations(["safety", "health", "speed", "quiet", "goal"]),
)
def test_the_three_frameworks_give_the_same_verdicts(
    tmp_path, bob, proof, cat, answers, trust, order
):
    def listed(texts, chosen):
        return [texts[n] for n in sorted(chosen)]

    scenario = workshop.scenario(
        tmp_path,
        top=f'trust = "{trust}"',
        values=RULES,
        ann=f"evidence = {listed(BACKING, answers)}",
        bob=f"believes = {listed(DOUBTS, bob)}\nevidence = {listed(DOUBTS, bob & proof)}",
        offer=(
            'promotes = ["speed"]\ndemotes = ["quiet"]\n[agents.cat]\nbelieves '
            f'= {listed(DOUBTS, cat)}\nevidence = ["*"]'
        ),
    )
    audience = " > ".join(order)
    judgement = pdgp.evaluate(scenario, [audience]).audiences[audience].plans["P"]
    assert judgement.reasons
    for kind in ("dung", "vaf", "eaf"):
        framework = pdgp.parse_framework(
            pdgp.format_framework(pdgp.compile_scenario(scenario, kind, audience))
        )
        holds = {"plan(P)" in extension for extension in pdgp.extensions(framework)}
        assert judgement.verdict == (
            "disputed" if len(holds) == 2 else "accepted" if True in holds else "rejected"
        )

    # From first principles: in the plan's best and worst case, which doubts are left?
    def accepted(hopeful):
        def wins(doubt):
            sides = {"ann": True} if doubt in answers else {}
            sides |= {"bob": False} if doubt in bob & proof else {}
            sides["cat"] = doubt not in cat
            best = [w for w in sides if not any(scenario.trust.prefers(o, w) for o in sides)]
            return (any if hopeful else all)(sides[witness] for witness in best)

        left = {doubt for doubt in bob | cat if not wins(doubt)}
        signs = {
            "safety": -1 if 2 in left else 1,
            "health": -(3 in left),
            "speed": 1,
            "quiet": -1,
            "goal": 1,
        }
        return not left & {0, 1} and next(signs[value] for value in order if signs[value]) == 1

    assert judgement.verdict == (
        "accepted" if accepted(False) else "disputed" if accepted(True) else "rejected"
    )
