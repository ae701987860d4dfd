"""Damaged input gets an answer or a located refusal, never a crash."""

import json
import random
import re
from pathlib import Path

import pytest
import workshop
from effort import scaled
from lift import ADL, ADL_PROBLEM

import pdgp
from pdgp.render.dialogues import check_json, check_text
from pdgp.support.files import Source, read_source, resolve

pytestmark = pytest.mark.filterwarnings("ignore::pdgp.Notice")


SPLINTERS = [
    "(",
    ")",
    "()",
    '"',
    "[",
    "]",
    "{",
    "}",
    "-",
    "?x",
    "0",
    "-1",
    "1e99",
    "é",
    "\0",
    "\n",
    "null",
    "=",
    "(and)",
    "?duration",
]


def damaged(text, count):
    rng, tokens = random.Random(text), re.findall(r"[\w?:.-]+|\s+|.", text)
    for _ in range(count):
        copy = list(tokens)
        for _ in range(rng.choice([1, 1, 2, 3])):
            at = rng.randrange(len(copy))
            copy[at] = rng.choice(
                ["", rng.choice(tokens), rng.choice(tokens), rng.choice(SPLINTERS), copy[at] * 2]
            )
        yield "".join(copy[: rng.randrange(len(copy))] if rng.random() < 0.05 else copy)


def outcomes(job, text, count=400):
    seen = set()
    for each in damaged(text, scaled(count, count // 5)):
        try:
            job(each)
            seen.add("read")
        except pdgp.InputError as error:
            seen.add("refused" if error.place else f"not located: {error}")
    return seen


@pytest.mark.parametrize(
    ("example", "name"),
    [
        ("floating", "af"),
        ("floating", "tgf"),
        ("floating", "xray"),
        ("weather", "aif"),
        ("weather", "apx"),
        ("hal-carla", "json"),
        ("hal-carla", "graphml"),
        ("weather", "graphml"),
    ],
)
def test_frameworks(example, name):
    text = pdgp.format_framework(pdgp.read_framework(f"example:{example}"), name)
    assert outcomes(lambda each: pdgp.extension(pdgp.parse_framework(each)), text) == {
        "read",
        "refused",
    }


@pytest.mark.parametrize("which", range(3))
@pytest.mark.parametrize(
    "texts",
    [
        (workshop.DOMAIN, workshop.PROBLEM, workshop.PLAN),
        (ADL, ADL_PROBLEM, "(enter box ground)\n(ride ground top)\n(empty top)"),
    ],
    ids=["workshop", "lift"],
)
def test_pddl_and_plans(texts, which):
    def check(each):
        domain, problem, plan = (*texts[:which], each, *texts[which + 1 :])
        return pdgp.validate_plan(
            pdgp.parse_problem(problem, pdgp.parse_domain(domain)), pdgp.parse_plan(plan)
        )

    assert outcomes(check, texts[which]) == {"read", "refused"}


@pytest.mark.parametrize("example", ["journey", "ngo"])
def test_scenarios(example):
    def play(text):
        scenario = pdgp.parse_scenario(text, resolve(f"example:{example}").parent)
        pdgp.report(pdgp.evaluate_debate(pdgp.critique_scenario(scenario)))
        return len(scenario.agents) < 2 or pdgp.simulate(scenario)

    assert outcomes(play, read_source(f"example:{example}").text, 250) == {"read", "refused"}


@pytest.mark.parametrize("example", ["oslo", "deadline", "picture-mirror", "two-vendors"])
def test_tdelp(example):
    def play(text):
        source = Source.of_text(text)
        with source.blamed():
            program = pdgp.parse_program(source)
            return pdgp.negotiate(program) if program.agents else pdgp.cheapest_plan(program)

    assert outcomes(play, read_source(f"example:{example}").text, 150) == {"read", "refused"}


def negotiated():
    return pdgp.format_transcript(
        pdgp.negotiate(pdgp.read_program("example:picture-mirror")).transcript
    )


@pytest.mark.parametrize(
    "text",
    [
        lambda: read_source("example:restaurant").text,
        lambda: read_source("example:ngo-refinement").text,
        negotiated,
    ],
    ids=["deliberation", "pdgp", "negotiation"],
)
def test_transcripts(text):
    def show(each):
        transcript = pdgp.parse_transcript(each)
        check = pdgp.check_transcript(transcript)
        json.dumps(check_json(check)), check_text(check)
        return pdgp.report(None, transcript)

    assert outcomes(show, text(), 150) == {"read", "refused"}


def test_structures(tmp_path):
    def reopen(text):
        (tmp_path / "damaged.json").write_text(text, encoding="utf-8")
        pdgp.draw_structure(pdgp.read_structure(tmp_path / "damaged.json"))
        return pdgp.structure_of(pdgp.load_structure(tmp_path / "damaged.json"))

    text = (Path(__file__).parent / "stored/structure-1.json").read_text(encoding="utf-8")
    assert outcomes(reopen, text, 150) == {"read", "refused"}
