"""The search for a repair: a change to a plan after which no objection to it stands.

The least change is tried first. If some agent rejects the result, a plan that all accept is looked
for. If the proposer knows no way at all, the agents build one together.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from importlib.util import find_spec
from time import monotonic
from typing import NamedTuple

from pdgp.critique.findings import Standing
from pdgp.management.building import built_on
from pdgp.management.failures import without_failed_steps
from pdgp.management.observations import SharedBelief, commitments
from pdgp.management.plans import ManagedPlan
from pdgp.management.steering import Steering
from pdgp.planning.pddl.plans import Plan
from pdgp.planning.planners.asking import planner_for
from pdgp.planning.planners.interface import Planner, PlannerGaveUpError
from pdgp.planning.planners.lookahead import short_planner
from pdgp.planning.repair.repairs import Level, level_of, locally_repaired, minimised, replanned
from pdgp.planning.validation.rescheduling import without_gaps
from pdgp.proposing.search import Failure
from pdgp.scenario.beliefs import differences
from pdgp.support.errors import TimeLimitError

# A repair may draw new objections, and so another round of conceding and repairing.
_MOST_ROUNDS = 6


class UpdateOutcome(StrEnum):
    """Whether a plan holds after an observation and, if not, how the search for a repair ended."""

    HOLDS = "holds"
    REPAIRED = "repaired"
    UNREACHABLE = "unreachable"
    """The planner finds that no plan reaches the goal within the norms and deadlines."""
    NOT_FOUND = "not-found"
    """The planner gave up without a proof, or an objection stands against each of its plans."""
    TIMEOUT = "timeout"


_OUTCOMES = {
    Failure.PROVED: UpdateOutcome.UNREACHABLE,
    Failure.GAVE_UP: UpdateOutcome.NOT_FOUND,
    Failure.TIMEOUT: UpdateOutcome.TIMEOUT,
}


class Mending(NamedTuple):
    """How an attempt at a repair ended. Without a `level`, the steps are as they were."""

    outcome: UpdateOutcome
    managed: ManagedPlan
    level: Level | None = None
    conflict: Sequence[str] = ()


def repaired(managed: ManagedPlan, planner: Planner | str | None, deadline: float) -> Mending:
    """Repair a plan against which an objection stands."""
    standing = without_failed_steps(managed)
    least = _least_change(standing, planner, deadline)
    if least.outcome is UpdateOutcome.UNREACHABLE and not standing.grounds.run.valid:
        # The proposer knows no way, but another agent may.
        joint = built_on(standing, planner, deadline)
        least = Mending(UpdateOutcome.REPAIRED, joint, Level.PLAN) if joint else least
        if not joint:
            return least._replace(managed=managed)
    steering = Steering(least.managed if least.level else standing, planner, deadline)
    found = steering.best(least.managed if least.level else None)
    if isinstance(found, Failure):
        conflict = steering.conflict() if found is Failure.PROVED else ()
        return Mending(_OUTCOMES[found], managed, None, conflict)
    if found is least.managed and least.level:
        return least
    return Mending(UpdateOutcome.REPAIRED, found, Level.PLAN)


def _concessions(managed: ManagedPlan) -> list[SharedBelief]:
    """The critics' beliefs behind the objections that stand."""
    scenario, grounds, made = managed.scenario, managed.grounds, dict[object, SharedBelief]()
    own = grounds.beliefs(managed.candidate.by)
    defeated = (each for each in grounds.objections if each.standing is Standing.ANSWERED)
    answered = {answer.topic for each in defeated for answer in each.answers}
    for critic in scenario.agents:
        standing = (each for each in grounds.unanswered if each.by == critic)
        if topics := {topic for finding in standing for topic in finding.point.topics} - answered:
            theirs = grounds.beliefs(critic)
            disputed, actions = topics & differences(own, theirs), theirs.domain.actions
            known = (t for t in disputed if t.kind == "fact" or t.subject[0] in actions)
            # Where critics differ on a topic, the first one's belief is kept.
            made = {each.topic: each for each in commitments(scenario, critic, known)} | made
    return list(made.values())


def _least_change(managed: ManagedPlan, planner: Planner | str | None, deadline: float) -> Mending:
    """Repair a plan on its proposer's beliefs, conceding whatever a standing objection rests on.

    An objection may still stand against the result, as for a missed deadline.
    """
    current, best = managed, None
    for _ in range(_MOST_ROUNDS):
        if conceded := _concessions(current) if current.grounds.run.valid else []:
            current = replace(
                current.committed(conceded),
                candidate=managed.candidate,
                parts=managed.parts,
                authors=managed.authors,
            )
        elif best:
            break
        try:
            found = _steps_for(current, planner, deadline)
        except TimeLimitError:
            found = UpdateOutcome.TIMEOUT
        except PlannerGaveUpError:
            found = UpdateOutcome.NOT_FOUND
        if isinstance(found, UpdateOutcome):
            return Mending(found if current is managed else UpdateOutcome.NOT_FOUND, managed)
        current = _in_time(current.with_plan(found[1]))
        best = Mending(UpdateOutcome.REPAIRED, current, found[0])
        if current.grounds.holds:
            break
    return best or Mending(UpdateOutcome.NOT_FOUND, managed)


def _in_time(managed: ManagedPlan) -> ManagedPlan:
    """The plan without the gaps left around new steps, if that is all that stops it holding."""
    if managed.grounds.holds:
        return managed
    closed = managed.with_plan(without_gaps(managed.grounds.run.task, managed.plan, managed.now))
    return closed if closed.grounds.holds else managed


def _steps_for(
    managed: ManagedPlan, planner: Planner | str | None, deadline: float
) -> tuple[Level, Plan] | UpdateOutcome:
    """A valid plan with its level of repair, or else the reason why there is none."""
    run, now = managed.grounds.run, managed.now
    if run.valid:
        return Level.DEFENCE, run.plan
    # A bridge is a few steps, which need no polishing.
    local = planner_for(planner, polish=0) if planner or find_spec("kairos") else short_planner
    # Local repair gets half of the time that is left, so that replanning still has some.
    if mended := locally_repaired(run, local, now, (deadline - monotonic()) / 2):
        mended = minimised(run, mended, local, now, (deadline - monotonic()) / 2)
        return level_of(run.plan, mended.plan), mended.plan
    outcome = UpdateOutcome.UNREACHABLE
    for fresh in replanned(run, planner_for(planner), now, deadline - monotonic()):
        if fresh.valid:
            return Level.PLAN, fresh.plan
        outcome = UpdateOutcome.NOT_FOUND
    return outcome
