"""Taking the plan from whatever a planner printed.

A text is a log only if a planner's own words announce a plan in it. Even then nothing that could be
a step is set aside: a line that looks like one and cannot be read is an error.
"""

from __future__ import annotations

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby, takewhile

from pdgp.planning.pddl.plans import Plan
from pdgp.planning.pddl.step_lines import (
    FAST_DOWNWARD_STEP,
    STANDARD_STEP,
    Line,
    dialect_of,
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
    rf"""(?m)(?:(?:^|;;;;\ )solution\ found|^;\ plan\ found\ with\ metric\ [-+.e0-9]+ # POPF, OPTIC
        |^plan\ computed:|^;\ version\ lpg.*                                     # LPG
        |ff:\ found\ legal\ plan\ as\ follows|the\ empty\ plan\ solves\ it      # FF, Metric-FF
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
       |[\w\s.-]*+\)\s*+$
       |\s*+[0-9]++\s++[a-z][\w\s-]*+$  # FF's step without its colon
       |(?!\[t=)[^=]*(?:\[[0-9.,\s]++\]|\s\([0-9]++\))\s*+$""",
    re.VERBOSE,
)
_MESSAGE = re.compile(r"\s*+(?:[a-z][a-z ()_-]*+[:=]|\[[a-z]|[*`]|\(g\)|b \(|solution\b|found\b)")
"""How a planner's own messages begin. Any other line next to a step could be a mistyped step."""
_END_OF_OUTPUT = re.compile(r"[>$](?: |$)|\S+@\S+[$#]|\^c|(?:killed|terminated)\s*$")
"""A prompt, or the shell's word that the planner was stopped."""
_NO_PLAN = re.compile(
    r"problem unsolvable|no solution|without finding a solution|no plan will solve"
)
_COLOURS_AND_PREFIXES = re.compile(r"\x1b\[[0-9;]*m|^\[[\w-]+-[0-9]+\] ", re.MULTILINE)
"""A terminal's colours, and the name that ROS puts before each line that a node prints."""


def plan_in_log(source: Source) -> Plan | None:
    """The best plan that a planner announces in this text. None if it is not a log."""
    lines = lines_of(_COLOURS_AND_PREFIXES.sub("", source.text.lower()))
    used = without_comments(lines)
    headers = [line for line in lines if _ANNOUNCEMENT.search(line.text)]
    if not headers:
        _refuse_failure(source, lines)
    if not headers or _is_plan_file(source, used, headers):
        return None
    # A planner's last plan is its best. `pdgp plan` prints its best first.
    from_pdgp = re.match(_PDGP_HEADER, headers[0].text)
    header = headers[0] if from_pdgp else headers[-1]
    stop = headers[1].number - 1 if from_pdgp and len(headers) > 1 else None
    section = list(
        takewhile(lambda x: not _END_OF_OUTPUT.match(x.text), lines[header.number : stop])
    )
    # Anyone may head a plan "Plan:", so under that heading only a clear message is set aside.
    steps = _steps_in_log(source, section, strict=header.text.strip() == "plan:")
    if not steps and not _announces_empty_plan(header, section):
        place = source.line(header.number)
        raise InputError("no plan follows this line", "is the log cut short?", place)
    plan = plan_of(source, steps)
    _check_length(source, section, plan)
    if header.text.startswith("rescheduled") and len(headers) > 1:  # TFD has just printed it once.
        before = _steps_in_log(source, lines[headers[-2].number : header.number - 1], strict=False)
        if len(before) > len(steps):
            cause = "this plan has lost steps in being rescheduled"
            raise InputError(cause, "is the log cut short?", source.line(header.number))
    if len(steps) < len(used):
        where = Place(source.name, (steps or [header])[0].number)
        which = "first" if from_pdgp else "last"
        message = f"{where}: this file is a planner's log; its {which} plan is the one used"
        warnings.warn(message, Notice, stacklevel=1)
    return plan


def _refuse_failure(source: Source, lines: Sequence[Line]) -> None:
    """Refuse the log of a planner that says it failed, which could pass for an empty plan."""
    failure = next((line for line in lines if _NO_PLAN.search(line.text)), None)
    if failure and not any(dialect_of(line.text) for line in lines):
        raise InputError("the planner found no plan", "", source.line(failure.number))


def _is_plan_file(source: Source, used: Sequence[Line], headers: Sequence[Line]) -> bool:
    """Whether a step comes before every announcement, so that this is a plan file, not a log."""
    above = [line for line in used if line < headers[0]]
    first = STANDARD_STEP.fullmatch(above[0].text) if above else None
    if not first or not _LIKE_A_STEP.match(first[0]):
        return False
    below = STANDARD_STEP.fullmatch(used[len(above)].text) if len(used) > len(above) else None
    if below and first["start"] and float(below["start"] or "inf") <= float(first["start"]):
        # The clock starts again, as in a log that has lost its first lines.
        cause = "a plan is announced here, but there are steps above it too"
        hint = "delete those steps or, if all belong to one plan, this line"
        raise InputError(cause, hint, source.line(headers[0].number))
    return True


def _steps_in_log(source: Source, section: Sequence[Line], *, strict: bool) -> list[Line]:
    """The lines after an announcement that must be steps. The rest are the planner's messages."""
    content = without_comments(section)
    step_like = {line.number for line in content if _LIKE_A_STEP.match(line.text)}

    def is_step(line: Line) -> bool:
        touches = strict or line.number - 1 in step_like or line.number + 1 in step_like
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
        r"empty plan|plan.length: *0\b|metric 0(\.0+)?\s*$|: 0 steps|; cost: 0(\.0+)?$"
    )
    return any(empty.search(line.text) for line in (header, *section))


def _check_length(source: Source, section: Sequence[Line], plan: Plan) -> None:
    """Refuse a plan whose length differs from the one that Fast Downward or ENHSP reports."""
    for line in section:
        stated = re.search(r"plan.length: ?([0-9]{1,9})", line.text)
        if stated and int(stated[1]) != len(plan.steps):
            cause = f"the planner counts {stated[1]} steps, but {len(plan.steps)} could be read"
            raise InputError(cause, "has the log been edited?", source.line(line.number))
        if stated:
            return
    if any(FAST_DOWNWARD_STEP.match(line.text) for line in section):
        cause = "the plan's length should follow its last step"
        raise InputError(cause, "is the log cut short?", source.line(section[-1].number))
