"""The live referee, over real sockets."""

import random
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPException
from itertools import count

import pytest
from effort import scaled
from referees import running

import pdgp

pytest.importorskip("starlette")

MOVES = "/dialogues/D1/moves"


@pytest.fixture
def tokens(referee):
    answer = referee.ask("/dialogues", body={"id": "D1", "agents": ["NGO", "PKF"]})
    assert answer.status == 201
    return answer.json["tokens"]


def test_moves_and_their_refusals(referee, tokens):
    def say(agent, move, **headers):
        return referee.ask(MOVES, tokens[agent], {"move": move}, **headers)

    assert say("NGO", "open_dialogue(NGO, D1)").json["number"] == 1
    entering = {"locution": "enter_dialogue", "speaker": "PKF", "dialogue": "D1"}
    assert referee.ask(MOVES, tokens["PKF"], entering).status == 201
    proposing = {"locution": "propose", "speaker": "PKF", "dialogue": "D1", "plan": 'é "x"\r'}
    first, retry = (say("PKF", proposing, idempotency_key="k") for _ in range(2))
    assert first == retry and first.status == 201
    assert say("PKF", "leave_dialogue(PKF, D1)", idempotency_key="k").status == 409

    refused = say("NGO", "propose(NGO, D1, Q)")
    assert (refused.status, refused.json["rule"]) == (409, "R3")
    assert "leave_dialogue(NGO, D1)" in refused.json["legal_moves"]
    assert say("NGO", "accept(NGO, D1").json["column"] == 15
    for bad in ("", "hello", "leave_dialogue(NGO, D1) leave_dialogue(NGO, D1)", "(" * 500, 7, {}):
        assert say("NGO", bad).status == 422
    for body in (b"", b"{", b"[]", b"\xff", b'{"move": "\\ud800"}', b"[" * 100_000):
        assert referee.ask(MOVES, tokens["NGO"], body).status == 422
    with suppress(ConnectionError):  # It may hang up before all is sent.
        assert say("NGO", "x" * 2**20).status == 413

    text = referee.ask("/dialogues/D1/transcript", tokens["NGO"]).text
    found = pdgp.check_transcript(pdgp.parse_transcript(text))
    assert (found.legal, text.count("\n"), found.dialogue().open.plan) == (True, 3, 'é "x"\n')
    assert referee.ask("/dialogues", body={"id": "D1", "agents": ["A", "B"]}).status == 409
    assert referee.ask("/dialogues", body={"id": "D2", "agents": ["A", "A"]}).status == 422


def test_a_wrong_or_missing_token_can_neither_speak_nor_read(referee, tokens, tmp_path):
    elsewhere = pdgp.create_dialogue(referee.url, "D2", ["NGO", "PKF"])["NGO"]
    paths = referee.ask("/openapi.json").json["paths"]
    guarded = [(p, method) for p in paths if "{id}" in p for method in paths[p]]
    assert len(guarded) > 10
    for path, method in guarded:
        body = {"move": "open_dialogue(NGO, D1)"} if method == "post" else None
        for token in (None, "wrong", tokens["NGO"][:-1], elsewhere):
            assert referee.ask(path.format(id="D1"), token, body).status == 401
        assert referee.ask(path.format(id="absent"), tokens["NGO"], body).status == 401
    for move in ("open_dialogue(PKF, D1)", "open_dialogue(NGO, D2)"):
        assert referee.ask(MOVES, tokens["NGO"], {"move": move}).status == 403
    assert referee.ask("/dialogues/D1/transcript", tokens["NGO"]) == (200, "")
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("r.db*"))
    assert b"PKF" in stored and tokens["NGO"].encode() not in stored


def test_other_sites_are_refused(referee):
    own = f"localhost:{referee.port}"
    assert referee.ask("/dialogues", host=own, origin=f"http://{own}").status == 200
    for headers in ({"host": "site.test"}, {"origin": "http://site.test"}, {"origin": "null"}):
        assert [referee.ask(path, **headers).status for path in ("/", "/dialogues")] == [403, 403]


def test_the_admin_token(cli, tmp_path):
    for option in ("--host 0.0.0.0", "--allow-host site.test"):
        refused = cli(f"pdgp serve --db a.db {option}")
        assert (refused.status, "needs an admin token" in refused.err) == (2, True)
    with running(tmp_path / "a.db", "--admin-token", "key", "--scenario", "example:ngo") as server:
        new = {"id": "D1", "agents": ["A", "B"]}
        agent = server.ask("/dialogues", "key", new).json["tokens"]["A"]
        for path, body in (("/dialogues", new), ("/dialogues", None), ("/scenario/view", None)):
            assert {server.ask(path, each, body).status for each in (None, "kex", agent)} == {401}
        assert server.ask("/dialogues", "key").json["dialogues"][0]["agents"] == ["A", "B"]
        assert server.ask("/dialogues/D1/transcript", "key").status == 401


def test_databases_that_are_not_for_this_referee(cli, tmp_path):
    with running(tmp_path / "r.db"):
        assert "another referee" in cli("pdgp serve --db r.db").err
    for name, statement in (("r.db", "PRAGMA user_version = 2"), ("x.db", "CREATE TABLE t (c)")):
        with closing(sqlite3.connect(name)) as database:
            database.execute(statement)
    (tmp_path / "text.db").write_text("not a database, " * 20)
    causes = {"r.db": "newer", "x.db": "another program's", "text.db": "not a database"}
    for name, cause in {**causes, "no/such.db": "No such file"}.items():
        refused = cli(f"pdgp serve --db {name}")
        assert (refused.status, cause in refused.err) == (2, True)


def test_the_event_stream_resumes(referee, tokens):
    ngo, pkf = (pdgp.Client(f"{referee.url}/dialogues/D1", token=t) for t in tokens.values())
    ngo.play("open_dialogue(NGO, D1)")
    pkf.play("enter_dialogue(PKF, D1)")
    with referee.connection() as connection:
        headers = {"authorization": f"Bearer {tokens['NGO']}", "last-event-id": "1"}
        connection.request("GET", "/dialogues/D1/events", headers=headers)
        lines = (line for line in connection.getresponse() if line.startswith((b"id", b"data")))
        assert next(lines) == b"id: 2\n" and b"enter_dialogue" in next(lines)
        pkf.play("propose(PKF, D1, P)")
        assert next(lines) == b"id: 3\n" and b"propose(PKF, D1, P)" in next(lines)
        referee.process.terminate()
        assert list(lines) == []


def test_verdicts_rest_on_what_was_said_and_hide_other_agents_orders(referee):
    john, paul = referee.clients("D1", ["John", "Paul"], admin_token=referee.admin_token)
    assert john.verdicts() == {}
    john.play("open_dialogue(John, D1)")
    assert paul.verdicts() == {}
    paul.play("enter_dialogue(Paul, D1)")
    john.play(next(each for each in john.legal_moves() if "PL1" in each["move"])["move"])
    verdicts = [
        each.verdicts(order)["PL1"]["verdict"]
        for each, order in ((john, ""), (paul, ""), (john, "Paul"), (john, "comfort > money"))
    ]
    assert verdicts == ["accepted", "rejected", "depends", "rejected"]
    a, b = referee.clients("D2", "AB")
    a.play("open_dialogue(A, D2)")
    b.play("enter_dialogue(B, D2)")
    a.play("propose(A, D2, P, values(promotes(v), demotes(w)))")
    assert b.verdicts("unheard > v > w")["P"]["verdict"] == "accepted"


def test_a_deliberation_is_served(referee):
    a1, a2 = referee.clients("D1", ["a1", "a2"], protocol="deliberation", goal="enjoy_dinner")
    for move in pdgp.read_transcript("example:restaurant").moves:
        {"a1": a1, "a2": a2}[move.speaker].play(move)
    assert a1.state()["options"]["pizzeria"]["status"] == "defensible"
    assert pdgp.check_transcript(pdgp.parse_transcript(a2.transcript())).legal
    with pytest.raises(pdgp.RefereeError, match="ended"):
        a1.play("a1: skip")


def test_racing_moves_leave_a_legal_transcript(referee):
    clients = referee.clients("D1", "ABC")
    clients[0].play("open_dialogue(A, D1)")
    for each in clients[1:]:
        each.play(f"enter_dialogue({each.agent}, D1)")

    def race(seed):
        rng, client, played = random.Random(seed), clients[seed % 3], {}
        for _ in range(40):
            moves = [
                m["move"]
                for m in client.legal_moves()
                if m["locution"] not in ("leave_dialogue", "agree")
            ]
            with suppress(pdgp.RefereeError, IndexError):
                move = rng.choice(moves)
                played[client.play(move)] = move
        return played

    with ThreadPoolExecutor(9) as pool:
        played = sorted(pair for each in pool.map(race, range(9)) for pair in each.items())
    text = clients[0].transcript()
    assert list(enumerate(text.splitlines(), 1))[3:] == played and len(played) > 30
    assert pdgp.check_transcript(pdgp.parse_transcript(text)).legal


def endless(name):
    yield from (("A", f"open_dialogue(A, {name})"), ("B", f"enter_dialogue(B, {name})"))
    for n in count():
        yield from (("A", f"propose(A, {name}, P{n})"), ("B", f"reject(B, {name}, P{n})"))


def test_no_acknowledged_move_is_lost_or_doubled_by_repeated_kills(tmp_path):
    rng, database, names = random.Random(0), tmp_path / "r.db", [f"D{n}" for n in range(6)]
    with running(database) as server:
        tokens = {name: pdgp.create_dialogue(server.url, name, "AB") for name in names}
    scripts = {name: endless(name) for name in names}
    due = {name: next(scripts[name]) for name in names}
    acknowledged = {name: [] for name in names}

    def load(server, name, busy):
        """A move that got no answer is sent again, with its key, to the next referee."""
        with suppress(OSError, HTTPException):
            while True:
                (agent, move), number = due[name], len(acknowledged[name]) + 1
                path, key = f"/dialogues/{name}/moves", str(number)
                answer = server.ask(path, tokens[name][agent], {"move": move}, idempotency_key=key)
                assert (answer.status, answer.json["number"]) == (201, number)
                acknowledged[name].append(move)
                due[name] = next(scripts[name])
                busy.set()

    for _ in range(scaled(50)):
        with ThreadPoolExecutor(len(names)) as pool, running(database) as server:
            busy = {name: threading.Event() for name in names}
            loads = [pool.submit(load, server, name, busy[name]) for name in names]
            assert all(each.wait(30) for each in busy.values())
            time.sleep(rng.uniform(0, 0.04))
        assert [each.result() for each in loads] == [None] * len(names)
    with running(database) as server:
        for name, moves in acknowledged.items():
            stored = server.ask(
                f"/dialogues/{name}/transcript", tokens[name]["A"]
            ).text.splitlines()
            assert stored in (moves, [*moves, due[name][1]])


def test_schemathesis_finds_no_server_error(referee, tokens, tmp_path):
    pytest.importorskip("schemathesis")
    referee.ask(MOVES, tokens["NGO"], {"move": "open_dialogue(NGO, D1)"})
    (tmp_path / "schemathesis.toml").write_text(
        '[parameters]\n"path.id" = "D1"\n"query.wait" = 0\n'
    )
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [
        *(sys.executable, "-m", "schemathesis.cli", "run", f"{referee.url}/openapi.json"),
        *("-H", f"Authorization: Bearer {tokens['NGO']}", "--checks", checks, "--seed", "1"),
        *("--max-examples", str(scaled(25)), "--phases", "examples,coverage,fuzzing"),
        *("--exclude-operation-id", "get_events"),  # It never ends.
    ]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=240)
    assert run.returncode == 0 and "passed" in run.stdout, run.stdout + run.stderr


def test_a_person_plays_to_agreement_in_a_browser(referee, page):
    page.goto(f"{referee.url}/#admin={referee.admin_token}")
    page.get_by_role("button", name="Create").click()
    links = {a: page.get_by_text(f"Play as {a}").get_attribute("href") for a in ("John", "Paul")}
    page.goto(f"{referee.url}/{links['John']}")
    paul, scenario = (
        pdgp.Client(f"{referee.url}/{links['Paul']}"),
        pdgp.read_scenario("example:journey"),
    )

    def pick(name):
        page.locator("#offers button", has_text=name).click()

    pick("open_dialogue")
    with ThreadPoolExecutor(1) as pool:
        try:
            pool.submit(pdgp.join, paul, scenario, patience=60)
            pick("John proposes PL2")
            page.get_by_text("Paul accepts PL2.").wait_for()
            page.get_by_role("button", name="Nothing to add").click()
            page.get_by_text("Paul proposes").first.wait_for()
            pick("question(John")
            page.get_by_label("element").fill("the <b>fare</b>")
            page.get_by_role("button", name="Play").click()
            page.get_by_text('John asks of "the <b>fare</b>"').wait_for()
            while not paul.state()["finished"]:
                offers = page.locator("#offers button")
                wanted = offers.filter(has_text="John rejects").or_(
                    offers.filter(has_text="agrees on PL2")
                )
                with suppress(Exception):
                    wanted.first.click(timeout=200)
                page.get_by_role("button", name="Nothing to add").click()
            page.get_by_text("Agreed on PL2").wait_for()
        finally:
            pdgp.Client(f"{referee.url}/{links['John']}").play("leave_dialogue(John, D1)")


def test_dragging_values_changes_the_verdicts(referee, page):
    page.goto(f"{referee.url}/#admin={referee.admin_token}")
    card, values = (
        page.locator("#reasons .card", has_text="PL1 (coach)"),
        page.locator("#values li"),
    )
    card.locator(".verdict.accepted").wait_for()
    values.get_by_text("comfort").drag_to(values.first, target_position={"x": 20, "y": 2})
    card.locator(".verdict.rejected").wait_for()
    values.first.press("ArrowDown")
    card.locator(".verdict.accepted").wait_for()
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
