"""Generated frameworks, and the graphs under them."""

import networkx
import pytest

import pdgp
from pdgp.abstract.generators import FAMILIES


@pytest.mark.parametrize("family", FAMILIES)
def test_generators_are_seeded_and_make_every_kind(family):
    plain = pdgp.generate(family, 60, seed=1)
    assert len(plain.arguments) == 60
    assert plain == pdgp.generate(family, 60, seed=1)
    assert (plain == pdgp.generate(family, 60, seed=2)) == family.endswith("buster")
    assert len(pdgp.generate(family, 60, values=3).value_names) == 3
    assert len(pdgp.generate(family, 60, meta_attacks=20).meta_attacks) == 20
    assert all(len(pdgp.generate(family, size).arguments) == size for size in range(1, 8))


def test_generated_families_have_their_known_shapes():
    sembuster = pdgp.generate("sembuster", 30)
    assert [pdgp.count_extensions(sembuster, each) for each in ("preferred", "semi-stable")] == [
        11,
        1,
    ]
    admbuster = pdgp.generate("admbuster", 1000)
    assert (len(admbuster.attacks), pdgp.count_extensions(admbuster, "complete")) == (1498, 1)
    chain = pdgp.to_networkx(pdgp.generate("scc-chain", 100, groups=5))
    assert networkx.number_strongly_connected_components(chain) == 5
    assert networkx.is_tree(pdgp.to_networkx(pdgp.generate("barabasi-albert", 100)).to_undirected())
    assert 4700 < len(pdgp.generate("erdos-renyi", 1000, degree=5, mutual=0).attacks) < 5300


def test_components_are_numbered_along_the_edges():
    graph = pdgp.generate("erdos-renyi", 300, degree=1.2).graph
    components = graph.components()
    assert (components[graph.sources] <= components[graph.targets]).all()
    assert components.max() + 1 == networkx.number_strongly_connected_components(
        networkx.DiGraph([*graph, *((n, n) for n in range(300))])
    )
