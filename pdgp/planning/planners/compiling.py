"""Writing requirements on a whole run into a planning task.

Whatever cannot be written is left out. So the task has every plan that meets the requirements, and
a proof that it has none carries over; but each of its plans must still be checked.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from itertools import count
from typing import Any

from msgspec import structs

from pdgp.planning.pddl.actions import Action, Effect, Moment, NumericEffect, substituted
from pdgp.planning.pddl.formulas import (
    TOTAL_TIME,
    Comparison,
    Connective,
    Expression,
    Fluent,
    Formula,
    Literal,
    Modality,
    Number,
    Operation,
    Same,
    Temporal,
    Variable,
    is_total,
    preference_counted,
)
from pdgp.planning.pddl.tasks import Metric, Task, TimedLiteral
from pdgp.planning.planners.joint import JointTask
from pdgp.planning.planners.requirements import ANYTHING, Requirement, SomeStep, is_about_a_state
from pdgp.planning.planners.resources import resources
from pdgp.planning.planners.steering import rewritten
from pdgp.support.atoms import Atom, filled
from pdgp.support.numbers import Quantity, to_time

M = Modality
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_DUALS = {M.ALWAYS: M.SOMETIME, M.SOMETIME: M.ALWAYS, M.AT_END: M.AT_END}
_UNTIMED = {M.WITHIN: M.SOMETIME, M.ALWAYS_WITHIN: M.SOMETIME_AFTER}
_ROUNDING = Fraction(1, 10**6)
"""Planners add up in floating point, which must not decide a sum that is just at its bound."""


class Compiled:
    """With `by_the_clock`, deadlines become timed literals: the better way to find a plan that is
    only just in time. Otherwise they bound sums of durations: the only way to a proof.
    """

    def __init__(
        self,
        joint: JointTask,
        requirements: Iterable[Requirement],
        metric: tuple[int, Metric] | None = None,
        *,
        by_the_clock: bool = False,
    ) -> None:
        self._joint, self._by_the_clock, base = joint, by_the_clock, joint.task
        self._actions = dict(base.domain.actions)
        self._predicates, self._functions = (
            dict(base.domain.predicates),
            dict(base.domain.functions),
        )
        self._initial, self._timed = dict(base.initial), list(base.timed)
        self._goals, self._constraints = list(base.goal.conjuncts()), list[Formula]()
        self._names, self._counters = count(1), dict[Atom, Fluent]()
        self._durative = any(action.durative for action in self._actions.values())
        self._classical = all(each.is_classical for each in joint.beliefs)
        self._deadlines: dict[int, Quantity] = {}
        self._bars: dict[tuple[str, int], str] = {}
        self.has_times = False
        """Whether `by_the_clock` makes any difference."""
        self.is_faithful = not (by_the_clock and joint.durations_differ)
        """False if the planner may refuse a step or a state that the requirements allow."""
        for each in sorted(requirements, key=repr):
            self._require(each)
        self._keep_deadlines()
        self.task = self._task(metric)

    def _task(self, aim: tuple[int, Metric] | None) -> Task:
        base, metric = self._joint.task, None
        if aim and not any(map(preference_counted, aim[1].expression.atoms())):
            metric = Metric(
                aim[1].minimize, self._counted(self._joint.as_in(aim[0], aim[1].expression))
            )
        needs = [*base.domain.requirements, ":adl"]
        needs += [":fluents"] if self._functions.keys() - base.domain.functions.keys() else []
        needs += [":timed-initial-literals"] if self._timed else []
        needs = [
            each for each in dict.fromkeys(needs) if each not in (":preferences", ":constraints")
        ]
        domain = replace(
            base.domain,
            actions=self._actions,
            predicates=self._predicates,
            functions=self._functions,
            requirements=(*needs, ":constraints") if self._constraints else tuple(needs),
        )
        timed, goal = (
            tuple(sorted(self._timed, key=lambda c: c.time)),
            Connective("and", tuple(self._goals)),
        )
        return Task(
            domain, base.objects, self._initial, timed, goal, metric, tuple(self._constraints)
        )

    def _fresh(self, table: dict[str, Any], parameters: tuple[Any, ...] = ()) -> str:
        table[name := f"pdgp-{next(self._names)}"] = parameters
        return name

    def _extend(
        self, name: str, at: Moment, need: Formula | None = None, effect: Effect | None = None
    ) -> None:
        action = self._actions[name]
        conditions, effects = list(action.conditions), list(action.effects)
        conditions[at] += (need,) if need else ()
        effects[at] += (effect,) if effect else ()
        self._actions[name] = structs.replace(
            action, conditions=tuple(conditions), effects=tuple(effects)
        )

    def _require(self, requirement: Requirement) -> None:
        number, written, wanted = requirement
        if not wanted and _may_be_undefined(written, self._joint.beliefs[number]):
            self.is_faithful = False  # It then counts as not holding, but a planner would stop.
        rule = self._joint.as_in(number, written)
        if isinstance(rule, SomeStep):
            self._require_of_steps(rule, wanted)
        elif isinstance(rule, Temporal):
            self._require_of_trajectory(rule, wanted)
        elif (limit := time_limit(requirement, self._joint.beliefs[number])) is not None:
            self._deadlines[number] = min(limit, self._deadlines.get(number, limit))
        elif not any(map(preference_counted, rule.atoms())) and (
            self._classical or TOTAL_TIME not in rule.atoms()
        ):
            self._goals.append(self._counted(rule if wanted else _negated(rule)))

    def _counted(self, item: Any) -> Any:
        """With a fluent in place of each count of steps. In a classical task, time is one."""

        def counter(part: Any) -> Any:
            if not (isinstance(part, Fluent) and is_total(part.atom)):
                return part
            if part.atom == TOTAL_TIME and not self._classical:
                return part
            if part.atom not in self._counters:
                fluent = self._counters[part.atom] = Fluent((self._fresh(self._functions),))
                self._initial[fluent.atom], more = (
                    0,
                    NumericEffect("increase", fluent.atom, Number(1)),
                )
                patterns = (
                    [(name,) for name in self._actions]
                    if part.atom == TOTAL_TIME
                    else [part.atom[2:]]
                )
                for pattern in (each for each in patterns if each[0] in self._actions):
                    guards = _guards(SomeStep(pattern), self._actions[pattern[0]])
                    self._extend(
                        pattern[0], Moment.START, effect=Effect(more, _at(Moment.START, guards))
                    )
            return self._counters[part.atom]

        return rewritten(item, counter)

    def _require_of_steps(self, rule: SomeStep, wanted: bool) -> None:
        name, plain = rule.pattern[0], is_about_a_state(rule.condition)
        if wanted:
            done = Literal((self._fresh(self._predicates),))
            self._goals.append(done)
            if name in self._actions:
                known = plain and rule.moment is Moment.START
                guards = _guards(rule if known else SomeStep(rule.pattern), self._actions[name])
                self._extend(name, Moment.START, effect=Effect(done, _at(Moment.START, guards)))
        elif name in self._actions and rule == SomeStep(rule.pattern) and _names_objects(rule):
            self._bar(name, rule.pattern[1:])
        elif plain and name in self._actions:
            if guards := _guards(rule, self._actions[name]):
                both = guards[0] if len(guards) == 1 else Connective("and", guards)
                self._extend(name, rule.moment, _negated(both))
            else:
                del self._actions[name]

    def _bar(self, name: str, things: tuple[str, ...]) -> None:
        """Bar steps by a static fact. With inequalities, a planner's normal form would explode."""
        if (name, len(things)) not in self._bars:
            parameters = self._actions[name].parameters[: len(things)]
            barred = self._bars[name, len(things)] = self._fresh(self._predicates, parameters)
            self._extend(name, Moment.START, Literal((barred, *dict(parameters)), False))
        self._initial[self._bars[name, len(things)], *things] = True

    def _require_of_trajectory(self, rule: Temporal, wanted: bool) -> None:
        if not all(map(is_about_a_state, rule.parts)) or not (wanted or rule.word in _DUALS):
            return
        if not wanted:
            rule = Temporal(_DUALS[rule.word], (_negated(rule.parts[0]),))
        if rule.times:
            self.has_times = True
            if not self._by_the_clock and rule.word not in _UNTIMED:
                return
            rule = rule if self._by_the_clock else Temporal(_UNTIMED[rule.word], rule.parts)
        condition = rule.parts[0]
        if rule.word is M.AT_END:
            self._goals.append(condition)
        elif self._durative or self._timed or rule.word not in (M.ALWAYS, M.SOMETIME):
            self._constraints.append(rule)
        # In a classical task each state is met by the next step or by the goal. So these two need
        # no constraint, which most classical planners would not read.
        elif rule.word is M.ALWAYS:
            self._goals.append(condition)
            for name in self._actions:
                self._extend(name, Moment.START, _apart(condition))
        else:
            seen = Literal((self._fresh(self._predicates),))
            self._goals.append(Connective("or", (seen, condition)))
            for name in self._actions:
                self._extend(
                    name, Moment.START, effect=Effect(seen, _at(Moment.START, (_apart(condition),)))
                )

    def _keep_deadlines(self) -> None:
        if not self._deadlines:
            return
        soonest = min(self._deadlines.values())
        if self._classical:
            taken = self._counted(Fluent(TOTAL_TIME))
            for name in self._actions:
                self._extend(name, Moment.START, Comparison("<=", taken, Number(soonest - 1)))
            return
        self.has_times = True
        if self._by_the_clock:
            early = Literal((self._fresh(self._predicates),))
            self._initial[early.atom] = True
            self._timed.append(TimedLiteral(to_time(max(soonest, 0)), Literal(early.atom, False)))
            for name, action in self._actions.items():
                self._extend(name, Moment.END if action.durative else Moment.START, early)
            return
        deadlines = self._deadlines if self._joint.durations_differ else {0: soonest}
        found = resources(self._joint.task)
        for number, limit in deadlines.items():
            for name in self._actions:
                if least := self._least_duration(name, number):
                    self._extend(name, Moment.START, Comparison("<=", least, Number(limit)))
            for resource in found:
                parameters = resource.parameters(self._joint.task)
                busy = self._fresh(self._functions, parameters)
                for key in self._joint.task.bindings(parameters, {}):
                    self._initial[busy, *(key[name] for name, _ in parameters)] = 0
                for name, terms in resource.holders.items():
                    if name in self._actions and (least := self._least_duration(name, number)):
                        total = Operation("+", (Fluent((busy, *terms)), least))
                        more = Effect(NumericEffect("increase", (busy, *terms), least))
                        self._extend(
                            name, Moment.START, Comparison("<=", total, Number(limit)), more
                        )

    def _least_duration(self, name: str, number: int) -> Expression | None:
        bounds = self._joint.versions[name][number].duration
        return next(
            (b.right for at, b in bounds if at is Moment.START and b.symbol[0] != "<"), None
        )


def time_limit(requirement: Requirement, task: Task) -> Quantity | None:
    """The longest makespan that a requirement allows, if it is a fixed bound on that."""
    bound = requirement.rule if requirement.wanted else _negated(requirement.rule)
    if not isinstance(bound, Comparison):
        return None
    bound = bound.mirrored() if bound.right == Fluent(TOTAL_TIME) else bound
    fixed = all(task.is_static(atom[0]) and not is_total(atom) for atom in bound.right.atoms())
    limit = bound.right.value(task.initial.get) if fixed else None
    if bound.left != Fluent(TOTAL_TIME) or bound.symbol[0] != "<" or limit is None:
        return None
    return limit + (-_ROUNDING if bound.symbol == "<" else _ROUNDING)


def _names_objects(rule: SomeStep) -> bool:
    return len(rule.pattern) > 1 and not any(term[0] == "?" for term in rule.pattern)


def _negated(rule: Formula) -> Formula:
    if isinstance(rule, Literal):
        return Literal(rule.atom, not rule.positive)
    if isinstance(rule, Comparison) and rule.symbol in _OPPOSITES:
        return Comparison(_OPPOSITES[rule.symbol], rule.left, rule.right)
    return (
        rule.parts[0]
        if isinstance(rule, Connective) and rule.word == "not"
        else Connective("not", (rule,))
    )


def _at(moment: Moment, guards: Iterable[Formula]) -> tuple[tuple[Moment, Formula], ...]:
    return tuple((moment, guard) for guard in guards)


def _apart(rule: Formula, names: dict[str, str] = {}) -> Formula:
    """A rule to go inside an action: with these variables replaced, and its own kept distinct."""
    own = {
        word: f"{word}-pdgp"
        for word in str(rule).replace(")", " ").replace("(", " ").split()
        if word[0] == "?"
    }
    return substituted(rule, own | names)


def _guards(rule: SomeStep, action: Action) -> tuple[Formula, ...]:
    """What must hold of an action's parameters and the state for a step of it to fit a rule."""
    names: dict[str, str] = {}
    tests: list[Formula] = []
    for term, (parameter, _) in zip(rule.pattern[1:], action.parameters, strict=False):
        if (same := names.setdefault(term, parameter) if term[0] == "?" else term) != parameter:
            tests.append(Same(parameter, same))
    return (*tests, _apart(rule.condition, names)) if rule.condition != ANYTHING else tuple(tests)


def _may_be_undefined(rule: Formula, task: Task) -> bool:
    """Whether a rule may be tested where one of its fluents has no value."""
    variables: tuple[Variable, ...] = ()
    needs = None
    if isinstance(rule, SomeStep):
        if (action := task.domain.actions.get(rule.pattern[0])) is None:
            return False
        variables, needs = action.parameters, Connective("and", action.conditions[Moment.START])
        rule = Connective("and", _guards(rule, action))
    for fluent in (atom for atom in rule.atoms() if atom[0] in task.domain.functions):
        used = tuple(each for each in variables if each[0] in fluent)
        static = [
            c
            for c in (needs.conjuncts() if needs else ())
            if isinstance(c, Literal) and task.is_static(c.atom[0])
        ]
        for case in task.bindings(used, {}):
            known = (Literal(filled(c.atom, case), c.positive) for c in static)
            possible = all(c.holds(task.initial.get) for c in known if "?" not in "".join(c.atom))
            if possible and filled(fluent, case) not in task.initial:
                return True
    return False
