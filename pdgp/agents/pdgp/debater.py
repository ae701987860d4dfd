"""pdgp's own agent in a PDGP dialogue."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import Any

from pdgp.agents.pdgp.inquiry import Doubt, Inquiry
from pdgp.agents.pdgp.policies import POLICIES
from pdgp.agents.pdgp.public_record import PdgpRecord
from pdgp.agents.pdgp.repairs import amendments
from pdgp.agents.pdgp.strategies import Strategy, strategy_named
from pdgp.agents.pdgp.witness import Witness
from pdgp.agents.runner import LONGEST_LULL
from pdgp.critique.appraisal import Appraiser
from pdgp.critique.findings import Standing
from pdgp.critique.proposals import Proposal
from pdgp.dialogue.terms import Term
from pdgp.planning.pddl.tasks import Undefined
from pdgp.planning.validation.validator import as_loose_as
from pdgp.protocols.pdgp.content.checking import DialoguePlans
from pdgp.protocols.pdgp.content.pddl_terms import Names
from pdgp.protocols.pdgp.content.proposals import claims_of, content_of
from pdgp.protocols.pdgp.content.views import all_of, topic_term
from pdgp.protocols.pdgp.moves import Locution, Move, Stage
from pdgp.protocols.pdgp.state import Dialogue, OpenProposal
from pdgp.scenario.beliefs import Topic
from pdgp.scenario.model import Scenario
from pdgp.support.errors import unknown

L = Locution


class Debater:
    """An agent in a PDGP dialogue, which knows only its own part of the scenario.

    It shows any evidence that is due before it decides anything else. While a proposal is open, it
    times its moves by the lulls (rounds in which everyone passes). It attacks at once or in the
    first lull, gives up on a defeated plan in the first, asks about doubts that it has not yet
    voiced in the second, and accepts in the third. So every harm is raised, and all evidence is
    shown, before anyone accepts.
    """

    def __init__(
        self,
        name: str,
        view: Scenario,
        record: PdgpRecord,
        strategy: Strategy | str = "informed",
        policy: str = "fair",
        *,
        refine: bool = False,
        seed: int = 0,
    ) -> None:
        if policy not in POLICIES:
            raise unknown("policy", policy, POLICIES)
        self._me = view.agents[name]
        self._record = record
        self._appraise = Appraiser(view)
        self._strategy = strategy_named(strategy) if isinstance(strategy, str) else strategy
        self._witness = Witness(self._me, record)
        self._policy = POLICIES[policy](self._witness, record, self._appraise, refine=refine)
        self._random = Random(f"{seed} {name}")
        self._inquiry: Inquiry | None = None
        self._new_steps: dict[str, list[Term]] = {}
        self._rankings: Iterator[tuple[Locution, str, str]] | None = None

    def _say(self, locution: Locution, plan: str = "", **fields: Any) -> Move:
        return Move(locution, self._me.name, self._record.state.name, plan, **fields)

    def speak(self, record: PdgpRecord, lull: int) -> Move | None:
        state, name = record.state, self._me.name
        if name not in state.present:
            joining = state.stage in (None, Stage.OPENING) and name not in state.left
            return self._say(L.ENTER if state.stage else L.OPEN) if joining else None
        if state.stage is Stage.CLOSING:
            return self._say(L.LEAVE)
        cast = record.scenario.agents
        if state.stage is Stage.OPENING and len(state.present | state.left) < len(cast):
            return None
        if state.proposal is None:
            return self._between_proposals(state, lull)
        if state.proposal.attack:
            return self._witness.reply(lull)
        if state.stage in (Stage.CHANGING, Stage.REFINING):
            return self._refining(state.proposal, lull)
        if state.proposal.proponent == name:
            return self._as_proponent(state.proposal, lull)
        if name in state.proposal.accepted_by:
            return self._testify()
        return self._as_respondent(state.proposal, lull)

    def _testify(self) -> Move | None:
        evidence = self._witness.testimony()
        return self._say(L.TESTIFY, evidence=evidence) if evidence else None

    def _inquire(self, topics: list[Topic]) -> Move | None:
        if not (topics and self._policy.weighs_every_harm):
            return None
        facts_first = sorted(topics, key=lambda topic: topic.kind != "fact")
        return self._say(L.INQUIRE, element=all_of([topic_term(topic) for topic in facts_first]))

    def _between_proposals(self, state: Dialogue, lull: int) -> Move | None:
        if state.stage is not Stage.SELECTING:
            if testimony := self._testify():
                return testimony
            if offer := self._policy.next_offer(lull):
                return self._say(L.PROPOSE, offer.name, content=content_of(offer))
            if inquiry := self._inquire(self._policy.open_questions()):
                return inquiry
            if self._rankings is None and lull >= 2 and state.accepted:
                self._rankings = self._policy.rankings()
            if ranking := next(self._rankings or iter(()), None):
                return self._say(ranking[0], ranking[1], other=ranking[2])
        if self._me.name in state.agreeing or not (state.selected or lull >= LONGEST_LULL):
            return None
        plan = state.selected or self._record.selection()
        if plan and self._still_accepts(plan):
            return self._say(L.AGREE, plan)
        return self._say(L.LEAVE)

    def _still_accepts(self, plan: str) -> bool:
        """Whether it accepts a plan even with the evidence shown since the plan was accepted."""
        record, policy = self._record, self._policy
        if not policy.weighs_every_harm or record.state.closed[plan].adopted:
            return True
        return self._inquiry_into(record.proposals[plan]).would_accept()

    def _as_proponent(self, proposal: OpenProposal, lull: int) -> Move | None:
        record, policy, plan = self._record, self._policy, proposal.plan
        own = policy.own_case(plan) if policy.weighs_every_harm else None
        if record.state.stage is Stage.EVALUATING:
            if testimony := self._testify():
                return testimony
            stated = record.proposals[plan]
            if lull and own and own.sound and _signs(own.proposal) != _signs(stated):
                return self._say(L.RESTATE, plan, element=claims_of(own.proposal))
        # A plan that may be repaired is left open for a critic to offer new steps.
        if lull < (2 if policy.may_repair(plan) else 1):
            return None
        disliked = policy.weighs_every_harm and policy.judge(record.case()).minded
        disowned = own and lull >= LONGEST_LULL and not policy.judge(own).accepted
        return self._say(L.RETRACT, plan) if record.fallen() or disliked or disowned else None

    def _inquiry_into(self, proposal: Proposal) -> Inquiry:
        if self._inquiry is None or self._inquiry.proposal is not proposal:
            self._inquiry = Inquiry(
                proposal,
                self._witness,
                self._policy.judge,
                self._record,
                self._appraise,
                self._random,
                every_harm=self._policy.weighs_every_harm,
            )
        return self._inquiry

    def _as_respondent(self, proposal: OpenProposal, lull: int) -> Move | None:
        record, plan = self._record, proposal.plan
        inquiry, testimony = self._inquiry_into(record.proposals[plan]), self._testify()
        fatal = inquiry.fatal_harms()
        if record.fallen() or any(self._was_raised(harm) for harm in fatal):
            return testimony or (self._give_up(proposal, lull) if lull else None)
        # Evidence that is due goes into a challenge, if it supports one, rather than wait its turn.
        inquiry.others_silent = lull > 0 or testimony is not None
        doubt = self._strategy(inquiry)
        if testimony and not (doubt and doubt.evidence):
            return testimony
        if doubt := doubt or next(iter(inquiry.unasked(fatal) if lull >= 2 else ()), None):
            about = {"question": doubt.question.id, "element": doubt.element}
            if doubt.evidence is None:
                return self._say(L.QUESTION, plan, **about)
            return self._say(
                L.CHALLENGE, plan, **about, evidence_type="belief", evidence=doubt.evidence
            )
        if (lull >= 2 or proposal.accepted_by) and (question := self._inquire(inquiry.unvoiced())):
            return question
        if (proposal.accepted_by or lull >= LONGEST_LULL) and inquiry.would_accept():
            return self._say(L.ACCEPT, plan)
        return self._say(L.REJECT, plan) if lull >= LONGEST_LULL else None

    def _give_up(self, proposal: OpenProposal, lull: int) -> Move | None:
        plan = proposal.plan
        if not self._policy.may_repair(plan):
            return self._say(L.REJECT, plan)
        if self._amendments(plan) and not proposal.requests_made:
            return self._say(L.PROPOSE_CHANGE, plan, stage=Stage.REFINING)
        return self._say(L.REJECT, plan) if lull >= 2 else None

    def _was_raised(self, harm: Doubt) -> bool:
        """Whether an attack that stands, and not just the proposal, puts this harm on record."""
        case = self._record.case()
        conceded = (e for e in self._record.thread.exchanges if e.reply and not e.reply.evidence)
        raised = any(
            f.by != case.proposal.by
            and f.point.value == harm.value
            and f.standing is not Standing.ANSWERED
            for f in case.findings
        )
        return raised or any(
            each.attack.element == harm.element and each.attack.question.startswith("CQSE")
            for each in conceded
        )

    def _amendments(self, plan: str) -> list[Term]:
        if plan not in self._new_steps:
            proposal, me = self._record.proposals[plan], self._witness.settled
            self._new_steps[plan] = amendments(proposal, me, self._policy.judge, self._appraise)
        return self._new_steps[plan]

    def _refining(self, proposal: OpenProposal, lull: int) -> Move | None:
        """The move to make while a plan is refined.

        The critic who asked for the change proposes its steps. The proponent then retracts the
        plan, to propose the repaired one in full.
        """
        me, plan = self._witness.settled, proposal.plan
        if request := proposal.request:
            waited_for = me.name != request.by and me.name not in request.accepted_by
            return self._say(L.ACCEPT_CHANGE, plan, stage=request.stage) if waited_for else None
        for each in proposal.undecided.values():
            if me.name != each.by and me.name not in each.accepted_by:
                action = me.beliefs and me.beliefs.instance(Names().step(each.step))
                reply = L.REJECT_ACTION if isinstance(action, Undefined) else L.ACCEPT_ACTION
                return self._say(reply, plan, action=each.step)
        requests = (m for m in reversed(self._record.moves) if m.locution is L.PROPOSE_CHANGE)
        asked = next(requests).speaker == me.name
        if asked and self._new_steps.get(plan) and not proposal.undecided:
            return self._say(L.PROPOSE_ACTION, plan, action=self._new_steps[plan].pop(0))
        if proposal.proponent != me.name or not lull:
            return None
        original = self._record.proposals[plan]
        if original.plan and original.written and me.beliefs and proposal.adopted:
            plans = DialoguePlans(self._appraise.scenario)
            refined = plans.refined(original.plan, proposal.adopted.values(), "")
            self._policy.revise(plan, as_loose_as(original.written, refined, me.beliefs))
        return self._say(L.RETRACT, plan)


def _signs(proposal: Proposal) -> tuple[set[str], set[str]]:
    return set(proposal.promotes), set(proposal.demotes)
