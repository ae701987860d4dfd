"""The public record of a dialogue, and what anyone can work out from it."""

from __future__ import annotations

from collections import Counter

from pdgp.agents.runner import PublicRecord
from pdgp.critique.proposals import Proposal
from pdgp.dialogue.protocol import Header
from pdgp.evaluation.cases import Case
from pdgp.evaluation.choice import rank_keys, relation
from pdgp.protocols.pdgp.content.proposals import with_claims
from pdgp.protocols.pdgp.game import PROTOCOL as PDGP_GAME
from pdgp.protocols.pdgp.hearing.argument_log import ArgumentLog, Thread
from pdgp.protocols.pdgp.hearing.debates import DebateBuilder
from pdgp.protocols.pdgp.moves import Locution, Move
from pdgp.protocols.pdgp.state import Dialogue
from pdgp.scenario.beliefs import Topic
from pdgp.scenario.evidence import View
from pdgp.scenario.model import Scenario, in_listed_order


class PdgpRecord(PublicRecord[Dialogue, Move]):
    """PDGP's public record, which also has the `proposals` and what stands against each."""

    def __init__(self, scenario: Scenario, dialogue: str, starter: str = "") -> None:
        super().__init__(Header(PDGP_GAME, dialogue))
        self.starter = starter
        self.scenario = scenario.seen_by(None)
        self.agenda = dict.fromkeys(scenario.plans)
        """The plans' names in the order listed, which breaks ties whoever starts."""
        self.said = ArgumentLog(self.scenario, self.agenda)
        self.proposals: dict[str, Proposal] = {}
        self.undefended: set[View] = set()
        """The doubts that have been conceded."""
        self.tally: Counter[tuple[str, bool]] = Counter()
        """How often doubts of each kind were, and were not, answered."""
        self._threads: dict[str, Thread] = {}
        self._cases: dict[str, Case] = {}
        self._selected: tuple[int, str | None] = -1, None

    def add(self, move: Move, after: Dialogue) -> None:
        before, evidence = self.state, self.said.pool.size
        super().add(move, after)
        self.said.note(len(self.moves), move, before, after)
        if self.said.pool.size > evidence:
            # New evidence can bear on any plan, and not only on the one under debate.
            self._cases.clear()
        if move.locution is Locution.PROPOSE:
            self._threads[move.plan] = self.thread
            self.proposals[move.plan] = self.thread.published
        elif move.locution is Locution.RESTATE and move.element:
            plan = before.open.plan
            self.proposals[plan] = with_claims(self.proposals[plan], move.element.arguments)
            self._cases.pop(plan, None)
        elif before.proposal and before.proposal.attack:
            self._cases.pop(before.proposal.plan, None)
            exchange = self.thread.exchanges[-1]
            if exchange.reply is move:
                for view in exchange.views:
                    self.tally[kind_of(view.topic), bool(move.evidence)] += 1
                    if not move.evidence:
                        self.undefended.add(view)

    @property
    def thread(self) -> Thread:
        return self.said.threads[-1]

    def speaking_order(self) -> list[str]:
        """The proponent of the open proposal, or else the starter, and then the others as listed.

        So who starts decides who proposes first, and nothing about how a proposal is debated.
        """
        first = self.state.proposal.proponent if self.state.proposal else self.starter
        return list(dict.fromkeys([first, *self.scenario.agents]))

    def case(self, plan: str | None = None) -> Case:
        """What stands for and against a plan, by default the latest."""
        plan = self.first_name(plan or self.thread.proposal.plan)
        if plan not in self._cases:
            builder = DebateBuilder(self.scenario, self.state, self.said)
            debate = builder.debate([self._threads[plan]], concessions=False)
            (self._cases[plan],) = debate.cases.values()
        return self._cases[plan]

    def first_name(self, plan: str) -> str:
        """The name under which a plan was proposed: accepting a refinement may change it."""
        closed = self.state.closed.get(plan)
        return closed.original if closed and closed.original else plan

    def fallen(self) -> bool:
        """Whether an objection to the latest plan still stands or is disputed."""
        return bool(self.thread.exchanges) and not self.case().sound

    def accepted(self) -> list[str]:
        return in_listed_order(self.state.accepted, self.agenda)

    def selection(self) -> str | None:
        """The accepted plan that the stated preferences recommend."""
        if self._selected[0] != len(self.moves):
            plans, rankings = self.accepted(), self.state.rankings
            stated = [
                relation(plans, {plan: rankings.below(agent, plan) for plan in plans})
                for agent in self.scenario.agents
            ]
            found = rank_keys([self.case(plan).signs for plan in plans], stated)
            self._selected = len(self.moves), plans[found.index(min(found))] if plans else None
        return self._selected[1]


def kind_of(topic: Topic) -> str:
    """The class under which doubts are tallied: a fact's predicate, or else the topic's kind."""
    return topic.subject[0] if topic.kind == "fact" else topic.kind
