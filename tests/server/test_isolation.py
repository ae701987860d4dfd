"""One dialogue, or one damaged file, does no harm to the rest of the referee."""

import os
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest
from referees import PDGP, running

import pdgp

pytest.importorskip("starlette")

STUCK = """import pdgp, time
def stuck(look):
    open(STARTED, "a").write(f"{__import__('os').getpid()} ")
    time.sleep(600)
pdgp.register_question(pdgp.Question("CQX-01", 4, "suitability", "?", pdgp.Force.OBJECTION, stuck))
"""


def opened(server, name, **more):
    a, b = server.clients(name, ["John", "Paul"], **more)
    a.play(f"open_dialogue(John, {name})")
    b.play(f"enter_dialogue(Paul, {name})")
    return a, b


def is_running(pid):
    found = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True)
    return found.stdout.strip()[:1] not in ("", "Z")


def until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_endless_work_holds_up_no_dialogue_and_ends_with_the_referee(tmp_path, stop):
    started = tmp_path / "started"
    (tmp_path / "stuck.py").write_text(STUCK.replace("STARTED", repr(str(started))))
    options = {"plugin": tmp_path / "stuck.py"}
    with running(tmp_path / "db", "--scenario", "example:journey", **options) as server:
        for _ in range(40):
            with server.connection() as connection:
                headers = {"authorization": f"Bearer {server.admin_token}"}
                connection.request("GET", "/scenario/verdicts", None, headers)
                until(lambda: started.exists() and started.read_text())
        john, paul = opened(server, "D")
        john.play("propose(John, D, P, values(promotes(v)))")
        assert paul.verdicts("v")["P"]["verdict"] == "accepted"
        (worker,) = started.read_text().split()
        server.process.send_signal(stop)
        server.process.wait(60)
        until(lambda: not is_running(worker))


POISONS = [
    "PL_misspelt",
    "P, values(promotes(unheard), demotes(money))",
    "P, values(promotes(money)), expected(amount(money, much), what(ever))",
    "P, values(promotes(money)), expected(=(money, much))",
    'P, plan(fly(x) at 1), definitions(nonsense), goal("(and")',
    f"P, values({', '.join(f'promotes(v{n})' for n in range(201))})",
]


@pytest.mark.parametrize("hosted", [True, False])
def test_no_proposal_costs_the_others_their_verdicts(tmp_path, hosted):
    with running(tmp_path / "db", "--scenario", "example:journey") as server:
        for number, poison in enumerate(POISONS):
            name, plan = f"D{number}", poison.split(",")[0]
            john, paul = opened(server, name, admin_token=server.admin_token if hosted else None)
            john.play(f"propose(John, {name}, good, values(promotes(money)))")
            paul.play(f"accept(Paul, {name}, good)")
            before = paul.verdicts("money")
            john.play(f"propose(John, {name}, {poison})")
            assert paul.verdicts("money")["good"] == before["good"], poison
            john.play(f"retract(John, {name}, {plan})")
            assert paul.verdicts("money") == before and before["good"]["verdict"] == "accepted"


def test_every_route_answers_after_every_move_of_every_protocol(tmp_path):
    talks = pdgp.negotiate(pdgp.read_program("example:picture-mirror")).transcript
    transcripts = [talks, *map(pdgp.read_transcript, ["example:restaurant", "example:ngo-meeting"])]
    with running(tmp_path / "db") as server:
        paths = server.ask("/openapi.json").json["paths"]
        routes = [
            p for p, its in paths.items() if "get" in its and "{id}" in p and "events" not in p
        ]
        for transcript in transcripts:
            header, moves = transcript.header, transcript.moves
            name = getattr(moves[0], "dialogue", header.protocol.name)
            agents = header.agents or dict.fromkeys(move.speaker for move in moves)
            tokens = pdgp.create_dialogue(
                server.url, name, agents, protocol=header.protocol.name, **header.settings
            )
            for move in moves:
                pdgp.Client(server.url, name, tokens[move.speaker]).play(move)
                for route in routes:
                    wanted = 422 if "verdicts" in route and header.agents else 200
                    for token in tokens.values():
                        assert server.ask(route.format(id=name), token).status == wanted, route


@pytest.fixture
def database(tmp_path):
    with running(tmp_path / "db") as server:
        tokens = {}
        for name in ("D", "E"):
            tokens[name] = pdgp.create_dialogue(server.url, name, "AB")["A"]
            for move in (f"open_dialogue(A, {name})", f"leave_dialogue(A, {name})"):
                pdgp.Client(server.url, name, tokens[name]).play(move)
    change(tmp_path / "db", "PRAGMA wal_checkpoint(TRUNCATE)")
    return tmp_path / "db", tokens


def change(path, statement):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(statement)


def overwrite_a_page(path):
    with Path(path).open("r+b") as file:
        file.seek(5 * 4096)
        file.write(b"\xff" * 4096)


@pytest.mark.parametrize(
    "damage",
    [
        overwrite_a_page,
        lambda path: os.truncate(path, 3 * 4096),
        "DROP TABLE moves",
        "DELETE FROM moves WHERE number = 1",
        "DELETE FROM agents WHERE dialogue = 'D'",
        "UPDATE dialogues SET settings = '{'",
    ],
)
def test_a_damaged_database_is_refused_at_the_start(database, damage):
    path, _ = database
    damage(path) if callable(damage) else change(path, damage)
    command = [*PDGP, "serve", "--db", path, "--port", "0"]
    run = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert run.returncode == 2 and run.stderr.startswith(f"{path}: error: ")


def test_a_damaged_move_closes_only_its_own_dialogue(database):
    path, tokens = database
    change(path, "UPDATE moves SET text = 'lea#e(' WHERE number = 2 AND dialogue = 'D'")
    with running(path) as server:
        damaged, sound = (server.ask(f"/dialogues/{name}", tokens[name]) for name in "DE")
        assert (damaged.status, sound.status) == (503, 200) and "move 2" in damaged.text
