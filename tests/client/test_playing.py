"""Our agents at a live referee, with each other and with strangers."""

import random
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from effort import scaled
from referees import PDGP

import pdgp


@pytest.mark.parametrize(
    ("scenario", "options"),
    [
        ("ngo", {}),
        ("journey", {"policy": "thesis", "starter": "Paul"}),
        ("ngo-relief", {"refine": True}),
    ],
)
def test_joined_processes_play_the_simulated_dialogue(referee, cli, scenario, options):
    played = pdgp.simulate(pdgp.read_scenario(f"example:{scenario}"), **options)
    agents = list(played.record.scenario.agents)
    tokens = pdgp.create_dialogue(referee.url, "D1", agents)
    flags = [
        f"--{k}" if v is True else f"--{k}={v}"
        for k, v in ({"starter": agents[0]} | options).items()
    ]
    command = [
        *PDGP,
        "join",
        referee.url,
        "--scenario",
        f"example:{scenario}",
        "-o",
        "D1.txt",
        *flags,
    ]
    joined = [
        subprocess.Popen(
            [*command, "--agent", a, "--token", token], stdout=subprocess.PIPE, text=True
        )
        for a, token in tokens.items()
    ]
    assert all(f"Agreed: {played.agreed}" in each.communicate(timeout=90)[0] for each in joined)
    stored = pdgp.Client(referee.url, "D1", tokens[agents[0]]).transcript()
    assert pdgp.parse_transcript(stored).moves == played.moves
    assert cli(f"pdgp check D1.txt --scenario example:{scenario}").status == 0


@pytest.mark.parametrize("seed", range(scaled(12)))
def test_our_agent_copes_with_a_stranger_who_says_anything_legal(referee, seed):
    john, paul = referee.clients("D1", ["John", "Paul"])
    john.play("open_dialogue(John, D1)")
    rng, scenario = random.Random(seed), pdgp.read_scenario("example:journey")
    with ThreadPoolExecutor(1) as pool:
        ours = pool.submit(pdgp.join, paul, scenario, patience=0.02)
        next(john.moves(after=1))
        for _ in range(60):
            if moves := [m["move"] for m in john.legal_moves() if "leave" not in m["move"]]:
                with suppress(pdgp.RefereeError):
                    john.play(rng.choice(moves).replace("PLAN1", "PL3"))
            time.sleep(rng.choice([0, 0, 0.01]))
        john.play("leave_dialogue(John, D1)")
        assert "Paul" in ours.result(60).record.state.left
    assert pdgp.check_transcript(pdgp.parse_transcript(john.transcript())).legal


def test_our_agent_examines_a_plan_that_is_only_named(referee):
    john, paul = referee.clients("D1", ["John", "Paul"])
    john.play("open_dialogue(John, D1)")
    with ThreadPoolExecutor(1) as pool:
        scenario = pdgp.read_scenario("example:journey")
        pool.submit(pdgp.join, paul, scenario, starter="John", patience=1)
        moves = john.moves(after=1)
        next(moves)
        john.play("propose(John, D1, PL1)")
        assert [next(moves)["move"] for _ in range(2)][1].endswith("PL1, CQSE-02, comfort)")
        john.play("leave_dialogue(John, D1)")
