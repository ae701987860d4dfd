"""What every command shares: start-up, notices, the time limit, and exit statuses."""

from __future__ import annotations

import gc
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import NoReturn

from pdgp.cli.failures import TIMED_OUT, complain, report
from pdgp.support.deadlines import bounded, grace
from pdgp.support.errors import Notice, TimeLimitError
from pdgp.support.files import protecting_inputs
from pdgp.support.wording import visible

_GRACE_SECONDS = 0.25


def launch(command: Callable[[], object]) -> NoReturn:
    """Run a command as the whole of this process."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's thread pool is never used.
    gc.set_threshold(200_000, 20, 100)
    sys.set_int_max_str_digits(0)  # A count of extensions may be that long.
    # Python's own handlers wait for clingo's grounder; the system's do not.
    for name in ("SIGINT", "SIGPIPE"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_DFL)
    _prepare_streams()
    status = 0
    try:
        with reporting():
            command()
    except SystemExit as stop:
        status = stop.code if isinstance(stop.code, int) else 0
    with suppress(OSError):
        sys.stderr.flush()
    os._exit(status)  # Freeing a large solver's memory piece by piece takes longer than most jobs.


def _prepare_streams() -> None:
    """Make both output streams write UTF-8, and replace any that is closed."""
    # Python makes a closed stream None. Notes may go unread, but a lost answer is a failure, so the
    # stand-in for standard output is read-only and writing to it raises.
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: PTH123, SIM115
    if sys.stdout is None:
        sys.stdout = open(os.open(os.devnull, os.O_RDONLY), "w")  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    if sys.stderr.isatty():
        from pdgp.cli.waiting import show_waiting

        show_waiting()


@contextmanager
def reporting() -> Iterator[None]:
    """Keep inputs safe, print notices and errors plainly, and give each error its exit status."""
    with warnings.catch_warnings(), protecting_inputs():
        warnings.simplefilter("default", Notice)
        warnings.showwarning = lambda message, *_, **__: complain(visible(f"note: {message}"))
        try:
            try:
                yield
            except SystemExit:
                sys.stdout.flush()  # A full disk may show only now.
                raise
            sys.stdout.flush()
        except Exception as error:
            sys.exit(report(error))


@contextmanager
def time_limit(seconds: float | None) -> Iterator[Callable[[], float | None]]:
    """End the process just after `seconds`, wherever it is. Gives a function for the time left."""
    if seconds is None:
        yield lambda: None
        return

    def stop() -> None:
        from pdgp.support.processes import stop_children

        stop_children()
        report(TimeLimitError())
        os._exit(TIMED_OUT)

    deadline = monotonic() + bounded(seconds)
    alarm = threading.Timer(bounded(seconds) + _GRACE_SECONDS, stop)
    alarm.daemon = True
    alarm.start()
    try:
        yield lambda: deadline - monotonic()
    finally:
        alarm.cancel()


@contextmanager
def searching(seconds: float) -> Iterator[None]:
    """Limit work with a planner, allowing a little longer for it to report its own timeout."""
    with interruptible(), time_limit(seconds + grace(seconds)):
        yield


@contextmanager
def interruptible() -> Iterator[None]:
    """Let Ctrl-C and SIGTERM unwind the stack, for a command that has children to stop."""
    earlier = {
        s: signal.signal(s, lambda number, _: sys.exit(128 + number))
        for s in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


@contextmanager
def sockets_in_use() -> Iterator[None]:
    """Ignore SIGPIPE, so that a peer that hangs up does not end the process."""
    if not hasattr(signal, "SIGPIPE"):
        yield
        return
    earlier = signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGPIPE, earlier)
