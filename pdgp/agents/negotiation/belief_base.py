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
    TemporalFact,
    Theory,
    complement,
    merged,
)
from pdgp.tdelp.planner.plans import PartialPlan, solve
from pdgp.tdelp.planner.problems import Bundle, PlanningProblem


class BeliefBase:
    def __init__(self, name: str, program: Program, budget: Budget) -> None:
        self.name = name
        self._beliefs = program.theory(name)
        self._shared = {other: set(program.theory()) for other in program.agents}
        self._menaces: dict[str, list[DefeasibleRule]] = {}
        self._solved = cache(lambda *parts: solve(PlanningProblem(*parts), budget))

    @property
    def theory(self) -> Theory:
        return (*self._beliefs, *(rule for rules in self._menaces.values() for rule in rules))

    def learn(self, source: str, statements: Iterable[Statement]) -> None:
        self._beliefs = merged(self._beliefs, statements := list(statements))
        self._shared[source].update(statements)

    def threatened(self, source: str, threat: tuple[Lit, ScheduledAction] | None) -> None:
        """While a threat stands, its condition is a reason to expect its action's effects."""
        self._menaces[source] = (
            [
                DefeasibleRule(e, ((threat[0], threat[1].action.takes),))
                for e in threat[1].action.gives
            ]
            if threat
            else []
        )

    def unshared(
        self, hearer: str, literals: Iterable[Lit], *, actions: bool, against: bool
    ) -> list[Statement]:
        """What it knows that could support these literals, or also speak `against` them, and the
        hearer may not.
        """
        return [
            each
            for each in self._bearing(literals, actions, against)
            if each not in self._shared[hearer]
        ]

    def _bearing(
        self, literals: Iterable[Lit], actions: bool, against: bool
    ) -> Iterator[Statement]:
        def name(literal: Lit) -> str:
            return literal[0].removeprefix("~") if against else literal[0]

        wanted, left = (
            set(map(name, literals)),
            dict.fromkeys(self.theory if against else self._beliefs),
        )
        while found := [each for each in left if not wanted.isdisjoint(map(name, _sides(each)[0]))]:
            for each in found:
                del left[each]
                if actions or not isinstance(each, TemporalAction):
                    wanted.update(map(name, _sides(each)[1]))
                    yield each

    def foresees_harm(self, literals: Iterable[Lit]) -> bool:
        """Whether something speaks against one of these even if nobody acts."""
        idle = GroundTheory(
            tuple(each for each in self.theory if not isinstance(each, TemporalAction))
        )
        return any(complement(literal) in idle.rules for literal in literals)

    def bundle(self, deal: Deal, *, agreed: bool) -> Bundle:
        price = deal.price if deal.buyer == self.name else -deal.price
        return Bundle((*deal.gives, *deal.takes), price, agreed)

    def plan(
        self, goals: Iterable[Goal], bundles: Iterable[Bundle], *partners: str
    ) -> PartialPlan | None:
        """The partners' actions may be planned too."""
        return self._solved(self.theory, tuple(goals), (self.name, *partners), tuple(bundles))


def _sides(statement: Statement) -> tuple[Iterable[Lit], Iterable[Lit]]:
    """What it gives, and what it rests on."""
    if isinstance(statement, TemporalFact):
        return [statement.literal], ()
    if isinstance(statement, DefeasibleRule):
        return [statement.head], [literal for literal, _ in statement.body]
    return statement.gives, statement.needs
