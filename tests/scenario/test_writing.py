"""Scenarios that pdgp writes, whole or as drafts, read back and evaluate."""

from pathlib import Path

import pytest
import tenders
from effort import scaled
from hypothesis import given, settings, strategies as st
from tenders import WORLD, Tender, hiring

import pdgp


@pytest.mark.parametrize(
    "name", [n for n, path in pdgp.examples().items() if path.suffix == ".toml"]
)
def test_every_example_can_be_written_out(name, tmp_path):
    pdgp.write_scenario(f"example:{name}", tmp_path / "s.toml")
    original, again = (
        pdgp.critique_scenario(each) for each in (f"example:{name}", tmp_path / "s.toml")
    )
    assert (str(again), again.scenario.agents.keys()) == (
        str(original),
        original.scenario.agents.keys(),
    )


def test_drafts_evaluate_as_they_are(cli):
    Path("d").write_text(tenders.DOMAIN)
    Path("p").write_text(tenders.problem(WORLD))
    for firm in "zx":
        Path(firm).write_text(hiring(firm)["steps"])
    assert cli("pdgp init d p z x -o s.toml").status == cli("pdgp init -o o.toml").status == 0
    found = cli("pdgp evaluate s.toml --json").json
    assert (found["recommended"], found["plans"]["z"]["amounts"]["planner"]["cost"]) == ("x", 80)
    assert cli("pdgp evaluate o.toml --json").json["recommended"] == "repair"
    assert "metric: 80, to minimize (cost)" in cli("pdgp validate d p z").out


def test_init_writes_a_scenario_that_evaluates(cli, files):
    assert cli("pdgp init d.pddl p.pddl good.plan bad.plan -o out/s.toml").status == 0
    assert cli("pdgp evaluate out/s.toml --json").json["recommended"] == "good"
    assert cli("pdgp init d.pddl p.pddl good.plan -o out/s.toml").status == 2
    draft = Path("out/s.toml")
    draft.write_text(draft.read_text().replace("# believes", "believes"))
    assert cli("pdgp evaluate out/s.toml --json").json["recommended"] is None


@settings(max_examples=scaled(40))
@given(st.integers(0, 10**6))
def test_a_scenario_written_as_toml_reads_back_the_same(seed):
    scenario = pdgp.make_scenario(Tender(seed).data())
    again = pdgp.parse_scenario(pdgp.format_scenario(scenario))
    assert pdgp.scenario_data(again) == pdgp.scenario_data(scenario)
    assert pdgp.evaluate(again).records() == pdgp.evaluate(scenario).records()
