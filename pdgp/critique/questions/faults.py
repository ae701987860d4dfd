"""Turning the critic's plan check into points, for the questions that rest on it."""

from __future__ import annotations

from collections.abc import Iterator

from pdgp.critique.examination import Examination
from pdgp.critique.findings import Point
from pdgp.planning.validation.faults import FaultKind
from pdgp.planning.validation.slack import allen_relation


def points_for(flaw: FaultKind, look: Examination) -> Iterator[Point]:
    """One point for each root fault of this kind, however many steps have it."""
    plan = look.run.plan
    for fault, steps in look.faults:
        if fault.question is not flaw:
            continue
        relation, message, count = None, fault.message, max(1, len(steps))
        other = fault.culprit.step if fault.culprit else None
        if flaw in (FaultKind.CONDITION_CLASH, FaultKind.EFFECT_CLASH) and other is not None:
            relation = allen_relation(plan.steps[steps[0]], plan.steps[other])
            steps = (*steps, other)
        element = plan.steps[steps[0]].text if flaw is FaultKind.DURATION else fault.condition
        topics = look.fault_topics(fault)
        yield Point(element, message, steps, topics, relation=relation, count=count)
