"""The outcome of checking a plan: its faults, its history, and what supports what."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pdgp.planning.pddl.actions import Action, Change, Moment
from pdgp.planning.pddl.formulas import (
    TOTAL_TIME,
    Expression,
    Formula,
    Preference,
    State,
    Value,
    is_total,
    preference_counted,
    steps_like,
)
from pdgp.planning.pddl.plans import Plan
from pdgp.planning.pddl.tasks import Task, show_value
from pdgp.planning.validation.faults import Fault, Narrator
from pdgp.planning.validation.history import Happening, History
from pdgp.planning.validation.trajectory import Trajectory
from pdgp.support.atoms import Atom
from pdgp.support.display import Tabular
from pdgp.support.numbers import Quantity, Time, quantity_of


class Support(NamedTuple):
    """A causal link: `atom` helps to make `condition` true, for a step or (None) for the goal.

    `source` is what gave the atom its value: a happening, or None for the initial state.
    """

    step: int | None
    moment: Moment
    condition: Formula
    atom: Atom
    source: Happening | None

    @property
    def provider(self) -> int | None:
        """The step that gave the atom its value, if one did."""
        return self.source.step if self.source else None


@dataclass(frozen=True, eq=False, repr=False)
class Run(Tabular):
    """The result of executing a plan in a task. Steps are known by their index in the plan."""

    task: Task
    plan: Plan
    actions: Sequence[Action | None]
    """Each step's ground action, where it has one."""
    history: History
    starts: Mapping[int, Happening]
    ends: Mapping[int, Happening]
    timed: Sequence[tuple[Happening, Change]]
    over: int
    """The tick after everything has happened."""
    faults: tuple[Fault, ...]
    """Every fault, in order of time."""

    @property
    def valid(self) -> bool:
        return not self.faults

    @cached_property
    def makespan(self) -> Time:
        return self.plan.makespan

    @property
    def root_faults(self) -> list[Fault]:
        return [fault for fault in self.faults if fault.follows is None]

    @cached_property
    def words(self) -> Narrator:
        return Narrator(self.plan, self.task.domain, self.history)

    def facts(self, tick: int | None = None) -> dict[Atom, Value]:
        """All that holds just before `tick`, by default at the end."""
        return self.history.facts(tick)

    def supports(self) -> Iterator[Support]:
        """What each condition and goal that holds rests on. For an invariant: at its start."""
        for index, action in enumerate(self.actions):
            if action:
                began = self.starts[index].tick
                ticks = (began, began + 1, self.ends.get(index, self.starts[index]).tick)
                for moment in Moment:
                    yield from self._supports(
                        index, moment, action.conditions[moment], ticks[moment]
                    )
        yield from self._supports(None, Moment.END, self.task.goals, self.over)

    def value_of(self, support: Support) -> Value:
        """The value that a support's atom has when the condition reads it."""
        return self.history.before(support.source.tick + 1 if support.source else 0)(support.atom)

    def fact_of(self, support: Support) -> str:
        """What a support rests on, as PDDL."""
        return show_value(support.atom, self.value_of(support), self.task.domain)

    def _supports(
        self, step: int | None, moment: Moment, conditions: Sequence[Formula], tick: int
    ) -> Iterator[Support]:
        state = self.history.before(tick)
        for condition in conditions:
            for atom in condition.grounds(state) if condition.holds(state) else ():
                write = self.history.last_write(atom, tick)
                yield Support(step, moment, condition, atom, write.happening if write else None)

    @cached_property
    def _totals(self) -> dict[Atom, Value]:
        totals: Counter[Atom] = Counter()
        for call, count in Counter(step.call for step in self.plan.steps).items():
            totals.update({steps_like(call[:n]).atom: count for n in range(1, len(call) + 1)})
        return {**totals, TOTAL_TIME: quantity_of(self.makespan)}

    def state(self, tick: int | None = None) -> State:
        """The state just before `tick`, by default the last, with the plan's totals added."""
        world = self.history.before(tick or self.over)
        return lambda atom: self._total(atom) if is_total(atom) else world(atom)

    def _total(self, atom: Atom) -> Value:
        name = preference_counted(atom)
        return self.violations.get(name, 0) if name else self._totals.get(atom, 0)

    @cached_property
    def trajectory(self) -> Trajectory:
        return Trajectory(self.history, self.state)

    def preferences(self) -> Iterator[tuple[Preference, bool]]:
        """Each instance of a preference, with whether it is met. An action's has one per step."""
        for each in self.task.preferences:
            yield each, self.satisfies(each.body)
        for index, action in enumerate(self.actions):
            for moment, conditions in zip(
                Moment, action.conditions if action else (), strict=False
            ):
                for soft in (c for c in conditions if isinstance(c, Preference)):
                    yield soft, self._meets(index, moment, soft.body)

    def _meets(self, step: int, moment: Moment, condition: Formula) -> bool:
        began, ended = self.starts[step].tick, self.ends.get(step, self.starts[step]).tick
        if moment is Moment.OVER_ALL:
            return self.history.first_when(condition, False, began, ended) is None
        return condition.holds(self.history.before(began if moment is Moment.START else ended))

    @cached_property
    def violations(self) -> dict[str, int]:
        """How often each named preference is violated, for those that are."""
        return dict(Counter(each.name for each, met in self.preferences() if each.name and not met))

    def inputs(self, atoms: Iterable[Atom]) -> set[Atom]:
        """The fluents and facts behind these atoms.

        An `is-violated` count gives way to the atoms that its preferences read, and counts of steps
        are dropped.
        """
        atoms = set(atoms)
        if names := set(filter(None, map(preference_counted, atoms))):
            bodies = (each.body for each, _ in self.preferences() if each.name in names)
            atoms.update(atom for body in bodies for atom in body.atoms())
        return {atom for atom in atoms if atom == TOTAL_TIME or not is_total(atom)}

    def measure(self, expression: Expression) -> Quantity | None:
        """An expression's value at the end of the run, or None if it has none."""
        return expression.value(self.state())

    @property
    def metric(self) -> Quantity | None:
        """The value of the problem's `:metric`, or None if it has none."""
        return self.measure(self.task.metric.expression) if self.task.metric else None

    def satisfies(self, rule: Formula, tick: int | None = None) -> bool:
        """Whether a bound rule holds just before `tick`, by default at the end of the run."""
        return self.trajectory.truth(rule, tick or self.over) is True
