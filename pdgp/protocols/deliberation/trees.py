"""Trees of attacks that know which of their nodes are in, as they grow.

A node is in if it is settled, or if none of its attackers is in. One attack can change every
status up to the root, so statuses are not stored. As in link-cut trees (Sleator and Tarjan 1983),
each tree is split into downward paths, and working on a node first makes the root's path end at
it. Along a path, status alternates, except at a node that is settled or has an attacker in from
another path. Two bit masks mark those, so a few operations on integers give any status.

>>> forest = Forest().with_root("a").with_attack("b", "a").with_attack("c", "b")
>>> sorted(forest.statuses()), forest.matters("c"), forest.matters("b")
([('a', True), ('b', False), ('c', True)], True, False)
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rpds import HashTrieMap


class _Place(NamedTuple):
    depth: int
    parent: str
    jump: str
    """An ancestor, so chosen that any other is a logarithmic number of steps away (Myers 1983)."""
    root: str


class _Path(NamedTuple):
    """A downward path in a tree. Bit n of each mask is about the node n below its top.

    `beaten` marks the nodes that have an attacker which is in and lies on another path.
    """

    bottom: str
    length: int = 1
    beaten: int = 0
    settled: int = 0

    @property
    def top_is_in(self) -> bool:
        # Status alternates upwards from the highest marked node, or else from the bottom one, which
        # is in.
        fixed = self.beaten | self.settled
        first = (fixed & -fixed).bit_length() - 1 if fixed else self.length - 1
        return (not fixed or bool(self.settled >> first & 1)) == (first % 2 == 0)

    def split(self, length: int, bottom: str) -> tuple[_Path, _Path]:
        mask = (1 << length) - 1
        upper = _Path(bottom, length, self.beaten & mask, self.settled & mask)
        rest = self.length - length
        return upper, _Path(self.bottom, rest, self.beaten >> length, self.settled >> length)

    def joined(self, lower: _Path) -> _Path:
        beaten = self.beaten | lower.beaten << self.length
        settled = self.settled | lower.settled << self.length
        return _Path(lower.bottom, self.length + lower.length, beaten, settled)


class Forest(NamedTuple):
    """The reply trees of a deliberation, with the dialogical status of each move."""

    places: HashTrieMap[str, _Place] = HashTrieMap()
    paths: HashTrieMap[str, _Path] = HashTrieMap()
    """Each path, keyed by the node at its top."""
    attackers_in: HashTrieMap[str, int] = HashTrieMap()
    """How many of a node's attackers are in, leaving out the one on its own path."""

    def with_root(self, node: str) -> Forest:
        places = self.places.insert(node, _Place(0, node, node, node))
        return Forest(places, self.paths.insert(node, _Path(node)), self.attackers_in)

    def with_attack(self, node: str, target: str) -> Forest:
        places, paths, attackers_in = self._ending_at(target)
        above = places[target]
        hop = places[above.jump]
        doubles = above.depth - hop.depth == hop.depth - places[hop.jump].depth
        place = _Place(above.depth + 1, target, hop.jump if doubles else target, above.root)
        longer = paths[above.root].joined(_Path(node))
        return Forest(places.insert(node, place), paths.insert(above.root, longer), attackers_in)

    def with_settled(self, node: str) -> Forest:
        """The forest in which this node is in for good, whatever attacks it."""
        places, paths, attackers_in = self._ending_at(node)
        depth, _, _, root = places[node]
        path = paths[root]._replace(settled=paths[root].settled | 1 << depth)
        return Forest(places, paths.insert(root, path), attackers_in)

    def root_of(self, node: str) -> str:
        return self.places[node].root

    def root_is_in(self, node: str) -> bool:
        return self.paths[self.root_of(node)].top_is_in

    def matters(self, node: str) -> bool:
        """Whether a new attack on the node would change the status of its root."""
        path = self._ending_at(node).paths[self.root_of(node)]
        return not (path.beaten or path.settled)

    def statuses(self) -> Iterator[tuple[str, bool]]:
        """Every node, with whether it is in."""
        for path in self.paths.values():
            node, is_in = path.bottom, False
            for settled in format(path.settled, f"0{path.length}b"):
                is_in = settled == "1" or not (is_in or self.attackers_in.get(node, 0))
                yield node, is_in
                node = self.places[node].parent

    def _ending_at(self, node: str) -> Forest:
        """The same trees, with the root's path ending at this node."""
        places, paths, attackers_in = self
        root = self.root_of(node)
        while (path := paths[root]).bottom != node:
            fork = self._common_ancestor(path.bottom, node)
            depth, count = places[fork].depth, attackers_in.get(fork, 0)
            if fork != path.bottom:
                path, cut = path.split(depth + 1, fork)
                paths = paths.insert(self._ancestor(cut.bottom, depth + 1), cut)
                count += cut.top_is_in
            if fork != node:
                top = self._ancestor(node, depth + 1)
                path, count = path.joined(paths[top]), count - paths[top].top_is_in
                paths = paths.remove(top)
            beaten = path.beaten & ~(1 << depth) | bool(count) << depth
            paths = paths.insert(root, path._replace(beaten=beaten))
            attackers_in = attackers_in.insert(fork, count)
        return Forest(places, paths, attackers_in)

    def _ancestor(self, node: str, depth: int) -> str:
        places = self.places
        while (place := places[node]).depth > depth:
            node = place.jump if places[place.jump].depth >= depth else place.parent
        return node

    def _common_ancestor(self, one: str, other: str) -> str:
        """The lowest node that is above or at both."""
        places = self.places
        depth = min(places[one].depth, places[other].depth)
        one, other = self._ancestor(one, depth), self._ancestor(other, depth)
        while one != other:
            left, right = places[one], places[other]
            apart = left.jump != right.jump
            one, other = (left.jump, right.jump) if apart else (left.parent, right.parent)
        return one
