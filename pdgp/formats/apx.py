"""The ASPARTIX format: one fact for each argument, attack, value and preference."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from pdgp.abstract import Framework
from pdgp.formats.parts import Parts, fresh_names
from pdgp.support.errors import InputError, unknown
from pdgp.support.files import Source
from pdgp.support.wording import visible

_FORMS = {
    "arg": "arg(A)",
    "att": "att(A,B)",
    "val": "val(A,VALUE)",
    "valpref": "valpref(BETTER,WORSE)",
    "pref": "pref(BETTER,WORSE)",
    "fact": "fact(A)",
    "d": "d(Z,A,B)",
    "mem": "mem(ATTACK,A)",
}
_NAME = r"""\s*+([\w'-]++|"(?:[^"\\\n]|\\["\\n])++")\s*+"""
_FACT = re.compile(
    rf"""(?:\s+|%\*.*?\*%|%(?!\*)[^\n]*|[vp]af\s*\.)*+
         (?:(\w++)\s*+\({_NAME}(?:,{_NAME}(?:,{_NAME})?)?\)\s*+\. | (.).* | \Z)""",
    re.DOTALL | re.VERBOSE,
)
_PLAIN = re.compile(r"(?!not\Z)[a-z][A-Za-z0-9_]*|0|[1-9][0-9]{0,8}")
_HINT = f"expected facts that end in a full stop: {', '.join(_FORMS.values())}"


def parse(source: Source) -> Framework:
    facts = _facts(source)
    values: dict[str, str] = {}
    for name, value in facts["val"]:
        if values.setdefault(name, value) != value:
            cause = f"{name!r} has two values, {values[name]!r} and {value!r}"
            raise InputError(cause, "keep one of them", about=[name, value])
    arguments = dict.fromkeys(name for (name,) in facts["arg"])
    attacks, joint = _split_joint(facts["att"], facts["mem"], arguments)
    marked = [name for (name,) in facts["fact"]]
    if facts["pref"] and (values or facts["valpref"]):
        raise InputError("pref cannot be mixed with values", "use val and valpref", about=["pref"])
    values = values or _own_values(facts["pref"], arguments)
    prefers = facts["valpref"] or facts["pref"]
    return Parts(list(arguments), attacks, values, marked, prefers, facts["d"], joint).framework()


def _own_values(ranked: list[tuple[str, str]], arguments: dict[str, None]) -> dict[str, str]:
    """Give each ranked argument a value of its own, so that `pref` becomes an order of values."""
    values = {name: name for pair in ranked for name in pair}
    if undeclared := next((name for name in values if name not in arguments), None):
        raise unknown("argument", undeclared, arguments)
    return values


def _facts(source: Source) -> dict[str, list[Any]]:
    """The terms of every fact, by predicate."""
    facts: dict[str, list[Any]] = {predicate: [] for predicate in _FORMS}
    tables = {(name, form.count(",") + 1): facts[name] for name, form in _FORMS.items()}
    quoted = '"' in source.text
    for found in _FACT.finditer(source.text):
        predicate, a, b, c, rest = found.groups("")
        terms = (a, b, c) if c else (a, b) if b else (a,)
        if (table := tables.get((predicate.lower(), len(terms)))) is not None:
            table.append(tuple(map(_unquoted, terms)) if quoted else terms)
        elif predicate:
            cause = f"unknown fact {predicate}/{len(terms)}"
            raise InputError(cause, _HINT, source.place(found.start(1)))
        elif rest == "%":
            place = source.place(found.start(5))
            raise InputError("this comment is never closed", "end it with *%", place)
        elif rest:
            hint = f"{_HINT}; quote a name that has spaces or punctuation"
            raise InputError("cannot read a fact here", hint, source.place(found.start(5)))
    return facts


def _split_joint(
    attacks: list[tuple[str, str]], members: list[tuple[str, str]], arguments: dict[str, None]
) -> tuple[list[tuple[str, str]], list[tuple[list[str], str]]]:
    """`att(r,b)` is a joint attack when `mem(r,a)` facts list the members of `r`."""
    groups: dict[str, list[str]] = {}
    for group, member in members:
        groups.setdefault(group, []).append(member)
    if not groups:
        return attacks, []
    used = {source for source, _ in attacks}
    for group, (member, *_) in groups.items():
        if group in arguments or group not in used:
            hint = f"a joint attack needs a name of its own and a target, as in att({group},B)"
            raise InputError(f"{group!r} cannot have members", hint, about=[group, member])
    joint = [(groups[source], target) for source, target in attacks if source in groups]
    return [attack for attack in attacks if attack[0] not in groups], joint


def _unquoted(term: str) -> str:
    if term[0] != '"':
        return term
    return re.sub(r"\\(.)", lambda escape: escape[1].replace("n", "\n"), term[1:-1])


def _term(name: str) -> str:
    """A name as a term that clingo reads as a constant."""
    if _PLAIN.fullmatch(name):
        return name
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def render(framework: Framework) -> Iterator[str]:
    parts = Parts.of(framework)
    terms = {name: _term(name) for name in parts.arguments}
    if not terms:
        yield "% no arguments\n"
    for name, term in terms.items():
        note = visible(" ".join(parts.notes.get(name, "").split()))
        yield f"arg({term}). % {note}\n" if note else f"arg({term}).\n"
    yield from (f"att({terms[a]},{terms[b]}).\n" for a, b in parts.attacks)
    yield from (f"fact({terms[name]}).\n" for name in parts.facts)
    yield from (f"val({terms[name]},{_term(value)}).\n" for name, value in parts.values.items())
    yield from (f"valpref({_term(v)},{_term(w)}).\n" for v, w in parts.prefers)
    yield from (f"d({terms[z]},{terms[x]},{terms[y]}).\n" for z, x, y in parts.meta)
    groups = fresh_names("r", len(parts.joint), parts.arguments)
    for group, (members, target) in zip(groups, parts.joint, strict=True):
        listed = "".join(f" mem({group},{terms[member]})." for member in members)
        yield f"att({group},{terms[target]}).{listed}\n"
