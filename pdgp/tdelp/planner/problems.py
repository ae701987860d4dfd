"""A planning problem in t-DeLP, and what a schedule for it makes true."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pdgp.support import limits
from pdgp.support.errors import InputError
from pdgp.tdelp.grounding import GroundTheory
from pdgp.tdelp.language import Goal, Lit, ScheduledAction, TemporalAction, Theory, Timed, atom_of


class Bundle(NamedTuple):
    """Steps at set times that are taken all together or not at all, at a price."""

    steps: tuple[ScheduledAction, ...]
    price: int = 0
    agreed: bool = False
    """If not, the planner may take it or leave it."""


class Schedule(NamedTuple):
    """Steps with their start times, and the bundles that they draw on."""

    steps: Sequence[ScheduledAction]
    reached: Sequence[int]
    """The time at which each goal is reached."""
    taken: Sequence[Bundle] = ()

    def is_fixed(self, step: ScheduledAction) -> bool:
        """Whether a step's time is set by a bundle that was taken."""
        bundled = (each for bundle in self.taken for each in bundle.steps)
        return any(
            (s.start, s.action.call, s.action.by) == (step.start, step.action.call, step.action.by)
            for s in bundled
        )


def effects(steps: Iterable[ScheduledAction]) -> list[Timed]:
    return [(literal, step.end) for step in steps for literal in step.action.gives]


@dataclass(frozen=True)
class PlanningProblem:
    """Goals to reach from a theory, by the performers' actions and the bundles on offer."""

    theory: Theory
    goals: tuple[Goal, ...]
    performers: tuple[str, ...]
    """Those whose actions may be planned. A tie in cost goes in favour of the first."""
    bundles: tuple[Bundle, ...] = ()

    @cached_property
    def ground(self) -> GroundTheory:
        steps = (step for bundle in self.bundles for step in bundle.steps)
        return GroundTheory(self.theory, (literal for literal, _ in effects(steps)))

    def own(self, step: ScheduledAction) -> ScheduledAction | None:
        """A bundle's step as this problem knows it, or None if its performer cannot take it.

        A step for one of the `performers` gets its needs and cost from the theory. Any other is
        returned as it is.
        """
        if step.action.by not in self.performers:
            return step
        action = self.ground.actions.get((step.action.call, step.action.by))
        if not action or step.start < action.after:
            return None
        own = ScheduledAction(action, step.start)
        return own if own.end <= (action.before or limits.TIME_POINTS) else None

    @cached_property
    def wanted(self) -> list[Lit]:
        steps = filter(None, (self.own(step) for bundle in self.bundles for step in bundle.steps))
        needs = [need for step in steps for need in step.action.needs]
        return [each for goal in self.goals for each in goal.literals] + needs

    @cached_property
    def _relevant(self) -> tuple[list[TemporalAction], list[Lit]]:
        givers: dict[Lit, list[TemporalAction]] = {}
        for action in self.ground.actions.values():
            for literal in action.gives if action.by in self.performers else ():
                givers.setdefault(atom_of(literal), []).append(action)
        actions, atoms, wanted = dict[TemporalAction, None](), dict[Lit, None](), self.wanted
        while fresh := [atom for atom in self.ground.bearing_on(wanted) if atom not in atoms]:
            useful = [action for atom in fresh for action in givers.get(atom, ())]
            atoms |= dict.fromkeys(fresh)
            actions |= dict.fromkeys(useful)
            wanted = [need for action in useful for need in action.needs]
        return list(actions), list(atoms)

    @property
    def actions(self) -> list[TemporalAction]:
        """The actions that could help or hinder the goals."""
        return self._relevant[0]

    @property
    def atoms(self) -> list[Lit]:
        return self._relevant[1]

    @cached_property
    def horizon(self) -> int:
        """The last time that a plan may use.

        If a goal has no deadline, this allows for each action and each rule once, after the last
        fact.
        """
        ends = [step.end for bundle in self.bundles for step in bundle.steps]
        latest = max([0, *ends, *(goal.deadline or 0 for goal in self.goals)])
        if any(goal.deadline is None for goal in self.goals):
            atoms, ground = set(self.atoms), self.ground
            rules = [r for head, its in ground.rules.items() if atom_of(head) in atoms for r in its]
            known = (time for literal, time in ground.facts if atom_of(literal) in atoms)
            set_times = [action.after for action in self.actions] + [r.time or 0 for r in rules]
            latest = max([latest, *known, *set_times])
            latest += sum(action.takes for action in self.actions)
            latest += sum(max(delay for _, delay in rule.body) for rule in rules)
        size = len(self.atoms) + len(self.actions)
        if latest * size > limits.PLANNED_CELLS:
            cause = f"{latest:,} time points for each of {size:,} atoms and actions are too many"
            hint = f"the limit is {limits.PLANNED_CELLS:,} in all; give an earlier deadline"
            raise InputError(cause, hint)
        return latest

    def starts(self, action: TemporalAction) -> range:
        last = self.horizon if action.before is None else min(self.horizon, action.before)
        return range(action.after, last - action.takes + 1)

    def due(self, goal: Goal) -> range:
        return range(goal.earliest, (self.horizon if goal.deadline is None else goal.deadline) + 1)

    def needs(self, schedule: Schedule) -> Iterator[tuple[int, Lit, int]]:
        """What must be warranted, each as the number of a step or goal, a literal and a time."""
        needy = [(step.action.needs, step.start) for step in schedule.steps]
        needy += zip((goal.literals for goal in self.goals), schedule.reached, strict=True)
        return ((n, lit, time) for n, (literals, time) in enumerate(needy) for lit in literals)
