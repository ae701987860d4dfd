"""Building a plan together, where no agent knows enough to do it alone.

Agents put forward sub-plans in turn. Each plans, and vets, from its own beliefs and the public
commitments. All that becomes public is what an accepted sub-plan rests on, or what sank another.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from time import monotonic

from pdgp.critique.appraisal import Appraiser
from pdgp.critique.proposals import propose
from pdgp.management.handovers import handovers
from pdgp.management.observations import beliefs_of, commitments
from pdgp.management.plans import Dispute, ManagedPlan
from pdgp.management.steering import Steering
from pdgp.planning.pddl.formulas import Connective, Formula, Literal
from pdgp.planning.pddl.plans import Plan, Step
from pdgp.planning.pddl.tasks import Task
from pdgp.planning.planners.asking import planner_for
from pdgp.planning.planners.interface import Planner, PlannerGaveUpError
from pdgp.planning.repair.splicing import continuation
from pdgp.planning.validation.checker import check_plan
from pdgp.proposing.search import Failure
from pdgp.scenario.beliefs import ACTION_PARTS, Topic, differences, fact_topics, statement
from pdgp.scenario.evidence import View, pooled
from pdgp.scenario.model import Candidate, Scenario
from pdgp.scenario.reader import GivenScenario, as_scenario
from pdgp.support.deadlines import bounded, grace, time_allowed
from pdgp.support.errors import TimeLimitError

# One planner call gets at most the time limit divided by this, so a hard subgoal cannot use it all.
_PLANNER_CALLS = 10


def build_plan(
    scenario: GivenScenario,
    *,
    name: str = "joint",
    planner: Planner | str | None = None,
    timeout: float = 60,
) -> ManagedPlan:
    """A joint plan, or as far as the agents got: `grounds.holds` says which.

    Raises `TimeLimitError` if time ran out before they could tell.
    """
    scenario = as_scenario(scenario)
    first = next(iter(scenario.agents))
    beliefs_of(scenario, first)
    start = ManagedPlan(scenario, Candidate(name, first, Plan(())), (), ())
    timeout = bounded(timeout)
    with time_allowed(timeout + grace(timeout)):
        deadline = monotonic() + timeout
        joint = _JointSearch(planner_for(planner), timeout).run(start)
        if not joint.grounds.run.valid:
            return joint
        # The agents have shared what they know. Their deadlines, norms and values come next.
        best = Steering(joint, planner, deadline).best(joint)
    if best is Failure.TIMEOUT:
        raise TimeLimitError
    return joint if isinstance(best, Failure) else _without_empty_parts(best)


def _without_empty_parts(managed: ManagedPlan) -> ManagedPlan:
    """The plan without the sub-plans that steering has replaced, or the disputes about them."""
    kept = {old: new for new, old in enumerate(sorted(set(managed.parts)))}
    disputes = (each for each in managed.disputes if each.part is None or each.part in kept)
    return replace(
        managed,
        authors=tuple(managed.authors[part] for part in kept),
        parts=tuple(kept[part] for part in managed.parts),
        disputes=tuple(d if d.part is None else d._replace(part=kept[d.part]) for d in disputes),
    )


def built_on(
    managed: ManagedPlan, planner: Planner | str | None, deadline: float
) -> ManagedPlan | None:
    """The plan that the agents build together from the steps begun, if it reaches the goal."""
    if len({each.beliefs for each in managed.scenario.agents.values()}) == 1:
        return None
    begun = managed.with_plan(Plan(tuple(s for s in managed.plan.steps if s.start < managed.now)))
    joint = _JointSearch(planner_for(planner), deadline - monotonic()).run(begun)
    return joint if joint.grounds.run.valid else None


def _views(managed: ManagedPlan) -> dict[str, Task]:
    """Where each agent believes that the steps so far lead. The next to speak comes first."""
    names = list(managed.scenario.agents)
    turn = names.index(managed.authors[-1]) + 1 if managed.authors else 0
    tasks = {name: beliefs_of(managed.scenario, name) for name in (*names[turn:], *names[:turn])}
    return {n: replace(t, initial=check_plan(t, managed.plan).facts()) for n, t in tasks.items()}


def _unmet(view: Task) -> list[Formula]:
    return [goal for goal in view.goals if not goal.holds(view.initial.get)]


def _subgoals(views: dict[str, Task]) -> Iterator[tuple[str, Sequence[Formula]]]:
    """The goals that agents try to plan for, each with its agent, the most ambitious first.

    They are the whole goal, then one more part of it, then facts that another agent could go on
    from.
    """
    yield from ((name, view.goals) for name, view in views.items())
    met = {n: [g for g in view.goals if g.holds(view.initial.get)] for n, view in views.items()}
    for name, view in views.items():
        yield from ((name, [*met[name], goal]) for goal in _unmet(view) if len(_unmet(view)) > 1)
    for goal in dict.fromkeys(goal for view in views.values() for goal in _unmet(view)):
        for name, atoms in handovers(views, goal.atoms()):
            facts = tuple(Literal(atom) for atom in atoms)
            options = (*met[name], *facts), facts, *((fact,) for fact in facts)
            yield from ((name, aim) for aim in dict.fromkeys(options))


class _JointSearch:
    def __init__(self, planner: Planner, seconds: float) -> None:
        self._planner = planner
        self._deadline, self._per_call = monotonic() + seconds, seconds / _PLANNER_CALLS
        self._timed_out = False

    def run(self, start: ManagedPlan) -> ManagedPlan:
        """Search depth first. A sub-plan after which no agent can go on is withdrawn."""
        stack, seen, furthest = [iter([start])], set[object](), (float("inf"), start)
        while stack:
            if (managed := next(stack[-1], None)) is None:
                stack.pop()
                continue
            views = _views(managed)
            unmet = max(len(_unmet(view)) for view in views.values())
            if not unmet:
                return managed
            furthest = min((unmet, managed), furthest, key=lambda pair: pair[0])
            state = frozenset((n, frozenset(view.initial.items())) for n, view in views.items())
            if state not in seen:
                seen.add(state)
                stack.append(self._offers(managed, views))
        # A planner call that timed out might have found a way, so failure is not proved.
        if self._timed_out:
            raise TimeLimitError
        return furthest[1]

    def _offers(self, managed: ManagedPlan, views: dict[str, Task]) -> Iterator[ManagedPlan]:
        for agent, goals in _subgoals(views):
            if (left := self._deadline - monotonic()) <= 0:
                raise TimeLimitError
            beliefs = beliefs_of(managed.scenario, agent)
            try:
                rest = continuation(beliefs, managed.plan.steps, managed.now).aiming_at(goals)
                steps = rest.planned(self._planner, min(left, self._per_call))
            except PlannerGaveUpError:
                continue
            except TimeLimitError:
                self._timed_out = True
                continue
            if steps is not None and (vetted := _vetted(managed, agent, steps, goals)):
                yield vetted


def _vetted(
    managed: ManagedPlan, agent: str, steps: list[Step], goals: Sequence[Formula]
) -> ManagedPlan | None:
    """The managed plan after the other agents have examined a sub-plan.

    If the sub-plan survives, it is added and its contested premises become commitments. If not, the
    belief that defeated it does. The result is None if it is invalid on its author's own beliefs.
    """
    scenario, part = managed.scenario, len(managed.authors)
    own = replace(beliefs_of(scenario, agent), goal=Connective("and", tuple(goals)), metric=None)
    longer = replace(managed.candidate, plan=Plan((*managed.plan.steps, *steps)))
    # Only what the steps themselves rest on is put forward, so values and norms are left out.
    speaker = replace(scenario.agents[agent], beliefs=own)
    appraise = Appraiser(Scenario({}, {agent: speaker}, {}, performers=scenario.performers))
    assert longer.plan
    if not appraise(own, longer.plan).run.valid:
        return None
    premises = fact_topics(propose(replace(longer, by=agent), appraise).circumstances)
    premises |= {Topic("object", (thing,)) for step in steps for thing in step.call[1:]}
    premises |= {Topic(kind, step.call[:1]) for step in steps for kind in ACTION_PARTS}
    critics = {
        name: differences(own, beliefs_of(scenario, name)) & premises for name in scenario.agents
    }
    disputes: list[Dispute] = []
    for topic in sorted(set().union(*critics.values())):
        doubters = (name for name, topics in critics.items() if topic in topics)
        rivals = [name for name in doubters if _holds_otherwise(scenario, name, topic)]
        backed = [name for name in rivals if _has_evidence(scenario, name, topic)]
        settling = pooled(scenario, [topic]).settling(topic)
        defence = next((each for each in settling if each.view == View.of(own, topic)), None)
        for rival in backed or rivals:
            says = statement(beliefs_of(scenario, rival), topic, own)
            if defence is None:
                dispute = Dispute(None, rival, says, agent)
                sunk = replace(managed, disputes=(*managed.disputes, dispute))
                return sunk.committed(commitments(scenario, rival, [topic]))
            evidence = f"evidence for {statement(own, topic)}"
            disputes.append(Dispute(part, rival, says, defence.by, evidence))
    if steps:
        managed = replace(
            managed,
            candidate=replace(longer, by=managed.authors[0] if managed.authors else agent),
            authors=(*managed.authors, agent),
            parts=(*managed.parts, *[part] * len(steps)),
            disputes=(*managed.disputes, *disputes),
        )
    return managed.committed(commitments(scenario, agent, set().union(*critics.values())))


def _holds_otherwise(scenario: Scenario, agent: str, topic: Topic) -> bool:
    """Whether an agent who differs on a topic has a counter-argument.

    Not knowing of an object or an action is none. Nor is not knowing a fact, without evidence.
    """
    beliefs = beliefs_of(scenario, agent)
    if topic.kind != "fact":
        return topic.kind != "object" and topic.subject[0] in beliefs.domain.actions
    timed = any(change.literal.atom == topic.subject for change in beliefs.timed)
    return timed or topic.subject in beliefs.initial or _has_evidence(scenario, agent, topic)


def _has_evidence(scenario: Scenario, agent: str, topic: Topic) -> bool:
    return scenario.agents[agent].evidence.covers(topic, beliefs_of(scenario, agent))
