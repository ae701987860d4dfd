"""pdgp's own agent in a deliberation.

Each argument is its speaker's own: a finding on its beliefs, its evidence, or its order of values.
Whenever a denied benefit or a new harm stands, a proposer restates its case, or gives the plan up.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain

from pdgp.agents.deliberation.debates import Debates, PlanDebate, evidence_term, finding_term
from pdgp.agents.deliberation.public_record import DeliberationRecord
from pdgp.agents.scenario_dialogues import stated_order
from pdgp.critique.findings import Standing
from pdgp.dialogue.terms import Term
from pdgp.evaluation.choice import Merits
from pdgp.evaluation.verdicts import Evaluation
from pdgp.protocols.deliberation.moves import Speech, SpeechAct, doing, negation
from pdgp.protocols.deliberation.rules import DELIBERATION
from pdgp.protocols.deliberation.state import Deliberation, OptionStatus
from pdgp.scenario.model import GOAL

A = SpeechAct
Agenda = deque[tuple[str, str]]
"""The plans that pdgp's agents have yet to propose, each with its proposer, in the order due."""


class Deliberator:
    """An agent that proposes plans, criticises others', gives evidence and states preferences."""

    def __init__(self, name: str, evaluation: Evaluation, debates: Debates, agenda: Agenda) -> None:
        self._name, self._evaluation, self._judge = name, evaluation, evaluation.judges[name]
        self._debates, self._agenda = debates, agenda
        self._expected = set(agenda)
        self._open: dict[PlanDebate, None] = {}
        """The debates in which it may have something to say, the latest last."""
        self._seen = 0
        self._ranked: list[str] = []
        self._to_state = deque[Speech]()

    def speak(self, record: DeliberationRecord, lull: int) -> Speech | None:
        self._debates.catch_up(record.moves)
        for debate in self._debates.touched[self._seen :]:
            # Removing the key first moves the debate to the end.
            self._open[debate] = self._open.pop(debate, None)
        self._seen, state = len(self._debates.touched), record.state
        moves = chain(self._replies(state), self._proposals(state), self._preferences(record))
        return next((move for move in moves if not DELIBERATION.broken(state, move)), None)

    def _replies(self, state: Deliberation) -> Iterator[Speech]:
        for debate in reversed(list(self._open)):
            status = state.status(debate.plan)
            if status is not OptionStatus.INVALID:
                yield from self._as_witness(debate)
                if debate.by == self._name and status is OptionStatus.DEFENSIBLE:
                    yield from self._as_proposer(debate)
                elif debate.by != self._name and status is OptionStatus.JUSTIFIABLE:
                    yield from self._as_critic(debate)
                yield from self._to_outside_player(state, debate.latest)
            del self._open[debate]

    def _argue(self, premises: Iterable[Term], claim: Term, target: Speech) -> Speech:
        return Speech(A.ARGUE, self._name, premises=tuple(premises), claim=claim, target=target.id)

    def _as_witness(self, debate: PlanDebate) -> Iterator[Speech]:
        latest, finding = debate.latest, debate.pending
        if finding and debate.awaits_evidence:
            usable = [debate.reply_due] if debate.reply_due else finding.answers
            for evidence in (each for each in usable if each.by == self._name):
                yield self._argue([evidence_term(evidence)], negation(latest.premises[0]), latest)

    def _as_proposer(self, debate: PlanDebate) -> Iterator[Speech]:
        if not debate.why or debate.awaits_evidence:
            return
        disputed = debate.pending and debate.pending.standing is Standing.DISPUTED
        if disputed and not debate.case.sound:
            return  # The evidence is level, so the plan stays defensible.
        minded = any(premise.name == "minds" for premise in debate.latest.premises)
        if minded or not self._judge(debate.case).accepted:
            yield Speech(A.DROP_PROPOSE, self._name, debate.plan, target=debate.why.id)
        elif debate.pending or debate.latest is debate.why:
            signs = debate.case.signs.items()
            claims = (debate.about("promotes" if s > 0 else "outweighed", v) for v, s in signs)
            yield self._argue((Term(GOAL), *claims), doing(debate.plan), debate.why)

    def _as_critic(self, debate: PlanDebate) -> Iterator[Speech]:
        plan, root = debate.plan, debate.root
        if (plan, debate.by) not in self._expected:
            # Another kind of agent need not state its case in our terms, so go by the verdict.
            if not self._judge(self._evaluation.cases[plan]).accepted:
                yield Speech(A.REJECT, self._name, plan, target=root.id)
        elif debate.latest is root:
            yield Speech(A.WHY_PROPOSE, self._name, plan, target=root.id)
        elif debate.stated and not debate.reply_due:
            if finding := debate.new_finding(self._name):
                denial = negation(debate.denied_by(finding))
                yield self._argue([finding_term(finding)], denial, debate.stated)
            for value in self._judge(debate.case).minded:
                minds = Term("minds", (Term(self._name), Term(value)))
                denial = negation(debate.about("outweighed", value))
                yield self._argue([minds], denial, debate.stated)

    def _to_outside_player(self, state: Deliberation, attack: Speech) -> Iterator[Speech]:
        """Reply to the kinds of attack that only a player other than pdgp's own would make."""
        if not attack.target or state.posts[attack.target].move.speaker != self._name:
            return
        me = Term("believes", (Term(self._name),))
        if attack.locution is A.REJECT:
            yield Speech(A.WHY_REJECT, self._name, attack.option, target=attack.id)
        elif attack.locution is A.WHY_REJECT:
            yield self._argue([negation(Term(GOAL)), me], negation(doing(attack.option)), attack)
        elif attack.locution is A.WHY and attack.claim and attack.claim != me:
            yield self._argue([me], attack.claim, attack)

    def _proposals(self, state: Deliberation) -> Iterator[Speech]:
        while self._agenda and self._agenda[0][0] in state.options:
            self._agenda.popleft()
        if self._agenda and self._agenda[0][1] == self._name:
            yield Speech(A.PROPOSE, self._name, self._agenda[0][0])

    def _preferences(self, record: DeliberationRecord) -> Iterator[Speech]:
        """State this agent's order on the justifiable plans, once all plans have been proposed.

        Whoever has just argued is sure of another turn, so the agent waits to see the replies.
        """
        state, evaluation, name = record.state, self._evaluation, self._name
        if self._agenda or (record.moves and record.moves[-1].id):
            return
        while self._to_state:
            yield self._to_state.popleft()
        known = (plan for plan in state.proposed() if plan in evaluation.cases)
        plans = [plan for plan in known if state.status(plan) is OptionStatus.JUSTIFIABLE]
        if not set(plans) <= set(self._ranked):
            self._ranked = plans
            merits = {
                p: Merits(evaluation.cases[p].signs, evaluation.amounts[p][name]) for p in plans
            }
            for plan, other, level in stated_order(merits, self._judge.audience):
                locution = A.PREFER_EQUAL if level else A.PREFER
                self._to_state.append(Speech(locution, name, plan, other))
            yield from self._preferences(record)
