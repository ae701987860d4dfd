"""Noticing when an agent commits to a fact and to its negation."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from pdgp.dialogue.terms import Term
from pdgp.planning.pddl.formulas import Literal
from pdgp.protocols.pdgp.content.checking import ContentCheck
from pdgp.protocols.pdgp.content.pddl_terms import Names
from pdgp.protocols.pdgp.content.views import each_of
from pdgp.protocols.pdgp.moves import Locution, Move
from pdgp.protocols.pdgp.state import Commitment, Dialogue, ProposalStatus


class _Held(NamedTuple):
    line: int
    plan: str
    commitment: Commitment


class Contradictions:
    """Proposing commits an agent to the circumstances. Accepting concedes its own challenges.

    To take up what another agent has shown evidence for is a change of mind, not a contradiction.
    """

    def __init__(self, content: ContentCheck | None) -> None:
        self._content = content
        self._names = content.names if content else Names()
        self._held: dict[tuple[str, str, Literal], list[_Held]] = {}
        self._conceded: set[tuple[str, str, str]] = set()
        self._witnesses: dict[tuple[str, Literal], set[str]] = {}

    def after(self, line: int, move: Move, state: Dialogue) -> str | None:
        """What a legal move makes its speaker contradict, in words."""
        plan = state.proposal.plan if state.proposal else move.plan
        if move.locution in (Locution.ACCEPT, Locution.ACCEPT_ACTION):
            closed = state.closed.get(plan)
            self._conceded.add(
                (move.dialogue, move.speaker, closed.original or plan if closed else plan)
            )
        if not (move.evidence or move.locution is Locution.PROPOSE):
            return None
        clash = None
        for literal, commitment in self._undertaken(move):
            rivals = self._held.get(
                (move.dialogue, move.speaker, Literal(literal.atom, not literal.positive)), []
            )
            while rivals and not self._still_held(rivals[-1], move.speaker, state):
                rivals.pop()
            witnesses = self._witnesses.setdefault((move.dialogue, literal), set())
            persuaded = move.locution is Locution.PROPOSE and witnesses - {move.speaker}
            if move.evidence:
                witnesses.add(move.speaker)
            if rivals and not (clash or persuaded):
                clash = (
                    f"{move.speaker}'s commitment to {literal} "
                    f"contradicts the one made at line {rivals[-1].line}"
                )
            self._held.setdefault((move.dialogue, move.speaker, literal), []).append(
                _Held(line, plan, commitment)
            )
        return clash

    def _undertaken(self, move: Move) -> Iterator[tuple[Literal, Commitment]]:
        if move.evidence:
            kind = "answer" if move.locution in (Locution.ASSERT, Locution.JUSTIFY) else "challenge"
            kind = "testimony" if move.locution is Locution.TESTIFY else kind
            facts = (term for term in each_of(move.evidence) if term.start is None)
            yield from ((self._names.literal(t), Commitment(kind, move.evidence)) for t in facts)
            return
        stated = [
            self._names.literal(term)
            for term in move.section("circumstances")
            if term.start is None
        ]
        if not move.content and self._content:
            stated = self._content.circumstances(move.plan)
        yield from ((literal, Commitment("proposal", Term(move.plan))) for literal in stated)

    def _still_held(self, held: _Held, agent: str, state: Dialogue) -> bool:
        if held.commitment.kind == "testimony":
            return True
        if held.commitment.kind == "challenge" and (state.name, agent, held.plan) in self._conceded:
            return False
        is_open = state.proposal and state.proposal.plan == held.plan
        record = state.proposal if is_open else state.closed.get(held.plan)
        refined = (
            not is_open and record and state.closed[held.plan].outcome is ProposalStatus.REFINED
        )
        return bool(refined or (record and held.commitment in record.stores.get(agent, ())))
