"""The preconditions of PDGP's rules. Each may assume those listed before it in its rule."""

from __future__ import annotations

from itertools import islice

from pdgp.critique.questions.catalogue import is_question
from pdgp.dialogue.referee import Condition, needs
from pdgp.dialogue.terms import Term
from pdgp.protocols.pdgp.moves import Locution, Move, Stage
from pdgp.protocols.pdgp.state import Dialogue, Role, remark_of, slot
from pdgp.support.wording import listed

ONE_ATTACK, NO_REPEATS = "one-attack-at-a-time", "no-repeats"
UNREAD = Term("\0")
"""Stands for an element that a syntax error hid. It matches any other."""

Precondition = Condition[Dialogue, Move]


def during(*stages: Stage) -> Precondition:
    wanted = listed(stages, "or")

    def test(state: Dialogue, move: Move) -> str | None:
        if state.stage in stages:
            return None
        return f"the stage is {state.stage}, and this move needs {wanted}"

    return Condition(f"the stage is {wanted}", test)


def speaking_as(role: Role) -> Precondition:
    def test(state: Dialogue, move: Move) -> str | None:
        if (actual := state.role(move.speaker)) is role:
            return None
        return f"{move.speaker} is the {actual} of {state.open.plan}, and this move is the {role}'s"

    return Condition(f"the speaker is {'the' if role is Role.PROPONENT else 'a'} {role}", test)


@needs("the dialogue is new")
def unopened(state: Dialogue, move: Move) -> str | None:
    return state.stage and f"dialogue {state.name} has already been opened"


@needs("the dialogue has been opened")
def opened(state: Dialogue, move: Move) -> str | None:
    return None if state.stage else f"dialogue {state.name} has not been opened"


@needs("the speaker has not been in it before")
def newcomer(state: Dialogue, move: Move) -> str | None:
    known = move.speaker in state.present or move.speaker in state.left
    return f"{move.speaker} has already entered dialogue {state.name}" if known else None


@needs("the speaker is in it")
def present(state: Dialogue, move: Move) -> str | None:
    if move.speaker in state.present:
        return None
    went = "has left" if move.speaker in state.left else "has not entered"
    agents = listed(sorted(state.present)) or "nobody"
    return f"{move.speaker} {went} dialogue {state.name}, which has {agents}"


@needs("at least two agents are in it")
def company(state: Dialogue, move: Move) -> str | None:
    return None if len(state.present) > 1 else "no other agent has entered the dialogue"


@needs("no proposal is open")
def nothing_open(state: Dialogue, move: Move) -> str | None:
    return f"{state.proposal.plan} is still open" if state.proposal else None


@needs("no step is a bare number")
def named_steps(state: Dialogue, move: Move) -> str | None:
    stray = next((step for step in move.section("plan") if step.name.isdecimal()), None)
    return f"{stray} is not a step; write a time such as 1.5 with a point" if stray else None


@needs("the plan has not been proposed before", NO_REPEATS)
def new_plan(state: Dialogue, move: Move) -> str | None:
    if (earlier := state.closed.get(move.plan)) is None:
        return None
    return f"{move.plan} has already been {earlier.outcome}; a revised plan needs a new name"


@needs("the plan is the open proposal")
def plan_is_open(state: Dialogue, move: Move) -> str | None:
    if state.proposal and move.plan in (state.proposal.plan, state.proposal.new_name):
        return None
    if earlier := state.closed.get(move.plan):
        fate = f"has already been {earlier.outcome}"
    else:
        fate = f"has not been proposed in dialogue {state.name}"
    current = state.proposal.plan if state.proposal else "no plan"
    return f"plan {move.plan} {fate}; {current} is open"


@needs("the plan is the open proposal, or an unused name for its refinement")
def plan_or_refinement(state: Dialogue, move: Move) -> str | None:
    may_rename = state.proposal and state.proposal.adopted and not state.proposal.new_name
    return None if may_rename and move.plan not in state.closed else plan_is_open.test(state, move)


@needs("no attack is pending", ONE_ATTACK)
def no_attack(state: Dialogue, move: Move) -> str | None:
    if not (state.proposal and (attack := state.proposal.attack)):
        return None
    asked = attack.move
    return (
        f"{attack.defender} has yet to answer {asked.speaker}'s "
        f"{asked.locution} {asked.question} on {asked.element}"
    )


@needs("no attack is pending, unless its defender asks for Refining", ONE_ATTACK)
def no_attack_or_reply(state: Dialogue, move: Move) -> str | None:
    attack = state.open.attack
    if attack and attack.defender == move.speaker and move.stage is Stage.REFINING:
        return None
    return no_attack.test(state, move)


@needs("the question is in the catalogue")
def known_question(state: Dialogue, move: Move) -> str | None:
    return None if is_question(move.question) else f"there is no critical question {move.question}"


@needs("the speaker is a Respondent or, against a proposed action, anyone but its defender")
def may_attack(state: Dialogue, move: Move) -> str | None:
    if move.speaker != state.defender(move.element):
        return None
    if state.amendment(move.element):
        return f"it is for {move.speaker} to defend {move.element}, not to attack it"
    return f"{move.speaker} is the Proponent of {move.plan}, and cannot attack it"


@needs("the speaker has not accepted the plan")
def not_accepted(state: Dialogue, move: Move) -> str | None:
    accepted = move.speaker in state.open.accepted_by
    return f"{move.speaker} has already accepted {move.plan}" if accepted else None


@needs("the speaker has not put this question on this element", NO_REPEATS)
def new_attack(state: Dialogue, move: Move) -> str | None:
    repeated = (move.speaker, move.question, move.element) in state.open.said
    return f"{move.speaker} has already put {move.question} on {move.element}" if repeated else None


def answers(*kinds: Locution) -> Precondition:
    def test(state: Dialogue, move: Move) -> str | None:
        if (attack := state.open.attack) is None:
            return f"there is no {listed(kinds, 'or')} to answer"
        if attack.move.locution in kinds:
            return None
        reply = "justify" if attack.move.locution is Locution.QUESTION else "assert"
        return f"a {attack.move.locution} is answered with {reply}, not {move.locution}"

    return Condition(f"a {listed(kinds, 'or')} is pending", test)


@needs("the speaker is the one attacked")
def defender(state: Dialogue, move: Move) -> str | None:
    attack = state.open.attack
    if attack and attack.defender != move.speaker:
        return f"it is for {attack.defender} to answer"
    return None


@needs("the speaker did not make the attack")
def not_attacker(state: Dialogue, move: Move) -> str | None:
    attack = state.open.attack
    if attack and attack.move.speaker == move.speaker:
        return f"it is for {attack.defender}, or another agent with evidence, to answer"
    return None


@needs("the speaker has not said this since the last proposal, attack or request", NO_REPEATS)
def new_remark(state: Dialogue, move: Move) -> str | None:
    return f"{move.speaker} has just said this" if remark_of(move) in state.remarks else None


@needs("the speaker is not the Proponent of a plan that nobody has yet responded to")
def not_before_responses(state: Dialogue, move: Move) -> str | None:
    if state.stage is Stage.PROPOSING and state.role(move.speaker) is Role.PROPONENT:
        return f"{move.speaker} has made its case for {state.open.plan}, and it is the others' turn"
    return None


@needs("it names the pending question and element")
def same_question(state: Dialogue, move: Move) -> str | None:
    assert state.open.attack
    asked = state.open.attack.move
    same_element = move.element in (None, asked.element) or UNREAD in (move.element, asked.element)
    if move.question == asked.question and same_element:
        return None
    return f"what awaits an answer is {asked.question} on {asked.element}"


@needs("no action is undecided")
def all_decided(state: Dialogue, move: Move) -> str | None:
    # Only 20 are looked at, so that the cost does not grow with the dialogue.
    steps = sorted(str(each.step) for each in islice(state.open.undecided.values(), 20))
    return f"no decision has been made on {listed(steps, most=3)}" if steps else None


@needs("it asks for the other of Evaluating and Refining")
def other_stage(state: Dialogue, move: Move) -> str | None:
    other = Stage.REFINING if state.stage is Stage.EVALUATING else Stage.EVALUATING
    return None if move.stage is other else f"from {state.stage} the only change is to {other}"


@needs("the speaker has not asked for this since the last new action", NO_REPEATS)
def new_request(state: Dialogue, move: Move) -> str | None:
    if (move.speaker, move.stage) in state.open.requests_made:
        return f"{move.speaker} has already asked for {move.stage}, with no new action since"
    return None


@needs("another agent asked for this stage, and the speaker has not yet replied")
def requested(state: Dialogue, move: Move) -> str | None:
    request = state.open.request
    assert request
    if move.speaker == request.by or move.speaker in request.accepted_by:
        return f"{move.speaker} has already spoken for this change; it is for the others to reply"
    return None if move.stage is request.stage else f"the change proposed is to {request.stage}"


@needs("the action is not already proposed, and the speaker has never proposed it", NO_REPEATS)
def new_action(state: Dialogue, move: Move) -> str | None:
    assert move.action
    repeated = state.amendment(move.action) or (move.speaker, slot(move.action)) in state.open.said
    return f"{move.action} has already been proposed" if repeated else None


@needs("the action is proposed and undecided")
def undecided(state: Dialogue, move: Move) -> str | None:
    assert move.action
    if slot(move.action) in state.open.undecided:
        return None
    awaiting = all_decided.test(state, move) or "no action is"
    return f"{move.action} is not awaiting a decision; {awaiting}"


@needs("another agent proposed it, and the speaker has not accepted it")
def anothers_action(state: Dialogue, move: Move) -> str | None:
    amendment = state.amendment(move.action)
    assert amendment
    if amendment.by == move.speaker:
        return f"{move.speaker} proposed {move.action}; it is for the others to decide on it"
    accepted = move.speaker in amendment.accepted_by
    return f"{move.speaker} has already accepted {move.action}" if accepted else None


@needs("the speaker proposed it")
def own_action(state: Dialogue, move: Move) -> str | None:
    amendment = state.amendment(move.action)
    assert amendment
    own = amendment.by == move.speaker
    return None if own else f"only {amendment.by}, who proposed it, may retract {move.action}"


@needs("each plan named has been accepted")
def plans_accepted(state: Dialogue, move: Move) -> str | None:
    for plan in filter(None, (move.plan, move.other)):
        if plan not in state.accepted:
            so_far = listed(sorted(islice(state.accepted, 20))) or "none"
            return f"{plan} has not been accepted; accepted so far: {so_far}"
    return None


@needs("the speaker has not agreed before", NO_REPEATS)
def first_agreement(state: Dialogue, move: Move) -> str | None:
    return f"{move.speaker} has already agreed" if move.speaker in state.agreeing else None


@needs("it names the same plan as any earlier agree")
def same_selection(state: Dialogue, move: Move) -> str | None:
    same = state.selected in ("", move.plan)
    return None if same else f"the plan being agreed on is {state.selected}"


@needs("the speaker has not ranked these two plans, and they differ", NO_REPEATS)
def new_ranking(state: Dialogue, move: Move) -> str | None:
    return state.rankings.repetition(move.speaker, move.plan, move.other)


@needs("it fits the speaker's earlier rankings")
def consistent_ranking(state: Dialogue, move: Move) -> str | None:
    level = move.locution is Locution.PREFER_EQUAL
    return state.rankings.clash(move.speaker, move.plan, move.other, level=level)
