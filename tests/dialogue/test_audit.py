"""The audit, on the shipped protocols and on tables with planted faults."""

import random
from pathlib import Path

import pytest
from effort import scaled
from hypothesis import given, settings, strategies as st

import pdgp
from pdgp.dialogue import registry

GAME = pdgp.protocol("pdgp")

LADDER = """
import pdgp

def rule(word, edges, speakers=("A1", "A2", "A3")):
    may = pdgp.Condition("fits", lambda s, m: not (s in edges and m.speaker in speakers) and "no")
    return pdgp.Rule(word, word, (may,), lambda state, move: edges[state])

class Ladder(pdgp.Protocol):
    name = "ladder"
    rules = [rule("up", {0: 1}), rule("on", {1: 2}), rule("end", {2: 9}), %s]
    referee = pdgp.Referee(rules, pdgp.Act.blank, None)

    def start(self, header):
        return 0

    def finished(self, state):
        return state == 9

    def agreed(self, state):
        return "top" if state == 9 else None

    def role(self, state, agent):
        return None

PROTOCOL = Ladder()
pdgp.register_protocol(PROTOCOL)
"""


def failures(found):
    return {name: result for name, result in found.checks.items() if not result.holds}


@pytest.mark.parametrize(
    ("planted", "lengths"),
    [
        ("", {}),
        ('rule("slip", {2: 5})', {"deadlock_free": 3, "agreement_reachable": 3}),
        ('rule("down", {2: 1})', {"terminates": 3, "repetition_barred": 4}),
        ('rule("jump", {0: 9}, ["A2"])', {"agents_treated_alike": 1}),
        ('rule("fly", {7: 9})', {"all_locutions_reachable": 0}),
    ],
)
def test_a_planted_fault_gets_a_shortest_counterexample(cli, monkeypatch, planted, lengths):
    monkeypatch.setattr(registry, "REGISTERED", {})
    Path("ladder.py").write_text(LADDER % planted)
    checks = cli("pdgp audit ladder.py --json").json["checks"]
    examples = {
        n: pdgp.parse_transcript(c["counterexample"]) for n, c in checks.items() if not c["holds"]
    }
    assert {name: len(each.moves) for name, each in examples.items()} == lengths
    assert all(pdgp.check_transcript(each).legal for each in examples.values())


@pytest.mark.slow
@pytest.mark.parametrize("bounds", [{}, {"agents": 3, "points": 2}], ids=["two", "three"])
def test_pdgp_holds(bounds):
    found = pdgp.audit("pdgp", **bounds)
    assert (failures(found), found.states > 5_000) == ({}, True)


ON_ACTIONS = {"propose_action", "accept_action", "reject_action", "retract_action"}
ON_QUESTIONS = {"question", "challenge", "assert", "justify", "concede"}
ON_CHANGES = {"propose_change", "accept_change", "reject_change"}
RANKINGS = {"prefer", "prefer_equal"}


@pytest.mark.parametrize(
    ("bounds", "unplayed"),
    [
        (pdgp.Bounds(plans=1, points=1), RANKINGS),
        (pdgp.Bounds(questions=0, actions=0, points=1), ON_ACTIONS | ON_QUESTIONS),
        (
            pdgp.Bounds(agents=3, plans=1, questions=0, actions=0, points=0),
            ON_ACTIONS | ON_QUESTIONS | ON_CHANGES | RANKINGS,
        ),
    ],
    ids=["one plan", "two plans", "three agents"],
)
def test_pdgp_holds_within_small_bounds_but_for_what_they_leave_out(bounds, unplayed):
    ((name, result),) = failures(pdgp.audit("pdgp", **bounds._asdict())).items()
    listed = result.message.partition(" can never be played")[0].replace(" and", ",")
    assert (name, set(listed.split(", "))) == ("all_locutions_reachable", unplayed)


def test_pdgp_without_its_ban_on_repeats_never_ends():
    asking = [each for each in pdgp.PDGP.rules["question"].requires if each.rule != "no-repeats"]

    class Lax(type(GAME)):
        referee = pdgp.PDGP.amended({"question": {"requires": asking}})

    found = pdgp.audit(Lax(), plans=1, actions=scaled(1, 0))
    assert failures(found).keys() >= {"terminates", "repetition_barred"}


def test_the_printed_rules_never_allow_reject_change(cli):
    bounds = scaled("", "--plans 1 --actions 0")
    unplayed = scaled("", ", propose_action, accept_action, reject_action and retract_action")
    checks = cli(f"pdgp audit pdgp-as-printed {bounds} --json").json["checks"]
    message = checks["all_locutions_reachable"]["message"]
    assert message.startswith(f"reject_change{unplayed} can never")
    assert [checks[n]["holds"] for n in ("agreement_reachable", "deadlock_free")] == [False, True]
    assert pdgp.check_transcript(
        pdgp.parse_transcript(checks["terminates"]["counterexample"])
    ).legal


def test_deliberation_has_no_way_to_leave_or_take_back_a_preference():
    found = failures(pdgp.audit("deliberation", **scaled({}, {"points": 3})))
    too_short_to_retract = scaled([], ["all_locutions_reachable"])
    assert list(found) == [*too_short_to_retract, "commitments_retractable", "free_to_leave"]
    assert "P1 > P2" in found["commitments_retractable"].message


def test_statements_are_never_shown_as_checked(cli):
    command = "pdgp audit pdgp --plans 1" + scaled("", " --actions 0 --questions 0")
    found = cli(f"{command} --json").json["desiderata"]
    assert len([number for number in found if number.isdigit()]) == 13
    assert (found["4"]["checks"], bool(found["4"]["author_states"])) == ([], True)
    assert "is not proved" in cli(command).out


@settings(max_examples=scaled(200))
@given(st.integers(0, 10**9))
def test_an_essence_allows_just_what_its_state_does(seed):
    rng, menu = random.Random(seed), GAME.menu(pdgp.Bounds(3, 3, 1, 2))
    state = essence = pdgp.Dialogue("D1")
    for _ in range(60):
        legal, abstracted = (
            {m for agent in "ABC" for m in pdgp.PDGP.legal_moves(each, agent, menu)}
            for each in (state, essence)
        )
        assert (legal, state.agreed) == (abstracted, essence.agreed)
        if not (moves := sorted(legal, key=str)):
            break
        rare = ("leave_dialogue", "reject", "retract", "agree")
        (move,) = rng.choices(moves, [0.08 if m.locution in rare else 1 for m in moves])
        state, essence = pdgp.PDGP.play(state, move), GAME.essence(pdgp.PDGP.play(essence, move))


@pytest.mark.parametrize(
    "moves",
    [
        "accept(B, D, P) question(C, D, P, CQA-01, e) propose_change(A, D, P, Refining) "
        "leave_dialogue(C, D) reject_change(B, D, P, Refining)",
        "question(C, D, P, CQA-01, e) propose_change(A, "
        "D, P, Refining) accept_change(B, D, P, Refining) "
        "accept_change(C, D, P, Refining) propose(C, D, P, x at 0) accept(A, D, P, x at 0) "
        "accept(B, D, P, x at 0) leave_dialogue(C, D) question(B, D, P, CQA-01, x at 0) "
        "concede(A, D, P, CQA-01) accept(B, D, P)",
    ],
    ids=["while a change is debated", "after its action is adopted"],
)
def test_a_leaver_strands_nobody(moves):
    opening = "open_dialogue(A, D) enter_dialogue(B, D) enter_dialogue(C, D) propose(A, D, P) "
    found = pdgp.check_transcript(pdgp.parse_transcript(opening + moves))
    assert (found.violations, list(found.dialogue().accepted)) == ([], ["P"])
