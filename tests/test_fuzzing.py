"""Damaged input gets an answer or a located refusal, never a crash."""

import random
import re

import pytest
import workshop
from test_planning import ADL, ADL_PROBLEM

import pdgp
from pdgp.files import read_source, resolve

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
    for each in damaged(text, count):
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
