"""Seeded small domains that mix every supported feature, each with sound and damaged plans.

No two happenings share an instant, as validators differ on what may then happen together.
"""

import re
from dataclasses import replace
from decimal import Decimal
from random import Random

import pdgp
from pdgp.planning.pddl.formulas import Connective

THINGS = {"van": "cart", "mule": "beast", "mill": "place", "ford": "place", "yard": "place"}
PREDICATES = {"lit": [], "wet": [], "full": ["mover"], "at": ["mover", "place"], "open": ["place"]}
DERIVED = {"reach": ["place", "place"], "stuck": ["mover"]}
FLUENTS = {"coins": [], "fuel": ["mover"], "toll": ["place"]}
KINDS = {"mover": ("mover", "cart", "beast"), "place": ("place",)}
OPERATORS = [
    *("(always {a})", "(sometime {a})", "(at end {a})", "(within {t} {a})", "(at-most-once {a})"),
    *("(sometime-after {a} {b})", "(sometime-before {a} {b})", "(always-within {t} {a} {b})"),
]
RULES = """
  (:derived (reach ?a ?b - place)
    (or (and (way ?a ?b) (open ?b))
        (exists (?c - place) (and (way ?a ?c) (open ?c) (reach ?c ?b)))))
  (:derived (stuck ?m - mover)
    (forall (?a - place) (imply (at ?m ?a) (not (exists (?b - place) (reach ?a ?b))))))"""


class Case:
    def __init__(self, seed):
        self.random = pick = Random(seed)
        self.derived, self.durative, self.soft = (pick.random() < 0.5 for _ in range(3))
        self.preferences, self.fresh = set(), 0
        self.actions = {
            f"act{n}": pick.choice([[], ["mover"], ["mover", "place"]]) for n in range(4)
        }
        self.domain = self._domain()
        self.init = self._init()
        self.constraints = self._constraints()
        self.plan = self._walk()
        self.problem = self._problem(self._goal(), self.constraints)

    def _atom(self, table, scope):
        name = self.random.choice(list(table))
        options = [[t for t, kind in scope.items() if kind in KINDS[want]] for want in table[name]]
        return f"({' '.join([name, *map(self.random.choice, options)])})"

    def _amount(self, scope):
        fluent, number = self._atom(FLUENTS, scope), self.random.choice(["1", "2", "0.5", "4"])
        return self.random.choice(
            [fluent, number, f"({self.random.choice('+-*')} {fluent} {number})"]
        )

    def _condition(self, scope, depth=2):
        pick = self.random
        kind = pick.choice(
            ["atom"] * 4 + ["number"] + ["not", "or", "and", "imply", "some"] * (depth > 0)
        )
        if kind == "atom":
            return self._atom(PREDICATES | DERIVED if self.derived else PREDICATES, scope)
        if kind == "number":
            symbol = pick.choice(["<", "<=", ">", ">="])
            return f"({symbol} {self._amount(scope)} {pick.randint(0, 5)})"
        if kind == "some":
            self.fresh += 1
            variable, its = f"?q{self.fresh}", pick.choice(list(KINDS))
            body = self._atom(PREDICATES, scope | {variable: its})
            return f"({pick.choice(['exists', 'forall'])} ({variable} - {its}) {body})"
        parts = (self._condition(scope, depth - 1) for _ in range(1 if kind == "not" else 2))
        return f"({kind} {' '.join(parts)})"

    def _effects(self, scope):
        pick, table = self.random, dict(self.random.sample(sorted(PREDICATES.items()), 3))
        atoms = [self._atom({name: its}, scope) for name, its in table.items()]
        found = [pick.choice([atom, atom, f"(not {atom})"]) for atom in atoms]
        found[0] = f"(when {self._condition(scope, 1)} {found[0]})"
        if pick.random() < 0.6:
            word = pick.choice(["increase", "decrease", "assign", "scale-up"])
            found.append(f"({word} {self._atom(FLUENTS, scope)} {pick.choice([1, 2, 0.5])})")
        return found

    def _preference(self, body):
        self.preferences.add(name := f"wish{self.random.randint(1, 3)}")
        return f"(preference {name} {body})"

    def _plain(self, scope):
        """A condition that is never undefined."""
        found = self._condition(scope, 1)
        return self._plain(scope) if re.search("[<>]", found) else found

    def _action(self, name, kinds):
        parameters = {f"?x{n}": kind for n, kind in enumerate(kinds)}
        scope, pick = THINGS | parameters, self.random
        head = f"{name} :parameters ({' '.join(f'{v} - {k}' for v, k in parameters.items())})"
        durative, wish = self.durative and name != "act0", ""
        if self.soft and pick.random() < 0.4:
            wish = self._plain(scope)
            wish = self._preference(
                f"(at {pick.choice(['start', 'end'])} {wish})" if durative else wish
            )
        effects = self._effects(scope)
        if not durative:
            needs = f"(and {self._condition(scope)} {wish})"
            return f"(:action {head} :precondition {needs} :effect (and {' '.join(effects)}))"
        moment = pick.choice(["at start", "over all", "at end"])
        timed = " ".join(f"(at {pick.choice(['start', 'end'])} {each})" for each in effects[1:])
        length = pick.choice(["(= ?duration 2)", "(and (>= ?duration 1) (<= ?duration 3))"])
        needs = (
            f"({moment} {self._condition(scope) if moment != 'over all' else self._plain(scope)})"
        )
        body = f":condition (and {needs} {wish}) :effect (and {timed})"
        return f"(:durative-action {head} :duration {length} {body})"

    def _domain(self):
        def declared(table):
            typed = {
                n: (f"?a{i} - {kind}" for i, kind in enumerate(its)) for n, its in table.items()
            }
            return " ".join(f"({name} {' '.join(its)})" for name, its in typed.items())

        needs = ":adl :fluents :constraints :preferences :derived-predicates"
        needs += " :durative-actions :duration-inequalities :timed-initial-literals" * self.durative
        actions = "\n  ".join(self._action(*each) for each in self.actions.items())
        return f"""(define (domain farm) (:requirements {needs})
  (:types mover place - object cart beast - mover)
  (:constants {" ".join(f"{name} - {kind}" for name, kind in THINGS.items())})
  (:predicates (way ?a ?b - place) {declared(PREDICATES | DERIVED)})
  (:functions {declared(FLUENTS)}){RULES if self.derived else ""}
  {actions})"""

    def _init(self):
        pick = self.random
        facts = {self._atom(PREDICATES | {"way": ["place"] * 2}, THINGS) for _ in range(12)}
        fluents = [
            "(coins)",
            "(fuel van)",
            "(fuel mule)",
            "(toll mill)",
            "(toll ford)",
            "(toll yard)",
        ]
        if pick.random() < 0.3:
            fluents.pop(pick.randint(1, 5))
        lines = [*sorted(facts), *(f"(= {each} {pick.randint(0, 5)})" for each in fluents)]
        if self.durative and pick.random() < 0.5:
            fact = self._atom(PREDICATES, THINGS)
            lines.append(f"(at 0.75 {pick.choice([fact, f'(not {fact})', '(= (coins) 3)'])})")
        return " ".join(lines)

    def _constraints(self):
        pick, found = self.random, []
        for _ in range(pick.randint(0, 2)):
            parts = {
                "a": self._plain(THINGS),
                "b": self._plain(THINGS),
                "t": pick.choice([1.5, 3.5]),
            }
            rule = pick.choice(OPERATORS).format(**parts)
            found.append(self._preference(rule) if self.soft and pick.random() < 0.7 else rule)
        return f"(:constraints (and {' '.join(found)}))" if found else ""

    def _problem(self, goal, constraints=""):
        weighed = (f"(* {name[-1]} (is-violated {name}))" for name in sorted(self.preferences))
        metric = "(+ (coins) (total-time))"
        for each in weighed:
            metric = f"(+ {metric} {each})"
        head = f"(define (problem day) (:domain farm) (:init {self.init}) (:goal {goal})"
        return f"{head}\n  {constraints} (:metric minimize {metric}))"

    def task(self, problem=None):
        return pdgp.parse_problem(problem or self.problem, pdgp.parse_domain(self.domain))

    def step(self, number):
        name = self.random.choice(list(self.actions))
        options = (
            [t for t, k in THINGS.items() if k in KINDS[want]] for want in self.actions[name]
        )
        call = (name, *map(self.random.choice, options))
        if not self.durative:
            return pdgp.Step(call, Decimal(number))
        return pdgp.Step(call, number * Decimal("1.01"), None if name == "act0" else Decimal(2))

    def _walk(self):
        """Steps that can each be taken, whatever the goal and the constraints."""
        task, steps = self.task(self._problem("(and)", self.constraints)).midway(), ()
        task = replace(task, goal=Connective("and", ()), constraints=())
        for _ in range(25):
            longer = pdgp.Plan((*steps, self.step(len(steps) + 1)))
            if len(steps) < 6 and pdgp.validate_plan(task, longer).valid:
                steps = longer.steps
        self.end = pdgp.validate_plan(task, pdgp.Plan(steps))
        return pdgp.Plan(steps or (self.step(1),))

    def _goal(self):
        facts = sorted(atom for atom in self.end.facts() if atom[0] in PREDICATES)
        parts = [f"({' '.join(self.random.choice(facts))})" for _ in range(2 if facts else 0)]
        parts += [self._condition(THINGS)] if self.random.random() < 0.3 else []
        parts += [self._preference(self._plain(THINGS))] if self.soft else []
        return f"(and {' '.join(parts)})"

    def plans(self):
        """The walk; then with a step dropped, replaced, added, and made to last too long."""
        steps, pick = list(self.plan.steps), self.random
        n = pick.randrange(len(steps))
        slow = pdgp.Step(steps[n].call, steps[n].start, steps[n].duration and Decimal("3.3"))
        dropped = [*steps[:n], *steps[n + 1 :]]
        if not self.durative:  # Peers take a classical plan's numbers for times.
            dropped = [pdgp.Step(each.call, Decimal(m)) for m, each in enumerate(dropped, 1)]
        variants = [
            steps,
            dropped or steps,
            [*steps[:n], self.step(n + 1), *steps[n + 1 :]],
            [*steps, self.step(len(steps) + 1)],
            [*steps[:n], slow, *steps[n + 1 :]],
        ]
        return list(dict.fromkeys(pdgp.Plan(tuple(each)) for each in variants))
