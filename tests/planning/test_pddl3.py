"""Undefined fluents, instants, derived predicates, constraints and preferences."""

from decimal import Decimal
from itertools import product
from random import Random

import networkx as nx
import pytest
from effort import scaled
from random_pddl import Case

import pdgp
from pdgp.planning.pddl.printing import format_domain, format_problem


def action(name, needs="(and)", does=""):
    return f"(:action {name} :parameters () :precondition {needs} :effect (and {does}))"


def lasting(name, length, needs="", does=""):
    body = f":condition (and {needs}) :effect (and {does})"
    return f"(:durative-action {name} :parameters () :duration (= ?duration {length}) {body})"


def task(parts, init="", goal="(and)", more=""):
    domain = f"(define (domain d) (:predicates (p) (q) (g)) (:functions (f) (h)) {parts})"
    problem = f"(define (problem p) (:domain d) (:init {init}) (:goal {goal}) {more})"
    return pdgp.parse_problem(problem, pdgp.parse_domain(domain))


def run(plan, *parts, epsilon=None, **more):
    steps = pdgp.parse_plan(plan.replace(" | ", "\n"))
    return pdgp.validate_plan(task(*parts, **more), steps, epsilon=epsilon)


def test_generated_domains_against_kairos():
    kairos, verdicts = pytest.importorskip("kairos"), []
    for seed in range(scaled(900, 120)):
        case = Case(seed)
        ours = case.task()
        theirs = kairos.parse_problem(case.problem, kairos.parse_domain(case.domain))
        printed = pdgp.parse_problem(
            format_problem(ours), pdgp.parse_domain(format_domain(ours.domain))
        )
        for plan in case.plans():
            found, again = (pdgp.validate_plan(each, plan) for each in (ours, printed))
            report = kairos.validate(theirs, kairos.parse_plan(str(plan)))
            assert found.valid == again.valid == report.valid, (seed, str(plan))
            if found.valid:
                assert float(found.metric) == pytest.approx(report.metric), (seed, str(plan))
                assert found.metric == again.metric
            verdicts.append(found.valid)
    assert 0.3 < sum(verdicts) / len(verdicts) < 0.7


@pytest.mark.parametrize("bad", ["(> (f) 0)", "(> (/ 1 (h)) 0)"])
@pytest.mark.parametrize(
    "nested", ["{}", "(not {})", "(imply {} (q))", "(not (and (p) {}))", "(or {} (p))", "(not (d))"]
)
def test_an_undefined_condition_never_holds(bad, nested):
    condition, init, rule = nested.format(bad), "(p) (= (h) 0)", f"(:derived (d) {bad})"
    found = [
        run("(a)", rule + action("a", condition), init),
        run("(a)", rule + action("a", does=f"(when {condition} (g))"), init),
        run("(a)", rule + action("a"), init, condition),
        run("(a)", rule + action("a"), init, more=f"(:constraints (always {condition}))"),
    ]
    for each in found:
        assert not each.valid
        assert any(word in each.faults[0].message for word in ("no value", "zero", "undefined"))


@pytest.mark.parametrize("guarded", ["(or (p) (> (f) 0))", "(imply (q) (> (f) 0))"])
def test_an_earlier_part_can_guard_an_undefined_one(guarded):
    assert run("(a)", action("a", guarded), "(p)").valid


@pytest.mark.parametrize("objects", ["a b", "b a"])
def test_the_order_of_objects_decides_nothing(objects):
    domain = pdgp.parse_domain("(define (domain d) (:functions (f ?x)))")
    goal = "(:goal (exists (?x) (> (f ?x) 0)))"
    problem = f"(define (problem p) (:domain d) (:objects {objects}) (:init (= (f a) 1)) {goal})"
    assert pdgp.validate_plan(pdgp.parse_problem(problem, domain), pdgp.Plan(())).valid


@pytest.mark.parametrize(
    ("one", "other"), list(product(["assign", "increase", "decrease", "scale-up"], repeat=2))
)
def test_only_additions_to_one_fluent_may_coincide(one, other):
    found = run("(a)", action("a", does=f"({one} (f) 2) ({other} (f) 2)"), "(= (f) 1)")
    assert found.valid == ({one, other} <= {"increase", "decrease"})


@pytest.mark.parametrize("needs", ["(or (p) (q))", "(or (q) (p))", "(d)"])
def test_a_clash_does_not_depend_on_the_order_of_disjuncts(needs):
    parts = "(:derived (d) (or (p) (q)))" + action("a", does="(not (q))") + action("b", needs)
    assert not run("1: (a) | 1: (b)", parts, "(p) (q)").valid
    assert run("1: (a) | 2: (b)", parts, "(p) (q)").valid


SHIFT = lasting("shift", 2, does="(at start (increase (f) 1)) (at end (decrease (f) 1))")


@pytest.mark.parametrize(("second", "covered"), [("2", True), ("2.001", False), ("1.9", True)])
def test_a_handover_leaves_no_gap(second, covered):
    plan, staffed = f"0: (shift) [2] | 0.5: (work) [3] | {second}: (shift) [2]", "(>= (f) 1)"
    invariant = lasting("work", 3, f"(over all {staffed})")
    guarded = lasting("work", 3, does=f"(when (over all {staffed}) (at end (g)))")
    during = f"(:constraints (hold-during 1 3 {staffed}))"
    assert run(plan, SHIFT + invariant, "(= (f) 0)").valid == covered
    assert run(plan, SHIFT + guarded, "(= (f) 0)", "(g)").valid == covered
    assert run(plan, SHIFT + lasting("work", 3), "(= (f) 0)", more=during).valid == covered


def test_to_pass_through_in_no_time_is_still_to_have_been_there():
    parts = lasting("arrive", 1, does="(at end (p))")
    parts += lasting("leave", 1, "(at start (p))", "(at start (not (p)))")
    assert not run("(arrive) | (leave)", parts, more="(:constraints (always (not (p))))").valid


def test_epsilon_widens_the_allowance_on_durations():
    verdicts = [
        run("0: (a) [6.67]", lasting("a", "(/ 20 3)"), epsilon=e).valid for e in (None, 0.01)
    ]
    assert verdicts == [False, True]


@pytest.mark.parametrize(
    "plan", ["(a) | (b) | (a)", "0: (a) | 1: (b) | 2: (a)", "0: (a) | 0: (b) | 0.001: (a)"]
)
def test_a_classical_plan_has_one_makespan(plan):
    found = run(plan, action("a") + action("b"), more="(:metric minimize (total-time))")
    assert (found.makespan, found.metric) == (3, 3)


def test_timed_fluents():
    parts, init = action("a", "(> (f) 1)"), "(= (f) 0) (at 5 (= (f) 2))"
    assert [run(f"{time}: (a)", parts, init).valid for time in (4, 6)] == [False, True]


def defined(word, times, states):
    """Gerevini and Long's definitions, over a list of (time, first condition, second condition)."""
    t, a, b = zip(*states, strict=True)
    every, last = range(len(states)), len(states) - 1
    if word.startswith("hold"):
        start, end = (*times, 99)[:2]
        spans = (i for i in every if start <= t[i] < end or (i < last and t[i] <= start < t[i + 1]))
        return a[last] if t[last] <= start else all(a[i] for i in spans)
    limit = times[0] if times else 99
    return {
        "at end": a[last],
        "always": all(a),
        "sometime": any(a),
        "within": any(a[i] and t[i] <= limit for i in every),
        "at-most-once": not any(
            a[i] and not a[j] and a[k] for k in every for j in range(k) for i in range(j)
        ),
        "sometime-after": all(any(b[i:]) for i in every if a[i]),
        "sometime-before": all(any(b[:i]) for i in every if a[i]),
        "always-within": all(
            any(b[j] and t[j] - t[i] <= limit for j in every[i:]) for i in every if a[i]
        ),
    }[word]


@pytest.mark.parametrize(
    ("word", "times", "parts"),
    [
        *((word, (), "(p)") for word in ("at end", "always", "sometime", "at-most-once")),
        *((word, (), "(p) (q)") for word in ("sometime-after", "sometime-before")),
        *((word, (4,), "(p)") for word in ("within", "hold-after")),
        ("always-within", (2,), "(p) (q)"),
        ("hold-during", (3, 6), "(p)"),
    ],
)
def test_each_operator_follows_its_definition(word, times, parts):
    rule, pick, seen = f"({word} {' '.join(map(str, times))} {parts})", Random(word), set()
    sets = {
        (p, q): f"{'(p)' if p else '(not (p))'} {'(q)' if q else '(not (q))'}"
        for p in (0, 1)
        for q in (0, 1)
    }
    actions = "".join(action(f"set{p}{q}", does=does) for (p, q), does in sets.items())
    for first in sets:
        both = f"(:constraints (and {rule} (preference soft {rule})))"
        given = task(actions + lasting("idle", 1), sets[first], more=both)
        for _ in range(40):
            moments = sorted(pick.sample(range(1, 9), pick.randint(0, 5)))
            later = [(time, *pick.choice(list(sets))) for time in moments]
            steps = (pdgp.Step((f"set{p}{q}",), Decimal(time)) for time, p, q in later)
            found = pdgp.validate_plan(given, pdgp.Plan(tuple(steps)))
            seen.add(met := bool(defined(word, times, [(0, *first), *later])))
            assert (found.valid, found.violations) == (met, {} if met else {"soft": 1}), (
                first,
                later,
            )
    assert seen == {True, False}


def test_preferences_count_each_step_and_each_case():
    parts = action("a", "(and (preference wish (p)) (preference (q)))", "(g)")
    parts += lasting("b", 9, "(preference calm (over all (not (g))))")
    metric = "(:metric minimize (+ (* 10 (is-violated wish)) (is-violated calm)))"
    found = run(
        "0: (b) [9] | 1: (a) | 2: (a)", parts, "", "(and (g) (preference wish (q)))", more=metric
    )
    assert (found.valid, found.violations, found.metric) == (True, {"wish": 3, "calm": 1}, 31)


GRID = """(define (domain grid) (:types node)
  (:predicates (line ?a ?b - node) (source ?a - node) (cut ?a - node) (fed ?a - node))
  (:derived (fed ?a - node)
    (and (not (cut ?a)) (or (source ?a) (exists (?b - node) (and (line ?b ?a) (fed ?b))))))
  (:derived (dark ?a - node) (not (fed ?a)))
  (:action trip :parameters (?a - node) :effect (cut ?a))
  (:action use :parameters (?a - node) :precondition (fed ?a))
  (:action mend :parameters (?a - node) :precondition (dark ?a)))"""


def grid(graph):
    lines = " ".join(f"(line n{a} n{b})" for a, b in graph.edges)
    objects = " ".join(f"n{each}" for each in graph)
    problem = f"(:objects {objects} - node) (:init (source n0) {lines}) (:goal (and))"
    return pdgp.parse_problem(
        f"(define (problem p) (:domain grid) {problem})", pdgp.parse_domain(GRID)
    )


@pytest.mark.parametrize("size", [6, 45])
def test_recursive_rules_give_reachability_and_each_proof_is_a_path(size):
    for seed in range(8):
        graph, pick = nx.gnm_random_graph(size, 2 * size, seed, directed=True), Random(seed)
        given, cut = grid(graph), pick.sample(range(1, size), 2)
        fed = {0, *nx.descendants(graph.subgraph(set(graph) - set(cut)), 0)}
        lines = [
            *(f"(trip n{n})" for n in cut),
            *(f"({'use' if n in fed else 'mend'} n{n})" for n in graph),
        ]
        found = pdgp.validate_plan(given, pdgp.parse_plan("\n".join(lines)))
        assert found.valid
        for node in fed - {0}:
            used = [
                s.atom[1:] for s in found.supports() if s.step == node + 2 and s.atom[0] == "line"
            ]
            assert len(nx.shortest_path(nx.DiGraph(used), "n0", f"n{node}")) == len(used) + 1
        assert not pdgp.validate_plan(given, pdgp.parse_plan(f"(trip n0)\n(use n{max(fed)})")).valid


def test_a_long_chain_of_rules_needs_no_recursion_and_a_fault_names_the_basic_fact():
    plan = pdgp.parse_plan("(use n2999)\n(trip n7)\n(use n2999)")
    (fault,) = pdgp.validate_plan(grid(nx.path_graph(3000, nx.DiGraph)), plan).faults
    assert "needs (fed n2999), but (cut n7) was made true by step 2" in fault.message


LADDER = """(define (domain ladder) (:predicates (on ?rung) (next ?low ?high))
  (:action climb :parameters () :vars (?low ?high)
    :precondition (and (on ?low) (next ?low ?high)) :effect (and (not (on ?low)) (on ?high))))"""


@pytest.mark.parametrize("rungs", [3, 30])
@pytest.mark.parametrize(
    ("more", "plan", "fault"),
    [
        ("", "(climb) (climb)", ""),
        ("", "(climb 1 2) (climb)", ""),
        ("", "(climb)", "needs (on 3)"),
        (
            "(next 1 3)",
            "(climb)",
            "just one choice of ?low ?high to meet its precondition, but 2 do",
        ),
    ],
)
def test_vars_are_decided_by_the_precondition(rungs, more, plan, fault):
    objects, init = " ".join(map(str, range(1, rungs + 1))), f"(on 1) (next 1 2) (next 2 3) {more}"
    problem = (
        f"(define (problem p) (:domain ladder) (:objects {objects}) (:init {init}) (:goal (on 3)))"
    )
    domain = pdgp.parse_domain(format_domain(pdgp.parse_domain(LADDER)))
    found = pdgp.validate_plan(pdgp.parse_problem(problem, domain), pdgp.parse_plan(plan))
    assert found.valid == (not fault) and fault in "".join(each.message for each in found.faults)


@pytest.mark.parametrize(
    ("parts", "more", "words"),
    [
        ("(:derived (p) (not (q))) (:derived (q) (p))", "", "its own negation"),
        ("(:derived (p) (q))" + action("a", does="(p)"), "", "p is a derived predicate"),
        (action("a", "(or (p) (preference w (q)))"), "", "a preference cannot stand here"),
        (action("a", "(always (p))"), "", "always cannot be nested here"),
        ("", "(:constraints (always (sometime (p))))", "sometime cannot be nested here"),
        ("", "(:constraints (within (p)))", "write (within TIME CONDITION)"),
        ("", "(:constraints (p))", "does not say when it holds"),
        ("", "(:metric minimize (is-violated w))", "unknown preference"),
        ("(:action a :observe (p))", "", "sensing"),
        ("(:event e)", "", "events"),
    ],
)
def test_what_has_no_meaning_is_refused_at_its_line(parts, more, words):
    with pytest.raises(pdgp.InputError) as refusal:
        task(parts, more=more)
    assert words in str(refusal.value) and refusal.value.place.line == 1


WAITS = lasting("wait", "(f)", does="(at end (g))")


@pytest.mark.parametrize(
    ("plan", "others", "init"),
    [
        ("6: (wait)", "", "(at 5 (= (f) 3))"),
        ("(set) | (wait)", action("set", does="(when (not (p)) (assign (f) 3))"), ""),
        ("0: (set) | 4: (wait)", lasting("set", 2, does="(at end (assign (f) 3))"), ""),
        (
            "0: (up) | 1: (set) | 2: (wait)",
            action("up", does="(assign (f) 3)") + lasting("set", 9, does="(at end (assign (f) 7))"),
            "",
        ),
    ],
)
def test_a_missing_duration_is_worked_out_from_the_state_at_the_start(plan, others, init):
    result = run(plan, WAITS + others, init=f"(= (f) 1) {init}")
    assert result.valid
    assert result.plan.steps[-1].duration == 3


def test_at_most_once_is_undecided_if_an_undefined_condition_could_come_true_twice():
    actions = action("a", does="(p)") + action("b", does="(q)")
    rule = "(:constraints (at-most-once (or (and (> (f) 1) (not (q))) (q))))"
    assert not run("(a) | (b)", actions, more=rule.replace("(not (q))", "(or (p) (not (p)))")).valid
    assert run("(b)", actions, more=rule).valid


def test_a_renamed_variable_does_not_capture_its_neighbour():
    pairs = "(forall (?x ?x_) (r ?x ?x_))"
    domain = f"(:predicates (r ?a ?b)) (:action a :parameters (?x) :precondition {pairs})"
    problem = "(:domain d) (:objects o u) (:init (r o o) (r u u)) (:goal (and))"
    read = pdgp.parse_problem(
        f"(define (problem p) {problem})", pdgp.parse_domain(f"(define (domain d) {domain})")
    )
    assert not pdgp.validate_plan(read, pdgp.parse_plan("(a o)")).valid


@pytest.mark.parametrize("step", ["(a)", "(a o)"])
def test_preferences_count_whether_or_not_a_step_gives_its_vars(step):
    needs = "(and (p ?x) (preference quiet (q)))"
    domain = f"(:predicates (p ?x) (q)) (:action a :parameters () :vars (?x) :precondition {needs})"
    problem = "(:domain d) (:objects o u) (:init (p o)) (:goal (and))"
    read = pdgp.parse_problem(
        f"(define (problem p) {problem})", pdgp.parse_domain(f"(define (domain d) {domain})")
    )
    assert pdgp.validate_plan(read, pdgp.parse_plan(step)).violations == {"quiet": 1}


def test_a_second_metric_is_refused():
    with pytest.raises(pdgp.InputError, match="second :metric"):
        task("", more="(:metric minimize (f)) (:metric maximize (h))")


@pytest.mark.parametrize(("start", "makespan"), [("5.197", Decimal("6.198")), ("5.1", None)])
def test_a_planners_rounding_does_not_spoil_its_plan(start, makespan):
    actions = lasting("fly", "5.198", does="(at end (p))")
    actions += lasting("board", 1, "(over all (p))", "(at end (g))")
    offered = pdgp.parse_plan(f"0: (fly) [5.198]\n{start}: (board) [1]")
    found = pdgp.find_plans(task(actions, goal="(g)"), 1, planner=lambda task, seconds: offered)
    assert (found.plans[0].makespan if found.plans else None) == makespan
