"""Deliberation against the slides and the definition of status."""

import random

import pytest
from effort import scaled
from hypothesis import given, settings, strategies as st

import pdgp
from pdgp.protocols.deliberation.rules import Choices
from pdgp.protocols.deliberation.trees import Forest
from pdgp.support.files import read_source

GAME = pdgp.protocol("deliberation")
HEADER = "protocol: deliberation\nagents: a, b, c\ngoal: g\n"
ASKED = "a: propose(P); a: skip; b: why-propose(P) -> m1; b: skip; "
REJECTED = "a: propose(P); a: skip; b: reject(P) -> m1; b: skip; c: why-reject(P) -> m2; c: skip; "
THREE = "a: propose(P); a: skip; b: propose(Q); b: skip; c: propose(R); "


def checked(moves, header=HEADER):
    return pdgp.check_transcript(pdgp.parse_transcript(header + moves.replace("; ", "\n")))


def test_the_restaurant(cli):
    found = cli("pdgp check example:restaurant --json").json
    statuses = {name: option["status"] for name, option in found["options"].items()}
    assert statuses == {"pizzeria": "defensible", "bistro": "justifiable"}
    assert (found["legal"], found["agreed"]) == (True, "bistro")
    assert "m6 a2" in cli("pdgp draw example:restaurant").out
    assert "Reply trees" in cli("pdgp report example:restaurant").out
    assert "att(m6,m4)." in cli("pdgp compile example:restaurant --to apx").out
    assert cli("pdgp format example:restaurant").out == read_source("example:restaurant").text


def test_the_slides_formal_example():
    """Its m6 attacks a move that is already out, which only the slides' own rule 2 forbids."""
    moves = (
        "m1 a: propose(c); a: skip; m2 b: why-propose(c) -> m1; b: skip; c: skip; "
        "m3 a: argue(g, p, leads(c, p, g) => do(c)) -> m2; a: skip; m4 b: why(p) -> m3; b: skip; "
        "m5 c: retract(p) -> m4; c: skip; a: skip; m6 b: argue(g, ~leads(c, g) => ~do(c)) -> m3"
    )
    state = checked(moves, HEADER + "relevance: off\n").dialogue()
    statuses = {reply.id: reply.status for reply in GAME.replies(state)}
    assert statuses == {"m1": "out", "m2": "in", "m3": "out", "m4": "in", "m5": "in", "m6": "in"}
    assert state.status("c") == "defensible"
    assert [each.rule for each in checked(moves).violations] == ["relevance"]


@pytest.mark.parametrize(
    ("rule", "moves"),
    [
        ("others-only", "a: propose(P); a: why-propose(P) -> m1"),
        ("relevance", ASKED + "c: reject(P) -> m1"),
        ("one-proposal", "a: propose(P); a: propose(Q)"),
        ("new-option", "a: propose(P); a: skip; b: propose(P)"),
        ("ordering", THREE + "c: prefer(P, Q); c: prefer-equal(Q, R); c: prefer(R, P)"),
        ("argue-for", ASKED + "c: argue(p => do(P)) -> m2"),
        ("argue-for", ASKED + "c: argue(g => do(Q)) -> m2"),
        ("argue-against", REJECTED + "a: argue(g => ~do(P)) -> m3"),
        ("turns", "a: propose(P); b: propose(Q)"),
        ("turns", "a: skip; b: skip; c: skip; a: skip; b: skip"),
        ("replies", "a: propose(P); a: skip; b: drop-propose(P) -> m1"),
        ("replies", "a: propose(P); a: skip; b: reject(Q) -> m1"),
        ("replies", "a: why(p) -> m9"),
        ("ids", "x a: propose(P); a: skip; x b: propose(Q)"),
        ("defeat", ASKED + "c: argue(g => do(P)) -> m2; c: skip; a: argue(q => r) -> m3"),
        ("no-repeats", THREE + "c: prefer(P, Q); c: prefer(P, Q)"),
    ],
)
def test_a_transcript_that_breaks_one_rule_alone(rule, moves):
    transcript = pdgp.parse_transcript(HEADER + moves.replace("; ", "\n"))
    violations = pdgp.check_transcript(transcript).violations
    assert [(each.line, each.rule) for each in violations] == [(len(transcript.entries), rule)]
    waived = {
        act: {"requires": tuple(each for each in its.requires if each.rule != rule)}
        for act, its in GAME.referee.rules.items()
    }
    before = pdgp.check_transcript(transcript, at=violations[0].line - 1).dialogue()
    if rule not in ("replies", "turns"):
        assert not GAME.referee.amended(waived).broken(before, transcript.moves[-1])


def test_one_slip_is_reported_once():
    text = read_source("example:restaurant").text
    for slip in ("a1: skip\n\nm2", "a2: skip\n\nm4"):
        damaged = pdgp.parse_transcript(text.replace(slip, slip[-2:]))
        assert [each.rule for each in pdgp.check_transcript(damaged).violations] == ["turns"]


def test_invalid_wins_over_in():
    state = checked(
        ASKED + "c: skip; a: drop-propose(P) -> m2; a: skip; b: skip; c: argue(g => do(P)) -> m2"
    ).dialogue()
    assert (next(GAME.replies(state)).status, state.status("P")) == ("in", "invalid")


@pytest.mark.parametrize(
    ("preferences", "leading"),
    [
        ("", "P"),
        ("c: prefer(Q, P)", "Q"),
        ("c: prefer(Q, P); c: skip; a: prefer(P, Q); a: skip; b: prefer(Q, P)", "Q"),
        ("c: prefer(Q, P); c: prefer(R, Q); c: skip; a: prefer(P, Q)", "R"),
        ("c: prefer(Q, P); c: skip; a: reject(Q) -> m2", "P"),
    ],
)
def test_the_outcome(preferences, leading):
    found = checked(THREE + preferences)
    assert (found.legal, GAME.details(found.dialogue())["leading"]) == (True, leading)


def by_definition(attackers, settled, node):
    return node in settled or not any(by_definition(attackers, settled, a) for a in attackers[node])


@settings(max_examples=scaled(150))
@given(st.randoms(use_true_random=True))
def test_the_forest_against_the_definition(rng):
    forest, attackers, settled = Forest().with_root("0"), {"0": []}, set()
    for number in range(1, 45):
        target = rng.choice(list(attackers)[-rng.choice([1, 3, 50]) :])
        was = by_definition(attackers, settled, "0")
        probed = attackers | {target: [*attackers[target], "new"], "new": []}
        assert forest.matters(target) == (by_definition(probed, settled, "0") != was)
        if rng.random() < 0.08:
            forest, settled = forest.with_settled(target), settled | {target}
        else:
            forest = forest.with_attack(str(number), target)
            attackers |= {target: [*attackers[target], str(number)], str(number): []}
        assert dict(forest.statuses()) == {
            n: by_definition(attackers, settled, n) for n in attackers
        }


def random_dialogue(seed):
    rng = random.Random(seed)
    options = {"goal": "g", "relevance": rng.choice(["on", "off"])}
    header = pdgp.Header(GAME, "D1", tuple("abcd"[: rng.randint(2, 4)]), options)
    state, moves = GAME.start(header), []
    while len(moves) < 70 and not state.finished:
        choices = Choices("PQ", pdgp.Term(rng.choice(["p", "q", "r s"])))
        legal = list(GAME.referee.legal_moves(state, state.speaker, choices))
        moves.append(rng.choice(legal[-1:] if rng.random() < 0.3 > state.skips else legal))
        state = GAME.referee.play(state, moves[-1])
    return pdgp.Transcript.of(moves, header=header), state


@settings(max_examples=scaled(120))
@given(st.integers(0, 10**9))
def test_status_is_the_grounded_labelling(seed):
    transcript, state = random_dialogue(seed)
    (labels,) = pdgp.labellings(pdgp.reply_framework(state), "grounded")
    statuses = dict.fromkeys(labels.accepted, "in") | dict.fromkeys(labels.rejected, "out")
    assert {reply.id: reply.status for reply in GAME.replies(state)} == statuses
    again = pdgp.parse_transcript(pdgp.format_transcript(transcript))
    assert (again.moves, pdgp.check_transcript(again).dialogue()) == (transcript.moves, state)


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("protocol: delibration", "1", "did you mean 'deliberation'"),
        ("% note\nprotocol: deliberation\nagents: a, b", "2", "their goal"),
        (HEADER + "relevance: maybe", "4", "on or off"),
        (HEADER + "goal: h", "4", "twice"),
        (HEADER.replace("b, c", "a"), "2", "two agents"),
        (HEADER.replace("g\n", "eat well\n"), "3", "quote"),
    ],
)
def test_bad_headers(text, place, cause):
    with pytest.raises(pdgp.InputError, match=rf"(?s)<text>:{place}: .*{cause}"):
        pdgp.parse_transcript(text)
