"""Checking a PDGP transcript's content and consistency, and recovering from faulty lines."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from pdgp.dialogue.protocol import Reader, Violation
from pdgp.protocols.pdgp import recovery
from pdgp.protocols.pdgp.content.checking import ContentCheck
from pdgp.protocols.pdgp.content.consistency import Contradictions
from pdgp.protocols.pdgp.moves import Locution, Move
from pdgp.protocols.pdgp.state import Dialogue
from pdgp.scenario.model import Scenario


class PdgpReader(Reader[Dialogue, Move]):
    """Finds contradictions and, given a scenario, counts them and faulty content as violations."""

    def __init__(self, moves: Iterable[Move], scenario: Scenario | None) -> None:
        super().__init__()
        self._moves = moves
        self._content = ContentCheck(scenario) if scenario else None
        self._consistency = Contradictions(self._content)

    def faults(self, line: int, before: Dialogue, move: Move, after: Dialogue) -> list[Violation]:
        faults = self._content.faults(before, move, after) if self._content else ()
        found = [Violation(line, *fault) for fault in faults]
        if clash := self._consistency.after(line, move, after):
            self.contradictions.append(Violation(line, "consistency", clash))
            if self._content:
                found.append(self.contradictions[-1])
        return found

    def guesses(self, text: str) -> Iterator[Move]:
        return recovery.guesses(text)

    def readings(self, states: Sequence[Dialogue], move: Move) -> Iterator[Dialogue]:
        absent = frozenset(self._never_entered.get(move.dialogue, ()))
        readings = (each for state in states for each in recovery.readings(state, move, absent))
        return _distinct(readings)

    @cached_property
    def _never_entered(self) -> dict[str, set[str]]:
        """For each dialogue, the agents who speak in it but never open or enter it."""
        moves, entries = list(self._moves), (Locution.OPEN, Locution.ENTER)
        entered = {(move.dialogue, move.speaker) for move in moves if move.locution in entries}
        found: dict[str, set[str]] = {}
        for dialogue, speaker in {(move.dialogue, move.speaker) for move in moves} - entered:
            found.setdefault(dialogue, set()).add(speaker)
        return found


def _distinct(states: Iterable[Dialogue]) -> Iterator[Dialogue]:
    seen: list[tuple[object, ...]] = []
    for state in states:
        # Comparing whole states would cost as much as the dialogue is long.
        proposal = state.proposal
        details = proposal and (
            proposal.plan,
            proposal.proponent,
            proposal.attack,
            proposal.request,
            proposal.accepted_by,
        )
        sizes = len(state.closed), len(state.accepted), proposal and len(proposal.undecided)
        outline = state.stage, state.present, state.agreeing, state.selected, details, sizes
        if outline not in seen:
            seen.append(outline)
            yield state
