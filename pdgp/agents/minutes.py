"""The public record of a dialogue, and what anyone can work out from it."""

from __future__ import annotations

from collections import Counter

from pdgp.critique.beliefs import Topic
from pdgp.critique.cases import Case
from pdgp.critique.choice import places, relation
from pdgp.critique.evidence import View
from pdgp.critique.proposals import Proposal
from pdgp.critique.scenario import Scenario, in_listed_order
from pdgp.dialogue.arguments import Builder
from pdgp.dialogue.moves import Locution, Move
from pdgp.dialogue.publishing import with_claims
from pdgp.dialogue.state import Dialogue
from pdgp.dialogue.threads import Record, Thread


class Minutes:
    """It holds nothing private, so one copy can serve every agent."""

    def __init__(self, scenario: Scenario, dialogue: str) -> None:
        self.scenario = scenario.seen_by(None)
        self.agenda = dict.fromkeys(scenario.plans)
        """The plans' names in the order listed, which breaks ties whoever starts."""
        self.state = Dialogue(dialogue)
        self.moves: list[Move] = []
        self.said = Record(self.scenario, self.agenda)
        self.proposals: dict[str, Proposal] = {}
        self.undefended: set[View] = set()
        """The doubts that have been conceded."""
        self.tally: Counter[tuple[str, bool]] = Counter()
        """How often doubts of each kind were, and were not, answered."""
        self._threads: dict[str, Thread] = {}
        self._cases: dict[str, Case] = {}
        self._selected: tuple[int, str | None] = -1, None

    def record(self, move: Move, after: Dialogue) -> None:
        before, self.state, evidence = self.state, after, self.said.pool.size
        self.moves.append(move)
        self.said.note(len(self.moves), move, before, after)
        if self.said.pool.size > evidence:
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
            for view in exchange.views if exchange.reply is move else ():
                self.tally[kind_of(view.topic), bool(move.evidence)] += 1
                if not move.evidence:
                    self.undefended.add(view)

    @property
    def thread(self) -> Thread:
        return self.said.threads[-1]

    def speaking_order(self, starter: str) -> list[str]:
        """Who starts decides who proposes first, and nothing about how a proposal is debated."""
        first = self.state.proposal.proponent if self.state.proposal else starter
        return list(dict.fromkeys([first, *self.scenario.agents]))

    def case(self, plan: str | None = None) -> Case:
        """What stands for and against a plan, by default the latest."""
        plan = self.first_name(plan or self.thread.proposal.plan)
        if plan not in self._cases:
            builder = Builder(self.scenario, self.state, self.said)
            debate = builder.debate([self._threads[plan]], concessions=False)
            (self._cases[plan],) = debate.cases.values()
        return self._cases[plan]

    def first_name(self, plan: str) -> str:
        """The name under which a plan was proposed: accepting a refinement may change it."""
        closed = self.state.closed.get(plan)
        return closed.original if closed and closed.original else plan

    def fallen(self) -> bool:
        """Whether an objection to the latest plan has not been put down."""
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
            found = places([self.case(plan).signs for plan in plans], stated)
            self._selected = len(self.moves), plans[found.index(min(found))] if plans else None
        return self._selected[1]


def kind_of(topic: Topic) -> str:
    return topic.subject[0] if topic.kind == "fact" else topic.kind
