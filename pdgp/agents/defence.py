"""How a proposer meets an attack."""

from __future__ import annotations

from pdgp.agents.minutes import Minutes
from pdgp.critique.findings import Force, Standing
from pdgp.critique.questions.catalogue import question
from pdgp.critique.scenario import Agent
from pdgp.dialogue.doubts import parts_of, topic_of, view_on
from pdgp.dialogue.moves import Locution, Move, Term

_BEST_FIRST = list(Standing)


def reply(me: Agent, attack: Move, minutes: Minutes) -> Move:
    """Evidence if it has any that is not outweighed, and otherwise a concession."""
    is_question = attack.locution is Locution.QUESTION
    about = me.name, attack.dialogue, attack.plan, attack.question
    if (evidence := _evidence(me, attack, minutes)) is None:
        return Move(Locution.CONCEDE, *about)
    kind = "belief" if parts_of(attack.element)[1] else "proposal"
    if is_question:
        return Move(Locution.JUSTIFY, *about, attack.element, kind, evidence)
    return Move(Locution.ASSERT, *about, None, kind, evidence)


def _evidence(me: Agent, attack: Move, minutes: Minutes) -> Term | None:
    element, doubts = parts_of(attack.element)
    asked, proposal = question(attack.question), minutes.proposals[attack.plan]
    if not doubts:
        # A question that names no belief asks only for what the proposal already shows.
        admitted = asked.force is Force.HARM and element and element.name in proposal.demotes
        idle = attack.locution is Locution.QUESTION and asked.defeats and not admitted
        return Term("as-proposed") if idle else None
    views = [
        own
        for doubt in doubts
        if me.beliefs and me.evidence.covers(topic := topic_of(doubt), me.beliefs)
        if (own := view_on(topic, me.beliefs, me.name, as_critic=False)) != doubt
    ]
    best = min(
        views, key=lambda view: _BEST_FIRST.index(minutes.standing(me.name, view)), default=None
    )
    return best if best and minutes.standing(me.name, best) is not Standing.ANSWERED else None
