"""PDDL, plans and the checker, against VAL's verdicts and Kairos's validator."""

import csv
import random
import sys
import warnings
from decimal import Decimal

import pytest
import workshop
from effort import scaled
from lift import ADL, ADL_PROBLEM
from workshop import DOMAIN, PLAN, PROBLEM, edited

import pdgp
from pdgp.planning.pddl.printing import format_domain, format_problem
from pdgp.scenario.model import Agent, Candidate

EPSILON = Decimal("0.001")


def check(plan=PLAN, epsilon=None, **edits):
    return pdgp.validate_plan(workshop.task(**edits), pdgp.parse_plan(plan), epsilon=epsilon)


def roots(run):
    return [(fault.question, fault.step) for fault in run.root_faults]


def competition_plans(reference):
    folder, tasks = reference / "data/ipc", {}
    with (folder / "verdicts.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert len(rows) == 245
    for row in rows:
        here = folder / row["folder"]
        if here not in tasks:
            tasks[here] = pdgp.read_task(here / "domain.pddl", here / "problem.pddl")
        yield here, tasks[here], pdgp.read_plan(here / row["plan"]), row["verdict"] == "valid"


def kairos_accepts(domain, problem, plan):
    kairos = pytest.importorskip("kairos")
    task = kairos.parse_problem(problem, kairos.parse_domain(domain))
    return kairos.validate(task, kairos.parse_plan(str(plan))).valid


def test_all_competition_verdicts(reference):
    for folder, task, plan, valid in competition_plans(reference):
        assert pdgp.validate_plan(task, plan).valid == valid, (folder.name, str(plan))


def test_printed_pddl_reads_back_the_same(reference):
    for task in {task for _, task, _, _ in competition_plans(reference)}:
        again = pdgp.parse_problem(
            format_problem(task), pdgp.parse_domain(format_domain(task.domain))
        )
        assert again.domain.actions == task.domain.actions
        assert (again.objects, again.initial, again.timed, again.goal) == (
            task.objects,
            task.initial,
            task.timed,
            task.goal,
        )


def separated(plan):
    """The plan with each start a little later than all that ends or starts just before it."""
    shifts = {}
    for index in sorted(range(len(plan.steps)), key=lambda n: plan.steps[n].start):
        touching = [
            n for n in shifts if abs(plan.steps[n].end - plan.steps[index].start) < EPSILON / 10
        ]
        shifts[index] = max((shifts[n] + EPSILON for n in touching), default=Decimal(0))
    return pdgp.Plan(
        tuple(pdgp.Step(s.call, s.start + shifts[n], s.duration) for n, s in enumerate(plan.steps))
    )


def test_critique_of_competition_plans(reference):
    """Shared beliefs defeat just the invalid plans, and Kairos accepts every suggested schedule."""
    suggested = 0
    for folder, task, plan, valid in competition_plans(reference):
        agents = {name: Agent(name, pdgp.Audience(), frozenset(), task) for name in "ab"}
        findings = pdgp.critique_scenario(
            pdgp.Scenario({}, agents, {"P": Candidate("P", "a", plan)})
        ).findings
        assert any(finding.question.defeats for finding in findings) != valid, folder.name
        texts = [(folder / name).read_text() for name in ("domain.pddl", "problem.pddl")]
        for point in (f.point for f in findings if f.point.change and f.by == "b"):
            changed = point.applied(plan)
            suggested += 1
            assert kairos_accepts(*texts, changed) or kairos_accepts(*texts, separated(changed)), (
                folder.name,
                point.message,
            )
    assert suggested > 200


def test_plans_as_planners_print_them(reference):
    folder = reference / "data/planner-plans"
    with (folder / "SOURCES.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert len(rows) == 15
    for row in rows:
        here = folder / row["name"]
        for path in (here / "plan.txt", *here.glob("planner-output.txt")):
            with warnings.catch_warnings(record=True) as notices:
                warnings.simplefilter("always")
                run = pdgp.validate(here / "domain.pddl", here / "problem.pddl", path)
            assert (run.valid, len(run.plan.steps)) == (True, int(row["steps"])), path
            assert bool(notices) == ("optic" in row["name"] and "output" in path.name)


def test_random_adl_plans_against_kairos():
    task, rng, verdicts = (
        pdgp.parse_problem(ADL_PROBLEM, pdgp.parse_domain(ADL)),
        random.Random(0),
        [],
    )
    for _ in range(scaled(1500)):
        lines, clock, floor = [], 0, "ground"
        for _ in range(rng.randint(1, 5)):
            other, duration = ("top" if floor == "ground" else "ground"), rng.choice([1, 1, 2, 3])
            step = rng.choice(
                [
                    f"(ride {floor} {other}) [{duration}]",
                    f"(empty {floor})",
                    f"(enter {rng.choice(['ann', 'bob', 'box'])} {floor})",
                ]
            )
            lines.append(f"{clock:.1f}: {step}")
            clock += (duration if "ride" in step else 0) + rng.choice([0.1, 0.1, 0.1, 0.1, 0])
            floor = other if "ride" in step else floor
        plan = pdgp.parse_plan("\n".join(lines))
        verdicts.append(pdgp.validate_plan(task, plan, epsilon=EPSILON).valid)
        assert verdicts[-1] == kairos_accepts(ADL, ADL_PROBLEM, plan), lines
    assert scaled(200) < sum(verdicts) < scaled(1300)
    assert pdgp.parse_domain(format_domain(task.domain)).actions == task.domain.actions


def test_ends_come_before_starts_unless_an_epsilon_is_asked_for():
    assert check().valid
    assert not check(epsilon=0.001).valid
    assert check("0: (saw ann leg) [3]\n3.001: (spray ann leg) [2]", epsilon=0.001).valid


def test_time_is_exact():
    assert check("0.1: (saw ann leg) [2.2]\n2.3: (spray ann leg) [2]").valid


def test_makespan_counts_from_zero_and_is_not_the_step_count():
    assert check("10: (saw ann leg) [3]\n13: (spray ann leg) [2]").makespan == 15


def test_durations_match_within_a_thousandth():
    assert check(PLAN.replace("[2]", "[2.001]")).valid
    assert roots(check(PLAN.replace("[2]", "[2.002]"))) == [("CQAT-01", 1)]


def test_every_root_fault_is_found_and_told_from_its_consequences():
    run = check(problem={"(raw leg)": "", "(paint) 5": "(paint) 0"})
    assert roots(run) == [("CQA-03", 0), ("CQA-03", 1)]
    assert {fault.condition for fault in run.faults if fault.follows == 0} >= {
        "(cut leg)",
        "(painted leg)",
    }
    assert "(paint) is 0" in run.root_faults[1].message


def test_a_fault_names_what_made_the_condition_false():
    (fault,) = check(PLAN + "\n1.5: (unplug)").root_faults
    assert (fault.question, fault.step, fault.time, fault.condition) == (
        "CQAC-03",
        0,
        Decimal("1.5"),
        "(power)",
    )
    assert "made false by (unplug) at 1.5" in fault.message


def test_two_starts_cannot_take_the_same_resource():
    assert "CQAC-03" in {fault.question for fault in check(PLAN + "\n0: (saw ann seat) [3]").faults}


@pytest.mark.parametrize("step", ["(hack ann leg)", "(saw ann)", "(saw ann arm)", "(saw leg ann)"])
def test_an_undefined_step_is_a_fault(step):
    assert roots(check(PLAN + f"\n9: {step} [3]")) == [("CQA-01", 2)]


def test_supports():
    sources = {
        str(s.condition): s.source and s.source.step
        for s in check().supports()
        if s.step in (1, None)
    }
    assert sources == {"(free ann)": 0, "(cut leg)": 0, "(>= (paint) 1)": None, "(painted leg)": 1}


def test_the_goal_must_outlast_timed_literals():
    assert roots(check(problem={"(open)": "(open) (at 50 (not (painted leg)))"})) == [
        ("CQPP-04", None)
    ]


def test_an_untimed_plan_runs_back_to_back():
    run = check("(SAW ann leg)\n(spray Ann leg)")
    assert (run.valid, run.makespan) == (True, 4)


def test_names_that_run_together_are_different_facts():
    domain = pdgp.parse_domain("(define (domain d) (:predicates (on ?x ?y)))")
    task = pdgp.parse_problem(
        "(define (problem p) (:domain d) (:objects a ab bc c) (:init (on a bc)) (:goal (on ab c)))",
        domain,
    )
    assert not pdgp.validate_plan(task, pdgp.Plan(())).valid


def test_one_plans_failure_does_not_affect_the_next():
    task = workshop.task()
    assert not pdgp.validate_plan(task, pdgp.parse_plan("0: (unplug)\n1: (saw ann leg) [3]")).valid
    assert pdgp.validate_plan(task, pdgp.parse_plan(PLAN)).valid


@pytest.mark.parametrize(
    ("edits", "line", "words"),
    [
        (
            {"saw\n    :parameters (?w - worker ?p": "saw\n    :parameters (?w - worker ?w"},
            10,
            "?w is repeated",
        ),
        ({"(over all (power))": "(over all (powr))"}, 12, "did you mean 'power'"),
        ({"(at start (raw ?p))": "(at start (raw ?p ?w))"}, 12, "takes 1 argument,"),
        ({"(at start (raw ?p))": "(at start (raw ?q))"}, 12, "unknown variable"),
        ({"(at start (raw ?p))": "(raw ?p)"}, 12, "'at'"),
        ({"(raw ?p - part)": "(raw ?p - prt)"}, 6, "unknown type"),
        ({"(:functions (paint))": "(:functions (paint) - part)"}, 8, "object fluents"),
        (
            {"(at start (decrease (paint) 1))": "(decrease (paint) (* #t 1))"},
            19,
            "continuous effects",
        ),
        ({"(:action light": "(:process light"}, 27, "processes"),
        ({"(lit)))\n": "(lit))\n"}, 27, "ends too soon"),
        (
            {":precondition (power)": ":precondition " + "(not " * 200 + "(power)" + ")" * 200},
            26,
            "nested",
        ),
    ],
)
def test_bad_domains_are_refused_at_their_line(edits, line, words):
    with pytest.raises(pdgp.InputError) as refusal:
        pdgp.parse_domain(edited(DOMAIN, edits))
    assert refusal.value.place.line == line
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    "line", ["3: (spray ann leg [2]", "3 (spray ann leg) [2]", "-3: (light)", "(light)", "hello"]
)
def test_no_line_of_a_plan_is_skipped(line):
    with pytest.raises(pdgp.InputError) as refusal:
        pdgp.parse_plan(f"0: (saw ann leg) [3]\n{line}\n9: (light)")
    assert refusal.value.place.line == 2


def test_kairos_finds_distinct_valid_plans():
    pytest.importorskip("kairos")
    found = pdgp.plan_for(pdgp.read_scenario("example:journey"), "Paul", 4)
    assert len({tuple(step.call for step in run.plan.steps) for run in found.plans}) == 4
    assert all(run.valid for run in found.plans)
    assert pdgp.find_plans(workshop.task(problem={"(power)": ""})).plans == []


def test_a_planner_command_is_run_and_its_plan_rechecked(tmp_path):
    script = tmp_path / "planner.py"
    script.write_text(
        "import sys\nbarred = 'barred' in "
        "open(sys.argv[2]).read()\nprint('thinking')\nprint('0: "
        f"(light)' if barred else {PLAN!r})"
    )
    found = pdgp.find_plans(workshop.task(), planner=f"{sys.executable} {script}")
    assert ([str(run.plan) for run in found.plans], len(found.discarded)) == ([PLAN + "\n"], 1)


def test_without_kairos_a_small_task_is_still_planned(monkeypatch):
    monkeypatch.setitem(sys.modules, "kairos", None)
    assert pdgp.find_plans(pdgp.parse_problem(PROBLEM, pdgp.parse_domain(DOMAIN))).plans[0].valid
