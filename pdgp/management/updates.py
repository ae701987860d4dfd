"""What an observation does to a plan, and the least repair that answers it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from time import monotonic
from typing import NamedTuple

from pdgp.evaluation.verdicts import Evaluation
from pdgp.management.observations import Observation
from pdgp.management.plans import ManagedPlan, step_origins
from pdgp.management.repairing import UpdateOutcome, repaired
from pdgp.management.structure import premise_of
from pdgp.planning.pddl.plans import Plan, Step
from pdgp.planning.planners.interface import Planner
from pdgp.planning.repair.repairs import Level
from pdgp.support.deadlines import bounded, grace, time_allowed
from pdgp.support.display import Displayable
from pdgp.support.errors import TimeLimitError


class Affected(NamedTuple):
    """A step, or with no number the goal, and the supports that it has lost."""

    number: int | None
    supports: tuple[str, ...]
    fails: bool
    agents: tuple[str, ...]


@dataclass(frozen=True)
class Repair:
    """The change that keeps a plan working after an observation."""

    level: Level
    plan: Plan
    kept: Sequence[Step]
    """The steps that remain, with their new times. A step that has only been moved is kept."""
    added: Sequence[Step]
    removed: Sequence[Step]
    evaluation: Evaluation
    """Every agent's verdict on it."""
    dropped: Sequence[str] = ()
    """The benefits that were declared of the old steps, and that the new ones do not inherit."""


@dataclass(frozen=True, repr=False)
class Update(Displayable):
    """What an observation did to a plan."""

    before: ManagedPlan
    after: ManagedPlan
    holds: bool
    """Whether, with the steps as they were, no objection stands."""
    outcome: UpdateOutcome
    affected: Sequence[Affected] = ()
    objections: Sequence[str] = ()
    repair: Repair | None = None
    conflict: Sequence[str] = ()
    """If the goal can be reached but the plan cannot be repaired, the rules that stop it."""

    @cached_property
    def changed_minds(self) -> list[str]:
        """The agents whose verdict has changed, on a plan that holds or has been repaired."""
        if not (self.holds or self.repair) or self.after.grounds is self.before.grounds:
            return []
        name, was = self.after.candidate.name, self.before.evaluation.audiences
        return [
            agent
            for agent, opinion in self.after.evaluation.audiences.items()
            if opinion.plans[name].verdict != was[agent].plans[name].verdict
        ]

    @property
    def agents(self) -> list[str]:
        return list(dict.fromkeys(agent for each in self.affected for agent in each.agents))


def update(
    managed: ManagedPlan,
    observation: Observation | str,
    *,
    planner: Planner | str | None = None,
    timeout: float = 60,
) -> Update:
    """Take in an observation, and repair the plan if it needs it. `after` is ready for the next.

    If `timeout` passes in the search for a repair, the outcome says so. If it passes before it is
    known whether the plan holds, `TimeLimitError` is raised.

    >>> from pdgp import manage, read_scenario
    >>> plan = manage(read_scenario("example:ngo"), "PL_B")
    >>> update(plan, "(not (route z7 z10))").holds
    True
    """
    observation = Observation((observation,)) if isinstance(observation, str) else observation
    timeout = bounded(timeout)
    with time_allowed(timeout + grace(timeout)):
        return _updated(managed, observation, planner, monotonic() + timeout)


def _updated(
    managed: ManagedPlan, observation: Observation, planner: Planner | str | None, deadline: float
) -> Update:
    informed = managed.informed(observation)
    if managed.ignores(observation) and managed.grounds.holds:
        unaffected = informed.scenario, informed.candidate, managed.grounds
        return Update(managed, replace(informed, unaffected=unaffected), True, UpdateOutcome.HOLDS)
    affected, grounds = list(_affected(managed, informed, observation)), informed.grounds
    if grounds.holds:
        defended = not _defences(informed) <= _defences(managed)
        level = Level.DEFENCE if defended else Level.SUPPORT if affected else None
        repair = _repair(level, managed, informed) if level else None
        return Update(managed, informed, True, UpdateOutcome.HOLDS, affected, (), repair)
    objections = list(dict.fromkeys(each.point.message for each in grounds.unanswered))
    try:
        outcome, after, level, conflict = repaired(informed, planner, deadline)
        repair = _repair(level, managed, after) if level else None
    except TimeLimitError:
        return Update(managed, informed, False, UpdateOutcome.TIMEOUT, affected, objections)
    return Update(managed, after, False, outcome, affected, objections, repair, conflict)


def _defences(managed: ManagedPlan) -> set[object]:
    return {(each.by, each.answers) for each in managed.grounds.objections}


def _affected(old: ManagedPlan, new: ManagedPlan, observation: Observation) -> Iterator[Affected]:
    was, run = old.grounds.run, new.grounds.run
    functions = run.task.domain.functions
    atoms = {fact.atom for fact in old.facts(observation) if fact.atom[0] not in functions}
    # The first four fields identify a support apart from its source.
    sources = {s[:4]: s.provider for s in run.supports() if s.atom in atoms}
    lost: dict[int | None, dict[str, None]] = {}
    for support in (each for each in was.supports() if each.atom in atoms):
        source, now_from = support.provider, sources.get(support[:4])
        if support[:4] not in sources or now_from not in (source, None):
            lost.setdefault(support.step, {})[premise_of(was, support).fact] = None
    failing: dict[int | None, dict[str, None]] = {}
    for fault in run.faults:
        failing.setdefault(fault.step, {})[fault.condition] = None
    for finding in new.grounds.unanswered:
        if finding.point.steps:
            failing.setdefault(finding.point.steps[0], {})
    for step in sorted(lost | failing, key=lambda step: len(old.parts) if step is None else step):
        performer = None if step is None else old.scenario.performer(run.plan.steps[step])
        everyone = tuple(old.scenario.agents)
        agents = (performer,) if performer in everyone else everyone
        number = None if step is None else step + 1
        yield Affected(number, tuple(lost.get(step) or failing[step]), step in failing, agents)


def _repair(level: Level, old: ManagedPlan, new: ManagedPlan) -> Repair:
    origins = step_origins(old.plan, new.plan)
    pairs, survivors = list(zip(new.plan.steps, origins, strict=True)), set(origins)
    kept = [step for step, origin in pairs if origin is not None]
    added = [step for step, origin in pairs if origin is None]
    removed = [step for index, step in enumerate(old.plan.steps) if index not in survivors]
    claimed = new.grounds.debate.proposals[new.candidate.name].promotes
    dropped = [value for value in old.candidate.promotes if value not in claimed]
    return Repair(level, new.plan, kept, added, removed, new.evaluation, dropped)
