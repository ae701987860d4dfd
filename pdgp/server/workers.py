"""Processes that do the referee's solving, so that no dialogue can hold up another.

A thread would not do: it cannot be stopped, and it shares the interpreter with every move.
"""

from __future__ import annotations

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from starlette.requests import ClientDisconnect, Request

from pdgp.server.access import HttpError
from pdgp.server.worker import LENGTH, Briefing, framed
from pdgp.support import limits

# Ctrl-C is for the referee, which then stops its workers.
_PROGRAM = (
    "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); "
    "from pdgp.server.worker import work; work()"
)
_MOST_AT_WORK = 8
_MOST_IDLE = 3
_PROMPT_SECONDS = 0.5
"""A job that takes longer gives way to every other process."""
_T = TypeVar("_T")


class Workers:
    """A pool of worker processes, each of which does one job at a time."""

    def __init__(self, briefing: Briefing) -> None:
        """Each worker is sent `briefing` when it starts. None starts until there is a job."""
        self._briefing = framed(briefing)
        self._lanes = WeakValueDictionary[str, asyncio.Lock]()
        self._places = asyncio.Semaphore(_MOST_AT_WORK)
        self._idle: list[Process] = []
        self._all: set[Process] = set()
        self._closed = False

    async def run(self, lane: str, request: Request, job: Callable[..., _T], *given: object) -> _T:
        """Call `job`, a method of `Jobs`, in a worker.

        The jobs of one `lane` take turns. A job whose client has gone away is dropped.
        """
        async with self._lanes.setdefault(lane, asyncio.Lock()), self._places:
            if await request.is_disconnected():
                raise ClientDisconnect
            result: _T | Exception = await self._answer(await self._take(), (job, given))
        if isinstance(result, Exception):
            raise result
        return result

    async def _take(self) -> Process:
        """An idle worker. A spare is always kept, as starting one takes longer than most jobs."""
        self._idle = [worker for worker in self._idle if worker.returncode is None]
        while len(self._idle) < 2 and not self._closed:
            started = await self._start()
            self._idle.insert(0, started)
        if self._closed:
            self.close()
            raise HttpError(503, "the referee is stopping")
        return self._idle.pop()

    async def _start(self) -> Process:
        worker = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-c", _PROGRAM),
            stdin=PIPE,
            stdout=PIPE,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        )
        assert worker.stdin
        worker.stdin.write(self._briefing)
        self._all.add(worker)
        return worker

    async def _answer(self, worker: Process, job: object) -> Any:
        assert worker.stdin and worker.stdout
        loop, reusable = asyncio.get_running_loop(), False
        slow = loop.call_later(_PROMPT_SECONDS, _give_way, worker)
        try:
            async with asyncio.timeout(limits.SERVED_SECONDS):
                worker.stdin.write(framed(job))
                (length,) = LENGTH.unpack(await worker.stdout.readexactly(LENGTH.size))
                answer = pickle.loads(await worker.stdout.readexactly(length))
            reusable = loop.time() < slow.when()  # A lowered priority cannot be raised again.
        except TimeoutError:
            cause = f"there was no answer within {limits.SERVED_SECONDS} seconds"
            raise HttpError(503, cause, hint="run pdgp evaluate on the transcript") from None
        except asyncio.IncompleteReadError:
            raise HttpError(503, "the work was stopped before an answer") from None
        finally:
            slow.cancel()
            if reusable and len(self._idle) < _MOST_IDLE:
                self._idle.append(worker)
            else:
                self._stop(worker)
        return answer

    def _stop(self, worker: Process) -> None:
        self._all.discard(worker)
        with suppress(ProcessLookupError):
            worker.kill()

    def close(self) -> None:
        self._closed = True
        for worker in list(self._all):
            self._stop(worker)


def _give_way(worker: Process) -> None:
    if hasattr(os, "setpriority"):
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, worker.pid, 19)
