"""`propose`, against brute force over every route, and on its promises."""

import sys
from itertools import permutations, product
from random import Random

import pytest
from effort import scaled
from road_maps import RoadMap

import pdgp
from pdgp.proposing.demands import AvoidHarm, patterns


@pytest.mark.parametrize("seed", range(scaled(40, 6)))
def test_a_plan_is_found_just_when_some_route_is_accepted_by_all(seed, tmp_path):
    pytest.importorskip("kairos")
    roads = RoadMap(seed, layers=3, width=4)
    most, proposed = roads.most_acceptances(tmp_path), pdgp.propose(roads.read(tmp_path))
    assert proposed.outcome == ("found" if most == 4 else "impossible")
    if most == 4:
        assert pdgp.evaluate(roads.read(tmp_path, [str(proposed.plan)])).recommended
    else:
        ranking = proposed.evaluation.ranking
        assert (len(ranking[0].accepted_by) if ranking else 0) == most


@pytest.mark.parametrize("seed", range(scaled(60)))
def test_the_patterns_cover_exactly_the_signs_that_meet_the_demands(seed):
    rng, values = Random(seed), "abcd"
    demands = [
        AvoidHarm(harm, frozenset(v for v in values if v != harm and rng.random() < 0.4))
        for harm in rng.choices(values, k=4)
    ]
    found = patterns(demands)
    for signs in (dict(zip(values, s, strict=True)) for s in product((-1, 0, 1), repeat=4)):
        met = all(signs[d.value] >= 0 or any(signs[v] > 0 for v in d.excuses) for d in demands)
        assert met == any(
            all(signs[v] > 0 for v in p.promoted) and all(signs[v] >= 0 for v in p.avoided)
            for p in found
        )


def places(plan):
    return [step.call[2] for step in plan.steps]


def test_several_plans_are_those_that_no_other_beats_for_everyone():
    pytest.importorskip("kairos")
    plans = pdgp.propose("example:festival", 5).plans.values()
    cheap, quick = ["quarry", "bridge", "field"], ["motorway", "bridge", "field"]
    assert list(map(places, plans)) == [cheap, quick]


@pytest.mark.parametrize("order", list(permutations(["cost", "speed"])))
def test_the_plan_is_improved_by_the_agents_own_comparison(order):
    pytest.importorskip("kairos")
    prefers = {"prefers": " > ".join(["quiet", *order, "goal"])}
    agents = dict.fromkeys(["council", "haulier", "organiser"], prefers)
    scenario = pdgp.change_scenario(pdgp.read_scenario("example:festival"), {"agents": agents})
    assert places(pdgp.propose(scenario).plan)[0] == (
        "quarry" if order[0] == "cost" else "motorway"
    )


def test_the_conflict_has_no_demand_to_spare_and_comes_with_a_compromise(cli):
    pytest.importorskip("kairos")
    found = cli("pdgp propose example:festival-late --json").json
    assert (found["outcome"], found["plan"]) == ("impossible", None)
    deadline, quiet, cost = found["conflict"]  # The demand for speed plays no part.
    assert ("deadline" in deadline, "quiet" in quiet, "cost" in cost) == (True, True, True)
    assert [each["agent"] for each in found["compromise"]["concessions"]] == ["haulier"]


def test_a_plan_that_is_exactly_in_time_is_found():
    scenario = pdgp.change_scenario(pdgp.read_scenario("example:festival"), {"deadline": 35})
    pytest.importorskip("kairos")
    assert pdgp.propose(scenario).plan.makespan == 35


def test_without_kairos_a_small_disagreement_is_still_resolved(monkeypatch):
    monkeypatch.setitem(sys.modules, "kairos", None)
    assert "village" not in places(pdgp.propose("example:festival").plan)


@pytest.mark.skipif(sys.platform == "win32", reason="planner commands need a POSIX system")
@pytest.mark.parametrize(
    ("script", "outcome"),
    [
        ("print('Done.')", "not-found"),
        ("print('search exit code: 12'); exit(12)", "not-found"),
        ("print('search exit code: 11'); exit(11)", "impossible"),
        (
            "open('sas_plan', 'w').write("
            "'(drive depot quarry)\\n(drive quarry bridge)\\n(drive bridge field)')",
            "found",
        ),
    ],
)
def test_only_an_outside_planners_proof_is_taken_as_one(script, outcome, tmp_path):
    (tmp_path / "planner.py").write_text(script)
    command = f"{sys.executable} {tmp_path / 'planner.py'}"
    assert pdgp.propose("example:festival", planner=command).outcome == outcome


def test_an_agent_brings_a_new_plan_to_a_dialogue_in_which_all_have_fallen():
    scenario = pdgp.read_scenario("example:festival")
    played = pdgp.simulate(scenario)
    assert pdgp.check_transcript(played.transcript, scenario).violations == []
    steps = str(played.record.proposals[played.agreed].written)
    listed = pdgp.change_scenario(scenario, {"plans": {"mine": {"steps": steps}}})
    assert pdgp.evaluate(listed).recommended == "mine"
