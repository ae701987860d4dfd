"""How agents have said that they rank plans, and what follows from it."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct
from rpds import HashTrieMap

_NONE: HashTrieMap[str, int] = HashTrieMap()


class Rankings(Struct, frozen=True, gc=False):
    """The pairwise preferences that each agent has stated. A `level` pair is a tie.

    >>> said = Rankings().adding("A", "P", "Q", level=False).adding("A", "Q", "R", level=True)
    >>> sorted(said.below("A", "P")), bool(said.clash("A", "R", "P", level=False))
    (['Q', 'R'], True)
    """

    stated: HashTrieMap[tuple[str, str], HashTrieMap[str, int]] = HashTrieMap()
    """For an agent and a plan: 1 for each plan that it put below, -1 above, 0 level."""

    def adding(self, agent: str, plan: str, other: str, *, level: bool) -> Rankings:
        stated, rank = self.stated, int(not level)
        for one, two, sign in ((plan, other, rank), (other, plan, -rank)):
            stated = stated.insert((agent, one), stated.get((agent, one), _NONE).insert(two, sign))
        return Rankings(stated)

    def _no_higher_than(self, agent: str, plan: str) -> set[tuple[str, bool]]:
        """The plans that an agent ranks no higher than this one, by transitivity.

        Each comes with whether the chain that reaches it has a strict preference.
        """
        queue, seen = [(plan, False)], {(plan, False)}
        for current, strictly in queue:
            ranks = self.stated.get((agent, current), _NONE).items()
            fresh = {(other, strictly or rank > 0) for other, rank in ranks if rank >= 0} - seen
            seen |= fresh
            queue += fresh
        return seen

    def below(self, agent: str, plan: str) -> set[str]:
        """The plans that an agent ranks strictly below this one, directly or by transitivity."""
        return {other for other, strictly in self._no_higher_than(agent, plan) if strictly}

    def repetition(self, agent: str, plan: str, other: str) -> str | None:
        """Why ranking these two would say nothing new, if so."""
        if plan == other:
            return "a plan cannot be ranked against itself"
        repeated = other in self.stated.get((agent, plan), _NONE)
        return f"{agent} has already ranked {plan} and {other}" if repeated else None

    def clash(self, agent: str, plan: str, other: str, *, level: bool) -> str | None:
        """How this statement would break transitivity or antisymmetry, if it would."""
        if (agent, plan) not in self.stated or (agent, other) not in self.stated:
            return None
        lower = self._no_higher_than(agent, other)
        clashes = (plan, True) in lower or (
            other in self.below(agent, plan) if level else (plan, False) in lower
        )
        return f"this contradicts how {agent} has already ranked these plans" if clashes else None

    def statements(self) -> Iterator[tuple[str, str]]:
        """Each agent with one thing that it said, such as `P > Q`."""
        for (agent, plan), ranks in self.stated.items():
            for other, rank in ranks.items():
                if rank > 0 or (rank == 0 and plan < other):
                    yield agent, f"{plan} {'>' if rank else '='} {other}"
