"""The check that commitments can be withdrawn.

It runs during the search, on each move's full result, because the states that the search stores are
abstractions and may have dropped the commitments.
"""

from __future__ import annotations

from typing import Any

from pdgp.dialogue.audit.checks import Counterexample, counterexample
from pdgp.dialogue.audit.state_space import StateSpace


class Retractions:
    """Looks for the first move that makes a commitment which its speaker cannot withdraw."""

    def __init__(self, space: StateSpace) -> None:
        self._space = space
        self._protocol = space.protocol
        self._stuck: tuple[int, Any, str] | None = None

    def watch(self, number: int, state: Any, steps: list[tuple[Any, Any]]) -> None:
        if self._stuck:
            return
        before = self._protocol.commitments(state)
        for move, after in steps:
            if self._protocol.finished(after):
                continue
            held = self._protocol.commitments(after).get(move.speaker, ())
            for commitment in held:
                fresh = commitment not in before.get(move.speaker, ())
                if fresh and not self._can_withdraw(after, move.speaker, commitment):
                    self._stuck = number, move, commitment
                    return

    def _can_withdraw(self, state: Any, agent: str, commitment: str) -> bool:
        protocol, referee = self._protocol, self._protocol.enforced

        def released(later: Any) -> bool:
            return commitment not in protocol.commitments(later).get(agent, ())

        for locution in protocol.exits:  # Most often the quickest way.
            for move in referee.forms(state, agent, locution, self._space.menu):
                if (later := referee.after(state, move)) is not None and released(later):
                    return True
        queue, seen = [state], {state}
        for current in queue:
            for _, later in self._space.successors(current):
                if released(later):
                    return True
                if later not in seen and protocol.within(later, self._space.bounds):
                    seen.add(later)
                    queue.append(later)
        return False

    def commitments_retractable(self, space: StateSpace) -> Counterexample | None:
        """An agent that has just committed itself can yet be released, if only by leaving."""
        if self._stuck is None:
            return None
        number, move, commitment = self._stuck
        message = f"nothing can release {move.speaker} from {commitment}"
        return counterexample(space, message, number, [space.moves.index(move)])
