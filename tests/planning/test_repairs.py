"""Local repair: how far off a goal is, and what it asks of the planner and the checker."""

import random
from itertools import pairwise
from math import inf

import networkx as nx
import pytest
from effort import scaled
from hypothesis import given, settings, strategies as st

import pdgp
from pdgp.planning.planners.kairos import kairos_planner
from pdgp.planning.planners.lookahead import fewest_steps, short_planner
from pdgp.planning.repair import repairs
from pdgp.support.numbers import Time

DOMAIN = pdgp.parse_domain("""
(define (domain walk) (:predicates (at ?p) (way ?a ?b))
  (:action go :parameters (?a ?b) :precondition (and (at ?a) (way ?a ?b))
    :effect (and (not (at ?a)) (at ?b))))""")


def walk(places, ways, goal):
    objects = " ".join(f"p{n}" for n in range(places))
    facts = " ".join(f"(way p{a} p{b})" for a, b in ways)
    text = f"(:objects {objects}) (:init (at p0) {facts}) (:goal (at p{goal}))"
    return pdgp.parse_problem(f"(define (problem p) (:domain walk) {text})", DOMAIN)


def along(task, route):
    steps = "\n".join(f"(go p{a} p{b})" for a, b in pairwise(route))
    return pdgp.validate_plan(task, pdgp.parse_plan(steps))


@settings(max_examples=scaled(100))
@given(st.integers(0, 10**9))
def test_the_estimate_of_a_walk_is_its_shortest_path(seed):
    graph = nx.gnp_random_graph(15, 0.12, seed, directed=True)
    goal = random.Random(seed).randrange(15)
    expected = nx.single_source_shortest_path_length(graph, 0).get(goal, inf)
    assert fewest_steps(walk(15, graph.edges, goal)) == expected


def test_no_competition_plan_is_shorter_than_the_estimate(reference):
    estimates = []
    for plan in sorted(reference.glob("data/ipc/*/p0.plan")):
        run = pdgp.validate(plan.with_name("domain.pddl"), plan.with_name("problem.pddl"), plan)
        if run.valid:
            estimates.append(fewest_steps(run.task))
            assert estimates[-1] <= len(run.plan.steps), plan.parent.name
    assert max(estimates) > 3


def test_the_planner_is_not_asked_for_a_long_way_round_when_a_short_cut_will_do():
    asked = []

    def planner(task, seconds):
        asked.extend(map(str, task.goals))
        return short_planner(task, seconds)

    ways = [*pairwise([*range(1, 30), 1]), (0, 2)]
    mended = repairs.locally_repaired(along(walk(30, ways, 3), [0, 1, 2, 3]), planner)
    assert [step.text for step in mended.plan.steps] == ["(go p0 p2)", "(go p2 p3)"]
    assert asked == ["(at p2)"]


def test_faults_far_apart_are_mended_without_a_check_for_each(monkeypatch):
    checks, check = [], repairs.check_plan
    monkeypatch.setattr(repairs, "check_plan", lambda *both: checks.append(1) or check(*both))
    closed = range(5, 200, 10)
    ways = [(n, n + 1 + (n in closed)) for n in range(200)]
    run = along(walk(201, ways, 200), range(201))
    mended = repairs.locally_repaired(run, short_planner)
    assert mended.valid and repairs.changes(run.plan, mended.plan) == 3 * len(closed)
    assert len(checks) < len(closed) / 2


@pytest.mark.parametrize(("now", "route"), [(0, [0, 7, 2, 3, 4]), (2, [0, 1, 5, 6, 8, 9, 4])])
def test_a_large_repair_gives_way_to_a_smaller_one_that_keeps_what_is_done(now, route):
    pytest.importorskip("kairos")
    detour = [0, 1, 5, 6, 8, 9, 4]
    task = walk(10, [*pairwise(detour), *pairwise([0, 7, 2, 3, 4])], 4)
    broken = along(task, [0, 1, 2, 3, 4])
    found = repairs.minimised(broken, along(task, detour), kairos_planner, Time(now))
    assert found.valid and found.plan == along(task, route).plan
