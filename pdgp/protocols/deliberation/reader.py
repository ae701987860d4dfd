"""Checking a deliberation against a scenario, and recovering from a faulty move."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pdgp.dialogue.protocol import Reader, Violation
from pdgp.protocols.deliberation import conditions
from pdgp.protocols.deliberation.moves import Speech, SpeechAct
from pdgp.protocols.deliberation.rules import DELIBERATION
from pdgp.protocols.deliberation.state import Deliberation
from pdgp.scenario.model import Scenario
from pdgp.support.errors import unknown

A = SpeechAct


class DeliberationReader(Reader[Deliberation, Speech]):
    """Checks that each proposal is a plan of the scenario, made with authority."""

    def __init__(self, scenario: Scenario | None) -> None:
        super().__init__()
        self._scenario = scenario

    def faults(
        self, line: int, before: Deliberation, move: Speech, after: Deliberation
    ) -> Iterator[Violation]:
        if not (self._scenario and move.locution is A.PROPOSE):
            return
        agent, plans = self._scenario.agents.get(move.speaker), self._scenario.plans
        if not (agent and agent.may_propose):
            yield Violation(line, "authority", f"{move.speaker} has no authority to propose plans")
        if move.option not in plans:
            hint = unknown("plan", move.option, plans).hint
            yield Violation(line, "content", f"the scenario has no plan {move.option}", hint)

    def readings(self, states: Sequence[Deliberation], move: Speech) -> Iterator[Deliberation]:
        """Suppose that a faulty move stands, if it fits into a tree, or else was never made.

        If it was out of turn, the turn may have passed to its speaker or stayed where it was.
        """
        needed = (conditions.new_id, conditions.fitting_target, conditions.same_subject)
        tests = [each for each in DELIBERATION.rules[move.locution].requires if each in needed]
        for state in states:
            if move.speaker in state.agents and not any(each.test(state, move) for each in tests):
                speakers_turn = state.agents.index(move.speaker)
                for turn in dict.fromkeys((speakers_turn, state.turn)):
                    has_proposed = state.has_proposed and turn == state.turn
                    taken = replace(state, turn=turn, has_proposed=has_proposed)
                    if not (move.other and conditions.known_options.test(state, move)):
                        yield DELIBERATION.forced(taken, move)
            yield state
