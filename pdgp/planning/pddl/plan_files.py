"""Reading a plan from a plan file, or from whatever a planner printed."""

from __future__ import annotations

import re
import warnings
from contextlib import suppress
from itertools import groupby

from pdgp.planning.pddl.plans import Plan
from pdgp.planning.pddl.step_lines import (
    STANDARD_STEP,
    dialect_of,
    lines_of,
    plan_of,
    unreadable,
    without_comments,
)
from pdgp.support.errors import InputError, Notice
from pdgp.support.file_kinds import Kind, mistaken
from pdgp.support.files import Location, Source, read_source


def read_plan(location: Location) -> Plan:
    """Read a plan file, or the best plan in a planner's log."""
    source = read_source(location, strict=False)
    try:
        return parse_plan(source)
    except InputError as error:
        # Plans are often saved as .pddl, so the name is blamed only if no line is a step.
        has_steps = any(dialect_of(line) for line in source.text.lower().split("\n"))
        raise (None if has_steps else mistaken(Kind.PLAN, location)) or error from None


def parse_plan(source: Source | str) -> Plan:
    """Parse the text of a plan file, or of a planner's log.

    >>> print(parse_plan("0.000: (WALK ann s1 s2) [20.000] ; on foot"))
    0: (walk ann s1 s2) [20]
    <BLANKLINE>
    """
    source = Source.of(source)
    text = source.text.lower()
    if any(word in text for word in ("plan", "sol", "lpg")):  # Every announcement has one of these.
        from pdgp.planning.pddl.planner_logs import plan_in_log

        if (announced := plan_in_log(source)) is not None:
            return announced
    lines = without_comments(lines_of(text))
    if lines and not re.search(r"\(|^\s*[0-9]", lines[0].text) and not dialect_of(lines[0].text):
        hint = "write '(action arguments)'; from a log that pdgp does not know, keep only the steps"
        raise unreadable(source, lines[0], STANDARD_STEP, hint)
    return plan_of(source, lines)


def last_plan_in(log: str) -> Plan | None:
    """The plan in the output of a planner that pdgp ran, which need not be one that it knows."""
    with warnings.catch_warnings(action="ignore", category=Notice), suppress(InputError):
        if (plan := parse_plan(log)).steps:
            return plan
    # The log's format is unknown, so the last unbroken run of steps is taken for the plan.
    blocks = groupby(log.lower().split("\n"), lambda line: bool(STANDARD_STEP.fullmatch(line)))
    found = ["\n".join(block) for are_steps, block in blocks if are_steps]
    return parse_plan(found[-1]) if found else None
