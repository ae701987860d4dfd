"""The shipped examples against what the thesis reports."""

from itertools import pairwise
from pathlib import Path

import pytest

import pdgp
from pdgp.support.files import shipped

CHECKOUT = Path(__file__).parents[1]


def findings(example, plan, critic):
    debate = pdgp.critique_scenario(pdgp.read_scenario(f"example:{example}"))
    return [finding for finding in debate.findings if (finding.plan, finding.by) == (plan, critic)]


@pytest.mark.parametrize("folder", ["encodings", "frameworks", "grammar"])
def test_the_installed_data_is_not_stale(folder):
    def contents(root):
        return {
            path.relative_to(root): path.read_bytes() for path in root.rglob("*") if path.is_file()
        }

    assert contents(shipped(folder)) == contents(CHECKOUT / folder), "install the project again"


@pytest.mark.parametrize(
    "name", [n for n, path in pdgp.examples().items() if path.suffix == ".toml"]
)
def test_every_plan_works_for_its_proposer(name):
    scenario = pdgp.read_scenario(f"example:{name}")
    for candidate in scenario.plans.values():
        assert pdgp.validate_plan(scenario.agents[candidate.by].beliefs, candidate.plan).valid, (
            candidate.name
        )


JOURNEY = {
    # Table 6.6 of Medellin-Gasque's thesis. PL2's signs, but for money, are inferred from its runs.
    # proposer, signs for money, duration, friendship and comfort, legs from Inverness
    "PL1": ("John", (1, -1, 0, -1), "coach manchester, coach london, coach paris"),
    "PL2": ("John", (0, 0, 1, 1), "train manchester, train paris"),
    "PL3": ("John", (-1, 1, -1, 0), "flight paris"),
    "PL4": ("Paul", (0, -1, 1, 0), "coach manchester, train paris"),
    "PL5": ("Paul", (-1, 0, 0, 0), "train london, flight paris"),
    "PL6": ("John", (-1, 0, 0, -1), "coach manchester, train london, flight paris"),
}


def test_journey_has_the_published_plans_and_signs():
    cases = pdgp.evaluate(pdgp.read_scenario("example:journey")).cases
    assert list(cases) == list(JOURNEY)
    for name, (proposer, signs, legs) in JOURNEY.items():
        signed = zip(["money", "duration", "friendship", "comfort"], signs, strict=True)
        means, stops = zip(*map(str.split, legs.split(",")), strict=True)
        assert cases[name].proposal.by == proposer
        assert cases[name].signs == {value: sign for value, sign in signed if sign}
        assert [step.call for step in cases[name].proposal.plan.steps] == [
            (f"take{by}", *ends)
            for by, ends in zip(means, pairwise(["inverness", *stops]), strict=True)
        ]


def test_the_challenge_of_table_4_3_sinks_pl_a():
    (challenge,) = [f for f in findings("ngo", "PL_A", "NGO") if f.question.id == "CQA-03"]
    assert challenge.point.message.startswith("(move ngo z2 z6) at 7 needs (saferoute z2 z6)")
    evaluation = pdgp.evaluate(pdgp.read_scenario("example:ngo"))
    assert evaluation.audiences["PKF"].plans["PL_A"].verdict == "rejected"
    assert evaluation.recommended == "PL_B"


def test_all_eight_ngo_plans_have_their_ruled_durations_and_demote_mobility():
    proposals = pdgp.proposals(pdgp.read_scenario("example:ngo")) | pdgp.proposals(
        pdgp.read_scenario("example:ngo-relief")
    )
    durations = {
        name.removeprefix("PL_"): proposal.plan.makespan for name, proposal in proposals.items()
    }
    assert durations == {"A": 10, "B": 16, "C": 12, "D": 16, "E": 12, "F": 17, "G": 24, "G1": 23}
    assert all("v_mob" in proposal.demotes for proposal in proposals.values())
    assert "v_NGOsec" in proposals["PL_D"].promotes


def test_the_findings_of_table_5_4():
    found = {
        (f.question.id, f.point.element, f.point.count, f.standing)
        for f in findings("ngo-chapter5", "PL_E", "NGO")
    }
    assert found >= {
        ("CQA-04", "(flankscovered) of escort", 2, "stands"),
        ("CQA-03", "(groundforce vigilant) of moveescorted", 2, "stands"),
        ("CQA-09", "(groundforce ready) of escort", 2, "stands"),
        ("CQA-03", "(securezone z8)", 1, "answered"),
        ("CQSE-01", "v_sec", 1, "answered"),
        ("CQAO-03", "PL_H", 1, "stands"),
        ("CQA-05", "(groundforce vigilant) of escort", 2, "stands"),
        ("CQPP-06", "v_sec", 1, "answered"),
    }


def test_the_one_sided_elements():
    found = [*findings("ngo-elements", "PL_G1", "PKF"), *findings("ngo-elements", "backup", "NGO")]
    assert {finding.question.id for finding in found} >= {
        "CQA-01",
        "CQA-02",
        "CQA-06",
        "CQA-07",
        "CQA-08",
    }
