"""What each speech act does to a deliberation, once its preconditions hold."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from msgspec import structs
from rpds import HashTrieSet

from pdgp.dialogue.terms import Term
from pdgp.protocols.deliberation.moves import Speech, SpeechAct, doing, negation
from pdgp.protocols.deliberation.state import Deliberation, Option, Post

A = SpeechAct


def _named(state: Deliberation, move: Speech) -> Speech:
    return move if move.id else structs.replace(move, id=state.next_id)


def _claims_after(state: Deliberation, move: Speech) -> HashTrieSet[tuple[str, Term]]:
    claims, agent = state.claims, move.speaker
    stance = move.claim or doing(move.option)
    if move.locution in (A.REJECT, A.DROP_REJECT):
        stance = negation(stance)
    if move.locution in (A.DROP_PROPOSE, A.DROP_REJECT, A.RETRACT):
        return claims.discard((agent, stance))
    if move.locution in (A.WHY, A.WHY_PROPOSE, A.WHY_REJECT):
        return claims
    return claims.update((agent, claim) for claim in (*move.premises, stance))


def _posted(state: Deliberation, move: Speech, target: Post | None, **changes: Any) -> Deliberation:
    """The state with a proposal or reply on record, and its speaker's commitments updated."""
    posts, point = state.posts, move.point
    if target:
        replies = target.replies.insert(point)
        posts = posts.insert(move.target, structs.replace(target, replies=replies))
    branch = (target.branch if target else HashTrieSet()).insert(point)
    return replace(
        state,
        skips=0,
        posts=posts.insert(move.id, Post(move, branch)),
        claims=_claims_after(state, move),
        newest_first=state.newest_first.push_front(move.id),
        **changes,
    )


def propose(state: Deliberation, move: Speech) -> Deliberation:
    move = _named(state, move)
    options = state.options.insert(move.option, Option(len(state.options), move.speaker, move.id))
    forest = state.forest.with_root(move.id)
    return _posted(state, move, None, options=options, forest=forest, has_proposed=True)


def attack(state: Deliberation, move: Speech) -> Deliberation:
    move = _named(state, move)
    forest = state.forest.with_attack(move.id, move.target)
    return _posted(state, move, state.posts[move.target], forest=forest)


def surrender(state: Deliberation, move: Speech) -> Deliberation:
    """Play a surrendering reply. To concede only a premise is not to surrender to its argument."""
    target, forest, options = state.posts[move.target], state.forest, state.options
    if move.claim == target.move.claim:
        target = structs.replace(target, surrendered=target.surrendered | {move.speaker})
    if state.is_settled(target):
        forest = forest.with_settled(move.target)
    if move.locution is A.DROP_PROPOSE and (option := options[move.option]).by == move.speaker:
        options = options.insert(move.option, structs.replace(option, dropped=True))
    return _posted(state, _named(state, move), target, forest=forest, options=options)


def prefer(state: Deliberation, move: Speech) -> Deliberation:
    level = move.locution is A.PREFER_EQUAL
    rankings = state.rankings.adding(move.speaker, move.option, move.other, level=level)
    return replace(state, skips=0, rankings=rankings)


def skip(state: Deliberation, move: Speech) -> Deliberation:
    turn = (state.turn + 1) % len(state.agents)
    return replace(state, turn=turn, skips=state.skips + 1, has_proposed=False)
