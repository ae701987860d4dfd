"""Runs many independent jobs, keeping each result so that a killed run can be resumed."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

_Job = TypeVar("_Job")

Result = dict[str, Any]
"""Anything that JSON can hold."""
Progress = Callable[[int, int], None]
"""Told how many jobs are done, and of how many."""


def run_jobs(
    work: Callable[[_Job], Result],
    jobs: Mapping[str, _Job],
    *,
    journal: Path | None = None,
    workers: int = 1,
    progress: Progress | None = None,
) -> dict[str, Result]:
    """The result of each job, by its key. A key must change whenever its job does.

    Jobs whose keys are in `journal` are not run again; new results are added as they come.
    """
    done = {key: result for key, result in _recorded(journal) if key in jobs}
    report = progress or (lambda *_: None)
    report(len(done), len(jobs))
    for key, result in _results(
        work, {key: job for key, job in jobs.items() if key not in done}, workers
    ):
        done[key] = result
        if journal:
            with journal.open("a", encoding="utf-8") as stream:
                stream.write(json.dumps([key, result]) + "\n")
        report(len(done), len(jobs))
    return {key: done[key] for key in jobs}


def _recorded(journal: Path | None) -> list[tuple[str, Result]]:
    if not (journal and journal.exists()):
        return []
    with journal.open("r+b") as stream:
        whole, newline, _ = stream.read().rpartition(b"\n")
        stream.truncate(
            len(whole + newline)
        )  # A kill may have left half a line; its job is redone.
    return [tuple(json.loads(line)) for line in whole.splitlines()]


def _results(
    work: Callable[[_Job], Result], jobs: Mapping[str, _Job], workers: int
) -> Iterator[tuple[str, Result]]:
    if workers == 1:
        yield from ((key, work(job)) for key, job in jobs.items())
        return
    from concurrent.futures import ProcessPoolExecutor, as_completed

    pool = ProcessPoolExecutor(workers)
    try:
        keys = {pool.submit(work, job): key for key, job in jobs.items()}
        yield from ((keys[future], future.result()) for future in as_completed(keys))
    finally:
        pool.shutdown(cancel_futures=True)
