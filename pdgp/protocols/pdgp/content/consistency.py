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
from pdgp.protocols.pdgp.state import Commitment, CommitmentKind, Dialogue, ProposalStatus

_EVIDENCE_KINDS: dict[Locution, CommitmentKind] = {
    Locution.ASSERT: "answer",
    Locution.JUSTIFY: "answer",
    Locution.TESTIFY: "testimony",
}


class _Held(NamedTuple):
    line: int
    plan: str
    commitment: Commitment


class Contradictions:
    """Tracks the literals that each agent is committed to, and finds contradictory pairs.

    Proposing commits an agent to the plan's circumstances, and accepting concedes its own
    challenges. To take up what another agent has shown evidence for is a change of mind, not a
    contradiction.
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
            original = closed.original if closed else ""
            self._conceded.add((move.dialogue, move.speaker, original or plan))
        if not (move.evidence or move.locution is Locution.PROPOSE):
            return None
        clash = None
        for literal, commitment in self._commitments_in(move):
            opposite = Literal(literal.atom, not literal.positive)
            rivals = self._held.get((move.dialogue, move.speaker, opposite), [])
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
            held = self._held.setdefault((move.dialogue, move.speaker, literal), [])
            held.append(_Held(line, plan, commitment))
        return clash

    def _commitments_in(self, move: Move) -> Iterator[tuple[Literal, Commitment]]:
        if move.evidence:
            kind = _EVIDENCE_KINDS.get(move.locution, "challenge")
            facts = (term for term in each_of(move.evidence) if term.start is None)
            yield from ((self._names.literal(t), Commitment(kind, move.evidence)) for t in facts)
            return
        stated = [self._names.literal(t) for t in move.section("circumstances") if t.start is None]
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
        if not is_open and record and state.closed[held.plan].outcome is ProposalStatus.REFINED:
            return True
        return bool(record and held.commitment in record.stores.get(agent, ()))
