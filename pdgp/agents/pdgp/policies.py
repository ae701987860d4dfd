"""Policies: which plans an agent offers and when, what sinks a plan, and how one is selected."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import count

from pdgp.abstract import Audience
from pdgp.agents.pdgp.inventions import invented
from pdgp.agents.pdgp.own_case import own_case, weak_points
from pdgp.agents.pdgp.public_record import PdgpRecord
from pdgp.agents.pdgp.repairs import repaired
from pdgp.agents.pdgp.witness import Witness
from pdgp.agents.scenario_dialogues import stated_order
from pdgp.critique.appraisal import Appraiser
from pdgp.critique.proposals import Proposal, propose
from pdgp.evaluation.acceptance import Judge
from pdgp.evaluation.amounts import amounts_of, criteria_of
from pdgp.evaluation.cases import Case
from pdgp.evaluation.choice import Merits
from pdgp.planning.pddl.plans import Plan
from pdgp.protocols.pdgp.moves import Locution
from pdgp.scenario.beliefs import Topic
from pdgp.scenario.model import GOAL, Agent, Candidate

# A repaired plan can fall and be repaired again, so a limit is what ends the dialogue.
_MOST_REVISIONS = 3
_MOST_INVENTIONS = 3


class Policy:
    """`fair`: offer each plan that it would accept, raise every harm, and state preferences."""

    weighs_every_harm = True

    def __init__(
        self, witness: Witness, record: PdgpRecord, appraise: Appraiser, *, refine: bool
    ) -> None:
        self._witness, self._me = witness, witness.me
        self._record = record
        self._appraise = appraise
        self._always_refine = refine
        self.judge = Judge(self._audience())
        self._own = dict(appraise.scenario.plans)
        self._case_in = cache(lambda name, me: own_case(self._own[name], me, appraise))
        self._waiting = deque(self._own)
        self._withheld: dict[str, Agent] = {}
        """The plans that it would not accept, each with the beliefs in which it last judged it."""
        self._inquired: set[tuple[str, Agent]] = set()
        self._revisions: list[Candidate] | None = None
        self._revision: dict[str, int] = {}
        self._inventions_left = _MOST_INVENTIONS

    def _audience(self) -> Audience:
        return self._appraise.scenario.audience(self._me.name)

    def own_case(self, name: str) -> Case | None:
        """The case for one of its own plans, on its beliefs as the evidence has settled them."""
        return self._case_in(name, self._witness.settled) if name in self._own else None

    def _acceptable(self, name: str) -> Proposal | None:
        case = self.own_case(name)
        return case.proposal if case and self.judge(case).accepted else None

    def next_offer(self, lull: int) -> Proposal | None:
        """The next plan that the agent would accept and that nobody has proposed, if any."""
        if not self._me.may_propose:
            return None
        beliefs = self._witness.settled
        if not self._waiting:  # Evidence may since have changed its mind.
            self._waiting.extend(n for n, judged in self._withheld.items() if judged is not beliefs)
        while self._waiting:
            self._withheld.pop(name := self._waiting.popleft(), None)
            if name not in self._record.proposals:
                if offer := self._acceptable(name):
                    return offer
                self._withheld[name] = beliefs
        revision = self._next_revision() if lull or self._revisions else None
        # The second lull comes only once everyone has had the chance to repair its own plans.
        return revision or (self._next_invention() if lull >= 2 else None)

    def _next_invention(self) -> Proposal | None:
        """A plan of its own making, if no plan has been accepted."""
        record = self._record
        if record.state.accepted or not self._inventions_left:
            return None
        plan = invented(self._appraise.scenario, self._witness.settled, record)
        self._inventions_left = 0 if plan is None else self._inventions_left - 1
        if plan is None:
            return None
        taken = {*record.agenda, *record.proposals, *self._own}
        name = next(name for n in count(1) if (name := f"new{n}") not in taken)
        self._own[name] = Candidate(name, self._me.name, plan)
        return self._acceptable(name)

    def open_questions(self) -> list[Topic]:
        """The topics on which others' evidence might make it accept a plan that it has withheld."""
        said, topics = self._record.said, set[Topic]()
        for name, beliefs in self._withheld.items():
            if (name, beliefs) not in self._inquired:
                self._inquired.add((name, beliefs))
                topics |= weak_points(self._case_in(name, beliefs), beliefs, self._appraise)
        return sorted(topic for topic in topics - said.inquired if not said.pool.on(topic))

    def _next_revision(self) -> Proposal | None:
        """Once all plans are heard and none is accepted, bring each of its fallen plans back.

        A plan that the agent would accept returns for the others to repair. Any other it repairs
        itself.
        """
        if self._revisions is None:
            self._revisions = [self._renamed(each, 0) for each in self._fallen()]
        while self._revisions:
            candidate = self._revisions.pop(0)
            if offer := self._acceptable(candidate.name):
                return offer
            if plan := repaired(candidate, self._witness.settled, self.judge, self._appraise):
                self.revise(candidate.name, plan)
        return None

    def _fallen(self) -> list[Candidate]:
        record, accepted = self._record, self._record.state.accepted
        if not self._always_refine and any(plan in accepted for plan in record.agenda):
            return []
        first = next(name for name, agent in record.scenario.agents.items() if agent.may_propose)
        own = (each for each in self._own.values() if (each.by or first) == self._me.name)
        return [each for each in own if each.plan and each.name not in accepted]

    def _renamed(self, candidate: Candidate, revision: int) -> Candidate:
        origin = candidate.origin or candidate.name
        names = (f"{origin}_{'r' * length}{revision or ''}" for length in count(1))
        name = next(name for name in names if name not in self._record.agenda)
        self._own[name] = replace(candidate, name=name, origin=origin)
        self._revision[name] = revision
        return self._own[name]

    def revise(self, name: str, plan: Plan) -> None:
        """Bring one of its own plans back next, with these steps."""
        if name in self._own and (revision := self._revision.get(name, 0)) < _MOST_REVISIONS:
            revised = self._renamed(self._own[name].with_steps(plan), revision + 1)
            self._revisions = [revised, *(self._revisions or [])]

    def may_repair(self, name: str) -> bool:
        """Whether a plan is open to repair. A plan in the scenario is first heard unchanged."""
        return name not in self._record.agenda

    def rankings(self) -> Iterator[tuple[Locution, str, str]]:
        """The preferences to state on the accepted plans, each as a locution and two plans."""
        record, me = self._record, self._witness.settled
        criteria, plans = criteria_of(self._appraise.scenario, me), record.accepted()

        def merits(plan: str) -> Merits:
            proposal = record.proposals[record.first_name(plan)]
            signs = record.case(plan).signs
            return Merits(signs, amounts_of(proposal, me, criteria, self._appraise))

        order = stated_order({plan: merits(plan) for plan in plans}, self.judge.audience)
        for plan, other, level in order:
            yield Locution.PREFER_EQUAL if level else Locution.PREFER, plan, other


class ThesisPolicy(Policy):
    """`thesis`: only an agent's top value counts. The starter offers plans until one is accepted,
    and then each other agent offers one.
    """

    weighs_every_harm = False

    @property
    def _top(self) -> list[str]:
        return [value for value in self._me.prefers.values if value != GOAL][:1]

    def _audience(self) -> Audience:
        rest = [(GOAL, value) for value in self._appraise.scenario.values if value not in self._top]
        return Audience([*((top, GOAL) for top in self._top), *rest], [GOAL])

    @cached_property
    def _queue(self) -> Iterator[Proposal]:
        def standing(proposal: Proposal) -> list[int]:
            return [(top in proposal.demotes) - (top in proposal.promotes) for top in self._top]

        offers = (propose(each, self._appraise, self._me) for each in self._own.values())
        ranked = sorted(offers, key=standing)
        return (each for each in ranked if each.name not in self._record.proposals)

    def next_offer(self, lull: int) -> Proposal | None:
        record, name = self._record, self._me.name
        proposers = {proposal.by for proposal in record.proposals.values()}
        if record.moves[0].speaker == name:
            its_turn = not record.state.accepted and proposers <= {name}
        else:
            its_turn = lull > 0 and name not in proposers
        return next(self._queue, None) if its_turn else None

    def rankings(self) -> Iterator[tuple[Locution, str, str]]:
        return iter(())


POLICIES = {"fair": Policy, "thesis": ThesisPolicy}
