"""Agents who deliberate over a scenario's plans. Every move goes through the referee.

Each argument is its speaker's own: a finding on its beliefs, its evidence, or its order of values.
A proposer's case names the values that the plan promotes and the harms that these outweigh.
Whenever a denied benefit or a new harm stands, it restates the case, or gives the plan up.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from msgspec.structs import replace

from pdgp.agents.policies import stated_order
from pdgp.agents.simulation import Offer, opener
from pdgp.critique.cases import Case
from pdgp.critique.choice import Merits, tally
from pdgp.critique.critics import author_of
from pdgp.critique.debate import unanswered_case
from pdgp.critique.evidence import Evidence
from pdgp.critique.findings import Finding, Force, Standing
from pdgp.critique.scenario import GOAL
from pdgp.critique.scenario_file import GivenScenario, as_scenario
from pdgp.critique.verdicts import Evaluation, evaluate
from pdgp.dialogue.deliberation.game import DELIBERATION_GAME
from pdgp.dialogue.deliberation.rules import DELIBERATION
from pdgp.dialogue.deliberation.speech import ATTACKS, Speech, SpeechAct, doing, negation
from pdgp.dialogue.deliberation.state import Deliberation, OptionStatus
from pdgp.dialogue.moves import Term
from pdgp.dialogue.protocol import Header
from pdgp.dialogue.referee import Refusal
from pdgp.dialogue.transcripts import Transcript
from pdgp.display import Tabular

A = SpeechAct
_Result = TypeVar("_Result")
_Moves = Generator[Speech, str, _Result]
"""Yields each move when it is due, and is sent the id under which it was played."""


@dataclass(frozen=True, repr=False)
class Deliberated(Tabular):
    """A deliberation that agents have played."""

    transcript: Transcript
    state: Deliberation

    @property
    def moves(self) -> Sequence[Speech]:
        return self.transcript.moves

    @property
    def agreed(self) -> str | None:
        return DELIBERATION_GAME.agreed(self.state)

    @property
    def proposals(self) -> list[Offer]:
        """A plan counts as accepted if it is justifiable."""
        state, fates = self.state, {OptionStatus.JUSTIFIABLE: "accepted"}
        return [
            Offer(state.options[plan].by, plan, fates.get(state.status(plan), "rejected"))
            for plan in state.proposed()
        ]

    @property
    def questions(self) -> int:
        """The attacks on others' plans."""
        state = self.state
        return sum(
            move.speaker != state.posts[state.forest.root_of(move.id)].move.speaker
            for move in state.moves()
            if move.locution in ATTACKS
        )


def deliberate(scenario: GivenScenario, *, starter: str | None = None) -> Deliberated:
    """Let the agents deliberate. The plans left justifiable are those that all of them accept.

    >>> deliberate("example:journey").agreed
    'PL2'
    """
    scenario = as_scenario(scenario)
    names = list(scenario.agents)
    seat = names.index(opener(scenario, starter))
    header = Header(DELIBERATION_GAME, "D1", (*names[seat:], *names[:seat]), {"goal": GOAL})
    evaluation, table = evaluate(scenario), _Table(header)
    # The protocol knows nothing of values, and gives a tie to the option proposed first.
    cases = sorted(evaluation.cases.values(), key=lambda case: tally(case.signs))
    table.play([_Case(evaluation, case, header.agents).moves() for case in cases])
    state = table.state
    left = [plan for plan in state.proposed() if state.status(plan) is OptionStatus.JUSTIFIABLE]
    table.play([_preferences(evaluation, agent, left) for agent in header.agents])
    while not table.state.finished:
        table.say(Speech(A.SKIP, table.state.speaker))
    return Deliberated(Transcript.of(table.moves, header=header), table.state)


def _preferences(evaluation: Evaluation, agent: str, plans: list[str]) -> _Moves[None]:
    merits = {p: Merits(evaluation.cases[p].signs, evaluation.amounts[p][agent]) for p in plans}
    for plan, other, level in stated_order(merits, evaluation.judges[agent].audience):
        yield Speech(A.PREFER_EQUAL if level else A.PREFER, agent, plan, other)


class _Table:
    def __init__(self, header: Header) -> None:
        self.state = DELIBERATION_GAME.start(header)
        self.moves: list[Speech] = []

    def say(self, move: Speech) -> str:
        if move.locution is A.PROPOSE or move.target:
            move = replace(move, id=self.state.next_id)
        following = DELIBERATION.play(self.state, move)
        assert not isinstance(following, Refusal), following
        self.state = following
        self.moves.append(move)
        return move.id

    def play(self, threads: Iterable[_Moves[None]]) -> None:
        """In its turn, an agent makes each move that is due from it. Threads begin in order."""
        due = {agent: deque[tuple[Speech, _Moves[None]]]() for agent in self.state.agents}
        waiting = deque((move, thread) for thread in threads if (move := next(thread, None)))
        while waiting or any(due.values()):
            speaker, own = self.state.speaker, due[self.state.speaker]
            if (
                not own
                and waiting
                and waiting[0][0].speaker == speaker
                and not self.state.has_proposed
            ):
                own.append(waiting.popleft())
            if not own:
                self.say(Speech(A.SKIP, speaker))
                continue
            move, thread = own.popleft()
            try:
                move = thread.send(self.say(move))
            except StopIteration:
                continue
            due[move.speaker].appendleft((move, thread))


class _Case:
    """The debate on one plan. Relevance leaves only one line of it open at a time."""

    def __init__(self, evaluation: Evaluation, case: Case, seats: Sequence[str]) -> None:
        self._debate, self._judges = evaluation.debate, evaluation.judges
        self._proposal, self._plan = case.proposal, case.proposal.name
        assert self._debate.group
        self._by = author_of(self._debate.group, self._debate.scenario.plans[self._plan])
        seat = seats.index(self._by)
        self._critics = [*seats[seat + 1 :], *seats[:seat]]
        own = (each for each in case.findings if each.by == self._by)
        self._admitted = [each for each in own if each.standing is not Standing.ANSWERED]
        self._case = self._so_far()
        self._shown: set[Evidence] = set()
        unasked = {
            (_stated(f), f.point.value, f.standing): f for f in case.findings if f.by != self._by
        }
        self._unasked = deque(sorted(unasked.values(), key=lambda f: self._critics.index(f.by)))

    def _so_far(self) -> Case:
        return unanswered_case(self._debate.scenario, self._proposal, self._admitted)

    def _is_news(self, finding: Finding) -> bool:
        force, sign = finding.question.force, self._case.signs.get(finding.point.value or "", 0)
        if force is Force.DENIAL:
            return sign > 0
        return sign >= 0 if force is Force.HARM else force is Force.OBJECTION

    def _about(self, relation: str, value: str) -> Term:
        return Term(relation, (Term(self._plan), Term(value)))

    def _upheld(self) -> bool:
        return self._judges[self._by](self._case).accepted

    def moves(self) -> _Moves[None]:
        plan, by = self._plan, self._by
        if not self._upheld():
            return
        root = yield Speech(A.PROPOSE, by, plan)
        why = yield Speech(A.WHY_PROPOSE, self._critics[0], plan, target=root)
        while self._upheld():
            signs = self._case.signs.items()
            claims = (self._about("promotes" if s > 0 else "outweighed", v) for v, s in signs)
            case = yield _argue(by, (Term(GOAL), *claims), doing(plan), why)
            if finding := (yield from self._findings(case)):
                self._admitted.append(finding)
                self._case = self._so_far()
                if finding.standing is Standing.DISPUTED and not self._case.sound:
                    return  # The evidence is level, so the plan stays defensible.
                continue
            minded = ((c, w) for c in self._critics for w in self._judges[c](self._case).minded)
            if not (complaint := next(minded, None)):
                return
            reason = Term("minds", tuple(map(Term, complaint)))
            yield _argue(
                complaint[0], [reason], negation(self._about("outweighed", complaint[1])), case
            )
            break
        yield Speech(A.DROP_PROPOSE, by, plan, target=why)

    def _findings(self, case: str) -> _Moves[Finding | None]:
        """Put findings to the case until one stands. Whoever has the evidence answers."""
        while self._unasked:
            finding = self._unasked.popleft()
            settled = finding.standing is Standing.ANSWERED and self._shown >= set(finding.answers)
            if settled or not self._is_news(finding):
                continue
            denies = finding.question.force is Force.DENIAL
            denied = (
                self._about("promotes", finding.point.value or "") if denies else doing(self._plan)
            )
            attack = yield _argue(finding.by, [_stated(finding)], negation(denied), case)
            if finding.standing is Standing.STANDS:
                return finding
            evidence = next(each for each in finding.answers if each.by != finding.by)
            self._shown.update(finding.answers)
            answer = yield _argue(
                evidence.by, [_shown(evidence)], negation(_stated(finding)), attack
            )
            if finding.standing is Standing.DISPUTED:
                rival = self._debate.pool.against(evidence.view)[0]
                yield _argue(rival.by, [_shown(rival)], negation(_shown(evidence)), answer)
                return finding
        return None


def _argue(speaker: str, premises: Iterable[Term], claim: Term, target: str) -> Speech:
    return Speech(A.ARGUE, speaker, premises=tuple(premises), claim=claim, target=target)


def _stated(finding: Finding) -> Term:
    return Term(finding.question.id, (Term(finding.point.message),))


def _shown(evidence: Evidence) -> Term:
    return Term("evidence", (Term(evidence.by), Term(evidence.statement)))
