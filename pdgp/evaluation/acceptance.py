"""Whether an audience accepts a plan. The encoding `acceptance.lp` decides it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from pdgp.abstract import Audience
from pdgp.critique.findings import Standing
from pdgp.evaluation.cases import Case
from pdgp.scenario.model import GOAL
from pdgp.solving.asp.program import answer_sets
from pdgp.solving.values.conditions import OrderCondition
from pdgp.solving.values.shares import Share


class Verdict(StrEnum):
    """What an audience makes of a plan."""

    ACCEPTED = "accepted"
    """In every preferred extension, for every total order that fits the audience."""
    REJECTED = "rejected"
    """In none, under every such order."""
    DEPENDS = "depends"
    """Accepted under some of those orders, and not under others."""
    DISPUTED = "disputed"
    """Otherwise: evidence conflicts."""


@dataclass(eq=False)
class Ruling:
    """A verdict and its grounds. Values are listed from the audience's highest down."""

    verdict: Verdict = Verdict.REJECTED
    outweighed: dict[str, str] = field(default_factory=dict)
    """For a harm: the highest benefit, or `goal`, that the audience prefers to it."""
    minded: list[str] = field(default_factory=list)
    """The harms that nothing outweighs."""
    fatal: list[str] = field(default_factory=list)
    """The harms that the audience prefers to `goal` and to every benefit."""
    hopes: list[str] = field(default_factory=list)
    """The benefits, and `goal`, to which no harm is preferred."""
    hopes_at_best: list[str] = field(default_factory=list)
    """What `hopes` would be if every dispute over evidence went the plan's way."""

    @property
    def accepted(self) -> bool:
        return self.verdict is Verdict.ACCEPTED

    @property
    def deciding(self) -> tuple[tuple[str, str], ...]:
        """For `depends`: the unranked pairs, of a gain and a harm, whose rank would decide."""
        if self.verdict is not Verdict.DEPENDS:
            return ()
        return tuple((gain, harm) for harm in self.minded for gain in self.hopes)

    def condition(self) -> OrderCondition:
        """The orders that accept the plan, where the audience leaves gains and harms unranked."""
        if self.verdict is not Verdict.DEPENDS:
            return OrderCondition((Audience(),) if self.accepted else (), Share(int(self.accepted)))
        cases = tuple(Audience((gain, harm) for harm in self.minded) for gain in self.hopes)
        # Each of these values is as likely as any other to be the highest of them.
        return OrderCondition(cases, Share(len(self.hopes) / len([*self.hopes, *self.minded])))


class Judge:
    """Rules on plans for one audience. Cases with the same standings share one ruling."""

    def __init__(self, audience: Audience) -> None:
        self.audience = audience
        self._values = audience.values
        self._numbers = {value: number for number, value in enumerate(self._values)}
        self._rulings: dict[Hashable, Ruling] = {}

    def __call__(self, case: Case) -> Ruling:
        return self.rule([case])[0]

    def rule(self, cases: Iterable[Case]) -> list[Ruling]:
        """The ruling on each case. All new cases are decided in one call to the solver."""
        keyed = [(_standings(case), case) for case in cases]
        if fresh := {key: case for key, case in keyed if key not in self._rulings}:
            self._rulings.update(zip(fresh, self._solved(list(fresh.values())), strict=True))
        return [self._rulings[key] for key, _ in keyed]

    def _facts(self, cases: list[Case]) -> Iterator[str]:
        number, prefers = self._numbers, self.audience.prefers
        affected = {GOAL, *(value for case in cases for value in (*case.benefits, *case.harms))}
        yield f"plan(0..{len(cases) - 1}). goal({number[GOAL]})."
        for high in affected:
            lower = (value for value in affected if prefers(high, value))
            yield from (f"prefers({number[high]},{number[low]})." for low in lower)
        for plan, case in enumerate(cases):
            yield f"objection({plan},{case.objection})."
            for role, standings in (("benefit", case.benefits), ("harm", case.harms)):
                yield from (f"{role}({plan},{number[v]},{its})." for v, its in standings.items())

    def _solved(self, cases: list[Case]) -> list[Ruling]:
        rulings = [Ruling() for _ in cases]
        (atoms,) = answer_sets("evaluation/acceptance", "".join(self._facts(cases)), 1)
        # Values are numbered from the highest, so this lists them in the audience's order.
        for name, plan, first, *rest in sorted(atoms, key=lambda a: (len(a[2]), a[2])):
            ruling = rulings[int(plan)]
            if name == "verdict":
                ruling.verdict = Verdict(first)
                continue
            value = self._values[int(first)]
            if name == "outweighs":
                ruling.outweighed.setdefault(self._values[int(rest[0])], value)
            elif name == "hope":
                (ruling.hopes if rest == ["worst"] else ruling.hopes_at_best).append(value)
            else:
                (ruling.minded if name == "minded" else ruling.fatal).append(value)
        return rulings


def _standings(case: Case) -> Hashable:
    """A cache key for a case, made of all that the encoding reads of it."""
    benefits = (each for each in case.benefits.items() if each[1] is not Standing.ANSWERED)
    return case.objection, frozenset(benefits), frozenset(case.harms.items())
