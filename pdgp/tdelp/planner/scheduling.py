"""The cheapest schedule under which all that is needed is warranted.

clingo proposes the cheapest under which it can be derived. Where warrant then fails, clingo is told
just enough of the dialectical trees to see why: that the literal needs one of its possible
arguments to stand, and that one stands against this defeater only if one of the defeater's own
possible defeaters does. No schedule that works is ever ruled out, so the first that passes is a
cheapest one, and if none is left there is none.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pdgp.solving.asp.program import GroundProgram, including
from pdgp.solving.budget import Budget
from pdgp.tdelp.arguments import Argument
from pdgp.tdelp.construction import ArgumentBuilder, Pool
from pdgp.tdelp.language import DefeasibleRule, Lit, ScheduledAction, atom_of, complement
from pdgp.tdelp.planner.problems import PlanningProblem, Schedule, effects
from pdgp.tdelp.warrant import Defeat, Dialectic, Line


def cheapest_schedule(problem: PlanningProblem, budget: Budget) -> Schedule | None:
    if any(bundle.agreed and not all(map(problem.own, bundle.steps)) for bundle in problem.bundles):
        return None
    search = _Search(problem, budget)
    while (schedule := search.proposal()) and not search.passes(schedule):
        continue
    return schedule


class _Search:
    """The loop in which clingo proposes schedules and is told why they fail."""

    def __init__(self, problem: PlanningProblem, budget: Budget) -> None:
        self._problem, self._budget = problem, budget
        self._bundles = {
            bundle: steps
            for bundle in problem.bundles
            if len(steps := list(filter(None, map(problem.own, bundle.steps)))) == len(bundle.steps)
        }
        bundled = [step for steps in self._bundles.values() for step in steps]
        self._actions = list(dict.fromkeys([*problem.actions, *(step.action for step in bundled)]))
        given = (atom_of(literal) for action in self._actions for literal in action.gives)
        atoms = dict.fromkeys([*problem.atoms, *given])
        literals = (literal for atom in atoms for literal in (atom, complement(atom)))
        self._number = {literal: n for n, literal in enumerate(literals)}
        facts = "".join(self._facts())
        self._program = program = GroundProgram(budget, including("tdelp/schedules"), facts)
        times = problem.horizon + 1
        self._fact = program.atoms("fact", len(self._number), times)
        self._needed = program.atoms("needed", len(self._number), times)
        self._start = program.atoms("start", len(self._actions), times)
        self._reached = program.atoms("reached", len(problem.goals), times)
        self._taken = program.atoms("taken", len(self._bundles))
        free = (ScheduledAction(a, time) for a in problem.actions for time in problem.starts(a))
        possible = set(effects([*free, *bundled]))
        self._pool: Pool = {}
        builder = ArgumentBuilder(
            problem.ground, problem.atoms, budget, possible=possible, pool=self._pool
        )
        self._conceivable = Dialectic(builder)
        """The arguments that some schedule or other could give."""
        self._stands: dict[Line, int] = {}
        self._told: set[object] = set()

    def _facts(self) -> Iterator[str]:
        problem, number = self._problem, self._number
        ground, last = problem.ground, problem.horizon
        who = {name: n for n, name in enumerate(problem.performers)}
        yield f"time(0..{last})."
        always = (lit for lit in sorted(ground.always) if lit in number)
        yield from (f"known({number[lit]},0..{last})." for lit in always)
        facts = ((lit, time) for lit, time in sorted(ground.facts) if lit in number)
        yield from (f"known({number[lit]},{time})." for lit, time in facts if time <= last)
        relevant = [each for atom in problem.atoms for each in (atom, complement(atom))]
        rules = [rule for literal in relevant for rule in ground.rules.get(literal, ())]
        rules += (DefeasibleRule(lit, ((lit, 1),)) for lit in relevant if lit in ground.persistent)
        for n, rule in enumerate(rules):
            first, final = (0, last) if rule.time is None else (rule.time, min(rule.time, last))
            yield f"applies({n},{first}..{final}). head({n},{number[rule.head]})."
            yield from (f"body({n},{number[literal]},{delay})." for literal, delay in rule.body)
        for n, action in enumerate(self._actions):
            # The later actions come only from bundles, so they cannot be started freely.
            starts = problem.starts(action) if n < len(problem.actions) else range(0)
            yield f"window({n},{starts.start}..{starts.stop - 1}). lasts({n},{action.takes})."
            yield from (f"gives({n},{number[literal]})." for literal in action.gives)
            yield from (f"needs({n},{number[literal]})." for literal in action.needs)
            if action.by in who:
                yield f"by({n},{who[action.by]}). costs({n},{action.costs})."
        for n, goal in enumerate(problem.goals):
            due = problem.due(goal)
            yield f"due({n},{due.start}..{due.stop - 1}). owner({n},{who.get(goal.owner, -1)})."
            yield from (f"wants({n},{number[literal]})." for literal in goal.literals)
        for n, (bundle, steps) in enumerate(self._bundles.items()):
            yield f"agreed({n})." if bundle.agreed else f"bundle({n},{bundle.price})."
            for step in steps:
                yield f"step({n},{self._actions.index(step.action)},{step.start})."

    def proposal(self) -> Schedule | None:
        """The cheapest schedule that has not been ruled out."""
        parts = self._start, self._reached, self._taken
        found = self._program.cheapest(np.concatenate([each.ravel() for each in parts]))
        if found is None:
            return None
        flat = np.split(found, np.cumsum([each.size for each in parts[:-1]]))
        start, reached, taken = map(np.reshape, flat, (each.shape for each in parts))
        return Schedule(
            [ScheduledAction(self._actions[n], time) for time, n in np.argwhere(start.T).tolist()],
            reached.argmax(axis=1).tolist(),
            [bundle for bundle, chosen in zip(self._bundles, taken, strict=True) if chosen],
        )

    def passes(self, schedule: Schedule) -> bool:
        """Whether all that a schedule needs is warranted. If not, constraints now rule it out."""
        ground, needs = self._problem.ground, self._problem.needs(schedule)
        argued = {(literal, time): None for _, literal, time in needs if ground.is_argued(literal)}
        about, facts = (literal for literal, _ in argued), effects(schedule.steps)
        builder = ArgumentBuilder(ground, about, self._budget, effects=facts, pool=self._pool)
        actual = Dialectic(builder)
        failures = [need for need in argued if not actual.warranting(*need)]
        for literal, time in failures:
            if self._is_new((literal, time)):
                options = self._conceivable.builder.arguments(literal, time)
                standing = [self._standing((Defeat(each),)) for each in options]
                self._program.require([-self._needed[self._number[literal], time], *standing])
            for argument in builder.arguments(literal, time):
                self._refute((Defeat(argument),), actual)
        return not failures

    def _is_new(self, key: object) -> bool:
        is_new = key not in self._told
        self._told.add(key)
        return is_new

    def _refute(self, line: Line, actual: Dialectic) -> None:
        """Tell clingo that a line falls to the defeater found here, unless that is defeated too."""
        defeat = actual.refutation(line)
        assert defeat
        longer = (*line, defeat)
        if self._is_new(longer):
            replies = self._conceivable.replies(longer)
            answers = [self._standing((*longer, each)) for each in replies]
            absent = [-each for each in self._presence(defeat.by)]
            self._program.require([-self._standing(line), *absent, *answers])
        for answer in actual.replies(longer):
            self._refute((*longer, answer), actual)

    def _standing(self, line: Line) -> int:
        """The solver's atom that says that a line's last argument exists and is undefeated."""
        if line not in self._stands:
            self._stands[line] = self._program.claim(self._presence(line[-1].by))
        return self._stands[line]

    def _presence(self, argument: Argument) -> list[int]:
        """The solver literals under which an argument exists.

        Its base must be facts, and no fact may settle anything that it concludes.
        """

        def fact(literal: Lit, time: int) -> int:
            return int(self._fact[self._number[literal], time])

        conditions = []
        for origin, end in argument.runs():
            literal, is_fact = origin.literal, not origin.premises
            conditions += [fact(literal, origin.time)] if is_fact else []
            for time in range(origin.time + is_fact, end + 1):
                conditions += -fact(literal, time), -fact(complement(literal), time)
        return conditions
