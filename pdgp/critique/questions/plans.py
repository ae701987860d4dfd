"""Layer 4: the plan proposal as a whole (thesis, Section 3.5.5), and its social context."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from pdgp.critique.examination import Examination
from pdgp.critique.findings import Point
from pdgp.critique.questions.actions import action_undefined
from pdgp.critique.questions.faults import points_for
from pdgp.planning.pddl.formulas import Connective
from pdgp.planning.pddl.plans import Plan
from pdgp.planning.validation.checker import check_plan
from pdgp.planning.validation.faults import FaultKind
from pdgp.scenario.beliefs import Topic, fact_topics, timetable
from pdgp.support.atoms import show_atom
from pdgp.support.wording import counted


def plan_impossible(look: Examination) -> Iterator[Point]:
    undefined = list(action_undefined(look))
    faults = [(fault, steps) for fault, steps in look.faults if steps]
    if failing := {*look.undefined, *(step for _, steps in faults for step in steps)}:
        first = min(failing, key=lambda step: look.run.starts[step].tick)
        topics = [point.topics for point in undefined] + [look.fault_topics(f) for f, _ in faults]
        where = look.run.words.step(first).removesuffix(",")
        rest = f", and at {counted(len(failing) - 1, 'other step')}" if len(failing) > 1 else ""
        message = f"it cannot be carried out: it breaks down at {where}{rest}"
        yield Point(look.proposal.name, message, topics=frozenset().union(*topics))


def initial_state_differs(look: Examination) -> Iterator[Point]:
    """Find initial facts that the critic disputes, and that one of its faults rests on."""
    bearing = look.faulty_topics
    claimed_timetable, own_timetable = timetable(look.published), timetable(look.beliefs)
    for atom, claimed in look.proposal.circumstances.items() if bearing else ():
        retimed = claimed_timetable[atom] != own_timetable[atom]
        differs = retimed or claimed != look.beliefs.initial.get(atom)
        if differs and (topic := Topic("fact", atom)) in bearing:
            said, own = look.published.statement(atom), look.beliefs.statement(atom)
            message = f"it relies on {said}, but the initial state has {own}"
            yield Point(show_atom(atom), message, topics=frozenset({topic}))


def outcome_already_holds(look: Examination) -> Iterator[Point]:
    history = look.run.history
    idle = all(history.now(atom) == history.initial.get(atom) for atom in history.writes)
    # With timed literals about, a plan that changes nothing may be holding something steady.
    if (
        idle
        and look.run.plan.steps
        and look.sound
        and not look.beliefs.timed
        and _wants_only_its_goal(look)
    ):
        message = "the new circumstances that it would bring already hold"
        atoms = [*look.proposal.outcome, *(a for goal in look.beliefs.goals for a in goal.atoms())]
        yield Point(look.proposal.name, message, topics=frozenset(fact_topics(atoms)))


def _wants_only_its_goal(look: Examination) -> bool:
    """With constraints or preferences to meet, a plan can have a point beyond the goal."""
    tasks = (look.beliefs, *(agent.beliefs for agent in look.scenario.agents.values()))
    return not any(task and (task.hard_constraints or task.preferences) for task in tasks)


def goal_not_reached(look: Examination) -> Iterator[Point]:
    return points_for(FaultKind.GOAL, look)


def value_not_recognised(look: Examination) -> Iterator[Point]:
    for value in look.proposal.promotes:
        if value not in look.critic.recognises:
            message = f"{value} is not a value that {look.critic.name} recognises"
            yield Point(value, message, value=value)


def value_not_promoted(look: Examination) -> Iterator[Point]:
    for value in look.proposal.promotes:
        if value in look.effects.promotes:
            continue
        topics, why = frozenset({look.proposal.effects_topic}), ""
        if look.proposal.plan and value not in look.expected.demotes:
            hits = look.appraisal.hits(value, "demoted")
            tried = [*hits, *look.appraisal.trials(value, "promoted")]
            if tried or any(rule.promoted for rule in look.scenario.values[value]):
                why = look.appraisal.reason(tried[0]) if tried else "it has no step that does"
                topics = look.topics(look.appraisal.inputs(tried))
        message = f"it does not promote {value}{f': {why}' if why else ''}"
        yield Point(value, message, topics=topics, value=value)


def goal_already_holds(look: Examination) -> Iterator[Point]:
    """Object if every known goal holds at the start, and still does after any timed literals."""
    task = look.beliefs
    if not (
        look.run.plan.steps
        and _wants_only_its_goal(look)
        and all(goal.holds(task.initial.get) for goal in task.goals)
    ):
        return
    others = (agent.beliefs for agent in look.scenario.agents.values())
    goals = dict.fromkeys(each.goal for each in (task, look.published, *others) if each)
    goal = Connective("and", tuple(goals)).bind({}, task)
    if goal.holds(task.initial.get) and goal.holds(check_plan(task, Plan(())).history.now):
        topics = frozenset(fact_topics(goal.atoms()))
        yield Point(str(task.goal), "the goal already holds, with no plan at all", topics=topics)


def norm_broken(look: Examination) -> Iterator[Point]:
    proposer = look.proposal.by
    if proposer and not look.scenario.agents[proposer].may_propose:
        yield Point(proposer, f"{proposer} has no authority to propose plans")
    for name, trial in look.appraisal.broken_norms.items() if look.proposal.plan else ():
        if name in look.critic.norms:
            message = f"it breaks the norm {name}: {look.appraisal.reason(trial)}"
            yield Point(name, message, topics=look.topics(look.appraisal.inputs([trial])))
    if look.proposal.plan:  # A problem's constraints are norms that bind whoever believes it.
        for point in points_for(FaultKind.CONSTRAINT, look):
            yield replace(point, message=point.message.replace("the plan", "it", 1))
