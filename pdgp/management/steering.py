"""Steering a managed plan towards one that every agent accepts, as `propose` does for a new one."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from time import monotonic

from pdgp.critique.group import Group
from pdgp.management.plans import ManagedPlan
from pdgp.planning.planners.interface import Planner
from pdgp.proposing.conflicts import conflict_among, seek_compromise
from pdgp.proposing.demands import ExaminedPlan, ObeyRule, rule_demands, value_demands
from pdgp.proposing.search import Failure, PlanSearch
from pdgp.support.errors import TimeLimitError

_SECONDS_TO_DO_BETTER = 3.0
"""How long to look for a plan that more accept, before settling for one that merely holds."""


class Steering:
    """Looks for other ways to go on from the steps that a managed plan has begun."""

    def __init__(
        self, managed: ManagedPlan, planner: Planner | str | None, deadline: float
    ) -> None:
        self._managed, self._planner, self._deadline = managed, planner, deadline

    @cached_property
    def _search(self) -> PlanSearch:
        managed = self._managed
        return PlanSearch(
            Group(managed.scenario),
            self._planner,
            self._deadline - monotonic(),
            like=managed.candidate.with_steps(managed.plan),
            done=[step for step in managed.plan.steps if step.start < managed.now],
            now=managed.now,
        )

    @cached_property
    def _rules(self) -> list[ObeyRule]:
        return rule_demands(self._search.group, self._search.numbers)

    def best(self, known: ManagedPlan | None) -> ManagedPlan | Failure:
        """A plan that holds and that the most agents accept. `known` is kept if it is one."""
        holding = known if known and known.grounds.holds else None
        scenario = self._managed.scenario
        wishes = value_demands(scenario, scenario.agents)
        if holding and (not wishes or holding.evaluation.recommended):
            return holding
        search = self._search
        with suppress(TimeLimitError):
            if wishes and isinstance(
                search.find([*self._rules, *wishes], self._seconds(), accepted=True), Failure
            ):
                seek_compromise(search, self._rules, self._seconds())
        to_beat = len(holding.evaluation.ranking[0].accepted_by) if holding else -1
        sound = (option for option in search.options if option.case.sound)
        if (most := max(sound, key=search.acceptances, default=None)) and (
            search.acceptances(most) > to_beat
        ):
            adopted = self._adopted(most)
            holding = holding if isinstance(adopted, Failure) else adopted
        return holding or self._adopted(search.find(self._rules, self._deadline - monotonic()))

    def _seconds(self) -> float:
        return min(_SECONDS_TO_DO_BETTER, (self._deadline - monotonic()) / 3)

    def conflict(self) -> Sequence[str]:
        """The rules that leave no plan, once `best` has proved that there is none."""
        return conflict_among(self._search, self._rules, self._planner, self._seconds()).sentences

    def _adopted(self, found: ExaminedPlan | Failure) -> ManagedPlan | Failure:
        if isinstance(found, Failure):
            return found
        assert found.candidate.plan
        adopted = self._managed.with_plan(found.candidate.plan)
        return adopted if adopted.grounds.holds else Failure.GAVE_UP
