"""The one loop in which agents take turns, whatever the protocol and wherever the referee is.

Agents are asked in order until one moves, and then the order starts again. A round in which all
pass is a lull. Lulls let an agent hold a move back until nobody has anything more urgent to say.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Generic, Protocol, TypeVar

from pdgp.dialogue.protocol import Header
from pdgp.dialogue.referee import Refusal, Said, State, Utterance
from pdgp.dialogue.transcripts import Transcript
from pdgp.support.errors import InputError, unknown

# PDGP's debater holds its last moves, such as accepting a plan, back until the third lull.
LONGEST_LULL = 3
_Record = TypeVar("_Record", contravariant=True)


class PublicRecord(Generic[State, Said]):
    """The `moves` so far and the `state` that they lead to. Every agent reads the same one."""

    def __init__(self, header: Header) -> None:
        self.header = header
        self.state: State = header.protocol.start(header)
        self.moves: list[Said] = []

    @property
    def transcript(self) -> Transcript:
        return Transcript.of(self.moves, header=self.header)

    def add(self, move: Said, after: State) -> None:
        self.moves.append(move)
        self.state = after

    def play(self, move: Said) -> None:
        """Add a move, if the referee allows it."""
        following = self.header.protocol.enforced.play(self.state, move)
        if isinstance(following, Refusal):
            cause = f"{move.speaker}'s move {move} breaks {following.rule}: {following.message}"
            raise InputError(cause, f"it may say: {', '.join(following.allowed)}")
        self.add(move, following)

    def speaking_order(self) -> Sequence[str]:
        """The agents to ask for the next move, in the order in which they are asked."""
        raise NotImplementedError

    def pass_move(self, agent: str) -> Said | None:
        """The move by which an agent says nothing, in a protocol that has one."""
        return None


class Player(Protocol[_Record]):
    """An agent, in any protocol."""

    def speak(self, record: _Record, lull: int, /) -> Utterance | None:
        """A legal move, or None to pass. `lull` counts the rounds in which all have just passed."""


class Runner:
    """Plays a dialogue in this process. `players` stand in for some of the `cast`."""

    def __init__(
        self,
        record: PublicRecord[Any, Any],
        cast: Mapping[str, Player[Any]],
        players: Mapping[str, Player[Any]] = {},
    ) -> None:
        for name in players.keys() - cast.keys():
            raise unknown("agent", name, cast)
        self.record, self.cast = record, {**cast, **players}

    def run(self) -> None:
        lull = 0
        while not self.is_over(lull):
            moved = any(self.give_turn(name, lull) for name in self.record.speaking_order())
            lull = 0 if moved else lull + 1

    def is_over(self, lull: int) -> bool:
        return lull > LONGEST_LULL

    def give_turn(self, name: str, lull: int) -> bool:
        """Ask one agent for a move and play it. Return whether there was one."""
        header = self.record.header
        move = self.cast[name].speak(self.record, lull) or self.record.pass_move(name)
        if move is None:
            return False
        if move.speaker != name or header.protocol.dialogue_of(move) not in (None, header.dialogue):
            cause = f"{name} may only speak for itself, in dialogue {header.dialogue}: {move}"
            raise InputError(cause)
        self.record.play(move)
        return True
