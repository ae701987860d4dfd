"""Playing a scenario out as a deliberation. Every move goes through the referee."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from pdgp.agents.deliberation.debates import Debates, PlanDebate
from pdgp.agents.deliberation.deliberator import Deliberator
from pdgp.agents.deliberation.public_record import DeliberationRecord
from pdgp.agents.runner import Player, Runner
from pdgp.agents.scenario_dialogues import ProposalResult, opener
from pdgp.critique.critics import author_of
from pdgp.dialogue.protocol import Header
from pdgp.dialogue.transcripts import Transcript
from pdgp.evaluation.choice import tally
from pdgp.evaluation.verdicts import Evaluation, evaluate
from pdgp.protocols.deliberation.game import PROTOCOL as DELIBERATION_GAME
from pdgp.protocols.deliberation.moves import ATTACKS, Speech, SpeechAct
from pdgp.protocols.deliberation.state import Deliberation, OptionStatus
from pdgp.scenario.model import GOAL
from pdgp.scenario.reader import GivenScenario, as_scenario
from pdgp.support.display import Tabular


@dataclass(frozen=True, repr=False)
class DeliberationResult(Tabular):
    """A deliberation that agents have played."""

    transcript: Transcript
    state: Deliberation

    @property
    def moves(self) -> Sequence[Speech]:
        return self.transcript.moves

    @property
    def agreed(self) -> str | None:
        return DELIBERATION_GAME.agreed(self.state)

    @property
    def proposals(self) -> list[ProposalResult]:
        """A plan counts as accepted if it is justifiable."""
        state = self.state
        justifiable = {p: state.status(p) is OptionStatus.JUSTIFIABLE for p in state.proposed()}
        return [
            ProposalResult(state.options[plan].by, plan, "accepted" if stands else "rejected")
            for plan, stands in justifiable.items()
        ]

    @property
    def questions(self) -> int:
        """The number of attacks that agents made in the debates on others' plans."""
        state = self.state
        return sum(
            move.speaker != state.posts[state.forest.root_of(move.id)].move.speaker
            for move in state.moves()
            if move.locution in ATTACKS
        )


def deliberate(
    scenario: GivenScenario,
    *,
    starter: str | None = None,
    players: Mapping[str, Player[DeliberationRecord]] = {},
) -> DeliberationResult:
    """Let the agents deliberate. The plans left justifiable are those that all of them accept.

    `players` speak for some of the agents, whose evidence is still pooled with the rest.

    >>> deliberate("example:journey").agreed
    'PL2'
    """
    scenario = as_scenario(scenario)
    names = list(scenario.agents)
    seat = names.index(opener(scenario, starter))
    header = Header(DELIBERATION_GAME, "D1", (*names[seat:], *names[:seat]), {"goal": GOAL})
    evaluation, record = evaluate(scenario), DeliberationRecord(header)
    debates, agenda = Debates(evaluation), deque(_agenda(evaluation, players))
    cast = {name: Deliberator(name, evaluation, debates, agenda) for name in names}
    Runner(record, cast, players).run()
    return DeliberationResult(record.transcript, record.state)


def _agenda(evaluation: Evaluation, outside_players: Collection[str]) -> Iterator[tuple[str, str]]:
    """The plans that pdgp's agents will propose, in order, each with its proposer.

    The protocol knows nothing of values, and gives a tie to the option proposed first. So plans
    come in the order in which `evaluate` breaks ties.
    """
    group = evaluation.debate.group
    assert group
    for case in sorted(evaluation.cases.values(), key=lambda case: tally(case.signs)):
        plan = case.proposal.name
        by = author_of(group, group.scenario.plans[plan])
        opening = PlanDebate(evaluation, Speech(SpeechAct.PROPOSE, by, plan)).case
        if by not in outside_players and evaluation.judges[by](opening).accepted:
            yield plan, by
