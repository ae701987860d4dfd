"""Looking for a plan that meets some demands, in every agent's settled beliefs.

The demands are split into ways of meeting them, and each way becomes a planning task. One hard task
must not starve the rest, so all get a short turn first, and those still open then get longer ones.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import chain, count, islice
from time import monotonic

from pdgp.critique.group import Group
from pdgp.evaluation.acceptance import Judge
from pdgp.evaluation.debate import critique
from pdgp.planning.pddl.formulas import TOTAL_TIME, Fluent
from pdgp.planning.pddl.plans import Plan, Step
from pdgp.planning.pddl.tasks import Metric, Task
from pdgp.planning.planners.asking import other_plans, planner_for
from pdgp.planning.planners.compiling import Compiled, time_limit
from pdgp.planning.planners.interface import Planner, PlannerGaveUpError
from pdgp.planning.planners.joint import JointTask
from pdgp.planning.planners.requirements import Way, ways_to_meet
from pdgp.planning.repair.splicing import continuation, trimmed
from pdgp.planning.validation.durations import scheduled
from pdgp.planning.validation.faults import FaultKind
from pdgp.planning.validation.rescheduling import without_gaps
from pdgp.proposing.demands import Demand, ExaminedPlan, patterns, requirements
from pdgp.scenario.model import Candidate
from pdgp.support.errors import InputError, TimeLimitError
from pdgp.support.numbers import Time

_FIRST_TURN, _GROWTH = 0.5, 3
_MOST_RETRIES = 24
Aim = tuple[int, Metric]
"""What to make least or greatest, after the number of the beliefs in which it is measured."""
_QUICKEST = 0, Metric(True, Fluent(TOTAL_TIME))


class Failure(Enum):
    PROVED = auto()
    GAVE_UP = auto()
    TIMEOUT = auto()


class PlanSearch:
    """It keeps every plan that it has examined in `options`, and every proof.

    Given steps that are `done`, it looks only for plans that go on from them, from the time `now`.
    """

    def __init__(
        self,
        group: Group,
        planner: Planner | str | None,
        seconds: float,
        *,
        like: Candidate = Candidate("new"),
        done: Sequence[Step] = (),
        now: Time = Time(0),
        progress: Callable[[int], object] = lambda examined: None,
    ) -> None:
        tasks = {name: agent.beliefs for name, agent in group.settled.items() if agent.beliefs}
        if not tasks:
            raise InputError(
                "the scenario has no PDDL to plan from", "give it a domain and a problem"
            )
        self.group, self.deadline = group, monotonic() + seconds
        self.beliefs = list(dict.fromkeys(tasks.values()))
        self.numbers = {name: self.beliefs.index(task) for name, task in tasks.items()}
        self.options: list[ExaminedPlan] = []
        self._planner = planner
        self._like, self._done, self._now, self._progress = like, done, now, progress
        self._joint = JointTask(self.beliefs)
        self._proves = self._joint.is_faithful and all(step.end <= now for step in done)
        self._examined: dict[Plan, ExaminedPlan] = {}
        self._refuted: list[Way] = []
        self._judges = [Judge(group.scenario.audience(name)) for name in group.scenario.agents]
        self._names = (
            f"{like.name}-{n}" for n in count(1) if f"{like.name}-{n}" not in group.scenario.plans
        )

    def examine(self, candidate: Candidate) -> ExaminedPlan:
        """Have every agent put its questions to a plan."""
        assert candidate.plan
        (case,) = critique(self.group, [candidate], suggestions=False).cases.values()
        runs = [self.group.appraise(task, candidate.plan).run for task in self.beliefs]
        self.options.append(ExaminedPlan(candidate, case, runs))
        self._progress(len(self.options))
        return self.options[-1]

    def is_accepted(self, option: ExaminedPlan) -> bool:
        return self.acceptances(option) == len(self._judges)

    def acceptances(self, option: ExaminedPlan) -> int:
        """How many agents accept a plan."""
        return sum(bool(judge(option.case).accepted) for judge in self._judges)

    def aim(self) -> Aim | None:
        """With nothing else to go by, the problem's own metric."""
        metric = self.beliefs[0].metric
        return (0, metric) if metric else None

    def find(
        self,
        demands: Collection[Demand],
        seconds: float,
        aim: Aim | None = None,
        *,
        sound: bool = True,
        accepted: bool = False,
        besides: Collection[Plan] = (),
    ) -> ExaminedPlan | Failure:
        """A plan that meets the demands. Unless it must be `sound`, it need only work.

        A plan can meet every demand and yet not be `accepted`, for a harm that is only declared.
        It must not have the same steps as one of those in `besides`.
        """
        old = {plan.calls for plan in besides}

        def fits(option: ExaminedPlan) -> bool:
            works = all(f.question is FaultKind.CONSTRAINT for r in option.runs for f in r.faults)
            stands = option.case.sound if sound else works
            met = stands and all(each.is_met(option) for each in demands)
            met = met and not (old and option.runs[0].plan.calls in old)
            return met and (not accepted or self.is_accepted(option))

        if known := next(filter(fits, self.options), None):
            return known
        scenario, deadline = self.group.scenario, min(self.deadline, monotonic() + seconds)
        needs = (requirements(scenario, p, demands, len(self.beliefs)) for p in patterns(demands))
        ways = list(
            dict.fromkeys(way for each in needs for way in ways_to_meet(each, self.beliefs))
        )
        failure, turn = Failure.PROVED, _FIRST_TURN
        while ways:
            still_open = []
            for way in ways:
                if (left := deadline - monotonic()) <= 0:
                    return Failure.TIMEOUT
                result = self._attempt(way, aim, min(turn, left), fits)
                if isinstance(result, ExaminedPlan):
                    return result
                if result is Failure.TIMEOUT:
                    still_open.append(way)
                elif result is Failure.GAVE_UP:
                    failure = result
            if still_open and turn >= seconds:
                return Failure.TIMEOUT
            ways, turn = still_open, turn * _GROWTH
        return failure

    def _attempt(
        self, way: Way, aim: Aim | None, seconds: float, fits: Callable[[ExaminedPlan], bool]
    ) -> ExaminedPlan | Failure:
        if any(refuted <= way for refuted in self._refuted):
            return Failure.PROVED
        failure, deadline = Failure.GAVE_UP, min(self.deadline, monotonic() + 3 * seconds)
        misses = []
        for compiled in self._formulations(way, aim):
            rest = continuation(compiled.task, self._done, self._now) if self._now else None
            task, start = (rest.task, rest.start) if rest else (compiled.task, Time(0))
            planner = planner_for(self._planner, polish=seconds / 5 if task.metric else 0)
            try:
                plan = planner(task, max(min(seconds, deadline - monotonic()), 0.01))
            except TimeLimitError:
                failure = Failure.TIMEOUT
                continue
            except PlannerGaveUpError:
                continue
            except InputError:
                if not way:  # A planner may well lack a feature that steering has brought in.
                    raise
                continue
            if plan is not None:
                if found := next(filter(fits, self._options_from(task, plan, start)), None):
                    return found
                misses.append((task, plan, start))
            elif self._proves and compiled.is_faithful:
                self._refuted.append(way)
                return Failure.PROVED
        # Some requirement could not be written, or a question has found more. Other plans may do.
        for task, plan, start in misses[-1:] if failure is Failure.GAVE_UP else ():
            quick = planner_for(self._planner, polish=0)
            others = other_plans(task, plan, quick, deadline - monotonic(), seconds)
            for other in filter(None, islice(others, _MOST_RETRIES)):
                if found := next(filter(fits, self._options_from(task, other, start)), None):
                    return found
            failure = Failure.TIMEOUT if monotonic() >= deadline else failure
        return failure

    def _formulations(self, way: Way, aim: Aim | None) -> Iterator[Compiled]:
        """The tasks that stand for one way, as no single one suits a planner on every problem.

        A bound on time gives the proofs, but can blind a planner's heuristic. So a task that only
        asks for a quick plan is tried too.
        """
        yield (summed := Compiled(self._joint, way, aim))
        limits = {r for r in way if time_limit(r, self.beliefs[r.beliefs]) is not None}
        if limits:
            quickest = None if self.beliefs[0].is_classical else _QUICKEST
            yield Compiled(self._joint, way - limits, quickest)
        if summed.has_times:
            yield Compiled(self._joint, way, aim, by_the_clock=True)

    def _options_from(self, task: Task, plan: Plan, start: Time) -> Iterator[ExaminedPlan]:
        """A planner's plan without its idle steps, in each way that it could be written down."""
        lean = without_gaps(
            task, trimmed(task, plan, min(self.deadline, monotonic() + _FIRST_TURN))
        )
        for each in dict.fromkeys([lean, plan]):
            steps = [Step(step.call, step.start + start, step.duration) for step in each.steps]
            whole = sorted(chain(self._done, steps), key=lambda step: step.start)
            yield from map(self._option, self._spellings(whole))

    def _spellings(self, steps: list[Step]) -> Iterator[Plan]:
        first = self.beliefs[0]
        in_turn = Plan(tuple(Step(s.call, Time(n)) for n, s in enumerate(steps, 1)), timed=False)
        if all(each.is_classical for each in self.beliefs):
            yield in_turn
        elif not self._joint.durations_differ:
            timed = scheduled(first, Plan(tuple(steps)))
            yield without_gaps(first, timed, self._now) if self._now else timed
        else:
            # No stated duration would be right for all. Steps may follow one another, or start at
            # times that leave room for the agent who thinks them slowest.
            if not self._now:
                yield in_turn
            bare = Plan(tuple(Step(step.call, step.start) for step in steps))
            lengths = zip(*(scheduled(task, bare).steps for task in self.beliefs), strict=True)
            slowest = [max(its, key=lambda step: step.end) for its in lengths]
            yield Plan(tuple(Step(s.call, s.start) for s in _stretched(steps, slowest, self._now)))

    def _option(self, plan: Plan) -> ExaminedPlan:
        if plan not in self._examined:
            candidate = replace(self._like, name=next(self._names), plan=plan)
            # What is declared against a listed plan holds for the same steps under a new name.
            for each in self.group.scenario.plans.values():
                if each.plan and each.plan.calls == plan.calls and not self._like.origin:
                    twin = each.with_steps(plan)
                    candidate = replace(
                        twin, name=candidate.name, by=candidate.by, label="", origin=each.name
                    )
            self._examined[plan] = self.examine(candidate)
        return self._examined[plan]


def _stretched(steps: Sequence[Step], longer: Sequence[Step], now: Time) -> list[Step]:
    """The `longer` steps, each put off until after all those that it followed before."""
    placed: list[Step] = []
    for step, slow in zip(steps, longer, strict=True):
        ends = (new.end for old, new in zip(steps, placed, strict=False) if old.end <= step.start)
        start = step.start if step.start < now else max([step.start, *ends])
        placed.append(Step(step.call, start, slow.duration))
    return placed
