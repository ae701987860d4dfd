"""Signatures: which terms a locution takes."""

from __future__ import annotations

from collections.abc import Iterable


class Signature:
    """A name for each term, in the order written. With `more`, any further terms may follow.

    >>> challenge = Signature("claim", "kind", "reason", optional=["kind"])
    >>> challenge.names_for(2), challenge.usage("challenge", "agent")
    (('claim', 'reason'), 'challenge(agent, claim, [kind], reason)')
    """

    def __init__(self, *names: str, optional: Iterable[str] = (), more: bool = False) -> None:
        self.names, self.more = names, more
        spare = [name for name in names if name in set(optional)]
        self.required = tuple(name for name in names if name not in spare)
        # When only some of the optional terms are given, they are taken to be the earliest ones.
        self._by_count = {
            len(self.required) + kept: tuple(name for name in names if name not in spare[kept:])
            for kept in range(len(spare) + 1)
        }

    def names_for(self, count: int) -> tuple[str, ...] | None:
        """What this many terms stand for, or None if they are too few or too many."""
        return self._by_count.get(min(count, len(self.names)) if self.more else count)

    def usage(self, word: str, *before: str) -> str:
        """How a move is written, for a hint. `before` names the terms that come first."""
        shown = [name if name in self.required else f"[{name}]" for name in self.names]
        return f"{word}({', '.join([*before, *shown, *(['...'] if self.more else [])])})"
