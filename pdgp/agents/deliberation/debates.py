"""Where the debate on each plan stands, as anyone can tell from the moves and the evidence.

A proposer's case names the values that its plan promotes, and the harms that these outweigh. A
critic's argument is a finding, and the answer to one is a piece of evidence.
"""

from __future__ import annotations

from collections.abc import Sequence

from pdgp.critique.findings import Finding, Force, Standing
from pdgp.dialogue.terms import Term
from pdgp.evaluation.cases import Case
from pdgp.evaluation.debate import unanswered_case
from pdgp.evaluation.verdicts import Evaluation
from pdgp.protocols.deliberation.moves import ATTACKS, Speech, SpeechAct, doing, negation
from pdgp.scenario.evidence import Evidence

A = SpeechAct


def finding_term(finding: Finding) -> Term:
    return Term(finding.question.id, (Term(finding.point.message),))


def evidence_term(evidence: Evidence) -> Term:
    return Term("evidence", (Term(evidence.by), Term(evidence.statement)))


class PlanDebate:
    """The debate on one proposed plan.

    Each attack changes the proposal's status, so only the `latest` ever awaits an answer.
    """

    def __init__(self, evaluation: Evaluation, proposal: Speech) -> None:
        self._debate = evaluation.debate
        self._whole = evaluation.cases[proposal.option]
        self.plan, self.by = proposal.option, proposal.speaker
        self.root = self.latest = proposal
        self.why: Speech | None = None
        """The latest request for the proposer's case."""
        self.stated: Speech | None = None
        """The latest statement of that case."""
        self.pending: Finding | None = None
        """The finding that awaits evidence, or that has just been left standing."""
        self.reply_due: Evidence | None = None
        """Counter-evidence that is as trusted as the evidence just shown, and is yet to be put."""
        self._admitted = [
            each
            for each in self._whole.findings
            if each.by == self.by and each.standing is not Standing.ANSWERED
        ]
        self._case: Case | None = None
        self._put: set[tuple[Term, Term, Standing]] = set()
        self._shown: set[Evidence] = set()

    @property
    def case(self) -> Case:
        """The proposal, less what has been shown against it so far."""
        if self._case is None:
            scenario, proposal = self._debate.scenario, self._whole.proposal
            self._case = unanswered_case(scenario, proposal, self._admitted)
        return self._case

    def about(self, relation: str, value: str) -> Term:
        return Term(relation, (Term(self.plan), Term(value)))

    def denied_by(self, finding: Finding) -> Term:
        """The claim in the proposer's case that a finding attacks."""
        if finding.question.force is Force.DENIAL:
            return self.about("promotes", finding.point.value or "")
        return doing(self.plan)

    def new_finding(self, critic: str) -> Finding | None:
        """The critic's first finding that nobody has put, and that would add something."""
        return next((f for f in self._whole.findings if f.by == critic and self._is_new(f)), None)

    def _is_new(self, finding: Finding) -> bool:
        answered = finding.standing is Standing.ANSWERED and self._shown >= set(finding.answers)
        if answered or self._key(finding) in self._put:
            return False
        force, sign = finding.question.force, self.case.signs.get(finding.point.value or "", 0)
        if force is Force.DENIAL:
            return sign > 0
        return sign >= 0 if force is Force.HARM else force is Force.OBJECTION

    def _key(self, finding: Finding) -> tuple[Term, Term, Standing]:
        return finding_term(finding), negation(self.denied_by(finding)), finding.standing

    def hear(self, move: Speech) -> None:
        """Update the debate with a move in its tree. Only attacks change it."""
        if move.locution not in ATTACKS:
            return
        pending, due, self.latest = self.pending, self.reply_due, move
        self.pending = self.reply_due = None
        if move.locution is A.WHY_PROPOSE:
            self.why = move
        elif self.why and move.target == self.why.id:
            self.stated = move
        elif pending and due and move.premises == (evidence_term(due),):
            self._admit(pending)
        elif pending and (
            shown := [e for e in pending.answers if evidence_term(e) in move.premises]
        ):
            self._shown.update(pending.answers)
            if pending.standing is Standing.DISPUTED:
                self.pending, self.reply_due = pending, self._debate.pool.against(shown[0].view)[0]
        elif finding := self._finding_in(move):
            self._put.add(self._key(finding))
            self.pending = finding
            if finding.standing is Standing.STANDS:
                self._admit(finding)

    def _finding_in(self, move: Speech) -> Finding | None:
        own = (each for each in self._whole.findings if each.by == move.speaker)
        keys = ((each, self._key(each)) for each in own)
        said = (*move.premises, move.claim)
        return next((each for each, key in keys if key[:2] == said and key not in self._put), None)

    def _admit(self, finding: Finding) -> None:
        self._admitted.append(finding)
        self.pending = finding
        self._case = None

    @property
    def awaits_evidence(self) -> bool:
        return self.pending is not None and not any(f is self.pending for f in self._admitted)


class Debates:
    """The debates on all the plans proposed. pdgp's agents share one copy, as it is all public."""

    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        self._of_move: dict[str, PlanDebate] = {}
        self._heard = 0
        self.touched: list[PlanDebate] = []
        """For each move on one of the scenario's plans, in order, that plan's debate."""

    def catch_up(self, moves: Sequence[Speech]) -> None:
        for move in moves[self._heard :]:
            if move.locution is A.PROPOSE and move.option in self._evaluation.cases:
                self._of_move[move.id] = PlanDebate(self._evaluation, move)
            elif move.target in self._of_move:
                self._of_move[move.id] = self._of_move[move.target]
                self._of_move[move.id].hear(move)
            else:
                continue
            self.touched.append(self._of_move[move.id])
        self._heard = len(moves)
