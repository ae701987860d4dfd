"""Where two agents' beliefs differ, what evidence covers, and granting another's belief."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from msgspec import structs

from pdgp.planning.pddl.actions import Action, Moment, renamed
from pdgp.planning.pddl.derived import Axioms
from pdgp.planning.pddl.formulas import show_types, show_variables
from pdgp.planning.pddl.problems import Fact, with_facts
from pdgp.planning.pddl.tasks import Domain, Task, TimedLiteral
from pdgp.scenario.definitions import comparable, differing_parts, extra_conditions, extra_effects
from pdgp.support.atoms import Atom, match, show_atom

ACTION_PARTS = ("definition", "duration", "conditions", "effects")


class Topic(NamedTuple):
    """One thing that agents can disagree about, and have evidence for.

    `kind` is `fact`, with an atom as `subject`; or `object` or one of `ACTION_PARTS`, with a name.
    A `plan`, with its name, stands for its declared effects. What is said in a dialogue in no
    known form is a `statement`, with its text.
    """

    kind: str
    subject: Atom

    def __str__(self) -> str:
        if self.kind in ("fact", "statement"):
            return show_atom(self.subject) if self.kind == "fact" else self.subject[0]
        if self.kind == "plan":
            return f"effects of {self.subject[0]}"
        return f"{self.kind} {'' if self.kind == 'object' else 'of '}{self.subject[0]}"


@dataclass(frozen=True)
class Backing:
    """The beliefs for which an agent has evidence."""

    topics: frozenset[Topic] = frozenset()
    patterns: tuple[Fact, ...] = ()
    """Facts with variables: every instance that the agent believes is backed."""
    everything: bool = False

    @cached_property
    def _objects(self) -> set[str]:
        return {thing for kind, subject in self.topics if kind == "fact" for thing in subject[1:]}

    def covers(self, topic: Topic, beliefs: Task | None) -> bool:
        """Whether there is evidence for what `beliefs` say on a topic.

        Evidence for a fact is also evidence that the objects in it exist.
        """
        if self.everything or topic in self.topics:
            return True
        if topic.kind == "object":
            return topic.subject[0] in self._objects
        holds = beliefs is not None and topic.subject in beliefs.initial
        return topic.kind == "fact" and any(
            match(pattern.atom, topic.subject) is not None and (pattern.value is not None) == holds
            for pattern in self.patterns
        )


def timetable(task: Task) -> dict[Atom, list[TimedLiteral]]:
    """A task's timed initial literals, grouped by the atom that they change."""
    changes: dict[Atom, list[TimedLiteral]] = defaultdict(list)
    for change in task.timed:
        changes[change.literal.atom].append(change)
    return changes


def differences(one: Task, other: Task) -> frozenset[Topic]:
    """The topics on which two sets of beliefs disagree."""
    return frozenset(() if one is other else _differences(one, other))


def _differences(one: Task, other: Task) -> Iterator[Topic]:
    facts = {atom for atom, _ in one.initial.items() ^ other.initial.items()}
    facts.update(change.literal.atom for change in set(one.timed) ^ set(other.timed))
    yield from (Topic("fact", atom) for atom in facts)
    for name, types in one.objects.items():
        theirs = other.objects.get(name)
        if theirs is None or one.domain.ancestors(types) != other.domain.ancestors(theirs):
            yield Topic("object", (name,))
    for name, action in one.domain.actions.items():
        for part in differing_parts(action, other.domain.actions.get(name)):
            yield Topic(part, (name,))


def statement(task: Task, topic: Topic, against: Task | None = None) -> str:
    """What a task says on a topic, in words.

    For an action's conditions or effects, it lists only those that `against` lacks.
    """
    name = topic.subject[0]
    if topic.kind == "fact":
        return task.statement(topic.subject)
    if topic.kind == "object":
        types = task.objects.get(name)
        return f"no object {name}" if types is None else f"{name} - {show_types(types)}"
    if (action := task.domain.actions.get(name)) is None:
        return f"no action {name}"
    if topic.kind == "definition":
        return f"an action ({f'{name} {show_variables(action.parameters)}'.strip()})"
    if topic.kind == "duration":
        bounds = " and ".join(str(bound) for _, bound in action.duration)
        return f"{name} with {bounds or 'any duration'}"
    if against is None or (other := against.domain.actions.get(name)) is None:
        return f"the {topic}"
    extra = extra_conditions if topic.kind == "conditions" else extra_effects
    elements = [f"({at} {each})" for at in Moment for each, _ in extra(action, other, at)]
    return f"{name} with {' '.join(elements) or f'fewer {topic.kind}'}"


def grant(task: Task, source: Task, topics: Collection[Topic]) -> Task:
    """`task`, with what `source` believes on these topics in place of its own view."""
    atoms = {subject for kind, subject in topics if kind == "fact"}
    timed = [Fact(c.literal.atom, c.value, c.time) for c in source.timed if c.literal.atom in atoms]
    task = replace(task, timed=tuple(c for c in task.timed if c.literal.atom not in atoms))
    initial = [Fact(atom, source.initial.get(atom)) for atom in sorted(atoms)]
    task = with_facts(task, [*initial, *timed])

    named = {subject[0] for kind, subject in topics if kind == "object"}
    named.update(thing for atom in atoms for thing in atom[1:] if thing not in task.objects)
    actions = dict(task.domain.actions)
    for part, (name, *_) in sorted(topics):
        if part in ACTION_PARTS and name in source.domain.actions:
            actions[name] = _with_part(actions.get(name), source.domain.actions[name], part)
        elif part in ACTION_PARTS:
            actions.pop(name, None)
    mine, theirs = task.domain, source.domain
    domain = replace(
        mine,
        types={**theirs.types, **mine.types},
        predicates={**theirs.predicates, **mine.predicates},
        constants={**{n: t for n, t in theirs.constants.items() if n in named}, **mine.constants},
        requirements=tuple(dict.fromkeys([*mine.requirements, *theirs.requirements])),
        functions={**theirs.functions, **mine.functions},
        axioms=adopted_axioms(mine, theirs),
        actions=actions,
    )
    objects = {n: its for n, its in task.objects.items() if Topic("object", (n,)) not in topics}
    for name, types in source.objects.items():
        if name in named:
            # Where the two type hierarchies differ, the object lists every type that it had.
            ancestors = theirs.ancestors(types)
            same = domain.ancestors(types) == ancestors
            objects[name] = types if same else tuple(sorted(ancestors))
    return replace(task, domain=domain, objects=objects)


def _with_part(action: Action | None, source: Action, part: str) -> Action:
    """`action` with one part taken from `source`, or all of `source` if the two do not match."""
    if action is None or not comparable(action, source):
        return source
    action = renamed(action, (name for name, _ in source.parameters))
    field = "parameters" if part == "definition" else part
    return structs.replace(action, **{field: getattr(source, field)})


def fact_topics(atoms: Iterable[Atom]) -> set[Topic]:
    return {Topic("fact", atom) for atom in atoms}


def adopted_axioms(mine: Domain, theirs: Domain) -> Axioms:
    """An agent's own rules, with another's for the predicates that it has never heard of."""
    new = {name: rules for name, rules in theirs.axioms.items() if name not in mine.predicates}
    return {**new, **mine.axioms}
