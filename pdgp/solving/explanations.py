"""Why an argument is accepted, rejected or undecided: a minimal tree of attack and defence.

The tree follows the grounded labelling. An accepted argument needs one reply to each attack, a
rejected one a single attack, and an undecided one a single chain of attacks into a cycle. Where
there is a choice, the reply that is settled soonest is taken.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pdgp.abstract import Audience, Framework, ValueFramework
from pdgp.abstract.metalevel import Attack, attack_at, flattened
from pdgp.solving.dung.grounded import acceptance_order
from pdgp.solving.tasks import labellings
from pdgp.support.wording import listed

ACCEPTED, REJECTED, UNDECIDED = "accepted", "rejected", "undecided"


class Node(NamedTuple):
    """One argument of the tree. Nodes are listed parent first."""

    argument: str
    status: str
    parent: int | None
    depth: int
    role: str
    """What it does to its parent: `attacks`, `fails` to, `cancels` an attack on it, or `opposes`
    one by it.
    """
    sentence: str
    repeated: bool
    """Whether it is explained at an earlier node."""


def statuses(framework: Framework, audience: Audience | str | None = None) -> dict[str, str]:
    """Each argument's label in the grounded labelling."""
    (labelling,) = labellings(framework, "grounded", audience=audience)
    return {
        name: status
        for status, names in zip((ACCEPTED, REJECTED, UNDECIDED), labelling, strict=True)
        for name in names
    }


def explanation_tree(
    framework: Framework, argument: str, audience: Audience | str | None = None
) -> list[Node]:
    """The tree that explains an argument's grounded status, as a list of nodes, parents first."""
    return _Explainer(framework, audience).tree(framework.arguments[framework.position(argument)])


_Branch = tuple[str, str, str]
"""An argument, its role, and that role in words."""


class _Explainer:
    def __init__(self, framework: Framework, audience: Audience | str | None) -> None:
        self._framework = framework
        self._status = statuses(framework, audience)
        faced = framework.for_audience(audience)
        self._defeats, self._flat = faced.graph, flattened(faced)
        order = acceptance_order(self._flat)
        self._rank = np.full(self._flat.size, len(order))
        self._rank[order] = np.arange(len(order))

    def tree(self, root: str) -> list[Node]:
        nodes: list[Node] = []
        seen: set[str] = set()
        stack: list[tuple[_Branch, int | None]] = [((root, "", ""), None)]
        while stack:
            (name, role, doing), parent = stack.pop()
            repeated = name in seen and role != "fails"
            branches = [] if repeated or role == "fails" else list(self._branches(name))
            if role != "fails":
                seen.add(name)
            sentence = self._sentence(name, role, doing, repeated, bool(branches))
            depth = 0 if parent is None else nodes[parent].depth + 1
            nodes.append(Node(name, self._status[name], parent, depth, role, sentence, repeated))
            stack += ((branch, len(nodes) - 1) for branch in reversed(branches))
        return nodes

    def _sentence(
        self, name: str, role: str, doing: str, repeated: bool, has_branches: bool
    ) -> str:
        note, status = self._framework.notes.get(name), self._status[name]
        subject = f"{name} [{note}]" if note and not repeated else name
        if role == "fails":
            return f"{subject} {doing}"
        if repeated:
            why = ", which closes a cycle" if status == UNDECIDED else ", as above"
        else:
            why = ":" if has_branches else ", as nothing attacks it"
        return f"{subject} {f'{doing}, and ' if doing else ''}is {status}{why}"

    def _settling_rank(self, name: str) -> int:
        """How early the grounded labelling accepts or rejects an argument."""
        position = self._framework.position(name)
        return int(min(self._rank[position], self._rank[self._defeats.size + position]))

    def _attacks(self, name: str) -> list[Attack]:
        """The attacks on an argument, with the earliest to succeed first."""
        nodes = self._flat.reverse.successors(self._framework.position(name))
        nodes = nodes[self._rank[nodes].argsort(kind="stable")]
        return [attack_at(node, self._flat, self._framework.arguments) for node in nodes.tolist()]

    def _failed(self, name: str) -> list[str]:
        """The attackers of an argument whose attacks on it fail for the audience."""
        framework, target = self._framework, self._framework.position(name)
        attackers = framework.graph.reverse.successors(target).tolist()
        return sorted(framework.arguments[n] for n in attackers if (n, target) not in self._defeats)

    def _having(self, names: tuple[str, ...], status: str) -> list[str]:
        """Those of `names` that have this status, with the earliest settled first."""
        return sorted(
            (name for name in names if self._status[name] == status), key=self._settling_rank
        )

    def _branches(self, name: str) -> Iterator[_Branch]:
        status, attacks = self._status[name], self._attacks(name)
        live = [each for each in attacks if not self._having(each.cancellers, ACCEPTED)]
        if status == REJECTED:
            attack = next(a for a in live if all(self._status[s] == ACCEPTED for s in a.sources))
            yield from (self._attacker(source, attack) for source in attack.sources)
            yield from ((z, "opposes", "would cancel that attack") for z in attack.cancellers)
        elif status == UNDECIDED:
            unanswered = (each for each in live if not self._having(each.sources, REJECTED))
            attack = next(unanswered, live[0])
            sources = self._having(attack.sources, UNDECIDED) or attack.sources
            yield self._attacker(sources[0], attack)
        else:
            for source in self._failed(name):
                yield source, "fails", self._failure(source, name)
            for attack in attacks:
                cancellers = self._having(attack.cancellers, ACCEPTED)
                rejected = self._having(attack.sources, REJECTED)
                reply = min(cancellers + rejected, key=self._settling_rank)
                if self._status[reply] == REJECTED:
                    yield self._attacker(reply, attack)
                else:
                    yield reply, "cancels", f"cancels the attack on it by {listed(attack.sources)}"

    @staticmethod
    def _attacker(source: str, attack: Attack) -> _Branch:
        others = listed(each for each in attack.sources if each != source)
        return source, "attacks", f"attacks it together with {others}" if others else "attacks it"

    def _failure(self, source: str, target: str) -> str:
        assert isinstance(self._framework, ValueFramework)
        values = self._framework.values
        if target not in values:
            return "attacks it but fails, as it is a fact"
        return f"attacks it but fails, as {values[target]} is preferred to {values[source]}"
