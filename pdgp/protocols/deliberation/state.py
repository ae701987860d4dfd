"""The state of a deliberation, and what it says of moves and options."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from msgspec import Struct
from rpds import HashTrieMap, HashTrieSet, List

from pdgp.dialogue.rankings import Rankings
from pdgp.dialogue.terms import Term
from pdgp.protocols.deliberation.moves import Speech
from pdgp.protocols.deliberation.trees import Forest


class OptionStatus(StrEnum):
    """An option is invalid once dropped. Until then it is justifiable if its proposal is in."""

    JUSTIFIABLE = "justifiable"
    DEFENSIBLE = "defensible"
    INVALID = "invalid"


class Post(Struct, frozen=True, gc=False):
    """A proposal or a reply, with what has been done about it."""

    move: Speech
    branch: HashTrieSet[tuple[object, ...]]
    """The points made on the way down from the proposal to here."""
    replies: HashTrieSet[tuple[object, ...]] = HashTrieSet()
    surrendered: frozenset[str] = frozenset()


class Option(Struct, frozen=True, gc=False):
    """An option: its place among the proposals, its proposer and the id of the proposal."""

    number: int
    by: str
    move: str
    dropped: bool = False


@dataclass(frozen=True, slots=True)
class Deliberation:
    """The state of a deliberation. Two are equal if the same has been said, in any order."""

    agents: tuple[str, ...]
    goal: Term
    relevance: bool = True
    turn: int = 0
    skips: int = 0
    """The number of skips in a row."""
    has_proposed: bool = False
    """Whether the speaker has proposed in this turn."""
    posts: HashTrieMap[str, Post] = field(default_factory=HashTrieMap)
    options: HashTrieMap[str, Option] = field(default_factory=HashTrieMap)
    rankings: Rankings = field(default_factory=Rankings)
    claims: HashTrieSet[tuple[str, Term]] = field(default_factory=HashTrieSet)
    """Each agent with each thing that it is committed to."""
    forest: Forest = field(default=Forest(), compare=False)
    newest_first: List[str] = field(default_factory=List, compare=False)

    @property
    def speaker(self) -> str:
        return self.agents[self.turn]

    @property
    def finished(self) -> bool:
        return self.skips > len(self.agents)

    @property
    def next_id(self) -> str:
        return f"m{len(self.posts) + 1}"

    def moves(self) -> Iterator[Speech]:
        """The proposals and replies, as they were played."""
        return (self.posts[name].move for name in reversed(list(self.newest_first)))

    def is_settled(self, post: Post) -> bool:
        """Whether every agent but its player has surrendered to a move."""
        return len(post.surrendered) == len(self.agents) - 1

    def status(self, option: str) -> OptionStatus:
        if (record := self.options[option]).dropped:
            return OptionStatus.INVALID
        is_in = self.forest.root_is_in(record.move)
        return OptionStatus.JUSTIFIABLE if is_in else OptionStatus.DEFENSIBLE

    def proposed(self) -> list[str]:
        return sorted(self.options, key=lambda option: self.options[option].number)
