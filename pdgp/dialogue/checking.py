"""Checking a transcript: every syntax error and violation, and where each dialogue stands."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from msgspec.structs import replace

from pdgp.dialogue.headers import Setting
from pdgp.dialogue.hints import corrections, hint_for
from pdgp.dialogue.protocol import Header, Violation
from pdgp.dialogue.referee import RuleError
from pdgp.dialogue.transcripts import NOT_MOVES, Transcript, Unreadable
from pdgp.support.display import Tabular
from pdgp.support.errors import InputError, Place, unknown

_MOST_READINGS = 6
_MOST_MENDINGS = 24
_RECENT_MOVES = 8
_MOST_HINTS = 200
"""Finding what else could have been said may take a look at the whole dialogue."""


@dataclass(frozen=True, repr=False)
class Check(Tabular):
    """What the referee makes of a transcript."""

    name: str
    violations: Sequence[Violation]
    dialogues: Mapping[str, Any]
    """Each one's last state, after those of its moves that could be played."""
    contradictions: Sequence[Violation]
    """Commitments that contradict earlier ones. With a scenario these are violations too."""
    header: Header
    skipped: Sequence[int] = ()
    """The lines that `dialogues` leaves out: faulty ones, and any that depend on them."""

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


def check_moves(transcript: Transcript, scenario: object = None, *, at: int | None = None) -> Check:
    """Referee every move, or those up to line `at`. With a scenario, check their content too."""
    headed = any(isinstance(item, Setting) for _, item in transcript.entries)
    if not (headed or any(transcript.readable())):
        errors = (item.error for _, item in transcript.entries if isinstance(item, Unreadable))
        hint = "expected open_dialogue(AGENT, DIALOGUE), or a header such as protocol: deliberation"
        raise next(errors, InputError("there are no moves here", hint, Place(transcript.name, 1)))
    checker = _TranscriptChecker(transcript, scenario)
    for line, item in transcript.entries:
        if at is not None and line > at:
            break
        if isinstance(item, Unreadable):
            checker.mishear(line, item)
        elif not isinstance(item, NOT_MOVES):
            try:
                checker.hear(line, item)
            except RuleError as error:
                raise error.at(Place(transcript.name, line)) from None
    return Check(
        transcript.name,
        checker.violations,
        checker.dialogues(),
        checker.reader.contradictions,
        transcript.header,
        list(dict.fromkeys(checker.skipped)),
    )


def played_moves(
    transcript: Transcript,
    scenario: object = None,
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
            before, state = state, protocol.enforced.forced(state, move)
            yield line, before, move, state


def legal_check(transcript: Transcript, scenario: object = None, *, at: int | None = None) -> Check:
    """The check of a transcript in which no rule may be broken."""
    check = check_moves(transcript, scenario, at=at)
    for line, rule, message, hint, place in check.violations:
        if rule != "consistency":
            raise InputError(f"{message} ({rule})", hint, place or Place(transcript.name, line))
    return check


class _TranscriptChecker:
    """Follows what was said, and beside it the readings of any faulty lines.

    The readings only decide which later lines are reported. Nothing of them is shown as said.
    """

    def __init__(self, transcript: Transcript, scenario: object) -> None:
        self._header, self._protocol = transcript.header, transcript.protocol
        self._referee = self._protocol.enforced
        self.reader = self._protocol.reader((move for _, move in transcript.readable()), scenario)
        self.violations: list[Violation] = []
        self.skipped: list[int] = []
        self._said: dict[str, Any] = {}
        self._states: dict[str, list[Any]] = {}
        self._starts: dict[str, Any] = {}
        self._latest = ""
        self._recent = deque[Any](maxlen=_RECENT_MOVES)

    def dialogues(self) -> dict[str, Any]:
        """A header that lists the agents opens a dialogue by itself."""
        name = self._header.dialogue
        return self._said or ({name: self._start(name)} if self._header.agents else {})

    def _start(self, name: str) -> Any:
        if name not in self._starts:
            self._starts[name] = self._protocol.start(self._header._replace(dialogue=name))
        return self._starts[name]

    def _readings(self, name: str) -> list[Any]:
        return self._states.get(name) or [self._start(name)]

    def _name(self, move: Any) -> str:
        return self._protocol.dialogue_of(move) or self._header.dialogue

    def hear(self, line: int, move: Any) -> None:
        name, after = self._name(move), self._referee.after
        states, said = self._readings(name), self._said.get(name, self._start(name))
        played = after(said, move)
        self._recent.append(move)
        if played is None:
            self.skipped.append(line)
        else:
            self._said[name] = played
        results = ((each, played if each is said else after(each, move)) for each in states)
        steps = [(state, new) for state, new in results if new is not None]
        if played is not None:
            steps = [(said, played), *(step for step in steps if step[0] is not said)]
        if steps:
            self._states[name], self._latest = [new for _, new in steps[:_MOST_MENDINGS]], name
            self.violations += self.reader.faults(line, steps[0][0], move, steps[0][1])
            return
        state = next((each for each in states if each is not self._starts[name]), states[0])
        hinted = len(self.violations) < _MOST_HINTS
        refusal = self._referee.refusal(state, move, with_allowed=hinted)
        assert refusal
        hint = hint_for(self._protocol, state, move, refusal, self._recent) if hinted else ""
        self.violations.append(Violation(line, refusal.rule, refusal.message, hint))
        self._suppose(move)

    def mishear(self, line: int, item: Unreadable) -> None:
        error = item.error
        self.skipped.append(line)
        line = error.place.line if error.place else line
        self.violations.append(Violation(line, "syntax", error.cause, error.hint, error.place))
        mended: dict[str, list[Any]] = {}
        for move in (
            corrections(self._protocol, item.text) if len(self.violations) < _MOST_HINTS else ()
        ):
            for state in self._readings(self._name(move)):
                if self._referee.permits(state, move):
                    with suppress(RuleError):
                        following = self._referee.forced(state, move)
                        mended.setdefault(self._name(move), []).append(following)
        for move in self.reader.guesses(item.text):
            self._suppose(move)
        for name, states in mended.items():
            self._states[name] = [*self._readings(name), *states][:_MOST_MENDINGS]

    def _suppose(self, move: Any) -> None:
        named = self._protocol.dialogue_of(move)
        if named and named not in self._states and self._latest:  # Its name may be the slip.
            self._suppose(replace(move, dialogue=self._latest))
        name = named or self._header.dialogue
        supposed = self.reader.readings(self._readings(name), move)
        self._states[name] = list(islice(supposed, _MOST_READINGS))
