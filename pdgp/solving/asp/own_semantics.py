"""A semantics of the user's own: a file that they have written, or a shipped one as edited."""

from __future__ import annotations

import re

from clingo import Function, Number, String, Symbol

from pdgp.abstract import Framework, Ints
from pdgp.solving.asp.encodings import Encoding, heads_of
from pdgp.solving.asp.loading import RELATIONS, Loaded, facts_of, stamped
from pdgp.solving.asp.program import GroundProgram, RefusedEncodingError
from pdgp.solving.asp.shipped import encoding_path
from pdgp.solving.budget import Budget
from pdgp.support.errors import InputError, Place
from pdgp.support.wording import listed, visible

_FACTS = {"arg/1", "att/2", "d/3", "mem/2"}
_BEYOND_DUNG = {"extended": "d/3", "collective": "mem/2"}


def load_own(framework: Framework, encoding: Encoding, budget: Budget) -> Loaded:
    """Load a framework with a user's encoding: stamped out if possible, or else grounded whole."""
    if "in/1" not in encoding.defines:
        hint = "an extension is the arguments in in/1, as after: { in(A) } :- arg(A)."
        raise InputError("this encoding has no rule for in/1", hint, Place(encoding.name))
    predicate, maximal = encoding.extremal or ("", True)
    wanted = ["in", "defeated", "defended", *filter(None, [predicate])]
    try:
        if framework.kind == "dung" and encoding.is_stampable:
            program, literals = stamped(framework.graph, encoding.text, wanted, budget)
        else:
            program, literals = _grounded_whole(framework, encoding, wanted, budget)
    except RefusedEncodingError as error:
        raise encoding.error(str(error)) from None
    if encoding.optimises:
        program.keep_optimal()
    program.project(literals["in"])
    extent = literals.get(predicate)
    # To minimise a predicate is to maximise its negation.
    return Loaded(program, literals, extent if extent is None or maximal else -extent)


def _grounded_whole(
    framework: Framework, encoding: Encoding, wanted: list[str], budget: Budget
) -> tuple[GroundProgram, dict[str, Ints]]:
    terms = [_term(name) for name in framework.arguments]
    facts = facts_of(framework, terms) + _definitions(RELATIONS[framework.kind], encoding)
    program = GroundProgram(budget, encoding.text, facts or "#defined arg/1.")
    return program, {name: program.atoms_of(name, terms) for name in wanted}


def _definitions(kind: str, encoding: Encoding) -> str:
    """The shipped rules for what the encoding reads but does not define, such as `defended/1`."""
    ours, place = Encoding([encoding_path(f"solving/{kind}")]), Place(encoding.name)
    if missing := sorted(encoding.reads - ours.defines - _FACTS):
        hint = f"pdgp gives it {listed(sorted(ours.reads - {'in/1'} | ours.defines))}"
        raise InputError(f"nothing defines {listed(missing, 'or')}", hint, place)
    needed = _BEYOND_DUNG.get(kind)
    if needed and needed not in encoding.reads and not encoding.reads & ours.defines:
        cause = f"this encoding does not read {needed}, so it would misread this {kind} framework"
        raise InputError(cause, f"read {needed} too, or use defeated/1 and defended/1", place)
    if not encoding.reads & ours.defines:
        return ""
    return "".join(str(each) for each in ours.statements if not heads_of(each) & encoding.defines)


def _term(name: str) -> Symbol:
    """An argument's name as a number or constant, as a rule would write it, or else as a string."""
    if re.fullmatch(r"0|[1-9][0-9]{0,8}", name):
        return Number(int(name))
    plain = re.fullmatch(r"[a-z][A-Za-z0-9_]*", name) and name != "not"
    return Function(name) if plain else String(visible(name))
