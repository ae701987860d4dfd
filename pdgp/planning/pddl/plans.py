"""Plans, and reading them as planners print them."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from pdgp.support.atoms import Atom, show_atom
from pdgp.support.errors import InputError, Notice, Place
from pdgp.support.file_kinds import Kind, expecting
from pdgp.support.files import Location, Source, read_source
from pdgp.support.numbers import EXACT, Time, show, time_of

_NUMBER = r"(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:e[-+]?[0-9]{1,2})?"
_STEP = re.compile(
    rf"""\s*+(?:({_NUMBER})\s*+:\s*+)?                                  # start time
         \(\s*+([\w-]++(?:\s++[\w-]++)*+)\s*+\)\s*+                     # action and arguments
         (?:\[\s*+(?:d:\s*+)?({_NUMBER})\s*+(?:;[^\]]*+)?\]\)?)?        # duration; LPG adds more
         \s*+(?:;.*)?""",
    re.VERBOSE,
)
_ANNOUNCEMENT = re.compile(r";+ *(?:solution found|plan found)|plan computed:|; version lpg")
_LIKE_A_STEP = re.compile(r"\s*+(?:[0-9.]++\s*+:\s*+)?\(")
_HINT = "write 'START: (action arguments) [DURATION]' or just '(action arguments)'"


class Step(Struct, frozen=True, gc=False):
    """An action with its arguments (`call`), its start and, unless instantaneous, its duration."""

    call: Atom
    start: Time
    duration: Time | None = None

    @property
    def end(self) -> Time:
        return self.start if self.duration is None else EXACT.add(self.start, self.duration)

    @property
    def text(self) -> str:
        return show_atom(self.call)

    def __str__(self) -> str:
        duration = "" if self.duration is None else f" [{show(self.duration)}]"
        return f"{show(self.start)}: {self.text}{duration}"


class Plan(Struct, frozen=True):
    """Steps in the order written. In a plan that is not `timed`, the times only give that order."""

    steps: tuple[Step, ...]
    timed: bool = True

    @property
    def makespan(self) -> Time:
        """When the last step ends, counted from time 0."""
        return max((step.end for step in self.steps), default=Time(0))

    def __str__(self) -> str:
        return "".join(f"{step if self.timed else step.text}\n" for step in self.steps)


def read_plan(location: Location) -> Plan:
    """Read a plan file, or the last plan in a planner's log."""
    with expecting(Kind.PLAN, location):
        return parse_plan(read_source(location))


def parse_plan(source: Source | str) -> Plan:
    """A plan from text. See `read_plan`.

    >>> print(parse_plan("0.000: (WALK ann s1 s2) [20.000] ; on foot"))
    0: (walk ann s1 s2) [20]
    <BLANKLINE>
    """
    source = Source.of(source)
    steps: list[Step] = []
    timed = True
    for number, line in _plan_lines(source):
        position = 0
        while position < len(line):
            if not (found := _STEP.match(line, position)):
                raise InputError("cannot read a step here", _HINT, source.line(number))
            start, call, duration = found.groups()
            if not steps:
                timed = bool(start)
            if bool(start) != timed:
                cause = "some steps have a start time and some have none"
                raise InputError(cause, "give one to all or to none", source.line(number))
            try:
                begins = time_of(start) if start else Time(len(steps) + 1)
                steps.append(
                    Step(tuple(call.split()), begins, time_of(duration) if duration else None)
                )
            except InputError as error:
                raise error.at(source.line(number)) from None
            position = found.end()
    return Plan(tuple(steps), timed)


def last_plan_in(log: str) -> Plan | None:
    """The last unbroken run of steps in whatever a planner printed."""
    blocks = groupby(log.lower().split("\n"), lambda line: bool(_STEP.fullmatch(line)))
    found = ["\n".join(lines) for are_steps, lines in blocks if are_steps]
    return parse_plan(found[-1]) if found else None


def _plan_lines(source: Source) -> Iterator[tuple[int, str]]:
    """The lines that must be steps: all but comments and, in a log, the planner's own talk."""
    lines = source.text.lower().split("\n")
    announced = [index for index, line in enumerate(lines) if _ANNOUNCEMENT.match(line)]
    first = announced[-1] + 1 if announced else 0
    used = [(n, line) for n, line in enumerate(lines, 1) if line.strip()[:1] not in ("", ";")]
    if not announced:
        return iter(used)
    steps = [
        index for index, (n, line) in enumerate(used) if n > first and _LIKE_A_STEP.match(line)
    ]
    if not steps and any(_LIKE_A_STEP.match(line) for _, line in used):
        raise InputError("no plan follows this line", "is the log cut short?", source.line(first))
    plan = used[steps[0] : steps[-1] + 1] if steps else []
    if len(plan) < len(used):
        where = Place(source.name, plan[0][0] if plan else first)
        message = f"{where}: this file is a planner's log; its last plan is the one used"
        warnings.warn(message, Notice, stacklevel=1)
    return iter(plan)
