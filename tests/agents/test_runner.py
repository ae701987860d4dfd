"""One runner plays every protocol, and anyone's agent can take a seat."""

import subprocess
import sys
from itertools import islice
from random import Random

import pytest
from effort import scaled

import pdgp


class Silent:
    def speak(self, record, lull):
        return None


class Erratic:
    """Makes some legal moves at random, and then passes."""

    def __init__(self, name, seed, options=None):
        self.name, self.random, self.options, self.left = name, Random(seed), options, 12

    def speak(self, record, lull):
        referee = record.header.protocol.enforced
        legal = list(islice(referee.legal_moves(record.state, self.name, self.options), 50))
        self.left -= 1
        return self.random.choice(legal) if legal and self.left > 0 else None


def test_a_silent_stranger_proposes_and_objects_to_nothing():
    journey = pdgp.read_scenario("example:journey")
    played = pdgp.deliberate(journey, players={"Paul": Silent()})
    assert {move.locution for move in played.moves if move.speaker == "Paul"} == {"skip"}
    assert {each.by for each in played.proposals} == {"John"}
    assert played.agreed == "PL1" != pdgp.deliberate(journey).agreed


@pytest.mark.parametrize("seed", range(scaled(25)))
def test_our_deliberator_stays_legal_and_lets_no_plan_that_it_rejects_pass(seed):
    journey = pdgp.read_scenario("example:journey")
    options = (
        pdgp.protocol("deliberation").menu(pdgp.Bounds())._replace(options=list(journey.plans))
    )
    stranger = Erratic("John", seed, options._replace(by_place=False))
    played = pdgp.deliberate(journey, players={"John": stranger})
    assert played.state.finished and pdgp.check_transcript(played.transcript).legal
    attacked = {move.target for move in played.moves if move.speaker == "Paul"}
    for move in played.moves:
        if (move.locution, move.option) == ("propose", "PL1"):
            assert move.speaker == "John" and move.id in attacked


def test_our_proposer_answers_a_strangers_questions():
    class Doubter:
        def speak(self, record, lull):
            legal = record.header.protocol.enforced.legal_moves(record.state, "Paul")
            return next((m for m in legal if m.locution in ("why-propose", "reject")), None)

    played = pdgp.deliberate("example:journey", players={"Paul": Doubter()})
    said = {move.locution for move in played.moves if move.speaker == "John"}
    assert {"argue", "why-reject"} <= said and played.agreed == "PL1"


def test_a_seller_that_stays_silent_leaves_the_deal_to_its_rival():
    (usual,) = pdgp.negotiate("example:two-vendors").agreements
    (other,) = pdgp.negotiate("example:two-vendors", players={usual.seller: Silent()}).agreements
    assert (usual.seller, other.seller) == ("b", "c")


@pytest.mark.parametrize("play", [pdgp.simulate, pdgp.deliberate])
def test_an_agent_speaks_only_for_itself(play):
    class Impostor:
        def speak(self, record, lull):
            return (
                next(record.header.protocol.enforced.legal_moves(record.state, "John"), None)
                or (record.moves[-1])
            )

    with pytest.raises(pdgp.InputError, match="Paul may only speak for itself"):
        play("example:journey", players={"Paul": Impostor()})
    with pytest.raises(pdgp.InputError, match="unknown agent"):
        play("example:journey", players={"Ringo": Silent()})


def test_the_engine_loads_no_protocol_and_no_pddl():
    script = "import sys, pdgp.dialogue.checking, pdgp.agents.runner; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "pdgp.dialogue.referee" in loaded
    assert not [name for name in loaded if name.startswith(("pdgp.planning", "pdgp.protocols"))]
