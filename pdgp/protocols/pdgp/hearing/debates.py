"""Turning what was said in a dialogue into the debate that the compiler takes.

A question is an objection that stands until it is answered. A challenge also brings evidence,
which meets the answer's. Retraction withdraws a plan or an action with all that was said of it,
and acceptance concedes the speaker's own objections.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

from pdgp.abstract import Audience
from pdgp.critique.findings import Finding, Force, Point
from pdgp.critique.proposals import Proposal, propose
from pdgp.critique.questions.catalogue import question
from pdgp.dialogue.terms import Term
from pdgp.evaluation.debate import Debate
from pdgp.protocols.pdgp.content.checking import DialoguePlans
from pdgp.protocols.pdgp.content.proposals import outline_of, with_claims
from pdgp.protocols.pdgp.content.views import claimed, parts_of
from pdgp.protocols.pdgp.hearing.argument_log import ArgumentLog, Exchange, Thread
from pdgp.protocols.pdgp.moves import Locution, Move
from pdgp.protocols.pdgp.state import Dialogue, ProposalStatus
from pdgp.scenario.beliefs import Topic
from pdgp.scenario.evidence import Evidence, Pool, View
from pdgp.scenario.model import GOAL, Agent, Scenario
from pdgp.support.atoms import Atom
from pdgp.support.numbers import Time

L = Locution
_ABOUT_A_VALUE = (Force.HARM, Force.DENIAL, Force.DISSENT)


def _value_attacked(attack: Move) -> str | None:
    if not attack.question or question(attack.question).force not in _ABOUT_A_VALUE:
        return None
    element, _ = parts_of(attack.element)
    if element and element == Term(element.name) and element.name != GOAL:
        return element.name
    return next(iter(claimed([attack.evidence], "demotes")), None)


def implied_scenario(state: Dialogue, threads: list[Thread]) -> Scenario:
    """The agents and values that a dialogue mentions. Nobody's order is known."""
    values: list[str | None] = []
    for thread in threads:
        claims = [
            *thread.proposal.section("values"),
            *(thread.restated[1].arguments if thread.restated else ()),
            *(each.reply.evidence for each in thread.exchanges if each.reply),
        ]
        values += [*claimed(claims, "promotes"), *claimed(claims, "demotes")]
        values += [_value_attacked(each.attack) for each in thread.exchanges]
    names = [value for value in values if value and value != GOAL]
    speakers = sorted(state.present | state.left)
    agents = {name: Agent(name, Audience(), frozenset(names)) for name in speakers}
    return Scenario(dict.fromkeys(names, ()), agents, {})


class DebateBuilder:
    """Makes debates from the threads of one dialogue."""

    def __init__(self, scenario: Scenario, state: Dialogue, record: ArgumentLog) -> None:
        present = state.present | state.left
        self._plans = DialoguePlans(scenario)
        agents = {name: agent for name, agent in scenario.agents.items() if name in present}
        self._scenario = replace(scenario, agents=agents)
        self._state = state
        self._record = record

    @cached_property
    def _new_names(self) -> dict[str, str]:
        return {each.original: name for name, each in self._state.closed.items() if each.original}

    def debate(self, threads: list[Thread], *, concessions: bool) -> Debate:
        """The debate on these threads. With `concessions`, accepting drops one's objections."""
        proposals, findings, pool = {}, list[Finding](), Pool(self._scenario.trust)
        for thread in threads:
            proposal, exchanges = self._as_refined(thread)
            replies = [e.reply.evidence for e in exchanges if e.reply and _is_harm(e.attack)]
            gains = dict.fromkeys([*proposal.promotes, *claimed(replies, "promotes")])
            promotes = tuple(value for value in gains if value in self._scenario.values)
            proposals[proposal.name] = replace(proposal, promotes=promotes)
            line = thread.restated[0] if thread.restated else thread.line
            for value in proposal.demotes:
                admission = f"it demotes {value}, as its proposal says (line {line})"
                point = Point(value, admission, value=value)
                findings.append(Finding(proposal.name, proposal.by, question("CQSE-02"), point))
            for exchange in exchanges:
                # To accept a plan is to give up objecting to it. What is known of its effects
                # on values stays, unless that was answered in words that only the critic can weigh.
                known = exchange.views or not _is_answered(exchange)
                given_up = concessions and exchange.conceded
                if (known and _value_attacked(exchange.attack)) or not given_up:
                    answers = self._answers(exchange, pool)
                    findings.append(_finding(proposal.name, exchange, answers))
        return Debate(_with_dissent(self._scenario, findings), proposals, findings, pool)

    def _answers(self, exchange: Exchange, pool: Pool) -> tuple[Evidence, ...]:
        """The evidence that meets an attack. It is added to `pool`, with any against it."""
        attack, reply, shown = exchange.attack, exchange.reply, self._record.pool
        # Evidence against a view counts whoever showed it, and whenever.
        contrary = (each for view in exchange.views for each in shown.against(view))
        answers = [*exchange.met, *contrary]
        for evidence in (other for each in answers for other in shown.on(each.topic)):
            pool.add(evidence)
        if reply and _is_answered(exchange) and not exchange.met:
            # Nothing is known of such evidence but that it contradicts the attack's.
            topic = Topic("statement", (reply.speaker, str(reply.evidence)))
            answers.append(Evidence(reply.speaker, View(topic, True, str(reply.evidence))))
            pool.add(answers[-1])
            if attack.evidence:
                said = View(topic, attack.evidence, str(attack.evidence))
                pool.add(Evidence(attack.speaker, said))
        return tuple(dict.fromkeys(answers))

    def _as_stated(self, thread: Thread) -> tuple[Proposal, list[Exchange]]:
        """The proposal with its latest claims, less any question on a harm no longer admitted."""
        move, plans = thread.proposal, self._plans
        if listed := None if move.content else plans.listed_proposal(move.plan):
            proposal = replace(listed, by=move.speaker)
        else:
            proposal = outline_of(move, self._scenario, self._record.listed)
            proposal = replace(proposal, written=plans.written(move)) if plans.tasks else proposal
        if thread.restated is None:
            return proposal, thread.exchanges
        line, claims = thread.restated
        restated = with_claims(proposal, claims.arguments)
        return restated, [
            each
            for each in thread.exchanges
            if each.line > line
            or each.views
            or each.attack.evidence
            or not _is_harm(each.attack)
            or _value_attacked(each.attack) in restated.demotes
        ]

    def _as_refined(self, thread: Thread) -> tuple[Proposal, list[Exchange]]:
        """The proposal as it now stands, and the exchanges that still bear on it."""
        move, state = thread.proposal, self._state
        closed = state.closed.get(move.plan)
        is_renamed = closed and closed.outcome is ProposalStatus.REFINED
        name = self._new_names[move.plan] if is_renamed else move.plan
        adopted = (state.closed.get(name) or state.open).adopted
        proposal, exchanges = self._as_stated(thread)
        exchanges = [each for each in exchanges if each.action is None or each.action in adopted]
        if not adopted:
            return proposal, exchanges
        # An attack that was met by asking to refine the plan is settled by the refinement.
        exchanges = [e for e in exchanges if not (e.reply and e.reply.locution is L.PROPOSE_CHANGE)]
        # The proposer if it contributed a step, and otherwise the first contributor by name.
        author = min(adopted.values(), key=lambda each: (each.by != move.speaker, each.by)).by
        if (original := self._plans.proposed(move)) and self._plans.beliefs(author):
            plan = self._plans.refined(original, adopted.values(), name)
            kept = {(step.call, step.start) for step in plan.steps}
            gone = {(step.call, step.start) for step in original.steps} - kept
            exchanges = [each for each in exchanges if self._step_attacked(each) not in gone]
            origin = proposal.origin or move.plan
            candidate = replace(proposal.as_candidate(), by=author, origin=origin)
            proposal = propose(candidate.with_steps(plan), self._plans.appraise)
        return replace(proposal, name=name, by=move.speaker), exchanges

    def _step_attacked(self, exchange: Exchange) -> tuple[Atom, Time]:
        step = self._plans.names.step(parts_of(exchange.attack.element)[0] or Term(""))
        return step.call, step.start


def _is_harm(attack: Move) -> bool:
    return bool(_value_attacked(attack)) and question(attack.question).force is Force.HARM


def _is_answered(exchange: Exchange) -> bool:
    """Whether the reply denies the attack. To name another value only weighs against a harm."""
    attack, evidence = exchange.attack, exchange.reply.evidence if exchange.reply else None
    gains = claimed([evidence], "promotes")
    names_other_value = gains and _is_harm(attack) and gains != [_value_attacked(attack)]
    return bool(evidence) and not names_other_value


def _with_dissent(scenario: Scenario, findings: list[Finding]) -> Scenario:
    """The scenario in which agents do not recognise the values they disputed unanswered."""
    agents = dict(scenario.agents)
    for each in findings:
        if each.question.force is Force.DISSENT and each.point.value and not each.answers:
            recognises = agents[each.by].recognises - {each.point.value}
            agents[each.by] = replace(agents[each.by], recognises=recognises)
    return replace(scenario, agents=agents)


def _finding(plan: str, exchange: Exchange, answers: tuple[Evidence, ...]) -> Finding:
    attack, reply = exchange.attack, exchange.reply
    asked, value = question(attack.question or "CQPP-01"), _value_attacked(attack)
    if value is None and asked.force in (Force.HARM, Force.DENIAL):
        asked = replace(asked, force=Force.OBJECTION)
    about = f"{attack.question} on {parts_of(attack.element)[0]}" if attack.question else "of it"
    citing = f", citing {attack.evidence}" if attack.evidence else ""
    if reply and reply.locution is L.CONCEDE:
        fate = "is conceded"
    else:
        fate = "was answered" if reply and reply.evidence else "is unanswered"
    said = f"{attack.speaker}'s {attack.locution} {about} (line {exchange.line}{citing}) {fate}"
    point = Point(str(attack.element or plan), said, value=value)
    return Finding(plan, attack.speaker, asked, point, answers=answers)
