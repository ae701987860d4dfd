"""How a plan fares in one set of beliefs: its run, the values it affects, the norms it breaks."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct

from pdgp.planning.pddl.actions import Moment
from pdgp.planning.pddl.formulas import (
    TOTAL_TIME,
    Formula,
    Literal,
    Modality,
    Temporal,
    is_total,
    preference_counted,
)
from pdgp.planning.pddl.plans import Plan
from pdgp.planning.pddl.tasks import Task, show_value
from pdgp.planning.validation.checker import check_plan
from pdgp.planning.validation.durations import scheduled
from pdgp.planning.validation.runs import Run
from pdgp.scenario.model import Agent, Candidate, Effects, Scenario, ValueRule
from pdgp.support.atoms import Atom, match
from pdgp.support.numbers import Time, show
from pdgp.support.wording import listed

_T = TypeVar("_T")
_Bound = dict[tuple[Atom, Formula], dict[Atom, Formula | None]]
"""A step rule as it applies to each step. Plans in one task mostly use the same steps."""


class RuleResult(NamedTuple):
    """Whether a value rule or a norm holds, of the whole run or (with `step`) of one step."""

    written: Formula
    bound: Formula
    holds: bool
    step: int | None = None


class _Hashed(Struct, frozen=True, cache_hash=True):
    """A large key whose hash is computed only once."""

    parts: Hashable


class Appraisal:
    """What follows from running `plan` in `task`, worked out on demand."""

    def __init__(
        self, scenario: Scenario, task: Task, plan: Plan, bound: _Bound | None = None
    ) -> None:
        self._scenario = scenario
        self._bound = {} if bound is None else bound
        self.written = plan
        # A step with no stated duration takes as long as these beliefs say.
        self.run: Run = check_plan(task, scheduled(task, plan))
        self._results: dict[tuple[str, str], list[RuleResult]] = {}

    @cached_property
    def footprint(self) -> Hashable:
        """Everything in the beliefs that the run, the value rules and the norms read.

        Two sets of beliefs with the same footprint also agree on any rescheduling of the plan.
        """
        run = self.run
        actions = {id(action): action for action in run.actions if action}.values()
        rules = (result.bound for result in self.value_results())
        norms = (norm.bind({}, run.task) for norm in self._scenario.norms.values())
        soft = (each.body for each, _ in run.preferences())
        formulas = (*run.task.goals, *run.task.hard_constraints, *soft, *rules, *norms)
        atoms = {atom for formula in formulas for atom in formula.atoms()}
        atoms.update(atom for action in actions for at in Moment for atom in action.inputs(at))
        atoms.update(atom for atom in run.history.writes if atom[0] in run.task.domain.functions)
        initial = frozenset((atom, run.task.initial.get(atom)) for atom in atoms)
        return _Hashed((run.plan, tuple(actions), formulas, initial, run.task.timed))

    def trials(self, value: str, side: str) -> list[RuleResult]:
        """The results of a value's `promoted` or `demoted` rules, whether or not they hold."""
        if (value, side) not in self._results:
            rules = self._scenario.values.get(value, ())
            self._results[value, side] = [
                trial for rule in rules for trial in self._apply(rule, side)
            ]
        return self._results[value, side]

    def value_results(self) -> list[RuleResult]:
        """The results of all the rules of all the values."""
        values, sides = self._scenario.values, ("promoted", "demoted")
        return [each for value in values for side in sides for each in self.trials(value, side)]

    def _apply(self, rule: ValueRule, side: str) -> Iterator[RuleResult]:
        if (formula := getattr(rule, side)) is None:
            return
        if not rule.step:
            yield self._at_end(formula)
            return
        bindings = self._bound.setdefault((rule.step, formula), {})
        for index, step in enumerate(self.run.plan.steps):
            if step.call not in bindings:
                binding = match(rule.step, step.call)
                bound = None if binding is None else formula.bind(binding, self.run.task)
                bindings[step.call] = bound
            if bound := bindings[step.call]:
                holds = self.run.satisfies(bound, self.run.starts[index].tick)
                yield RuleResult(formula, bound, holds, index)

    def _at_end(self, formula: Formula) -> RuleResult:
        bound = formula.bind({}, self.run.task)
        return RuleResult(formula, bound, self.run.satisfies(bound))

    def inputs(self, results: Iterable[RuleResult]) -> set[Atom]:
        """The facts and fluents that these rules read, with `TOTAL_TIME` but no other total."""
        return self.run.inputs(atom for result in results for atom in result.bound.atoms())

    def hits(self, value: str, side: str) -> list[RuleResult]:
        """The results of a value's `promoted` or `demoted` rules that hold."""
        return [trial for trial in self.trials(value, side) if trial.holds]

    @cached_property
    def demoted(self) -> tuple[str, ...]:
        return tuple(value for value in self._scenario.values if self.hits(value, "demoted"))

    @cached_property
    def promoted(self) -> tuple[str, ...]:
        """The values that some rule promotes and none demotes."""
        rest = (value for value in self._scenario.values if value not in self.demoted)
        return tuple(value for value in rest if self.hits(value, "promoted"))

    @cached_property
    def norms(self) -> dict[str, RuleResult]:
        return {name: self._at_end(norm) for name, norm in self._scenario.norms.items()}

    @cached_property
    def broken_norms(self) -> dict[str, RuleResult]:
        return {name: trial for name, trial in self.norms.items() if not trial.holds}

    def reason(self, trial: RuleResult) -> str:
        """Why a rule holds or fails, in words."""
        tick = None if trial.step is None else self.run.starts[trial.step].tick
        why = listed(dict.fromkeys(self._causes(trial.bound, tick)), most=3)
        if trial.step is None:
            return why or f"{trial.written} is {'true' if trial.holds else 'false'}"
        step = self.run.words.step(trial.step).removesuffix(",")
        return f"it has {step}, when {why}" if why else f"it has {step}"

    def _causes(self, rule: Formula, tick: int | None) -> Iterator[str]:
        run = self.run
        for part in run.trajectory.deciding(rule, tick or run.over):
            if not isinstance(part, Temporal):
                yield from self._facts_behind(part, tick)
                continue
            ruled = run.trajectory.ruling(part)
            if part.word not in (Modality.ALWAYS, Modality.SOMETIME, Modality.AT_END):
                yield run.words.ruling(part, ruled)
            elif ruled.tick is None:
                yield f"{part.parts[0]} {'always' if ruled.truth else 'never'} holds"
            else:
                yield from self._causes(part.parts[0], ruled.tick + 1)

    def _facts_behind(self, condition: Formula, tick: int | None) -> Iterator[str]:
        run, state = self.run, self.run.state(tick)
        atoms = list(condition.grounds(state))
        for atom in [each for each in atoms if not is_total(each) or state(each)] or atoms:
            value = state(atom)
            if atom == TOTAL_TIME:
                yield f"it takes {show(run.makespan)}"
            elif name := preference_counted(atom):
                times = f" {show(value)} times" if value and value > 1 else ""
                yield f"it {'violates' if value else 'meets'} the preference {name}{times}"
            elif is_total(atom):
                count, noun = show(value) if value else "no", "step" if value == 1 else "steps"
                yield f"it has {count} ({' '.join(atom[2:])}) {noun}"
            elif atom[0] in run.task.domain.functions:
                yield show_value(atom, value, run.task.domain)
            else:
                yield f"{Literal(atom)} is {'false' if value is None else 'true'}"


def effects_of(scenario: Scenario, expected: Effects, appraisal: Appraisal | None) -> Effects:
    """What a plan does in one agent's beliefs. A rule overrides a benefit that is only declared."""
    promoted, demoted = (appraisal.promoted, appraisal.demoted) if appraisal else ((), ())
    demotes = [v for v in scenario.values if v in expected.demotes or v in demoted]
    promotes = []
    for value, rules in scenario.values.items():
        by_rule = appraisal and any(rule.promoted for rule in rules)
        if value not in demotes and value in (promoted if by_rule else expected.promotes):
            promotes.append(value)
    return Effects(tuple(promotes), tuple(demotes), expected.amounts)


class Alternative(NamedTuple):
    """A plan that works on a critic's beliefs, appraised if it has steps."""

    candidate: Candidate
    appraisal: Appraisal | None
    promoted: set[str]
    refuted: bool = False
    """Whether it works only on beliefs that the evidence has overturned."""


def _merit(plan: Alternative) -> tuple[bool, int, Time]:
    """A sort key: unrefuted plans first, then those that promote most, then the quickest."""
    takes = plan.appraisal.run.makespan if plan.appraisal else Time(0)
    return plan.refuted, -len(plan.promoted), takes


class Appraiser:
    """A cache of appraisals, so that each plan is run once in each set of beliefs."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self._done: dict[tuple[Task, int], Appraisal] = {}
        self._bound: dict[Task, _Bound] = {}
        self._memo: dict[Hashable, Any] = {}
        self._alternatives: dict[tuple[Agent, bool], list[Alternative]] = {}

    def __call__(self, task: Task, plan: Plan) -> Appraisal:
        key = task, id(plan)  # The appraisal keeps the plan alive, so its id stays its own.
        if key not in self._done:
            self._done[key] = Appraisal(self.scenario, task, plan, self._bound.setdefault(task, {}))
        return self._done[key]

    def alternatives(self, agent: Agent, *, ranked: bool) -> list[Alternative]:
        """The plans that an agent could offer, in the scenario's order unless `ranked` by merit."""
        if (agent, ranked) not in self._alternatives:
            own = self._valid_plans(agent)
            self._alternatives[agent, ranked] = sorted(own, key=_merit) if ranked else list(own)
        return self._alternatives[agent, ranked]

    def _valid_plans(self, agent: Agent) -> Iterator[Alternative]:
        """The agent's plans that are valid on its present beliefs, or else on its original ones."""
        first = self.scenario.agents[agent.name].beliefs
        for own in (each for each in self.scenario.plans.values() if each.by in (agent.name, "")):
            appraisal = self(agent.beliefs, own.plan) if agent.beliefs and own.plan else None
            if refuted := bool(appraisal and not appraisal.run.valid):
                appraisal = self(first, own.plan) if first and own.plan else appraisal
            if appraisal is None or appraisal.run.valid:
                expected = agent.expects.get(own.name, own.effects)
                promotes = effects_of(self.scenario, expected, appraisal).promotes
                yield Alternative(own, appraisal, set(promotes), refuted)

    def shared(self, appraisal: Appraisal, key: Hashable, work: Callable[[], _T]) -> _T:
        """The result of `work`, done once for all appraisals with the same footprint."""
        if (key := (appraisal.footprint, key)) not in self._memo:
            self._memo[key] = work()
        result: _T = self._memo[key]
        return result
