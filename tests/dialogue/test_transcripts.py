"""The locution language, checks against a scenario, and the arguments in what was said."""

import random
from decimal import Decimal

import pytest
from effort import scaled
from hypothesis import given, settings, strategies as st
from msgspec.structs import replace

import pdgp
from pdgp import Locution, Move, Term, parse_move
from pdgp.protocols.pdgp.content.proposals import content_of
from pdgp.protocols.pdgp.moves import SECTIONS, SIGNATURES, Stage
from pdgp.support.files import canonical, read_source

NOTATIONS = ["functional", "fipa", "json"]
NAMES = st.one_of(
    st.sampled_from(
        [
            "at",
            "for",
            "plan",
            "action",
            "content",
            "sender",
            "evidence",
            "1.50",
            "a b",
            'q"\\',
            "%#",
            ")",
            "x:",
            "é",
        ]
    ),
    st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), min_size=1, max_size=5).map(
        canonical
    ),
)
TIMES = st.decimals(0, 1000, places=3)
TERMS = st.recursive(
    st.builds(Term, NAMES),
    lambda inner: st.builds(Term, NAMES, st.lists(inner, max_size=3).map(tuple)),
    max_leaves=5,
)
STEPS = st.builds(
    lambda term, start, length: Term(term.name, term.arguments, start, length),
    TERMS,
    TIMES,
    st.none() | TIMES,
)
FIELDS = {
    "question": st.just("CQA-03"),
    "element": TERMS | STEPS,
    "evidence": TERMS,
    "action": STEPS,
    "stage": st.sampled_from(Stage),
}


@st.composite
def moves(draw):
    locution = draw(st.sampled_from(Locution))
    names = [
        name
        for name in SIGNATURES[locution].names
        if name in SIGNATURES[locution].required or draw(st.booleans())
    ]
    move = Move(
        locution,
        draw(NAMES),
        draw(NAMES),
        **{name: draw(FIELDS.get(name, NAMES)) for name in names},
    )
    if locution is Locution.PROPOSE:
        sections = draw(
            st.lists(st.sampled_from([s for s in SECTIONS if s != "values"]), unique=True)
        )
        entries = (
            tuple(draw(st.lists(STEPS if name == "plan" else TERMS, max_size=3)))
            for name in sections
        )
        return replace(move, content=tuple(map(Term, sections, entries)))
    if locution is Locution.RESTATE:
        return replace(move, element=Term("values", (Term("demotes", (move.element,)),)))
    return move


@settings(max_examples=scaled(300))
@given(st.lists(moves(), min_size=1, max_size=3))
def test_printing_then_parsing_is_the_identity(said):
    for notation in NOTATIONS:
        assert (
            pdgp.parse_transcript(pdgp.format_transcript(pdgp.Transcript.of(said), notation)).moves
            == said
        )


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("Propose-Change(A,D,P,D_Refine).", "propose_change(A, D, P, Refining)"),
        (
            "QUESTION ( A , D , P , cqa3 , go(1) AT t_07.0 )",
            "question(A, D, P, CQA-03, go(1) at 7)",
        ),
        (
            "(open_dialogue( :sender: (agent-identifier: A) "
            ":content( dialogue: (dialogue-identifier: D))))",
            "open_dialogue(A, D)",
        ),
        (
            "(question (sender: (agent-identifier: A)) content(dialogue: "
            "(dialogue-identifier:D) proposal: (proposal-identifier: P)"
            " question: (question-identifier: CQA01) question-element: (move(6,7) at t_0)))",
            "question(A, D, P, CQA-01, move(6, 7) at 0)",
        ),
        (
            "(challenge :sender (agent-identifier: A) "
            ":content(dialogue: D proposal: P question: CQA02"
            " question-element: (question-element: e) evidence: (evidence: bad(10, 11))))",
            "challenge(A, D, P, CQA-02, e, bad(10, 11))",
        ),
        (
            "(accept(:sender: (agent-identifier: A) content(dialogue: "
            "D proposal: P action: (action-identifier(action(j_im))))))",
            "accept(A, D, P, j_im)",
        ),
        (
            "(propose(:sender: (agent-identifier: A) :content((dialogue: "
            "(dialogue-identifier:D)) (proposal: (proposal-identifier: P))"
            " (current-circumstances((in(A, 1)) (safe(1)))) "
            "(plan((action(j at t_3)))) (values(promotes(v) demotes(w))))))",
            "propose(A, D, P, circumstances(in(A, 1), safe(1)), "
            "plan(j at 3), values(promotes(v), demotes(w)))",
        ),
    ],
)
def test_spellings(written, plain):
    assert str(parse_move(written)) == plain


@pytest.mark.parametrize("notation", NOTATIONS)
def test_formatting_keeps_comments(notation):
    text = '% first\nopen_dialogue(A, D)  % after "it"\npropose(A, D,\n  % inside\n  "50% off")\n'
    again = pdgp.format_transcript(
        pdgp.parse_transcript(pdgp.format_transcript(pdgp.parse_transcript(text), notation))
    )
    assert [
        line.partition("% ")[2] for line in again.splitlines() if "% " in line and "50%" not in line
    ] == ["first", 'after "it"', "inside"]
    assert 'propose(A, D, "50% off")' in again


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("propse(A, D, P)", (2, 0), "did you mean 'propose'"),
        ("question(A, D, P)", (2, 0), "question(agent, dialogue, plan, question, element)"),
        ("question(A, D,\n  P CQA1, e)", (3, 5), "did not expect 'CQA1' here"),
        ("propose(A, D, P, s at noon)", (2, 0), "not a time"),
        ('{"locution": "agree", "speaker": "A", "dialog": "D"}', (2, 0), "unknown field"),
        ("agree(A, D, " + "f(" * 500 + ")" * 501, (2, 212), "nested"),
    ],
)
def test_syntax_errors(text, place, words):
    (violation,) = pdgp.check_transcript(
        pdgp.parse_transcript(f"open_dialogue(A, D)\n{text}\nleave_dialogue(A, D)")
    ).violations
    assert (violation.rule, violation.place[1:3]) == ("syntax", place)
    assert words in violation.message + violation.hint


@pytest.mark.parametrize("notation", NOTATIONS)
def test_mutated_text_never_crashes(notation):
    scenario, rng = pdgp.read_scenario("example:ngo-relief"), random.Random(notation)
    original = pdgp.format_transcript(pdgp.read_transcript("example:ngo-refinement"), notation)
    refused = 0
    for _ in range(scaled(150)):
        text = original
        for _ in range(rng.randint(1, 6)):
            at, size = rng.randrange(len(text)), rng.choice([1, 1, 5, 60])
            other = rng.randrange(len(text))
            text = (
                text[:at]
                + rng.choice(["", rng.choice('(),"%:{\n\0é'), text[other : other + size]])
                + text[at + rng.choice([0, size]) :]
            )
        refused += not pdgp.check_transcript(pdgp.parse_transcript(text), scenario).legal
    assert refused > scaled(100)


@settings(max_examples=scaled(300))
@given(st.text('(),:"% \n{}a1') | st.text())
def test_random_text_is_refused_cleanly(text):
    found = pdgp.check_transcript(pdgp.parse_transcript(f"open_dialogue(A, D)\n{text}"))
    assert all(violation.rule == "syntax" and violation.line > 1 for violation in found.violations)


def edited(example, old, new):
    text = read_source(f"example:{example}").text
    assert old in text
    return pdgp.parse_transcript(text.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "rule", "words"),
    [
        ("PKF, D1", "UN, D1", "authority", "no agent UN"),
        ("PL_B", "PL_Z", "content", "no plan PL_Z"),
        ("2, 6) at 7", "2, 6) at 8", "content", "has an element"),
        ("CQSE-01, v_tt", "CQAT-01, v_tt", "content", "does not fit v_tt, which is a value"),
        (
            "planDuration(10)",
            "not(route(2, 6))",
            "consistency",
            "contradicts the one made at line 6",
        ),
        (
            "propose(NGO, D1, PL_B)",
            "propose(NGO, D1, PL_B, values(promotes(fun)))",
            "content",
            "no value fun",
        ),
    ],
)
def test_content_is_checked_against_the_scenario(old, new, rule, words):
    transcript = edited("ngo-meeting", old, new)
    assert pdgp.check_transcript(transcript).legal
    (violation,) = pdgp.check_transcript(transcript, pdgp.read_scenario("example:ngo")).violations
    assert violation.rule == rule
    assert words in violation.message


def test_a_refined_plan_must_be_valid():
    transcript = edited("ngo-refinement", "help(NGO, 14) at 19", "help(NGO, 14) at 18")
    (violation,) = pdgp.check_transcript(
        transcript, pdgp.read_scenario("example:ngo-relief")
    ).violations
    assert "the refined plan PL_G1 is not valid: (help ngo z14) at 18" in violation.message


def test_the_refinement_of_table_4_4_is_the_printed_plan():
    scenario = pdgp.read_scenario("example:ngo-relief")
    hearing = pdgp.hear(pdgp.read_transcript("example:ngo-refinement"), scenario)
    assert set(hearing.debate.proposals["PL_G1"].plan.steps) == set(
        scenario.plans["PL_G1"].plan.steps
    )
    assert hearing.debate.proposals["PL_G1"].plan.makespan == Decimal(23)


@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_full_proposal_can_be_published(notation):
    scenario = pdgp.read_scenario("example:ngo")
    move = Move(
        Locution.PROPOSE, "PKF", "D", "fresh", content=content_of(pdgp.proposals(scenario)["PL_A"])
    )
    transcript = pdgp.parse_transcript(
        f"open_dialogue(NGO, D)\nenter_dialogue(PKF, D)\n{pdgp.format_move(move, notation)}"
    )
    assert transcript.moves[-1] == move
    assert pdgp.check_transcript(transcript, scenario).legal
    assert (
        pdgp.hear(transcript)
        .evaluate(["v_mob > v_tt > v_sec > v_NGOsec"])
        .cases["fresh"]
        .signs["v_mob"]
        == -1
    )


START = "open_dialogue(A, D)\nenter_dialogue(B, D)\npropose(A, D, P)\n"
QUESTION, JUSTIFY = "question(B, D, P, CQA3, e)\n", "justify(A, D, P, CQA3, e, fact, f)\n"
CHALLENGE, ASSERT = (
    "challenge(B, D, P, CQA3, e, fact, not(f))\n",
    "assert(A, D, P, CQA3, fact, f)\n",
)
HARM, WEIGHED = "question(B, D, P, CQSE2, w)\n", "justify(A, D, P, CQSE2, w, value, promotes(v))\n"
AGREED = "accept(B, D, P)\nagree(A, D, P)\nagree(B, D, P)\n"


@pytest.mark.parametrize(
    ("said", "audience", "verdict"),
    [
        ("", "", "accepted"),
        (QUESTION, "", "rejected"),
        (QUESTION + "concede(A, D, P, CQA3)", "", "rejected"),
        (QUESTION + JUSTIFY, "", "accepted"),
        (CHALLENGE + ASSERT, "", "disputed"),
        (CHALLENGE + ASSERT + AGREED, "", "accepted"),
        ("question(B, D, P, CQAT5, e)", "", "accepted"),
        ("reject(B, D, P, broken)", "", "rejected"),
        (HARM, "", "rejected"),
        (HARM + WEIGHED, "", "depends"),
        (HARM + WEIGHED, "v > w", "accepted"),
        (HARM + WEIGHED + AGREED, "w > v", "rejected"),
    ],
)
def test_verdicts_follow_what_was_said(said, audience, verdict):
    evaluation = pdgp.hear(pdgp.parse_transcript(START + said)).evaluate([audience])
    assert evaluation.audiences[audience].plans["P"].verdict == verdict


def test_retraction_withdraws_a_plans_arguments(cli):
    command = "pdgp compile example:ngo --transcript example:ngo-meeting --json"
    assert "objection(PL_A,NGO,CQA-03)" in cli(f"{command} --at 11").json["arguments"]
    assert not [name for name in cli(command).json["arguments"] if "PL_A" in name]


def test_an_agreement_that_the_arguments_do_not_support_is_pointed_out():
    assert pdgp.hear(pdgp.parse_transcript(START + QUESTION + JUSTIFY + AGREED)).unsupported() == {}
    assert list(
        pdgp.hear(pdgp.parse_transcript(START + CHALLENGE + ASSERT + AGREED)).unsupported()
    ) == ["A", "B"]


def test_check_command(cli, tmp_path):
    done = cli("pdgp check example:ngo-meeting --json --at 11")
    assert (done.status, done.json["outcome"], done.json["stage"]) == (
        0,
        "unfinished",
        "Evaluating",
    )
    assert done.json["commitments"] == {
        "NGO": ["warningRoute(2, 6)"],
        "PKF": ["PL_A", "planDuration(10)"],
    }
    assert len(done.json["open_questions"]) == 1
    (tmp_path / "t").write_text(START + "accept(A, D, P)")
    assert cli("pdgp check t").status == 1
    assert cli("pdgp check t").out.startswith("t:4: R8: A is the Proponent of P")
    assert cli("pdgp evaluate --transcript t").status == 2
