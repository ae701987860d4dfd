"""Checking a transcript: every syntax error and violation, and where each dialogue stands."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from msgspec.structs import replace

from pdgp.critique.scenario import Scenario
from pdgp.dialogue.headers import Setting
from pdgp.dialogue.protocol import Header, Protocol, Violation
from pdgp.dialogue.referee import Refusal
from pdgp.dialogue.transcripts import NOT_MOVES, Transcript, Unreadable
from pdgp.display import Tabular
from pdgp.errors import InputError, Place, unknown
from pdgp.wording import listed

_MOST_READINGS = 6
_MOST_HINTS = 200
"""Finding what else could have been said may take a look at the whole dialogue."""


@dataclass(frozen=True, repr=False)
class Check(Tabular):
    """What the referee makes of a transcript."""

    name: str
    violations: Sequence[Violation]
    dialogues: Mapping[str, Any]
    """Each one's last state; after a violation, the likeliest."""
    contradictions: Sequence[Violation]
    """Commitments that contradict earlier ones. With a scenario these are violations too."""
    header: Header

    @property
    def legal(self) -> bool:
        return not self.violations

    def name_of(self, dialogue: str | None = None) -> str:
        """The name given, or else the first dialogue's."""
        if dialogue is not None and dialogue not in self.dialogues:
            raise unknown("dialogue", dialogue, self.dialogues)
        return next(iter(self.dialogues), "") if dialogue is None else dialogue

    def dialogue(self, name: str | None = None) -> Any:
        """The state of the dialogue named, or of the first."""
        if (name := self.name_of(name)) in self.dialogues:
            return self.dialogues[name]
        return self.header.protocol.start(self.header)


def check_moves(
    transcript: Transcript, scenario: Scenario | None = None, *, at: int | None = None
) -> Check:
    """Referee every move, or those up to line `at`. With a scenario, check their content too."""
    headed = any(isinstance(item, Setting) for _, item in transcript.entries)
    if not (headed or any(transcript.readable())):
        errors = (item.error for _, item in transcript.entries if isinstance(item, Unreadable))
        hint = "expected open_dialogue(AGENT, DIALOGUE), or a header such as protocol: deliberation"
        raise next(errors, InputError("there are no moves here", hint, Place(transcript.name, 1)))
    checker = _Checker(transcript, scenario)
    for line, item in transcript.entries:
        if at is not None and line > at:
            break
        if isinstance(item, Unreadable):
            checker.mishear(line, item)
        elif not isinstance(item, NOT_MOVES):
            checker.hear(line, item)
    return Check(
        transcript.name,
        checker.violations,
        checker.dialogues(),
        checker.reader.contradictions,
        transcript.header,
    )


def played_moves(
    transcript: Transcript,
    scenario: Scenario | None = None,
    *,
    at: int | None = None,
    dialogue: str | None = None,
) -> Iterator[tuple[int, Any, Any, Any]]:
    """Each line and move of one dialogue, between its two states. A violation is an error here."""
    check, protocol = legal_check(transcript, scenario, at=at), transcript.protocol
    name = check.name_of(dialogue)
    state = protocol.start(transcript.header._replace(dialogue=name))
    for line, move in transcript.readable():
        if protocol.dialogue_of(move) in (None, name) and (at is None or line <= at):
            before, state = state, protocol.referee.forced(state, move)
            yield line, before, move, state


def legal_check(
    transcript: Transcript, scenario: Scenario | None = None, *, at: int | None = None
) -> Check:
    """The check of a transcript in which no rule may be broken."""
    check = check_moves(transcript, scenario, at=at)
    for line, rule, message, hint, place in check.violations:
        if rule != "consistency":
            raise InputError(f"{message} ({rule})", hint, place or Place(transcript.name, line))
    return check


def may_say(protocol: Protocol[Any, Any, Any], speaker: str, refusal: Refusal) -> str:
    words = listed(dict.fromkeys(map(protocol.word, refusal.allowed)), "or", most=30)
    return f"{speaker} may now say: {words}" if words else f"{speaker} may say nothing now"


class _Checker:
    def __init__(self, transcript: Transcript, scenario: Scenario | None) -> None:
        self._header, self._protocol = transcript.header, transcript.protocol
        self._referee = self._protocol.referee
        self.reader = self._protocol.reader((move for _, move in transcript.readable()), scenario)
        self.violations: list[Violation] = []
        self._states: dict[str, list[Any]] = {}
        self._starts: dict[str, Any] = {}
        self._latest = ""

    def dialogues(self) -> dict[str, Any]:
        """A header that lists the agents opens a dialogue by itself."""
        header = self._header
        declared = {header.dialogue: self._readings(header.dialogue)[0]} if header.agents else {}
        begun = {n: its[0] for n, its in self._states.items() if its[0] is not self._starts[n]}
        return begun or declared

    def _readings(self, name: str) -> list[Any]:
        if name not in self._starts:
            self._starts[name] = self._protocol.start(self._header._replace(dialogue=name))
        return self._states.get(name) or [self._starts[name]]

    def hear(self, line: int, move: Any) -> None:
        name = self._protocol.dialogue_of(move) or self._header.dialogue
        states, after = self._readings(name), self._referee.after
        if steps := [(state, new) for state in states if (new := after(state, move)) is not None]:
            self._states[name], self._latest = [new for _, new in steps], name
            self.violations += self.reader.faults(line, steps[0][0], move, steps[0][1])
            return
        state = next((each for each in states if each is not self._starts[name]), states[0])
        hinted = len(self.violations) < _MOST_HINTS
        refusal = self._referee.refusal(state, move, with_allowed=hinted)
        assert refusal
        hint = may_say(self._protocol, move.speaker, refusal) if hinted else ""
        self.violations.append(Violation(line, refusal.rule, refusal.message, hint))
        self._suppose(move)

    def mishear(self, line: int, item: Unreadable) -> None:
        error = item.error
        line = error.place.line if error.place else line
        self.violations.append(Violation(line, "syntax", error.cause, error.hint, error.place))
        for move in self.reader.guesses(item.text):
            self._suppose(move)

    def _suppose(self, move: Any) -> None:
        named = self._protocol.dialogue_of(move)
        if named and named not in self._states and self._latest:  # Its name may be the slip.
            self._suppose(replace(move, dialogue=self._latest))
        name = named or self._header.dialogue
        supposed = self.reader.readings(self._readings(name), move)
        self._states[name] = list(islice(supposed, _MOST_READINGS))
