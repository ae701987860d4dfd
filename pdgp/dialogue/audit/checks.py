"""The properties of a protocol that can be decided by looking at all of its states.

A check returns None if its property holds. Its docstring is the claim that an audit prints.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import chain, pairwise
from typing import NamedTuple

from pdgp.dialogue.audit.state_space import StateSpace
from pdgp.dialogue.transcripts import Comment, Entry, Transcript
from pdgp.support.wording import listed


class Counterexample(NamedTuple):
    """How a property fails, in words and as a dialogue."""

    message: str
    counterexample: Transcript
    """A shortest legal dialogue that shows it, ending with the message as a comment."""


def counterexample(
    space: StateSpace, message: str, state: int, then: Iterable[int] = ()
) -> Counterexample:
    """A shortest dialogue to the state with this number, followed by the moves in `then`."""
    transcript = space.transcript(state, then)
    transcript.entries.append(Entry(len(transcript.entries) + 1, Comment(f" {message}")))
    return Counterexample(message, transcript)


def deadlock_free(space: StateSpace) -> Counterexample | None:
    """Until a dialogue is over, somebody has a legal move."""
    for number in space.dead_ends:
        if not space.protocol.finished(space.states[number]):
            return counterexample(space, "it is not over, and nobody can move", number)
    return None


def terminates(space: StateSpace) -> Counterexample | None:
    """No dialogue can go on for ever."""
    cycles = (c for c in space.components if len(c) > 1 or c[0] in space.edges[c[0]].values())
    best: tuple[int, int, list[int]] | None = None
    for number in sorted(chain.from_iterable(cycles)):
        # States are numbered by depth, so no later one can give a shorter dialogue.
        if best and space.depths[number] + 1 >= best[0]:
            break
        loop = space.way(number, lambda _, following, home=number: following == home)  # type: ignore[misc]
        assert loop
        found = space.depths[number] + len(loop), number, loop
        best = min(best, found) if best else found
    if best is None:
        return None
    moves = f"{len(best[2])} moves" if len(best[2]) > 1 else "move"
    return counterexample(space, f"the last {moves} can be played again and again", *best[1:])


def agreement_reachable(space: StateSpace) -> Counterexample | None:
    """While there is something to agree on, the agents can agree, and nobody has to leave."""
    protocol = space.protocol
    queue = [n for n, state in enumerate(space.states) if protocol.agreed(state) is not None]
    can_agree = set(queue)
    for number in queue:
        fresh = set(space.sources[number]) - can_agree
        can_agree |= fresh
        queue += fresh
    for number, state in enumerate(space.states):
        if number not in can_agree and protocol.may_agree(state, space.bounds):
            return counterexample(space, "from here on, the agents cannot agree", number)
    return None


def all_locutions_reachable(space: StateSpace) -> Counterexample | None:
    """Each locution is legal somewhere."""
    used = {move.locution for move in space.moves}
    if not (unused := [each for each in space.protocol.enforced.rules if each not in used]):
        return None
    number, attempt = _nearest_attempt(space, unused[0])
    return counterexample(space, f"{listed(unused, most=30)} can never be played{attempt}", number)


def _nearest_attempt(space: StateSpace, locution: str) -> tuple[int, str]:
    """The first state in which a move breaks as few of its rule's preconditions as can be."""
    referee, best = space.protocol.enforced, (-1, 0, "")
    requires = referee.rules[locution].requires
    for number, state in enumerate(space.states):
        forms = (referee.forms(state, agent, locution, space.menu) for agent in space.agents)
        for move in chain.from_iterable(forms):
            fault = referee.broken(state, move)
            if fault and (met := requires.index(fault[0])) > best[0]:
                best = met, number, f"; here {move} comes nearest, but {fault[1]}"
    return best[1:]


def agents_treated_alike(space: StateSpace) -> Counterexample | None:
    """Swapping two agents' names throughout changes neither the legal moves nor the outcome."""
    for one, other in pairwise(space.agents):  # These swaps generate every renaming.
        if found := _asymmetry(space, {one: other, other: one}):
            return found
    return None


def _asymmetry(space: StateSpace, swap: dict[str, str]) -> Counterexample | None:
    names = re.compile(rf"\b({'|'.join(swap)})\b")

    def swapped(text: object) -> str:
        return names.sub(lambda name: swap[name[0]], str(text))

    labels = {str(move): label for label, move in enumerate(space.moves)}
    mirror = [labels.get(swapped(move), -1) for move in space.moves]
    queue = [(n, space.starts[tuple(map(swapped, order))]) for order, n in space.starts.items()]
    seen, agreed, both = set(queue), space.protocol.agreed, " and ".join(swap)
    for number, twin in queue:
        if swapped(agreed(space.states[number])) != str(agreed(space.states[twin])):
            return counterexample(space, f"with {both} swapped, the outcome differs", number)
        for label, following in space.edges[number].items():
            if (image := space.edges[twin].get(mirror[label])) is None:
                message = f"with {both} swapped, the last move is illegal"
                return counterexample(space, message, number, [label])
            if (following, image) not in seen:
                seen.add((following, image))
                queue.append((following, image))
    return None


def repetition_barred(space: StateSpace) -> Counterexample | None:
    """No move is played twice running; nor twice at all, but for those declared to recur."""
    ahead = [0] * len(space.states)  # Bit n: the move numbered n can still be played.
    # Each component comes after those that it leads to, so their bits are already set.
    for component in space.components:
        moves = 0
        for label, following in (edge for n in component for edge in space.edges[n].items()):
            moves |= 1 << label | ahead[following]
        for number in component:
            ahead[number] = moves
    recurs = [move.locution in space.protocol.recurring for move in space.moves]
    best: tuple[int, int, list[int]] | None = None
    for number, edges in enumerate(space.edges):
        if best and space.depths[number] + 2 >= best[0]:
            break
        for label, following in edges.items():
            repeatable = not recurs[label] and ahead[following] >> label & 1
            if repeatable or label in space.edges[following]:
                again = space.way(following, lambda move, _, first=label: move == first)  # type: ignore[misc]
                assert again
                found = space.depths[number] + 1 + len(again), number, [label, *again]
                best = min(best, found) if best else found
    if best is None:
        return None
    return counterexample(space, f"{space.moves[best[2][0]]} has been played twice", *best[1:])


def free_to_leave(space: StateSpace) -> Counterexample | None:
    """Until a dialogue is over, each agent in it may leave at once."""
    protocol = space.protocol
    leavers = [move.locution in protocol.exits and move.speaker for move in space.moves]
    for number, state in enumerate(space.states):
        free = {leavers[label] for label in space.edges[number]}
        for agent in space.agents:
            if agent not in free and protocol.role(state, agent) and not protocol.finished(state):
                return counterexample(space, f"{agent} has no move by which to leave", number)
    return None


def everyone_can_speak(space: StateSpace) -> Counterexample | None:
    """Each agent has a legal move somewhere."""
    speakers = {move.speaker for move in space.moves}
    silent = [agent for agent in space.agents if agent not in speakers]
    return counterexample(space, f"{listed(silent)} can never speak", 0) if silent else None
