"""Timing ICCMA solvers side by side, with their answers and witnesses checked."""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from pdgp.experiments.folders import JOURNAL
from pdgp.experiments.runner import Progress, Result, run_jobs
from pdgp.experiments.stamps import own_stamp, stamp
from pdgp.experiments.suites import Instance, instances
from pdgp.formats import read_framework
from pdgp.solving.iccma_problems import IccmaProblem, IccmaTask
from pdgp.solving.semantics import ENCODING_SUFFIXES
from pdgp.solving.tasks import is_extension
from pdgp.support.deadlines import bounded
from pdgp.support.errors import InputError, TimeLimitError, unknown
from pdgp.support.files import Location, make_folder, write_text
from pdgp.support.processes import command_of, run_capped

TASKS = ("SE-PR", "DS-PR", "DC-CO", "SE-ST", "DC-ST", "DS-ST")
_OWN = [sys.executable, "-m", "pdgp.cli.iccma"]
_WITNESSED = {
    IccmaTask.SOME_EXTENSION: "YES",
    IccmaTask.CREDULOUS: "YES",
    IccmaTask.SCEPTICAL: "NO",
}
"""The answer that comes with an extension to prove it."""


class Row(NamedTuple):
    """One run of one solver."""

    solver: str
    instance: str
    family: str
    task: str
    argument: str
    outcome: str
    """`solved`, `timeout`, `failed`, `wrong`, or `disputed` where no witness settles a conflict."""
    seconds: float
    answer: str
    witness: str
    """`valid`, `invalid`, `missing`, `unchecked` (the check ran out of time), or empty if none is
    due.
    """


@dataclass(frozen=True)
class Benchmark:
    """Every run of every solver in a benchmark."""

    rows: Sequence[Row]
    timeout: float

    @property
    def solvers(self) -> list[str]:
        return list(dict.fromkeys(row.solver for row in self.rows))

    def par2(self, rows: Iterable[Row]) -> float:
        """Total wall time, with twice the limit for each run that is not solved."""
        return sum(row.seconds if row.outcome == "solved" else 2 * self.timeout for row in rows)


class _Run(NamedTuple):
    command: Sequence[str]
    stamp: str
    instance: Instance
    problem: IccmaProblem
    timeout: float
    memory: int
    witnesses: Path

    @property
    def semantics(self) -> str:
        """The semantics as the journal names it. Editing its encoding changes the name."""
        return f"{self.problem.abbreviation} {stamp([self.problem.abbreviation])}"

    @property
    def key(self) -> str:
        what = [self.instance.digest, self.instance.argument, self.problem.task, self.semantics]
        return json.dumps([self.command, self.stamp, *what, self.timeout, self.memory])


def bench(
    suite: Location,
    output: Location,
    solvers: Mapping[str, str] = {},
    *,
    tasks: Sequence[str] = TASKS,
    threads: Sequence[int] = (),
    timeout: float = 60,
    memory: int = 8192,
    seed: int = 0,
    hard_for: tuple[str, float] | None = None,
    workers: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Benchmark:
    """Run pdgp and other solvers (names and command lines, or encodings) on each instance and task.

    `threads` runs pdgp once with each count. `memory` is in megabytes. `hard_for` keeps only the
    queries that this solver answers, and takes at least so many seconds over. Results are kept
    in the folder `output`, and a second call goes on where the first stopped. A solver that has
    changed since is run again.
    """
    timeout = bounded(timeout)
    folder, problems = Path(output), [IccmaProblem.named(task) for task in tasks]
    commands = {f"pdgp-{count}": [*_OWN, "--threads", str(count)] for count in threads}
    commands = commands or {"pdgp": _OWN}
    peers = {name: _peer_command(line) for name, line in solvers.items()}
    stamps = dict.fromkeys(commands, own_stamp()) | {n: stamp(words) for n, words in peers.items()}
    commands |= peers
    if hard_for and hard_for[0] not in commands:
        raise unknown("solver", hard_for[0], commands)
    witnesses = make_folder(folder / "witnesses").absolute()
    queries = [(i, p) for i in instances(Path(suite), seed, folder / "instances") for p in problems]

    def run(names: Iterable[str]) -> dict[tuple[str, Instance, IccmaProblem], Result]:
        runs = {
            (n, *q): _Run(commands[n], stamps[n], *q, timeout, memory, witnesses)
            for q in queries
            for n in names
        }
        jobs, journal = {each.key: each for each in runs.values()}, folder / JOURNAL
        results = run_jobs(
            _measure, jobs, journal=journal, workers=workers, scheduler=scheduler, progress=progress
        )
        return {key: results[each.key] for key, each in runs.items()}

    if hard_for:
        solver, seconds = hard_for
        solved = {key: r for key, r in run([solver]).items() if r["outcome"] == "solved"}
        queries = [(i, p) for (_, i, p), result in solved.items() if result["seconds"] >= seconds]
    results, rows = run(commands), list[Row]()
    for query in queries:
        rows += _judged(*query, {name: results[name, *query] for name in commands})
    return Benchmark(rows, timeout)


def _peer_command(line: str) -> list[str]:
    """The command for another solver. Given an encoding, pdgp runs it in place of its own."""
    if line.lower().endswith(ENCODING_SUFFIXES) and Path(line).is_file():
        return [*_OWN, "--encoding", line]
    return command_of(line)


def _judged(
    instance: Instance, problem: IccmaProblem, results: Mapping[str, Result]
) -> Iterable[Row]:
    """Each solver's row for one query.

    A valid witness proves its answer. Failing one, a majority decides.
    """
    solved = [result for result in results.values() if result["outcome"] == "solved"]
    proved = [result["answer"] for result in solved if result["witness"] == "valid"]
    votes = Counter(proved or [result["answer"] for result in solved]).most_common(2)
    tied = len(votes) == 2 and votes[0][1] == votes[1][1]
    for name, result in results.items():
        outcome = result["outcome"]
        if outcome == "solved" and (tied or result["answer"] != votes[0][0]):
            outcome = "disputed" if tied else "wrong"
        argument = instance.argument if problem.needs_argument else ""
        details = (result["seconds"], result["answer"], result["witness"])
        yield Row(name, instance.name, instance.family, str(problem), argument, outcome, *details)


def _measure(run: _Run) -> Result:
    query = ["-a", run.instance.argument] if run.problem.needs_argument else []
    command = [*run.command, "-p", str(run.problem), "-f", str(run.instance.path), *query]
    finished = run_capped(command, run.timeout, run.memory)
    lines = [line.split() for line in finished.output.splitlines()]
    sets = [sorted(set(words[1:])) for words in lines if words[:1] == ["w"]]
    lone_words = (words[0] for words in lines if len(words) == 1)
    answer = next((word for word in lone_words if word in ("YES", "NO") or word.isdigit()), "")
    task = run.problem.task
    if sets and task is IccmaTask.SOME_EXTENSION:
        answer = "YES"
    elif sets and task is IccmaTask.EVERY_EXTENSION:
        answer = _fingerprint(sets)
    outcome, witness = "solved", ""
    # Solvers built on a SAT solver often exit with its status: 10 for satisfiable, 20 for not.
    if not answer or finished.status not in (0, 10, 20):
        outcome, answer = "timeout" if finished.status is None else "failed", ""
    elif answer == _WITNESSED.get(task):
        witness = _checked(run, sets[0]) if sets else "missing"
    seconds = round(finished.seconds, 4)
    return {"outcome": outcome, "seconds": seconds, "answer": answer, "witness": witness}


def _fingerprint(sets: list[list[str]]) -> str:
    return f"{len(sets)} sets {sha256(repr(sorted(sets)).encode()).hexdigest()[:12]}"


_framework_at = lru_cache(maxsize=1)(read_framework)


def _checked(run: _Run, members: list[str]) -> str:
    """Whether a witness is `valid`, `invalid` or `unchecked`.

    The verdict is kept on disk, as verifying a witness can be as hard as finding it.
    """
    # A credulous witness must contain the argument, and a sceptical counterexample must lack it.
    credulous = run.problem.task is IccmaTask.CREDULOUS
    if run.problem.needs_argument and (run.instance.argument in members) != credulous:
        return "invalid"
    key = f"{run.instance.digest} {run.semantics} {members}"
    record = run.witnesses / sha256(key.encode()).hexdigest()[:24]
    if not record.exists():
        try:
            framework = _framework_at(run.instance.path)
            valid = is_extension(framework, members, run.problem.semantics, timeout=run.timeout)
        except InputError:
            valid = False
        except TimeLimitError:
            return "unchecked"
        write_text(record, ["valid" if valid else "invalid"])
    return record.read_text()
