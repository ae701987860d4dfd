"""Seeded scenarios about hiring firms, and their right answers by brute force.

The brute force follows the definitions in docs/scenarios.md, and uses none of pdgp.
"""

import random
from fractions import Fraction
from itertools import combinations, permutations, product
from math import floor

DOMAIN = """
(define (domain tender)
  (:requirements :typing :fluents :durative-actions :conditional-effects)
  (:types firm job)
  (:predicates (done ?j - job) (licensed ?f - firm) (toxic ?f - firm) (spill))
  (:functions (price ?f - firm) (days ?f - firm) (cost))
  (:durative-action hire :parameters (?f - firm ?j - job) :duration (= ?duration (days ?f))
    :condition (at start (licensed ?f))
    :effect (and (at end (done ?j)) (at end (increase (cost) (price ?f)))
                 (when (at end (toxic ?f)) (at end (spill))))))
"""
FIRMS = ["x", "y", "z"]
CHOICES = {
    "licensed": [True, False],
    "toxic": [False, True],
    "price": [10, 24, 40],
    "days": [1, 3, 5],
}
FACTS = list(product(CHOICES, FIRMS))
VALUES = ["thrift", "speed", "safety", "jobs"]
WORLD = {
    **{("licensed", firm): True for firm in FIRMS},
    **dict(zip((("price", firm) for firm in FIRMS), (10, 24, 40), strict=True)),
    **dict(zip((("days", firm) for firm in FIRMS), (5, 3, 1), strict=True)),
}
SPEED = {"speed": {"promoted": "(<= (total-time) 10)"}}


def hiring(firm, **more):
    return {"steps": f"(hire {firm} roof)\n(hire {firm} wall)", **more}


def written(fact, value):
    atom = f"({' '.join(fact)})"
    return atom if value is True else f"(not {atom})" if value is False else f"(= {atom} {value})"


def problem(world, metric="(cost)"):
    facts = " ".join(written(fact, value) for fact, value in world.items() if value is not False)
    return f"""(define (problem p) (:domain tender) (:objects x y z - firm roof wall - job)
        (:init (= (cost) 0) {facts}) (:goal (and (done roof) (done wall)))
        (:metric minimize {metric}))"""


def some_order(rng, names, keep):
    names = rng.sample(names, len(names))
    return [pair for pair in combinations(names, 2) if rng.random() < keep]


def closure(pairs):
    pairs = set(pairs)
    while more := {(a, d) for a, b in pairs for c, d in pairs if b == c} - pairs:
        pairs |= more
    return pairs


def text(pairs):
    return ", ".join(map(" > ".join, pairs))


class Tender:
    def __init__(self, seed):
        rng = random.Random(seed)
        self.world = {(kind, firm): rng.choice(CHOICES[kind]) for kind, firm in FACTS}
        self.world |= {(k, f): CHOICES[k][rng.random() < 0.12] for k, f in FACTS[:6]}
        self.names = [f"a{n}" for n in range(rng.randint(3, 5))]
        self.trust = closure(some_order(rng, self.names, rng.choice([0, 0.4, 1, 1])))
        self.step = rng.choice([None, 1, 30])
        self.plans = {
            f"p{n}": {
                "firms": rng.choices(FIRMS, k=2),
                "by": rng.choice([*self.names, None]),
                "effects": (rng.choice([1, 1, 0, -1]), rng.randint(1, 2)),
            }
            for n in range(rng.randint(2, 5))
        }
        doubt, proof = rng.choice([0.03, 0.1, 0.25]), rng.choice([0.1, 0.3, 0.6])
        self.agents = {name: self._agent(rng, doubt, proof) for name in self.names}

    def _agent(self, rng, doubt, proof):
        beliefs = {f: rng.choice(CHOICES[f[0]]) for f in FACTS if rng.random() < 2 * doubt}
        beliefs |= {
            plan: (rng.choice([1, 0, -1]), rng.randint(1, 2))
            for plan in self.plans
            if rng.random() < doubt
        }
        ranked = [*VALUES, "goal"] if rng.random() < 0.3 else VALUES
        return {
            "beliefs": self.world | {p: its["effects"] for p, its in self.plans.items()} | beliefs,
            "evidence": [topic for topic in (*FACTS, *self.plans) if rng.random() < proof],
            "order": closure(some_order(rng, ranked, rng.choice([1, 1, 1, 0.6]))),
            "ignores": rng.choice([None] * 6 + VALUES[:2]),
            "deadline": rng.choice([None] * 8 + [8]),
        }

    def data(self):
        def effects(sign, amount):
            signs = {
                "promotes": ["jobs"] if sign > 0 else [],
                "demotes": ["jobs"] if sign < 0 else [],
            }
            return signs | {"amounts": {"jobs": amount}}

        def agent(its):
            beliefs = its["beliefs"]
            return {
                "prefers": text(sorted(its["order"])),
                "believes": [written(f, beliefs[f]) for f in FACTS if beliefs[f] != self.world[f]],
                "evidence": [
                    f"effects of {t}" if t in self.plans else written(t, beliefs[t])
                    for t in its["evidence"]
                ],
                "expects": {
                    plan: effects(*beliefs[plan])
                    for plan in self.plans
                    if beliefs[plan] != self.plans[plan]["effects"]
                },
                "recognises": [value for value in VALUES if value != its["ignores"]],
                "deadline": its["deadline"],
            }

        measured = {"measure": "(cost)", "better": "lower", "round_to": self.step}
        return {
            "domain": DOMAIN,
            "problem": problem(self.world, "(- 0 (cost))"),
            "trust": text(sorted(self.trust)),
            "values": {
                "thrift": {"promoted": "(<= (cost) 50)", "demoted": "(> (cost) 64)"}
                | (measured if self.step else {}),
                "speed": {"promoted": "(< (total-time) 7)", "demoted": "(< 8 (total-time))"},
                "safety": {"demoted": "(spill)"},
                "jobs": {"better": "higher"},
            },
            "agents": {name: agent(its) for name, its in self.agents.items()},
            "plans": {
                name: {
                    "by": its["by"],
                    "steps": "(hire {} roof)\n(hire {} wall)".format(*its["firms"]),
                    **effects(*its["effects"]),
                }
                for name, its in self.plans.items()
            },
        }

    def best_views(self, topic):
        witnesses = [name for name, its in self.agents.items() if topic in its["evidence"]]
        best = [w for w in witnesses if not any((other, w) in self.trust for other in witnesses)]
        return {self.agents[name]["beliefs"][topic] for name in best}

    def settled(self, name):
        views = {topic: self.best_views(topic) for topic in self.agents[name]["beliefs"]}
        return self.agents[name]["beliefs"] | {t: min(v) for t, v in views.items() if len(v) == 1}

    def outcome(self, plan, name):
        """Whether the plan works, its signs and its amounts, in an agent's settled beliefs."""
        beliefs, firms = self.settled(name), self.plans[plan]["firms"]
        cost, time = (sum(beliefs[kind, firm] for firm in firms) for kind in ("price", "days"))
        signs = {
            "thrift": (cost <= 50) - (cost > 64),
            "speed": (time < 7) - (time > 8),
            "safety": -any(beliefs["toxic", firm] for firm in firms),
            "jobs": beliefs[plan][0],
        }
        in_time = time <= (self.agents[name]["deadline"] or time)
        works = in_time and all(beliefs["licensed", firm] for firm in firms)
        return works, signs, {"thrift": cost, "speed": time, "jobs": beliefs[plan][1]}

    def sound(self, plan):
        return all(self.outcome(plan, name)[0] for name in self.names)

    def signs(self, plan):
        views = [self.outcome(plan, name)[1] for name in self.names]
        return {value: min(view[value] for view in views) for value in VALUES} | {"goal": 1}

    def orders(self, name):
        pairs, ignored = self.agents[name]["order"], self.agents[name]["ignores"]
        if not any("goal" in pair for pair in pairs):
            pairs = pairs | {(value, "goal") for value in VALUES}
        kept = [value for value in (*VALUES, "goal") if value != ignored]
        return [
            (*order, ignored) if ignored else order
            for order in permutations(kept)
            if all(order.index(v) < order.index(w) for v, w in pairs if ignored not in (v, w))
        ]

    @staticmethod
    def passes(signs, order):
        return next(signs[value] for value in order if signs[value]) > 0

    def accepts(self, name, plan):
        signs = self.signs(plan)
        return self.sound(plan) and all(self.passes(signs, order) for order in self.orders(name))

    def swaps(self, name, plan):
        """The fewest swaps of neighbours from some order of the agent's to one that accepts."""
        signs = self.signs(plan)
        targets = [o for o in permutations([*VALUES, "goal"]) if self.passes(signs, o)]
        return min(
            sum(target.index(v) > target.index(w) for v, w in combinations(order, 2))
            for order in self.orders(name)
            for target in targets
        )

    def prefers(self, name, one, other):
        def key(plan, order):
            signs, amounts = self.signs(plan), self.outcome(plan, name)[2]
            stated = {"jobs": amounts["jobs"]}
            if self.step:
                stated["thrift"] = -floor(Fraction(amounts["thrift"], self.step) + Fraction(1, 2))
            implied = [-amounts[value] for value in order if value in ("thrift", "speed")]
            return [(signs[v], stated.get(v, 0)) for v in order], implied, amounts["thrift"]

        return all(key(one, order) > key(other, order) for order in self.orders(name))

    def unanimous(self):
        return [plan for plan in self.plans if all(self.accepts(n, plan) for n in self.names)]

    def votes(self):
        pairs = product(self.unanimous(), repeat=2)
        return {(p, q): sum(self.prefers(name, p, q) for name in self.names) for p, q in pairs}

    def leaders(self):
        """The plans that only the order of listing separates, in that order."""
        plans, votes = self.unanimous(), self.votes()
        left = [
            p for p in plans if not any(votes[q, p] and not votes[p, q] for q in plans)
        ] or plans

        def key(p):
            net = sum((votes[p, q] > votes[q, p]) - (votes[p, q] < votes[q, p]) for q in left)
            signs = list(self.signs(p).values())
            return net, signs.count(1), -signs.count(-1)

        return [plan for plan in left if key(plan) == max(map(key, left))]
