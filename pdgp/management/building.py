"""Building a plan together, where no agent knows enough to do it alone.

Agents put forward sub-plans in turn. Each plans, and vets, from its own beliefs and the public
commitments. All that becomes public is what an accepted sub-plan rests on, or what sank another.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from time import monotonic

from pdgp.critique.appraisal import Appraiser
from pdgp.critique.proposals import propose
from pdgp.management.handovers import handovers
from pdgp.management.observations import beliefs_of, commitments
from pdgp.management.plans import Dispute, ManagedPlan
from pdgp.planning.pddl.formulas import Connective, Formula, Literal
from pdgp.planning.pddl.plans import Plan, Step
from pdgp.planning.pddl.tasks import Task
from pdgp.planning.planners.external import Planner, PlannerGaveUpError, planner_for
from pdgp.planning.repair.splicing import continuation
from pdgp.planning.validation.checker import check_plan
from pdgp.scenario.beliefs import ACTION_PARTS, Topic, differences, fact_topics, statement
from pdgp.scenario.evidence import View, pooled
from pdgp.scenario.model import Candidate, Scenario
from pdgp.scenario.reader import GivenScenario, as_scenario
from pdgp.support.deadlines import bounded, grace, time_allowed
from pdgp.support.errors import TimeLimitError

_TRIES_IN_THE_TIME = 10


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
        return _Meeting(planner_for(planner), timeout).run(start)


def _views(managed: ManagedPlan) -> dict[str, Task]:
    """Where each agent believes that the steps so far lead. The next to speak comes first."""
    names = list(managed.scenario.agents)
    turn = names.index(managed.authors[-1]) + 1 if managed.authors else 0
    tasks = {name: beliefs_of(managed.scenario, name) for name in (*names[turn:], *names[:turn])}
    return {n: replace(t, initial=check_plan(t, managed.plan).facts()) for n, t in tasks.items()}


def _unmet(view: Task) -> list[Formula]:
    return [goal for goal in view.goals if not goal.holds(view.initial.get)]


def _aims(views: dict[str, Task]) -> Iterator[tuple[str, Sequence[Formula]]]:
    """The whole goal; then one more part of it; then a fact that another agent could go on from."""
    yield from ((name, view.goals) for name, view in views.items())
    met = {
        name: [g for g in view.goals if g.holds(view.initial.get)] for name, view in views.items()
    }
    for name, view in views.items():
        yield from ((name, [*met[name], goal]) for goal in _unmet(view) if len(_unmet(view)) > 1)
    for goal in dict.fromkeys(goal for view in views.values() for goal in _unmet(view)):
        for name, atoms in handovers(views, goal.atoms()):
            facts = tuple(Literal(atom) for atom in atoms)
            options = (*met[name], *facts), facts, *((fact,) for fact in facts)
            yield from ((name, aim) for aim in dict.fromkeys(options))


class _Meeting:
    def __init__(self, planner: Planner, seconds: float) -> None:
        self._planner = planner
        self._deadline, self._patience = monotonic() + seconds, seconds / _TRIES_IN_THE_TIME
        self._cut_short = False

    def run(self, start: ManagedPlan) -> ManagedPlan:
        """Depth first. A sub-plan after which nobody can go on is withdrawn."""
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
            if (
                key := frozenset((n, frozenset(v.initial.items())) for n, v in views.items())
            ) not in seen:
                seen.add(key)
                stack.append(self._offers(managed, views))
        if self._cut_short:
            raise TimeLimitError
        return furthest[1]

    def _offers(self, managed: ManagedPlan, views: dict[str, Task]) -> Iterator[ManagedPlan]:
        for agent, goals in _aims(views):
            if (left := self._deadline - monotonic()) <= 0:
                raise TimeLimitError
            beliefs, steps = beliefs_of(managed.scenario, agent), None
            was_cut_short, self._cut_short = self._cut_short, True
            with suppress(TimeLimitError):
                with suppress(PlannerGaveUpError):
                    seconds = min(left, self._patience)
                    rest = continuation(beliefs, managed.plan.steps).aiming_at(goals)
                    steps = rest.planned(self._planner, seconds)
                self._cut_short = was_cut_short
            if steps is not None and (vetted := _vetted(managed, agent, steps, goals)):
                yield vetted


def _vetted(
    managed: ManagedPlan, agent: str, steps: list[Step], goals: Sequence[Formula]
) -> ManagedPlan | None:
    """With the sub-plan and what it rests on; or without it, and with the beliefs that sank it."""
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
        rivals = [
            n for n, its in critics.items() if topic in its and _holds_otherwise(scenario, n, topic)
        ]
        backed = [
            n for n in rivals if scenario.agents[n].evidence.covers(topic, beliefs_of(scenario, n))
        ]
        settling = pooled(scenario, [topic]).settling(topic)
        defence = next((each for each in settling if each.view == View.of(own, topic)), None)
        for rival in backed or rivals:
            says = statement(beliefs_of(scenario, rival), topic, own)
            if defence is None:
                sunk = replace(
                    managed, disputes=(*managed.disputes, Dispute(None, rival, says, agent))
                )
                return sunk.committed(commitments(scenario, rival, [topic]))
            disputes.append(
                Dispute(part, rival, says, defence.by, f"evidence for {statement(own, topic)}")
            )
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
    """Not to know of a fact, an object or an action is no argument, unless there is evidence."""
    beliefs = beliefs_of(scenario, agent)
    if topic.kind != "fact":
        return topic.kind != "object" and topic.subject[0] in beliefs.domain.actions
    timed = any(change.literal.atom == topic.subject for change in beliefs.timed)
    return (
        timed
        or topic.subject in beliefs.initial
        or scenario.agents[agent].evidence.covers(topic, beliefs)
    )
