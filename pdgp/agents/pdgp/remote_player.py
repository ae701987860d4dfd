"""pdgp's agent among other programs, which may interrupt it or publish only part of a proposal."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from msgspec import structs

from pdgp.agents.pdgp.debater import Debater
from pdgp.agents.pdgp.public_record import PdgpRecord
from pdgp.critique.proposals import propose
from pdgp.dialogue.terms import Term
from pdgp.protocols.pdgp.content.checking import DialoguePlans
from pdgp.protocols.pdgp.content.proposals import content_of, proposal_of
from pdgp.protocols.pdgp.moves import Locution, Move
from pdgp.protocols.pdgp.rules import PDGP
from pdgp.scenario.model import Scenario
from pdgp.support.errors import InputError

L = Locution
_WORTH_KEEPING = (L.PROPOSE, L.PREFER, L.PREFER_EQUAL)


class RemotePlayer:
    """A `Debater` with its own copy of the public record, for a dialogue refereed elsewhere."""

    def __init__(self, name: str, scenario: Scenario, dialogue: str, **play: Any) -> None:
        """`scenario` has only this agent's beliefs.

        It keeps the others' plans, so that a proposal that gives only a name can be understood.
        """
        self.record = PdgpRecord(scenario, dialogue)
        self._name = name
        self._plans = DialoguePlans(scenario)
        self._debater = Debater(name, scenario.seen_by(name), self.record, **play)
        self._postponed: list[Move] = []
        self._unreadable: dict[str, str] = {}

    def hear(self, move: Move) -> None:
        if move.locution is L.PROPOSE:
            try:
                move = self._in_full(move)
            except InputError as error:
                self._unreadable[move.plan] = error.cause
                move = structs.replace(move, content=())
        self.record.add(move, PDGP.forced(self.record.state, move))

    def _in_full(self, move: Move) -> Move:
        """The proposal, with whatever it leaves out filled in from this agent's own beliefs."""
        plans = self._plans
        stated = proposal_of(move, self.record.scenario, self.record.agenda)
        for value in (*stated.promotes, *stated.demotes):
            # Called only to raise an InputError if the scenario has no such value.
            plans.scenario.audience(f'"{value}"')
        if stated.published or (move.content and move.speaker == self._name):
            return move
        listed = None if move.content else plans.scenario.plans.get(move.plan)
        plan = plans.written(move)
        if plan is None and plans.beliefs(self._name):
            raise InputError("its steps are not known")
        candidate = listed or replace(
            stated.as_candidate(), plan=plan, promotes=stated.promotes, demotes=stated.demotes
        )
        proposal = propose(replace(candidate, by=self._name), plans.appraise)
        return structs.replace(move, content=content_of(proposal))

    def postpone(self, move: Move) -> None:
        """A move that came too late is made again when it can be, if it would otherwise be lost."""
        if move.locution in _WORTH_KEEPING:
            self._postponed.append(move)

    def speak(self, record: PdgpRecord, lull: int) -> Move | None:
        for unheard in record.moves[len(self.record.moves) :]:
            self.hear(unheard)
        state = self.record.state
        if state.proposal and (why := self._unreadable.get(state.proposal.plan)):
            about = self._name, state.name, state.proposal.plan
            self._postponed.insert(0, Move(L.REJECT, *about, evidence=Term(why)))
        for move in self._postponed:
            if not PDGP.broken(state, move):
                self._postponed.remove(move)
                return move
        while (fresh := self._debater.speak(self.record, lull)) and PDGP.broken(state, fresh):
            if fresh.locution not in _WORTH_KEEPING:  # Else it said this before it was restarted.
                return None
        return fresh
