"""Verdicts on what was said in a transcript."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from pdgp.abstract import Audience
from pdgp.critique.group import Group
from pdgp.dialogue.checking import played_moves
from pdgp.dialogue.transcripts import Transcript
from pdgp.evaluation.acceptance import Verdict
from pdgp.evaluation.debate import Debate, critique
from pdgp.evaluation.verdicts import Evaluation, evaluate_debate
from pdgp.protocols.pdgp.game import PROTOCOL as PDGP_GAME
from pdgp.protocols.pdgp.hearing.argument_log import ArgumentLog
from pdgp.protocols.pdgp.hearing.debates import DebateBuilder, implied_scenario
from pdgp.protocols.pdgp.state import Dialogue, ProposalStatus
from pdgp.scenario.model import Scenario
from pdgp.support.display import Displayable
from pdgp.support.errors import InputError, Place


@dataclass(frozen=True, repr=False)
class Hearing(Displayable):
    """One dialogue up to some move, as arguments."""

    state: Dialogue
    debate: Debate
    before_concessions: Debate
    withdrawn: Mapping[str, ProposalStatus]
    """The plans that no longer have an argument."""

    def unsupported(self) -> dict[str, str]:
        """The agents for whom the arguments made do not support the agreed plan, each with why."""
        if (plan := self.state.agreed) is None:
            return {}
        evaluation = evaluate_debate(self.before_concessions)
        judged = {agent: evaluation.judgement(agent, plan) for agent in sorted(self.state.agreeing)}
        return {
            agent: f"{each.verdict}: {each.reasons[0]}"
            for agent, each in judged.items()
            if each.verdict in (Verdict.REJECTED, Verdict.DISPUTED)
        }

    @cached_property
    def fails(self) -> dict[str, str]:
        """Plans that what was said supports and the scenario's beliefs do not, each with why."""
        if (group := self.debate.group) is None:
            return {}
        said = evaluate_debate(self.debate)
        sound = [case.proposal for case in said.cases.values() if case.sound]
        steps_needed = any(agent.beliefs for agent in group.own.values())
        candidates = (each.as_candidate() for each in sound if each.written or not steps_needed)
        known = evaluate_debate(critique(group, candidates, suggestions=False))
        found = {}
        for plan, case in known.cases.items():
            objectors = [name for name in said.judges if not known.rulings[name][plan].accepted]
            unopposed = all(rulings[plan].accepted for rulings in said.rulings.values())
            if objectors and (unopposed or not case.sound):
                fate = f"is not accepted by {objectors[0]}" if case.sound else "fails"
                reason = known.judgement(objectors[0], plan).reasons[0]
                found[plan] = f"{fate} on the scenario's beliefs: {reason}"
        return found

    def evaluate(self, audiences: Iterable[Audience | str] = ()) -> Evaluation:
        """The verdicts on the arguments made. With no scenario, agents' stated rankings count."""
        rankings, stated = self.state.rankings, dict[str, dict[str, set[str]]]()
        for agent, plan in rankings.stated if self.debate.group is None else ():
            stated.setdefault(agent, {})[plan] = rankings.below(agent, plan)
        return replace(evaluate_debate(self.debate, audiences), barred=self.fails, stated=stated)


def hearing_of(
    transcript: Transcript,
    scenario: Scenario | None = None,
    *,
    at: int | None = None,
    dialogue: str | None = None,
) -> Hearing:
    """The hearing of one dialogue in a legal transcript. See `pdgp.hear`."""
    require_pdgp(transcript)
    public = scenario or Scenario({}, {}, {})
    state, record = Dialogue(""), ArgumentLog(public, public.plans)
    for line, before, move, state in played_moves(transcript, scenario, at=at, dialogue=dialogue):
        record.note(line, move, before, state)
    builder = DebateBuilder(scenario or implied_scenario(state, record.threads), state, record)
    withdrawn = withdrawn_plans(state, record)
    live = [thread for thread in record.threads if thread.proposal.plan not in withdrawn]
    group = Group(scenario, record.shown) if scenario else None
    debate = replace(builder.debate(live, concessions=True), group=group)
    return Hearing(state, debate, builder.debate(live, concessions=False), withdrawn)


def require_pdgp(transcript: Transcript) -> None:
    if transcript.protocol is not PDGP_GAME:
        cause = f"verdicts come from PDGP dialogues, and this is one of {transcript.protocol.name}"
        raise InputError(cause, "pdgp check says what it settled", Place(transcript.name))


def withdrawn_plans(state: Dialogue, record: ArgumentLog) -> dict[str, ProposalStatus]:
    """The proposals that were retracted or have lapsed, each with which."""
    closed = {t.proposal.plan: state.closed.get(t.proposal.plan) for t in record.threads}
    return {
        plan: each.outcome
        for plan, each in closed.items()
        if each and each.outcome in (ProposalStatus.RETRACTED, ProposalStatus.LAPSED)
    }
