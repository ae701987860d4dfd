"""Small changes that may save a plan: bridging its broken steps, and closing its gaps."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from pdgp.planning.actions import Action, Moment
from pdgp.planning.checker import check_plan
from pdgp.planning.formulas import Atom, Binding, Connective, Literal, Value, match
from pdgp.planning.numbers import Time, to_time
from pdgp.planning.plans import Plan, Step
from pdgp.planning.runs import Run
from pdgp.planning.schedules import duration_range, scheduled
from pdgp.planning.slack import rooms, separation
from pdgp.planning.tasks import Task

_Facts = Mapping[Atom, Value]
_LONGEST_BRIDGE, _MOST_TRIED, _MOST_ROUNDS = 3, 400, 200


def bridged(run: Run) -> Plan | None:
    """From the first fault on, take the steps one at a time, replacing each that cannot be taken
    with up to three others. The result is not checked.
    """
    task, steps = run.task, sorted(run.plan.steps, key=lambda step: step.start)
    broken = min(
        (run.plan.steps[f.step].start for f in run.faults if f.step is not None),
        default=run.makespan + 1,
    )
    done = [step for step in steps if step.start < broken]
    state, gap = _final(check_plan(replace(task, timed=()), Plan(tuple(done)))), separation(run)
    tail: list[Step] = []
    for step in steps[len(done) :]:
        if (taken := _take(task, state, step.call)) is not None:
            bridge: tuple[list[Step], _Facts] | None = [taken[0]], taken[1]
        else:
            bridge = _search(task, state, step.call[1:], _stands_in_for(task, step))
        if bridge is None:
            return None
        tail, state = [*tail, *bridge[0]], bridge[1]
    named = [
        thing
        for goal in task.goals
        if not goal.holds(state.get)
        for atom in goal.atoms()
        for thing in atom[1:]
    ]
    if (
        last := _search(
            task, state, named, lambda facts: all(g.holds(facts.get) for g in task.goals)
        )
    ) is None:
        return None
    clock = max((step.end + gap for step in done), default=Time(0))
    for step in (*tail, *last[0]):
        done.append(Step(step.call, clock, step.duration))
        clock = done[-1].end + (gap if step.duration else gap or 1)
    return Plan(tuple(done))


def _final(run: Run) -> _Facts:
    changed = {atom: run.history.now(atom) for atom in run.history.writes}
    return {
        atom: value for atom, value in {**run.task.initial, **changed}.items() if value is not None
    }


def _take(task: Task, state: _Facts, call: Atom) -> tuple[Step, _Facts] | None:
    """The step at its shortest, and the state after it, if it can be taken alone."""
    here = replace(task, initial=state, timed=(), goal=Connective("and", ()))
    run = check_plan(here, scheduled(here, Plan((Step(call, Time(0)),))))
    return (run.plan.steps[0], _final(run)) if run.valid else None


def _stands_in_for(task: Task, step: Step) -> Callable[[_Facts], bool]:
    """Whether a state has all the facts that a step would have brought about."""
    action = task.instance(step)
    changes = (
        [e.change for part in action.effects for e in part] if isinstance(action, Action) else []
    )
    lasting = {change.atom: change.positive for change in changes if isinstance(change, Literal)}
    return lambda facts: all(atom in facts for atom, added in lasting.items() if added)


def _search(
    task: Task, start: _Facts, about: Sequence[str], reached: Callable[[_Facts], bool]
) -> tuple[list[Step], _Facts] | None:
    """The shortest sequence that reaches a state, among steps that involve one of the objects."""
    if reached(start):
        return [], start
    queue: list[tuple[list[Step], _Facts]] = [([], start)]
    options = (
        (path, state, call)
        for path, state in queue
        for call in _promising(task, state)
        if len(path) < _LONGEST_BRIDGE and (not about or set(about) & set(call[1:]))
    )
    for path, state, call in islice(options, _MOST_TRIED):
        if taken := _take(task, state, call):
            queue.append(([*path, taken[0]], taken[1]))
            if reached(taken[1]):
                return queue[-1]
    return None


def _promising(task: Task, state: _Facts) -> Iterator[Atom]:
    """The ground actions whose plain, positive preconditions hold."""
    by_predicate: dict[str, list[Atom]] = {}
    for atom in state:
        by_predicate.setdefault(atom[0], []).append(atom)
    for action in task.domain.actions.values():
        bindings: list[Binding] = [{}]
        for need in action.conditions[Moment.START]:
            if isinstance(need, Literal) and need.positive:
                matches = (
                    (b, match(need.bind(b, task).atom, atom))
                    for b in bindings
                    for atom in by_predicate.get(need.atom[0], ())
                )
                bindings = [
                    {**b, **more}
                    for b, more in islice(matches, 100 * _MOST_TRIED)
                    if more is not None
                ]
        for binding in bindings:
            free = tuple(
                parameter for parameter in action.parameters if parameter[0] not in binding
            )
            for full in task.bindings(free, binding):
                yield (action.name, *(full[name] for name, _ in action.parameters))


def tightened(run: Run) -> Run:
    """A valid run with every step as short, and then as early, as the steps around it allow."""
    for round_number in range(_MOST_ROUNDS):
        steps = []
        for index, (step, room, action) in enumerate(
            zip(run.plan.steps, rooms(run), run.actions, strict=True)
        ):
            if round_number:
                steps.append(Step(step.call, step.start - room.earlier, step.duration))
                continue
            if action and step.duration:
                least = to_time(
                    duration_range(action, run.history.before(run.starts[index].tick))[0]
                )
                step = Step(
                    step.call,
                    step.start,
                    max(least or step.duration, step.duration - room.end_earlier),
                )
            steps.append(step)
        if round_number and tuple(steps) == run.plan.steps:
            break
        if (tighter := check_plan(run.task, Plan(tuple(steps)))).valid:
            run = tighter
        elif round_number:
            break
    return run
