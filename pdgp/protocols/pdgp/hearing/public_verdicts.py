"""What one agent, or an outsider, can make of a dialogue without anyone's private beliefs.

Unlike a hearing, this does not hold moves to a scenario. The referee has not done so either, and
to say what a scenario lacks would be to say what it has.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from pdgp.abstract import Audience
from pdgp.evaluation.debate import Debate
from pdgp.evaluation.verdicts import Evaluation, evaluate_debate
from pdgp.protocols.pdgp.game import PROTOCOL as PDGP_GAME
from pdgp.protocols.pdgp.hearing.argument_log import ArgumentLog, Thread
from pdgp.protocols.pdgp.hearing.debates import DebateBuilder, implied_scenario
from pdgp.protocols.pdgp.hearing.verdicts import withdrawn_plans
from pdgp.protocols.pdgp.moves import Move
from pdgp.protocols.pdgp.state import Dialogue
from pdgp.scenario.model import GOAL, Scenario
from pdgp.support import limits
from pdgp.support.errors import InputError


class PublicVerdicts(NamedTuple):
    """The verdicts on a dialogue's proposals, and those that could not be judged."""

    evaluation: Evaluation
    unjudged: dict[str, str]
    """Proposals whose content cannot be made sense of, each with why."""


def public_verdicts(
    moves: Iterable[tuple[int, Move]], known: Scenario | None, audiences: Iterable[str] = ()
) -> PublicVerdicts:
    """Verdicts on one dialogue's legal moves. `known` comes from `Scenario.known_to`.

    Without it, an audience may rank values that have not come up yet.
    """
    audiences, public = list(audiences), known or Scenario({}, {}, {})
    state, record = Dialogue(""), ArgumentLog(public, public.plans)
    for line, move in moves:
        before, state = state, PDGP_GAME.referee.forced(state, move)
        record.note(line, move, before, state)
    withdrawn = withdrawn_plans(state, record)
    live = [thread for thread in record.threads if thread.proposal.plan not in withdrawn]
    present = state.present | state.left
    if known is None:
        orders = (Audience.parse(each) for each in audiences if each not in present)
        ranked = (value for order in orders for value in order.values)
        public = Scenario({value: () for value in ranked if value != GOAL}, {}, {})

    def debate_on(threads: list[Thread]) -> Debate:
        scenario = _merged(public, implied_scenario(state, threads), audiences)
        debate = DebateBuilder(scenario, state, record).debate(threads, concessions=True)
        # An agent may ask for its verdicts before it has entered.
        waiting = {name: scenario.agents[name] for name in audiences if name in scenario.agents}
        agents = waiting | {**debate.scenario.agents}
        return replace(debate, scenario=replace(debate.scenario, agents=agents))

    try:
        return PublicVerdicts(evaluate_debate(debate_on(live), audiences), {})
    except InputError:  # One proposal must not cost everyone their verdicts on the rest.
        debate_on([])  # This raises again if no proposal is to blame.
    unjudged, values = {}, set(public.values)
    for thread in live:
        try:
            _check_count(more := values | debate_on([thread]).scenario.values.keys())
            values = more
        except InputError as error:
            unjudged[thread.proposal.plan] = error.cause
    rest = [thread for thread in live if thread.proposal.plan not in unjudged]
    return PublicVerdicts(evaluate_debate(debate_on(rest), audiences), unjudged)


def _merged(public: Scenario, implied: Scenario, audiences: list[str]) -> Scenario:
    """The public scenario, with the agents and values that the dialogue adds to it.

    Only an agent whose order is known can be known not to recognise a new value.
    """
    values = {**public.values} | {v: () for v in implied.values if v not in public.values}
    _check_count(values)
    agents = {
        name: agent
        if name in public.agents and name in audiences
        else replace(agent, recognises=frozenset(values))
        for name, agent in {**implied.agents, **public.agents}.items()
    }
    return replace(public, values=values, agents=agents)


def _check_count(values: Iterable[str]) -> None:
    if len(list(values)) > limits.VALUES:
        raise InputError(f"there would be more than {limits.VALUES} values")
