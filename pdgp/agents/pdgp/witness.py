"""An agent's part in pooling evidence: showing its own, and taking up what others show.

It shows evidence only when asked, or to contradict a view that is on record. That is enough for
every topic that matters to be settled as it would be if all the evidence were on the table.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from pdgp.agents.pdgp.public_record import PdgpRecord
from pdgp.critique.findings import Force
from pdgp.critique.questions.catalogue import question
from pdgp.dialogue.terms import Term
from pdgp.protocols.pdgp.content.views import all_of, parts_of, view_term
from pdgp.protocols.pdgp.moves import Locution, Move
from pdgp.scenario.beliefs import Topic
from pdgp.scenario.evidence import Evidence, View, evidence_of
from pdgp.scenario.model import Agent


class Witness:
    """The part of an agent that gives evidence, and updates its beliefs on others' evidence."""

    def __init__(self, me: Agent, record: PdgpRecord) -> None:
        self.me = me
        self._record, self._pool = record, record.said.pool
        self._own = cache(lambda topic: evidence_of(me, topic))
        self._due: dict[Evidence, None] = {}
        self._mentions_heard = self._proposals_heard = 0
        self._settled: tuple[int, list[Evidence], Agent] = 0, [], me

    def evidence_on(self, topic: Topic) -> Evidence | None:
        """The agent's own evidence on a topic, unless a more trusted agent has shown some."""
        own = self._own(topic)
        return None if own is None or self._pool.outranking(own) else own

    @property
    def settled(self) -> Agent:
        """The agent with the beliefs that the evidence shown so far has settled."""
        size, overturning, agent = self._settled
        if size != self._pool.size:
            granted = [e for e in self._pool.overturning(self.me) if not self.evidence_on(e.topic)]
            # The same object is kept while nothing changes, as policies compare it by identity.
            agent = agent if granted == overturning else self._pool.granting(self.me, granted)
            self._settled = self._pool.size, granted, agent
        return agent

    def testimony(self) -> Term | None:
        """The evidence that it ought to show, and has not."""
        said = self._record.said
        for by, topic, view in said.mentions[self._mentions_heard :]:
            if by != self.me.name and (own := self._own(topic)) and own.view != view:
                self._due[own] = None
        for thread in said.threads[self._proposals_heard :]:
            for own in filter(None, map(self._own, thread.published.premises)):
                if own.view != (thread.published.view_on(own.topic) or own.view):
                    self._due[own] = None
        self._mentions_heard, self._proposals_heard = len(said.mentions), len(said.threads)
        self._due = {
            own: None
            for own in self._due
            if self.evidence_on(own.topic) and own not in self._pool.on(own.topic)
        }
        return self.stating(own.view for own in self._due)

    def stating(self, views: Iterable[View]) -> Term | None:
        """The term that states all of these views in a move, or None if there are none."""
        proposal = self._record.thread.published if self._record.state.proposal else None
        terms = [view_term(view, proposal) for view in views]
        return all_of(terms) if terms else None

    def reply(self, lull: int) -> Move | None:
        """The agent's reply to the pending attack: evidence, if it has any.

        Otherwise the attack's defender concedes, once the others have had their chance to answer.
        """
        state, exchange = self._record.state, self._record.thread.exchanges[-1]
        attack, name = exchange.attack, self.me.name
        if attack.speaker == name or not state.open.attack:
            return None
        defends = state.open.attack.defender == name
        about = attack.dialogue, attack.plan, attack.question
        owned = ((view, self.evidence_on(view.topic)) for view in exchange.views)
        evidence = self.stating(own.view for view, own in owned if own and own.view != view)
        kind = "belief"
        if defends and not exchange.views and self._is_idle(attack):
            evidence, kind = Term("as-proposed"), "proposal"
        if evidence and attack.locution is Locution.QUESTION:
            return Move(Locution.JUSTIFY, name, *about, attack.element, kind, evidence)
        if evidence:
            return Move(Locution.ASSERT, name, *about, None, kind, evidence)
        others_may_answer = exchange.views and len(state.present) > 2 and not lull
        return Move(Locution.CONCEDE, name, *about) if defends and not others_may_answer else None

    def _is_idle(self, attack: Move) -> bool:
        """Whether an attack that names no belief asks only for what the proposal already shows."""
        asked, element = question(attack.question), parts_of(attack.element)[0]
        harms = self._record.proposals[self._record.state.open.plan].demotes
        admitted = asked.force is Force.HARM and element and element.name in harms
        return attack.locution is Locution.QUESTION and asked.defeats and not admitted
