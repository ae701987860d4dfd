"""Playing a scenario out. Every move goes through the referee."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pdgp.agents.minutes import Minutes
from pdgp.agents.players import LONGEST_LULL, Debater, Player
from pdgp.agents.strategies import Strategy
from pdgp.critique.proposals import dropped_benefits
from pdgp.critique.scenario import Scenario
from pdgp.critique.scenario_file import GivenScenario, as_scenario
from pdgp.dialogue.moves import Locution, Move
from pdgp.dialogue.referee import Refusal
from pdgp.dialogue.rules import PDGP
from pdgp.dialogue.transcripts import Transcript
from pdgp.display import Tabular
from pdgp.errors import InputError


class Offer(NamedTuple):
    by: str
    plan: str
    outcome: str
    """`accepted` or `rejected`."""


@dataclass(frozen=True, repr=False)
class Simulation(Tabular):
    """A dialogue that agents have played."""

    minutes: Minutes
    scenario: Scenario

    @property
    def dropped(self) -> dict[str, tuple[str, ...]]:
        return dropped_benefits(self.scenario, self.minutes.proposals.values())

    @property
    def moves(self) -> Sequence[Move]:
        return self.minutes.moves

    @property
    def transcript(self) -> Transcript:
        return Transcript.of(self.moves)

    @property
    def agreed(self) -> str | None:
        return self.minutes.state.agreed

    @property
    def proposals(self) -> list[Offer]:
        accepted = self.minutes.state.accepted
        return [
            Offer(p.by, name, "accepted" if name in accepted else "rejected")
            for name, p in self.minutes.proposals.items()
        ]

    @property
    def questions(self) -> int:
        """Challenges count too."""
        return sum(move.locution in (Locution.QUESTION, Locution.CHALLENGE) for move in self.moves)


def simulate(
    scenario: GivenScenario,
    *,
    starter: str | None = None,
    strategy: Strategy | str = "informed",
    policy: str = "fair",
    refine: bool = False,
    seed: int = 0,
    players: Mapping[str, Player] = {},
    after: Sequence[Move] = (),
) -> Simulation:
    """Let the agents argue. `players` stand in for some of them, and `after` are earlier moves.

    Under the `fair` policy, fallen plans are mended if none is accepted, or always if `refine`.

    >>> simulate("example:journey", starter="Paul").agreed
    'PL2'
    """
    scenario = as_scenario(scenario)
    first, minutes = (
        opener(scenario, starter),
        Minutes(scenario, after[0].dialogue if after else "D1"),
    )
    for earlier in after:
        _play(minutes, earlier.speaker, earlier)
    cast: dict[str, Player] = {
        name: Debater(
            name, scenario.seen_by(name), minutes, strategy, policy, refine=refine, seed=seed
        )
        for name in scenario.agents
    }
    cast |= {scenario.agent(name).name: player for name, player in players.items()}
    lull = 0
    while lull <= LONGEST_LULL:
        spoken = ((name, cast[name].speak(minutes, lull)) for name in minutes.speaking_order(first))
        name, move = next(((name, move) for name, move in spoken if move), ("", None))
        if move:
            _play(minutes, name, move)
        lull = 0 if move else lull + 1
    return Simulation(minutes, scenario)


def opener(scenario: Scenario, starter: str | None) -> str:
    if len(scenario.agents) < 2:
        raise InputError("a dialogue needs two agents", "add a section [agents.NAME]")
    return scenario.agent(starter or next(iter(scenario.agents))).name


def _play(minutes: Minutes, name: str, move: Move) -> None:
    if (move.speaker, move.dialogue) != (name, minutes.state.name):
        raise InputError(
            f"{name} may only speak for itself, in dialogue {minutes.state.name}: {move}"
        )
    following = PDGP.play(minutes.state, move)
    if isinstance(following, Refusal):
        cause = f"{name}'s move {move} breaks {following.rule}: {following.message}"
        raise InputError(cause, f"it may say: {', '.join(following.allowed)}")
    minutes.record(move, following)
