"""From parse trees to formulas, checking each name against what has been declared."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cache, cached_property, partial
from itertools import chain
from typing import Any

from lark import Token, Tree

from pdgp.planning.pddl.formulas import (
    DURATION,
    TOTAL_TIME,
    Comparison,
    Connective,
    Duration,
    Expression,
    Fluent,
    Formula,
    Literal,
    Modality,
    Number,
    Operation,
    Preference,
    Quantified,
    Same,
    Temporal,
    Variable,
    show_types,
    steps_like,
    violations_of,
)
from pdgp.planning.pddl.syntax import unsupported
from pdgp.planning.pddl.tasks import Typing, ancestors
from pdgp.support.atoms import Atom, show_atom
from pdgp.support.errors import InputError, Place, unknown
from pdgp.support.files import Source
from pdgp.support.numbers import Time, quantity_of, time_of
from pdgp.support.parsing import Node
from pdgp.support.wording import counted

Scope = Mapping[str, str]
"""The variables in force. One that shadows another is renamed apart from it."""
Signatures = Mapping[str, tuple[Variable, ...]]

_WORDS = {
    "conjunction": "and",
    "disjunction": "or",
    "negation": "not",
    "implication": "imply",
    "universal": "forall",
    "existential": "exists",
}
_ARITIES = {
    # How many times, and how many conditions, each operator takes.
    **dict.fromkeys(Modality, (0, 1)),
    **dict.fromkeys((Modality.WITHIN, Modality.HOLD_AFTER), (1, 1)),
    **dict.fromkeys((Modality.SOMETIME_AFTER, Modality.SOMETIME_BEFORE), (0, 2)),
    Modality.ALWAYS_WITHIN: (1, 2),
    Modality.HOLD_DURING: (2, 1),
}


@dataclass
class Vocabulary:
    """The declared names that a text may use, and the reader of formulas in their terms.

    When `actions` is given, the text may also refer to the plan as a whole, with `uses`, `count`,
    `total-time` and `is-violated`.
    """

    source: Source
    types: Typing
    objects: Typing
    predicates: Signatures
    functions: Signatures
    derived: Collection[str] = ()
    actions: Signatures | None = None
    preferences: Collection[str] = ()
    temporal: bool = False
    """Whether the text may use the operators of trajectory constraints."""
    undeclared: dict[str, Token] = field(default_factory=dict)
    """Objects and predicates whose type was never declared. That is an error once it matters."""
    _variable_types: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def place(self, node: Node | Token) -> Place:
        tokens = [node] if isinstance(node, Token) else node.scan_values(lambda _: True)
        offset = next((token.start_pos for token in tokens), None)
        return Place(self.source.name) if offset is None else self.source.place(offset)

    def error(self, node: Node | Token, cause: str, hint: str = "") -> InputError:
        return InputError(cause, hint, self.place(node))

    def declared(self, noun: str, token: Token, known: Collection[str]) -> str:
        """The token's text, if it is among the `known` names. Otherwise raise an error."""
        if token.value not in known:
            raise unknown(noun, token.value, known, self.place(token))
        return str(token.value)

    def time(self, token: Token) -> Time:
        try:
            return time_of(token.value)
        except InputError as error:
            raise error.at(self.place(token)) from None

    def typed(self, node: Node) -> list[tuple[Token, tuple[Token, ...]]]:
        """Pair each name in a typed list, such as `a b - t c`, with its types, if it has any."""
        typed: list[tuple[Token, tuple[Token, ...]]] = []
        waiting: list[Token] = []
        for child in node.children:
            if isinstance(child, Token):
                waiting.append(child)
                continue
            types: Any = tuple(child.children)
            typed += [(name, types) for name in waiting]
            waiting = []
        return typed + [(name, ()) for name in waiting]

    def type_names(self, types: Iterable[Token], owner: str = "") -> tuple[str, ...]:
        """The names of these types, which must be declared, or `object` if there are none.

        For the object or predicate `owner`, an undeclared type is only noted in `undeclared`,
        unless it looks like a misspelling of a declared one.
        """
        names = []
        for token in types:
            if (
                owner
                and token not in self.types
                and not get_close_matches(token, self.types, 1, 0.8)
            ):
                self.undeclared[owner] = token
            else:
                names.append(self.declared("type", token, self.types))
        return tuple(names) or ("object",)

    def variables(self, node: Node, scope: Scope) -> tuple[tuple[Variable, ...], Scope]:
        """The variables that `node` declares, and the scope inside it."""
        fresh: dict[str, Variable] = {}
        for token, types in self.typed(node):
            if (name := token.value) in fresh:
                raise self.error(token, f"the parameter {name} is repeated", "rename one of them")
            unique = name
            while unique in scope.values() or any(unique == new for new, _ in fresh.values()):
                unique += "_"
            fresh[name] = (unique, self.type_names(types))
            self._variable_types[unique] = fresh[name][1]
        return tuple(fresh.values()), {**scope, **{name: new for name, (new, _) in fresh.items()}}

    def term(self, token: Token, scope: Scope) -> str:
        if token.type == "VARIABLE":
            return scope[self.declared("variable", token, scope)]
        return self.declared("object", token, self.objects)

    def atom(self, node: Node | Token, noun: str, known: Signatures, scope: Scope) -> Atom:
        """Read an atom, checking its arity and types. Only an action may leave out arguments."""
        tokens: list[Any] = [node] if isinstance(node, Token) else node.children
        name, *terms = tokens
        arity = len(known[self.declared(noun, name, known)])
        if len(terms) > arity or (len(terms) < arity and noun != "action"):
            raise self.error(
                name, f"the {noun} {name} takes {counted(arity, 'argument')}, not {len(terms)}"
            )
        atom = (name.value, *[self.term(term, scope) for term in terms])
        if atom[0] in self.undeclared:
            self.declared("type", self.undeclared[name], self.types)
        for token, term, (_, wanted) in zip(terms, atom[1:], known[atom[0]], strict=False):
            if wanted != ("object",) and not self._may_fit(term, wanted):
                raise self._type_mismatch(token, atom, wanted)
        return atom

    def _may_fit(self, term: str, wanted: tuple[str, ...]) -> bool:
        """Whether an object has a wanted type, or a variable could stand for one that has."""
        if term[0] != "?":
            return (given := self.objects[term]) == wanted or self._is_a(given, wanted)
        given = self._variable_types.get(term, wanted)
        kinds = ((kind,) for kind in chain(given, wanted, self.types))
        return given == wanted or any(self._is_a(k, given) and self._is_a(k, wanted) for k in kinds)

    def _is_a(self, types: tuple[str, ...], wanted: tuple[str, ...]) -> bool:
        return not self._ancestors(types).isdisjoint(wanted)

    @cached_property
    def _ancestors(self) -> Callable[[tuple[str, ...]], frozenset[str]]:
        return cache(partial(ancestors, parents=self.types))

    def _type_mismatch(self, token: Token, atom: Atom, wanted: tuple[str, ...]) -> InputError:
        if token in self.undeclared:
            self.declared("type", self.undeclared[token], self.types)
        given = self.objects.get(token) or self._variable_types.get(token, ("object",))
        cause = f"in {show_atom(atom)}, {token} is of type {show_types(given)}"
        return self.error(token, cause, f"{atom[0]} takes one of type {show_types(wanted)} there")

    def literal(self, node: Node, scope: Scope) -> Literal:
        positive = node.data == "atom"
        atom = node if positive else node.children[0]
        return Literal(self.atom(atom, "predicate", self.predicates, scope), positive)

    def basic_literal(self, node: Node, scope: Scope) -> Literal:
        """Read a literal of `:init` or of an effect, where a derived predicate is an error."""
        literal = self.literal(node, scope)
        if (name := literal.atom[0]) in self.derived:
            hint = "its rules decide whether it holds, so change a fact that they read"
            raise self.error(node, f"{name} is a derived predicate", hint)
        return literal

    def requirements(self, node: Any, scope: Scope, *, temporal: bool = False) -> Iterator[Formula]:
        """The conjuncts of a goal, a precondition or constraints. Any may be a preference."""
        parts, words = node.children, replace(self, temporal=True) if temporal else self
        if node.data == "conjunction":
            for part in parts:
                yield from words.requirements(part, scope)
        elif node.data == "universal" and any(node.find_data("wrapped")):
            variables, inner = self.variables(parts[0], scope)
            yield from (
                Quantified("forall", variables, f) for f in words.requirements(parts[1], inner)
            )
        elif is_preference(node):
            if len(parts) > 3 or not all(isinstance(each, Token) for each in parts[:-1]):
                raise self.error(
                    node, "cannot read this preference", "write (preference NAME CONDITION)"
                )
            yield Preference("".join(parts[1:-1]), words.formula(parts[-1], scope))
        else:
            yield words.formula(node, scope)

    def formula(self, node: Node, scope: Scope) -> Formula:
        parts: list[Any] = node.children
        match node.data:
            case "atom" if parts[0] == "uses" and len(parts) == 2 and self._is_step(parts[1]):
                return Comparison(">", self._count(parts[1], scope), Number(0))
            case "atom":
                return self.literal(node, scope)
            case "comparison" if parts[0] == "=" and any(map(self._is_term, parts[1:])):
                if not all(isinstance(part, Token) for part in parts):
                    raise self.error(node, "an object cannot equal a number")
                return Same(self.term(parts[1], scope), self.term(parts[2], scope))
            case "comparison":
                return Comparison(parts[0].value, *(self.expression(p, scope) for p in parts[1:]))
            case "universal" | "existential":
                variables, inner = self.variables(parts[0], scope)
                return Quantified(_WORDS[node.data], variables, self.formula(parts[1], inner))
            case "wrapped":
                return self._trajectory_formula(parts, scope)
        built = tuple(self.formula(part, scope) for part in parts)
        if node.data == "negation" and isinstance(built[0], Literal):
            return Literal(built[0].atom, not built[0].positive)
        return Connective(_WORDS[node.data], built)

    def expression(self, node: Node | Token, scope: Scope) -> Expression:
        parts: list[Any] = node.children if isinstance(node, Tree) else [node]
        kind = node.data if isinstance(node, Tree) else node.type
        if kind == "NUMBER":
            return Number(quantity_of(self.time(parts[0])))
        if kind == "VARIABLE":
            if parts[0] != DURATION or DURATION not in scope:
                raise self.error(node, f"{node} is not a number here")
            return Duration()
        if kind == "operation":
            symbol, count = parts[0].value, len(parts) - 1
            if (count == 1 and symbol != "-") or (count > 2 and symbol in "-/"):
                raise self.error(node, f"{symbol} takes two operands")
            return Operation(symbol, tuple(self.expression(part, scope) for part in parts[1:]))
        if parts[0] == "count" and len(parts) == 2 and self._is_step(parts[1]):
            return self._count(parts[1], scope)
        if parts[0] == "is-violated" and len(parts) == 2 and isinstance(parts[1], Token):
            if self.actions is None:
                raise self.error(node, "is-violated belongs in :metric")
            return violations_of(self.declared("preference", parts[1], self.preferences))
        if kind == "count":
            raise self.error(node, f"the arguments of {parts[0]} must be objects or variables")
        if self.actions is not None and tuple(parts) == TOTAL_TIME:
            return Fluent(TOTAL_TIME)
        return Fluent(self.atom(node, "function", self.functions, scope))

    def _is_term(self, node: Node | Token) -> bool:
        if isinstance(node, Tree) or node.type == "NUMBER":
            return False
        return node != DURATION and node != TOTAL_TIME[0] and node.value not in self.functions

    def _is_step(self, node: Node | Token) -> bool:
        """Whether `uses` or `count` before this speaks of steps, not of the domain's own names."""
        return self.actions is not None and (isinstance(node, Tree) or node not in self.objects)

    def _count(self, step: Node | Token, scope: Scope) -> Fluent:
        return steps_like(self.atom(step, "action", self.actions or {}, scope))

    def _trajectory_formula(self, parts: list[Any], scope: Scope) -> Formula:
        """Read a trajectory constraint or `uses`: a word that has formulas among its arguments."""
        word, *terms = (each for each in parts if isinstance(each, Token))
        bodies = parts[len(terms) + 1 :]
        if word == "preference":
            hint = "it goes in a goal, a precondition or :constraints, under and or forall alone"
            raise self.error(word, "a preference cannot stand here", hint)
        if word == "uses" and self.actions is not None:
            if terms or [each.data for each in bodies] != ["atom"]:
                raise self.error(word, "uses takes a step", "as in (uses (drive truck1))")
            return Comparison(">", self._count(bodies[0], scope), Number(0))
        if (word, *terms) == ("at", "end"):
            word, terms = word.update(value=Modality.AT_END.value), []
        if not self.temporal:
            if word in list(Modality):
                hint = "it goes in :constraints, a norm or a value's rule, and not within another"
                raise self.error(word, f"{word} cannot be nested here", hint)
            cause = f"the arguments of {word} must be objects or variables"
            if word == "when":
                raise self.error(word, "when belongs in an effect", "in a condition, write imply")
            raise unsupported(self.source) or self.error(word, cause)
        modality = Modality(self.declared("operator", word, [*map(str, Modality), "uses"]))
        times, conditions = _ARITIES[modality]
        if [each.type for each in terms] != ["NUMBER"] * times or len(bodies) != conditions:
            usage = " ".join([modality, *["TIME"] * times, *["CONDITION"] * conditions])
            raise self.error(word, f"this is not what {word} takes", f"write ({usage})")
        one_state = replace(self, temporal=False)
        conditions_read = tuple(one_state.formula(body, scope) for body in bodies)
        return Temporal(modality, conditions_read, tuple(map(self.time, terms)))


def is_preference(node: Node) -> bool:
    return node.data == "wrapped" and node.children[0] == "preference"
