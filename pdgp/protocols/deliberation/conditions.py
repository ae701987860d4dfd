"""The preconditions of deliberation's rules. Each may assume those listed before it in its rule."""

from __future__ import annotations

from pdgp.dialogue.referee import needs
from pdgp.dialogue.terms import Term
from pdgp.protocols.deliberation.moves import (
    TARGETS,
    Speech,
    SpeechAct,
    doing,
    formula_text,
    negation,
)
from pdgp.protocols.deliberation.state import Deliberation
from pdgp.support.wording import listed

A = SpeechAct


def _target(state: Deliberation, move: Speech) -> Speech:
    return state.posts[move.target].move


@needs("the dialogue has not ended, and it is the speaker's turn", "turns")
def in_turn(state: Deliberation, move: Speech) -> str | None:
    if state.finished:
        return f"the dialogue ended with {state.skips} skips in a row"
    if move.speaker == state.speaker:
        return None
    if move.speaker not in state.agents:
        return f"{move.speaker} is not among the agents, who are {listed(state.agents)}"
    return f"it is {state.speaker}'s turn, which ends with skip"


@needs("its id is new", "ids")
def new_id(state: Deliberation, move: Speech) -> str | None:
    name = move.id or state.next_id
    return f"there is already a move {name}" if name in state.posts else None


@needs("the target has been played, and takes this reply", "replies")
def fitting_target(state: Deliberation, move: Speech) -> str | None:
    if move.target not in state.posts:
        return f"no proposal or reply has the id {move.target}"
    target, fitting = _target(state, move), TARGETS[move.locution]
    if target.locution in fitting:
        return None
    return f"{move.locution} replies to {listed(fitting, 'or')}; {target.id} is {target.content}"


@needs("it is about the target's option, or a claim that it may reply to", "replies")
def same_subject(state: Deliberation, move: Speech) -> str | None:
    target = _target(state, move)
    if move.locution is A.ARGUE:
        fits = target.locution is not A.WHY or move.claim == target.claim
    elif move.option:
        fits = move.option == target.option
    else:
        concluded = move.claim == target.claim and move.locution is not A.WHY
        fits = concluded or move.claim in target.premises
    return None if fits else f"{move.content} does not answer {target.id}, {target.content}"


@needs("against an argument, it denies the conclusion or a premise", "defeat")
def defeats(state: Deliberation, move: Speech) -> str | None:
    target = _target(state, move)
    assert move.claim
    if target.locution is not A.ARGUE or negation(move.claim) in (target.claim, *target.premises):
        return None
    return f"{formula_text(move.claim)} denies nothing in {target.id}, {target.content}"


@needs("the target is another agent's", "others-only")
def anothers_move(state: Deliberation, move: Speech) -> str | None:
    own = _target(state, move).speaker == move.speaker
    return f"{move.target} is {move.speaker}'s own move" if own else None


@needs("an attack on the target would change the status of its proposal", "relevance")
def relevant(state: Deliberation, move: Speech) -> str | None:
    if not state.relevance or state.forest.matters(move.target):
        return None
    root = state.forest.root_of(move.target)
    status = "in" if state.forest.root_is_in(root) else "out"
    return f"whatever becomes of {move.target}, the proposal {root} stays {status}"


@needs("the speaker has not proposed in this turn", "one-proposal")
def first_in_turn(state: Deliberation, move: Speech) -> str | None:
    return f"{move.speaker} has already proposed in this turn" if state.has_proposed else None


@needs("the option has not been proposed", "new-option")
def new_option(state: Deliberation, move: Speech) -> str | None:
    if earlier := state.options.get(move.option):
        return f"{earlier.by} has already proposed {move.option}, in {earlier.move}"
    return None


@needs("both options have been proposed")
def known_options(state: Deliberation, move: Speech) -> str | None:
    absent = [option for option in (move.option, move.other) if option not in state.options]
    return f"nobody has proposed {listed(absent, 'or')}" if absent else None


@needs("the speaker's ordering stays transitive and antisymmetric", "ordering")
def ordered(state: Deliberation, move: Speech) -> str | None:
    level = move.locution is A.PREFER_EQUAL
    return state.rankings.clash(move.speaker, move.option, move.other, level=level)


@needs("the speaker has not ranked these two options, and they differ", "no-repeats")
def new_ranking(state: Deliberation, move: Speech) -> str | None:
    return state.rankings.repetition(move.speaker, move.option, move.other)


def _argues(move: Speech, premise: Term, claim: Term) -> str | None:
    if move.claim == claim and premise in move.premises:
        return None
    return (
        f"an argument in reply to {move.target} must have the premise "
        f"{formula_text(premise)} and the conclusion {formula_text(claim)}"
    )


@needs("after why-propose(P), it argues from the goal for do(P)", "argue-for")
def argues_for(state: Deliberation, move: Speech) -> str | None:
    if (target := _target(state, move)).locution is not A.WHY_PROPOSE:
        return None
    return _argues(move, state.goal, doing(target.option))


@needs("after why-reject(P), it argues from the negated goal for ~do(P)", "argue-against")
def argues_against(state: Deliberation, move: Speech) -> str | None:
    if (target := _target(state, move)).locution is not A.WHY_REJECT:
        return None
    return _argues(move, negation(state.goal), negation(doing(target.option)))


@needs("the speaker has not said this to the target, or on the way to it", "no-repeats")
def new_point(state: Deliberation, move: Speech) -> str | None:
    post, point = state.posts[move.target], move.point
    repeated = point in post.replies or point in post.branch
    return f"{move.speaker} has already said {move.content} here" if repeated else None
