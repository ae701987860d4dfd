"""The referee: each precondition, the thesis's dialogues, and walks through the legal moves."""

import random

import pytest
from effort import scaled
from hypothesis import given, settings, strategies as st
from msgspec.structs import replace

import pdgp
from pdgp import PDGP, Dialogue, Menu, Term, parse_term
from pdgp.protocols.pdgp.moves import SIGNATURES, Locution, Move, Stage

# Moves are written short here, as `locution speaker arguments`, in dialogue D.
ONE = "open_dialogue A"
TWO = f"{ONE}; enter_dialogue B"
THREE = f"{TWO}; enter_dialogue C"
OPEN = f"{THREE}; propose A P"
ASKED = f"{OPEN}; question B P CQA1 e"
CHALLENGED = f"{OPEN}; challenge B P CQA1 e t x"
EVALUATING = f"{ASKED}; concede A P CQA1"
CHANGING = f"{EVALUATING}; propose_change B P Refining"
REFINING = f"{CHANGING}; accept_change A P Refining; accept_change C P Refining"
AMENDED = f"{REFINING}; propose B P s@1"
DOUBTED = f"{AMENDED}; question A P CQA1 s@1"
ACCEPTED = f"{OPEN}; accept B P; accept C P"
SEVERAL = f"{ACCEPTED}; propose B Q; accept A Q; accept C Q; propose C R; accept A R; accept B R"
SELECTING = f"{SEVERAL}; agree A P"

STAGE, IS_OPEN, PENDING = "the stage is", "is the open proposal", "no attack is pending"


def attacks(word, rest):
    move = f"{word} B P CQA1 e{rest}"
    return (OPEN, move), {
        STAGE: (CHANGING, f"{word} B P CQA2 e{rest}"),
        IS_OPEN: (OPEN, f"{word} B Q CQA1 e{rest}"),
        "catalogue": (OPEN, f"{word} B P CQA99 e{rest}"),
        "a Respondent or": (OPEN, f"{word} A P CQA1 e{rest}"),
        "has not accepted": (f"{OPEN}; accept B P", move),
        PENDING: (ASKED, f"{word} C P CQA2 e{rest}"),
        "has not put": (EVALUATING, move),
    }


def answers(word, rest, before, other):
    return (before, f"{word} A P CQA1{rest}"), {
        STAGE: (f"{before}; propose_change A P Refining", f"{word} A P CQA1{rest}"),
        IS_OPEN: (before, f"{word} A Q CQA1{rest}"),
        "is pending": (other, f"{word} A P CQA1{rest}"),
        "one attacked": (before, f"{word} C P CQA1{rest}"),
        "did not make": (before, f"{word} B P CQA1{rest}"),
        "names the pending": (before, f"{word} A P CQA2{rest}"),
    }


def replies(word):
    return (CHANGING, f"{word} A P Refining"), {
        STAGE: (EVALUATING, f"{word} A P Refining"),
        IS_OPEN: (CHANGING, f"{word} A Q Refining"),
        "another agent asked": (CHANGING, f"{word} B P Refining"),
    }


def decisions(word, speaker, wrong_speaker, **more):
    return (AMENDED, f"{word} {speaker} P s@1"), {
        STAGE: (EVALUATING, f"{word} {speaker} P s@1"),
        IS_OPEN: (AMENDED, f"{word} {speaker} Q s@1"),
        "proposed and undecided": (AMENDED, f"{word} {speaker} P s@2"),
        "proposed it": (AMENDED, f"{word} {wrong_speaker} P s@1"),
        **more,
    }


def rankings(word):
    return (SEVERAL, f"{word} A P Q"), {
        STAGE: (SELECTING, f"{word} B P Q"),
        "no proposal is open": (f"{SEVERAL}; propose A S", f"{word} A P Q"),
        "has been accepted": (ACCEPTED, f"{word} A P Q"),
        "has not ranked": (f"{SEVERAL}; {word} A P Q", f"{word} A P Q"),
        "fits": (f"{SEVERAL}; prefer A P Q; prefer_equal A Q R", f"{word} A R P"),
    }


def remarks(word):
    return (TWO, f"{word} A x"), {
        STAGE: (REFINING, f"{word} B x"),
        "two agents": (ONE, f"{word} A x"),
        PENDING: (ASKED, f"{word} C x"),
        "nobody has yet responded": (OPEN, f"{word} A x"),
        "has not said this": (f"{OPEN}; {word} B x", f"{word} B x"),
    }


CASES = {
    # rule: (a legal use, {words from a precondition: a transcript whose last move breaks it})
    "R1": (("", ONE), {"is new": (ONE, "open_dialogue B")}),
    "R2": (
        (ONE, "enter_dialogue B"),
        {"has not been in it": (TWO, "enter_dialogue B"), STAGE: (OPEN, "enter_dialogue Z")},
    ),
    "R3": (
        (TWO, "propose A P"),
        {
            STAGE: (SELECTING, "propose B S"),
            "two agents": (ONE, "propose A P"),
            "no proposal is open": (OPEN, "propose B Q"),
            "proposed before": (f"{OPEN}; retract A P", "propose B P"),
            "bare number": (TWO, "propose A P plan(go@1 5)"),
        },
    ),
    "R4": attacks("question", ""),
    "R5": attacks("challenge", " t x"),
    "R6": answers("assert", " t y", CHALLENGED, ASKED),
    "R7": answers("justify", " e t y", ASKED, CHALLENGED),
    "R8": (
        (OPEN, "accept B P"),
        {
            STAGE: (CHANGING, "accept B P"),
            IS_OPEN: (REFINING, "accept B P1"),
            "a Respondent": (OPEN, "accept A P"),
            "has not accepted": (f"{OPEN}; accept B P", "accept B P"),
            PENDING: (ASKED, "accept C P"),
            "no action is undecided": (AMENDED, "accept C P"),
        },
    ),
    "R9": (
        (ASKED, "reject C P x"),
        {
            STAGE: (CHANGING, "reject B P"),
            IS_OPEN: (OPEN, "reject B Q"),
            "a Respondent": (OPEN, "reject A P"),
            "has not accepted": (f"{OPEN}; accept B P", "reject B P"),
        },
    ),
    "R10": (
        (DOUBTED, "retract A P"),
        {
            STAGE: (CHANGING, "retract A P"),
            IS_OPEN: (ACCEPTED, "retract A P"),
            "the Proponent": (OPEN, "retract B P"),
        },
    ),
    "R11": (
        (ASKED, "propose_change A P Refining"),
        {
            STAGE: (OPEN, "propose_change B P Refining"),
            IS_OPEN: (EVALUATING, "propose_change B Q Refining"),
            "the other of": (EVALUATING, "propose_change B P Selecting"),
            PENDING: (ASKED, "propose_change B P Refining"),
            "no action is undecided": (AMENDED, "propose_change B P Evaluating"),
            "has not asked": (
                f"{CHANGING}; reject_change C P Refining",
                "propose_change B P Refining",
            ),
        },
    ),
    "R12": replies("accept_change"),
    "R13": replies("reject_change"),
    "R14": (
        (REFINING, "propose A P s@1"),
        {
            STAGE: (EVALUATING, "propose A P s@1"),
            IS_OPEN: (REFINING, "propose A Q s@1"),
            PENDING: (DOUBTED, "propose B P s@2"),
            "not already proposed": (f"{AMENDED}; reject A P s@1", "propose B P s@1"),
        },
    ),
    "R15": decisions("accept", "A", "B", **{PENDING: (DOUBTED, "accept C P s@1")}),
    "R16": decisions("reject", "A", "B"),
    "R17": decisions("retract", "B", "A"),
    "R18": (
        (ACCEPTED, "agree A P"),
        {
            STAGE: (THREE, "agree A P"),
            "no proposal is open": (f"{ACCEPTED}; propose B Q", "agree A P"),
            "has been accepted": (f"{OPEN}; reject B P", "agree A P"),
            "has not agreed": (SELECTING, "agree A P"),
            "same plan": (SELECTING, "agree B Q"),
        },
    ),
    "R19": ((ASKED, "leave_dialogue B"), {}),
    "concede": answers("concede", "", CHALLENGED, EVALUATING),
    "prefer": rankings("prefer"),
    "prefer_equal": rankings("prefer_equal"),
    "inquire": remarks("inquire"),
    "testify": remarks("testify"),
    "restate": (
        (EVALUATING, "restate A P values(promotes(v))"),
        {
            STAGE: (OPEN, "restate A P values"),
            IS_OPEN: (EVALUATING, "restate A Q values"),
            "the Proponent": (EVALUATING, "restate B P values"),
            PENDING: (ASKED, "restate A P values"),
            "has not said this": (f"{EVALUATING}; restate A P values", "restate A P values"),
        },
    ),
}


def written(*parts):
    moves = [move.split() for part in parts for move in part.split(";") if move]
    return "".join(
        f"{word}({', '.join([who, 'D', *rest])})\n".replace("@", " at ")
        for word, who, *rest in moves
    )


def check(*parts, **options):
    return pdgp.check_transcript(pdgp.parse_transcript(written(*parts)), **options)


def breaches(rule):
    (before, move), cases = CASES[rule.id]
    word, _, *rest = move.split()
    common = {
        "has been opened": ("", move),
        "the speaker is in it": (before, " ".join([word, "Z", *rest])),
    }
    return {**common, **cases}


@pytest.mark.parametrize("rule", PDGP.rules.values(), ids=lambda rule: rule.id)
def test_every_precondition_is_reported_alone_at_its_line(rule):
    assert check(*CASES[rule.id][0]).legal
    for condition in rule.requires:
        (parts,) = [parts for words, parts in breaches(rule).items() if words in condition.wording][
            -1:
        ]
        *earlier, move = pdgp.parse_transcript(written(*parts)).moves
        (violation,) = check(*parts).violations
        assert (violation.line, violation.rule) == (len(earlier) + 1, condition.rule or rule.id)
        state = check(parts[0]).dialogue() if earlier else Dialogue("D")
        assert PDGP.play(state, move).condition == condition.wording


def adopted(action, time, *debate):
    """NGO proposes a step of its own and a wait for PKF, and PKF accepts both."""
    steps = [f"{action} at {time}", f"idle(PKF, 12) at {time}"]
    return [
        *(f"propose NGO PL_G {step}" for step in steps),
        *debate,
        *(f"accept PKF PL_G {step}" for step in steps),
    ]


def defended(road, time):
    action = f"move(NGO, {road})"
    return adopted(
        action,
        time,
        f"challenge PKF PL_G CQA-03, {action} at {time}, precondition, warningRoute({road})",
        f"assert NGO PL_G CQA-03, precondition, safeRoute({road})",
    )


# What is said between the opening and the close in Tables 4.2 and 4.4 of Medellin-Gasque's thesis.
MEETING = [
    "propose PKF PL_A",
    "question NGO PL_A CQSE-01, v_tt",
    "justify PKF PL_A CQSE-01, v_tt, norm, planDuration(10)",
    "challenge NGO PL_A CQA-03, move(NGO, 2, 6) at 7, precondition, warningRoute(2, 6)",
    "retract PKF PL_A",
    "propose NGO PL_B",
    "accept PKF PL_B",
]
REFINEMENT = [
    "propose PKF PL_G",
    "challenge NGO PL_G CQSE-01, v_sec, circumstance, warningZone(9)",
    "assert PKF PL_G CQSE-01, circumstance, not(warningZone(9))",
    "propose_change NGO PL_G Refining",
    "accept_change PKF PL_G Refining",
    *adopted("prepareResources(NGO, 12)", 12),
    *defended("12, 13", 13),
    *defended("13, 14", 16),
    *adopted("help(NGO, 14)", 19),
    "accept NGO PL_G1",
]


@pytest.mark.parametrize(
    ("example", "scenario", "name", "agents", "said", "plan"),
    [
        ("ngo-meeting", "ngo", "D1", ("NGO", "PKF"), MEETING, "PL_B"),
        ("ngo-refinement", "ngo-relief", "D2", ("PKF", "NGO"), REFINEMENT, "PL_G1"),
    ],
    ids=["Table 4.2", "Table 4.4"],
)
def test_the_thesis_dialogues(example, scenario, name, agents, said, plan):
    shipped = pdgp.read_transcript(f"example:{example}")
    found = pdgp.check_transcript(shipped, pdgp.read_scenario(f"example:{scenario}"))
    assert (found.violations, found.dialogue().agreed) == ([], plan)
    lines = [f"open_dialogue {agents[0]}", f"enter_dialogue {agents[1]}", *said]
    lines += [
        *(f"agree {each} {plan}" for each in agents),
        "leave_dialogue PKF",
        "leave_dialogue NGO",
    ]
    assert shipped.moves == [
        pdgp.parse_move(f"{word}({', '.join([speaker, name, *rest])})")
        for word, speaker, *rest in (line.split(maxsplit=3) for line in lines)
    ]


def test_a_refusal_says_what_was_allowed():
    refusal = PDGP.play(check(ASKED).dialogue(), pdgp.parse_move("assert(A, D, P, CQA1, t, x)"))
    assert refusal.allowed == ("justify", "retract", "propose_change", "leave_dialogue", "concede")


def test_commitments():
    def held(*parts):
        return check(*parts).dialogue().commitments()

    answered = f"{CHALLENGED}; assert A P CQA1 t y"
    assert held(answered) == {"A": ["P", "y"], "B": ["x"], "C": []}
    assert held(answered, "retract A P") == {"A": [], "B": ["x"], "C": []}
    assert held(answered, "reject B P z") == {"A": [], "B": ["z"], "C": []}
    assert held(answered, "accept C P; leave_dialogue B") == {"A": ["P", "y"], "B": [], "C": ["P"]}
    assert held(AMENDED, "accept C P s@1; reject A P s@1")["C"] == []


def test_with_three_agents_everyone_must_accept_and_agree():
    assert not check(OPEN, "accept B P; agree B P").legal
    assert check(SELECTING, "agree B P").dialogue().agreed is None
    assert check(SELECTING, "agree B P; leave_dialogue C").dialogue().agreed == "P"
    assert check(SELECTING, "leave_dialogue B; leave_dialogue C").dialogue().agreed is None
    assert check(OPEN, "leave_dialogue A").dialogue().closed["P"].outcome == "lapsed"
    assert (
        check(REFINING, "accept C P; propose B P s@1; accept A P s@1; accept C P s@1; accept B P1")
        .dialogue()
        .proposal
    )


def test_interleaved_dialogues_and_stopping_at_a_line():
    lines = written(ACCEPTED).splitlines()
    text = "\n".join(each for line in lines for each in (line, line.replace(" D", " E")))
    found = pdgp.check_transcript(pdgp.parse_transcript(text), at=11)
    assert found.legal
    assert [(name, set(state.accepted)) for name, state in found.dialogues.items()] == [
        ("D", {"P"}),
        ("E", set()),
    ]


MENU = Menu(
    ["P", "Q", "R"],
    ["CQA-01", "CQSE-02"],
    [Term("e")],
    [("t", Term("x"))],
    [parse_term("s at 1"), parse_term("s at 2")],
)
CHOICES = {
    "plan": MENU.plans,
    "other": MENU.plans,
    "question": MENU.questions,
    "element": [*MENU.elements, *MENU.actions],
    "action": MENU.actions,
    "stage": list(Stage),
}


def any_move(rng):
    locution = rng.choice(list(Locution))
    fields = {
        name: rng.choice(CHOICES[name]) for name in SIGNATURES[locution].required if name in CHOICES
    }
    backed = (
        {"evidence_type": "t", "evidence": Term("x")}
        if "evidence" in SIGNATURES[locution].required
        else {}
    )
    if locution is Locution.TESTIFY:
        del backed["evidence_type"]
    if locution is Locution.RESTATE:
        fields["element"] = MENU.claims[0]
    return Move(locution, rng.choice("ABC"), "D", **fields, **backed)


def walk(rng):
    """Random legal moves to the end, with leaving made rare."""
    state, menu = Dialogue("D"), MENU._replace(elements=CHOICES["element"])
    while legal := [move for agent in "ABC" for move in PDGP.legal_moves(state, agent, menu)]:
        rare = (Locution.LEAVE, Locution.REJECT, Locution.RETRACT)
        (move,) = rng.choices(legal, [0.03 if move.locution in rare else 1 for move in legal])
        yield state, legal, move
        state = PDGP.play(state, move)


@settings(max_examples=scaled(150))
@given(st.integers())
def test_listed_moves_are_legal_and_no_others(seed):
    rng, moves = random.Random(seed), []
    for state, legal, move in walk(rng):
        moves.append(move)
        for other in (any_move(rng) for _ in range(20)):
            assert isinstance(PDGP.play(state, other), pdgp.Refusal) == (other not in legal)
    for notation in ("functional", "fipa", "json"):
        transcript = pdgp.parse_transcript(
            pdgp.format_transcript(pdgp.Transcript.of(moves), notation)
        )
        assert transcript.moves == moves
    found = pdgp.check_transcript(transcript)
    assert (found.legal, found.dialogue().stage) == (True, "Closing")
    assert pdgp.hear(transcript).evaluate().audiences


def test_walks_use_every_locution():
    unused = set(Locution)
    for seed in range(scaled(150, 30)):
        unused -= {move.locution for *_, move in walk(random.Random(seed))}
    assert not unused


@settings(max_examples=scaled(150))
@given(st.integers())
def test_a_stray_illegal_move_is_the_only_one_reported(seed):
    rng = random.Random(seed)
    steps = list(walk(rng))
    position = rng.randrange(len(steps))
    stray = next(
        move for move in iter(lambda: any_move(rng), None) if move not in steps[position][1]
    )
    moves = [move for *_, move in steps]
    found = pdgp.check_transcript(pdgp.Transcript.of([*moves[:position], stray, *moves[position:]]))
    assert [violation.line for violation in found.violations] == [position + 1]


@pytest.mark.parametrize("example", ["ngo-meeting", "ngo-refinement"])
def test_one_slip_causes_no_cascade(example):
    moves = pdgp.read_transcript(f"example:{example}").moves
    for position, move in enumerate(moves):
        text = str(move)
        slips = [
            text[:-1],
            text + ")",
            text.replace(",", "", 1),
            text[1:],
            str(replace(move, dialogue="D9")) if position else text[1:],
            "",
        ]
        for slip in slips:
            lines = [*map(str, moves[:position]), slip, *map(str, moves[position + 1 :])]
            found = pdgp.check_transcript(pdgp.parse_transcript("\n".join(lines))).violations
            assert len(found) <= 1, (slip, found)
            assert not slip or found[0].line == position + 1, (slip, found)
