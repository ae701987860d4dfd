"""Putting a revised plan to the agents."""

from __future__ import annotations

from dataclasses import replace
from itertools import count

from pdgp.agents.pdgp.remote_player import RemotePlayer
from pdgp.agents.pdgp.simulation import simulate
from pdgp.critique.group import Group
from pdgp.critique.proposals import propose
from pdgp.dialogue.checking import legal_check
from pdgp.dialogue.transcripts import Entry, Transcript
from pdgp.management.plans import ManagedPlan
from pdgp.protocols.pdgp.content.proposals import content_of
from pdgp.protocols.pdgp.game import PROTOCOL as PDGP_GAME
from pdgp.protocols.pdgp.moves import Locution, Move
from pdgp.protocols.pdgp.rules import PDGP
from pdgp.support.errors import InputError, Place

L = Locution


def put_to_agents(managed: ManagedPlan, transcript: Transcript) -> Transcript:
    """The transcript, and then the agents' debate on the plan under a new name.

    Its last dialogue goes on if it can. An acceptance cannot be taken back, so after one, or once
    an agent has left, a new dialogue begins.
    """
    if transcript.protocol is not PDGP_GAME:
        raise InputError("a revised plan is put in a PDGP dialogue", "", Place(transcript.name))
    check, scenario, old = legal_check(transcript), managed.scenario, managed.candidate
    state, names = list(check.dialogues.values())[-1], list(scenario.agents)
    taken = {*scenario.plans, *state.closed, old.name}
    name = next(each for n in count(2) if (each := f"{old.name}_v{n}") not in taken)
    candidate = replace(old, name=name, origin=old.name)
    earlier = [move for move in transcript.moves if move.dialogue == state.name]
    lead = [Move(L.RETRACT, old.by, state.name, old.name)] if state.proposal else []
    offer = Move(L.PROPOSE, old.by, state.name, name)
    for move in (*lead, offer):
        state = state and PDGP.after(state, move)
    if not state or state.accepted or state.present != set(names):
        fresh = next(each for n in count(2) if (each := f"D{n}") not in check.dialogues)
        earlier, offer = [], Move(L.PROPOSE, old.by, fresh, name)
        entering = (Move(L.ENTER, n, fresh) for n in names if n != old.by)
        lead = [Move(L.OPEN, old.by, fresh), *entering]
    group = Group(scenario)
    content = content_of(propose(candidate, group.appraise, group.settled[old.by]))
    opening = [*earlier, *lead, Move(L.PROPOSE, old.by, offer.dialogue, name, content=content)]
    # Each agent takes to the debate what it expected of the plan under its old name.
    proposal = managed.grounds.debate.proposals[old.name]
    agents = {
        n: replace(agent, expects={name: proposal.expected_by(agent)})
        for n, agent in group.settled.items()
    }
    alone = replace(scenario, agents=agents, plans={name: replace(old, name=name)})
    players = {
        n: RemotePlayer(n, replace(alone.seen_by(n), plans=alone.plans), offer.dialogue)
        for n in names
    }
    added = simulate(alone, starter=old.by, players=players, after=opening).moves[len(earlier) :]
    last = transcript.entries[-1].line
    new_entries = (Entry(line, move) for line, move in enumerate(added, last + 1))
    return transcript._replace(entries=[*transcript.entries, *new_entries])
