"""From PDDL text to a parse tree, refusing by name what lies outside the language read."""

from __future__ import annotations

import re
from functools import cache

from lark import Lark, UnexpectedInput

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
    r"\(\s*:derived\b": "derived predicates (:derived)",
    r"\(\s*:axiom\b": "axioms (:axiom)",
    r"\(\s*:process\b": "processes (:process)",
    r"\(\s*:event\b": "events (:event)",
    r"\(\s*:constraints\b": "trajectory constraints (:constraints)",
    r"\(\s*:(?:task|method|htn)\b": "hierarchical tasks (:task, :method, :htn)",
    r"\(\s*preference\s+(?:[\w-]+\s*)?\(|\(\s*is-violated\b": "preferences (preference)",
    r"\(\s*(?:oneof|probabilistic)\s+[0-9.\s]*\(": "uncertain effects (oneof, probabilistic)",
    r"#t\b": "continuous effects (#t)",
    r":vars\b": "local variables (:vars)",
    r"\(\s*at\s+[0-9.]+\s*\(\s*=": "timed initial fluents",
    r"\)\s*-\s*(?!number\b)[a-z]": "object fluents",
}


@cache
def _parser() -> Lark:
    return new_parser("pddl", ["domain", "problem", "fact", "formula", "quantity"])


def parse_pddl(source: Source, start: str) -> Node:
    """`start` is a rule of `pddl.lark`: domain, problem, fact, formula or quantity."""
    text = source.text.replace("İ", "I").lower()  # The one letter whose lower case is longer.
    check_nesting(source, ignored=";.*")
    lark = _parser()
    try:
        return lark.parse(text, start)
    except UnexpectedInput as error:
        raise unsupported(source) or syntax_error(error, lark, source, _WORDING) from None


def unsupported(source: Source) -> InputError | None:
    """The refusal of a construct in the text that pdgp knows of but does not handle."""
    code = re.sub(";.*", lambda comment: " " * len(comment[0]), source.text)
    for pattern, name in _UNSUPPORTED.items():
        if found := re.search(pattern, code, re.IGNORECASE):
            hint = "pdgp reads PDDL 2.1 without continuous change, plus timed initial literals"
            return InputError(f"{name} are not supported", hint, source.place(found.start()))
    return None
