"""Reading PDDL domains."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from pdgp.planning.pddl.actions import Action, Change, Effect, Guard, Moment, NumericEffect
from pdgp.planning.pddl.derived import Axiom, Axioms, strata
from pdgp.planning.pddl.formulas import (
    DURATION,
    TOTAL_COST,
    Comparison,
    Connective,
    Duration,
    Formula,
    Preference,
    Quantified,
    Temporal,
    Variable,
    subformulas,
)
from pdgp.planning.pddl.syntax import parse_pddl
from pdgp.planning.pddl.tasks import Domain
from pdgp.planning.pddl.vocabulary import Scope, Vocabulary
from pdgp.support.file_kinds import Kind, expecting
from pdgp.support.files import Location, Source, read_source
from pdgp.support.parsing import Node
from pdgp.support.wording import counted

_MOMENTS = {"at_start": Moment.START, "over_all": Moment.OVER_ALL, "at_end": Moment.END}
_EMPTY = Domain("", {"object": ()}, {}, {}, {}, {})


def read_domain(location: Location, base: Domain = _EMPTY) -> Domain:
    """Read a domain. It adds to `base`, and its actions replace those of the same name."""
    with expecting(Kind.PDDL, location):
        return parse_domain(read_source(location, strict=False), base)


def parse_domain(source: Source | str, base: Domain = _EMPTY) -> Domain:
    """Parse the text of a PDDL domain. See `read_domain`."""
    source = Source.of(source)
    tree: Any = parse_pddl(source, "domain")
    types, constants = dict(base.types), dict(base.constants)
    predicates, functions = dict(base.predicates), dict(base.functions)
    derived = {*base.axioms, *(head.children[0].value for head, _ in sections(tree, "derived"))}
    words = Vocabulary(source, types, constants, predicates, functions, derived)
    for (names,) in sections(tree, "types"):
        for token, listed in words.typed(names):
            parents = [each.value for each in listed if each != token]
            types[token.value] = tuple(dict.fromkeys([*types.get(token.value, ()), *parents]))
            types.update({parent: () for parent in parents if parent not in types})
    for (names,) in sections(tree, "constants"):
        declare_objects(words, names, constants)
    for kind, table in (("predicates", predicates), ("functions", functions)):
        for signature in (each for section in sections(tree, kind) for each in section):
            _declare(words, signature, table)
    if TOTAL_COST[0] in source.text.lower() and TOTAL_COST[0] not in predicates:
        functions.setdefault(TOTAL_COST[0], ())  # People take it for built in.
    axioms = {**base.axioms, **_axioms(words, tree, predicates)}
    with source.blamed(";"):
        strata(axioms)  # Refuses rules that cannot be stratified.
    actions: dict[str, Action] = {}
    for node in tree.children[1:]:
        if node.data in ("action", "durative_action"):
            action = _action(words, node)
            if actions.setdefault(action.name, action) != action:
                cause = f"the action {action.name} is defined twice"
                raise words.error(node.children[0], cause, "rename one")
    flags = [flag.value for listed in sections(tree, "requirements") for flag in listed]
    return Domain(
        tree.children[0].value,
        types,
        constants,
        predicates,
        functions,
        {**base.actions, **actions},
        tuple(dict.fromkeys([*base.requirements, *flags])),
        axioms,
        tuple(dict.fromkeys([*base.constraints, *constraints_in(words, tree)])),
    )


def _declare(words: Vocabulary, signature: Any, table: dict[str, tuple[Variable, ...]]) -> None:
    """Add a predicate or function to its table. A declaration may be repeated if it is the same."""
    name, variables = signature.children
    parameters = tuple((v.value, words.type_names(of, name)) for v, of in words.typed(variables))
    earlier = table.setdefault(name.value, parameters)
    is_both = name in words.predicates and name in words.functions
    if is_both or [types for _, types in earlier] != [types for _, types in parameters]:
        raise words.error(name, f"{name} is declared twice", "keep one declaration")


def _axioms(words: Vocabulary, tree: Any, predicates: dict[str, tuple[Variable, ...]]) -> Axioms:
    heads = [(head.children[0], head.children[1]) for head, _ in sections(tree, "derived")]
    for name, variables in heads:  # A rule may stand in for its predicate's declaration.
        parameters = words.variables(variables, {})[0]
        if len(arity := predicates.setdefault(name.value, parameters)) != len(parameters):
            raise words.error(name, f"the predicate {name} takes {counted(len(arity), 'argument')}")
    axioms: dict[str, tuple[Axiom, ...]] = {}
    for (name, variables), (_, body) in zip(heads, sections(tree, "derived"), strict=True):
        parameters, scope = words.variables(variables, {})
        axiom = Axiom(name.value, parameters, words.formula(body, scope))
        axioms[name.value] = (*axioms.get(name.value, ()), axiom)
    return axioms


def constraints_in(words: Vocabulary, tree: Any) -> Iterator[Formula]:
    """The conjuncts of a domain's or a problem's `:constraints`."""
    for node in (each for section in sections(tree, "constraints") for each in section):
        for rule in words.requirements(node, {}, temporal=True):
            if not any(isinstance(part, Temporal) for part in subformulas(rule)):
                hint = f"write (always {rule}), or use at end, sometime or the like"
                raise words.error(node, f"the constraint {rule} does not say when it holds", hint)
            yield rule


def sections(tree: Any, kind: str) -> Iterator[list[Any]]:
    """The contents of each part of a definition that is of this kind."""
    return (node.children for node in tree.children[1:] if node.data == kind)


def declare_objects(words: Vocabulary, names: Node, objects: dict[str, tuple[str, ...]]) -> None:
    """Add a typed list to `objects`. An object that is declared again keeps all its types."""
    for token, types in words.typed(names):
        given = words.type_names(types, token.value)
        objects[token.value] = tuple(dict.fromkeys((*objects.get(token.value, ()), *given)))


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
    local: tuple[Variable, ...] = ()
    if "local" in parts:
        local, scope = words.variables(parts["local"], scope)
    body = _ActionBodyReader(words)
    given = [parts[key] for key in ("precondition", "conditions") if key in parts]
    conditions = [pair for part in given for pair in body.conditions(part, scope)]
    given = [parts[key] for key in ("effects", "timed_effects") if key in parts]
    effects = [pair for part in given for pair in body.effects(part, scope, None, (), ())]
    return Action(
        name.value,
        parameters + local,
        durative,
        tuple(body.bounds(parts["duration"], scope, Moment.START)) if durative else (),
        tuple(tuple(each for at, each in conditions if at == moment) for moment in Moment),
        tuple(tuple(each for at, each in effects if at == moment) for moment in Moment),
        len(local),
    )


class _ActionBodyReader:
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
        elif node.data == "preference":
            timed = list(self.conditions(parts[-1], scope))
            if len(moments := {moment for moment, _ in timed}) != 1:
                raise self.words.error(
                    node, "a preference must be at one moment", "write one for each"
                )
            body = timed[0][1] if len(timed) == 1 else Connective("and", tuple(f for _, f in timed))
            yield moments.pop(), Preference("".join(parts[:-1]), body)
        else:
            for condition in self.words.requirements(node, scope):
                yield at or Moment.START, condition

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
            return self.words.basic_literal(node, scope)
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
