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
    """The hierarchy, as pairs of a superior and a subordinate."""
    turn: int = 0
    passes: int = 0
    """The number of passes in a row."""
    demands: HashTrieMap[Pair, bool] = HashTrieMap()
    """For each pair with a demand, whether it has been answered."""
    offers: HashTrieMap[Pair, Deal] = HashTrieMap()
    threats: HashTrieMap[Pair, tuple[Lit, ScheduledAction]] = HashTrieMap()
    deals: HashTrieMap[Pair, Deal] = HashTrieMap()
    said: HashTrieSet[Act] = HashTrieSet()

    @classmethod
    def of(cls, agents: tuple[str, ...], commands: frozenset[Pair]) -> NegotiationState:
        return cls(tuple(permutations(agents, 2)), commands)

    @property
    def pair(self) -> Pair:
        """The speaker and the hearer whose turn it is."""
        return self.pairs[self.turn]

    @property
    def back(self) -> Pair:
        """The current pair reversed: the key of what the hearer has put to the speaker."""
        return self.pair[1], self.pair[0]

    @property
    def quiet(self) -> bool:
        """Whether everyone has just had a turn, and said nothing."""
        return self.passes >= len(self.pairs)

    @property
    def finished(self) -> bool:
        return self.passes >= 2 * len(self.pairs)
