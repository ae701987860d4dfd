"""What pdgp takes a planner to be."""

from __future__ import annotations

from collections.abc import Callable

from pdgp.planning.pddl.plans import Plan
from pdgp.planning.pddl.tasks import Task
from pdgp.support.errors import PdgpError

Planner = Callable[[Task, float], Plan | None]
"""Given a task and seconds, a plan; or None, if it has proved that there is none.

It raises `TimeLimitError` when the seconds run out, and `PlannerGaveUpError` if it stops sooner.
"""


class PlannerGaveUpError(PdgpError):
    """The planner found no plan, but has not shown that there is none."""
