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

# Each later move is tried in every candidate state, so their number is capped.
_MOST_READINGS = 6
_MOST_CANDIDATE_STATES = 24
_RECENT_MOVES = 8
# Later violations get no hint, as working one out may mean going over the whole dialogue.
_MOST_HINTS = 200


@dataclass(frozen=True, repr=False)
class Check(Tabular):
    """What the referee makes of a transcript."""

    name: str
    violations: Sequence[Violation]
    dialogues: Mapping[str, Any]
    """The last state of each dialogue, after those of its moves that could be played."""
    contradictions: Sequence[Violation]
    """Commitments that contradict earlier ones. With a scenario these are violations too."""
    header: Header
    skipped: Sequence[int] = ()
    """The lines that `dialogues` leaves out: faulty ones, and any that depend on them."""

    @property
    def legal(self) -> bool:
        return not self.violations

    def name_of(self, dialogue: str | None = None) -> str:
        """The name of the dialogue asked for, or of the first. An unknown name is an error."""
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
            checker.note_syntax_error(line, item)
        elif not isinstance(item, NOT_MOVES):
            try:
                checker.check_move(line, item)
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
    """Yield the line, the state before, the move and the state after, for one dialogue.

    The transcript must pass `legal_check`.
    """
    check, protocol = legal_check(transcript, scenario, at=at), transcript.protocol
    name = check.name_of(dialogue)
    state = protocol.start(transcript.header._replace(dialogue=name))
    for line, move in transcript.readable():
        if protocol.dialogue_of(move) in (None, name) and (at is None or line <= at):
            before, state = state, protocol.enforced.forced(state, move)
            yield line, before, move, state


def legal_check(transcript: Transcript, scenario: object = None, *, at: int | None = None) -> Check:
    """Check a transcript, and raise its first violation other than one of consistency."""
    check = check_moves(transcript, scenario, at=at)
    for line, rule, message, hint, place in check.violations:
        if rule != "consistency":
            raise InputError(f"{message} ({rule})", hint, place or Place(transcript.name, line))
    return check


class _TranscriptChecker:
    """Referees a transcript line by line, and recovers from faulty lines.

    After a faulty line it keeps candidate states: where the dialogue would stand under each guess
    at what was meant. A later move is reported only if it is illegal in all of them. The states
    that `dialogues` returns come from legal moves alone, never from a guess.
    """

    def __init__(self, transcript: Transcript, scenario: object) -> None:
        self._header, self._protocol = transcript.header, transcript.protocol
        self._referee = self._protocol.enforced
        self.reader = self._protocol.reader((move for _, move in transcript.readable()), scenario)
        self.violations: list[Violation] = []
        self.skipped: list[int] = []
        self._played: dict[str, Any] = {}
        self._candidates: dict[str, list[Any]] = {}
        self._starts: dict[str, Any] = {}
        self._latest = ""
        self._recent = deque[Any](maxlen=_RECENT_MOVES)

    def dialogues(self) -> dict[str, Any]:
        """The last state of each dialogue. A header that lists agents opens one by itself."""
        name = self._header.dialogue
        return self._played or ({name: self._start(name)} if self._header.agents else {})

    def _start(self, name: str) -> Any:
        if name not in self._starts:
            self._starts[name] = self._protocol.start(self._header._replace(dialogue=name))
        return self._starts[name]

    def _readings(self, name: str) -> list[Any]:
        return self._candidates.get(name) or [self._start(name)]

    def _name(self, move: Any) -> str:
        return self._protocol.dialogue_of(move) or self._header.dialogue

    def check_move(self, line: int, move: Any) -> None:
        name, after = self._name(move), self._referee.after
        states, actual = self._readings(name), self._played.get(name, self._start(name))
        played = after(actual, move)
        self._recent.append(move)
        if played is None:
            self.skipped.append(line)
        else:
            self._played[name] = played
        results = ((each, played if each is actual else after(each, move)) for each in states)
        steps = [(state, new) for state, new in results if new is not None]
        # The actual state goes first, since the reader is shown only the first step.
        if played is not None:
            steps = [(actual, played), *(step for step in steps if step[0] is not actual)]
        if steps:
            self._candidates[name] = [new for _, new in steps[:_MOST_CANDIDATE_STATES]]
            self._latest = name
            self.violations += self.reader.faults(line, steps[0][0], move, steps[0][1])
            return
        # Explain the refusal from a state in which something has been said, if there is one.
        state = next((each for each in states if each is not self._starts[name]), states[0])
        hinted = len(self.violations) < _MOST_HINTS
        refusal = self._referee.refusal(state, move, with_allowed=hinted)
        assert refusal
        hint = hint_for(self._protocol, state, move, refusal, self._recent) if hinted else ""
        self.violations.append(Violation(line, refusal.rule, refusal.message, hint))
        self._recover_from(move)

    def note_syntax_error(self, line: int, item: Unreadable) -> None:
        error = item.error
        self.skipped.append(line)
        line = error.place.line if error.place else line
        self.violations.append(Violation(line, "syntax", error.cause, error.hint, error.place))
        corrected: dict[str, list[Any]] = {}
        hinted = len(self.violations) < _MOST_HINTS
        for move in corrections(self._protocol, item.text) if hinted else ():
            for state in self._readings(self._name(move)):
                if self._referee.permits(state, move):
                    with suppress(RuleError):
                        following = self._referee.forced(state, move)
                        corrected.setdefault(self._name(move), []).append(following)
        for move in self.reader.guesses(item.text):
            self._recover_from(move)
        for name, states in corrected.items():
            self._candidates[name] = [*self._readings(name), *states][:_MOST_CANDIDATE_STATES]

    def _recover_from(self, move: Any) -> None:
        named = self._protocol.dialogue_of(move)
        if named and named not in self._candidates and self._latest:  # Perhaps a misspelt name.
            self._recover_from(replace(move, dialogue=self._latest))
        name = named or self._header.dialogue
        supposed = self.reader.readings(self._readings(name), move)
        self._candidates[name] = list(islice(supposed, _MOST_READINGS))
