"""Running a planner from its command line, and making sense of how it ended."""

from __future__ import annotations

import re
import tempfile
from functools import partial
from pathlib import Path

from pdgp.planning.pddl.plan_files import last_plan_in
from pdgp.planning.pddl.plans import Plan
from pdgp.planning.pddl.printing import format_domain, format_problem
from pdgp.planning.pddl.tasks import Task
from pdgp.planning.planners.interface import Planner, PlannerGaveUpError
from pdgp.support.errors import InputError, TimeLimitError
from pdgp.support.processes import Finished, command_of, run_capped

_PLAN_FILES = re.compile(r"plan\.txt.*|sas_plan(\.[0-9]+)?|.*\.(soln|sol|plan)", re.IGNORECASE)
_FAST_DOWNWARD_STATUS = re.compile(
    r"(?:translate|search) exit code: ([0-9]+)\s*(?!.*exit code)", re.DOTALL
)
_PROVED_STATUSES, _GAVE_UP_STATUSES = ("10", "11"), ("12", "20", "21", "22", "23", "24")
_PROVED = re.compile(
    r"simplified to false\. no plan will solve it|problem proven unsolvable", re.IGNORECASE
)
_GAVE_UP = re.compile(r"unsolvable|no solution|no plan", re.IGNORECASE)


def command_planner(command: str) -> Planner:
    """A planner that runs a command, with `{domain}`, `{problem}` and `{plan}` filled in.

    Without the first two, the files are added at the end. The plan is read from `{plan}`, from a
    file such as `sas_plan` that the command leaves behind, or else from what it prints.
    """
    # It runs in a folder of its own, so that whatever it writes lands there.
    words = [str(Path(w).absolute()) if Path(w).is_file() else w for w in command_of(command)]
    return partial(_run, words if "{domain}" in command else [*words, "{domain}", "{problem}"])


def _run(words: list[str], task: Task, seconds: float) -> Plan | None:
    with tempfile.TemporaryDirectory() as folder:
        names = {"domain": "domain.pddl", "problem": "problem.pddl", "plan": "plan.txt"}
        paths = {key: Path(folder, name) for key, name in names.items()}
        paths["domain"].write_text(format_domain(task.domain), encoding="utf-8")
        paths["problem"].write_text(format_problem(task), encoding="utf-8")
        for key, path in paths.items():
            words = [word.replace(f"{{{key}}}", str(path)) for word in words]
        finished = run_capped(words, seconds, folder=folder)
        written = [path for path in Path(folder).iterdir() if _PLAN_FILES.fullmatch(path.name)]
        newest = max(written, key=lambda path: (path.stat().st_mtime_ns, path.name), default=None)
        plan = last_plan_in(newest.read_text("utf-8", "replace") if newest else finished.output)
    if plan is not None or _proves_there_is_none(finished):
        return plan
    if finished.status is None:
        raise TimeLimitError
    said = finished.output + finished.errors
    if finished.status and _status_in(said) not in _GAVE_UP_STATUSES and not _GAVE_UP.search(said):
        last_words = (finished.errors.strip() or finished.output.strip()).rpartition("\n")[2]
        cause = f"the planner ended with status {finished.status} and gave no plan"
        raise InputError(cause, last_words[:200])
    raise PlannerGaveUpError


def _status_in(output: str) -> str | None:
    found = _FAST_DOWNWARD_STATUS.search(output)
    return found[1] if found else None


def _proves_there_is_none(finished: Finished) -> bool:
    """Only Fast Downward and FF tell a proof apart from a search that has merely ended."""
    proved = str(finished.status) in _PROVED_STATUSES and _status_in(finished.output) != "12"
    return proved or bool(_PROVED.search(finished.output))
