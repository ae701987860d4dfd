"""Runs many independent jobs, keeping each result so that a killed run can be resumed."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from importlib import import_module
from itertools import count
from pathlib import Path
from time import sleep
from typing import Any, TypeVar

import msgspec

from pdgp.plugins import install, registrations
from pdgp.support.errors import InputError, Notice, Place

_Job = TypeVar("_Job")
_POLLS_A_SECOND = 50
_RESUME = "with -o, the same command goes on from the results so far"

Result = dict[str, Any]
"""Anything that JSON can hold."""
Progress = Callable[[int, int], None]
"""A callback that is given the number of jobs done and the number in all."""


def run_jobs(
    work: Callable[[_Job], Result],
    jobs: Mapping[str, _Job],
    *,
    journal: Path | None = None,
    workers: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> dict[str, Result]:
    """The result of each job, by its key. A key must change whenever its job does.

    Jobs whose keys are in `journal` are not run again; new results are added as they come.
    They run in `workers` local processes, or on the Dask cluster at the address `scheduler`.
    """
    done = {key: result for key, result in _recorded(journal) if key in jobs}
    report = progress or (lambda *_: None)
    report(len(done), len(jobs))
    left = {key: job for key, job in jobs.items() if key not in done}
    if scheduler or workers > 1:
        work = partial(_with_plugins, registrations(), work)
    results = _on_cluster(work, left, scheduler) if scheduler else _results(work, left, workers)
    for key, result in results:
        done[key] = result
        if journal:
            with journal.open("a", encoding="utf-8") as stream:
                stream.write(json.dumps([key, result]) + "\n")
        report(len(done), len(jobs))
    return {key: done[key] for key in jobs}


def _with_plugins(registered: bytes, work: Callable[[_Job], Result], job: _Job) -> Result:
    install(registered)
    return work(job)


def _recorded(journal: Path | None) -> list[tuple[str, Result]]:
    if not (journal and journal.exists()):
        return []
    *lines, unfinished = journal.read_bytes().split(b"\n")
    # A kill may have left half a line, whose job is redone. Anything else is not ours to cut.
    lines += [] if b'["'.startswith(unfinished[:2]) else [unfinished]
    found = []
    for number, line in enumerate(lines, 1):
        try:
            found += [msgspec.json.decode(line, type=tuple[str, Result])] if line.strip() else []
        except (ValueError, msgspec.DecodeError):
            hint = "delete the line to run its job again, or choose another folder"
            place = Place(str(journal), number, 0, line.decode(errors="replace"))
            raise InputError("this is not a result that pdgp recorded", hint, place) from None
    os.truncate(journal, journal.stat().st_size - len(unfinished))
    return found


def _results(
    work: Callable[[_Job], Result], jobs: Mapping[str, _Job], workers: int
) -> Iterator[tuple[str, Result]]:
    if workers == 1:
        yield from ((key, work(job)) for key, job in jobs.items())
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed

    pool = ProcessPoolExecutor(min(workers, len(jobs) or 1))
    try:
        keys = {pool.submit(work, job): key for key, job in jobs.items()}
        yield from ((keys[future], future.result()) for future in as_completed(keys))
    except BrokenExecutor:
        raise InputError("a worker process was killed", _RESUME) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _on_cluster(
    work: Callable[[_Job], Result], jobs: Mapping[str, _Job], address: str
) -> Iterator[tuple[str, Result]]:
    """Run the jobs on a Dask cluster, which gives a lost worker's jobs to another."""
    try:
        distributed = import_module("distributed")
    except ImportError:
        hint = "install it with: pip install distributed (the extra 'cluster')"
        raise InputError("Dask is not installed", hint) from None
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        # Dask looks inside tuples for tasks, so each job travels closed up in a function.
        keys = {client.submit(partial(work, job), pure=False): key for key, job in jobs.items()}
        try:
            finished = distributed.as_completed(keys, loop=client.loop)
            while not finished.is_empty():
                _wait_for_some(finished, client, address)
                yield from ((keys[each], each.result()) for each in finished.next_batch())
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise InputError(f"the cluster lost a job: {error}", _RESUME) from None


def _wait_for_some(finished: Any, client: Any, address: str) -> None:
    """Wait for a job to finish. Having no workers is only noted: the cluster may be scaling up."""
    for polls in count(1):
        if finished.has_ready():
            return
        sleep(1 / _POLLS_A_SECOND)
        if polls % _POLLS_A_SECOND == 0 and not client.nthreads():
            message = f"the scheduler at {address} has no workers; waiting for one to join"
            warnings.warn(message, Notice, stacklevel=1)
