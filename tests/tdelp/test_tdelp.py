"""Warrant and planning against brute force from the definitions."""

import random
from functools import cache
from itertools import combinations, product
from pathlib import Path

import pytest
from effort import scaled
from hypothesis import given, settings, strategies as st

import pdgp

SEEDS = st.integers(0, 10**9)


def opposite(timed):
    name, time = timed
    return name[1:] if name[0] == "~" else f"~{name}", time


class Definitions:
    """Arguments are sets of ground rules, each a head and a set of premises."""

    def __init__(self, facts, schemas, horizon):
        self.facts = frozenset(facts)
        rules = {
            ((head, t), frozenset((name, t - delay) for name, delay in body))
            for head, body in schemas
            for t in range(max(delay for _, delay in body), horizon + 1)
        }
        sets, queue = {frozenset()}, [frozenset()]
        for chosen in queue:  # Every set of rules that all fire, and that could be for one literal.
            derived = self.closure(chosen)
            for rule in rules:
                more = chosen | {rule}
                fits = rule[1] <= derived and not {rule[0], opposite(rule[0])} & derived
                if fits and more not in sets:
                    sets.add(more)
                    queue.append(more)
            if len(queue) > 3000:
                raise OverflowError
        self.arguments = [
            (chosen, head)
            for chosen in sets
            for head, _ in chosen
            if not any(head in self.closure(chosen - {rule}) for rule in chosen)
        ]
        self.subs = cache(lambda rules: [a for a in self.arguments if a[0] <= rules])

    def closure(self, rules):
        derived = set(self.facts)
        while fresh := {head for head, body in rules if body <= derived} - derived:
            derived |= fresh
        return derived

    @staticmethod
    def information(argument):
        """Its base, and when its last run of persistence starts, if it ends in one."""
        rules, (name, time) = argument
        base = {each for _, body in rules for each in body} - {head for head, _ in rules}
        start = time
        while ((name, start), frozenset([(name, start - 1)])) in rules:
            start -= 1
        return base, start

    def order(self, one, other):
        (base, start), (rival_base, rival_start) = map(self.information, (one, other))
        return (base > rival_base) - (base < rival_base) or (start > rival_start) - (
            start < rival_start
        )

    def undefeated(self, line, blocked=False):
        for rival, sub in product(self.arguments, self.subs(line[-1][0])):
            if rival[1] != opposite(sub[1]) or (order := self.order(rival, sub)) < blocked:
                continue
            side = self.closure(rival[0].union(*(rules for rules, _ in line[-2::-2])))
            concordant = not any(opposite(each) in side for each in side)
            fresh = not any(rival[0] <= rules for rules, _ in line)
            if concordant and fresh and self.undefeated([*line, rival], not order):
                return False
        return True

    def warrants(self, timed):
        return timed in self.facts or any(
            a[1] == timed and self.undefeated([a]) for a in self.arguments
        )


def random_theory(rng, names, horizon, rule_count):
    def literal(pool=names):
        return rng.choice(["", "", "~"]) + rng.choice(pool)

    slots = rng.sample(list(product(names, range(horizon))), rng.randint(1, 4))
    facts = [(literal([name]), time) for name, time in slots]
    known, schemas = [name for name, _ in facts], []
    for _ in range(rule_count):
        body = [(rng.choice(known), rng.choice([0, 1, 1, 2])) for _ in range(rng.choice([1, 1, 2]))]
        head = opposite((schemas[-1][0], 0))[0] if schemas and rng.random() < 0.4 else literal()
        schemas.append((head, body))
        known.append(head)
    schemas += [(name, [(name, 1)]) for name in dict.fromkeys(known) if rng.random() < 0.4]
    text = "".join(f"{name} @ {time}. " for name, time in facts) + "".join(
        f"{head} @ T -< {', '.join(f'{name} @ T - {delay}' for name, delay in body)}. "
        for head, body in schemas
    )
    return facts, schemas, text


def test_warrant_follows_the_definitions():
    answers = []
    for seed in range(scaled(500)):
        facts, schemas, text = random_theory(
            rng := random.Random(seed), "pqr", 3, rng.randint(2, 6)
        )
        try:
            defined, program = Definitions(facts, schemas, 3), pdgp.parse_program(text)
        except OverflowError:
            continue
        for timed in {head for _, head in defined.arguments}:
            pro, con = defined.warrants(timed), defined.warrants(opposite(timed))
            answers.append(pdgp.warrant(program, "{} @ {}".format(*timed)).answer)
            assert answers[-1] == ("yes" if pro else "no" if con else "undecided"), (text, timed)
    assert min(map(answers.count, ("yes", "no", "undecided"))) > scaled(50)


@settings(max_examples=scaled(400))
@given(SEEDS)
def test_a_literal_and_its_negation_are_never_both_warranted(seed):
    _, schemas, text = random_theory(rng := random.Random(seed), "pqrs", 3, rng.randint(4, 9))
    program = pdgp.parse_program(text)
    for name, time in product({head.lstrip("~") for head, _ in schemas}, (2, 3)):
        answers = [pdgp.warrant(program, f"{sign}{name} @ {time}").answer for sign in ("", "~")]
        assert answers in (["yes", "no"], ["no", "yes"], ["undecided"] * 2)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("p. persist p.", "yes"),
        ("p. q @ 1500. persist p, ~p. ~p @ T -< q @ T.", "no"),
        ("q @ 5. r @ 5. persist p, ~p. ~p -< q. p -< r.", "undecided"),
        ("p. always fuel. q @ T + 1 -< p @ T, fuel @ T. p @ T + 1 -< q @ T.", "yes"),
    ],
)
def test_a_long_horizon(text, answer):
    assert pdgp.warrant(pdgp.parse_program(text), "p @ 3000").answer == answer


def test_the_snow_storm(cli):
    found = cli("pdgp warrant example:oslo 'at_oslo(ann)@5' --json -o tree.svg").json
    (defeater,) = found["tree"]["defeaters"]
    assert (found["answer"], defeater["defeat"], defeater["undefeated"]) == ("no", "proper", True)
    assert "~at_oslo(ann) @ 5" in Path("tree.svg").read_text(encoding="utf-8")
    plan = cli("pdgp plan example:oslo --json").json
    assert (plan["cost"], [step["action"] for step in plan["steps"]]) == (
        5,
        ["call_plough", "board_train(bo)"],
    )
    assert plan["links"][-1]["argument"]["undefeated"]


def random_problem(seed):
    rng = random.Random(seed)
    facts, schemas, text = random_theory(rng, "pqr", 2, rng.randint(0, 4))
    pool, actions = [sign + name for name in "pqr" for sign in ("", "~")], []
    for number in range(rng.randint(2, 3)):
        needs, gives = (
            rng.sample(pool, rng.choice([0, 0, 1])),
            rng.sample(pool, rng.choice([1, 1, 2])),
        )
        actions.append((f"a{number}", needs, gives, rng.choice([1, 1, 2]), rng.randint(1, 4)))
        clauses = [f"needs {each}" for each in needs] + [f"gives {', '.join(gives)}"]
        text += "action {0}: {c}; takes {3}; costs {4}. ".format(*actions[-1], c="; ".join(clauses))
    goals = rng.sample(
        [head for head, _ in schemas] + [each for a in actions for each in a[2]], rng.choice([1, 2])
    )

    def works(steps, when):
        made = {*facts, *((each, start + a[3]) for a, start in steps for each in a[2])}
        if any(opposite(each) in made for each in made):
            return False
        defined = Definitions(made, schemas, when)
        needed = [
            *((each, start) for a, start in steps for each in a[1]),
            *((g, when) for g in goals),
        ]
        return all(map(defined.warrants, needed))

    return f"{text} goal {', '.join(goals)} by 3.", actions, works


def test_a_plan_is_cheapest_and_every_linearisation_works():
    costs, loose = [], 0
    for seed in range(scaled(250)):
        text, actions, works = random_problem(seed)
        slots = [(a, start) for start in range(3) for a in actions if start + a[3] <= 3]
        schedules = [
            steps
            for size in range(4)
            for steps in combinations(slots, size)
            if all(s + a[3] <= t for (a, s), (_, t) in combinations(steps, 2))
        ]
        plan, named = pdgp.cheapest_plan(pdgp.parse_program(text)), {a[0]: a for a in actions}
        try:
            working = (
                sum(a[4] for a, _ in steps)
                for steps in sorted(schedules, key=lambda steps: sum(a[4] for a, _ in steps))
                for when in range(max([0, *(s + a[3] for a, s in steps)]), 4)
                if works(steps, when)
            )
            costs.append(next(working, None))
            assert (plan and plan.cost) == costs[-1], text
            for steps, (when,), _ in (every := list(plan.linearisations()) if plan else []):
                assert works([(named[s.action.call[0]], s.start) for s in steps], when), text
        except OverflowError:
            continue
        assert not plan or plan.schedule in every
        loose += len(every) > 1
    assert (
        costs.count(None) > scaled(20) and sum(map(bool, costs)) > scaled(60) and loose > scaled(60)
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("p @ 1. ~p @ 1.", "contradicts"),
        ("q(X) -< p.", "variable X"),
        ("q @ T -< p @ T + 1.", "after the conclusion"),
        ("q @ T -< p @ 0.", "one time variable"),
        ("p @ 99999999999.", "over 1,000,000"),
        ("action a: gives p; takes 0.", "1 or more"),
        ("agent a. commands z.", "unknown agent"),
        ("margin 3.", "only an agent"),
        ("p -< q", "ends too soon"),
    ],
)
def test_errors_are_located(text, cause):
    with pytest.raises(pdgp.InputError, match=rf"<text>:2:\d+: error: .*{cause}"):
        pdgp.parse_program(f"% first\n{text}")
