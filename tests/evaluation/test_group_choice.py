"""Worked cases of pooled evidence, amounts, the recommendation and the compromise."""

import csv
import io
from pathlib import Path

import pytest
import tenders
from tenders import SPEED, WORLD, hiring

import pdgp


def scenario(agents, plans, values=SPEED, **top):
    pddl = {"domain": tenders.DOMAIN, "problem": tenders.problem(WORLD)}
    return pdgp.make_scenario({**pddl, "values": values, "agents": agents, "plans": plans, **top})


def options(values, agents, plans):
    orders = {name: {"prefers": order} for name, order in agents.items()}
    return pdgp.make_scenario({"values": values, "agents": orders, "plans": plans})


def verdicts(evaluation, plan):
    return [each.plans[plan].verdict for each in evaluation.audiences.values()]


def said(simulation, locution):
    return [move.speaker for move in simulation.moves if move.locution == locution]


DOUBTER, CLERK = {"believes": ["(not (licensed x))"]}, {"evidence": ["(licensed ?f)"]}


@pytest.mark.parametrize("by", ["buyer", "doubter", "clerk", None])
def test_a_third_partys_evidence_counts_whoever_proposes(by):
    case = scenario({"buyer": {}, "doubter": DOUBTER, "clerk": CLERK}, {"P": hiring("x", by=by)})
    evaluation, played = pdgp.evaluate(case), pdgp.simulate(case)
    assert verdicts(evaluation, "P") == ["accepted"] * 3
    assert "doubter's doubt is answered: clerk has evidence for (licensed x)" in str(evaluation)
    assert played.agreed == pdgp.deliberate(case).agreed == "P"
    assert said(played, "testify" if by == "doubter" else "justify") == ["clerk"]


@pytest.mark.parametrize(
    ("trust", "verdict"),
    [("a > c, b > d", "accepted"), ("a > c, d > b", "disputed"), ("c > a > b", "rejected")],
)
def test_the_best_evidence_on_each_side_decides(trust, verdict):
    against = DOUBTER | {"evidence": ["*"]}
    case = scenario(
        {"a": CLERK, "b": CLERK, "c": against, "d": against}, {"P": hiring("x")}, trust=trust
    )
    assert set(verdicts(pdgp.evaluate(case), "P")) == {verdict}


def test_a_dispute_that_no_side_could_win_for_the_plan_rejects_it():
    values = {"safety": {"demoted": "(licensed x)"}}
    agents = {"a": CLERK, "b": DOUBTER | {"evidence": ["*"]}}
    assert (
        verdicts(pdgp.evaluate(scenario(agents, {"P": hiring("x")}, values)), "P")
        == ["rejected"] * 2
    )


def test_nobody_proposes_what_it_knows_cannot_be_done():
    knows = {"believes": [f"(not (licensed {firm}))" for firm in tenders.FIRMS], "evidence": ["*"]}
    played = pdgp.simulate(scenario({"a": knows, "b": {}, "c": {}}, {"P": hiring("x", by="a")}))
    assert {each.by for each in played.proposals} == {"b"}  # It tries plans of its own, in vain.
    assert (played.agreed, played.record.state.stage) == (None, "Closing")


def test_an_agent_that_has_put_no_question_still_rejects_what_it_would_reject():
    case = scenario({"a": {}, "b": DOUBTER}, {"P": hiring("x", by="a")})
    played = pdgp.simulate(case, strategy=lambda inquiry: None)
    assert (played.questions, played.proposals[0]) == (0, ("a", "P", "rejected"))


def test_a_proposer_restates_its_claims_when_evidence_changes_them():
    values = SPEED | {"safety": {"demoted": "(spill)"}}
    agents = {
        "a": {"prefers": "speed > safety", "believes": ["(toxic x)"]},
        "b": {"prefers": "safety > speed"},
        "lab": {"prefers": "speed > safety", "evidence": ["(not (toxic x))"]},
    }
    played = pdgp.simulate(scenario(agents, {"P": hiring("x", by="a")}, values))
    assert (played.agreed, said(played, "restate")) == ("P", ["a"])
    assert "a now says that P promotes speed." in str(played)


@pytest.mark.parametrize(("stated", "verdict"), [("", "accepted"), (" [5]", "rejected")])
def test_only_a_stated_duration_can_be_wrong(stated, verdict):
    plan = {"steps": f"(hire x roof){stated}\n(hire x wall){stated}"}
    case = scenario({"a": {}, "b": {"believes": ["(= (days x) 4)"]}}, {"P": plan})
    assert verdicts(pdgp.evaluate(case), "P") == [verdict] * 2
    assert (
        (pdgp.simulate(case).agreed == "P") == pdgp.manage(case, "P").grounds.holds == (not stated)
    )


@pytest.mark.parametrize("by", ["a", "b"])
def test_a_definition_that_differs_tells_only_through_what_it_does(by):
    spilling = tenders.DOMAIN.replace("(at end (done ?j))", "(at end (done ?j)) (at end (spill))")
    agents, plans = {"a": {}, "b": {"domain": spilling}}, {"P": hiring("x", by=by)}
    assert pdgp.evaluate(scenario(agents, plans)).recommended == "P"
    values = {"safety": {"demoted": "(spill)"}}
    assert verdicts(pdgp.evaluate(scenario(agents, plans, values)), "P") == ["rejected"] * 2
    for witness, agreed in (("a", "P"), ("b", None)):
        backed = agents | {witness: agents[witness] | {"evidence": ["effects of hire"]}}
        case = scenario(backed, plans, values)
        assert pdgp.evaluate(case).recommended == pdgp.simulate(case).agreed == agreed


MIXED = {"thrift": {"promoted": "(<= (cost) 20)"}, "speed": {"demoted": "(> (total-time) 5)"}}
THRIFTY = {"prefers": "thrift > speed"}


def test_an_unrecognised_value_changes_one_verdict_and_is_named():
    agents = {"a": THRIFTY, "b": THRIFTY | {"recognises": ["speed"]}}
    case = scenario(agents, {"P": hiring("x")}, MIXED)
    for evaluation in (
        pdgp.evaluate(case),
        pdgp.hear(pdgp.simulate(case).transcript, case).evaluate(),
    ):
        assert verdicts(evaluation, "P") == ["accepted", "rejected"]
        assert (
            "thrift, which b does not recognise" in evaluation.audiences["b"].plans["P"].reasons[0]
        )


def test_a_doubted_price_is_named_once_with_the_evidence_that_would_answer_it():
    agents = {"a": THRIFTY, "b": THRIFTY | {"believes": ["(= (price x) 11)"]}}
    text = str(pdgp.evaluate(scenario(agents, {"P": hiring("x")}, MIXED)))
    assert text.count("b believes (= (price x) 11)") == 1
    assert "if a had evidence for (= (price x) 10)" in text


def test_conditions_and_status_allow_for_an_order_that_ranks_goal():
    agents = {"a": {"prefers": "thrift > goal > speed"}}
    evaluation = pdgp.evaluate(scenario(agents, {"P": hiring("y")}, MIXED))
    assert (verdicts(evaluation, "P"), evaluation.status["P"].status) == (
        ["accepted"],
        "subjective",
    )
    explanation = pdgp.explain_plan(evaluation, "P", "a")
    assert (
        str(explanation.accepted_when) == str(explanation.chosen_when) == "when goal outranks speed"
    )


@pytest.mark.parametrize(
    ("values", "winner"),
    [
        ({}, "x"),  # By the metric alone.
        ({"speed": {"promoted": "(<= (total-time) 50)"}}, "z"),
        ({"speed": {"demoted": "(not (>= 50 (total-time)))"}}, "z"),
        ({"speed": {"promoted": "(and (<= (total-time) 50) (> (total-time) 0))"}}, "x"),
        ({"speed": {"measure": "(total-time)", "better": "lower"}}, "z"),
        ({"speed": {"measure": "(total-time)", "better": "lower", "round_to": 16}}, "y"),
    ],
)
def test_amounts_decide_between_plans_with_the_same_signs(values, winner):
    case = scenario({"a": {}, "b": {}}, {firm: hiring(firm) for firm in "yzx"}, values)
    assert pdgp.evaluate(case).recommended == pdgp.simulate(case).agreed == winner


def test_the_majority_wins_and_says_why():
    agents = {"a": "calm > art > sport", "b": "calm > sport > art", "c": "art > calm > sport"}
    plans = {"arena": {"promotes": ["art", "sport"]}, "park": {"promotes": ["calm"]}}
    evaluation = pdgp.evaluate(options({"calm": {}, "art": {}, "sport": {}}, agents, plans))
    assert (evaluation.recommended, evaluation.tied) == ("park", [])
    assert evaluation.why[1].startswith("park beats arena, 2 to 1: a and b prefer park for calm")


def test_a_circle_of_majorities_is_an_admitted_tie():
    agents = {"a": "u > v > w", "b": "v > w > u", "c": "w > u > v"}
    case = options({v: {} for v in "uvw"}, agents, {v.upper(): {"promotes": [v]} for v in "uvw"})
    evaluation = pdgp.evaluate(case)
    assert (evaluation.recommended, evaluation.tied) == ("U", ["V", "W"])
    assert "only because it is listed first" in evaluation.why[0]
    assert (
        pdgp.simulate(case, starter="c").agreed == pdgp.deliberate(case, starter="c").agreed == "U"
    )


def test_the_compromise_as_json(cli):
    agents = {"council": "cost > jobs", "union": "jobs > cost", "town": "jobs > cost"}
    plans = {"west": {"promotes": ["cost"], "demotes": ["jobs"]}}
    plans["east"] = {"promotes": ["jobs"], "demotes": ["cost"]}
    pdgp.write_scenario(options({"cost": {}, "jobs": {}}, agents, plans), "s.toml")
    found = cli("pdgp evaluate s.toml --json").json
    assert found["why"] == [
        "east is accepted by 2 of 3.",
        "council would accept it if it ranked jobs above cost.",
    ]
    assert found["compromise"] == {
        "plan": "east",
        "concessions": [{"agent": "council", "order": "jobs > cost > goal", "evidence": []}],
    }
    assert [each["accepted_by"] for each in found["ranking"]] == [["union", "town"], ["council"]]


def test_with_an_objection_to_every_plan_the_least_evidence_is_sought():
    doubter = {"believes": [f"(not (licensed {firm}))" for firm in tenders.FIRMS]}
    plans = {"two": {"steps": "(hire x roof)\n(hire y wall)"}, "one": hiring("z")}
    compromise = pdgp.evaluate(scenario({"a": {}, "b": doubter}, plans)).compromise
    (concession,) = compromise.concessions
    evidence = [each.statement for each in concession.evidence]
    assert (compromise.plan, concession.agent, evidence) == ("one", "a", ["(licensed z)"])
    hopeless = pdgp.evaluate(scenario({"a": {}}, {"half": {"steps": "(hire x roof)"}}))
    assert hopeless.compromise is None and "A new plan is needed" in hopeless.why[0]


def test_a_repair_keeps_declared_harms_and_drops_declared_benefits(cli):
    plans = {"P": hiring("x", by="a", promotes=["local"], demotes=["noise"])}
    easy = {"prefers": "local > goal > noise"}
    case = scenario({"a": easy, "b": easy}, plans, {"local": {}, "noise": {}})
    result = pdgp.update(pdgp.manage(case, "P"), "(not (licensed x))")
    assert result.repair.evaluation.cases["P"].signs == {"noise": -1}
    assert "P is not credited with promoting local" in str(result)
    played = pdgp.simulate(pdgp.change_scenario(case, {"agents": {"b": DOUBTER}}))
    assert played.record.case(played.agreed).signs == {"noise": -1}
    assert f"{played.agreed} is not credited with promoting local" in str(played)


def test_an_agreed_plan_that_fails_is_not_recommended(cli):
    plans = {"half": {"steps": "(hire x roof)"}}
    pdgp.write_scenario(scenario({"a": {}, "b": {}}, plans), "s.toml")
    moves = ["open_dialogue(a, D)", "enter_dialogue(b, D)", "propose(a, D, half)"]
    moves += ["accept(b, D, half)", "agree(a, D, half)", "agree(b, D, half)"]
    Path("t.dialogue").write_text("\n".join(moves))
    found = cli("pdgp evaluate s.toml --transcript t.dialogue --json").json
    assert (found["agreed"], found["recommended"], found["compromise"]) == ("half", None, None)
    assert "the goal needs (done wall)" in found["fails"]["half"]
    assert "half was agreed, but" in str(pdgp.hear("t.dialogue", "s.toml"))


def test_without_a_scenario_stated_preferences_choose():
    plans = {"dear": hiring("z", by="a"), "cheap": hiring("x", by="b")}
    played = pdgp.simulate(scenario({"a": {}, "b": {}}, plans, {}))
    assert pdgp.hear(played.transcript).evaluate().recommended == played.agreed == "cheap"


def test_critique_keeps_suggestions_that_gain_nothing_for_those_who_ask(cli):
    plan = {"steps": "0: (hire x roof) [5]\n7: (hire x wall) [5]"}
    pdgp.write_scenario(scenario({"a": {}}, {"P": plan}, {}), "s.toml")
    short, whole = (cli(f"pdgp critique s.toml {more}").out for more in ("", "--all"))
    assert "could start at 0" in short and "start at 1 instead of 0" not in short
    assert "start at 1 instead of 0" in whole


def test_results_print_as_their_text_and_give_flat_records(cli):
    results = {
        "evaluate example:journey": pdgp.evaluate("example:journey"),
        "critique example:ngo": pdgp.critique_scenario("example:ngo"),
        "simulate example:ngo": pdgp.simulate("example:ngo"),
    }
    for command, result in results.items():
        assert cli(f"pdgp {command}").out == f"{result!r}\n"
        rows = result.records()
        csv.DictWriter(io.StringIO(), rows[0]).writerows(rows)
        kinds = {type(cell) for row in rows for cell in row.values()}
        assert kinds <= {str, int, float, bool, type(None)}
    assert pdgp.check_transcript("example:ngo-meeting", "example:ngo").legal
    assert pdgp.count_extensions("example:nixon") == 2
