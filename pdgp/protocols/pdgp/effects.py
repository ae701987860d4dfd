"""What each of PDGP's locutions does to a dialogue, once its preconditions hold."""

from __future__ import annotations

from typing import Any

from msgspec.structs import replace
from rpds import HashTrieMap, HashTrieSet

from pdgp.dialogue.terms import Term
from pdgp.protocols.pdgp.moves import Locution, Move, Stage
from pdgp.protocols.pdgp.state import (
    Amendment,
    ClosedProposal,
    Commitment,
    CommitmentKind,
    Dialogue,
    OpenProposal,
    PendingAttack,
    ProposalStatus,
    Remark,
    Request,
    Slot,
    Stores,
    remark_of,
    slot,
)

_NOTHING: HashTrieSet[Commitment] = HashTrieSet()
_NO_REMARKS: HashTrieSet[Remark] = HashTrieSet()


def committed(stores: Stores, agent: str, kind: CommitmentKind, content: Term | None) -> Stores:
    """The commitment stores with one more commitment for an agent, if there is any content."""
    if content is None:
        return stores
    return stores.insert(agent, stores.get(agent, _NOTHING).insert(Commitment(kind, content)))


def with_proposal(state: Dialogue, stage: Stage | None = None, **changes: Any) -> Dialogue:
    """The dialogue with its open proposal changed."""
    return replace(state, stage=stage or state.stage, proposal=replace(state.open, **changes))


def _closed(state: Dialogue, outcome: ProposalStatus, stores: Stores) -> Dialogue:
    proposal, closed, accepted = state.open, state.closed, state.accepted
    name = proposal.plan
    record = ClosedProposal(proposal.proponent, outcome, stores, proposal.adopted)
    if outcome is ProposalStatus.ACCEPTED and proposal.new_name:
        closed = closed.insert(name, ClosedProposal(proposal.proponent, ProposalStatus.REFINED))
        old, new = (Commitment("proposal", Term(each)) for each in (name, proposal.new_name))
        renamed = {agent: held.discard(old).insert(new) for agent, held in stores.items()}
        record = replace(record, stores=HashTrieMap(renamed), original=name)
        name = proposal.new_name
    if outcome is ProposalStatus.ACCEPTED:
        accepted = accepted.insert(name)
    return replace(
        state,
        stage=Stage.PROPOSING,
        proposal=None,
        closed=closed.insert(name, record),
        accepted=accepted,
        remarks=_NO_REMARKS,
    )


def enter(state: Dialogue, move: Move) -> Dialogue:
    stage = state.stage or Stage.OPENING
    return replace(state, stage=stage, present=state.present | {move.speaker})


def propose(state: Dialogue, move: Move) -> Dialogue:
    stores = committed(HashTrieMap(), move.speaker, "proposal", Term(move.plan))
    proposal = OpenProposal(move.plan, move.speaker, stores)
    return replace(state, stage=Stage.PROPOSING, proposal=proposal, remarks=_NO_REMARKS)


def remark(state: Dialogue, move: Move) -> Dialogue:
    stage = Stage.EVALUATING if state.proposal else state.stage
    return replace(state, stage=stage, remarks=state.remarks.insert(remark_of(move)))


def testify(state: Dialogue, move: Move) -> Dialogue:
    assert move.evidence
    testimony = state.testimony.insert((move.speaker, move.evidence))
    return replace(remark(state, move), testimony=testimony)


def restate(state: Dialogue, move: Move) -> Dialogue:
    return _without_acceptances(remark(state, move))


def _without_remarks(state: Dialogue) -> Dialogue:
    return replace(state, remarks=_NO_REMARKS) if state.remarks else state


def attack(state: Dialogue, move: Move) -> Dialogue:
    proposal, amendment = state.open, state.amendment(move.element)
    action = slot(amendment.step) if amendment else None
    return with_proposal(
        _without_remarks(state),
        Stage.REFINING if state.stage is Stage.REFINING else Stage.EVALUATING,
        attack=PendingAttack(move, state.defender(move.element), action),
        said=proposal.said.insert((move.speaker, move.question, move.element)),
        stores=committed(proposal.stores, move.speaker, "challenge", move.evidence),
    )


def answer(state: Dialogue, move: Move) -> Dialogue:
    stores = committed(state.open.stores, move.speaker, "answer", move.evidence)
    return with_proposal(state, attack=None, stores=stores)


def concede(state: Dialogue, move: Move) -> Dialogue:
    pending = state.open.attack
    element = pending.move.element if pending else None
    point = (Term(move.question), element) if element else (Term(move.question),)
    stores = committed(state.open.stores, move.speaker, "concession", Term("concedes", point))
    return with_proposal(state, attack=None, stores=stores)


def accept(state: Dialogue, move: Move) -> Dialogue:
    proposal = state.open
    state = with_proposal(
        state,
        accepted_by=proposal.accepted_by | {move.speaker},
        new_name=proposal.new_name if move.plan == proposal.plan else move.plan,
        stores=committed(proposal.stores, move.speaker, "proposal", Term(proposal.plan)),
    )
    return _if_all_accept(state)


def _if_all_accept(state: Dialogue) -> Dialogue:
    proposal = state.open
    unanimous = state.present <= proposal.accepted_by | {proposal.proponent}
    return _closed(state, ProposalStatus.ACCEPTED, proposal.stores) if unanimous else state


def _surviving_stores(proposal: OpenProposal, *agents: str) -> Stores:
    """The commitments that outlast a fallen proposal: others' evidence against it."""
    kept = {
        agent: HashTrieSet(each for each in held if each.kind == "challenge")
        for agent, held in proposal.stores.items()
        if agent not in (proposal.proponent, *agents)
    }
    return HashTrieMap(kept)


def reject(state: Dialogue, move: Move) -> Dialogue:
    surviving = _surviving_stores(state.open, move.speaker)
    stores = committed(surviving, move.speaker, "challenge", move.evidence)
    return _closed(state, ProposalStatus.REJECTED, stores)


def retract(state: Dialogue, move: Move) -> Dialogue:
    return _closed(state, ProposalStatus.RETRACTED, _surviving_stores(state.open))


def propose_change(state: Dialogue, move: Move) -> Dialogue:
    assert move.stage and state.stage
    made = state.open.requests_made | {(move.speaker, move.stage)}
    request = Request(move.speaker, move.stage, state.stage)
    state = _without_remarks(state)
    return with_proposal(state, Stage.CHANGING, request=request, requests_made=made)


def accept_change(state: Dialogue, move: Move) -> Dialogue:
    request = state.open.request
    assert request
    request = replace(request, accepted_by=request.accepted_by | {move.speaker})
    return _if_all_change(with_proposal(state, request=request))


def _if_all_change(state: Dialogue) -> Dialogue:
    request = state.open.request
    if request and state.present <= request.accepted_by | {request.by}:
        return with_proposal(_without_acceptances(state), request.stage, request=None, attack=None)
    return state


def _without_acceptances(state: Dialogue) -> Dialogue:
    """Undo all acceptances of the open proposal. Each was of the plan before it changed."""
    proposal = state.open
    if not proposal.accepted_by:
        return state
    plan, stores = Commitment("proposal", Term(proposal.plan)), proposal.stores
    for agent in proposal.accepted_by:
        stores = stores.insert(agent, stores.get(agent, _NOTHING).discard(plan))
    return with_proposal(state, accepted_by=frozenset(), new_name="", stores=stores)


def _without_request(state: Dialogue) -> Dialogue:
    request = state.open.request
    assert request
    return with_proposal(state, request.previous, request=None)


def reject_change(state: Dialogue, move: Move) -> Dialogue:
    """Restore the earlier stage. The last agent yet to accept the plan may have left since."""
    return _if_all_accept(_without_request(state))


def propose_action(state: Dialogue, move: Move) -> Dialogue:
    assert move.action
    state = _without_acceptances(state)
    proposal, key = state.open, slot(move.action)
    return with_proposal(
        state,
        undecided=proposal.undecided.insert(key, Amendment(move.action, move.speaker)),
        said=proposal.said.insert((move.speaker, key)),
        requests_made=frozenset(),
        stores=committed(proposal.stores, move.speaker, "action", move.action),
    )


def accept_action(state: Dialogue, move: Move) -> Dialogue:
    assert move.action
    proposal, key = state.open, slot(move.action)
    amendment = proposal.undecided[key]
    amendment = replace(amendment, accepted_by=amendment.accepted_by | {move.speaker})
    stores = committed(proposal.stores, move.speaker, "action", amendment.step)
    undecided = proposal.undecided.insert(key, amendment)
    return _if_all_adopt(with_proposal(state, undecided=undecided, stores=stores), key)


def _if_all_adopt(state: Dialogue, key: Slot) -> Dialogue:
    proposal, amendment = state.open, state.open.undecided[key]
    if not state.present <= amendment.accepted_by | {amendment.by}:
        return state
    adopted = proposal.adopted.insert(key, amendment)
    return with_proposal(state, undecided=proposal.undecided.remove(key), adopted=adopted)


def drop_action(state: Dialogue, move: Move) -> Dialogue:
    assert move.action
    state = _without_action(state, slot(move.action))
    stores = committed(state.open.stores, move.speaker, "challenge", move.evidence)
    return with_proposal(state, stores=stores)


def _without_action(state: Dialogue, key: Slot) -> Dialogue:
    proposal, amendment = state.open, state.open.undecided[key]
    step, pending = Commitment("action", amendment.step), proposal.attack
    holders = {
        agent: proposal.stores.get(agent, _NOTHING).discard(step)
        for agent in (amendment.by, *amendment.accepted_by)
    }
    return with_proposal(
        state,
        undecided=proposal.undecided.remove(key),
        stores=proposal.stores.update(holders),
        attack=None if pending and pending.action == key else pending,
    )


def prefer(state: Dialogue, move: Move) -> Dialogue:
    level = move.locution is Locution.PREFER_EQUAL
    rankings = state.rankings.adding(move.speaker, move.plan, move.other, level=level)
    return replace(state, rankings=rankings)


def agree(state: Dialogue, move: Move) -> Dialogue:
    agreeing = state.agreeing | {move.speaker}
    state = replace(state, stage=Stage.SELECTING, selected=move.plan, agreeing=agreeing)
    return _if_all_agree(state)


def _if_all_agree(state: Dialogue) -> Dialogue:
    unanimous = state.stage is Stage.SELECTING and state.present <= state.agreeing
    return replace(state, stage=Stage.CLOSING, agreed=state.selected) if unanimous else state


def leave(state: Dialogue, move: Move) -> Dialogue:
    """Remove an agent. What it had under way lapses, and what awaited only it goes through."""
    leaver = move.speaker
    state = replace(state, present=state.present - {leaver}, left=state.left | {leaver})
    deserted = len(state.present) < 2
    if state.proposal and (deserted or leaver == state.proposal.proponent):
        state = _closed(state, ProposalStatus.LAPSED, _surviving_stores(state.open))
    if deserted:
        return replace(state, stage=Stage.CLOSING)
    if state.proposal is None:
        return _if_all_agree(state)
    pending, request = state.open.attack, state.open.request
    if pending and leaver in (pending.move.speaker, pending.defender):
        state = with_proposal(state, attack=None)
    if request and request.by == leaver:
        state = _without_request(state)
    for key, amendment in state.open.undecided.items():
        state = _without_action(state, key) if amendment.by == leaver else _if_all_adopt(state, key)
    state = _if_all_change(state)
    return state if state.open.request else _if_all_accept(state)
