"""Nothing that the referee or a private report shows depends on another agent's private part."""

import re
from contextlib import ExitStack
from itertools import product
from urllib.parse import quote

import pytest
import tomli_w
from referees import running

import pdgp

pytest.importorskip("starlette")

DOMAIN = """(define (domain roads) (:predicates (at ?p) (road ?p ?q)) (:functions (paid) (toll ?p))
  (:action go :parameters (?p ?q) :precondition (and (at ?p) (road ?p ?q))
    :effect (and (not (at ?p)) (at ?q) (increase (paid) (toll ?q)))))"""
PROBLEM = """(define (problem trip) (:domain roads) (:objects a b c)
  (:init (at a) (road a b) (road b c) (road a c) (= (paid) 0) (= (toll b) 1) (= (toll c) 2))
  (:goal (at c)))"""
PUBLIC = {
    "domain": "domain.pddl",
    "problem": "problem.pddl",
    "trust": "Bob > Ann",
    "values": {"cost": {"measure": "(paid)", "better": "lower"}, "fun": {}, "calm": {}},
    "norms": {"not-by-b": "(always (not (at b)))"},
}
ANN = {"prefers": "fun > cost > calm", "believes": ["(= (toll c) 3)"]}
PLANS = {
    "direct": {"by": "Ann", "steps": "(go a c)", "promotes": ["fun"], "demotes": ["calm"]},
    "anyones": {"steps": "(go a b)\n(go b c)", "promotes": ["calm"]},
}
BOBS = [
    # Each differs from the others in everything that is Bob's own.
    ({"prefers": "cost > fun > calm", "norms": []}, {}),
    (
        {
            "prefers": "calm",
            "believes": ["(not (road a c))", "(= (toll b) 77)", "(= (toll c) 99)"],
            "evidence": ["(road ?p ?q)", "(toll ?p)"],
            "expects": {"direct": {"demotes": ["fun"]}},
            "deadline": 1,
        },
        {
            "secret": {"by": "Bob", "steps": "(go a b)\n(go b c)", "demotes": ["fun"]},
            "secreted": {"by": "Bob", "steps": "(go a c)", "label": "hush"},
        },
    ),
]
MOVES = [
    "open_dialogue(Ann, D)",
    "enter_dialogue(Bob, D)",
    "propose(Ann, D, secret)",
    "question(Bob, D, secret, CQA-03, go(a, b))",
    "retract(Ann, D, secret)",
    "propose(Ann, D, secrets)",
    "reject(Bob, D, secrets)",
    "retract(Ann, D, secrets)",
    "propose(Bob, D, anyones)",
    "accept(Ann, D, anyones)",
    "propose(Bob, D, secreted)",
    "accept(Ann, D, secreted)",
    "propose(Ann, D, direct)",
    "question(Bob, D, direct, CQA-03, go(a, c))",
    "justify(Ann, D, direct, CQA-03, go(a, c), road(a, c))",
    "accept(Bob, D, direct)",
]


def scenario(folder, bob, plans, ann=ANN):
    folder.mkdir()
    (folder / "domain.pddl").write_text(DOMAIN)
    (folder / "problem.pddl").write_text(PROBLEM)
    data = {**PUBLIC, "agents": {"Bob": bob, "Ann": ann}, "plans": {**plans, **PLANS}}
    (folder / "s.toml").write_text(tomli_w.dumps(data))
    return folder / "s.toml"


def everything(server, token):
    """The answer of every route that reads, except the stream, which only repeats the moves."""
    paths = server.ask("/openapi.json").json["paths"]
    reading = [path for path, its in paths.items() if "get" in its and "events" not in path]
    orders = ["", "Bob", "Ann", "calm > fun", "secret"]
    return {
        (path, order): server.ask(f"{path.replace('{id}', 'D')}?audience={quote(order)}", token)
        for path, order in product(reading, orders)
        if not order or re.search("verdicts|scenario", path)
    }


def overheard(server, callers, *, hosted):
    admin = server.admin_token if hosted else None
    tokens = pdgp.create_dialogue(server.url, "D", ["Ann", "Bob"], admin_token=admin)
    heard = []
    for move in MOVES:
        own = tokens[re.search("Ann|Bob", move)[0]]
        heard.append(server.ask("/dialogues/D/moves", own, {"move": move}))
        heard += [everything(server, tokens.get(caller, caller)) for caller in callers]
    return heard


@pytest.fixture
def servers(tmp_path):
    with ExitStack() as stack:

        def start(*files):
            return [stack.enter_context(running(f.parent / "db", "--scenario", f)) for f in files]

        yield start


def test_no_reply_depends_on_another_agents_private_part(tmp_path, servers):
    pair = servers(*(scenario(tmp_path / str(n), *bob) for n, bob in enumerate(BOBS)))
    first, second = (overheard(each, ["Ann", None, "wrong"], hosted=True) for each in pair)
    assert first == second
    last = first[-3]
    verdicts = last["/dialogues/{id}/verdicts", ""].json["audiences"]["Ann"]["plans"]
    assert verdicts["direct"]["verdict"] == "accepted" and "secret" not in verdicts
    assert last["/scenario", ""].status == first[-2]["/scenario/verdicts", ""].status == 401
    hosts = [each.ask("/scenario/verdicts", each.admin_token) for each in pair]
    assert hosts[0].status == 200 and hosts[0] != hosts[1]


def test_a_guest_learns_nothing_by_taking_an_agents_name(tmp_path, servers):
    other = scenario(tmp_path / "other", *BOBS[1], ann={"prefers": "calm > cost"})
    pair = servers(scenario(tmp_path / "one", *BOBS[0]), other)
    first, second = (overheard(each, ["Ann", "Bob"], hosted=False) for each in pair)
    assert first == second
    assert first[-1]["/dialogues/{id}/verdicts", ""].status == 200


def test_the_host_keeps_its_dialogues_and_replaces_a_token(tmp_path):
    file = scenario(tmp_path / "s", *BOBS[1])
    with running(tmp_path / "db", "--scenario", file) as server:
        host = server.admin_token
        old = pdgp.create_dialogue(server.url, "D", ["Ann", "Bob"], admin_token=host)
        assert server.ask("/dialogues").json == {"dialogues": []}
        for token in (None, old["Ann"]):
            assert server.ask("/dialogues/D/tokens", token, {"agent": "Bob"}).status == 401
        with server.connection() as stream:
            stream.request(
                "GET", "/dialogues/D/events", None, {"authorization": f"Bearer {old['Bob']}"}
            )
            events = stream.getresponse()
            new = pdgp.replace_token(server.url, "D", "Bob", admin_token=host)
            pdgp.Client(server.url, "D", old["Ann"]).play(MOVES[0])
            assert b"open_dialogue" not in events.read()
    with running(tmp_path / "db", "--scenario", file) as server:
        assert server.admin_token != host
        assert server.ask("/dialogues/D", old["Bob"]).status == 401
        bob = pdgp.Client(server.url, "D", new)
        bob.play(MOVES[1])
        assert any("secreted" in offer["move"] for offer in bob.legal_moves())


@pytest.mark.parametrize(
    "options", ["--for Ann", "--for Ann --transcript t.dialogue", "--said --transcript t.dialogue"]
)
def test_a_private_report_leaves_out_what_others_never_said(cli, tmp_path, options):
    (tmp_path / "t.dialogue").write_text("\n".join([*MOVES[:2], *MOVES[8:10], *MOVES[12:]]))
    files = [scenario(tmp_path / str(n), *bob) for n, bob in enumerate(BOBS)]
    first, second = (cli(f"pdgp report {file} {options}") for file in files)
    assert first.status == 0 and "direct" in first.out and first == second
    assert ("fun &gt; cost" in first.out) == ("Ann" in options)
    assert "secreted" in cli(f"pdgp report {files[1]}").out
