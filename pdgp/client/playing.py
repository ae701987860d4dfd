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
from pdgp.agents.pdgp.remote_player import RemotePlayer
from pdgp.agents.pdgp.simulation import Simulation
from pdgp.agents.runner import LONGEST_LULL, Runner
from pdgp.client.connection import Client, RefereeError
from pdgp.protocols.pdgp.moves import Move
from pdgp.protocols.pdgp.syntax import parse_move
from pdgp.scenario.model import Agent
from pdgp.scenario.reader import GivenScenario, as_scenario
from pdgp.support.errors import InputError

_GRACE_SECONDS = 1.5
"""How long to wait for an agent that has never passed, and so may never do so."""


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
    player = RemotePlayer(me, scenario, client.dialogue, **play)
    player.record.starter = scenario.agent(starter or client.agents[0]).name
    _LiveRunner(client, player, heard, patience, awaits_starter=bool(starter)).run()
    return Simulation(player.record, scenario)


class _LiveRunner(Runner):
    """Plays one agent at a live referee.

    Another agent's turn is spent waiting for it to pass. A move by anyone, at any time, ends a
    turn.
    """

    def __init__(
        self,
        client: Client,
        player: RemotePlayer,
        heard: Callable[[Move], object],
        patience: float,
        *,
        awaits_starter: bool,
    ) -> None:
        super().__init__(player.record, {client.agent: player})
        self._client, self._player, self._heard = client, player, heard
        self._patience, self._awaits_starter = patience, awaits_starter
        self._passes: dict[str, int] = {}
        self._own_passes, self._last_move = 0, monotonic()
        client.pass_turn(2**53)  # It counts as no pass, but shows that this agent does pass.

    def is_over(self, lull: int) -> bool:
        return self._client.agent in self.record.state.left

    def give_turn(self, name: str, lull: int) -> bool:
        if name != self._client.agent:
            return self._await_pass(name, lull)
        if self._listen(0):
            return True
        while lull > LONGEST_LULL:  # It has said all that it would, until another speaks.
            if self._listen(self._patience + _GRACE_SECONDS):
                return True
        if (move := self._player.speak(self._player.record, lull)) is None:
            self._own_passes = lull + 1
            self._client.pass_turn(len(self.record.moves), self._own_passes)
            return False
        try:
            self._client.play(move)
        except RefereeError as error:
            if error.status != 409:
                raise
            self._player.postpone(move)  # Another agent spoke first.
        return self._listen(0)

    def _await_pass(self, name: str, lull: int) -> bool:
        state = self.record.state
        between_proposals = state.stage and not state.proposal and self._own_passes
        unhurried = between_proposals or (self._awaits_starter and not state.stage)
        while self._passes.get(name, 0) <= lull and name not in state.left:
            limit = self._patience if name in self._passes or unhurried else _GRACE_SECONDS
            if (wait := self._last_move + min(limit, self._patience) - monotonic()) <= 0:
                break
            if self._listen(wait):
                return True
        return False

    def _listen(self, seconds: float) -> bool:
        """Wait at most this long for a move or a pass, and say whether there was a move."""
        moves = self.record.moves
        news = self._client.news(len(moves), seconds, sum(self._passes.values()))
        self._passes = news["passes"]
        for played in news["moves"]:
            self._player.hear(move := parse_move(played["move"]))
            self._heard(move)
            self._player.record.starter = moves[0].speaker
            self._own_passes, self._last_move = 0, monotonic()
        if self._passes.get(self._client.agent, 0) < self._own_passes:
            self._client.pass_turn(len(moves), self._own_passes)  # A restart has lost them.
        return bool(news["moves"])
