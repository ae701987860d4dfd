"""Repairs and joint plans heed deadlines, norms and verdicts."""

import shutil
from decimal import Decimal
from pathlib import Path

import pytest

import pdgp

pytest.importorskip("kairos")
BRIDGE_SHUT = "(not (way van bridge clinic))"


def changed(example, **changes):
    return pdgp.change_scenario(pdgp.read_scenario(f"example:{example}"), changes)


def vehicles(plan):
    return {step.call[1] for step in plan.steps if step.call[0] == "go"}


@pytest.mark.parametrize(
    "changes",
    [
        {"deadline": 10},
        {"norms": {"not-the-mill": "(always (not (at van mill)))"}},
        {"values": {"speed": {"demoted": "(> (total-time) 12)"}}},
    ],
)
def test_the_detour_gives_way_to_a_repair_that_all_accept(changes):
    result = pdgp.update(pdgp.manage(changed("delivery", **changes), "by-van"), BRIDGE_SHUT)
    assert (result.outcome, vehicles(result.after.plan)) == ("repaired", {"barge"})
    assert result.after.evaluation.recommended == "by-van"


def test_a_plan_that_misses_the_deadline_is_no_repair():
    managed = pdgp.manage(changed("delivery", deadline=10), "by-van")
    result = pdgp.update(managed, pdgp.Observation((BRIDGE_SHUT, "(not (way barge depot ford))")))
    assert (result.outcome, result.repair) == ("unreachable", None)
    assert result.conflict == ["It must meet the deadline, 10."]


def test_a_step_that_fails_under_way_keeps_what_it_did_at_its_start(tmp_path):
    delivery = Path(__file__).parents[2] / "frameworks" / "delivery"
    shutil.copytree(delivery, tmp_path, dirs_exist_ok=True)
    domain = tmp_path / "domain.pddl"
    domain.write_text(domain.read_text().replace("(at start (runs ?v))", "(over all (runs ?v))"))
    steps = """0: (go van depot bridge)
        0: (load vaccine barge depot)
        1: (go barge depot ford)
        5: (go barge ford clinic)
        9: (unload vaccine barge clinic)"""
    scenario = pdgp.read_scenario(tmp_path / "delivery.toml")
    managed = pdgp.manage(pdgp.change_scenario(scenario, {"plans": {"P": {"steps": steps}}}), "P")
    result = pdgp.update(managed, pdgp.Observation(("(not (runs van))",), None, Decimal(2)))
    assert (result.outcome, vehicles(result.after.plan)) == ("repaired", {"barge"})
    assert not [atom for atom in result.after.grounds.run.facts() if atom[:2] == ("at", "van")]


@pytest.mark.parametrize(
    ("fact", "agent"),
    [("(= (toll depot village) 60)", "haulier"), ("(not (homes village))", "council")],
)
def test_a_verdict_that_flips_is_reported(fact, agent):
    result = pdgp.update(pdgp.manage("example:festival", "village"), fact)
    assert (result.outcome, result.changed_minds) == ("holds", [agent])
    assert f"the verdict has changed for {agent}" in str(result)


def test_another_agent_supplies_the_way_that_the_proposer_does_not_know():
    no_mill = "(not (way van bridge mill))"
    agents = {
        "driver": {"believes": [no_mill, "(not (way barge depot ford))"]},
        "clerk": {"believes": [no_mill]},
    }
    result = pdgp.update(pdgp.manage(changed("delivery", agents=agents), "by-van"), BRIDGE_SHUT)
    assert (result.outcome, vehicles(result.after.plan)) == ("repaired", {"barge"})


def test_a_joint_plan_meets_the_deadline_and_comes_with_verdicts():
    built = pdgp.build_plan(changed("festival", deadline=35))
    verdicts = pdgp.structure_of(built).verdicts.values()
    assert (built.plan.makespan, [each.verdict for each in verdicts]) == (35, ["accepted"] * 3)
