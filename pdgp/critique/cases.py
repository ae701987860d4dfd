"""What the evidence alone leaves standing for and against each plan, before values are weighed."""

from __future__ import annotations

from dataclasses import dataclass, field

from pdgp.abstract import Audience, Framework
from pdgp.critique.choice import Signs
from pdgp.critique.compiler import Compilation
from pdgp.critique.findings import Finding, Force, Standing
from pdgp.critique.proposals import Proposal
from pdgp.critique.scenario import GOAL
from pdgp.solving.conditions import Condition
from pdgp.solving.shares import Share
from pdgp.solving.tasks import labellings

_WORST_FIRST = list(Standing)


@dataclass
class Case:
    proposal: Proposal
    benefits: dict[str, Standing] = field(default_factory=dict)
    harms: dict[str, Standing] = field(default_factory=dict)
    findings: list[tuple[Finding, Standing]] = field(default_factory=list)

    @property
    def signs(self) -> Signs:
        """A harm counts until it is answered, and a benefit only when nothing disputes it."""
        gains = {
            value: 1 for value, standing in self.benefits.items() if standing is Standing.STANDS
        }
        return gains | {
            value: -1 for value, standing in self.harms.items() if standing is not Standing.ANSWERED
        }

    @property
    def sound(self) -> bool:
        """Whether every objection to the plan has been answered."""
        return all(
            its is Standing.ANSWERED
            for f, its in self.findings
            if f.question.force is Force.OBJECTION
        )

    @property
    def accepted_when(self) -> Condition:
        """With `goal` last: when the highest value that it affects is one that it promotes."""
        gains, harms = (
            [value for value, its in self.signs.items() if its == sign] for sign in (1, -1)
        )
        if not (self.sound and harms):
            return Condition((Audience(),) * self.sound, Share(int(self.sound)))
        cases = tuple(Audience((gain, harm) for harm in harms) for gain in gains)
        return Condition(cases, Share(len(gains) / len(self.signs)))

    def outranking(self, harm: str, audience: Audience) -> str | None:
        """The highest of the plan's undisputed values that outranks a harm, if any does."""
        gains = [value for value, standing in self.benefits.items() if standing is Standing.STANDS]
        above = [value for value in (*gains, GOAL) if audience.prefers(value, harm)]
        return next(
            (v for v in above if not any(audience.prefers(other, v) for other in above)), None
        )

    def unoutranked(self, audience: Audience) -> list[str]:
        """The harms that keep an audience from accepting the plan, the gravest first."""
        harms = (
            v
            for v in audience.values
            if self.harms.get(v, Standing.ANSWERED) is not Standing.ANSWERED
        )
        return [harm for harm in harms if not self.outranking(harm, audience)]

    def found(self, standing: Standing, *forces: Force) -> list[Finding]:
        return [
            f
            for f, its in self.findings
            if its is standing and (not forces or f.question.force in forces)
        ]


def cases(compiled: Compilation) -> dict[str, Case]:
    """Read off the grounded labelling of the attacks that facts make."""
    framework = compiled.value_based()
    graph, facts = framework.graph, framework.mask(framework.facts)
    (labels,) = labellings(
        Framework(framework.arguments, graph.with_edges(facts[graph.sources])), "grounded"
    )
    standings = dict.fromkeys(labels.rejected, Standing.ANSWERED) | dict.fromkeys(
        labels.undecided, Standing.DISPUTED
    )
    found: dict[str | None, Case] = {}
    for name, role, plan, value, _, source in compiled.arguments.values():
        standing = standings.get(name, Standing.STANDS)
        if role == "plan" and isinstance(source, Proposal):
            found[plan] = Case(source)
        elif role == "benefit" and value:
            found[plan].benefits[value] = standing
        elif isinstance(source, Finding):
            found[plan].findings.append((source, standing))
            if value:
                found[plan].harms[value] = min(
                    found[plan].harms.get(value, standing), standing, key=_WORST_FIRST.index
                )
    return {case.proposal.name: case for case in found.values()}
