"""The Journey experiment against the thesis's published runs."""

import pytest
from effort import scaled

import pdgp
from pdgp.experiments import journey


@pytest.fixture(scope="module")
def journey_runs():
    """Every case, preference, starter and policy. Without --thorough, only under one strategy."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(journey, "STRATEGIES", scaled(journey.STRATEGIES, ["informed"]))
        return pdgp.journey_experiment()


def test_the_journey_experiment(journey_runs):
    published = {run[:3]: (run.proposals, run.agreed) for run in journey.published_runs()}
    ours = [run for run in journey_runs if run.policy == "thesis"]
    assert {run[:3] for run in ours} == published.keys() and len(published) == 40
    differing = {run[:3] for run in ours if (run.proposals, run.agreed) != published[run[:3]]}
    assert differing == {("B", 4, "John"), ("C", 4, "John"), ("C", 1, "Paul")}


def test_under_fair_play_the_starter_never_matters_in_journey(journey_runs):
    outcomes = {(*run[:2], run.agreed) for run in journey_runs if run.policy == "fair"}
    assert len(outcomes) == 20
    for case, preference, agreed in outcomes:
        assert pdgp.evaluate(pdgp.journey_scenario(case, preference)).recommended in (agreed, None)
