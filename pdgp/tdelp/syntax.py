"""Reading t-DeLP files. `docs/negotiation.md` describes the language."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from itertools import chain
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from pdgp.abstract import Audience
from pdgp.support import limits
from pdgp.support.errors import InputError, Place, unknown
from pdgp.support.file_kinds import Kind, expecting
from pdgp.support.files import Location, Source, read_source
from pdgp.support.parsing import Node, new_parser, syntax_error
from pdgp.tdelp.concessions import CONCESSIONS
from pdgp.tdelp.language import (
    DefeasibleRule,
    Differences,
    Goal,
    Lit,
    Party,
    Program,
    TemporalAction,
    TemporalFact,
    Timed,
    complement,
    text,
)

_WORDING = {
    "NAME": "a name",
    "VARIABLE": "a variable",
    "NUMBER": "a number",
    "NOT": "'~'",
    "SIGN": "'+'",
    "_IF": "'-<'",
}


@cache
def _parser() -> Lark:
    return new_parser("tdelp", ["program", "query"])


def _tree(source: Source, start: str) -> Any:
    try:
        return _parser().parse(source.text, start)
    except UnexpectedInput as error:
        raise syntax_error(error, _parser(), source, _WORDING) from None


def as_program(given: Program | Location) -> Program:
    return given if isinstance(given, Program) else read_program(given)


def read_program(location: Location) -> Program:
    """Read facts and rules, with any actions, goals and agents."""
    with expecting(Kind.PROGRAM, location):
        if not (source := read_source(location)).text.strip():
            raise InputError("the file is empty", "expected facts and rules", Place(source.name, 1))
        return parse_program(source)


def parse_program(source: Source | str) -> Program:
    """A t-DeLP program from text.

    >>> print(*parse_program("p. ~q(X) @ T+2 -< r(X) @ T, p@T+1. persist p.").theory(), sep="\\n")
    p @ 0.
    ~q(X) @ T + 2 -< r(X) @ T, p @ T + 1.
    persist p.
    """
    source = Source.of(source)
    reader = _ProgramReader(source)
    for node in _tree(source, "program").children:
        with reader.at(node):
            getattr(reader, node.data)(*node.children)
    return reader.program()


def parse_query(query: str) -> Timed:
    """The literal and the time that a query asks about. With no time, it is about time 0."""
    source = Source.of_text(query, "<query>")
    (node,) = _tree(source, "query").children
    with _ProgramReader(source).at(node):
        return _ground(node)


def _term(token: Token) -> str:
    return f"?{token}" if token.type == "VARIABLE" else str(token)


def _literal(node: Any) -> Lit:
    tokens = node.children
    negated = tokens[0].type == "NOT"
    return (("~" if negated else "") + tokens[negated], *map(_term, tokens[negated + 1 :]))


def _number(token: Token, most: int = limits.TIME_POINTS) -> int:
    if len(token) > limits.NUMBER_DIGITS or int(token) > most:
        raise InputError(f"this number is over {most:,}")
    return int(token)


def _timed(node: Any) -> tuple[Lit, str | None, int]:
    """The literal, its time's variable (empty for a number, None for no time) and its offset."""
    literal, *time = node.children
    if not time:
        return _literal(literal), None, 0
    first, *offset = time[0].children
    if first.type == "NUMBER":
        return _literal(literal), "", _number(first)
    amount = _number(offset[1]) * (-1 if offset[0] == "-" else 1) if offset else 0
    return _literal(literal), str(first), amount


def _ground(node: Node) -> Timed:
    literal, variable, time = _timed(node)
    # The time goes in as a made-up literal, so that a variable there is refused too.
    _check_bound([literal, ("", f"?{variable}" if variable else "0")], ())
    return literal, time


def _check_bound(uses: Iterable[tuple[str, ...]], sources: Iterable[Lit]) -> None:
    """Refuse a variable that occurs in `uses` and in none of the `sources`."""
    free = {term for each in uses for term in each if term.startswith("?")} - set(chain(*sources))
    if free:
        hint = (
            "a variable must occur among the premises or needs; "
            "begin a constant with a small letter"
        )
        raise InputError(f"nothing gives the variable {min(free)[1:]} a value", hint)


def _split(nodes: Iterable[Any]) -> tuple[list[Any], Differences]:
    """Separate the literals of a body from its inequalities."""
    nodes = list(nodes)
    pairs = (node.children for node in nodes if node.data == "differ")
    return [n for n in nodes if n.data != "differ"], tuple((_term(a), _term(b)) for a, b in pairs)


class _ProgramReader:
    """Builds a `Program`. Each kind of statement in the grammar has a method of the same name."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._common, self._agents, self._agent = Party(), dict[str, Party](), ""
        self._facts: dict[tuple[str, Lit], set[int | None]] = {}
        self._relations: list[tuple[str, Token, Token]] = []
        self._threats: list[tuple[str, Lit, Token]] = []

    def at(self, node: Node | Token) -> Any:
        token = next(node.scan_values(bool)) if isinstance(node, Tree) else node
        return self._source.blamed_at(token.start_pos or 0)

    @property
    def _party(self) -> Party:
        return self._agents[self._agent] if self._agent else self._common

    def _own(self) -> Party:
        if not self._agent:
            raise InputError("only an agent can have this", "put it after a line such as: agent a.")
        return self._party

    def _add_fact(self, literal: Lit, time: int | None) -> None:
        for scope in ("", self._agent):
            times = self._facts.get((scope, complement(literal)), ())
            if times and (time is None or time in times or None in times):
                raise InputError(f"{text(literal, time)} contradicts an earlier fact", "keep one")
        self._facts.setdefault((self._agent, literal), set()).add(time)
        self._party.statements.append(TemporalFact(literal, time))

    def fact(self, timed: Node) -> None:
        self._add_fact(*_ground(timed))

    def always(self, *nodes: Node) -> None:
        for literal in map(_literal, nodes):
            _check_bound([literal], ())
            self._add_fact(literal, None)

    def persist(self, *nodes: Node) -> None:
        rules = (DefeasibleRule(each, ((each, 1),)) for each in map(_literal, nodes))
        self._party.statements += rules

    def rule(self, *nodes: Node) -> None:
        timed, differences = _split(nodes)
        (head, _, time), *body = parts = list(map(_timed, timed))
        clocks = {variable for _, variable, _ in parts if variable is not None}
        if len(clocks) > 1 or not body:
            raise InputError("a rule needs a premise, and one time variable or else only numbers")
        if late := [literal for literal, _, when in body if when > time]:
            raise InputError(f"the premise {text(late[0])} comes after the conclusion")
        if len(body) > limits.NESTING:
            raise InputError(f"a rule may have up to {limits.NESTING} premises")
        premises = tuple(dict.fromkeys((literal, time - when) for literal, _, when in body))
        _check_bound([head, *differences], (literal for literal, _ in premises))
        rule = DefeasibleRule(head, premises, differences, time if clocks == {""} else None)
        if rule.persists and rule.time is not None:
            hint = f"write: persist {text(head)}."
            raise InputError("persistence cannot be for one time only", hint)
        self._party.statements.append(rule)

    def action(self, name: Node, *clauses: Any) -> None:
        fields: dict[str, Any] = {}
        for clause in clauses:
            word = str(clause.children[0] if clause.data == "amount" else clause.data)
            key = "by" if word == "performer" else word
            if key in fields:
                raise InputError(f"the action has {key} twice")
            if key in ("needs", "gives"):
                literals, differences = _split(clause.children)
                fields[key] = tuple(map(_literal, literals))
                if differences:
                    fields["differences"] = differences
            elif key == "by":
                fields[key] = _term(clause.children[-1])
            else:
                most = limits.COST if key == "costs" else limits.TIME_POINTS
                fields[key] = _number(clause.children[-1], most)
        action = TemporalAction(_literal(name), **{"by": self._agent, **fields})
        if not action.takes or not action.gives or len(action.needs) > limits.NESTING:
            needs = f"up to {limits.NESTING} needs"
            raise InputError(f"an action must give something, take 1 or more, and have {needs}")
        _check_bound([action.call, (action.by,), *action.gives, *action.differences], action.needs)
        if hidden := {t for t in chain(*action.needs) if t[0] == "?"} - {*action.call, action.by}:
            raise InputError(f"the variable {min(hidden)[1:]} must be among the action's arguments")
        self._party.statements.append(action)

    def goal(self, *nodes: Any) -> None:
        literals = tuple(_literal(node) for node in nodes if node.data == "literal")
        word, number = nodes[-1].children if nodes[-1].data == "deadline" else ("", None)
        _check_bound(literals, ())
        deadline = None if number is None else _number(number)
        earliest = (deadline or 0) if word == "at" else 0
        self._party.goals.append(Goal(literals, earliest, deadline, self._agent))

    def agent(self, name: Token) -> None:
        self._agent = str(name)
        self._agents.setdefault(self._agent, Party())

    def relation(self, word: Token, other: Token) -> None:
        self._own()
        self._relations.append((self._agent, word, other))

    def manner(self, word: Token, value: Token, *rest: Token) -> None:
        if word == "margin":
            self._own().margin = _number(value, limits.COST)
        elif word == "overtime":
            self._own().overtime = _number(value, limits.COST), _number(rest[-1])
        elif value in CONCESSIONS:
            self._own().concedes = str(value)
        else:
            raise unknown("way of conceding", str(value), CONCESSIONS)

    def threat(self, condition: Node, action: Any) -> None:
        threat = _literal(condition), _literal(action)
        _check_bound(threat, ())
        self._own().threats.append(threat)
        self._threats.append((self._agent, threat[1], action.children[0]))

    def program(self) -> Program:
        teams, orders = {name: frozenset([name]) for name in self._agents}, list[tuple[str, str]]()
        for agent, word, other in self._relations:
            with self.at(other):
                if other not in self._agents:
                    raise unknown("agent", str(other), self._agents)
                if word == "commands":
                    orders.append((agent, str(other)))
                    Audience(orders)  # Built now, so that a cycle is reported at this line.
                else:
                    teams |= dict.fromkeys(team := teams[agent] | teams[other], team)
        program = Program(self._common, self._agents, Audience(orders), teams)
        for agent, call, token in self._threats:
            known = [s.call[0] for s in program.theory(agent) if isinstance(s, TemporalAction)]
            if call[0] not in known:
                with self.at(token):
                    raise unknown("action", call[0], known)
        return program
