"""Looking ahead without an outside planner: possible steps, distances, a very short search."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from math import inf

from pdgp.planning.pddl.actions import Action, Moment
from pdgp.planning.pddl.formulas import Connective, Literal, Value
from pdgp.planning.pddl.plans import Plan, Step
from pdgp.planning.pddl.tasks import Task
from pdgp.planning.validation.checker import check_plan
from pdgp.planning.validation.durations import scheduled
from pdgp.support.atoms import Atom, Index, filled, match
from pdgp.support.numbers import TOLERANCE, Time

Facts = Mapping[Atom, Value]
_LONGEST, _MOST_TRIED = 3, 400


def short_planner(task: Task, seconds: float) -> Plan | None:
    """The shortest sequence of up to three steps. That it finds none proves nothing."""

    def reached(facts: Facts) -> bool:
        return all(goal.holds(facts.get) for goal in task.goals)

    if reached(task.initial):
        return Plan(())
    unmet = (goal for goal in task.goals if not goal.holds(task.initial.get))
    wanted = [atom for goal in unmet for atom in goal.atoms()]
    near = [f for f in task.initial for a in wanted if f[0] == a[0] and len(set(f) - set(a)) < 2]
    about = {thing for atom in (*wanted, *near) for thing in atom[1:]}
    queue: list[tuple[tuple[Step, ...], Facts]] = [((), task.initial)]
    options = (
        (path, state, call)
        for path, state in queue
        if len(path) < _LONGEST
        for call in promising(task, Index(state))
        if not about or about & set(call[1:])
    )
    for path, state, call in islice(options, _MOST_TRIED):
        here = replace(task.midway(), initial=state, timed=(), goal=Connective("and", ()))
        run = check_plan(here, scheduled(here, Plan((Step(call, Time(0)),))))
        if run.valid:
            start = path[-1].end + TOLERANCE if path else Time(0)
            queue.append(((*path, Step(call, start, run.plan.steps[0].duration)), run.facts()))
            if reached(queue[-1][1]):
                return Plan(queue[-1][0])
    return None


def fewest_steps(task: Task) -> float:
    """A quick estimate, from below, of a plan's length. It follows one missing fact at a time back
    from the goal, and knows nothing of deletions or numbers.
    """
    given = {*task.initial, *(change.literal.atom for change in task.timed)}
    fixed = Index(atom for atom in given if atom[0] not in task.domain.changeable)

    def distance(goal: Atom) -> float:
        depths = {goal: 1}
        queue = [goal]
        ways = ((depths[atom], way) for atom in queue for way in _ways(task, atom, fixed))
        for tried, (depth, needs) in enumerate(ways):
            missing = next((need for need in needs if need not in given), None)
            if missing is None or tried > _MOST_TRIED:
                return depth
            if missing not in depths:
                depths[missing] = depth + 1
                queue.append(missing)
        return inf

    wanted = {goal.atom for goal in task.goals if isinstance(goal, Literal) and goal.positive}
    return max(map(distance, wanted - given), default=0)


def _ways(task: Task, atom: Atom, fixed: Index) -> Iterator[list[Atom]]:
    """For each step that could make the atom true, those of its needs that are then known."""
    for action in task.domain.actions.values():
        for change in (effect.change for part in action.effects for effect in part):
            adds = isinstance(change, Literal) and change.positive
            if adds and (binding := match(change.atom, atom)) is not None:
                needs = plain_needs(task, action)
                static = [need for need in needs if need[0] not in task.domain.changeable]
                for full in fixed.bindings(static, binding):
                    known = (filled(need, full) for need in needs)
                    yield [need for need in known if all(word[0] != "?" for word in need)]


def plain_needs(task: Task, action: Action) -> list[Atom]:
    """The facts that must be there before it starts, apart from disjunctions and derived ones."""
    own = {effect.change.atom[0] for effect in action.effects[Moment.START]}
    start, during, _ = (
        [c.atom for c in part if isinstance(c, Literal) and c.positive]
        for part in action.conditions
    )
    needs = [*start, *(atom for atom in during if atom[0] not in own)]
    return [atom for atom in needs if atom[0] not in task.derived]


def promising(task: Task, facts: Index, news: Sequence[Atom] | None = None) -> Iterator[Atom]:
    """The ground actions whose plain needs are among the facts.

    Given `news`, only those that need one of these facts, once for each such need.
    """
    for action in task.domain.actions.values():
        needs = plain_needs(task, action)
        starts = [{}] if news is None else (match(need, new) for need in needs for new in news)
        for binding in (b for s in starts if s is not None for b in facts.bindings(needs, s)):
            free = tuple(each for each in action.parameters if each[0] not in binding)
            for full in task.bindings(free, binding):
                yield (action.name, *(full[name] for name, _ in action.parameters))
