"""One of the referee's worker processes. Jobs and answers are pickles, each after its length."""

from __future__ import annotations

import os
import pickle
import sys
import threading
import warnings
from pathlib import Path
from queue import SimpleQueue
from struct import Struct
from typing import NamedTuple

from pdgp import plugins
from pdgp.scenario.model import Scenario
from pdgp.server.jobs import Jobs
from pdgp.server.store import Archive
from pdgp.support.errors import InputError, Notice

LENGTH = Struct("!Q")


class Briefing(NamedTuple):
    """What a worker is sent when it starts. `registered` holds the plugins to install."""

    database: Path
    scenario: Scenario | None
    registered: bytes


def framed(message: object) -> bytes:
    data = pickle.dumps(message)
    return LENGTH.pack(len(data)) + data


def _listen(inbox: SimpleQueue[bytes]) -> None:
    """Read jobs in a thread, so that the worker ends with the referee even in the middle of one."""
    while len(head := sys.stdin.buffer.read(LENGTH.size)) == LENGTH.size:
        inbox.put(sys.stdin.buffer.read(*LENGTH.unpack(head)))
    os._exit(0)


def work() -> None:
    answers, sys.stdout = sys.stdout.buffer, sys.stderr  # A plugin may print.
    warnings.simplefilter("ignore", Notice)
    inbox = SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=[inbox], daemon=True).start()
    briefing: Briefing = pickle.loads(inbox.get())
    plugins.install(briefing.registered)
    jobs = Jobs(Archive(briefing.database), briefing.scenario)
    while True:
        job, given = pickle.loads(inbox.get())
        try:
            answer = job(jobs, *given)
        except InputError as error:
            answer = error
        answers.write(framed(answer))
        answers.flush()
