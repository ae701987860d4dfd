"""The shipped examples against what the thesis reports."""

import json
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


def test_journey_has_the_published_plans_and_signs(reference):
    published = json.loads((reference / "thesis/journey.json").read_text())["plans"]
    cases = pdgp.evaluate(pdgp.read_scenario("example:journey")).cases
    assert list(cases) == list(published)
    for name, plan in published.items():
        assert cases[name].proposal.by == plan["owner"]
        assert cases[name].signs == {
            v: 1 if s == "+" else -1 for v, s in plan["values"].items() if s != "="
        }
        legs = [
            tuple(leg[key].lower() for key in ("action", "from", "to")) for leg in plan["actions"]
        ]
        assert [step.call for step in cases[name].proposal.plan.steps] == legs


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
