"""State abstraction for audits: dropping what cannot affect the legal moves or the outcome."""

from __future__ import annotations

from msgspec.structs import replace
from rpds import HashTrieMap, HashTrieSet

from pdgp.dialogue.rankings import Rankings
from pdgp.protocols.pdgp.moves import Stage
from pdgp.protocols.pdgp.state import (
    Amendment,
    ClosedProposal,
    Dialogue,
    OpenProposal,
    ProposalStatus,
)

_CLOSED = ClosedProposal("", ProposalStatus.LAPSED)
_NO_STORES = OpenProposal("", "").stores


def abstract_state(state: Dialogue) -> Dialogue:
    if state.stage is Stage.CLOSING:
        return Dialogue(state.name, state.stage, state.present, agreed=state.agreed)
    if state.remarks or state.testimony:
        remarks = (m for m in state.remarks if m[0] in state.present and not state.selected)
        state = replace(state, remarks=HashTrieSet(remarks), testimony=HashTrieSet())
    if state.proposal:
        return replace(state, proposal=_abstract_proposal(state.proposal, state))
    return replace(
        state,
        closed=HashTrieMap(dict.fromkeys(state.closed, _CLOSED)),
        rankings=Rankings() if state.selected else state.rankings,
    )


def _abstract_proposal(proposal: OpenProposal, state: Dialogue) -> OpenProposal:
    said, adopted = proposal.said, proposal.adopted
    if adopted or state.left:  # Nobody proposes an adopted action, and a leaver says nothing.
        said = HashTrieSet(e for e in said if e[0] in state.present and e[1] not in adopted)
        adopted = HashTrieMap({key: Amendment(each.step, each.by) for key, each in adopted.items()})
    asked = frozenset(each for each in proposal.requests_made if each[0] in state.present)
    return replace(proposal, stores=_NO_STORES, said=said, adopted=adopted, requests_made=asked)
