"""Playing a scenario out. Every move goes through the referee."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pdgp.agents.pdgp.debater import Debater
from pdgp.agents.pdgp.public_record import PdgpRecord
from pdgp.agents.pdgp.strategies import Strategy
from pdgp.agents.runner import Player, Runner
from pdgp.agents.scenario_dialogues import ProposalResult, opener
from pdgp.critique.proposals import dropped_benefits
from pdgp.dialogue.transcripts import Transcript
from pdgp.protocols.pdgp.moves import Locution, Move
from pdgp.scenario.model import Scenario
from pdgp.scenario.reader import GivenScenario, as_scenario
from pdgp.support.display import Tabular


@dataclass(frozen=True, repr=False)
class Simulation(Tabular):
    """A dialogue that agents have played."""

    record: PdgpRecord
    scenario: Scenario

    @property
    def dropped(self) -> dict[str, tuple[str, ...]]:
        return dropped_benefits(self.scenario, self.record.proposals.values())

    @property
    def moves(self) -> Sequence[Move]:
        return self.record.moves

    @property
    def transcript(self) -> Transcript:
        return self.record.transcript

    @property
    def agreed(self) -> str | None:
        return self.record.state.agreed

    @property
    def proposals(self) -> list[ProposalResult]:
        accepted = self.record.state.accepted
        return [
            ProposalResult(p.by, name, "accepted" if name in accepted else "rejected")
            for name, p in self.record.proposals.items()
        ]

    @property
    def questions(self) -> int:
        """The number of questions and challenges made."""
        return sum(move.locution in (Locution.QUESTION, Locution.CHALLENGE) for move in self.moves)


def simulate(
    scenario: GivenScenario,
    *,
    starter: str | None = None,
    strategy: Strategy | str = "informed",
    policy: str = "fair",
    refine: bool = False,
    seed: int = 0,
    players: Mapping[str, Player[PdgpRecord]] = {},
    after: Sequence[Move] = (),
) -> Simulation:
    """Let the agents argue. `players` stand in for some of them, and `after` are earlier moves.

    Under the `fair` policy, fallen plans are mended if none is accepted, or always if `refine`.

    >>> simulate("example:journey", starter="Paul").agreed
    'PL2'
    """
    scenario = as_scenario(scenario)
    record = PdgpRecord(scenario, after[0].dialogue if after else "D1", opener(scenario, starter))
    for earlier in after:
        record.play(earlier)
    cast = {
        name: Debater(
            name, scenario.seen_by(name), record, strategy, policy, refine=refine, seed=seed
        )
        for name in scenario.agents
    }
    Runner(record, cast, players).run()
    return Simulation(record, scenario)
