"""Deliberating agents against `evaluate`."""

from dataclasses import replace

from effort import scaled
from hypothesis import given, settings, strategies as st
from recipes import RECIPES

import pdgp


@settings(max_examples=scaled(80))
@given(RECIPES, st.booleans())
def test_the_justifiable_plans_are_those_that_all_accept(recipe, trusting):
    scenario = recipe.scenario()
    scenario = scenario if trusting else replace(scenario, trust=pdgp.Audience())
    opinions = pdgp.evaluate(scenario).audiences.values()
    acceptable = {
        p for p in scenario.plans if all(o.plans[p].verdict == "accepted" for o in opinions)
    }
    played = pdgp.deliberate(scenario, starter=list(scenario.agents)[-1])
    assert {each.plan for each in played.proposals if each.outcome == "accepted"} == acceptable
    assert played.agreed in (acceptable or [None])
    transcript = pdgp.parse_transcript(pdgp.format_transcript(played.transcript))
    assert pdgp.check_transcript(transcript, scenario).violations == []
