"""Who must bring about what, against a search of the map."""

import random
from itertools import permutations

import networkx as nx
import pytest

import pdgp
from pdgp.management.handovers import handovers

DOMAIN = pdgp.parse_domain("""
(define (domain roads) (:predicates (at ?p) (road ?a ?b))
  (:action go :parameters (?a ?b) :precondition (and (at ?a) (road ?a ?b))
    :effect (and (not (at ?a)) (at ?b))))
""")
PLACES = "abcdef"


def view(roads):
    facts = " ".join(f"(road {a} {b})" for a, b in roads)
    return pdgp.parse_problem(
        f"(define (problem trip) (:domain roads) (:objects {' '.join(PLACES)})"
        f" (:init (at a) {facts}) (:goal (at f)))",
        DOMAIN,
    )


def reachable(roads, starts):
    return nx.descendants(nx.DiGraph([*roads, *(("start", each) for each in starts)]), "start")


@pytest.mark.parametrize("seed", range(30))
def test_turns_reach_the_goal_exactly_when_the_pooled_map_does(seed):
    rng = random.Random(seed)
    nearby = [(a, b) for a, b in permutations(PLACES, 2) if abs(ord(a) - ord(b)) < 3]
    maps = {name: rng.sample(nearby, 5) for name in "AB"}
    turns = handovers({name: view(roads) for name, roads in maps.items()}, [("at", "f")])
    handed = {"a"}
    for name, atoms in turns:
        places = {place for _, place in atoms}
        assert places <= reachable(maps[name], handed)
        handed |= places
    pooled = [road for roads in maps.values() for road in roads]
    assert ("f" in handed) == ("f" in reachable(pooled, "a"))
