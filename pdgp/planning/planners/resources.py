"""Steps that can never overlap, so that their durations add up to no more than the makespan.

A temporal planner can seldom prove that a deadline cannot be met. It can prove that a sum cannot be
kept under a bound, so pdgp gives it such sums.

A predicate is a token if at most one of its facts holds for each key, as a van is `at` one place at
most. A step that takes the token at its start, and returns it no sooner than its end, excludes
every other such step with that key. These are the simplest of Helmert's (2009) invariants.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pdgp.planning.pddl.actions import Action, Moment
from pdgp.planning.pddl.formulas import Literal, Variable
from pdgp.planning.pddl.tasks import Task
from pdgp.support.atoms import Atom


class Resource(NamedTuple):
    predicate: str
    positions: tuple[int, ...]
    """Those of the predicate's arguments that make the key."""
    holders: dict[str, Atom]
    """Each action that holds the resource for as long as it lasts, with its terms for the key."""

    def key(self, atom: Atom) -> Atom:
        return tuple(atom[position] for position in self.positions)

    def parameters(self, task: Task) -> tuple[Variable, ...]:
        return tuple(task.domain.predicates[self.predicate][n - 1] for n in self.positions)


def resources(task: Task) -> list[Resource]:
    """The task's resources, less any whose holders all hold another."""
    tokens = list(_tokens(task))
    widest = [
        max((_joined(task, one, other) for other in tokens), key=lambda r: len(r.holders))
        for one in tokens
    ]
    kept: list[Resource] = []
    for each in sorted(widest, key=lambda r: (-len(r.holders), len(r.positions))):
        if not any(each.holders.items() <= other.holders.items() for other in kept):
            kept.append(each)
    return kept


def _tokens(task: Task) -> Iterator[Resource]:
    given = {change.literal.atom[0] for change in task.timed if change.value}
    for name in sorted(task.domain.changeable.intersection(task.domain.predicates) - given):
        every = range(1, len(task.domain.predicates[name]) + 1)
        for varying in (0, *every):
            token = Resource(name, tuple(n for n in every if n != varying), {})
            held = Counter(token.key(atom) for atom in task.initial if atom[0] == name)
            actions = task.domain.actions.values()
            if max(held.values(), default=0) == 1 and all(_keeps(token, each) for each in actions):
                holders = {a.name: token.key(t[0]) for a in actions if (t := _held(token, a))}
                if holders:
                    yield token._replace(holders=holders)


def _changes(action: Action, moment: Moment, predicate: str, positive: bool) -> list[Atom]:
    changes = (effect.change for effect in action.effects[moment])
    return [c.atom for c in changes if c == Literal(c.atom, positive) and c.atom[0] == predicate]


def _taken(token: Resource, action: Action) -> list[Atom]:
    """The token's facts that an action is sure to find, and delete, at its start."""
    plain = {e.change for e in action.effects[Moment.START] if not e.guards and not e.variables}
    deleted = _changes(action, Moment.START, token.predicate, False)
    needed = action.conditions[Moment.START]
    return [atom for atom in deleted if Literal(atom) in needed and Literal(atom, False) in plain]


def _keeps(token: Resource, action: Action) -> bool:
    """Whether an action adds at most one of the token's facts, and only in place of another."""
    added = [atom for moment in Moment for atom in _changes(action, moment, token.predicate, True)]
    spread = any(e.variables and e.change.atom in added for part in action.effects for e in part)
    keys = {token.key(atom) for atom in _taken(token, action)}
    return not spread and len(added) <= 1 and all(token.key(atom) in keys for atom in added)


def _held(token: Resource, action: Action) -> list[Atom]:
    returns_at_once = _changes(action, Moment.START, token.predicate, True)
    return _taken(token, action) if action.durative and not returns_at_once else []


def _joined(task: Task, one: Resource, other: Resource) -> Resource:
    """`one`, with those of the other's holders that need it throughout, and so exclude its own."""
    more = {
        name: key
        for name, key in other.holders.items()
        for need in task.domain.actions[name].conditions[Moment.OVER_ALL]
        if isinstance(need, Literal) and need.positive and need.atom[0] == one.predicate
        if one.key(need.atom) == key
    }
    return one._replace(holders={**more, **one.holders})
