"""PDGP as a table of rules: the thesis's R1 to R19 made consistent, and pdgp's additions.

The referee, the list of legal moves and `docs/protocol.md` all read this one table.

>>> from pdgp import parse_move
>>> state = PDGP.play(Dialogue("D1"), parse_move("open_dialogue(NGO, D1)"))
>>> PDGP.play(state, parse_move("propose(NGO, D1, PL_B)")).message
'no other agent has entered the dialogue'
>>> [str(move) for move in PDGP.legal_moves(state, "PKF")]
['enter_dialogue(PKF, D1)']
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, product
from typing import NamedTuple

from msgspec.structs import replace

from pdgp.dialogue.referee import Referee, Rule
from pdgp.dialogue.terms import Term
from pdgp.protocols.pdgp import conditions as c, effects
from pdgp.protocols.pdgp.moves import SIGNATURES, Locution, Move, Stage
from pdgp.protocols.pdgp.state import Amendment, Dialogue, Role
from pdgp.support.numbers import Time

L = Locution
OPENING, PROPOSING, EVALUATING, CHANGING, REFINING, SELECTING, CLOSING = Stage


class Menu(NamedTuple):
    """What agents may choose from, where the protocol leaves the choice to them."""

    plans: Sequence[str] | None = None
    """Names for new plans and for refinements. None stands for any one unused name."""
    questions: Sequence[str] = ("CQPP-01",)
    elements: Sequence[Term] = (Term("ELEMENT"),)
    evidence: Sequence[tuple[str, Term]] = (("circumstance", Term("EVIDENCE")),)
    actions: Sequence[Term] = (Term("ACTION", start=Time(0)),)
    claims: Sequence[Term] = (Term("values", (Term("promotes", (Term("VALUE"),)),)),)


def _new_plans(state: Dialogue, move: Move, menu: Menu) -> Iterable[Move]:
    numbered = (f"PLAN{n}" for n in count(len(state.closed) + 1))
    unused = (name for name in numbered if name not in state.closed)
    names = [next(unused)] if menu.plans is None else menu.plans
    return [replace(move, plan=name) for name in names]


def _on_open(state: Dialogue, move: Move, menu: Menu) -> Iterable[Move]:
    return [move] if state.proposal else []


def _acceptances(state: Dialogue, move: Move, menu: Menu) -> Iterable[Move]:
    if not state.proposal:
        return []
    renamed = [replace(move, plan=state.open.new_name)] if state.open.new_name else []
    return dict.fromkeys([move, *renamed, *_new_plans(state, move, menu)])


def _with_evidence(move: Move, menu: Menu) -> Iterable[Move]:
    if move.locution in (L.QUESTION, L.CONCEDE):
        return [move]
    return (replace(move, evidence_type=kind, evidence=term) for kind, term in menu.evidence)


def _steps(amendments: Iterable[Amendment]) -> list[Term]:
    """The amendments' steps, sorted because the state's maps differ in order between processes."""
    return sorted((each.step for each in amendments), key=lambda step: (step.start or 0, str(step)))


def _attacks(state: Dialogue, move: Move, menu: Menu) -> Iterator[Move]:
    if state.proposal and not state.open.attack:
        proposed = [*_steps(state.open.undecided.values()), *_steps(state.open.adopted.values())]
        for element in [*menu.elements, *(step for step in proposed if step not in menu.elements)]:
            for question in menu.questions:
                yield from _with_evidence(replace(move, question=question, element=element), menu)


def _answers(state: Dialogue, move: Move, menu: Menu) -> Iterable[Move]:
    if not (state.proposal and (attack := state.open.attack)):
        return []
    element = attack.move.element if move.locution is L.JUSTIFY else None
    return _with_evidence(replace(move, question=attack.move.question, element=element), menu)


def _inquiries(state: Dialogue, move: Move, menu: Menu) -> Iterable[Move]:
    return [replace(move, element=element) for element in menu.elements]


def _testimonies(state: Dialogue, move: Move, menu: Menu) -> Iterable[Move]:
    return [replace(move, evidence=evidence) for _, evidence in menu.evidence]


def _restatements(state: Dialogue, move: Move, menu: Menu) -> Iterable[Move]:
    return [replace(move, element=claims) for claims in menu.claims if state.proposal]


def _changes(state: Dialogue, move: Move, menu: Menu) -> Iterable[Move]:
    return [replace(move, stage=stage) for stage in (EVALUATING, REFINING)]


def _new_actions(state: Dialogue, move: Move, menu: Menu) -> Iterable[Move]:
    return [replace(move, action=action) for action in menu.actions]


def _open_actions(state: Dialogue, move: Move, menu: Menu) -> Iterable[Move]:
    steps = _steps(state.open.undecided.values()) if state.proposal else ()
    return (replace(move, action=step) for step in steps)


def _accepted_plans(state: Dialogue, move: Move, menu: Menu) -> Iterable[Move]:
    if state.proposal:
        return []
    plans = [state.selected] if state.selected else state.accepted
    return (replace(move, plan=plan) for plan in sorted(plans))


def _accepted_pairs(state: Dialogue, move: Move, menu: Menu) -> Iterable[Move]:
    may_rank = state.stage is PROPOSING and not state.proposal and move.speaker in state.present
    pairs = product(sorted(state.accepted) if may_rank else (), repeat=2)
    return (replace(move, plan=one, other=other) for one, other in pairs)


_IN = (c.opened, c.present)
_DEBATING = (*_IN, c.during(PROPOSING, EVALUATING, REFINING))
_ATTACKING = (
    *_DEBATING,
    c.plan_is_open,
    c.known_question,
    c.may_attack,
    c.not_accepted,
    c.no_attack,
    c.new_attack,
)
_ANSWERING = (*_IN, c.during(EVALUATING, REFINING), c.plan_is_open)
_WITNESS = (c.not_attacker, c.same_question)
_REMARKING = (
    *_IN,
    c.during(OPENING, PROPOSING, EVALUATING),
    c.company,
    c.no_attack,
    c.not_before_responses,
    c.new_remark,
)
_REPLYING = (*_IN, c.during(CHANGING), c.plan_is_open, c.requested)
_REFINING = (*_IN, c.during(REFINING), c.plan_is_open)
_RANKING = (
    *_IN,
    c.during(PROPOSING),
    c.nothing_open,
    c.plans_accepted,
    c.new_ranking,
    c.consistent_ranking,
)
_RESPONDENT = (c.speaking_as(Role.RESPONDENT), c.not_accepted)

RULES: tuple[Rule[Dialogue, Move, Menu], ...] = (
    Rule(
        "R1",
        L.OPEN,
        (c.unopened,),
        effects.enter,
        "The stage is Opening. The speaker is a Participant.",
    ),
    Rule(
        "R2",
        L.ENTER,
        (c.opened, c.newcomer, c.during(OPENING)),
        effects.enter,
        "The speaker is a Participant.",
    ),
    Rule(
        "R3",
        L.PROPOSE,
        (*_IN, c.during(OPENING, PROPOSING), c.company, c.nothing_open, c.new_plan, c.named_steps),
        effects.propose,
        "The speaker is the Proponent, committed to the proposal. All others are Respondents.",
        _new_plans,
    ),
    Rule(
        "R4",
        L.QUESTION,
        _ATTACKING,
        effects.attack,
        "The attack is pending. Proposing becomes Evaluating.",
        _attacks,
    ),
    Rule(
        "R5",
        L.CHALLENGE,
        _ATTACKING,
        effects.attack,
        "As R4, and the speaker is committed to the evidence.",
        _attacks,
    ),
    Rule(
        "R6",
        L.ASSERT,
        (*_ANSWERING, c.answers(L.CHALLENGE), *_WITNESS),
        effects.answer,
        "The challenge is answered. The speaker is committed to the evidence.",
        _answers,
    ),
    Rule(
        "R7",
        L.JUSTIFY,
        (*_ANSWERING, c.answers(L.QUESTION), *_WITNESS),
        effects.answer,
        "The question is answered. The speaker is committed to the evidence.",
        _answers,
    ),
    Rule(
        "R8",
        L.ACCEPT,
        (*_DEBATING, c.plan_or_refinement, *_RESPONDENT, c.no_attack, c.all_decided),
        effects.accept,
        "The speaker is committed to the proposal. Once "
        "every Respondent is, it closes as accepted.",
        _acceptances,
    ),
    Rule(
        "R9",
        L.REJECT,
        (*_DEBATING, c.plan_is_open, *_RESPONDENT),
        effects.reject,
        "The proposal closes as rejected. The speaker is committed only to any evidence given.",
        _on_open,
    ),
    Rule(
        "R10",
        L.RETRACT,
        (*_DEBATING, c.plan_is_open, c.speaking_as(Role.PROPONENT)),
        effects.retract,
        "The proposal closes as retracted. Only others' evidence against it stays committed.",
        _on_open,
    ),
    Rule(
        "R11",
        L.PROPOSE_CHANGE,
        (*_ANSWERING, c.other_stage, c.no_attack_or_reply, c.all_decided, c.new_request),
        effects.propose_change,
        "The stage is Changing.",
        _changes,
    ),
    Rule(
        "R12",
        L.ACCEPT_CHANGE,
        _REPLYING,
        effects.accept_change,
        "Once all others accept, the stage changes and any pending attack is set aside.",
        _changes,
    ),
    Rule(
        "R13",
        L.REJECT_CHANGE,
        _REPLYING,
        effects.reject_change,
        "The earlier stage is restored.",
        _changes,
    ),
    Rule(
        "R14",
        L.PROPOSE_ACTION,
        (*_REFINING, c.no_attack, c.new_action),
        effects.propose_action,
        "The action is undecided. The speaker is committed to it, and defends it.",
        _new_actions,
    ),
    Rule(
        "R15",
        L.ACCEPT_ACTION,
        (*_REFINING, c.undecided, c.anothers_action, c.no_attack),
        effects.accept_action,
        "The speaker is committed to the action. Once all others are, it is part of the plan.",
        _open_actions,
    ),
    Rule(
        "R16",
        L.REJECT_ACTION,
        (*_REFINING, c.undecided, c.anothers_action),
        effects.drop_action,
        "The action and commitments to it are dropped. The speaker is committed to any evidence.",
        _open_actions,
    ),
    Rule(
        "R17",
        L.RETRACT_ACTION,
        (*_REFINING, c.undecided, c.own_action),
        effects.drop_action,
        "The action and commitments to it are dropped.",
        _open_actions,
    ),
    Rule(
        "R18",
        L.AGREE,
        (
            *_IN,
            c.during(PROPOSING, SELECTING),
            c.nothing_open,
            c.plans_accepted,
            c.first_agreement,
            c.same_selection,
        ),
        effects.agree,
        "The stage is Selecting; once all have agreed, Closing, with that plan as the outcome.",
        _accepted_plans,
    ),
    Rule(
        "R19",
        L.LEAVE,
        _IN,
        effects.leave,
        "The speaker's commitments and unfinished business "
        "lapse. With fewer than two left, the stage is Closing.",
    ),
    Rule(
        "concede",
        L.CONCEDE,
        (*_ANSWERING, c.answers(L.QUESTION, L.CHALLENGE), c.defender, c.same_question),
        effects.concede,
        "The attack is admitted, and no longer pending.",
        _answers,
    ),
    Rule(
        "prefer",
        L.PREFER,
        _RANKING,
        effects.prefer,
        "The speaker ranks the first plan higher.",
        _accepted_pairs,
    ),
    Rule(
        "prefer_equal",
        L.PREFER_EQUAL,
        _RANKING,
        effects.prefer,
        "The speaker ranks the plans level.",
        _accepted_pairs,
    ),
    Rule(
        "inquire",
        L.INQUIRE,
        _REMARKING,
        effects.remark,
        "Anyone with evidence on the topics is invited to testify. With a proposal open, the stage "
        "is Evaluating.",
        _inquiries,
    ),
    Rule(
        "testify",
        L.TESTIFY,
        _REMARKING,
        effects.testify,
        "The speaker is committed to the evidence. With a proposal open, the stage is Evaluating.",
        _testimonies,
    ),
    Rule(
        "restate",
        L.RESTATE,
        (
            *_IN,
            c.during(EVALUATING),
            c.plan_is_open,
            c.speaking_as(Role.PROPONENT),
            c.no_attack,
            c.new_remark,
        ),
        effects.restate,
        "These claims about values replace the proposal's, and any acceptances are undone.",
        _restatements,
    ),
)


def _blank(state: Dialogue, locution: str, speaker: str) -> Move:
    about_plan = state.proposal and "plan" in SIGNATURES[L(locution)].names
    return Move(L(locution), speaker, state.name, state.open.plan if about_plan else "")


PDGP = Referee(RULES, _blank, Menu())
