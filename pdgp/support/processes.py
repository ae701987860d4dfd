"""Running another program under caps on time and memory. POSIX only."""

from __future__ import annotations

import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from math import ceil
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from pdgp.support.deadlines import bounded
from pdgp.support.errors import InputError

_running: set[int] = set()


class Finished(NamedTuple):
    """How a command ended, how long it took, and what it printed."""

    status: int | None
    """The exit status, or None if the time ran out."""
    seconds: float
    output: str
    errors: str


def command_of(text: str) -> list[str]:
    """The words of a command line, its program made absolute. No shell is involved."""
    try:
        program, *words = shlex.split(text)
    except ValueError:
        hint = "give a program and its arguments"
        raise InputError(f"cannot read the command {text!r}", hint) from None
    if (found := shutil.which(os.path.expanduser(program))) is None:  # noqa: PTH111
        raise InputError(f"there is no program {program!r}", "give its path, or put it on PATH")
    return [str(Path(found).absolute()), *words]


def _kill(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)


def stop_children() -> None:
    """Kill every program that `run_capped` is waiting for."""
    for group in list(_running):
        _kill(group)


def run_capped(
    command: Sequence[str],
    seconds: float,
    megabytes: int | None = None,
    *,
    folder: str | None = None,
) -> Finished:
    """Run a command to its end or to the time limit, and leave none of its children behind."""
    import resource

    seconds = bounded(seconds)

    def lower(limit: int, wanted: int) -> None:
        hard = resource.getrlimit(limit)[1]  # No process may raise this.
        most = min(wanted, sys.maxsize if hard == resource.RLIM_INFINITY else hard)
        resource.setrlimit(limit, (most, most))

    def cap() -> None:
        # The limit on processor time stops it even if pdgp itself is killed.
        lower(resource.RLIMIT_CPU, ceil(seconds + 1) * (os.cpu_count() or 1))
        if megabytes:
            lower(resource.RLIMIT_AS, megabytes << 20)

    # Files, unlike pipes, never fill up and block the program while nothing reads them.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                preexec_fn=cap,
                start_new_session=True,
            )
        except OSError as error:
            raise InputError(f"cannot run {command[0]}: {error.strerror}") from None
        began, alarm = perf_counter(), threading.Timer(seconds, _kill, [process.pid])
        alarm.start()
        _running.add(process.pid)
        try:
            status = process.wait()
            took = perf_counter() - began
        finally:
            alarm.cancel()
            _kill(process.pid)  # Its children may have outlived it.
            _running.discard(process.pid)
            alarm.join()
        output.seek(0)
        errors.seek(0)
        texts = (stream.read().decode(errors="replace") for stream in (output, errors))
        return Finished(None if took >= seconds else status, took, *texts)
