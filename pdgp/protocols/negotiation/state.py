"""The state of a negotiation: whose turn it is, and what stands between each pair."""

from __future__ import annotations

from itertools import permutations

from msgspec import Struct
from rpds import HashTrieMap, HashTrieSet

from pdgp.dialogue.acts import Act
from pdgp.protocols.negotiation.moves import Deal
from pdgp.tdelp.language import Lit, ScheduledAction

Pair = tuple[str, str]


class NegotiationState(Struct, frozen=True, gc=False):
    """The state of a negotiation. Each pair is a speaker and a hearer."""

    pairs: tuple[Pair, ...]
    commands: frozenset[Pair]
    turn: int = 0
    passes: int = 0
    """In a row."""
    demands: HashTrieMap[Pair, bool] = HashTrieMap()
    """Each with whether it has been answered."""
    offers: HashTrieMap[Pair, Deal] = HashTrieMap()
    threats: HashTrieMap[Pair, tuple[Lit, ScheduledAction]] = HashTrieMap()
    deals: HashTrieMap[Pair, Deal] = HashTrieMap()
    said: HashTrieSet[Act] = HashTrieSet()

    @classmethod
    def of(cls, agents: tuple[str, ...], commands: frozenset[Pair]) -> NegotiationState:
        return cls(tuple(permutations(agents, 2)), commands)

    @property
    def pair(self) -> Pair:
        return self.pairs[self.turn]

    @property
    def back(self) -> Pair:
        return self.pair[1], self.pair[0]

    @property
    def quiet(self) -> bool:
        """Whether everyone has just had a turn, and said nothing."""
        return self.passes >= len(self.pairs)

    @property
    def finished(self) -> bool:
        return self.passes >= 2 * len(self.pairs)
