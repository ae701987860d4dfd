"""What a dialogue has put on record: each proposal's attacks and replies, and all the evidence."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from pdgp.critique.proposals import Proposal
from pdgp.dialogue.terms import Term
from pdgp.protocols.pdgp.content.proposals import outline_of, proposal_of
from pdgp.protocols.pdgp.content.views import claimed, each_of, parts_of, topic_of, view_in
from pdgp.protocols.pdgp.moves import Locution, Move
from pdgp.protocols.pdgp.state import Dialogue, Slot, slot
from pdgp.scenario.beliefs import Topic
from pdgp.scenario.evidence import Evidence, Pool, View
from pdgp.scenario.model import Scenario
from pdgp.support.errors import InputError

L = Locution


@dataclass
class Exchange:
    """An attack, and what became of it."""

    line: int
    attack: Move
    action: Slot | None
    views: tuple[View, ...] = ()
    """The beliefs that the attack says it rests on."""
    reply: Move | None = None
    met: tuple[Evidence, ...] = ()
    """The reply's evidence against those views."""
    conceded: bool = False
    """Whether its speaker went on to accept what it attacked."""


@dataclass
class Thread:
    """All that was said about one proposal."""

    line: int
    proposal: Move
    record: ArgumentLog = field(repr=False)
    exchanges: list[Exchange] = field(default_factory=list)
    restated: tuple[int, Term] | None = None
    """The line and the claims of its latest restatement."""

    @cached_property
    def published(self) -> Proposal:
        """The proposal in full. If its PDDL cannot be read, its claims alone."""
        scenario, listed = self.record.scenario, self.record.listed
        try:
            return proposal_of(self.proposal, scenario, listed)
        except InputError:
            return outline_of(self.proposal, scenario, listed)


class Mention(NamedTuple):
    """An agent has stated a view on a topic or, with none, asked for evidence on it."""

    by: str
    topic: Topic
    view: View | None


class ArgumentLog:
    """The attacks, replies and evidence of one dialogue, built up move by move."""

    def __init__(self, scenario: Scenario, listed: Collection[str]) -> None:
        """Only the scenario's public part is used. `listed` are the names of its plans."""
        self.scenario = scenario
        self.listed = listed
        self.threads: list[Thread] = []
        self.pool = Pool(scenario.trust)
        self.shown: list[Evidence] = []
        self.mentions: list[Mention] = []
        self.inquired: set[Topic] = set()

    def note(self, line: int, move: Move, before: Dialogue, after: Dialogue) -> None:
        """Take in a legal move."""
        threads, pending = self.threads, before.proposal and before.proposal.attack
        if move.locution is L.PROPOSE:
            threads.append(Thread(line, move, self))
        elif move.locution in (L.QUESTION, L.CHALLENGE) and after.open.attack:
            views = self._views(parts_of(move.element)[1])
            threads[-1].exchanges.append(Exchange(line, move, after.open.attack.action, views))
            self.mentions += [Mention(move.speaker, view.topic, view) for view in views]
            self._show(move.speaker, self._on_topics_of(views, move.evidence))
        elif move.locution is L.REJECT and move.evidence:
            threads[-1].exchanges.append(Exchange(line, move, None))
        elif pending and move.locution in (L.ASSERT, L.JUSTIFY, L.CONCEDE, L.PROPOSE_CHANGE):
            self._reply(threads[-1].exchanges[-1], move)
        elif move.locution in (L.ACCEPT, L.ACCEPT_ACTION):
            for exchange in threads[-1].exchanges:
                covered = not move.action or exchange.action == slot(move.action)
                exchange.conceded |= covered and exchange.attack.speaker == move.speaker
        elif move.locution is L.TESTIFY:
            self._show(move.speaker, self._views(each_of(move.evidence)))
        elif move.locution is L.INQUIRE:
            topics = [topic_of(term) for term in each_of(move.element)]
            self.mentions += [Mention(move.speaker, topic, None) for topic in topics]
            self.inquired.update(topics)
        elif move.locution is L.RESTATE and move.element:
            threads[-1].restated = line, move.element

    def _views(self, terms: Iterable[Term]) -> tuple[View, ...]:
        def proposal(term: Term) -> Proposal | None:
            needed = term.name == "as-published" and self.threads  # Reading one takes time.
            return self.threads[-1].published if needed else None

        return tuple(view_in(term, proposal(term)) for term in terms)

    def _on_topics_of(self, views: Collection[View], evidence: Term | None) -> tuple[View, ...]:
        topics = {view.topic for view in views}
        return self._views(t for t in each_of(evidence) if topics and topic_of(t) in topics)

    def _show(self, agent: str, views: Iterable[View]) -> list[Evidence]:
        shown = [Evidence(agent, view) for view in views]
        for evidence in shown:
            if evidence not in self.pool.on(evidence.topic):
                self.pool.add(evidence)
                self.shown.append(evidence)
                self.mentions.append(Mention(agent, evidence.topic, evidence.view))
        return shown

    def _reply(self, exchange: Exchange, reply: Move) -> None:
        exchange.reply, doubted = reply, exchange.views
        if not (doubted and reply.evidence) or claimed([reply.evidence], "promotes"):
            return
        # Evidence in words of the speaker's own is offered for what the proposal says.
        published = (self.threads[-1].published.view_on(view.topic) for view in doubted)
        views = self._on_topics_of(doubted, reply.evidence) or [
            replace(view, statement=str(reply.evidence))
            for view in published
            if view and view not in doubted
        ]
        exchange.met = tuple(e for e in self._show(reply.speaker, views) if e.view not in doubted)
