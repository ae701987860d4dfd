"""Which plan is acceptable to whom and why, and which the group should take."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from pdgp.abstract import Audience
from pdgp.evaluation.acceptance import Judge, Ruling, Verdict
from pdgp.evaluation.amounts import Amounts, amounts_of, criteria_of, worst_of
from pdgp.evaluation.cases import Case
from pdgp.evaluation.choice import Merits
from pdgp.evaluation.compiler import Compilation
from pdgp.evaluation.compromise import Compromise, Distance, evidence_instead
from pdgp.evaluation.debate import Debate, critique_scenario
from pdgp.evaluation.ranking import Comparisons, Ranked, ranking
from pdgp.evaluation.reasons import PlanSentences, Reasons, Voice
from pdgp.evaluation.recommendation import compromising, recommending
from pdgp.scenario.model import GOAL
from pdgp.scenario.reader import GivenScenario
from pdgp.solving.values.conditions import OrderCondition
from pdgp.solving.values.orders import ArgumentStatus, Order
from pdgp.support.display import Tabular


@dataclass(frozen=True)
class Judgement:
    """One audience's verdict on one plan."""

    verdict: Verdict
    reasons: tuple[str, ...]
    """The weightiest first."""
    deciding: tuple[tuple[str, str], ...] = ()
    """For `depends`: the pairs of values, promoted and demoted, whose rank would decide."""


@dataclass(frozen=True)
class Opinion:
    """What one audience makes of the plans."""

    order: Audience
    plans: Mapping[str, Judgement]
    chosen: tuple[str, ...]
    """Its best accepted plans."""


@dataclass(frozen=True, repr=False)
class Evaluation(Tabular):
    """The verdicts on a debate, and the group's decision. Each part is worked out on demand."""

    debate: Debate
    judges: Mapping[str, Judge]
    """A judge for each agent, and then for each further order, keyed as it was typed."""
    barred: Mapping[str, str] = field(default_factory=dict)
    """Plans that what was said may support, but the agents' beliefs do not, each with why."""
    stated: Mapping[str, Mapping[str, set[str]]] = field(default_factory=dict)
    """For agents whose orders are not known: the plans that they said they rank below each."""

    @property
    def compiled(self) -> Compilation:
        return self.debate.compiled

    @property
    def cases(self) -> Mapping[str, Case]:
        return self.debate.cases

    @cached_property
    def rulings(self) -> dict[str, dict[str, Ruling]]:
        """The ruling of each audience on each plan."""
        return {name: self._rulings_of(judge) for name, judge in self.judges.items()}

    def _rulings_of(self, judge: Judge) -> dict[str, Ruling]:
        return dict(zip(self.cases, judge.rule(self.cases.values()), strict=True))

    @cached_property
    def audiences(self) -> dict[str, Opinion]:
        """The opinion of each agent, and then of each further order, keyed as it was typed."""
        opinions = {}
        for name, rulings in self.rulings.items():
            judgements = {plan: self.judgement(name, plan) for plan in rulings}
            accepted = [plan for plan, ruling in rulings.items() if ruling.accepted]
            chosen = self.comparisons.best(name, accepted)
            opinions[name] = Opinion(self.judges[name].audience, judgements, chosen)
        return opinions

    def judgement(self, audience: str, plan: str) -> Judgement:
        voice = Voice(audience if audience in self.debate.scenario.agents else "this order")
        ruling = self.rulings[audience][plan]
        return Judgement(ruling.verdict, self.reasons(audience, plan, voice), ruling.deciding)

    @cached_property
    def _sentences(self) -> dict[str, PlanSentences]:
        return {plan: PlanSentences(self.debate, case) for plan, case in self.cases.items()}

    def reasons(self, audience: str, plan: str, voice: Voice) -> tuple[str, ...]:
        scenario = self.debate.scenario
        agent = scenario.agents.get(audience)
        unrecognised = scenario.values.keys() - agent.recognises if agent else ()
        ruling, order = self.rulings[audience][plan], self.judges[audience].audience
        return Reasons(self._sentences[plan], ruling, order, unrecognised, voice).sentences()

    @cached_property
    def amounts(self) -> dict[str, dict[str, Amounts]]:
        """Each plan's amounts, as each agent measures them in its settled beliefs."""
        found: dict[str, dict[str, Amounts]] = {plan: {} for plan in self.cases}
        if group := self.debate.group:
            for name in self._agents:
                agent = group.settled[name]
                criteria = criteria_of(group.scenario, agent)
                for plan, proposal in self.debate.proposals.items():
                    found[plan][name] = amounts_of(proposal, agent, criteria, group.appraise)
        return found

    @cached_property
    def comparisons(self) -> Comparisons:
        def merits(plan: str, audience: str) -> Merits:
            amounts = self.amounts[plan]
            measured = amounts[audience] if audience in amounts else worst_of(amounts.values())
            return Merits(self.cases[plan].signs, measured)

        by_plan = {plan: {name: merits(plan, name) for name in self.judges} for plan in self.cases}
        return Comparisons(self.judges, by_plan, self.stated)

    @cached_property
    def _agents(self) -> dict[str, Judge]:
        return {n: judge for n, judge in self.judges.items() if n in self.debate.scenario.agents}

    @cached_property
    def ranking(self) -> list[Ranked]:
        """Every plan, best first."""
        for judge in self._agents.values():
            # This fills the judge's cache in one call to the solver, rather than one for each plan.
            judge.rule(self.cases.values())
        return list(ranking(self.debate, self._agents, self.comparisons, self.barred))

    @cached_property
    def _unanimous(self) -> list[Ranked]:
        return [each for each in self.ranking if each.settlement.distance == Distance()]

    @property
    def recommended(self) -> str | None:
        """The best plan that every agent accepts."""
        return self._unanimous[0].plan if self._unanimous else None

    @cached_property
    def compromise(self) -> Compromise | None:
        """With no plan to recommend, the one nearest to being accepted by all, if any can be."""
        if self.recommended or not self.ranking or self.ranking[0].settlement.distance.unsound:
            return None
        first, group = self.ranking[0], self.debate.group if self.debate.complete else None
        instead = evidence_instead(self.cases[first.plan], self._agents, group) if group else ()
        return Compromise(first.plan, first.settlement.concessions(self._agents), instead)

    @property
    def tied(self) -> list[str]:
        """The plans that only the order of listing separates from the recommended one, or else
        from the compromise.
        """
        if not (self.recommended or self.compromise):
            return []
        return [each.plan for each in self.ranking[1:] if each.ties_with(self.ranking[0])]

    @cached_property
    def why(self) -> list[str]:
        """Sentences on why the recommended plan wins, or else on the compromise."""
        if self.recommended:
            return list(recommending(self._unanimous, self.comparisons, self._agents))
        if self.compromise:
            return list(compromising(self.compromise, self.ranking, self._agents, self.debate.pool))
        if not self.cases:
            return ["There is no plan to choose."]
        if self.debate.complete:
            return [
                "An objection stands against every plan, and no evidence for what any agent "
                "believes was found that would remove it. A new plan is needed."
            ]
        return [
            "Every plan has an objection that is not answered, or fails on the agents' beliefs."
        ]

    @cached_property
    def _in_general(self) -> tuple[dict[str, Ruling], dict[str, Ruling]]:
        """The rulings over all orders of the declared values: with `goal` last, and anywhere."""
        goal_last = self.debate.scenario.audience()
        orders = goal_last, Audience((), goal_last.values)
        last, anywhere = (self._rulings_of(Judge(each)) for each in orders)
        return last, anywhere

    def ranks_goal(self, plan: str, audiences: Iterable[str] = ()) -> bool:
        """Whether some audience, or one of these, does not rank a plan's harm above `goal`."""
        orders = [self.judges[name].audience for name in audiences or self.judges]
        return any(not o.prefers(harm, GOAL) for harm in self.cases[plan].harms for o in orders)

    def condition(self, plan: str, *, goal_last: bool) -> OrderCondition:
        """The orders that accept a plan: among those with `goal` last, or among all."""
        last, anywhere = self._in_general
        return (last if goal_last else anywhere)[plan].condition()

    @cached_property
    def _overall(self) -> dict[str, Ruling]:
        last, anywhere = self._in_general
        return {plan: (anywhere if self.ranks_goal(plan) else last)[plan] for plan in self.cases}

    @cached_property
    def conditions(self) -> dict[str, OrderCondition]:
        """The orders that accept each plan. `goal` is last in them, unless `ranks_goal`."""
        distinct = {ruling: ruling.condition() for ruling in set(self._overall.values())}
        return {plan: distinct[ruling] for plan, ruling in self._overall.items()}

    @cached_property
    def status(self) -> dict[str, ArgumentStatus]:
        """Each plan's objective, subjective or indefensible status, over the orders of
        `conditions`.
        """
        values = (*self.debate.scenario.values, GOAL)
        return {plan: _argument_status(ruling, values) for plan, ruling in self._overall.items()}


def _argument_status(ruling: Ruling, values: Order) -> ArgumentStatus:
    def led_by(tops: list[str]) -> Order:
        return tuple(dict.fromkeys([*tops[:1], *values])) if ruling.minded else values

    if ruling.accepted:
        return ArgumentStatus("objective", values, None)
    if ruling.verdict is Verdict.REJECTED:
        return ArgumentStatus("indefensible", None, values)
    accepting = led_by(ruling.hopes or ruling.hopes_at_best)
    return ArgumentStatus("subjective", accepting, led_by(ruling.minded))


def evaluate(scenario: GivenScenario, audiences: Iterable[Audience | str] = ()) -> Evaluation:
    """Judge every plan on all that the agents could say, for each agent and each order given.

    >>> evaluate("example:journey").audiences["Paul"].plans["PL1"].reasons
    ('it demotes comfort, which Paul ranks above money',)
    """
    return evaluate_debate(critique_scenario(scenario, suggestions=False), audiences)


def evaluate_debate(debate: Debate, audiences: Iterable[Audience | str] = ()) -> Evaluation:
    """Judge the plans on what has been said."""
    given = [audiences] if isinstance(audiences, str | Audience) else audiences
    orders = (*debate.scenario.agents, *given)
    return Evaluation(debate, {str(each): Judge(debate.scenario.audience(each)) for each in orders})
