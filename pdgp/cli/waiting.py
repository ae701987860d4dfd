"""On a terminal, a line that counts the seconds until a command has something to say."""

from __future__ import annotations

import sys
import threading
from itertools import count
from typing import Any, TextIO, cast

CLEAR_LINE = "\r\x1b[K"


class _Clock:
    def __init__(self, terminal: TextIO) -> None:
        self._terminal = terminal
        self._stopped = threading.Event()
        self._shown = False
        self.note = ""
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def _run(self) -> None:
        for seconds in count(1):
            if self._stopped.wait(1):
                return
            self._shown = True
            line = f"working, {seconds} s{self.note}"
            print(CLEAR_LINE + line, end="", file=self._terminal, flush=True)

    def stop(self) -> None:
        if not self._stopped.is_set():
            self._stopped.set()
            self._thread.join()
            print(CLEAR_LINE if self._shown else "", end="", file=self._terminal, flush=True)


class _Watched:
    """A stream that stops the clock before anything goes through it."""

    def __init__(self, stream: TextIO, clock: _Clock) -> None:
        self._stream = stream
        self.clock = clock

    def __getattr__(self, name: str) -> Any:
        if name in ("write", "writelines", "flush", "buffer"):
            self.clock.stop()
        return getattr(self._stream, name)


def show_waiting() -> None:
    """Count the seconds on standard error, until either output stream is first used."""
    clock = _Clock(sys.stderr)
    sys.stdout, sys.stderr = (cast("TextIO", _Watched(s, clock)) for s in (sys.stdout, sys.stderr))


def tell_progress(note: str) -> None:
    """Show this beside the seconds, if they are being counted."""
    if isinstance(sys.stderr, _Watched):
        sys.stderr.clock.note = f", {note}"
