"""After a faulty line, `check` reports that line alone, and makes nothing up."""

import re

import pytest

import pdgp
from pdgp.dialogue import registry

OPENING = "open_dialogue(A, D)\nenter_dialogue(B, D)\n"


def checked(text):
    return pdgp.check_transcript(pdgp.parse_transcript(text))


def sample(name):
    if name == "negotiation":
        return pdgp.negotiate(pdgp.read_program("example:picture-mirror")).transcript
    return pdgp.read_transcript(f"example:{name}")


def lines_of(name):
    transcript = sample(name)
    plain = pdgp.Transcript.of(transcript.moves, header=transcript.header)
    return re.split(r"\n(?=\S)", pdgp.format_transcript(plain).strip())


@pytest.mark.parametrize("name", ["ngo-meeting", "ngo-refinement", "restaurant", "negotiation"])
def test_the_summary_is_that_of_the_lines_that_were_played(name):
    lines = [" ".join(each.split()) for each in lines_of(name)]
    header, faulty = len(lines) - len(sample(name).moves), 0
    for gone in range(header, len(lines)):
        for slip in ("", lines[gone][:-1]):
            text = [*lines[:gone], slip, *lines[gone + 1 :]]
            check = checked("\n".join(text))
            kept = [each for n, each in enumerate(text, 1) if n not in check.skipped]
            if any(kept[header:]):
                said = checked("\n".join(kept))
                assert said.legal and said.dialogues == check.dialogues
                faulty += not check.legal
    assert faulty > 10


@pytest.mark.parametrize("name", ["ngo-meeting", "ngo-refinement", "restaurant", "negotiation"])
def test_any_one_missing_bracket_is_one_error(name):
    lines = [" ".join(each.split()) for each in lines_of(name)]
    for number, line in enumerate(lines):
        for bracket in list(re.finditer(r"\)", line))[-4:] if len(line) < 200 else ():
            if line[: bracket.start()].count('"') % 2 == 0:
                slip = line[: bracket.start()] + line[bracket.end() :]
                check = checked("\n".join([*lines[:number], slip, *lines[number + 1 :]]))
                assert [each.line for each in check.violations] == [number + 1], slip


def test_nobody_is_said_to_concede_or_agree():
    asked = "question(B, D, P, CQA-03, e)\nassert(A, D, P, CQA-03, open)\naccept(B, D, P)"
    for rest in (asked, "agree(B, D, P)\nagree(A, D, P)"):
        state = checked(f"{OPENING}propose(A, D, P)\n{rest}").dialogue()
        assert not (state.agreed or state.accepted or state.commitments()["B"])


@pytest.mark.parametrize(
    "move",
    [
        "propose(A, D, P, plan(go(x) at 1,5))",
        "propose(A, D, P, plan(go(x) at 1, 5))",
        "propose(A, D, P, plan(go(x) at 1 for 2,5, go(y) at 4))",
        "propose(A, D, P, circumstances(=(fuel(van), 1,5)))",
        "testify(A, D, open at 1,5)",
        '{"locution": "testify", "speaker": "A", "dialogue": "D", "evidence": "=(fuel, 1,5)"}',
        "(propose :sender: A :content(dialogue: D proposal: P, (plan((go(x) at 1,5)))))",
    ],
)
def test_a_decimal_comma_is_refused(move):
    (fault,) = checked(OPENING + move).violations
    assert "point" in fault.message + fault.hint
    assert checked(OPENING + re.sub(r"(\d), ?5", r"\1.5", move)).legal


@pdgp.needs("nothing has been claimed")
def fresh(claims, move):
    return claims and "the claim has been made"


@pdgp.needs("it has been claimed")
def claimed(claims, move):
    return move.terms[0] not in claims and "nobody claims that"


class Claiming(pdgp.Protocol):
    name = "claiming"
    referee = pdgp.Referee(
        [
            pdgp.Rule(
                "C1",
                "claim",
                (fresh,),
                lambda _, move: move.terms,
                signature=pdgp.Signature("claim", "why", optional=["why"]),
            ),
            pdgp.Rule(
                "C2",
                "concede",
                (claimed,),
                lambda s, _: (*s, "over"),
                signature=pdgp.Signature("claim"),
            ),
            pdgp.Rule("C3", "doubt", (claimed,), lambda state, _: state),
        ],
        pdgp.Act.blank,
        None,
    )

    def start(self, header):
        return ()

    def finished(self, state):
        return "over" in state


@pytest.fixture
def own(monkeypatch):
    monkeypatch.setitem(registry.REGISTERED, "claiming", Claiming())
    return lambda *moves: checked("\n".join(["protocol: claiming", "claim(A, safe)", *moves]))


def test_a_protocol_of_ones_own(own):
    (late,) = own("concede(B, safe)", "doubt(B, safe)").violations
    assert (late.line, late.rule, late.hint) == (4, "finished", "B may say nothing now")
    (again,) = own("claim(A, cheap, tested)").violations
    assert again.hint == "A may now say: concede"
    (short,) = own("claim(B)").violations
    assert (short.rule, short.hint) == ("syntax", "expected claim(AGENT, CLAIM, [WHY])")
    with pytest.raises(pdgp.InputError, match=r":3: error: the rule C3 failed on doubt\(B\)"):
        own("doubt(B)")
