"""A time limit that long loops check, however deep they lie.

>>> with time_allowed(0):
...     check_time()
Traceback (most recent call last):
pdgp.support.errors.TimeLimitError: the time limit was reached before an answer
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf, isnan
from time import monotonic

from pdgp.support import limits
from pdgp.support.errors import InputError, TimeLimitError

_deadline = ContextVar("deadline", default=inf)


def bounded(seconds: float) -> float:
    """Cap a time limit at what timers and planners can hold, which is as good as no limit."""
    if isnan(seconds):
        raise InputError("the time limit is not a number", "give seconds, or inf for no limit")
    return min(seconds, limits.SECONDS)


@contextmanager
def time_allowed(seconds: float) -> Iterator[None]:
    """Make `check_time` raise after this many seconds, or sooner if an outer limit says so."""
    earlier = _deadline.set(min(_deadline.get(), monotonic() + bounded(seconds)))
    try:
        yield
    finally:
        _deadline.reset(earlier)


def check_time() -> None:
    if monotonic() >= _deadline.get():
        raise TimeLimitError


def grace(seconds: float) -> float:
    """How long a search's last results may take to check, once it has used all these seconds."""
    return 0.25 + min(seconds, 100) / 20
