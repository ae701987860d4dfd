"""Playing a negotiation out. Every move goes through the referee."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pdgp.dialogue.protocol import Header
from pdgp.dialogue.transcripts import Transcript
from pdgp.display import Displayable
from pdgp.errors import InputError
from pdgp.files import Location
from pdgp.negotiation.game import NEGOTIATION_GAME
from pdgp.negotiation.language import Program, Step
from pdgp.negotiation.negotiators import Negotiator
from pdgp.negotiation.plans import PartialPlan
from pdgp.negotiation.problems import Bundle, effects
from pdgp.negotiation.rules import NEGOTIATION, Table
from pdgp.negotiation.speech import Deal
from pdgp.negotiation.syntax import as_program
from pdgp.solving.effort import Effort


@dataclass(frozen=True, repr=False)
class Negotiation(Displayable):
    transcript: Transcript
    agreements: Sequence[Deal]
    plans: Mapping[str, PartialPlan | None]
    """Each agent's. One that reaches no goal holds only what the agent owes."""


def negotiate(program: Program | Location, *, timeout: float | None = None) -> Negotiation:
    """Let a program's agents trade services: the dialogue, the agreements and each final plan.

    >>> from pdgp import read_program
    >>> print(*negotiate(read_program("example:two-vendors")).agreements)
    b does protect(b) at 0 for a, in return for 10 paid
    """
    program = as_program(program)
    if len(program.agents) < 2 or program.common.goals:
        hint = "begin each agent's part, with its goals, by a line such as: agent a."
        raise InputError("a negotiation needs two agents, and goals that are their own", hint)
    effort, order = Effort(timeout, threads=1), str(program.hierarchy)
    header = Header(
        NEGOTIATION_GAME, "D1", tuple(program.agents), {"hierarchy": order} if order else {}
    )
    cast = {name: Negotiator(name, program, effort) for name in program.agents}
    table, moves = NEGOTIATION_GAME.start(header), []
    while not table.finished:
        effort.check()
        speaker, hearer = table.pair
        moves.append(cast[speaker].speak(table))
        table = NEGOTIATION.forced(table, moves[-1])
        cast[hearer].hear(moves[-1], table)
    deals = [table.deals[pair] for pair in table.pairs if pair in table.deals]
    return Negotiation(Transcript.of(moves, header=header), deals, _final_plans(cast, table))


def _final_plans(cast: Mapping[str, Negotiator], table: Table) -> dict[str, PartialPlan | None]:
    """A threat that stands is carried out, if its hearer's plan brings its condition about."""
    plans = {name: each.alone(table) or each.fallback(table) for name, each in cast.items()}
    for speaker, hearer in (pair for pair in table.pairs if pair in table.threats):
        (condition, step), theirs = table.threats[speaker, hearer], plans[hearer]
        if times := [
            time
            for literal, time in effects(theirs.steps if theirs else ())
            if literal == condition
        ]:
            reprisal = Bundle((Step(step.action, min(times)),), agreed=True)
            plans[speaker] = cast[speaker].alone(table, reprisal) or plans[speaker]
    return plans
