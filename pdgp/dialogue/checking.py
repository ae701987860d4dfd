"""Checking a transcript: every syntax error and violation, and where each dialogue stands."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from pdgp.critique.scenario import Scenario
from pdgp.dialogue.consistency import Contradictions
from pdgp.dialogue.content import ContentCheck
from pdgp.dialogue.moves import Locution, Move
from pdgp.dialogue.recovery import guesses, readings
from pdgp.dialogue.referee import Refusal
from pdgp.dialogue.rules import PDGP
from pdgp.dialogue.state import Dialogue
from pdgp.dialogue.transcripts import Transcript, Unreadable
from pdgp.display import Displayable
from pdgp.errors import InputError, Place, unknown
from pdgp.wording import listed

_MOST_READINGS = 6


class Violation(NamedTuple):
    line: int
    rule: str
    """R1 to R19, or the name of a general rule."""
    message: str
    hint: str = ""
    """What would have been accepted."""
    place: Place | None = None
    """For a syntax error, the exact position."""


@dataclass(frozen=True)
class Check(Displayable):
    name: str
    violations: Sequence[Violation]
    dialogues: Mapping[str, Dialogue]
    """Each one's last state; after a violation, the likeliest."""
    contradictions: Sequence[Violation]
    """Commitments that contradict earlier ones. With a scenario these are violations too."""

    @property
    def legal(self) -> bool:
        return not self.violations

    def dialogue(self, name: str | None = None) -> Dialogue:
        """The dialogue named, or the first."""
        if name is not None and name not in self.dialogues:
            raise unknown("dialogue", name, self.dialogues)
        return (
            next(iter(self.dialogues.values()), Dialogue(""))
            if name is None
            else self.dialogues[name]
        )


def check_transcript(
    transcript: Transcript, scenario: Scenario | None = None, *, at: int | None = None
) -> Check:
    """Referee every move, or those up to line `at`. With a scenario, check their content too."""
    if not any(isinstance(item, Move) for _, item in transcript.entries):
        errors = (item.error for _, item in transcript.entries if isinstance(item, Unreadable))
        hint = "expected open_dialogue(AGENT, DIALOGUE)"
        raise next(errors, InputError("there are no moves here", hint, Place(transcript.name, 1)))
    checker = _Checker(transcript, scenario)
    for line, item in transcript.entries:
        if at is not None and line > at:
            break
        if isinstance(item, Move):
            checker.hear(line, item)
        elif isinstance(item, Unreadable):
            checker.mishear(line, item)
    dialogues = {name: states[0] for name, states in checker.states.items() if states[0].stage}
    return Check(transcript.name, checker.violations, dialogues, checker.contradictions)


class _Checker:
    def __init__(self, transcript: Transcript, scenario: Scenario | None) -> None:
        self._transcript = transcript
        self.states: dict[str, list[Dialogue]] = {}
        self.violations: list[Violation] = []
        self.contradictions: list[Violation] = []
        self._content = ContentCheck(scenario) if scenario else None
        self._consistency = Contradictions(self._content)
        self._latest = ""

    def hear(self, line: int, move: Move) -> None:
        states = self.states.get(move.dialogue) or [Dialogue(move.dialogue)]
        steps = [(state, following) for state in states if (following := PDGP.after(state, move))]
        if not steps:
            refusal = PDGP.play(next((each for each in states if each.stage), states[0]), move)
            assert isinstance(refusal, Refusal)
            words = listed(
                dict.fromkeys(Locution(each).word for each in refusal.allowed), "or", most=22
            )
            hint = (
                f"{move.speaker} may now say: {words}"
                if words
                else f"{move.speaker} may say nothing now"
            )
            self.violations.append(Violation(line, refusal.rule, refusal.message, hint))
            self._suppose(move)
            return
        self.states[move.dialogue], self._latest = (
            [following for _, following in steps],
            move.dialogue,
        )
        before, after = steps[0]
        if self._content:
            self.violations += (
                Violation(line, *fault) for fault in self._content.faults(before, move, after)
            )
        if clash := self._consistency.after(line, move, after):
            self.contradictions.append(Violation(line, "consistency", clash))
            self.violations += self.contradictions[-1:] if self._content else []

    def mishear(self, line: int, item: Unreadable) -> None:
        error = item.error
        self.violations.append(
            Violation(
                error.place.line if error.place else line,
                "syntax",
                error.cause,
                error.hint,
                error.place,
            )
        )
        for move in guesses(item.text):
            self._suppose(move)

    def _suppose(self, move: Move) -> None:
        if move.dialogue not in self.states and self._latest:  # Its name may be the slip.
            self._suppose(replace(move, dialogue=self._latest))
        states = self.states.get(move.dialogue) or [Dialogue(move.dialogue)]
        absent = frozenset(self._gatecrashers.get(move.dialogue, ()))
        supposed = (reading for state in states for reading in readings(state, move, absent))
        self.states[move.dialogue] = list(islice(_distinct(supposed), _MOST_READINGS))

    @cached_property
    def _gatecrashers(self) -> dict[str, set[str]]:
        moves = [item for _, item in self._transcript.entries if isinstance(item, Move)]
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
