"""Deliberation as a table of rules, one for each of the 13 speech acts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from msgspec.structs import replace

from pdgp.dialogue.referee import Referee, Rule
from pdgp.dialogue.terms import Term
from pdgp.protocols.deliberation import conditions as c, effects
from pdgp.protocols.deliberation.moves import TARGETS, Speech, SpeechAct, doing, negation
from pdgp.protocols.deliberation.state import Deliberation

A = SpeechAct


class Choices(NamedTuple):
    """What agents may choose from, where the protocol leaves the choice to them."""

    options: Sequence[str] = ("OPTION",)
    premise: Term = Term("PREMISE")
    by_place: bool = False
    """Whether a move's id gives its place in its tree, and not when it was played. An audit can
    then merge dialogues that differ only in the order of their moves.
    """


def _proposals(state: Deliberation, move: Speech, choices: Choices) -> Iterator[Speech]:
    for option in choices.options:
        name = option.lower() if choices.by_place else state.next_id
        yield replace(move, option=option, id=name)


def _replies_to(target: Speech, move: Speech, goal: Term, premise: Term) -> list[Speech]:
    """The contents that a reply to `target` could have, with the speech act of `move`."""
    stated = [*target.premises, *filter(None, [target.claim])]
    if move.locution is not A.ARGUE:
        on_claims = [replace(move, claim=each) for each in stated]
        return on_claims or [replace(move, option=target.option)]
    if target.locution is A.WHY_PROPOSE:
        return [replace(move, premises=(goal, premise), claim=doing(target.option))]
    if target.locution is A.WHY_REJECT:
        against = negation(doing(target.option))
        return [replace(move, premises=(negation(goal), premise), claim=against)]
    claims = stated if target.locution is A.WHY else map(negation, stated)
    return [replace(move, premises=(premise,), claim=claim) for claim in claims]


def _replies(state: Deliberation, move: Speech, choices: Choices) -> Iterator[Speech]:
    if c.in_turn.test(state, move):
        return
    for target in (state.posts[name].move for name in state.newest_first):
        if target.locution in TARGETS[move.locution]:
            replies = dict.fromkeys(_replies_to(target, move, state.goal, choices.premise))
            for number, reply in enumerate(replies):
                place = f"{target.id}.{move.locution[0]}{state.turn}{number}"
                name = place if choices.by_place else state.next_id
                yield replace(reply, id=name, target=target.id)


def _pairs(state: Deliberation, move: Speech, choices: Choices) -> Iterable[Speech]:
    options = () if c.in_turn.test(state, move) else state.proposed()
    return (replace(move, option=one, other=other) for one, other in permutations(options, 2))


_REPLY = (c.in_turn, c.new_id, c.fitting_target, c.same_subject, c.anothers_move)
_PLAIN = (*_REPLY, c.new_point, c.relevant)
_ARGUMENT = (*_REPLY, c.argues_for, c.argues_against, c.defeats, c.new_point, c.relevant)
_RANKING = (c.in_turn, c.known_options, c.ordered, c.new_ranking)
_ROWS = {
    A.PROPOSE: (
        (c.in_turn, c.new_id, c.first_in_turn, c.new_option),
        effects.propose,
        "Starts a tree. Commits to do(P).",
        _proposals,
    ),
    A.WHY_PROPOSE: (_PLAIN, effects.attack, "Attacks.", _replies),
    A.DROP_PROPOSE: (_PLAIN, effects.surrender, "Surrenders. Withdraws do(P).", _replies),
    A.REJECT: (_PLAIN, effects.attack, "Attacks. Commits to ~do(P).", _replies),
    A.WHY_REJECT: (_PLAIN, effects.attack, "Attacks.", _replies),
    A.DROP_REJECT: (_PLAIN, effects.surrender, "Surrenders. Withdraws ~do(P).", _replies),
    A.ARGUE: (_ARGUMENT, effects.attack, "Attacks. Commits to premises and claim.", _replies),
    A.WHY: (_PLAIN, effects.attack, "Attacks a premise.", _replies),
    A.CONCEDE: (
        _PLAIN,
        effects.surrender,
        "Commits to a premise, or to the conclusion, which surrenders.",
        _replies,
    ),
    A.RETRACT: (_PLAIN, effects.surrender, "Surrenders. Withdraws the claim.", _replies),
    A.PREFER: (_RANKING, effects.prefer, "Ranks the first option higher.", _pairs),
    A.PREFER_EQUAL: (_RANKING, effects.prefer, "Ranks the options level.", _pairs),
}
RULES: tuple[Rule[Deliberation, Speech, Choices], ...] = (
    *(Rule(act, act, *row) for act, row in _ROWS.items()),
    Rule(A.SKIP, A.SKIP, (c.in_turn,), effects.skip, "Ends the turn."),
)

DELIBERATION = Referee(RULES, lambda _, act, speaker: Speech(A(act), speaker), Choices())
