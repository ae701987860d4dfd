"""Plan management, against full re-checks and replanning."""

import json
import random
from pathlib import Path

import haulage
import pytest
import workshop
from effort import scaled
from hypothesis import given, settings, strategies as st
from lift import ADL, ADL_PROBLEM
from recipes import RECIPES

import pdgp
from pdgp import Observation
from pdgp.management import repairing
from pdgp.planning.pddl.plans import Plan
from pdgp.planning.pddl.problems import Fact, with_facts
from pdgp.planning.pddl.tasks import show_value
from pdgp.planning.planners.interface import PlannerGaveUpError
from pdgp.planning.planners.kairos import kairos_planner
from pdgp.planning.planners.lookahead import short_planner
from pdgp.planning.validation.checker import check_plan, history_up_to
from pdgp.planning.validation.dependencies import Dependencies
from pdgp.support.files import read_source, resolve
from pdgp.support.numbers import Time

pytest.importorskip("kairos")

LONGER = (
    workshop.PLAN
    + "\n1: (saw bob seat) [4]\n5: (spray bob seat) [2]\n5: (sweep ann) [3]\n9: (unplug)"
)


def flipped(rng, run):
    """A fact about something that the plan or the task mentions, perhaps at some time."""
    atom = rng.choice(
        sorted({*run.task.initial, *run.history.writes, *(s.atom for s in run.supports())})
    )
    numeric = atom[0] in run.task.domain.functions
    value = rng.choice([0, 1, 2, 3, 9, 500]) if numeric else rng.choice([None, None, True])
    moments = [
        t + d for step in run.plan.steps for t in (step.start, step.end) for d in (0, Time("0.5"))
    ]
    return Fact(atom, value, rng.choice([None, rng.choice(moments or [0]) or None]))


def runs():
    yield pdgp.validate_plan(workshop.task(), pdgp.parse_plan(LONGER))
    lift = pdgp.parse_problem(ADL_PROBLEM, pdgp.parse_domain(ADL))
    yield pdgp.validate_plan(
        lift, pdgp.parse_plan("(enter box ground)\n(ride ground top)\n(empty top)")
    )
    for example in ("journey", "ngo", "ngo-relief"):
        scenario = pdgp.read_scenario(f"example:{example}")
        yield from (pdgp.manage(scenario, plan).grounds.run for plan in scenario.plans)


def agrees_with_running_again(run, count):
    rng, reliance, verdicts = random.Random(str(run.plan)), Dependencies(run), []
    for fact in (flipped(rng, run) for _ in range(count)):
        verdicts.append(reliance.survives(fact))
        assert verdicts[-1] in (
            None,
            pdgp.validate_plan(with_facts(run.task, [fact]), run.plan).valid,
        ), fact
    return verdicts


def test_the_quick_judgement_equals_running_the_plan_again():
    verdicts = [
        v for run in runs() if run.valid for v in agrees_with_running_again(run, scaled(200, 40))
    ]
    assert min(verdicts.count(True), verdicts.count(False)) > verdicts.count(None) > 0


def test_the_quick_judgement_on_competition_plans(reference):
    for folder in (path.parent for path in (reference / "data/ipc").glob("*/p0.plan")):
        run = pdgp.validate(*(folder / name for name in ("domain.pddl", "problem.pddl", "p0.plan")))
        assert not run.valid or agrees_with_running_again(run, scaled(25))


def resumes_as_if_run_again(run, rounds):
    """With a fact changed and steps left out, so that there are faults too."""
    rng, ordered = random.Random(str(run.plan)), sorted(run.plan.steps, key=lambda s: s.start)
    for _ in range(rounds):
        task = with_facts(run.task, [flipped(rng, run)])
        steps = tuple(step for step in ordered if rng.random() < 0.9)
        broken, cut = check_plan(task, Plan(steps)), rng.randint(0, len(steps))
        again = check_plan(task, Plan(steps[:cut])).history
        assert history_up_to(broken, cut).writes == again.writes


def test_a_history_cut_short_equals_running_the_earlier_steps_alone():
    for run in runs():
        resumes_as_if_run_again(run, scaled(60))


def test_a_history_cut_short_on_competition_plans(reference):
    for folder in (path.parent for path in (reference / "data/ipc").glob("*/p0.plan")):
        files = (folder / name for name in ("domain.pddl", "problem.pddl", "p0.plan"))
        resumes_as_if_run_again(pdgp.validate(*files), scaled(5))


@settings(max_examples=scaled(60))
@given(RECIPES, st.integers(0, 10**9))
def test_holds_equals_a_full_recheck_and_every_repair_is_valid(recipe, seed):
    scenario, rng = recipe.scenario(), random.Random(seed)
    managed = pdgp.manage(scenario, rng.choice(list(scenario.plans)))
    for _ in range(3):
        atom, value, time = flipped(rng, managed.grounds.run)
        text = show_value(atom, value, managed.grounds.run.task.domain)
        seen = Observation((text,), rng.choice([None, *scenario.agents]), time)
        informed = managed.informed(seen)
        debate = pdgp.critique_scenario(
            pdgp.Scenario(
                **vars(informed.scenario) | {"plans": {managed.candidate.name: managed.candidate}}
            )
        )
        sound = pdgp.evaluate_debate(debate).cases[managed.candidate.name].sound
        result = pdgp.update(managed, seen)
        assert managed.holds_after(seen) == result.holds == sound
        if repair := result.repair:
            beliefs = result.after.grounds.beliefs(managed.candidate.by)
            assert pdgp.validate_plan(beliefs, repair.plan).valid
            executed = [
                {s for s in p.steps if s.start < informed.now} for p in (managed.plan, repair.plan)
            ]
            run = informed.grounds.run
            failed = {run.plan.steps[f.step] for f in run.faults if f.step is not None}
            assert executed[0] - failed == executed[1]
        managed = result.after


@pytest.fixture
def learn(cli, tmp_path):
    haulage.write(tmp_path, dispatcher=[haulage.DOUBTED], driver=[])
    return lambda fact, more="": (
        cli(f"pdgp update s.toml --plan direct --json --learn '{fact}' {more}").json
    )


@pytest.mark.parametrize("with_kairos", [True, False])
def test_a_closed_road_replaces_only_the_drive(learn, monkeypatch, with_kairos):
    monkeypatch.setattr(repairing, "find_spec", lambda name: with_kairos)
    found = learn(f"(not {haulage.DOUBTED})", "-o new.plan")
    repair, old = found["repair"], list(map(str, pdgp.read_plan("direct.plan").steps))
    assert (found["holds"], repair["level"], repair["kept"], repair["removed"]) == (
        False,
        "sub-plan",
        old[:3],
        old[3:],
    )
    assert [step.split()[2:4] for step in repair["added"]] == [
        ["quarry", "hill)"],
        ["hill", "port)"],
    ]
    assert repair["verdicts"]["dispatcher"]["verdict"] == "rejected"
    assert pdgp.validate("domain.pddl", "driver.pddl", "new.plan", epsilon=0.001).valid
    found = learn("(not (road port hill))")
    assert (found["holds"], found["affected"], found["repair"]) == (True, [], None)


@pytest.mark.parametrize(
    ("options", "holds", "level", "outcome"),
    [
        ("--learn '(not (open clinic))'", False, "support", "repaired"),
        ("--learn '(not (way van bridge clinic))' --agent clerk", True, "defence", "holds"),
        ("--learn '(NOT (way van bridge clinic))' --agent driver", False, "sub-plan", "repaired"),
        ("--learn '(not (way van bridge clinic))' --at 6", True, None, "holds"),
        ("--learn '(not (runs van))'", False, "plan", "repaired"),
        ("--learn '(not (runs van))' --at 3", False, None, "unreachable"),
        ("--learn '(not (at van clinic))' --at 9.5", False, None, "unreachable"),
    ],
)
def test_each_level_of_repair(cli, options, holds, level, outcome):
    found = cli(f"pdgp update example:delivery --json {options}").json
    assert (found["holds"], (found["repair"] or {}).get("level"), found["outcome"]) == (
        holds,
        level,
        outcome,
    )


def test_a_time_out_is_not_out_of_reach():
    def slow(task, seconds):
        raise pdgp.TimeLimitError

    managed = pdgp.manage(pdgp.read_scenario("example:delivery"), "by-van")
    assert pdgp.update(managed, "(not (runs van))", planner=slow).outcome == "timeout"
    with pytest.raises(pdgp.TimeLimitError):
        pdgp.build_plan(managed.scenario, planner=slow)


def test_a_saved_structure_takes_a_stream_of_observations(cli):
    cli("pdgp examples delivery")
    Path("seen.txt").write_text(
        "\ufeff; log\r\n1: clerk: (at van depot)\r\n\r\n3: (not (way van bridge clinic))\r\n"
    )
    first = cli("pdgp update delivery/delivery.toml --observations seen.txt --save a.json --json")
    assert [json.loads(line)["holds"] for line in first.out.splitlines()] == [True, False]
    assert (
        pdgp.structure_of(pdgp.load_structure("a.json")).sub_plans
        == pdgp.read_structure("a.json").sub_plans
    )
    second = cli("pdgp update a.json --learn '(not (open clinic))' --at 6 -o b.plan --json").json
    assert (len(second["repair"]["kept"]), second["repair"]["added"]) == (
        5,
        ["6: (unlock clinic) [2]"],
    )
    assert "P2 by driver" in cli("pdgp draw a.json").out
    before = Path("b.plan").read_text()
    assert cli("pdgp update a.json --learn '(open mill)' -o b.plan").status == 2
    assert Path("b.plan").read_text() == before
    Path("seen.txt").write_text("(open mill)\n4: (opne mill)")
    assert "seen.txt:2: error" in cli("pdgp update a.json --observations seen.txt").err
    Path("a.json").write_text(Path("a.json").read_text().replace('"version": 1', '"version": 2'))
    assert "version 2" in cli("pdgp update a.json --learn '(open mill)'").err


def test_a_fluent_seen_on_the_way(tmp_path):
    managed = pdgp.manage(workshop.scenario(tmp_path, LONGER), "P")
    seen = [Observation((f"(= (paint) {left})",), time=Time(4)) for left in (1, 0)]
    assert [managed.holds_after(each) for each in seen] == [True, False]
    result = pdgp.update(managed, seen[1])
    assert [step.call[:2] for step in result.repair.removed] == [("spray", "bob")]
    said = pdgp.parse_transcript("open_dialogue(ann, D1)")
    assert (
        pdgp.check_transcript(pdgp.put_to_agents(result.after, said)).dialogue("D2").agreed
        == "P_v2"
    )


@pytest.mark.parametrize(("lines", "dialogues"), [(11, ["D1"]), (None, ["D1", "D2"])])
def test_the_revised_plan_is_put_to_the_agents(cli, lines, dialogues):
    cli("pdgp examples ngo")
    Path("old.dialogue").write_text(
        "\n".join(Path("ngo/ngo-meeting.dialogue").read_text().split("\n")[:lines])
    )
    cli(
        "pdgp update ngo/ngo.toml --plan PL_A --learn '(not (safeRoute z2 z6))' "
        "--transcript old.dialogue --save-transcript new.dialogue"
    )
    found = cli("pdgp check new.dialogue --json").json
    assert (found["legal"], list(found["dialogues"])) == (True, dialogues)
    assert "PL_A_v2" in found["dialogues"][dialogues[-1]]["proposals"]


def test_agents_build_what_neither_could_alone_and_pool_nothing(cli):
    scenario = pdgp.read_scenario("example:relay")
    assert not pdgp.plan_for(scenario, "east", 1).plans
    asked = []

    def spy(task, seconds):
        asked.append({atom for atom in task.initial if atom[0] == "way"})
        return kairos_planner(task, seconds)

    built = pdgp.build_plan(scenario, planner=spy)
    west, east = (
        {a for a in its.beliefs.initial if a[:2] == ("way", "van")}
        for its in scenario.agents.values()
    )
    assert not any(ways >= west | east for ways in asked[:3])
    assert (built.grounds.holds, built.authors[0], built.authors[-1]) == (True, "west", "east")
    assert [(each.by, each.part) for each in built.disputes] == [("east", None)]
    cli("pdgp build example:relay -o r.plan --save r.json")
    assert (
        cli("pdgp update r.json --learn '(not (open clinic))' --json").json["outcome"] == "repaired"
    )


@settings(max_examples=scaled(25))
@given(st.integers(0, 10**9))
def test_a_joint_plan_is_found_just_when_the_ways_known_join_up(seed):
    rng, places = random.Random(seed), ["depot", "bridge", "mill", "ford", "clinic"]
    ways = [(a, b) for a in places for b in places if a != b and rng.random() < 0.3]
    known = {agent: [] for agent in "ABC"}
    for way in ways:
        known[rng.choice("ABC")].append("(way van {} {})".format(*way))
    text = "".join(
        f"[agents.{agent}]\nbelieves = {json.dumps(its)}\n" for agent, its in known.items()
    )
    folder = pdgp.examples()["relay"].parent
    built = pdgp.build_plan(
        pdgp.parse_scenario(f'domain="domain.pddl"\nproblem="problem.pddl"\n{text}', folder)
    )
    reached = ["depot"]
    for place in reached:
        reached += [b for a, b in ways if a == place and b not in reached]
    assert built.grounds.holds == ("clinic" in reached)
    if built.grounds.holds:
        public = {each.subject[2:] for each in built.events}
        assert public == {step.call[2:] for step in built.plan.steps if step.call[0] == "go"}


def test_a_planner_that_gives_up_proves_nothing():
    def giving_up(task, seconds):
        raise PlannerGaveUpError

    plan = pdgp.manage(pdgp.read_scenario("example:delivery"), "by-van")
    assert pdgp.update(plan, "(not (runs van))", planner=giving_up).outcome == "not-found"
    assert not pdgp.build_plan(plan.scenario, planner=giving_up).grounds.holds
    assert pdgp.find_plans(plan.grounds.run.task, planner=giving_up).plans == []


def test_dropping_a_needless_step_moves_no_other():
    text = read_source("example:delivery").text.replace(
        "5: (go", "1.5: (go barge depot ford) [4]\n5: (go"
    )
    plan = pdgp.manage(pdgp.parse_scenario(text, resolve("example:delivery").parent), "by-van")
    repair = pdgp.update(plan, "(not (way barge depot ford))", planner=lambda *_: None).repair
    assert list(repair.plan.steps) == [s for s in plan.plan.steps if "barge" not in s.call]


def test_a_wandering_planner_adds_no_needless_step():
    def wandering(task, seconds):
        found = short_planner(task, seconds)
        return found and pdgp.Plan(
            (*found.steps, pdgp.Step(("go", "barge", "depot", "ford"), Time(0), Time(4)))
        )

    plan = pdgp.manage(pdgp.read_scenario("example:delivery"), "by-van")
    repair = pdgp.update(plan, "(not (open clinic))", planner=wandering).repair
    assert [step.text for step in repair.added] == ["(unlock clinic)"]
