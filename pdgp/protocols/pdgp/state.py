"""The state of one PDGP dialogue.

What grows with the dialogue is held in persistent maps, so a move costs the same however long
the dialogue has run.
"""

from __future__ import annotations

from enum import StrEnum
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct
from rpds import HashTrieMap, HashTrieSet

from pdgp.dialogue.rankings import Rankings
from pdgp.dialogue.terms import Term
from pdgp.protocols.pdgp.moves import Locution, Move, Stage


class Role(StrEnum):
    PARTICIPANT = "Participant"
    PROPONENT = "Proponent"
    RESPONDENT = "Respondent"


class ProposalStatus(StrEnum):
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    RETRACTED = "retracted"
    LAPSED = "lapsed"
    REFINED = "refined"
    """Accepted, with changes, under a new name."""


CommitmentKind = Literal["proposal", "action", "challenge", "answer", "testimony", "concession"]


class Commitment(NamedTuple):
    """An entry in a commitment store. A challenge, an answer or testimony holds its evidence."""

    kind: CommitmentKind
    content: Term


Stores: TypeAlias = "HashTrieMap[str, HashTrieSet[Commitment]]"
"""Each agent's commitments that concern one proposal."""
Slot: TypeAlias = tuple[str, tuple[Term, ...], object]
"""What makes two steps the same: action, arguments and start, whatever their durations."""


# Cached, as a report asks for the open proposal's commitments again after each move.
_text = lru_cache(maxsize=2**14)(str)


def _in_words(stores: Stores) -> dict[str, set[str]]:
    return {agent: {_text(each.content) for each in held} for agent, held in stores.items()}


def slot(step: Term) -> Slot:
    return step.name, step.arguments, step.start


Remark: TypeAlias = tuple[str, str, Term | None]
"""A speaker, a locution and what was said."""


def remark_of(move: Move) -> Remark:
    content = move.evidence if move.locution is Locution.TESTIFY else move.element
    return move.speaker, move.locution, content


class PendingAttack(Struct, frozen=True, gc=False):
    """A question or challenge that awaits its answer."""

    move: Move
    defender: str
    action: Slot | None = None
    """The proposed action that it concerns, if it does not concern the plan."""


class Amendment(Struct, frozen=True, gc=False):
    """An action proposed during refinement."""

    step: Term
    by: str
    accepted_by: frozenset[str] = frozenset()


class Request(Struct, frozen=True, gc=False):
    """A proposed change of stage."""

    by: str
    stage: Stage
    previous: Stage
    accepted_by: frozenset[str] = frozenset()


class OpenProposal(Struct, frozen=True, gc=False):
    """The plan under discussion, with what is pending on it and who has accepted it."""

    plan: str
    proponent: str
    stores: Stores = HashTrieMap()
    accepted_by: frozenset[str] = frozenset()
    new_name: str = ""
    attack: PendingAttack | None = None
    request: Request | None = None
    requests_made: frozenset[tuple[str, Stage]] = frozenset()
    """Who has asked for which stage since the last new action."""
    said: HashTrieSet[tuple[object, ...]] = HashTrieSet()
    """The attacks and actions that their speakers may not repeat."""
    undecided: HashTrieMap[Slot, Amendment] = HashTrieMap()
    adopted: HashTrieMap[Slot, Amendment] = HashTrieMap()


class ClosedProposal(Struct, frozen=True, dict=True):
    """A proposal that is no longer open, with the commitments that outlast it."""

    proponent: str
    outcome: ProposalStatus
    stores: Stores = HashTrieMap()
    adopted: HashTrieMap[Slot, Amendment] = HashTrieMap()
    original: str = ""
    """The name under which a refined plan was first proposed."""

    @cached_property
    def in_words(self) -> dict[str, set[str]]:
        """Each agent's commitments as text. A report asks for them after each later move."""
        return _in_words(self.stores)


class Dialogue(Struct, frozen=True, gc=False):
    """The state of a PDGP dialogue. `Dialogue("D1")` is the state before D1 is opened."""

    name: str
    stage: Stage | None = None
    present: frozenset[str] = frozenset()
    left: frozenset[str] = frozenset()
    proposal: OpenProposal | None = None
    closed: HashTrieMap[str, ClosedProposal] = HashTrieMap()
    accepted: HashTrieSet[str] = HashTrieSet()
    rankings: Rankings = Rankings()
    selected: str = ""
    agreeing: frozenset[str] = frozenset()
    agreed: str | None = None
    remarks: HashTrieSet[Remark] = HashTrieSet()
    """The inquiries, testimony and restatements since the debate last moved on."""
    testimony: HashTrieSet[tuple[str, Term]] = HashTrieSet()

    @property
    def open(self) -> OpenProposal:
        """The open proposal, where the caller knows that there is one."""
        assert self.proposal
        return self.proposal

    def role(self, agent: str) -> Role | None:
        if agent not in self.present:
            return None
        if self.proposal is None:
            return Role.PARTICIPANT
        return Role.PROPONENT if agent == self.proposal.proponent else Role.RESPONDENT

    def amendment(self, element: Term | None) -> Amendment | None:
        """The proposed action that an element names, if it is undecided or has been adopted."""
        if element is None or self.proposal is None:
            return None
        key = slot(element)
        return self.proposal.undecided.get(key) or self.proposal.adopted.get(key)

    def defender(self, element: Term | None) -> str:
        """Whoever proposed the action attacked, while still present; otherwise the Proponent."""
        amendment = self.amendment(element)
        return amendment.by if amendment and amendment.by in self.present else self.open.proponent

    def stores(self) -> dict[str, Stores]:
        """The commitments that concern each proposal, open or closed."""
        found = {plan: closed.stores for plan, closed in self.closed.items()}
        return found | ({self.proposal.plan: self.proposal.stores} if self.proposal else {})

    def commitments(self) -> dict[str, list[str]]:
        """Each agent's public commitments, in words. One who has left has none."""
        found: dict[str, set[str]] = {agent: set() for agent in sorted(self.present | self.left)}
        stores = [closed.in_words for closed in self.closed.values()]
        stores += [_in_words(self.proposal.stores)] if self.proposal else []
        for agent in self.present:
            found[agent].update(*(each[agent] for each in stores if agent in each))
        shown = ((agent, _text(evidence)) for agent, evidence in self.testimony)
        for agent, statement in (*self.rankings.statements(), *shown):
            if agent in self.present:
                found[agent].add(statement)
        for agent in self.agreeing & self.present:
            found[agent].add(str(Term(self.selected)))
        return {agent: sorted(held) for agent, held in found.items()}
