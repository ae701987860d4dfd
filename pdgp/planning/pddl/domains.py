"""Reading PDDL domains."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from pdgp.planning.pddl.actions import Action, Change, Effect, Guard, Moment, NumericEffect
from pdgp.planning.pddl.formulas import (
    DURATION,
    Comparison,
    Duration,
    Formula,
    Quantified,
    Variable,
)
from pdgp.planning.pddl.syntax import parse_pddl
from pdgp.planning.pddl.tasks import Domain
from pdgp.planning.pddl.vocabulary import Scope, Vocabulary
from pdgp.support.file_kinds import Kind, expecting
from pdgp.support.files import Location, Source, read_source
from pdgp.support.parsing import Node

_MOMENTS = {"at_start": Moment.START, "over_all": Moment.OVER_ALL, "at_end": Moment.END}
_EMPTY = Domain("", {"object": ()}, {}, {}, {}, {})


def read_domain(location: Location, base: Domain = _EMPTY) -> Domain:
    """Read a domain. It adds to `base`, and its actions replace those of the same name."""
    with expecting(Kind.PDDL, location):
        return parse_domain(read_source(location), base)


def parse_domain(source: Source | str, base: Domain = _EMPTY) -> Domain:
    """A PDDL domain from text. See `read_domain`."""
    source = Source.of(source)
    tree: Any = parse_pddl(source, "domain")
    types, constants = dict(base.types), dict(base.constants)
    predicates, functions = dict(base.predicates), dict(base.functions)
    words = Vocabulary(source, types, constants, predicates, functions)
    for (names,) in sections(tree, "types"):
        for token, parents in words.typed(names, new_types=True):
            types[token.value] = (*types.get(token.value, ()), *parents)
            types.update({parent: () for parent in parents if parent not in types})
    for (names,) in sections(tree, "constants"):
        declare_objects(words, names, constants)
    for kind, table in (("predicates", predicates), ("functions", functions)):
        for signatures in sections(tree, kind):
            for name, variables in (signature.children for signature in signatures):
                if name in predicates or name in functions:
                    raise words.error(name, f"{name} is declared twice", "keep one declaration")
                table[name.value] = tuple((v.value, of) for v, of in words.typed(variables))
    actions: dict[str, Action] = {}
    for node in tree.children[1:]:
        if node.data in ("action", "durative_action"):
            if (name := node.children[0]) in actions:
                raise words.error(name, f"the action {name} is defined twice", "rename one")
            actions[name.value] = _action(words, node)
    flags = [flag.value for listed in sections(tree, "requirements") for flag in listed]
    needs, name = tuple(dict.fromkeys([*base.requirements, *flags])), tree.children[0].value
    return Domain(name, types, constants, predicates, functions, {**base.actions, **actions}, needs)


def sections(tree: Any, kind: str) -> Iterator[list[Any]]:
    """The contents of each part of a definition that is of this kind."""
    return (node.children for node in tree.children[1:] if node.data == kind)


def declare_objects(words: Vocabulary, names: Node, objects: dict[str, tuple[str, ...]]) -> None:
    for token, types in words.typed(names):
        objects[token.value] = tuple(dict.fromkeys((*objects.get(token.value, ()), *types)))


def _action(words: Vocabulary, node: Any) -> Action:
    name, durative = node.children[0], node.data == "durative_action"
    parts = {part.data: part.children[0] for part in node.children[1:]}
    if len(parts) < len(node.children) - 1:
        raise words.error(name, f"{name} gives one of its parts twice", "join the two with and")
    if durative and "duration" not in parts:
        raise words.error(name, f"{name} has no duration", "add :duration (= ?duration N)")
    scope: Scope = {DURATION: DURATION} if durative else {}
    parameters: tuple[Variable, ...] = ()
    if "parameters" in parts:
        parameters, scope = words.variables(parts["parameters"], scope)
    body = _Body(words)
    given = [parts[key] for key in ("precondition", "conditions") if key in parts]
    conditions = [pair for part in given for pair in body.conditions(part, scope)]
    given = [parts[key] for key in ("effects", "timed_effects") if key in parts]
    effects = [pair for part in given for pair in body.effects(part, scope, None, (), ())]
    return Action(
        name.value,
        parameters,
        durative,
        tuple(body.bounds(parts["duration"], scope, Moment.START)) if durative else (),
        tuple(tuple(each for at, each in conditions if at == moment) for moment in Moment),
        tuple(tuple(each for at, each in effects if at == moment) for moment in Moment),
    )


class _Body:
    """Flattens the parts of an action into lists, each entry with its moment."""

    def __init__(self, words: Vocabulary) -> None:
        self.words = words

    def conditions(self, node: Any, scope: Scope, at: Moment | None = None) -> Iterator[Guard]:
        parts = node.children
        if node.data == "conjunction":
            for part in parts:
                yield from self.conditions(part, scope, at)
        elif node.data == "timed":
            yield from self.conditions(parts[1], scope, _MOMENTS[parts[0].data])
        elif node.data == "universal":
            variables, inner = self.words.variables(parts[0], scope)
            for moment, body in self.conditions(parts[1], inner, at):
                yield moment, Quantified("forall", variables, body)
        else:
            yield at or Moment.START, self.words.formula(node, scope)

    def effects(
        self,
        node: Any,
        scope: Scope,
        at: Moment | None,
        guards: tuple[Guard, ...],
        variables: tuple[Variable, ...],
    ) -> Iterator[tuple[Moment, Effect]]:
        parts = node.children
        if node.data == "conjunction":
            for part in parts:
                yield from self.effects(part, scope, at, guards, variables)
        elif node.data == "timed":
            yield from self.effects(parts[1], scope, _MOMENTS[parts[0].data], guards, variables)
        elif node.data == "universal":
            more, inner = self.words.variables(parts[0], scope)
            yield from self.effects(parts[1], inner, at, guards, variables + more)
        elif node.data == "conditional":
            guards += tuple(self.conditions(parts[0], scope, at))
            yield from self.effects(parts[1], scope, at, guards, variables)
        else:
            at = at or Moment.START
            if at == Moment.OVER_ALL:
                raise self.words.error(
                    node, "an effect cannot be over all", "use at start or at end"
                )
            if any(moment > at for moment, _ in guards):
                raise self.words.error(node, "this start effect depends on a later condition")
            yield at, Effect(self._change(node, scope), guards, variables)

    def _change(self, node: Any, scope: Scope) -> Change:
        if node.data != "update":
            return self.words.literal(node, scope)
        word, fluent, amount = node.children
        atom = self.words.atom(fluent, "function", self.words.functions, scope)
        return NumericEffect(word.children[0].value, atom, self.words.expression(amount, scope))

    def bounds(self, node: Any, scope: Scope, at: Moment) -> Iterator[tuple[Moment, Comparison]]:
        if node.data == "conjunction":
            for part in node.children:
                yield from self.bounds(part, scope, at)
            return
        if node.data == "timed" and node.children[0].data != "over_all":
            yield from self.bounds(node.children[1], scope, _MOMENTS[node.children[0].data])
            return
        bound: Formula | None = None if node.data == "timed" else self.words.formula(node, scope)
        if isinstance(bound, Comparison) and isinstance(bound.right, Duration):
            bound = bound.mirrored()
        if not (isinstance(bound, Comparison) and isinstance(bound.left, Duration)):
            hint = "write (= ?duration X), (<= ?duration X) or (>= ?duration X)"
            raise self.words.error(node, "this does not bound the duration", hint)
        yield at, bound
