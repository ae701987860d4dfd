"""Recipes for generated scenarios, for Hypothesis to draw from."""

from hypothesis import strategies as st

from pdgp import Recipe

RECIPES = st.builds(
    Recipe,
    agents=st.integers(2, 6),
    plans=st.integers(1, 6),
    steps=st.just((2, 4)),
    values=st.integers(1, 3),
    conflict=st.sampled_from([0, 0.1, 0.3, 0.6]),
    evidence=st.sampled_from([0, 0.5, 0.9, 1]),
    seed=st.integers(0, 10**6),
)
