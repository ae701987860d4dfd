"""What an observation does to a plan, and the least repair that answers it."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from importlib.util import find_spec
from time import monotonic
from typing import NamedTuple

from pdgp.critique.findings import Standing
from pdgp.evaluation.verdicts import Evaluation, evaluate_debate
from pdgp.management.observations import Observation, SharedBelief, commitments
from pdgp.management.plans import ManagedPlan
from pdgp.management.structure import premise_of
from pdgp.planning.pddl.plans import Plan, Step
from pdgp.planning.planners.external import Planner, PlannerGaveUpError, kairos_planner, planner_for
from pdgp.planning.planners.lookahead import short_planner
from pdgp.planning.repair.repairs import Level, level_of, locally_repaired, minimised, replanned
from pdgp.scenario.beliefs import differences
from pdgp.support.atoms import Atom
from pdgp.support.deadlines import bounded, grace, time_allowed
from pdgp.support.display import Displayable
from pdgp.support.errors import TimeLimitError

# A repair may draw new objections, and so another round of conceding and repairing.
_MOST_ROUNDS = 6


class UpdateOutcome(StrEnum):
    """Whether a plan holds after an observation and, if not, how the search for a repair ended."""

    HOLDS = "holds"
    REPAIRED = "repaired"
    UNREACHABLE = "unreachable"
    """The planner finds that no plan reaches the goal, or a step under way has failed."""
    NOT_FOUND = "not-found"
    """The planner gave up without a proof, or its plans do not pass the check."""
    TIMEOUT = "timeout"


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
        outcome, level, after = _repaired(informed, planner, deadline)
        repair = _repair(level, managed, after) if level else None
    except TimeLimitError:
        outcome, after, repair = UpdateOutcome.TIMEOUT, informed, None
    return Update(managed, after, False, outcome, affected, objections, repair)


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


def _repaired(
    managed: ManagedPlan, planner: Planner | str | None, deadline: float
) -> tuple[UpdateOutcome, Level | None, ManagedPlan]:
    """Repair a plan on its proposer's beliefs, conceding whatever a standing objection rests on.

    If the concessions leave no plan at all, an earlier repair is returned, although an agent
    rejects it.
    """
    best: tuple[UpdateOutcome, Level | None, ManagedPlan] | None = None
    current, outcome = managed, UpdateOutcome.NOT_FOUND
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
            outcome = found
            break
        current = _with_plan(current, found[1])
        best = UpdateOutcome.REPAIRED, found[0], current
        if current.grounds.holds:
            break
    return best or (outcome, None, managed)


def _steps_for(
    managed: ManagedPlan, planner: Planner | str | None, deadline: float
) -> tuple[Level, Plan] | UpdateOutcome:
    """A repaired plan with its level of repair, or else the reason why there is none.

    Local repair is tried first, but only on an invalid run. A valid run that breaks a norm or a
    deadline needs a new plan.
    """
    run, now, solve = managed.grounds.run, managed.now, planner_for(planner)
    if any(f.step is not None and run.plan.steps[f.step].start < now for f in run.faults):
        return UpdateOutcome.UNREACHABLE
    local = short_planner if solve is kairos_planner and not find_spec("kairos") else solve
    if run.valid and managed.grounds.holds:
        return Level.DEFENCE, run.plan
    # Local repair gets half of the time that is left, so that replanning still has some.
    if not run.valid and (
        mended := locally_repaired(run, local, now, (deadline - monotonic()) / 2)
    ):
        mended = minimised(run, mended, local, now, (deadline - monotonic()) / 2)
        return level_of(run.plan, mended.plan), mended.plan
    outcome = UpdateOutcome.UNREACHABLE
    for fresh in replanned(run, solve, now, deadline - monotonic()):
        if fresh.valid and fresh.plan != run.plan:
            return Level.PLAN, fresh.plan
        outcome = UpdateOutcome.NOT_FOUND
    return outcome


def _origins(old: Plan, new: Plan) -> list[int | None]:
    """For each step of the new plan, the index of the old step that it is, if it is one."""
    unmoved = {step: index for index, step in enumerate(old.steps)} if old.timed else {}
    origins = [unmoved.pop(step, None) for step in new.steps]
    taken, spare = set(origins), dict[Atom, deque[int]]()
    for index, step in enumerate(old.steps):
        if index not in taken:
            spare.setdefault(step.call, deque()).append(index)
    for position, step in enumerate(new.steps):
        if origins[position] is None and spare.get(step.call):
            origins[position] = spare[step.call].popleft()
    return origins


def _with_plan(managed: ManagedPlan, plan: Plan) -> ManagedPlan:
    """The managed plan with these steps. Any new ones form one more sub-plan, the proposer's."""
    origins, fresh = _origins(managed.plan, plan), len(managed.authors)
    return replace(
        managed,
        candidate=managed.candidate if plan == managed.plan else managed.candidate.with_steps(plan),
        parts=tuple(fresh if origin is None else managed.parts[origin] for origin in origins),
        authors=managed.authors + ((managed.candidate.by,) if None in origins else ()),
    )


def _repair(level: Level, old: ManagedPlan, new: ManagedPlan) -> Repair:
    origins = _origins(old.plan, new.plan)
    pairs, survivors = list(zip(new.plan.steps, origins, strict=True)), set(origins)
    kept = [step for step, origin in pairs if origin is not None]
    added = [step for step, origin in pairs if origin is None]
    removed = [step for index, step in enumerate(old.plan.steps) if index not in survivors]
    claimed = new.grounds.debate.proposals[new.candidate.name].promotes
    dropped = [value for value in old.candidate.promotes if value not in claimed]
    evaluation = evaluate_debate(new.grounds.debate)
    return Repair(level, new.plan, kept, added, removed, evaluation, dropped)
