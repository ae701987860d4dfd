"""From parse trees to formulas, checking each name against what has been declared."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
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
    Number,
    Operation,
    Quantified,
    Same,
    Temporal,
    Variable,
    steps_like,
)
from pdgp.planning.pddl.syntax import unsupported
from pdgp.support.atoms import Atom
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


@dataclass
class Vocabulary:
    """The names that a text may use. With `actions`, it may also speak of a whole run."""

    source: Source
    types: Collection[str]
    objects: Collection[str]
    predicates: Signatures
    functions: Signatures
    actions: Signatures | None = None

    def place(self, node: Node | Token) -> Place:
        tokens = [node] if isinstance(node, Token) else node.scan_values(lambda _: True)
        offset = next((token.start_pos for token in tokens), None)
        return Place(self.source.name) if offset is None else self.source.place(offset)

    def error(self, node: Node | Token, cause: str, hint: str = "") -> InputError:
        return InputError(cause, hint, self.place(node))

    def declared(self, noun: str, token: Token, known: Collection[str]) -> str:
        if token.value not in known:
            raise unknown(noun, token.value, known, self.place(token))
        return str(token.value)

    def time(self, token: Token) -> Time:
        try:
            return time_of(token.value)
        except InputError as error:
            raise error.at(self.place(token)) from None

    def typed(self, node: Node, *, new_types: bool = False) -> list[tuple[Token, tuple[str, ...]]]:
        """A typed list, such as `a b - t c`."""
        typed: list[tuple[Token, tuple[str, ...]]] = []
        waiting: list[Token] = []
        for child in node.children:
            if isinstance(child, Token):
                waiting.append(child)
                continue
            names: list[Any] = child.children
            types = tuple(
                n.value if new_types else self.declared("type", n, self.types) for n in names
            )
            typed += [(name, types) for name in waiting]
            waiting = []
        return typed + [(name, ("object",)) for name in waiting]

    def variables(self, node: Node, scope: Scope) -> tuple[tuple[Variable, ...], Scope]:
        """The variables that `node` declares, and the scope inside it."""
        fresh: dict[str, Variable] = {}
        for token, types in self.typed(node):
            if (name := token.value) in fresh:
                raise self.error(token, f"the parameter {name} is repeated", "rename one of them")
            unique = name
            while unique in scope.values():
                unique += "_"
            fresh[name] = (unique, types)
        return tuple(fresh.values()), {**scope, **{name: new for name, (new, _) in fresh.items()}}

    def term(self, token: Token, scope: Scope) -> str:
        if token.type == "VARIABLE":
            return scope[self.declared("variable", token, scope)]
        return self.declared("object", token, self.objects)

    def atom(self, node: Node | Token, noun: str, known: Signatures, scope: Scope) -> Atom:
        tokens: list[Any] = [node] if isinstance(node, Token) else node.children
        name, *terms = tokens
        arity = len(known[self.declared(noun, name, known)])
        if len(terms) > arity or (len(terms) < arity and noun != "action"):
            raise self.error(
                name, f"the {noun} {name} takes {counted(arity, 'argument')}, not {len(terms)}"
            )
        return (name.value, *[self.term(term, scope) for term in terms])

    def literal(self, node: Node, scope: Scope) -> Literal:
        positive = node.data == "atom"
        atom = self.atom(
            node if positive else node.children[0], "predicate", self.predicates, scope
        )
        return Literal(atom, positive)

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
                return self._about_run(parts[0], parts[1], scope)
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

    def _about_run(self, word: Token, body: Node, scope: Scope) -> Formula:
        if self.actions is None:
            cause = f"the arguments of {word} must be objects or variables"
            raise unsupported(self.source) or self.error(word, cause)
        if self.declared("operator", word, ("sometime", "always", "uses")) == "uses":
            if body.data != "atom":
                raise self.error(word, "uses takes a step", "as in (uses (drive truck1))")
            return Comparison(">", self._count(body, scope), Number(0))
        if any(body.find_data("wrapped")):
            raise self.error(word, f"{word} takes a condition on one state", "do not nest it")
        return Temporal(word.value, self.formula(body, scope))
