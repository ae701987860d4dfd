"""Playing a negotiation out. Every move goes through the referee."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pdgp.agents.negotiation.negotiator import Negotiator
from pdgp.agents.negotiation.public_record import NegotiationRecord
from pdgp.agents.runner import Player, Runner
from pdgp.dialogue.protocol import Header
from pdgp.dialogue.transcripts import Transcript
from pdgp.protocols.negotiation.game import PROTOCOL as NEGOTIATION_GAME
from pdgp.protocols.negotiation.moves import Deal
from pdgp.protocols.negotiation.state import NegotiationState
from pdgp.solving.budget import Budget
from pdgp.support.display import Displayable
from pdgp.support.errors import InputError
from pdgp.support.files import Location
from pdgp.tdelp.language import Program, ScheduledAction
from pdgp.tdelp.planner.plans import PartialPlan
from pdgp.tdelp.planner.problems import Bundle, effects
from pdgp.tdelp.syntax import as_program


@dataclass(frozen=True, repr=False)
class Negotiation(Displayable):
    """A negotiation that agents have played."""

    transcript: Transcript
    agreements: Sequence[Deal]
    plans: Mapping[str, PartialPlan | None]
    """Each agent's final plan. One that reaches no goal holds only what the agent owes."""


def negotiate(
    program: Program | Location,
    *,
    players: Mapping[str, Player[NegotiationRecord]] = {},
    timeout: float | None = None,
) -> Negotiation:
    """Let a program's agents trade services: the dialogue, the agreements and each final plan.

    `players` speak for some of the agents. Their final plans still come from the program.

    >>> from pdgp import read_program
    >>> print(*negotiate(read_program("example:two-vendors")).agreements)
    b does protect(b) at 0 for a, in return for 10 paid
    """
    program = as_program(program)
    if len(program.agents) < 2 or program.common.goals:
        hint = "begin each agent's part, with its goals, by a line such as: agent a."
        raise InputError("a negotiation needs two agents, and goals that are their own", hint)
    budget, order = Budget(timeout, threads=1), str(program.hierarchy)
    settings = {"hierarchy": order} if order else {}
    header = Header(NEGOTIATION_GAME, "D1", tuple(program.agents), settings)
    cast = {name: Negotiator(name, program, budget) for name in program.agents}
    record = NegotiationRecord(header)
    Runner(record, cast, players).run()
    for each in cast.values():
        each.catch_up(record)
    state = record.state
    deals = [state.deals[pair] for pair in state.pairs if pair in state.deals]
    return Negotiation(record.transcript, deals, _final_plans(cast, state))


def _final_plans(
    cast: Mapping[str, Negotiator], state: NegotiationState
) -> dict[str, PartialPlan | None]:
    """A threat that stands is carried out, if its hearer's plan brings its condition about."""
    plans = {name: each.alone(state) or each.fallback(state) for name, each in cast.items()}
    for speaker, hearer in (pair for pair in state.pairs if pair in state.threats):
        (condition, step), theirs = state.threats[speaker, hearer], plans[hearer]
        caused = effects(theirs.steps if theirs else ())
        if times := [time for literal, time in caused if literal == condition]:
            reprisal = Bundle((ScheduledAction(step.action, min(times)),), agreed=True)
            plans[speaker] = cast[speaker].alone(state, reprisal) or plans[speaker]
    return plans
