"""What the evidence alone leaves standing for and against a plan, before values are weighed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from pdgp.critique.findings import Finding, Force, Standing
from pdgp.critique.proposals import Proposal

Signs = Mapping[str, int]
"""1 for each value that a plan promotes, and -1 for each that it demotes."""

_STRONGEST_FIRST = list(Standing)


@dataclass(frozen=True)
class Case:
    """A plan's benefits and the findings against it, each with its standing."""

    proposal: Proposal
    benefits: Mapping[str, Standing]
    findings: Sequence[Finding]

    @cached_property
    def harms(self) -> dict[str, Standing]:
        """The harms that have not been answered."""
        # Those that stand come last, so that they override a disputed harm to the same value.
        found = self.found(Standing.DISPUTED, Force.HARM) + self.found(Standing.STANDS, Force.HARM)
        return {each.point.value: each.standing for each in found if each.point.value}

    @cached_property
    def objection(self) -> Standing:
        """The standing of the strongest objection. With none at all, it is `ANSWERED`."""
        standings = (f.standing for f in self.findings if f.question.force is Force.OBJECTION)
        return min(standings, key=_STRONGEST_FIRST.index, default=Standing.ANSWERED)

    @property
    def sound(self) -> bool:
        """Whether every objection to the plan has been answered."""
        return self.objection is Standing.ANSWERED

    @cached_property
    def signs(self) -> Signs:
        """The values promoted (1) and demoted (-1).

        A harm counts until it is answered, and a benefit only when nothing disputes it.
        """
        gains = (value for value, its in self.benefits.items() if its is Standing.STANDS)
        return dict.fromkeys(gains, 1) | dict.fromkeys(self.harms, -1)

    def found(self, standing: Standing, *forces: Force) -> list[Finding]:
        """The findings with this standing and, if any are given, one of these forces."""
        return [
            each
            for each in self.findings
            if each.standing is standing and (not forces or each.question.force in forces)
        ]
