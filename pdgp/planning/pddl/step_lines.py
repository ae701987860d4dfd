"""Parsing a plan's steps, in each of the formats (dialects) that planners print."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import count

from msgspec import Struct

from pdgp.planning.pddl.plans import Plan, Step
from pdgp.support.errors import InputError
from pdgp.support.files import Source
from pdgp.support.numbers import Time, time_of
from pdgp.support.parsing import stray_character

_NUMBER = r"(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:e[-+]?[0-9]{1,2})?"
_CALL = r"(?P<call>\w[\w.-]*+(?:\s++\w[\w.-]*+)*+)"
STANDARD_STEP = re.compile(
    rf"""\s*+(?:(?P<start>{_NUMBER})\s*+:\s*+)?
         \(\s*+{_CALL}\s*+\)\s*+
         (?:\[\s*+(?:d:\s*+)?(?P<duration>{_NUMBER})\s*+(?:;[^\]]*+)?\]\)?)?  # LPG adds a cost
         \s*+(?:;.*)?""",
    re.VERBOSE,
)
_FF = re.compile(rf"\s*+(?:step\s++)?(?P<number>[0-9]{{1,9}}):\s*+{_CALL}\s*+(?:;.*)?$")
FAST_DOWNWARD_STEP = re.compile(rf"\s*+{_CALL}\s++\([0-9]++\)\s*+$")
_PLANSYS2 = re.compile(rf"\s*+(?P<start>{_NUMBER})\s++\({_CALL}\)\s++(?P<duration>{_NUMBER})\s*+$")
_NUMBERED = re.compile(rf"\s*+[0-9]{{1,9}}[.)]\s*+\(\s*+{_CALL}\s*+\)\s*+(?:;.*)?$")
_DIALECTS = {
    STANDARD_STEP: "write 'START: (action arguments) [DURATION]' or just '(action arguments)'",
    _FF: "the steps before it are written 'NUMBER: action arguments'",
    FAST_DOWNWARD_STEP: "the steps before it are written 'action arguments (COST)'",
    _PLANSYS2: "the steps before it are written 'START (action arguments) DURATION'",
    _NUMBERED: "the steps before it are written 'NUMBER. (action arguments)'",
}
"""Each format, with the hint for a line that departs from it."""


class Line(Struct, order=True, gc=False):
    """A line of text with its number, counted from 1."""

    number: int
    text: str


def lines_of(text: str) -> list[Line]:
    return list(map(Line, count(1), text.split("\n")))


def without_comments(lines: Iterable[Line]) -> list[Line]:
    return [line for line in lines if line.text.lstrip()[:1] not in ("", ";")]


def dialect_of(line: str) -> re.Pattern[str] | None:
    """The pattern of the step format in which a line is written, or None if it is not a step."""
    return next((each for each in _DIALECTS if each.match(line)), None)


def plan_of(source: Source, lines: Sequence[Line]) -> Plan:
    """Parse lines that must all be steps, in the same format as the first."""
    dialect = (dialect_of(lines[0].text) if lines else None) or STANDARD_STEP
    steps: list[Step] = []
    timed = True
    for line in lines:
        position, text = 0, line.text
        while position < len(text):
            if not (found := dialect.match(text, position)):
                raise unreadable(source, line, dialect)
            parts, position = found.groupdict(), found.end()
            start, call, duration = parts.get("start"), parts["call"], parts.get("duration")
            if not steps:
                timed = bool(start)
            try:
                if bool(start) != timed:
                    cause = "some steps have a start time and some have none"
                    raise InputError(cause, "give one to all or to none")
                if dialect is _FF and int(parts["number"]) != len(steps):
                    cause = f"steps without brackets count from 0, so this should be {len(steps)}"
                    raise InputError(cause, _DIALECTS[STANDARD_STEP])
                begins = time_of(start) if start else Time(len(steps) + 1)
                steps.append(
                    Step(tuple(call.split()), begins, time_of(duration) if duration else None)
                )
            except InputError as error:
                raise error.at(source.line(line.number)) from None
    if dialect is _FF and steps[-1].call == ("reach-goal",):
        steps.pop()  # FF's own marker for a goal that is not a conjunction.
    return Plan(tuple(steps), timed)


def unreadable(source: Source, line: Line, dialect: re.Pattern[str], hint: str = "") -> InputError:
    """The error for a line that is not a step, with the likeliest cause."""
    code, cause = line.text.partition(";")[0], "cannot read a step here"
    hint = hint or _DIALECTS[dialect]
    if stray := stray_character(code):
        cause, hint = stray
    elif re.search("---+>?waiting", code):
        cause, hint = "this plan waits on a PDDL+ process", "pdgp reads PDDL up to version 3"
    elif surplus := code.count("(") - code.count(")"):
        cause += f": {'a closing' if surplus > 0 else 'an opening'} bracket is missing"
    elif comma := re.search(r"[0-9]+,[0-9]+", code):
        hint = f"write {comma[0].replace(',', '.')}, with a decimal point"
    return InputError(cause, hint, source.line(line.number))
