"""How a PDGP transcript is read beyond its rules: content, consistency and slips."""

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
    def __init__(self, moves: Iterable[Move], scenario: Scenario | None) -> None:
        super().__init__()
        self._moves = moves
        self._content = ContentCheck(scenario) if scenario else None
        self._consistency = Contradictions(self._content)

    def faults(self, line: int, before: Dialogue, move: Move, after: Dialogue) -> list[Violation]:
        content = self._content
        found = (
            [Violation(line, *f) for f in content.faults(before, move, after)] if content else []
        )
        if clash := self._consistency.after(line, move, after):
            self.contradictions.append(Violation(line, "consistency", clash))
            found += self.contradictions[-1:] if content else []
        return found

    def guesses(self, text: str) -> Iterator[Move]:
        return recovery.guesses(text)

    def readings(self, states: Sequence[Dialogue], move: Move) -> Iterator[Dialogue]:
        absent = frozenset(self._gatecrashers.get(move.dialogue, ()))
        return _distinct(
            each for state in states for each in recovery.readings(state, move, absent)
        )

    @cached_property
    def _gatecrashers(self) -> dict[str, set[str]]:
        moves = list(self._moves)
        entered = {
            (m.dialogue, m.speaker) for m in moves if m.locution in (Locution.OPEN, Locution.ENTER)
        }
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
        if (
            outline := (state.stage, state.present, state.agreeing, state.selected, details, sizes)
        ) not in seen:
            seen.append(outline)
            yield state
