"""Taking the plan from whatever a planner printed.

A text is a log only if a planner's own words announce a plan in it. Even then nothing that could be
a step is set aside: a line that looks like one and cannot be read is an error.
"""

from __future__ import annotations

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from pdgp.planning.pddl.plans import Plan
from pdgp.planning.pddl.step_lines import (
    STANDARD_STEP,
    Line,
    lines_of,
    plan_of,
    unreadable,
    without_comments,
)
from pdgp.support.atoms import Atom
from pdgp.support.errors import InputError, Notice, Place
from pdgp.support.files import Source

_PDGP_HEADER = r"; plan [0-9]+: [0-9,]+ steps?, makespan [0-9.]+, checked"
_ANNOUNCEMENT = re.compile(
    rf"""(?m)(?:;;;;\ solution\ found|^;\ plan\ found\ with\ metric\ [-+.e0-9]+    # POPF and OPTIC
        |^plan\ computed:|^;\ version\ lpg.*                                     # LPG
        |^ff:\ found\ legal\ plan\ as\ follows|the\ empty\ plan\ solves\ it     # FF, Metric-FF
        |^(?:\[t=.*\]\ )?solution\ found!.*                                       # Fast Downward
        |^found\ new\ plan:|^rescheduled\ plan:                                   # TFD
        |^problem\ solved|^found\ plan:                                          # ENHSP
        |^(?:>\ )?plan:                                                         # PlanSys2
        |^{_PDGP_HEADER.replace(" ", "[ ]")})[ \t]*$""",
    re.VERBOSE,
)
_LIKE_A_STEP = re.compile(
    r"""\s*+(?:step\s)?\s*+[-+]?[0-9.,]*+\s*+[:;]?\s*+\((?!g\))\s*+\w  # but not OPTIC's (G)
       |\s*+(?:step\s)?\s*+[-+]?[0-9][0-9.,o]*+\s*+:\s*+\w
       |(?!\[t=)[^=]*(?:\[[0-9.,\s]++\]|\s\([0-9]++\))\s*+$""",
    re.VERBOSE,
)
_MESSAGE = re.compile(r"\s*+(?:[a-z][a-z ()_-]*+[:=]|\[t=|[*>$]|\(g\)|b \(|solution\b|found\b)")
"""How a planner's own messages begin. Any other line next to a step could be a mistyped step."""
_COLOURS_AND_PREFIXES = re.compile(r"\x1b\[[0-9;]*m|^\[[\w-]+-[0-9]+\] ", re.MULTILINE)
"""A terminal's colours, and the name that ROS puts before each line that a node prints."""


def plan_in_log(source: Source) -> Plan | None:
    """The best plan that a planner announces in this text. None if it is not a log."""
    lines = lines_of(_COLOURS_AND_PREFIXES.sub("", source.text.lower()))
    used = without_comments(lines)
    headers = [line for line in lines if _ANNOUNCEMENT.search(line.text)]
    if not headers or _is_plan_file(used, headers):
        return None
    # A planner's last plan is its best. `pdgp plan` prints its best first.
    from_pdgp = re.match(_PDGP_HEADER, headers[0].text)
    header = headers[0] if from_pdgp else headers[-1]
    stop = headers[1].number - 1 if from_pdgp and len(headers) > 1 else None
    section = lines[header.number : stop]
    steps = _steps_in_log(source, section)
    if not steps and not _announces_empty_plan(header, section):
        place = source.line(header.number)
        raise InputError("no plan follows this line", "is the log cut short?", place)
    plan = plan_of(source, steps)
    _check_length(source, section, plan)
    if len(steps) < len(used):
        where = Place(source.name, (steps or [header])[0].number)
        which = "first" if from_pdgp else "last"
        message = f"{where}: this file is a planner's log; its {which} plan is the one used"
        warnings.warn(message, Notice, stacklevel=1)
    return plan


def _is_plan_file(used: Sequence[Line], headers: Sequence[Line]) -> bool:
    """Whether a step comes before every announcement, so that this is a plan file, not a log."""
    return (
        bool(used)
        and used[0].number < headers[0].number
        and bool(STANDARD_STEP.fullmatch(used[0].text))
    )


def _steps_in_log(source: Source, section: Sequence[Line]) -> list[Line]:
    """The lines after an announcement that must be steps. The rest are the planner's messages."""
    content = without_comments(section)
    step_like = {line.number for line in content if _LIKE_A_STEP.match(line.text)}

    def is_step(line: Line) -> bool:
        touches = line.number - 1 in step_like or line.number + 1 in step_like
        return line.number in step_like or (touches and not _MESSAGE.match(line.text))

    blocks = [list(block) for are_steps, block in groupby(content, is_step) if are_steps]
    *earlier, last = blocks or [[]]
    for block in earlier:
        # TFD prints its plan once more at the end. Any other break is a line that went unread.
        if _calls(source, block) != _calls(source, last):
            between = next(each for each in content if each > block[-1])
            raise unreadable(source, between, STANDARD_STEP)
    return last


def _calls(source: Source, block: Sequence[Line]) -> Counter[Atom]:
    return Counter(step.call for step in plan_of(source, block).steps)


def _announces_empty_plan(header: Line, section: Iterable[Line]) -> bool:
    """Whether the log says that the plan is empty, so that no steps should follow."""
    empty = re.compile(
        r"empty plan|plan.length: *0\b|metric 0(\.0+)?\b|: 0 steps|; cost: 0(\.0+)?$"
    )
    return any(empty.search(line.text) for line in (header, *section))


def _check_length(source: Source, section: Iterable[Line], plan: Plan) -> None:
    """Refuse a plan whose length differs from the number of steps that Fast Downward reports."""
    for line in section:
        stated = re.search(r"plan length: ([0-9]{1,9}) step", line.text)
        if stated and int(stated[1]) != len(plan.steps):
            cause = f"the planner counts {stated[1]} steps, but {len(plan.steps)} could be read"
            raise InputError(cause, "has the log been edited?", source.line(line.number))
        if stated:
            return
