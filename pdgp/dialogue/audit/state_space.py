"""Every state that a rule table can reach within some bounds, as a graph over numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import permutations
from typing import Any

from pdgp.abstract import Graph
from pdgp.dialogue.protocol import AnyProtocol, Bounds, Header
from pdgp.dialogue.transcripts import Transcript
from pdgp.support import limits
from pdgp.support.errors import InputError

Progress = Callable[[int, int], None]
"""A callback that takes the number of states explored and the number found."""
Watcher = Callable[[int, Any, list[tuple[Any, Any]]], None]
"""A callback that takes a state's number, the state, and each move with its unabstracted result."""


class StateSpace:
    """The graph of a protocol's reachable states, with states and moves as numbers.

    States are numbered breadth first, so the first with a fault gives a shortest counterexample.
    """

    def __init__(self, protocol: AnyProtocol, bounds: Bounds) -> None:
        self.protocol = protocol
        self.bounds = bounds
        self.menu = protocol.menu(bounds)
        self.agents = tuple(f"A{n + 1}" for n in range(bounds.agents))
        self.states: list[Any] = []
        self.moves: list[Any] = []
        self.edges: list[dict[int, int]] = []
        """For each state, the number of each legal move and of the state that it leads to."""
        self.dead_ends: list[int] = []
        """The states with no legal move, within the bounds or beyond them."""
        self.depths: list[int] = []
        self._origins: list[tuple[int, int] | Header] = []
        self._numbers: dict[Any, int] = {}
        headers = (Header(protocol, "D1", o, protocol.settings) for o in permutations(self.agents))
        self.starts = {h.agents: self._number(protocol.start(h), h, 0) for h in headers}
        """The first state, for each order in which a header may list the agents."""

    def _number(self, state: Any, origin: tuple[int, int] | Header, depth: int) -> int:
        if (number := self._numbers.setdefault(state, len(self.states))) == len(self.states):
            self.states.append(state)
            self.depths.append(depth)
            self._origins.append(origin)
        return number

    def successors(self, state: Any) -> Iterator[tuple[Any, Any]]:
        referee = self.protocol.enforced
        for agent in self.agents:
            for move in referee.legal_moves(state, agent, self.menu):
                yield move, referee.forced(state, move)

    def explore(self, watch: Watcher | None = None, progress: Progress | None = None) -> StateSpace:
        """Find every state within the bounds, merging those with the same abstraction."""
        known: dict[Any, int] = {}
        # The list grows during the loop, and so serves as the queue.
        for number, state in enumerate(self.states):
            if len(self.states) > limits.AUDITED_STATES:
                cause = f"there are over {limits.AUDITED_STATES:,} states within these bounds"
                hint = "lower --agents, --plans, --questions, --actions or --points"
                raise InputError(cause, hint)
            if progress and number % 500 == 0:
                progress(number, len(self.states))
            steps, edges, depth = list(self.successors(state)), {}, self.depths[number] + 1
            if not steps:
                self.dead_ends.append(number)
            steps = [step for step in steps if self.protocol.within(step[1], self.bounds)]
            for move, after in steps:
                label = known.setdefault(move, len(known))
                edges[label] = self._number(self.protocol.essence(after), (number, label), depth)
            self.edges.append(edges)
            if watch:
                watch(number, state, steps)
        self.moves = list(known)
        self._numbers.clear()
        return self

    @cached_property
    def sources(self) -> list[list[int]]:
        """For each state, those one move before it, leaving aside moves that leave the dialogue."""
        leaving = {n for n, move in enumerate(self.moves) if move.locution in self.protocol.exits}
        found: list[list[int]] = [[] for _ in self.states]
        for number, edges in enumerate(self.edges):
            for label, following in edges.items():
                if label not in leaving:
                    found[following].append(number)
        return found

    @cached_property
    def components(self) -> list[list[int]]:
        """The strongly connected components, each after all that can follow it."""
        edges = [(n, target) for n, out in enumerate(self.edges) for target in out.values()]
        return Graph.of_pairs(len(self.states), edges).component_members()

    def way(self, start: int, arrives: Callable[[int, int], bool]) -> list[int] | None:
        """The fewest moves from a state until `arrives` accepts a move and its result."""
        queue, ways = [start], {start: tuple[int, ...]()}
        for number in queue:
            for label, following in self.edges[number].items():
                if arrives(label, following):
                    return [*ways[number], label]
                if following not in ways:
                    ways[following] = (*ways[number], label)
                    queue.append(following)
        return None

    def transcript(self, number: int, then: Iterable[int] = ()) -> Transcript:
        """A shortest dialogue that reaches a state, and goes on with these moves."""
        labels = []
        while not isinstance(origin := self._origins[number], Header):
            number = origin[0]
            labels.append(origin[1])
        moves = [self.moves[label] for label in (*reversed(labels), *then)]
        return Transcript.of(moves, "<counterexample>", origin)
