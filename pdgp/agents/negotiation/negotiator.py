"""An agent that negotiates from its own part of a file, and what it has been told."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

from pdgp.agents.negotiation.belief_base import BeliefBase
from pdgp.agents.negotiation.public_record import NegotiationRecord
from pdgp.dialogue.acts import Act
from pdgp.protocols.negotiation.moves import (
    Deal,
    MoveContent,
    Performative,
    act,
    literal_term,
    offer,
    step_of,
    step_term,
    steps_of,
    steps_term,
)
from pdgp.protocols.negotiation.rules import NEGOTIATION
from pdgp.protocols.negotiation.state import NegotiationState
from pdgp.solving.budget import Budget
from pdgp.tdelp.concessions import CONCESSIONS
from pdgp.tdelp.construction import ArgumentBuilder
from pdgp.tdelp.grounding import GroundTheory
from pdgp.tdelp.language import Goal, Lit, Program, ScheduledAction
from pdgp.tdelp.planner.plans import PartialPlan
from pdgp.tdelp.planner.problems import Bundle, effects
from pdgp.tdelp.warrant import Dialectic


class Negotiator:
    """An agent that buys the services that its plan needs, and sells those that others ask for."""

    def __init__(self, name: str, program: Program, budget: Budget) -> None:
        self.name, self.beliefs = name, BeliefBase(name, program, budget)
        self._party, self._team, self._budget = program.agents[name], program.teams[name], budget
        self._heard = 0
        self._goal_index = 0
        """The goal that it now pursues. It settles for the next if this one cannot be had."""
        self._asked: dict[str, Goal] = {}
        self._wants: dict[str, Goal] = {}
        self._reserve_prices: dict[str, int] = {}
        """The lowest price at which each of its offers is worth making."""
        self._persuasions: dict[str, MoveContent] = {}
        self._offered: set[tuple[Goal, Deal]] = set()

    @property
    def goals(self) -> list[Goal]:
        return self._party.goals[self._goal_index : self._goal_index + 1]

    def catch_up(self, record: NegotiationRecord) -> None:
        for move, state in record.told[self.name][self._heard :]:
            self._hear(move, state)
        self._heard = len(record.told[self.name])

    def _hear(self, move: Act, state: NegotiationState) -> None:
        """Definitions 1 and 2: whatever is told joins the hearer's beliefs and actions."""
        content, other = MoveContent(move), move.speaker
        self.beliefs.learn(other, content.statements)
        self.beliefs.threatened(other, state.threats.get((other, self.name)))
        if move.locution == Performative.DEMAND:
            self._wants[other] = content.goal
        elif move.locution == Performative.PERSUASION:
            self._persuasions[other] = content
        elif move.locution == Performative.CHALLENGE and (other, self.name) not in state.offers:
            settling = self._asked.get(other) in self.goals and not self.best(state)
            if settling and not self.beliefs.plan(self.goals, self._agreed(state), other):
                self._settle_for_less()

    def _settle_for_less(self) -> bool:
        if possible := self._goal_index + 1 < len(self._party.goals):
            self._goal_index += 1
        return possible

    def _agreed(self, state: NegotiationState) -> list[Bundle]:
        pairs = (pair for pair in state.pairs if self.name in pair and pair in state.deals)
        return [self.beliefs.bundle(state.deals[pair], agreed=True) for pair in pairs]

    def _offers(self, state: NegotiationState) -> dict[Bundle, Deal]:
        pairs = (pair for pair in state.pairs if pair[1] == self.name and pair in state.offers)
        deals = (state.offers[pair] for pair in pairs)
        return {self.beliefs.bundle(deal, agreed=False): deal for deal in deals}

    def alone(self, state: NegotiationState, *more: Bundle) -> PartialPlan | None:
        """Its cheapest plan, given the deals that it has made."""
        return self.beliefs.plan(self.goals, [*self._agreed(state), *more])

    def best(self, state: NegotiationState) -> PartialPlan | None:
        """Its cheapest plan, if it may also take any of the offers that are open to it."""
        return self.alone(state, *self._offers(state))

    def fallback(self, state: NegotiationState, *more: Bundle) -> PartialPlan | None:
        """Its cheapest plan if it gives up its goal and only honours its deals."""
        return self.beliefs.plan([], [*self._agreed(state), *more])

    def speak(self, record: NegotiationRecord, lull: int) -> Act:
        self._budget.check()
        self.catch_up(record)
        state, other = record.state, record.state.pair[1]
        while state.quiet and self.goals and not self.best(state) and self._settle_for_less():
            continue
        sources = self._withdrawals, self._as_buyer, self._as_seller
        passing = act(Performative.PASS, self.name, other)
        options = chain(*(source(state, other) for source in sources), [passing])
        move = next(each for each in options if not NEGOTIATION.broken(state, each))
        self.beliefs.learn(other, MoveContent(move).statements)
        return move

    def _withdrawals(self, state: NegotiationState, other: str) -> Iterator[Act]:
        """Withdraw an offer that it can no longer honour, or a threat that would cost it its goal.

        Then answer a threat from the other agent with one of its own, if it has one.
        """
        keeps_goal = self.alone(state) and (other, self.name) not in state.commands
        plan = self.alone if keeps_goal else self.fallback
        own = state.offers.get(state.pair)
        if own and not plan(state, self.beliefs.bundle(own, agreed=True)):
            yield act(Performative.WITHDRAW, self.name, other, "offer")
        if (threat := state.threats.get(state.pair)) and not self._dares(state, threat[1]):
            yield act(Performative.WITHDRAW, self.name, other, "threat")
        if their_threat := state.threats.get(state.back):
            yield from self._threats(state, other, their_threat[1].action.gives)

    def _dares(self, state: NegotiationState, step: ScheduledAction) -> bool:
        """Whether it would still have a plan if it had to carry out a threatened step."""
        plan = self.alone if self.alone(state) else self.fallback
        return bool(plan(state, Bundle((step,), agreed=True)))

    def _threats(self, state: NegotiationState, other: str, feared: Sequence[Lit]) -> Iterator[Act]:
        """Its threats against the `feared` literals, limited to actions that it could take now."""
        for condition, call in (each for each in self._party.threats if each[0] in feared):
            ground = GroundTheory(self.beliefs.theory)
            action = ground.actions.get((call, self.name))
            if action and state.pair not in state.threats:
                dialectic = Dialectic(ArgumentBuilder(ground, action.needs, self._budget))
                if all(dialectic.warranting(need, 0) for need in action.needs):
                    terms = literal_term(condition), step_term(ScheduledAction(action, 0))
                    yield act(Performative.AGENT_THREAT, self.name, other, *terms)

    def _as_buyer(self, state: NegotiationState, other: str) -> Iterator[Act]:
        if not self.goals:
            return
        (goal,), own = self.goals, self.alone(state)
        could_use_help = not own or own.cost_to(self.name)
        if self._asked.get(other) != goal and could_use_help and not self._agreed(state):
            self._asked[other] = goal
            against = self.beliefs.foresees_harm(goal.literals)
            told = self.beliefs.unshared(other, goal.literals, actions=True, against=against)
            yield act(Performative.DEMAND, self.name, other, goal, *told)
        if not (deal := state.offers.get(state.back)):
            return
        offers, best = self._offers(state), self.best(state)
        bundle = self.beliefs.bundle(deal, agreed=False)
        if best and bundle in best.schedule.taken:
            if state.quiet:  # Until then, a rival may yet make a better offer.
                yield act(Performative.ACCEPT, self.name, other)
            return
        taking = self.alone(state, *(each._replace(agreed=each == bundle) for each in offers))
        if taking is None and (
            told := self.beliefs.unshared(other, goal.literals, actions=False, against=True)
        ):
            yield act(Performative.PLAN_THREAT, self.name, other, other, *told)
        elif taking and best and (tie := deal.price - taking.cost + best.cost) > 0:
            # `tie` is the price at which this offer would be as good as the buyer's best plan.
            rival = next((offers[each] for each in best.schedule.taken if each in offers), None)
            seller, steps = (rival.seller, rival.gives) if rival else (self.name, ())
            gives = steps_term("gives", steps)
            yield act(Performative.PERSUASION, self.name, other, tie, seller, gives)

    def _as_seller(self, state: NegotiationState, other: str) -> Iterator[Act]:
        if (goal := self._wants.get(other)) is None:
            return
        standing, commanded = state.offers.get(state.pair), state.back in state.commands
        if standing and (pressure := self._persuasions.pop(other, None)):
            yield from self._under_pressure(state, standing, pressure)
        may_offer = not standing and state.pair not in state.deals
        if may_offer and (commanded or not self._holds_back(state, other)):
            deal = self._deal(state, goal, commanded)
            told = self.beliefs.unshared(other, goal.literals, actions=False, against=False)
            if deal and (deal.gives or told or commanded) and (goal, deal) not in self._offered:
                self._offered.add((goal, deal))
                yield offer(deal, told)
        if commanded:
            told = self.beliefs.unshared(other, goal.literals, actions=True, against=True)
            yield act(Performative.CHALLENGE, self.name, other, *told)

    def _holds_back(self, state: NegotiationState, other: str) -> bool:
        """Whether to put off making an offer.

        If each has just made a demand of the other, the one whose turn comes first offers first. An
        agent also waits if it means to accept the other's offer of an exchange.
        """
        both_demand = all(state.demands.get(pair) is False for pair in (state.pair, state.back))
        if both_demand and not state.passes:
            return state.pairs.index(state.pair) > state.pairs.index(state.back)
        theirs, best = state.offers.get(state.back), self.best(state)
        if not (theirs and theirs.takes and best):
            return False
        return self.beliefs.bundle(theirs, agreed=False) in best.schedule.taken

    def _under_pressure(
        self, state: NegotiationState, standing: Deal, pressure: MoveContent
    ) -> Iterator[Act]:
        """Answer persuasion: show that the rival's offer would fail, ask less, or threaten."""
        other, rival = standing.buyer, pressure.parts["seller"].name
        goal, least = self._wants[other], self._reserve_prices[other]
        steps = steps_of(pressure.parts["gives"], rival)
        doubts = self.beliefs.unshared(other, goal.literals, actions=False, against=True)
        if steps and doubts:
            yield act(Performative.PLAN_THREAT, self.name, other, rival, *doubts)
        price = CONCESSIONS[self._party.concedes](least, standing.price, pressure.price)
        if least <= price < standing.price:
            yield offer(standing._replace(price=price))
        yield from self._threats(state, other, [literal for literal, _ in effects(steps)])

    def _deal(self, state: NegotiationState, goal: Goal, commanded: bool) -> Deal | None:
        """The offer for a goal: what each does for the other in their cheapest joint plan."""
        other, agreed, own = goal.owner, self._agreed(state), self.alone(state)

        def joint(literals: Sequence[Lit]) -> PartialPlan | None:
            theirs = goal._replace(literals=tuple(literals))
            found = self.beliefs.plan([theirs, *self.goals], agreed, other)
            may_forgo = commanded or not own
            return self.beliefs.plan([theirs], agreed, other) if may_forgo and not found else found

        plan, part = joint(goal.literals), list[Lit]()
        if not (plan or commanded) and len(goal.literals) != 1:
            # The whole goal is out of reach, so offer as much of it as can be had.
            for literal in goal.literals:
                if more := joint([*part, literal]):
                    plan, part = more, [*part, literal]
        if plan is None:
            return None
        gives, takes = _exchange(plan, self.name)
        served = len(plan.problem.goals) > 1 and not own
        before = own or self.fallback(state)
        extra = max(0, plan.cost_to(self.name) - (before.cost_to(self.name) if before else 0))
        rate, free_until = self._party.overtime
        overtime = rate * sum(max(0, s.end - max(s.start, free_until)) for s in gives)
        unpaid = commanded or served or other in self._team or not gives
        self._reserve_prices[other] = overtime + (0 if unpaid else extra)
        price = self._reserve_prices[other] + (0 if unpaid else self._party.margin)
        return Deal(self.name, other, price, gives, takes)


def _exchange(
    plan: PartialPlan, seller: str
) -> tuple[tuple[ScheduledAction, ...], tuple[ScheduledAction, ...]]:
    """The seller's steps on which the buyer relies, and the buyer's on which the seller does."""
    steps, providers = plan.steps, dict[int, set[int]]()
    for link in plan.links:
        providers.setdefault(link.point, set()).update(link.providers)
    owners = [*(step.action.by for step in steps), *(goal.owner for goal in plan.problem.goals)]

    def relied_on_by(agent: str, provider: str) -> tuple[ScheduledAction, ...]:
        points = [n for n, owner in enumerate(owners) if owner == agent]
        # The list grows as it is read, so the providers' own providers are found too.
        for point in points:
            points += providers.get(point, set()) - set(points)
        found = (steps[n] for n in sorted(points) if owners[n] == provider and n < len(steps))
        free = (step for step in found if not plan.schedule.is_fixed(step))
        return tuple(step_of(step_term(step), provider) for step in free)

    buyer = owners[len(steps)]  # `_deal` puts the buyer's goal first.
    return relied_on_by(buyer, seller), relied_on_by(seller, buyer)
