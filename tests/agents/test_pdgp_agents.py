"""Simulated dialogues against `evaluate`, the referee, and the thesis's published runs."""

import csv
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest
import workshop
from hypothesis import given, settings, strategies as st

import pdgp
from pdgp import Locution, Recipe

RECIPES = st.builds(
    Recipe,
    agents=st.integers(2, 6),
    plans=st.integers(1, 6),
    steps=st.just((2, 4)),
    values=st.integers(1, 3),
    conflict=st.sampled_from([0, 0.1, 0.3, 0.6]),
    evidence=st.sampled_from([0, 0.5, 0.9, 1]),
    seed=st.integers(0, 10**6),
)


def checked(simulation, scenario):
    transcript = pdgp.parse_transcript(pdgp.format_transcript(simulation.transcript))
    found = pdgp.check_transcript(transcript, scenario)
    assert (found.violations, found.dialogue().stage, found.dialogue().agreed) == (
        [],
        "Closing",
        simulation.agreed,
    )
    return transcript


@settings(max_examples=80)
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
    for seed in range(10):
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
    assert rejections > 20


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


@pytest.fixture(scope="module")
def journey_runs():
    return pdgp.journey_experiment()


def test_the_journey_experiment(reference, journey_runs):
    with (reference / "thesis/journey_results.csv").open() as table:
        published = {
            (r["case"], int(r["preference"]), r["starter"]): r for r in csv.DictReader(table)
        }
    differing = set()
    for run in journey_runs:
        row, offers = published[run[:3]], " ".join(map(":".join, run.proposals))
        if run.policy == "thesis" and (offers, run.agreed or "none") != (
            row["corrected_proposals"],
            row["corrected_selected"],
        ):
            differing.add(run[:3])
    assert differing == {("B", 4, "John"), ("C", 4, "John"), ("C", 1, "Paul")}


def test_under_fair_play_the_starter_never_matters_in_journey(journey_runs):
    outcomes = {(*run[:2], run.agreed) for run in journey_runs if run.policy == "fair"}
    assert len(outcomes) == 20
    for case, preference, agreed in outcomes:
        assert pdgp.evaluate(pdgp.journey_scenario(case, preference)).recommended in (agreed, None)


def test_commands(cli):
    assert cli("pdgp generate scenario --agents 3 --plans 4 --steps 3-5 --seed 1 -o g").status == 0
    assert (
        cli("pdgp simulate g/scenario.toml -o t.dialogue --json").json["agreed"]
        == cli("pdgp check t.dialogue --json").json["agreed"]
    )
    assert (
        cli(
            "pdgp experiment sweep --agents 2 --conflict "
            "0.1,0.2 --evidence 0.5 --plans 3 --runs 2 -o out"
        ).status
        == 0
    )
    assert len(Path("out/results.csv").read_text().splitlines()) == 5
    assert Path("out/questions.svg").read_text().count("<polyline") == 4


def test_a_sweep_on_a_cluster_survives_a_killed_worker(tmp_path):
    distributed = pytest.importorskip("distributed")
    grid = {"agents": [2, 3], "conflict": [0.1], "evidence": [0.5], "plans": 6, "runs": 10}
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address=None, processes=False, protocol="tcp"
    ) as cluster:
        address = cluster.scheduler_address
        options = [
            "--no-nanny",
            "--no-dashboard",
            "--nthreads=1",
            "--host=127.0.0.1",
            f"--local-directory={tmp_path}",
        ]
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, *options]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]

        def kill_one_midway(done, _):
            if done == 5:
                os.kill(workers[0].pid, signal.SIGKILL)

        try:
            deadline = time.monotonic() + 60
            while len(cluster.scheduler.workers) < 2 and time.monotonic() < deadline:
                time.sleep(0.1)
            assert len(cluster.scheduler.workers) == 2
            on_cluster = pdgp.sweep(**grid, scheduler=address, progress=kill_one_midway)
            assert workers[0].wait(10) == -signal.SIGKILL
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert len(on_cluster) == 20
    assert on_cluster == pdgp.sweep(**grid, workers=2)
