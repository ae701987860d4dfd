"""Simulated dialogues against `evaluate` and the referee."""

from dataclasses import replace

import pytest
import workshop
from effort import scaled
from hypothesis import given, settings, strategies as st
from recipes import RECIPES

import pdgp
from pdgp import Locution, Recipe


def checked(simulation, scenario):
    transcript = pdgp.parse_transcript(pdgp.format_transcript(simulation.transcript))
    found = pdgp.check_transcript(transcript, scenario)
    assert (found.violations, found.dialogue().stage, found.dialogue().agreed) == (
        [],
        "Closing",
        simulation.agreed,
    )
    return transcript


@settings(max_examples=scaled(80))
@given(RECIPES, st.booleans(), st.booleans())
def test_fair_play_reaches_the_recommended_plan_whoever_starts(recipe, trusting, partial):
    scenario = recipe.scenario()
    if partial:
        agents = {
            n: replace(a, prefers=pdgp.Audience(a.prefers.steps[1:]))
            for n, a in scenario.agents.items()
        }
        scenario = replace(scenario, agents=agents)
    scenario = scenario if trusting else replace(scenario, trust=pdgp.Audience())
    evaluation, names, outcomes = pdgp.evaluate(scenario), list(scenario.agents), set()
    acceptable = {
        p
        for p in scenario.plans
        if all(o.plans[p].verdict == "accepted" for o in evaluation.audiences.values())
    }
    for starter, strategy in zip(
        [names[0], names[-1], names[1], names[0]],
        ["informed", "informed", "s1", "random"],
        strict=True,
    ):
        played = pdgp.simulate(scenario, starter=starter, strategy=strategy)
        assert {
            o.plan for o in played.proposals if o.outcome == "accepted" and o.plan in scenario.plans
        } == acceptable
        assert played.agreed == evaluation.recommended or not acceptable
        outcomes.add(played.agreed)
    assert len(outcomes) == 1
    assert pdgp.hear(checked(played, scenario), scenario).unsupported() == {}


@pytest.mark.parametrize("strategy", pdgp.STRATEGIES)
@pytest.mark.parametrize("example", ["journey", "ngo", "ngo-relief"])
def test_examples_under_every_strategy(example, strategy):
    scenario = pdgp.read_scenario(f"example:{example}")
    played = pdgp.simulate(scenario, strategy=strategy)
    assert played.agreed == pdgp.evaluate(scenario).recommended
    checked(played, scenario)


def test_every_rejection_rests_on_an_attack_that_was_made_and_stands():
    rejections = 0
    for seed in range(scaled(10, 3)):
        scenario = Recipe(3, seed=seed).scenario()
        played = pdgp.simulate(scenario)
        for line, move in enumerate(played.moves):
            if move.locution in (Locution.REJECT, Locution.RETRACT) and move.plan in scenario.plans:
                hearing = pdgp.hear(played.transcript, scenario, at=line)
                assert any(m.plan == move.plan and m.question for m in played.moves[:line])
                assert (
                    hearing.evaluate().audiences[move.speaker].plans[move.plan].verdict
                    != "accepted"
                )
                rejections += 1
    assert rejections > scaled(20, 6)


def test_an_agent_is_given_nothing_private():
    view = pdgp.read_scenario("example:ngo").seen_by("PKF")
    assert (view.agents["NGO"].beliefs, view.agents["NGO"].prefers.values) == (None, ())
    assert not view.agents["NGO"].evidence.topics
    assert list(view.plans) == ["PL_A", "PL_C"]


def test_a_settled_doubt_is_not_raised_again(tmp_path):
    second = '[plans.Q]\nby = "ann"\nsteps = "0: (saw ann leg) [2]\\n2: (spray ann leg) [2]"'
    scenario = workshop.scenario(
        tmp_path, problem={"(power)": ""}, ann='evidence = ["(power)"]', offer=second
    )
    assert [pdgp.simulate(scenario, strategy=name).questions for name in ("informed", "s1")] == [
        1,
        6,
    ]


@pytest.mark.parametrize(
    "changes",
    [
        {"domain": {"(at end (cut ?p))": "", "?p": "?x"}, "ann": 'evidence = ["effects of saw"]'},
        {"domain": {"action saw": "action hack"}, "ann": 'evidence = ["action saw"]'},
        {"problem": {"(open)": "(open) (at 1 (not (open)))"}, "ann": 'evidence = ["(open)"]'},
        {"problem": {"(paint) 5": "(paint) 0.5"}, "ann": 'evidence = ["(paint)"]'},
        {"problem": {"ann bob": "bob", "(free ann)": ""}, "ann": 'evidence = ["*"]'},
    ],
)
def test_each_kind_of_evidence_can_be_put(tmp_path, changes):
    scenario = workshop.scenario(tmp_path, **changes)
    assert pdgp.simulate(scenario).agreed == "P"
    checked(pdgp.simulate(scenario), scenario)
    assert (
        pdgp.simulate(workshop.scenario(tmp_path, **changes, bob='evidence = ["*"]')).agreed != "P"
    )


def refined(scenario):
    played = pdgp.simulate(scenario)
    assert pdgp.evaluate(scenario).recommended is None
    assert {Locution.PROPOSE_CHANGE, Locution.ACCEPT_ACTION} <= {
        move.locution for move in played.moves
    }
    checked(played, scenario)
    return [str(step) for step in played.record.proposals[played.agreed].plan.steps]


def test_a_local_repair_saves_a_plan(tmp_path):
    pdgp.copy_example("journey", tmp_path)
    text = (
        '[agents.A]\n[agents.B]\nbelieves = ["(not (flightRuns Inverness '
        'Paris))"]\n[plans.P]\nby = "A"\nsteps = "(takeFlight Inverness Paris)"'
    )
    scenario = pdgp.parse_scenario(
        f'domain = "domain.pddl"\nproblem = "problem.pddl"\n{text}', tmp_path / "journey"
    )
    assert [step.split()[2:4] for step in refined(scenario)] == [
        ["inverness", "manchester)"],
        ["manchester", "paris)"],
    ]


def test_a_tighter_schedule_saves_a_plan(tmp_path):
    scenario = workshop.scenario(
        tmp_path, "0: (saw ann leg) [4]\n9: (spray ann leg) [2]", bob="deadline = 4"
    )
    assert refined(scenario) == ["0: (saw ann leg) [2]", "2: (spray ann leg) [2]"]
    assert pdgp.simulate(scenario, policy="thesis").agreed is None


def test_users_can_supply_a_strategy_or_an_agent():
    class Quitter:
        def speak(self, record, lull):
            if record.state.stage and "Paul" not in record.state.left:
                return pdgp.parse_move(
                    f"{'leave' if 'Paul' in record.state.present else 'enter'}_dialogue(Paul, D1)"
                )
            return None

    class Impostor:
        def speak(self, record, lull):
            return pdgp.parse_move("leave_dialogue(John, D1)")

    journey = pdgp.read_scenario("example:journey")
    assert (
        pdgp.simulate(pdgp.read_scenario("example:ngo"), strategy=lambda inquiry: None).questions
        == 0
    )
    assert pdgp.simulate(journey, players={"Paul": Quitter()}).agreed is None
    with pytest.raises(pdgp.InputError, match="only speak for itself"):
        pdgp.simulate(journey, players={"Paul": Impostor()})
