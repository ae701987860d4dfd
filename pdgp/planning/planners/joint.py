"""One task whose plans are those that work on each of several sets of beliefs.

Where the beliefs differ on a predicate or function, or on anything that it is computed from, each
gets a copy of its own. An action then needs every copy's conditions, and has every copy's effects.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from msgspec import structs

from pdgp.planning.pddl.actions import Action, Moment, renamed
from pdgp.planning.pddl.derived import Axiom
from pdgp.planning.pddl.formulas import Connective, Duration, Preference
from pdgp.planning.pddl.printing import format_domain, format_problem
from pdgp.planning.pddl.tasks import Task, TimedLiteral
from pdgp.planning.planners.steering import rewritten
from pdgp.support.atoms import Atom

_Item = TypeVar("_Item")


class JointTask:
    """`task` has the goals of all, but no constraint, preference or metric."""

    def __init__(self, beliefs: Sequence[Task]) -> None:
        self.beliefs = beliefs
        self._definitions = dict(self._shared_actions())
        self._copied = self._differing()
        self.versions = {
            name: [self.as_in(n, each) for n, each in enumerate(its)]
            for name, its in self._definitions.items()
        }
        """Each action as every set of beliefs defines it, in terms of that one's copies."""
        self._retimed = {
            n for n, its in self.versions.items() if len({a.duration for a in its}) > 1
        }
        self.task = self._joined()

    @property
    def durations_differ(self) -> bool:
        return bool(self._retimed)

    @property
    def is_faithful(self) -> bool:
        """Whether each plan that works for all has a match here, so that a proof carries over."""
        first, *others = self.beliefs
        if self.durations_differ and any(each.timed for each in self.beliefs):
            return False
        shared = (
            a.keys() & first.domain.actions.keys() for a in (e.domain.actions for e in others)
        )
        if any(
            first.domain.actions[n].durative != e.domain.actions[n].durative
            for e, names in zip(others, shared, strict=True)
            for n in names
        ):
            return False
        # A quantifier ranges over the objects that one agent knows, but here only over shared ones.
        texts = (format_domain(each.domain) + format_problem(each) for each in self.beliefs)
        same_objects = all(each.objects == first.objects for each in others)
        return same_objects or not any("(forall " in text or "(exists " in text for text in texts)

    def _name(self, number: int, name: str) -> str:
        return f"{name}-pdgp-{number}" if number and name in self._copied else name

    def _atom(self, number: int, atom: Atom) -> Atom:
        return (self._name(number, atom[0]), *atom[1:])

    def as_in(self, number: int, item: _Item) -> _Item:
        """Any part of a task, in terms of one set of beliefs' copies."""

        def copy(part: Any) -> Any:
            has_atom = "atom" in part.__struct_fields__
            return structs.replace(part, atom=self._atom(number, part.atom)) if has_atom else part

        return rewritten(item, copy) if number and self._copied else item

    def _shared_actions(self) -> Iterator[tuple[str, list[Action]]]:
        """A step that one agent cannot define is objected to, so only shared actions are of use."""
        for name, first in self.beliefs[0].domain.actions.items():
            found = [each.domain.actions.get(name) for each in self.beliefs]
            shape = len(first.parameters), first.durative
            alike = [a for a in found if a and (len(a.parameters), a.durative) == shape]
            if len(alike) == len(found):
                yield name, [renamed(a, (p for p, _ in first.parameters)) for a in alike]

    def _differing(self) -> set[str]:
        first, *others = self.beliefs
        names = {
            atom[0] for each in others for atom, _ in first.initial.items() ^ each.initial.items()
        }
        names |= {c.literal.atom[0] for each in others for c in set(first.timed) ^ set(each.timed)}
        rules = [each.domain.axioms for each in self.beliefs]
        names |= {
            name for its in rules for name in its if any(r.get(name) != its[name] for r in rules)
        }
        inputs = [(r.predicate, [*r.body.atoms()]) for its in rules for n in its for r in its[n]]
        for versions in self._definitions.values():
            effects = [{(at, e) for at in Moment for e in each.effects[at]} for each in versions]
            names |= {e.change.atom[0] for _, e in set.union(*effects) - set.intersection(*effects)}
            lengths = [atom for each in versions for _, b in each.duration for atom in b.atoms()]
            retimed = len({each.duration for each in versions}) > 1
            for _, effect in set.union(*effects):
                by_duration = str(Duration()) in str(effect)
                names |= {effect.change.atom[0]} if by_duration and retimed else set()
                inputs.append(
                    (effect.change.atom[0], [*effect.inputs(), *(lengths if by_duration else ())])
                )
        while fresh := {n for n, read in inputs if any(a[0] in names for a in read)} - names:
            names |= fresh
        return names

    def _action(self, name: str) -> Action:
        first, *others = versions = self.versions[name]
        if name in self._retimed:  # Each agent's effects then go by the duration that it expects.
            first, *others = map(_with_duration_spelt_out, versions)
        copies = {self._name(n, each) for n in range(1, len(versions)) for each in self._copied}
        conditions = (
            dict.fromkeys(c for each in versions for c in each.conditions[at]) for at in Moment
        )
        more = (
            [e for each in others for e in each.effects[at] if e.change.atom[0] in copies]
            for at in Moment
        )
        return structs.replace(
            first,
            conditions=tuple(tuple(rewritten(c, _met) for c in its) for its in conditions),
            effects=tuple((*own, *its) for own, its in zip(first.effects, more, strict=True)),
        )

    def _joined(self) -> Task:
        first, numbered = self.beliefs[0], list(enumerate(self.beliefs))
        objects = {
            n: t for n, t in first.objects.items() if all(n in e.objects for e in self.beliefs)
        }
        known = objects.keys()
        axioms = {
            self._name(n, name): tuple(
                Axiom(self._name(n, name), p, self.as_in(n, body)) for _, p, body in rules
            )
            for n, each in numbered
            for name, rules in each.domain.axioms.items()
        }
        domain = replace(
            first.domain,
            constants=objects,  # Steering names objects within actions.
            predicates={
                self._name(n, p): its for n, e in numbered for p, its in e.domain.predicates.items()
            },
            functions={
                self._name(n, f): its for n, e in numbered for f, its in e.domain.functions.items()
            },
            types={
                kind: its
                for each in reversed(self.beliefs)
                for kind, its in each.domain.types.items()
            },
            actions={name: self._action(name) for name in self.versions},
            axioms=axioms,
            constraints=(),
        )
        initial = {
            self._atom(n, a): v
            for n, e in numbered
            for a, v in e.initial.items()
            if known >= set(a[1:])
        }
        timed = {
            TimedLiteral(time, self.as_in(n, change)): None
            for n, each in numbered
            for time, change in each.timed
            if known >= set(change.atom[1:])
        }
        goals = dict.fromkeys(
            self.as_in(n, part) for n, e in numbered for part in e.goal.conjuncts()
        )
        in_order = tuple(sorted(timed, key=lambda change: change.time))
        return Task(domain, objects, initial, in_order, Connective("and", tuple(goals)))


def _met(part: Any) -> Any:
    return Connective("and", ()) if isinstance(part, Preference) else part


def _with_duration_spelt_out(action: Action) -> Action:
    least = next(
        (bound.right for _, bound in action.duration if bound.symbol[0] != "<"), Duration()
    )
    effects = rewritten(action.effects, lambda part: least if isinstance(part, Duration) else part)
    return structs.replace(action, effects=effects)
