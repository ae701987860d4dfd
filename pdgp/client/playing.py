"""One of pdgp's agents at a live referee.

Agents take turns as they do in a simulation, by telling the referee when they pass. So agents in
separate processes play the very dialogue that they would play in one.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from time import monotonic
from typing import Any

from pdgp.abstract import Audience
from pdgp.agents.guests import Guest
from pdgp.agents.players import LONGEST_LULL
from pdgp.agents.simulation import Simulation
from pdgp.client.connection import Client, RefereeError
from pdgp.critique.scenario import Agent
from pdgp.critique.scenario_file import GivenScenario, as_scenario
from pdgp.dialogue.moves import Move
from pdgp.dialogue.syntax import parse_move
from pdgp.errors import InputError

_GRACE_SECONDS = 1.5


def join(
    client: Client,
    scenario: GivenScenario,
    *,
    starter: str | None = None,
    patience: float = 30,
    heard: Callable[[Move], object] = lambda move: None,
    **play: Any,
) -> Simulation:
    """Play the client's agent until it has left. `play` is as for `simulate`.

    After `patience` seconds without a move, the others are taken to have passed. One that never
    passes is waited for that long only between proposals, when it may want to make its own.
    """
    if client.protocol != "pdgp":
        raise InputError(f"this agent plays pdgp, and {client.dialogue} is a {client.protocol}")
    scenario = as_scenario(scenario)
    me, view = scenario.agent(client.agent).name, scenario.seen_by(client.agent)
    company = {n: view.agents.get(n) or Agent(n, Audience(), frozenset()) for n in client.agents}
    scenario = replace(view, agents=company, plans=scenario.plans)
    guest = Guest(me, scenario, client.dialogue, **play)
    first = scenario.agent(starter or client.agents[0]).name
    minutes, passes, lull, since, wait = guest.minutes, dict[str, int](), 0, monotonic(), 0.0
    client.pass_turn(2**53)  # It counts as no pass, but shows that this agent does pass.
    while me not in minutes.state.left:
        news = client.news(len(minutes.moves), wait, sum(passes.values()))
        passes, wait = news["passes"], 0
        for played in news["moves"]:
            guest.hear(move := parse_move(played["move"]))
            heard(move)
            lull, since = 0, monotonic()
        if news["count"] > len(minutes.moves) or me in minutes.state.left:
            continue
        state, order = (
            minutes.state,
            minutes.speaking_order(minutes.moves[0].speaker if minutes.moves else first),
        )
        if passes.get(me, 0) < lull:  # The referee has restarted, and lost it.
            client.pass_turn(len(minutes.moves), lull)
        owed = {name: lull + (order.index(name) < order.index(me)) for name in order if name != me}
        awaited = [n for n, its in owed.items() if passes.get(n, 0) < its and n not in state.left]
        unhurried = (state.stage and not state.proposal and lull) or (starter and not state.stage)
        limit = max(
            (patience if n in passes or unhurried else _GRACE_SECONDS for n in awaited), default=0
        )
        if lull > LONGEST_LULL:
            wait = patience + _GRACE_SECONDS
        elif (wait := since + min(limit, patience) - monotonic()) <= 0:
            lull = _speak(client, guest, lull)
    return Simulation(minutes, scenario)


def _speak(client: Client, guest: Guest, lull: int) -> int:
    """How many times it has now passed since the last move."""
    if (move := guest.speak(guest.minutes, lull)) is None:
        client.pass_turn(len(guest.minutes.moves), lull + 1)
        return lull + 1
    try:
        client.play(move)
    except RefereeError as error:
        if error.status != 409:
            raise
        guest.postpone(move)  # Another agent spoke first.
    return lull
