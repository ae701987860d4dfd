"""PDDL 3's state trajectory constraints (Gerevini and Long 2005), on the history of one run.

A constraint's conditions keep their truth until one of their atoms changes. So only the states
after such changes are looked at, and the work is linear in the length of the plan.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from pdgp.planning.pddl.formulas import Connective, Formula, Modality, State, Temporal
from pdgp.planning.validation.history import History
from pdgp.support.numbers import EXACT, Time

_FOR_EVER = Time("Infinity")


class ConstraintOutcome(NamedTuple):
    """Whether a constraint is met. `truth` is None if that depends on an undefined fluent."""

    truth: bool | None
    tick: int | None = None
    """The tick that begins the deciding state, if one state decides. 0 is the initial state."""


class _Sample(NamedTuple):
    """The truth of a constraint's first and last conditions, from a tick to the next sample."""

    tick: int
    time: Time
    first: bool
    second: bool


class Trajectory:
    """Evaluates trajectory constraints on the sequence of states of one run."""

    def __init__(self, history: History, state: Callable[[int], State]) -> None:
        """`state` gives the state just before a tick."""
        self._history, self._state = history, state
        self._outcomes: dict[Temporal, ConstraintOutcome] = {}

    def truth(self, rule: Formula, tick: int) -> bool | None:
        """A bound rule's truth. Outside any temporal operator, it is read just before `tick`."""
        if isinstance(rule, Connective):
            return rule.settle(lambda part: self.truth(part, tick))[0]
        if isinstance(rule, Temporal):
            return self.ruling(rule).truth
        return rule.truth(self._state(tick))

    def deciding(self, rule: Formula, tick: int) -> Iterator[Formula]:
        """The smallest parts of a rule that give it its truth."""
        if isinstance(rule, Connective):
            for part in rule.settle(lambda part: self.truth(part, tick))[1]:
                yield from self.deciding(part, tick)
        else:
            yield rule

    def ruling(self, rule: Temporal) -> ConstraintOutcome:
        """Whether a temporal constraint is met, and the state that shows it."""
        if rule not in self._outcomes:
            self._outcomes[rule] = self._evaluate(rule)
        return self._outcomes[rule]

    def _evaluate(self, rule: Temporal) -> ConstraintOutcome:
        ticks = self._history.states_of(set(rule.atoms()))
        truths = [[part.truth(self._state(tick + 1)) for part in rule.parts] for tick in ticks]
        # An undefined condition leaves the answer standing only if any truth would give it.
        outcomes = []
        for columns in product(*(_extremes(rule, each) for each in zip(*truths, strict=True))):
            samples = [
                _Sample(tick, self._history.times[tick], first, second)
                for tick, first, second in zip(ticks, columns[0], columns[-1], strict=True)
            ]
            outcomes.append(_monitor(rule, samples))
        if len({each.truth for each in outcomes}) == 1:
            return outcomes[0]
        return ConstraintOutcome(
            None, next(t for t, row in zip(ticks, truths, strict=True) if None in row)
        )


def _extremes(rule: Temporal, truths: Sequence[bool | None]) -> list[list[bool]]:
    """A condition's truths, with the undefined ones filled in as best and worst for the rule."""
    if None not in truths:
        return [list(map(bool, truths))]
    if rule.word is not Modality.AT_MOST_ONCE:  # Every other operator is monotonic.
        return [[guess if each is None else each for each in truths] for guess in (False, True)]
    steady, flickering = [False], [False]
    for each in truths:
        steady.append(steady[-1] if each is None else each)
        flickering.append(not flickering[-1] if each is None else each)
    return [steady[1:], flickering[1:]]


def _monitor(rule: Temporal, samples: Sequence[_Sample]) -> ConstraintOutcome:
    """Apply a temporal operator's definition to the samples of a run."""
    # `sometime`, `sometime-after` and `hold-after` are their timed forms with no time limit.
    times = (*rule.times, _FOR_EVER)
    if rule.word is Modality.AT_END:
        return ConstraintOutcome(samples[-1].first, samples[-1].tick)
    if rule.word in (Modality.SOMETIME, Modality.WITHIN):
        met = next((each for each in samples if each.first), None)
        return (
            ConstraintOutcome(False)
            if met is None
            else ConstraintOutcome(met.time <= times[0], met.tick)
        )
    match rule.word:
        case Modality.ALWAYS:
            violation = next((each for each in samples if not each.first), None)
        case Modality.HOLD_DURING | Modality.HOLD_AFTER:
            violation = _lapse(samples, times[0], times[1])
        case Modality.AT_MOST_ONCE:
            violation = _second_time(samples)
        case Modality.SOMETIME_BEFORE:
            earliest = next((each for each in samples if each.first or each.second), None)
            violation = earliest if earliest and earliest.first else None
        case _:
            violation = _unanswered(samples, times[0])
    return (
        ConstraintOutcome(True) if violation is None else ConstraintOutcome(False, violation.tick)
    )


def _lapse(samples: Sequence[_Sample], start: Time, end: Time) -> _Sample | None:
    """The first state between two times that lacks the condition. The last state lasts for ever."""
    at_start = [each for each in samples if each.time <= start][-1:]
    during = (each for each in samples if start < each.time < end)
    return next((each for each in (*at_start, *during) if not each.first), None)


def _second_time(samples: Sequence[_Sample]) -> _Sample | None:
    """The state in which the condition comes true for the second time."""
    rises = [now for n, now in enumerate(samples) if now.first and not (n and samples[n - 1].first)]
    return rises[1] if len(rises) > 1 else None


def _unanswered(samples: Sequence[_Sample], limit: Time) -> _Sample | None:
    """The first state with the first condition that the second does not follow within `limit`."""
    waiting = None
    for each in samples:
        waiting = waiting or (each if each.first else None)
        if waiting and each.second:
            if EXACT.subtract(each.time, waiting.time) > limit:
                break
            waiting = None
    return waiting
