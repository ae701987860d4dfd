"""A theory without variables: the instances that could ever apply, whatever the time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec.structs import replace

from pdgp.abstract import Graph
from pdgp.support import limits
from pdgp.support.atoms import Binding, Index, filled, match
from pdgp.support.errors import InputError
from pdgp.tdelp.language import (
    DefeasibleRule,
    Lit,
    TemporalAction,
    TemporalFact,
    Theory,
    atom_of,
    complement,
    conclusions_of,
    premises_of,
)

_Schema = DefeasibleRule | TemporalAction
"""A statement that may have variables."""


class GroundTheory:
    """A theory's facts, with the ground instances of its rules and actions."""

    def __init__(self, theory: Theory, expected: Iterable[Lit] = ()) -> None:
        """`expected` are literals that others may bring about."""
        facts = [each for each in theory if isinstance(each, TemporalFact)]
        self.always = {each.literal for each in facts if each.time is None}
        self.facts = {(each.literal, each.time) for each in facts if each.time is not None}
        self.persistent: set[Lit] = set()
        self.rules: dict[Lit, list[DefeasibleRule]] = defaultdict(list)
        """The rules by their conclusion, leaving out persistence."""
        self.actions: dict[tuple[Lit, str], TemporalAction] = {}
        """The actions by their call and performer."""
        schemas = [each for each in theory if not isinstance(each, TemporalFact)]
        for each in _instances(schemas, [*(fact.literal for fact in facts), *expected]):
            if isinstance(each, TemporalAction):
                self.actions.setdefault((each.call, each.by), each)
            elif each.persists:
                self.persistent.add(each.head)
            else:
                self.rules[each.head].append(each)
        self.rules = dict(self.rules)

    def is_argued(self, literal: Lit) -> bool:
        """Whether a rule other than persistence concludes the literal or its complement."""
        return literal in self.rules or complement(literal) in self.rules

    def bearing_on(self, literals: Iterable[Lit]) -> list[Lit]:
        """The atoms on which the warrant of these depends."""
        atoms = list(dict.fromkeys(map(atom_of, literals)))
        seen = set(atoms)
        for atom in atoms:
            rules = (*self.rules.get(atom, ()), *self.rules.get(complement(atom), ()))
            for premise in (atom_of(literal) for rule in rules for literal, _ in rule.body):
                if premise not in seen:
                    seen.add(premise)
                    atoms.append(premise)
        return atoms

    @cached_property
    def components(self) -> list[list[Lit]]:
        """The strongly connected components of the concluded literals, premises first.

        Only premises with no delay count as edges, as a delayed one cannot make an argument
        circular.
        """
        heads = list(self.rules)
        number = {head: n for n, head in enumerate(heads)}
        edges = [
            (number[head], number[premise])
            for head, rules in self.rules.items()
            for rule in rules
            for premise, delay in rule.body
            if not delay and premise in number
        ]
        groups = Graph.of_pairs(len(heads), edges).component_members()
        return [[heads[n] for n in group] for group in groups]


def _instance(schema: _Schema, binding: Binding) -> _Schema | None:
    if any(binding.get(a, a) == binding.get(b, b) for a, b in schema.differences):
        return None
    if isinstance(schema, DefeasibleRule):
        body = dict.fromkeys((filled(literal, binding), delay) for literal, delay in schema.body)
        return DefeasibleRule(filled(schema.head, binding), tuple(body), (), schema.time)
    needs = tuple(filled(each, binding) for each in schema.needs)
    gives = tuple(filled(each, binding) for each in schema.gives)
    call, by = filled(schema.call, binding), binding.get(schema.by, schema.by)
    return replace(schema, call=call, by=by, needs=needs, gives=gives, differences=())


def _instances(schemas: list[_Schema], seeds: list[Lit]) -> Iterator[_Schema]:
    """Forward chaining: each new literal is tried in each premise that it fits."""
    triggers: dict[object, list[tuple[_Schema, Lit]]] = defaultdict(list)
    for schema in schemas:
        for premise in premises_of(schema):
            # A premise with variables is filed under its predicate, and a ground one under itself.
            triggers[premise[0] if "?" in "".join(premise) else premise].append((schema, premise))
    queue, index, made = list(dict.fromkeys(seeds)), Index(), set[object]([None])
    seen = set(queue)

    def matches() -> Iterator[tuple[_Schema, Binding]]:
        yield from ((schema, {}) for schema in schemas if not premises_of(schema))
        for literal in queue:
            index.add(literal)
            for schema, premise in (*triggers.get(literal, ()), *triggers.get(literal[0], ())):
                if len(premise) == len(literal) and (known := match(premise, literal)) is not None:
                    yield from (
                        (schema, each) for each in index.bindings(premises_of(schema), known)
                    )

    for schema, binding in matches():
        if (instance := _instance(schema, binding)) and instance not in made:
            if len(made) > limits.QUANTIFIED_INSTANCES:
                most = limits.QUANTIFIED_INSTANCES
                raise InputError(f"the rules and actions have over {most:,} instances")
            made.add(instance)
            yield instance
            fresh = dict.fromkeys(conclusions_of(instance))
            queue += (each for each in fresh if each not in seen)
            seen.update(fresh)
