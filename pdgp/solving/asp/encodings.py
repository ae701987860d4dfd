"""Reading an encoding that a user has written or edited, and working out what it needs.

Its answer sets, cut down to `in/1`, are the extensions. `docs/frameworks.md` has the contract.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from clingo import ast
from clingo.ast import AST, ASTType

from pdgp.solving.asp.shipped import encoding_path
from pdgp.support.errors import InputError, Place
from pdgp.support.files import Location, Source, read_source

# Comments and strings are matched only so that an #include inside one is passed over.
_INCLUDE = re.compile(
    r'%\*.*?\*%|%[^\n]*|#include\s*"([^"\n]+)"\s*\.|"(?:[^"\\\n]|\\.)*"', re.DOTALL
)
_MESSAGE = re.compile(r"<(?:string|block)>:(\d+):(\d+)[-:\d]*: (?:error|info): (.*)", re.DOTALL)
_DECLARATIONS = (ASTType.Comment, ASTType.Defined, ASTType.ShowSignature)
_PLAIN = {
    *(ASTType.Rule, ASTType.Heuristic, ASTType.Aggregate, ASTType.Disjunction),
    *(ASTType.ConditionalLiteral, ASTType.Literal, ASTType.BooleanConstant),
    *(ASTType.SymbolicAtom, ASTType.Function, ASTType.Variable, ASTType.SymbolicTerm),
}
_PER_ARGUMENT = {"arg/1", "defeated/1", "defended/1"}


class Encoding:
    """Some files and all that they include, as one text. Predicates are written `name/arity`."""

    def __init__(self, locations: Iterable[Location]) -> None:
        self._sources: dict[str, Source] = {}
        for location in locations:
            self._include(Path(location))
        self.name = list(self._sources.values())[-1].name
        self.text = "\n".join(source.text for source in self._sources.values())
        messages: list[str] = []
        parsed: list[AST] = []
        try:
            ast.parse_string(self.text, parsed.append, logger=lambda _, text: messages.append(text))
        except RuntimeError:
            raise self.error(messages[0]) from None
        # The parser begins every text with "#program base."
        self.statements = [each for each in parsed[1:] if each.ast_type not in _DECLARATIONS]
        self.defines = {name for each in self.statements for name in heads_of(each)}
        self.reads = {name for each in self.statements for name in _predicates(each)} - self.defines

    def _include(self, path: Path) -> None:
        """Add a file, after those that it includes.

        An included file is sought beside it, and then among the shipped encodings.
        """
        if (key := os.path.realpath(path)) in self._sources:
            return
        source = self._sources[key] = read_source(path)
        for name in filter(None, _INCLUDE.findall(source.text)):
            ours = encoding_path(f"solving/{name.removesuffix('.lp')}")
            beside = path.parent / name
            self._include(ours if ours.exists() and not beside.exists() else beside)
        # Blanking each #include keeps the line and column numbers in clingo's messages right.
        text = _INCLUDE.sub(lambda m: re.sub(".", " ", m[0]) if m[1] else m[0], source.text)
        self._sources[key] = self._sources.pop(key)._replace(text=text)

    def error(self, message: str) -> InputError:
        """The error for one of clingo's messages, located in the file that the line came from."""
        if not (found := _MESSAGE.match(message)):
            return InputError(f"clingo refused the encoding: {message}", "", Place(self.name))
        cause, _, detail = found[3].strip().partition("\n")
        details = (line.rpartition("note: ")[2].strip() for line in detail.splitlines())
        return InputError(cause.rstrip(":"), "; ".join(details), self._place(int(found[1])))

    def _place(self, line: int) -> Place:
        for source in self._sources.values():
            if line <= (length := source.text.count("\n") + 1):
                return source.line(line)
            line -= length
        return Place(self.name)

    @cached_property
    def extremal(self) -> tuple[str, bool] | None:
        """The predicate that a `#heuristic` makes maximal (True) or minimal, as `domRec` would."""
        heuristics = (each for each in self.statements if each.ast_type is ASTType.Heuristic)
        asked = [each for each in heuristics if str(each.modifier) in ("true", "false")]
        if not asked:
            return None
        shape = r"#heuristic (\w+)\((\w+)\) : arg\(\2\)\. \[[1-9]\d*@\d+,(true|false)\]"
        if len(asked) > 1 or not (found := re.fullmatch(shape, str(asked[0]))):
            cause = "cannot tell what this #heuristic makes maximal or minimal"
            hint = "give just one, such as: #heuristic in(A) : arg(A). [1, true]"
            raise InputError(cause, hint, self._place(asked[-1].location.begin.line))
        return found[1], found[3] == "true"

    @property
    def optimises(self) -> bool:
        return any(each.ast_type is ASTType.Minimize for each in self.statements)

    @cached_property
    def is_stampable(self) -> bool:
        """Whether grounding it for one argument, and copying that for all, grounds it rightly."""
        if not self.reads <= _PER_ARGUMENT or self.defines & _PER_ARGUMENT:
            return False
        # Stamping defines defeated/1 and defended/1 by negation, which would hide a positive loop
        # through in/1. There is none if the rules for in/1 rest on nothing but arg/1.
        choosing = (each for each in self.statements if "in/1" in heads_of(each))
        rests_on = {name for rule in choosing for part in rule.body for name in _predicates(part)}
        return rests_on <= {"arg/1"} and all(map(_is_about_one_argument, self.statements))


def _nodes(node: AST) -> Iterator[AST]:
    queue = [node]
    for each in queue:
        yield each
        for child in filter(None, (getattr(each, key) for key in each.child_keys)):
            queue += [child] if isinstance(child, AST) else child


def _predicates(node: AST) -> Iterator[str]:
    for atom in (each.symbol for each in _nodes(node) if each.ast_type is ASTType.SymbolicAtom):
        sign = "-" if atom.ast_type is ASTType.UnaryOperation else ""
        atom = atom.argument if sign else atom
        for each in atom.arguments if atom.ast_type is ASTType.Pool else [atom]:
            yield f"{sign}{each.name}/{len(each.arguments)}"


def heads_of(statement: AST) -> set[str]:
    """The predicates that a statement defines."""
    if statement.ast_type is ASTType.External:
        return set(_predicates(statement.atom))
    if statement.ast_type is not ASTType.Rule:
        return set()
    conditional = [n for n in _nodes(statement.head) if n.ast_type is ASTType.ConditionalLiteral]
    heads = [each.literal for each in conditional] or [statement.head]
    return {name for head in heads for name in _predicates(head)}


def _is_about_one_argument(statement: AST) -> bool:
    """Whether a statement has only plain literals, all over the same single variable."""
    nodes = list(_nodes(statement))
    if any(each.ast_type not in _PLAIN or getattr(each, "condition", None) for each in nodes):
        return False
    atoms = (each for each in nodes if each.ast_type is ASTType.SymbolicAtom)
    terms = {",".join(map(str, atom.symbol.arguments)) for atom in atoms}
    return len(terms) == 1 and bool(re.fullmatch(r"[A-Z]\w*", terms.pop()))
