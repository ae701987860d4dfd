"""Times a quiet dialogue's moves and verdicts, alone and beside dialogues that load the referee.

python benchmarks/isolation.py [--moves N] [--values N] [--seconds N]
"""

import argparse
import json
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import count, islice
from pathlib import Path
from statistics import median, quantiles

from referee import script

import pdgp


@contextmanager
def serving(database):
    command = [sys.executable, "-m", "pdgp", "serve", "--db", database, "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield json.loads(process.stdout.readline())["url"]
        finally:
            process.terminate()


def send(url, route, token):
    connection = HTTPConnection(url.removeprefix("http://"))
    connection.request("GET", route, headers={"authorization": f"Bearer {token}"})
    return connection


def seated(url, name):
    return {a: pdgp.Client(url, name, t) for a, t in pdgp.create_dialogue(url, name, "AB").items()}


def quiet(url, names, lasts):
    """Dialogues of ten moves, one after another, with verdicts after each move."""
    moves, verdicts = [], []
    while lasts():
        clients = seated(url, name := f"Q{next(names)}")
        for agent, move in islice(script(name), 10):
            began = time.perf_counter()
            clients[agent].play(move)
            played = time.perf_counter()
            clients[agent].verdicts()
            moves.append(played - began)
            verdicts.append(time.perf_counter() - played)
            time.sleep(0.005)
    return moves, verdicts


def many_values(url, values):
    """Forty requests for verdicts are abandoned, again and again, and one more is waited for."""
    tokens = pdgp.create_dialogue(url, "heavy", "AB")
    a, b = (pdgp.Client(url, "heavy", token) for token in tokens.values())
    a.play("open_dialogue(A, heavy)")
    b.play("enter_dialogue(B, heavy)")
    claims = ", ".join(f"{'promotes' if n % 2 else 'demotes'}(v{n})" for n in range(values))
    a.play(f"propose(A, heavy, P, values({claims}))")

    def load():
        for connection in [send(url, "/dialogues/heavy/verdicts", tokens["A"]) for _ in range(40)]:
            connection.close()
        a.verdicts()

    return load


def report(label, times, idle):
    cells = (
        f"{kind} {1000 * median(its):5.1f} ms ({median(its) / median(alone):.1f}x), "
        f"95% {1000 * quantiles(its, n=20)[-1]:5.1f}, worst {1000 * max(its):5.0f}"
        for kind, its, alone in zip(("moves", "verdicts"), times, idle, strict=True)
    )
    print(f"{label:22}", "   ".join(cells))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=200_000)
    parser.add_argument("--values", type=int, default=120)
    parser.add_argument("--seconds", type=float, default=5)
    options, names = parser.parse_args(), count()

    def beside(url, load, seconds=options.seconds):
        """The load runs at least once, and is repeated until the time is up."""
        end = time.monotonic() + seconds

        def repeat():
            load()
            while time.monotonic() < end:
                load()

        (thread := threading.Thread(target=repeat)).start()
        return quiet(url, names, thread.is_alive)

    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder, "db")
        with serving(database) as url:
            token = pdgp.create_dialogue(url, "long", "AB")["A"]
        with closing(sqlite3.connect(database)) as store, store:
            moves = enumerate(islice(script("long"), options.moves), 1)
            rows = (("long", number, *move) for number, move in moves)
            store.executemany("INSERT INTO moves VALUES (?, ?, ?, ?, NULL)", rows)
        with serving(database) as url:

            def fetching(route):
                return lambda: send(url, f"/dialogues/long/{route}", token).getresponse().read()

            beside(url, lambda: time.sleep(2), 0)  # The workers start.
            idle = beside(url, lambda: time.sleep(0.1))
            report("idle", idle, idle)
            report("abandoned verdicts", beside(url, many_values(url, options.values)), idle)
            report("loading a long one", beside(url, fetching("moves?after=0"), 0), idle)
            for route in ("state", "transcript", "verdicts"):
                report(f"its {route}", beside(url, fetching(route)), idle)


if __name__ == "__main__":
    main()
