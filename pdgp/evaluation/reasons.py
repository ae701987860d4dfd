"""The reasons for a verdict, in plain sentences. They word a ruling, and decide nothing."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from pdgp.abstract import Audience
from pdgp.critique.findings import Finding, Force, Standing
from pdgp.evaluation.acceptance import Ruling, Verdict
from pdgp.evaluation.cases import Case
from pdgp.evaluation.debate import Debate
from pdgp.scenario.model import GOAL
from pdgp.support.wording import listed, possessive

STANDS, DISPUTED, ANSWERED = Standing
_SUMMARIES = ("CQPP-01", "CQPP-02")


class Voice(NamedTuple):
    """How sentences speak of an audience."""

    who: str
    ranks: str = "ranks"
    does: str = "does"


THEY = Voice("they", "rank", "do")


def _most_specific(findings: list[Finding]) -> list[Finding]:
    """The findings, less those that only sum up the others, unless there are no others."""
    return [each for each in findings if each.question.id not in _SUMMARIES] or findings


class PlanSentences:
    """The sentences about one plan that are the same for every audience."""

    def __init__(self, debate: Debate, case: Case) -> None:
        self._debate = debate
        self.case = case
        self._open = [*case.found(STANDS), *case.found(DISPUTED)]

    def objections(self) -> Iterator[str]:
        return self._attributed(_most_specific(self.case.found(STANDS, Force.OBJECTION)))

    def doubts(self, force: Force, values: Collection[str]) -> Iterator[str]:
        """Who finds these harms, or denies these benefits, and on what grounds."""
        found = (each for each in self.case.found(STANDS, force) if each.point.value in values)
        plain = force is Force.HARM  # A harm that all agree on needs no more words.
        return self._attributed([f for f in found if not plain or self._is_contested(f)])

    def answers(self) -> Iterator[str]:
        """Whose doubts are answered, and by what unopposed evidence."""
        doubters: dict[str, dict[str, None]] = {}
        for finding in self.case.found(ANSWERED):
            unopposed = (e for e in finding.answers if not self._debate.pool.against(e.view))
            for answer in unopposed:
                evidence = f"{answer.by} has evidence for {answer.statement}"
                doubters.setdefault(evidence, {})[possessive(finding.by)] = None
        for evidence, names in doubters.items():
            yield f"{listed(names)} doubt is answered: {evidence}"

    def disputes(self, values: Collection[str] | None = None) -> Iterator[str]:
        """The clashes of evidence: all of them, or those that bear on these values."""
        pool, told = self._debate.pool, set[frozenset[object]]()
        found = [f for f in self.case.found(DISPUTED) if values is None or f.point.value in values]
        for answer in (answer for finding in found for answer in finding.answers):
            for counter in pool.against(answer.view) if not pool.outranking(answer) else ():
                if (clash := frozenset((answer, counter))) not in told:
                    told.add(clash)
                    yield (
                        f"{answer.by} has evidence for {answer.statement} and {counter.by} for "
                        f"{counter.statement}, and neither is trusted over the other"
                    )
        yield from self._attributed(_most_specific(found))

    def _is_contested(self, finding: Finding) -> bool:
        """Whether a finding rests on beliefs that the agents do not all share."""
        if finding.doubt:
            critics = {each.by for each in self._open if each.key == finding.key}
            return critics != self._debate.scenario.agents.keys()
        return bool(finding.grounds)

    def _attributed(self, findings: list[Finding]) -> Iterator[str]:
        """One sentence for each distinct message, naming its critics unless all agents agree."""
        same: dict[str, list[Finding]] = {}
        for finding in findings:
            same.setdefault(finding.point.message, []).append(finding)
        for message, (first, *rest) in same.items():
            critics = dict.fromkeys(finding.by for finding in (first, *rest))
            if len(critics) < len(self._debate.scenario.agents) and self._debate.complete:
                verb = "sees" if len(critics) == 1 else "see"
                message = f"as {listed(critics)} {verb} it, {message}"
            yield "; ".join([message, *self._causes(first)])

    def _causes(self, finding: Finding) -> Iterator[str]:
        if finding.doubt and self._is_contested(finding):
            told = all(topic.kind == "plan" for topic in finding.point.topics)  # By its message.
            believes = "" if told else f"{finding.by} believes {finding.doubt}, and "
            yield f"{believes}nobody has evidence to the contrary"
        trust = self._debate.scenario.trust
        for each in finding.grounds[:3]:
            overruled = (other.by for other in finding.answers if other.topic == each.topic)
            losers = listed(by for by in overruled if trust.prefers(each.by, by))
            trusted = f", and is trusted over {losers}" if losers else ""
            yield f"{each.by} has evidence for {each.statement}{trusted}"


class Reasons:
    """Why one plan has its verdict for one audience. The first reason is the one that decides."""

    def __init__(
        self,
        facts: PlanSentences,
        ruling: Ruling,
        audience: Audience,
        unrecognised: Collection[str],
        voice: Voice,
    ) -> None:
        self._facts, self._case = facts, facts.case
        self._ruling = ruling
        self._audience = audience
        self._unrecognised = unrecognised
        self._ranks = f"{voice.who} {voice.ranks}"
        self._ignores = f"{voice.who} {voice.does} not recognise"

    def sentences(self) -> tuple[str, ...]:
        tell = {
            Verdict.ACCEPTED: self._accepted,
            Verdict.REJECTED: self._rejected,
            Verdict.DEPENDS: self._depends,
            Verdict.DISPUTED: self._facts.disputes,
        }[self._ruling.verdict]
        return tuple(dict.fromkeys(tell()))

    def _accepted(self) -> Iterator[str]:
        outweighed = self._ruling.outweighed
        harms = sorted(outweighed)
        weighed = [harm for harm in harms if harm not in self._unrecognised]
        if weighed:
            does = listed(
                "reaches the goal" if value == GOAL else f"promotes {value}"
                for value in dict.fromkeys(outweighed[harm] for harm in weighed)
            )
            yield f"it demotes {listed(weighed)}, but {does}, which {self._ranks} higher"
        if ignored := [harm for harm in harms if harm in self._unrecognised]:
            yield f"it demotes {listed(ignored)}, which {self._ignores}"
        if not harms:
            gains = listed(self._case.signs)
            yield f"it promotes {gains} and demotes nothing" if gains else "it demotes nothing"
        yield from self._facts.answers()

    def _rejected(self) -> Iterator[str]:
        yield from self._facts.objections()
        if self._case.objection is STANDS:
            yield from self._fatal_harms()
            return
        harms = [harm for harm in self._ruling.minded if self._case.harms[harm] is STANDS]
        denied = [value for value, its in self._case.benefits.items() if its is ANSWERED]
        # A denied benefit is the real cause if it would have outweighed a harm.
        missed = [v for v in denied if any(self._audience.prefers(v, harm) for harm in harms)]
        for cause in islice(self._facts.doubts(Force.DENIAL, missed), 1):
            yield f"it demotes {listed(harms)}, and {cause}"
        yield from self._fatal_harms()
        if not self._ruling.fatal:
            outranks = f"{self._ranks} nothing it promotes above them all"
            yield f"it demotes {listed(harms)}, and {outranks}"
        yield from self._facts.doubts(Force.HARM, harms)
        yield from islice(self._facts.doubts(Force.DENIAL, missed), 1, None)

    def _fatal_harms(self) -> Iterator[str]:
        gains = [value for value, its in self._case.benefits.items() if its is not ANSWERED]
        for harm in self._ruling.fatal:
            lower = [v for v in gains if v != harm and v not in self._unrecognised]
            ignored = [v for v in gains if v != harm and v in self._unrecognised]
            if lower:
                also = f", and {self._ignores} {listed(ignored, 'or')}" if ignored else ""
                yield f"it demotes {harm}, which {self._ranks} above {listed(lower)}{also}"
            elif ignored:
                only = f"promotes only {listed(ignored)}, which {self._ignores}"
                yield f"it demotes {harm}, and {only}"
            else:
                yield f"it demotes {harm}, and promotes nothing that {self._ranks} higher"

    def _depends(self) -> Iterator[str]:
        gains, harms = listed(self._ruling.hopes, "or"), self._ruling.minded
        yield f"it is accepted if {self._ranks} {gains} above {listed(harms)}, which it demotes"
        yield from self._facts.doubts(Force.HARM, harms)
        yield from self._facts.disputes(harms)
