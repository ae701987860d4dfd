"""What one agent makes of a plan by itself, before anyone else has spoken."""

from __future__ import annotations

from dataclasses import replace

from pdgp.critique.appraisal import Appraiser
from pdgp.critique.examination import Examination
from pdgp.critique.findings import Force, Standing
from pdgp.critique.proposals import propose
from pdgp.critique.questions.catalogue import defeating_questions
from pdgp.evaluation.cases import Case
from pdgp.evaluation.debate import unanswered_case
from pdgp.scenario.beliefs import ACTION_PARTS, Topic
from pdgp.scenario.model import Agent, Candidate


def own_case(candidate: Candidate, me: Agent, appraise: Appraiser) -> Case:
    """The agent's own findings, on its proposal less any claim that it can refute itself."""
    proposal = propose(candidate, appraise, me)
    look = Examination(proposal, me, appraise)
    honest = replace(proposal, by=me.name, promotes=look.effects.promotes)
    return unanswered_case(appraise.scenario, honest, look.ask(defeating_questions()))


def weak_points(case: Case, me: Agent, appraise: Appraiser) -> set[Topic]:
    """The topics on which evidence might make the agent accept a plan that it does not."""
    definitions = {topic for topic in case.proposal.premises if topic.kind in ACTION_PARTS}
    if objections := case.found(Standing.STANDS, Force.OBJECTION):
        answerable = all(each.point.topics for each in objections)
        topics = {topic for each in objections for topic in each.point.topics}
        return topics | definitions if answerable else set()
    topics = {case.proposal.effects_topic, *(t for f in case.findings for t in f.point.topics)}
    if case.proposal.plan:
        look = Examination(case.proposal, me, appraise)
        missed = (value for value in appraise.scenario.values if value not in case.benefits)
        trials = (trial for value in missed for trial in look.appraisal.trials(value, "promoted"))
        topics |= look.topics(look.appraisal.inputs(trials))
    return topics | {topic for topic in definitions if topic.kind == "effects"}
