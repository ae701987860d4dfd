"""The reasons for a verdict, in plain sentences."""

from __future__ import annotations

from collections.abc import Iterator

from pdgp.abstract import Audience
from pdgp.critique.cases import Case
from pdgp.critique.debate import Debate
from pdgp.critique.findings import Finding, Force, Standing
from pdgp.critique.scenario import GOAL
from pdgp.wording import listed

STANDS, DISPUTED, ANSWERED = Standing
_SUMMARIES = ("CQPP-01", "CQPP-02")


class Reasons:
    """Why one plan has its verdict for one audience, which sentences call `who`."""

    def __init__(self, debate: Debate, case: Case, audience: Audience, who: str) -> None:
        self._debate = debate
        self._case = case
        self._audience = audience
        self._prefers = audience.prefers
        self._who = who
        self._gains = [value for value, standing in case.benefits.items() if standing is STANDS]
        self._harms = [
            value for value in audience.values if case.harms.get(value, ANSWERED) is not ANSWERED
        ]

    def accepted(self) -> Iterator[str]:
        if not self._harms:
            yield (
                f"it promotes {listed(self._gains)} and demotes nothing"
                if self._gains
                else "it demotes nothing"
            )
        else:
            winners = dict.fromkeys(
                self._case.outranking(harm, self._audience) for harm in self._harms
            )
            does = listed(
                "reaches the goal" if value == GOAL else f"promotes {value}" for value in winners
            )
            yield f"it demotes {listed(self._harms)}, but {does}, which {self._who} ranks higher"
        for finding in self._case.found(ANSWERED):
            yield from (
                f"{finding.by}'s doubt is answered: {a.by} has evidence for {a.statement}"
                for a in finding.answers
            )

    def rejected(self) -> Iterator[str]:
        objections = self._case.found(STANDS, Force.OBJECTION)
        specific = [finding for finding in objections if finding.question.id not in _SUMMARIES]
        yield from self._objections(specific or objections)
        hopes = [
            value for value, standing in self._case.benefits.items() if standing is not ANSWERED
        ]
        harms = [harm for harm in self._harms if self._case.harms[harm] is STANDS]
        fatal = [w for w in harms if all(v == w or self._prefers(w, v) for v in (GOAL, *hopes))]
        for harm in fatal:
            if lower := [value for value in hopes if value != harm]:
                yield f"it demotes {harm}, which {self._who} ranks above {listed(lower)}"
            else:
                yield f"it demotes {harm}, and promotes nothing that {self._who} ranks higher"
        if not objections:
            if not fatal:
                yield (
                    f"it demotes {listed(harms)}, and {self._who} "
                    "ranks nothing it promotes above them all"
                )
            yield from self._objections(self._case.found(STANDS, Force.DENIAL))

    def deciding(self) -> list[tuple[str, str]]:
        """The pairs (promoted, demoted) that are not ranked, and whose rank could settle the
        matter.
        """
        open_harms = self._case.unoutranked(self._audience)
        rivals = [
            v
            for v in (*self._gains, GOAL)
            if not any(v == w or self._prefers(w, v) for w in self._harms)
        ]
        return [(gain, harm) for harm in open_harms for gain in rivals]

    def depends(self) -> Iterator[str]:
        gains, harms = (dict.fromkeys(pair[side] for pair in self.deciding()) for side in (0, 1))
        yield (
            f"it is accepted if {self._who} ranks {listed(gains, 'or')} "
            f"above {listed(harms)}, which it demotes"
        )

    def disputed(self) -> Iterator[str]:
        for finding in self._case.found(DISPUTED):
            for answer in finding.answers:
                for counter in self._debate.counters.get(answer, ()):
                    if not self._debate.scenario.trust.prefers(answer.by, counter.by):
                        yield (
                            f"{answer.by} has evidence for {answer.statement} and {counter.by} for "
                            f"{counter.statement}, and neither is trusted over the other"
                        )

    def _objections(self, findings: list[Finding]) -> Iterator[str]:
        proposer, same = self._case.proposal.by, dict[str, list[Finding]]()
        for finding in findings:
            same.setdefault(finding.point.message, []).append(finding)
        for message, (first, *rest) in same.items():
            critics = dict.fromkeys(finding.by for finding in (first, *rest))
            view = f"as {listed(critics)} {'sees' if len(critics) == 1 else 'see'} it, {message}"
            if len(critics) == len(self._debate.scenario.agents) or message.startswith(first.by):
                yield message
            elif proposer in critics or not first.beliefs:
                yield view
            else:
                lack = "is less trusted" if first.answers else "has no evidence to the contrary"
                yield f"{view}; {proposer} {lack}"
