"""What can be settled about a Dung framework in linear time, without a solver."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pdgp.abstract import Graph, Mask

_IN, _OUT = 1, 2


class PartialLabelling(NamedTuple):
    """A complete extension, and the arguments that it neither holds nor defeats."""

    members: Mask
    undecided: Mask

    def merged(self, part: Mask) -> Mask:
        """The extension, with a choice among the undecided arguments added."""
        whole = self.members.copy()
        whole[self.undecided] = part
        return whole


def grounded_labelling(graph: Graph, admissible: Mask | None = None) -> PartialLabelling:
    """The least complete extension that includes an admissible set: by default the grounded one."""
    return _propagate(graph, graph, admissible)[0]


def greedy_labelling(graph: Graph, admissible: Mask | None = None) -> PartialLabelling:
    """A complete extension that also takes, greedily, arguments that defend themselves.

    An argument that attacks its attacker back needs no defender, so only one-way attacks and
    self-attacks can keep it out.
    """
    one_way = ~graph.returned() | (graph.sources == graph.targets)
    return _propagate(graph, graph.with_edges(one_way), admissible)[0]


def acceptance_order(graph: Graph) -> list[int]:
    """The grounded extension, with the arguments that have the shortest defence first."""
    return _propagate(graph, graph, None)[1]


def _propagate(
    graph: Graph, threats: Graph, admissible: Mask | None
) -> tuple[PartialLabelling, list[int]]:
    """Accept each argument once all its attackers in `threats` are defeated.

    Returns the labelling, and the arguments in the order in which they became acceptable.
    """
    counts = np.bincount(threats.targets, minlength=graph.size)
    queue = [] if admissible is None else admissible.nonzero()[0].tolist()
    queue += (counts == 0).nonzero()[0].tolist()
    # Single items are much quicker to reach through memoryviews (`.data`) than through numpy.
    labels, waiting = bytearray(graph.size), counts.data
    starts, targets = graph.starts.data, graph.targets.data
    threat_starts, threatened = threats.starts.data, threats.targets.data
    for accepted in queue:
        if labels[accepted]:
            continue
        labels[accepted] = _IN
        for defeated in targets[starts[accepted] : starts[accepted + 1]]:
            if not labels[defeated]:
                labels[defeated] = _OUT
                for relieved in threatened[threat_starts[defeated] : threat_starts[defeated + 1]]:
                    waiting[relieved] -= 1
                    if not waiting[relieved]:
                        queue.append(relieved)
    result = np.frombuffer(labels, np.uint8)
    return PartialLabelling(result == _IN, result == 0), queue


def defence(graph: Graph, admissible: Mask, argument: int) -> Mask:
    """A small admissible subset that holds `argument`: one defender for each attacker."""
    attackers = graph.reverse
    kept, defeated = graph.mask([argument]), graph.mask(graph.successors(argument))
    queue = [argument]
    for member in queue:
        for attacker in attackers.successors(member).tolist():
            if not defeated[attacker]:
                rivals = attackers.successors(attacker)
                defender = int(rivals[admissible[rivals].argmax()])
                kept[defender] = defeated[graph.successors(defender)] = True
                queue.append(defender)
    return kept


def downstream_of(graph: Graph, settled: Mask, members: Mask) -> tuple[Graph, Mask]:
    """What is left to decide once `members` are chosen among `settled`, which nothing else attacks.

    Returns the framework that is left and where its arguments came from. One that an undecided
    argument attacks can never be defended, so there it attacks itself.
    """
    defeated = graph.image(members)
    left = ~settled & ~defeated
    rest = graph.induced(left)
    barred = graph.image(settled & ~members & ~defeated)[left].nonzero()[0]
    return rest.with_more(barred, barred), left
