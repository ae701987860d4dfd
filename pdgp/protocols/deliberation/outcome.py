"""What a deliberation comes to: its options in order, and its trees as a framework."""

from __future__ import annotations

from pdgp.abstract import Framework
from pdgp.evaluation.choice import rank_keys, relation
from pdgp.protocols.deliberation.moves import ATTACKS
from pdgp.protocols.deliberation.state import Deliberation, OptionStatus


def ranked_options(state: Deliberation) -> list[str]:
    """The options, best first: justifiable, then defensible, then invalid.

    Within a status they are ranked as a scenario's plans are, on the agents' stated orderings. Ties
    go to the one proposed first.
    """
    status = {option: state.status(option) for option in state.proposed()}
    ranked: list[str] = []
    for wanted in OptionStatus:
        options = [option for option, its in status.items() if its is wanted]
        stated = [
            relation(options, {each: state.rankings.below(agent, each) for each in options})
            for agent in state.agents
        ]
        found = dict(zip(options, rank_keys([{}] * len(options), stated), strict=True))
        ranked += sorted(options, key=found.__getitem__)
    return ranked


def leading_option(state: Deliberation) -> str | None:
    """The outcome if the dialogue were to end now: the first option, if it is justifiable."""
    best = ranked_options(state)[:1]
    return best[0] if best and state.status(best[0]) is OptionStatus.JUSTIFIABLE else None


def reply_framework(state: Deliberation) -> Framework:
    """Each proposal and reply as an argument. The grounded extension holds the moves that are in.

    A move to which all the others have surrendered can no longer be attacked.
    """
    moves = list(state.moves())
    attacks = [
        (move.id, move.target)
        for move in moves
        if move.locution in ATTACKS and not state.is_settled(state.posts[move.target])
    ]
    notes = {move.id: f"{move.speaker}: {move.content}" for move in moves}
    return Framework(notes, attacks, notes=notes)
