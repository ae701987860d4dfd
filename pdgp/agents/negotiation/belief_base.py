"""What one negotiator believes, what it has told each other, and the plans that it can make."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache

from pdgp.protocols.negotiation.moves import Deal
from pdgp.solving.budget import Budget
from pdgp.tdelp.grounding import GroundTheory
from pdgp.tdelp.language import (
    DefeasibleRule,
    Goal,
    Lit,
    Program,
    ScheduledAction,
    Statement,
    TemporalAction,
    Theory,
    complement,
    conclusions_of,
    merged,
    premises_of,
    without_actions,
)
from pdgp.tdelp.planner.plans import PartialPlan, solve
from pdgp.tdelp.planner.problems import Bundle, PlanningProblem


class BeliefBase:
    """One negotiator's facts, rules and actions, and which of them each other agent knows."""

    def __init__(self, name: str, program: Program, budget: Budget) -> None:
        self.name = name
        self._beliefs = program.theory(name)
        self._shared = {other: set(program.theory()) for other in program.agents}
        self._threat_rules: dict[str, list[DefeasibleRule]] = {}
        self._solved = cache(lambda *parts: solve(PlanningProblem(*parts), budget))

    @property
    def theory(self) -> Theory:
        return (*self._beliefs, *(rule for rules in self._threat_rules.values() for rule in rules))

    def learn(self, source: str, statements: Iterable[Statement]) -> None:
        self._beliefs = merged(self._beliefs, statements := list(statements))
        self._shared[source].update(statements)

    def threatened(self, source: str, threat: tuple[Lit, ScheduledAction] | None) -> None:
        """While a threat stands, its condition is a reason to expect its action's effects."""
        self._threat_rules[source] = []
        if threat:
            condition, step = threat
            body = ((condition, step.action.takes),)
            self._threat_rules[source] = [DefeasibleRule(each, body) for each in step.action.gives]

    def unshared(
        self, hearer: str, literals: Iterable[Lit], *, actions: bool, against: bool
    ) -> list[Statement]:
        """The statements that could support these literals and that the hearer may not know.

        Actions are included if `actions`, and what speaks against the literals if `against`.
        """
        relevant = self._bearing(literals, actions, against)
        return [each for each in relevant if each not in self._shared[hearer]]

    def _bearing(
        self, literals: Iterable[Lit], actions: bool, against: bool
    ) -> Iterator[Statement]:
        """Chain backwards from the literals, matching by predicate name alone."""

        def name(literal: Lit) -> str:
            return literal[0].removeprefix("~") if against else literal[0]

        wanted = set(map(name, literals))
        left = dict.fromkeys(self.theory if against else self._beliefs)
        while found := [s for s in left if not wanted.isdisjoint(map(name, conclusions_of(s)))]:
            for each in found:
                del left[each]
                if actions or not isinstance(each, TemporalAction):
                    wanted.update(map(name, premises_of(each)))
                    yield each

    def foresees_harm(self, literals: Iterable[Lit]) -> bool:
        """Whether something speaks against one of these even if nobody acts."""
        idle = GroundTheory(without_actions(self.theory))
        return any(complement(literal) in idle.rules for literal in literals)

    def bundle(self, deal: Deal, *, agreed: bool) -> Bundle:
        """A deal as this agent's planner sees it. To the seller its price is a negative cost."""
        price = deal.price if deal.buyer == self.name else -deal.price
        return Bundle((*deal.gives, *deal.takes), price, agreed)

    def plan(
        self, goals: Iterable[Goal], bundles: Iterable[Bundle], *partners: str
    ) -> PartialPlan | None:
        """A cheapest plan for the goals, from this agent's actions and those of its `partners`."""
        return self._solved(self.theory, tuple(goals), (self.name, *partners), tuple(bundles))
