"""How much time and how many threads a job may use."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from time import monotonic
from typing import TypeVar

from pdgp.support.deadlines import bounded
from pdgp.support.errors import InputError, TimeLimitError

_USUAL_THREADS = 4
_MOST_THREADS = 64
_BETWEEN_CHECKS = 4096
_Item = TypeVar("_Item")


class Budget:
    """The time and threads that one task may use. The clock starts when it is made.

    `threads` defaults to the number of cores available, up to four.
    """

    def __init__(self, timeout: float | None = None, threads: int | None = None) -> None:
        if threads is None:
            has_affinity = hasattr(os, "sched_getaffinity")
            cores = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count()
            threads = min(cores or 1, _USUAL_THREADS)
        if not 1 <= threads <= _MOST_THREADS:
            raise InputError(f"cannot use {threads} threads", f"give 1 to {_MOST_THREADS}")
        self.threads = threads
        self._deadline = None if timeout is None else monotonic() + bounded(timeout)

    def check(self) -> None:
        if self._deadline is not None and monotonic() >= self._deadline:
            raise TimeLimitError

    def checking(self, items: Iterable[_Item]) -> Iterator[_Item]:
        """Yield the items, checking the time limit before every few thousand."""
        remaining = iter(items)
        while batch := list(islice(remaining, _BETWEEN_CHECKS)):
            self.check()
            yield from batch
