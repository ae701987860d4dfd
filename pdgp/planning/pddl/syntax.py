"""From PDDL text to a parse tree, refusing by name what lies outside the language read."""

from __future__ import annotations

import re
from functools import cache

from lark import Lark, UnexpectedCharacters, UnexpectedInput

from pdgp.support.errors import InputError
from pdgp.support.files import Source
from pdgp.support.parsing import Node, check_nesting, new_parser, syntax_error

_WORDING = {
    "NAME": "a name",
    "VARIABLE": "a variable",
    "KEYWORD": "a requirement",
    "NUMBER": "a number",
    "ORDER": "a comparison",
    "OPERATOR": "an arithmetic sign",
}
_UNSUPPORTED = {
    r"\(\s*:axiom\b": "axioms (:axiom)",
    r"\(\s*:process\b": "processes (:process)",
    r"\(\s*:event\b": "events (:event)",
    r"\(\s*:(?:task|method|htn)\b": "hierarchical tasks (:task, :method, :htn)",
    r":observe\b|\(\s*:sensor\b|\(\s*unknown\s*\(": "sensing actions and unknown facts (:observe)",
    r"\(\s*(?:oneof|probabilistic)\s+[0-9.\s]*\(": "uncertain effects (oneof, probabilistic)",
    r"#t\b": "continuous effects (#t)",
    r"\)\s*-\s*(?!number\b)[a-z]": "object fluents",
}


@cache
def _parser() -> Lark:
    return new_parser("pddl", ["domain", "problem", "fact", "formula", "quantity"])


def parse_pddl(source: Source, start: str) -> Node:
    """Parse PDDL text, in lower case, into a tree.

    `start` is a rule of `pddl.lark`: domain, problem, fact, formula or quantity.
    """
    text = source.text.replace("İ", "I").lower()  # The one letter whose lower case is longer.
    check_nesting(source, ignored=";.*")
    lark = _parser()
    try:
        return lark.parse(text, start)
    except UnexpectedInput as error:
        raise (
            _surplus_brackets(source, error)
            or unsupported(source)
            or syntax_error(error, lark, source, _WORDING)
        ) from None


def unsupported(source: Source) -> InputError | None:
    """The error for a construct in the text that pdgp recognises but does not handle, if any."""
    for pattern, name in _UNSUPPORTED.items():
        if found := re.search(pattern, _without_comments(source), re.IGNORECASE):
            hint = "pdgp reads PDDL 3 with discrete change, in a world that is fully known"
            return InputError(f"{name} are not supported", hint, source.place(found.start()))
    return None


def _without_comments(source: Source) -> str:
    """The text with its comments blanked, so that every position stays the same."""
    return re.sub(";.*", lambda comment: " " * len(comment[0]), source.text)


def _surplus_brackets(source: Source, error: UnexpectedInput) -> InputError | None:
    """The error for a spare closing bracket, which the parser may meet only much further on."""
    code = _without_comments(source)
    if (spare := code.count(")") - code.count("(")) <= 0 or isinstance(error, UnexpectedCharacters):
        return None
    many = "is one closing bracket" if spare == 1 else f"are {spare} closing brackets"
    place = source.place(error.pos_in_stream or 0)
    return InputError(f"there {many} too many", "look here, or just before", place)
