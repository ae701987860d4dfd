"""Seeded road maps on which four agents disagree, with every route listed for brute force."""

from itertools import pairwise, product
from random import Random

import tomli_w

import pdgp

HEAD = """(define (domain roads) (:requirements :typing :fluents :durative-actions)
  (:types place)
  (:predicates (at ?p - place) (road ?a ?b - place) (homes ?p - place) (view ?a ?b - place))
  (:functions (length ?a ?b - place) (toll ?a ?b - place) (risk ?a ?b - place) (paid) (danger))"""
TOTALS = "(increase (paid) (toll ?a ?b))", "(increase (danger) (risk ?a ?b))"
TIMED = f"""{HEAD} (:durative-action drive :parameters (?a ?b - place)
  :duration (= ?duration (length ?a ?b))
  :condition (and (at start (at ?a)) (at start (road ?a ?b)))
  :effect (and (at start (not (at ?a))) (at end (at ?b))
    (at end {TOTALS[0]}) (at end {TOTALS[1]}))))
"""
UNTIMED = f"""{HEAD} (:action drive :parameters (?a ?b - place)
  :precondition (and (at ?a) (road ?a ?b))
  :effect (and (not (at ?a)) (at ?b) {TOTALS[0]} {TOTALS[1]})))
"""


class RoadMap:
    """Layers of places between `start` and `end`, with a road from each to all of the next."""

    def __init__(self, seed, layers, width):
        self.rng = rng = Random(seed)
        self.timed, self.legs = seed % 3 > 0, layers + 1
        inner = [[f"p{layer}-{n}" for n in range(width)] for layer in range(layers)]
        self.layers = [["start"], *inner, ["end"]]
        self.places = [place for layer in inner for place in layer]
        self.roads = [road for pair in pairwise(self.layers) for road in product(*pair)]
        facts = [f"(homes {place})" for place in self.places if rng.random() < 0.35]
        for a, b in self.roads:
            facts += [f"(road {a} {b})", *[f"(view {a} {b})"] * (rng.random() < 0.06)]
            facts += (f"(= ({f} {a} {b}) {rng.randint(1, 9)})" for f in ("length", "toll", "risk"))
        self.problem = f"""(define (problem map) (:domain roads)
          (:objects start end {" ".join(self.places)} - place)
          (:init (at start) (= (paid) 0) (= (danger) 0) {" ".join(facts)}) (:goal (at end)))"""
        self.scenario = self._scenario()

    def _threshold(self, amount):
        low = self.rng.randint(2 * self.legs, 4 * self.legs)
        high = low + self.rng.randint(0, self.legs)
        return {"promoted": f"(< {amount} {low})", "demoted": f"(> {amount} {high})"}

    def _agent(self, values):
        rng, order = self.rng, self.rng.sample(values, len(values))
        order.insert(rng.randint(2, len(order)), "goal")
        chains = [order] if rng.random() < 0.75 else [order[:3], order[3:]]
        doubts = [
            rng.choice([f"(not (road {a} {b}))", f"(= (toll {a} {b}) {rng.randint(1, 12)})",
                        f"(= (length {a} {b}) {rng.randint(1, 12)})", f"(view {a} {b})"])
            for a, b in rng.sample(self.roads, 3)
        ]  # fmt: skip
        evidence = ["(road ?a ?b)", "(toll ?a ?b)", "(length ?a ?b)", "(view ?a ?b)"]
        return {
            "prefers": ", ".join(" > ".join(chain) for chain in chains),
            "believes": doubts,
            "evidence": [each for each in evidence if rng.random() < 0.25],
        }

    def _scenario(self):
        rng, step = self.rng, "(drive ?a ?b)"
        values = {
            "cost": self._threshold("(paid)"),
            "safety": self._threshold("(danger)"),
            "quiet": {"steps": {step: {"demoted": "(homes ?b)"}}},
            "scenery": {"steps": {step: {"promoted": "(view ?a ?b)"}}},
        }
        scenario = {"domain": "domain.pddl", "problem": "problem.pddl", "trust": "a > b, c > d"}
        if self.timed:
            values["speed"] = self._threshold("(total-time)")
            scenario["deadline"] = rng.randint(3 * self.legs, 6 * self.legs)
        return scenario | {
            "values": values,
            "norms": {"closed": f"(always (not (at {rng.choice(self.places)})))"},
            "agents": {name: self._agent(list(values)) for name in "abcd"},
        }

    def routes(self):
        for places in product(*self.layers):
            yield "".join(f"(drive {a} {b})\n" for a, b in pairwise(places))

    def read(self, folder, plans=()):
        (folder / "domain.pddl").write_text(TIMED if self.timed else UNTIMED)
        (folder / "problem.pddl").write_text(self.problem)
        listed = {f"r{n}": {"steps": steps} for n, steps in enumerate(plans)}
        return pdgp.parse_scenario(tomli_w.dumps(self.scenario | {"plans": listed}), folder)

    def most_acceptances(self, folder):
        """By brute force, how many agents accept the best route."""
        ranking = pdgp.evaluate(self.read(folder, self.routes())).ranking
        return max(len(each.accepted_by) for each in ranking)
