"""The plan that everyone can accept, or why there is none."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import count as numbers
from time import monotonic

from pdgp.critique.group import Group
from pdgp.evaluation.debate import critique
from pdgp.evaluation.verdicts import Evaluation, evaluate_debate
from pdgp.planning.pddl.plans import Plan
from pdgp.planning.planners.interface import Planner
from pdgp.proposing.conflicts import Conflict, conflict_among, seek_compromise
from pdgp.proposing.demands import AvoidHarm, ExaminedPlan, ObeyRule, rule_demands, value_demands
from pdgp.proposing.improving import improve
from pdgp.proposing.search import Failure, PlanSearch
from pdgp.scenario.model import Candidate
from pdgp.scenario.reader import GivenScenario, as_scenario
from pdgp.support.deadlines import bounded, grace, time_allowed
from pdgp.support.display import Displayable
from pdgp.support.errors import InputError, TimeLimitError

_IMPROVING_SECONDS = 1.0
"""For each plan asked for, and a little more if the first was hard to find."""
_EXPLAINING_SECONDS = 10


class SearchOutcome(StrEnum):
    """How the search for a plan that every agent accepts has ended."""

    FOUND = "found"
    IMPOSSIBLE = "impossible"
    """It has been proved that there is none."""
    NOT_FOUND = "not-found"
    TIMEOUT = "timeout"


@dataclass(frozen=True, repr=False)
class Proposed(Displayable):
    """What `propose` came to."""

    outcome: SearchOutcome
    evaluation: Evaluation
    """The verdicts on the plans found, best first; or else on the compromise, if there is one."""
    conflict: Conflict = field(default_factory=Conflict)

    @property
    def plans(self) -> dict[str, Plan]:
        """The plans that all accept, best first. A listed plan keeps its name."""
        found = self.evaluation.debate.proposals if self.outcome is SearchOutcome.FOUND else {}
        return {name: each.written for name, each in found.items() if each.written}

    @property
    def plan(self) -> Plan | None:
        return next(iter(self.plans.values()), None)


def propose(
    scenario: GivenScenario,
    count: int = 1,
    *,
    planner: Planner | str | None = None,
    timeout: float = 60,
    progress: Callable[[int], object] = lambda examined: None,
) -> Proposed:
    """Find a plan that every agent accepts, or the demands that collide and a compromise.

    It gives up to `count` plans, of which none beats another for everyone. `progress` is told how
    many plans have been examined.
    """
    if count < 1:
        raise InputError(f"cannot propose {count} plans", "ask for 1 or more")
    group, timeout, began = Group(as_scenario(scenario)), bounded(timeout), monotonic()
    search = PlanSearch(group, planner, timeout, progress=progress)
    rules = rule_demands(group, search.numbers)
    demands: list[AvoidHarm | ObeyRule] = [
        *rules,
        *value_demands(group.scenario, group.scenario.agents),
    ]
    first: ExaminedPlan | Failure = Failure.TIMEOUT
    conflict = Conflict()
    with suppress(TimeLimitError), time_allowed(timeout + grace(timeout) / 2):
        for candidate in group.scenario.plans.values():
            search.examine(candidate)
        listed = next(filter(search.is_accepted, search.options), None)
        first = listed or search.find(demands, timeout, search.aim(), accepted=True)
        took = monotonic() - began
        if isinstance(first, ExaminedPlan):
            improve(search, demands, first, count * _IMPROVING_SECONDS + min(took, 2))
        else:
            share = min((timeout - took) / 2, _EXPLAINING_SECONDS + 10 * took)
            if first is Failure.PROVED:
                conflict = Conflict([each.sentence(group.scenario) for each in demands], False)
                conflict = conflict_among(search, demands, planner, share)
            seek_compromise(search, rules, share)
    everything = _evaluation(group, [option.candidate for option in search.options])
    if everything.recommended:
        return Proposed(SearchOutcome.FOUND, _shown(search, _unbeaten(everything)[:count]))
    outcomes = {Failure.PROVED: SearchOutcome.IMPOSSIBLE, Failure.TIMEOUT: SearchOutcome.TIMEOUT}
    outcome = (
        outcomes.get(first, SearchOutcome.NOT_FOUND)
        if isinstance(first, Failure)
        else SearchOutcome.NOT_FOUND
    )
    nearest = [everything.compromise.plan] if everything.compromise else []
    return Proposed(outcome, _shown(search, nearest), conflict)


def _evaluation(group: Group, candidates: Sequence[Candidate]) -> Evaluation:
    return evaluate_debate(critique(group, candidates, suggestions=False))


def _unbeaten(evaluation: Evaluation) -> list[str]:
    """The plans that all accept, best first, less any that an earlier one is as good as for all."""
    kept: list[str] = []
    agents, beats = evaluation.debate.scenario.agents, evaluation.comparisons.beats
    for plan in (each.plan for each in evaluation.ranking if len(each.accepted_by) == len(agents)):
        if all(
            any(beats(a, plan, other) for a in agents)
            and any(beats(a, other, plan) for a in agents)
            for other in kept
        ):
            kept.append(plan)
    return kept


def _shown(search: PlanSearch, names: Sequence[str]) -> Evaluation:
    """The verdicts on these plans alone, with the new ones numbered afresh."""
    listed = search.group.scenario.plans
    candidates = {option.candidate.name: option.candidate for option in search.options}
    fresh: Iterator[str] = (f"new-{n}" if n > 1 else "new" for n in numbers(1))
    unused = (name for name in fresh if name not in listed)
    chosen = [listed.get(name) or replace(candidates[name], name=next(unused)) for name in names]
    return _evaluation(search.group, chosen)
