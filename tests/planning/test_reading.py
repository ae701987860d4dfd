"""PDDL and plans as people save them, and as planners print them."""

import warnings
from itertools import product
from pathlib import Path

import pytest
import workshop

import pdgp
from pdgp.planning.pddl.printing import format_domain

pytestmark = pytest.mark.filterwarnings("ignore::pdgp.Notice")
CALLS = [("saw", "ann", "leg"), ("spray", "ann", "leg"), ("light",)]
TIMED = "0.000: (saw ann leg)  [3.000]\n3.001: (spray ann leg)  [2.000]\n5.002: (light)  [0.000]\n"
LOGS = {
    # What comes before the steps, the steps, and what follows them.
    "fast downward": (
        "[t=0.01s, 9 KB] Solution found!\nwait ann (9)\n[t=0.01s, 9 KB] Plan length: 1 step(s).\n"
        "[t=0.02s, 9 KB] Solution found!\n[t=0.02s, 9 KB] Actual search time: 0.001s\n",
        "saw ann leg (1)\nspray ann leg (1)\nlight  (0)\n",
        "[t=0.02s, 9 KB] Plan length: 3 step(s).\nSolution found.\nsearch exit code: 0\n",
    ),
    "ff": (
        "Cueing down from goal distance:    2 into depth [1]\n\n"
        "ff: found legal plan as follows\n\n",
        "step    0: SAW ANN LEG\n        1: SPRAY ANN LEG\n        2: LIGHT\n",
        "        3: REACH-GOAL\n     \nplan cost: 2.0\n\n"
        "time spent:    0.00 seconds instantiating 4 easy\n",
    ),
    "popf": (
        "Number of literals: 4\nb (1.000 | 2.000);;;; Solution Found\n; Time 0.00\n",
        TIMED,
        "",
    ),
    "optic": (
        "\x1b[01;34mNo analytic limits\x1b[00m\n; Plan found with metric 9.0\n"
        "0.0: (wait ann) [9.0]\n\n"
        " * All goal deadlines now no later than 9.0\n(G)\n; Plan found with metric 5.002\n",
        TIMED,
        "\n * All goal deadlines now no later than 5.002\n(G)\nb (3.000 | 1.000)\n",
    ),
    "lpg": (
        "Computing mutex... done\n\nPlan computed:\n"
        "   Time: (ACTION) [action Duration; action Cost]\n",
        " 0.0003: (SAW ANN LEG) [D:3.00; C:1.00]\n 3.0005: (SPRAY ANN LEG) [D:2.00; C:1.00]\n"
        " 5.0008: (LIGHT) [D:0.00; C:1.00]\n",
        "\n\nSolution number: 1\nTotal time:      0.01\n     Plan file:       plan_p.pddl_1.SOL\n",
    ),
    "tfd": (
        f"Found new plan:\n{TIMED.replace('5.002', '9')}Rescheduled Plan:\n",
        TIMED,
        "Solution with original makespan 9 found (ignoring no-moving-targets-rule).\n"
        "Search time: 0\n",
    ),
    "enhsp": (
        "Grounding..\n g(n)= 1.0 h(n)=2.0\nProblem Solved\n\nFound Plan:\n",
        "0.0: (saw ann leg)\n1.0: (spray ann leg)\n2.0: (light)\n",
        "\nPlan-Length:3\nMetric (Search):3.0\nPlanning Time (msec): 27\n",
    ),
    "plansys2": (
        "> get plan\nplan: \n",
        "0:\t(saw ann leg)\t[3]\n3.001:\t(spray ann leg)\t[2]\n6:\t(light)\t[0]\n",
        "> \n",
    ),
    "older plansys2": (
        "plan: \n",
        "0\t(saw ann leg)\t3\n3.001\t(spray ann leg)\t2\n6\t(light)\t0\n",
        "",
    ),
    "pdgp": (
        "; plan 1: 3 steps, makespan 5, checked\n",
        TIMED,
        "\n; plan 2: 1 step, makespan 9, checked\n0: (wait ann) [9]\n",
    ),
}


def calls(text):
    return [step.call for step in pdgp.parse_plan(text).steps]


@pytest.mark.parametrize("planner", LOGS)
def test_the_best_plan_is_taken_from_a_log_and_its_steps_alone_are_read_too(planner):
    with pytest.warns(pdgp.Notice):
        assert calls("".join(LOGS[planner]).replace("\n", "\r\n")) == CALLS
    with warnings.catch_warnings(action="error"):
        assert calls(LOGS[planner][1]) == CALLS


@pytest.mark.parametrize("planner", LOGS)
def test_no_slip_in_a_step_makes_it_vanish(planner):
    before, steps, after = LOGS[planner]
    for column, typed in product(range(len(steps) - 1), ["", *"(),:[]o#"]):
        text = steps[:column] + typed + steps[column + 1 :]
        if steps[column] != "\n":
            try:
                assert len(calls(before + text + after)) == 3, text
            except pdgp.InputError as error:
                assert error.place.line >= before.count("\n")  # noqa: PT017


@pytest.mark.parametrize(
    "comment", ["; Plan found", "; plan found by hand", "; Plan found with metric 5"]
)
def test_a_comment_in_the_middle_of_a_plan_discards_nothing(comment):
    assert calls(TIMED.replace("\n", f"\n{comment}\n", 1)) == CALLS


@pytest.mark.parametrize("planner", LOGS)
def test_a_log_that_is_cut_short_is_no_empty_plan(planner):
    with pytest.raises(pdgp.InputError, match="no plan follows"):
        pdgp.parse_plan(LOGS[planner][0])


def test_what_pdgp_plan_prints_can_be_read_back(cli):
    pytest.importorskip("kairos")
    line = "pdgp plan example:journey --agent Paul -n 2"
    plan = pdgp.parse_plan(cli(line).out)
    assert pdgp.validate_plan(
        pdgp.read_scenario("example:journey").agents["Paul"].beliefs, plan
    ).valid


def check(domain, objects="", init="", goal="(and)", plan=""):
    problem = (
        f"(define (problem 3-lamps) (:domain d) (:objects {objects}) (:init {init}) (:goal {goal}))"
    )
    read = pdgp.parse_domain(format_domain(pdgp.parse_domain(f"(define (domain d.1) {domain})")))
    return pdgp.validate_plan(pdgp.parse_problem(problem, read), pdgp.parse_plan(plan))


LAMPS = "(:types lamp room) (:predicates (lit ?l - lamp) (in ?l - lamp ?r - room))"
LIGHT = "(:action light :parameters (?l - lamp) :effect (lit ?l))"


@pytest.mark.parametrize("name", ["_a", "2nd", "v1.2", "7", "1.5", "é"])
def test_names(name):
    assert check(
        LAMPS + LIGHT, f"{name} - lamp", goal=f"(lit {name})", plan=f"(light {name})"
    ).valid


@pytest.mark.parametrize(
    ("more", "objects"),
    [
        (LIGHT, ""),
        ("(:predicates (lit ?x - lamp)) (:functions (wax) (wax))", ""),
        ("", "spare - fuse"),
        ("(:predicates (blown ?f - fuse))", ""),
    ],
)
def test_repeats_and_unused_types_are_harmless(more, objects):
    assert check(
        LAMPS + LIGHT + more, f"a - lamp {objects}", goal="(lit a)", plan="(light a)"
    ).valid


def test_a_parent_of_object_is_a_parent_of_what_is_declared_under_it_alone():
    domain = "(:types object - spot crate - object idea) (:action see :parameters (?s - spot))"
    assert [check(domain, "c - crate i - idea", plan=f"(see {x})").valid for x in "ci"] == [
        True,
        False,
    ]


@pytest.mark.parametrize("declared", ["(:functions (total-cost))", ""])
def test_total_cost_starts_at_nothing(declared):
    domain = f"{declared} (:action pay :effect (increase (total-cost) 2))"
    assert check(domain, goal="(= (total-cost) 2)", plan="(pay)").valid


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"init": "(in hall a)"}, "in (in hall a), hall is of type room"),
        ({"init": "(at 5 (lit hall))"}, "in (lit hall)"),
        ({"goal": "(not (lit hall))"}, "in (lit hall)"),
        ({"domain": LAMPS + LIGHT.replace("- lamp", "- room")}, "in (lit ?l), ?l is of type room"),
        ({"objects": "a - lampp"}, "did you mean 'lamp'"),
        ({"objects": "a - fuse", "init": "(lit a)"}, "unknown type 'fuse'"),
        ({"domain": LAMPS + "(:predicates (lit ?r - room))"}, "lit is declared twice"),
        ({"domain": LAMPS + ")" + LIGHT}, "one closing bracket too many"),
        ({"init": "(lit \u201ca\u201d)"}, "smart quote"),
        ({"objects": "a \u2013 lamp"}, "typographic dash"),
    ],
)
def test_the_cause_is_named(given, words):
    with pytest.raises(pdgp.InputError) as refusal:
        check(**{"domain": LAMPS, "objects": "a - lamp hall - room"} | given)
    assert words in str(refusal.value)


def test_an_effect_that_a_step_makes_ill_typed_is_a_fault():
    domain = LAMPS + LIGHT.replace(" - lamp", "")
    assert check(domain, "a - lamp", plan="(light a)").valid
    (fault,) = check(domain, "hall - room", plan="(light hall)").faults
    assert "in its effect on (lit hall), hall is not of type lamp" in fault.message


def test_a_belief_must_fit_its_types_too():
    with pytest.raises(pdgp.InputError, match="ann is of type worker"):
        pdgp.make_scenario(
            {"problem": workshop.task(), "agents": {"A": {"believes": ["(raw ann)"]}}}
        )


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_encodings(encoding, cli):
    for name, text in (("d", workshop.DOMAIN), ("p", workshop.PROBLEM), ("plan", workshop.PLAN)):
        Path(name).write_bytes(f"{text} ; café\n".encode(encoding))
    Path("s.toml").write_bytes("# café\n[agents.A]\n[plans.P]".encode(encoding))
    Path("f.apx").write_bytes("% café\narg(a).".encode(encoding))
    for line in ("validate d p plan", "evaluate s.toml", "solve f.apx"):
        assert cli(f"pdgp {line}").status == 0


def test_a_stray_byte_in_a_name_is_refused(cli):
    Path("d").write_text(workshop.DOMAIN)
    Path("p").write_text(workshop.PROBLEM)
    Path("bad").write_bytes(workshop.PROBLEM.replace("leg", "pié").encode("cp1252"))
    Path("plan").write_bytes("(saw ann pié)".encode("cp1252"))
    Path("s.toml").write_bytes('[agents."Zoë"]'.encode("cp1252"))
    for line in ("validate d bad plan", "validate d p plan", "evaluate s.toml"):
        assert "not UTF-8" in cli(f"pdgp {line}").err


def test_a_plan_saved_as_pddl_is_blamed_for_its_fault_and_pddl_for_its_name(cli):
    Path("d.pddl").write_text(workshop.DOMAIN)
    Path("p.pddl").write_text(workshop.PROBLEM)
    Path("plan.pddl").write_text("0: (saw ann leg) [3]\n3: (light [1]")
    assert "plan.pddl:2: error" in cli("pdgp validate d.pddl p.pddl plan.pddl").err
    assert "named as a PDDL file" in cli("pdgp validate d.pddl p.pddl p.pddl").err


def test_unified_plannings_objects():
    up = pytest.importorskip("unified_planning.shortcuts")
    from unified_planning.plans import ActionInstance, SequentialPlan

    place = up.UserType("Place")
    here, (start, end) = (
        up.Fluent("Here", p=place),
        (up.Object(n, place) for n in ("start", "far end")),
    )
    walk = up.InstantaneousAction("Walk", a=place, b=place)
    walk.add_precondition(here(walk.a))
    walk.add_effect(here(walk.b), True)
    problem = up.Problem("stroll")
    problem.add_fluent(here, default_initial_value=False)
    problem.add_objects([start, end])
    problem.add_action(walk)
    problem.set_initial_value(here(start), True)
    problem.add_goal(here(end))
    good, bad = (
        SequentialPlan([ActionInstance(walk, each)]) for each in ((start, end), (end, start))
    )
    assert [pdgp.validate_plan(problem, each).valid for each in (good, bad)] == [True, False]
    plans = {"bad": {"steps": bad}, "good": {"steps": good}}
    scenario = pdgp.make_scenario({"problem": problem, "agents": {"A": {}}, "plans": plans})
    assert pdgp.evaluate(scenario).recommended == "good"
    with pytest.raises(pdgp.InputError, match="needs a unified-planning problem"):
        pdgp.validate_plan(pdgp.task_from_unified_planning(problem), good)


FOUND = "; Plan found with metric 2\n0: (go a b) [1]\n1.001: (go b c) [1]\n"


@pytest.mark.filterwarnings("ignore::pdgp.Notice")
@pytest.mark.parametrize(
    "text",
    [
        FOUND + "^C\n",
        FOUND + "Killed\n",
        FOUND + "user@laptop:~/pddl$ \n",
        FOUND + "[INFO] [17.1] [executor_client]: Plan Succeeded\n",
        FOUND + "> get problem predicates\n(at a)\n",
        "Solution Found\n0: (go a b) [1]\n1.001: (go b c) [1]\n",
        "  ff: found legal plan as follows\n  step 0: GO A B\n  1: GO B C\n",
        "1. (go a b)\n2. (go b c)\n",
    ],
)
def test_what_surrounds_a_pasted_plan_is_no_part_of_it(text):
    assert [step.text for step in pdgp.parse_plan(text).steps] == ["(go a b)", "(go b c)"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Plan:\n(go a b)\n\ngo b c\n", "cannot read a step"),
        (FOUND + "\ngo c d)\n", "an opening bracket is missing"),
        ("0: (go a x) [5]\n" + FOUND, "steps above it too"),
        ("plan:\n> get problem predicates\n(at a)\n", "no plan follows"),
        ("; Plan found with metric 0.5\n", "no plan follows"),
        ("Found Plan:\n0.0: (go a b)\n\nPlan-Length:2\n", "counts 2 steps"),
        ("Found Plan:\n0: (go a b)\n0: -----waiting---- [15.0]\n", "PDDL+ process"),
        ("Solution found!\ngo a b (1)\n", "cut short"),
        ("ff: found legal plan as follows\nstep 0: GO A B\n\n 1 GO B C\n", "cannot read a step"),
        ("Found new plan:\n0: (a)\n1: (b)\nRescheduled Plan:\n0: (a)\n", "lost steps"),
        (";; Problem unsolvable!\n", "found no plan"),
        ("Loading the domain\n(go a b)\n", "keep only the steps"),
    ],
)
def test_a_log_is_never_misread_in_silence(text, cause):
    with pytest.raises(pdgp.InputError) as refusal:
        pdgp.parse_plan(text)
    assert cause in str(refusal.value)
