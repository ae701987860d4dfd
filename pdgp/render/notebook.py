"""How frameworks and results look when printed, in a notebook, and as records."""

from __future__ import annotations

from collections.abc import Iterable

from pdgp.abstract import Framework
from pdgp.agents.deliberation.simulation import DeliberationResult
from pdgp.agents.negotiation.simulation import Negotiation
from pdgp.agents.pdgp.simulation import Simulation
from pdgp.dialogue.audit.desiderata import Audit
from pdgp.dialogue.checking import Check
from pdgp.evaluation.debate import Debate
from pdgp.evaluation.explanations import Explanation
from pdgp.evaluation.verdicts import Evaluation
from pdgp.management.plans import ManagedPlan
from pdgp.management.structure import structure_of
from pdgp.management.updates import Update
from pdgp.planning.validation.runs import Run
from pdgp.proposing.proposals import Proposed
from pdgp.protocols.pdgp.hearing.verdicts import Hearing
from pdgp.render.dialogues import check_text, violation_json
from pdgp.render.drawing import draw
from pdgp.render.explanations import explanation_text
from pdgp.render.findings import critique_records, critique_text
from pdgp.render.hearings import hearing_text
from pdgp.render.negotiations import negotiation_text, partial_plan_text
from pdgp.render.proposed import proposed_text
from pdgp.render.protocols import audit_text
from pdgp.render.report import verdicts
from pdgp.render.runs import fault_records, run_text
from pdgp.render.simulations import move_records, simulation_text
from pdgp.render.structures import draw_structure, structure_lines, update_text
from pdgp.render.verdicts import evaluation_records, evaluation_text
from pdgp.render.warrants import draw_warrant, warrant_text
from pdgp.support.wording import Lines
from pdgp.tdelp.planner.plans import PartialPlan
from pdgp.tdelp.warrant import Warrant


def text(result: object) -> str:
    """A result as the command that gives it would print it."""
    match result:
        case Evaluation():
            return evaluation_text(result)
        case Hearing():
            return hearing_text(result, result.evaluate())
        case Explanation():
            return explanation_text(result)
        case Debate():
            return critique_text(result)
        case Run():
            return run_text(result, None)
        case Audit():
            return audit_text(result)
        case ManagedPlan():
            return Lines.of(structure_lines(structure_of(result)))
        case Update():
            return update_text(result)
        case Proposed():
            return proposed_text(result)
        case Warrant():
            return warrant_text(result)
        case PartialPlan():
            return partial_plan_text(result)
        case Negotiation():
            return negotiation_text(result)
        case Check():
            return check_text(result)
        case Simulation() | DeliberationResult():
            return simulation_text(result)
    return object.__repr__(result)


def mimebundle(result: object) -> dict[str, str]:
    """The forms in which a notebook can show a result, by MIME type."""
    bundle = {"text/plain": repr(result)}
    match result:
        case Framework():
            bundle["image/svg+xml"] = draw(result)
        case Evaluation():
            bundle["text/html"] = verdicts(result)
        case ManagedPlan():
            bundle["image/svg+xml"] = draw_structure(structure_of(result))
        case Warrant():
            bundle["image/svg+xml"] = draw_warrant(result)
    return bundle


def records(result: object) -> Iterable[dict[str, object]]:
    """A result as flat rows, for `Tabular.records`."""
    match result:
        case Evaluation():
            return evaluation_records(result)
        case Debate():
            return critique_records(result)
        case Explanation():
            return (node._asdict() for node in result.tree)
        case Run():
            return fault_records(result)
        case Check():
            return map(violation_json, result.violations)
        case Simulation() | DeliberationResult():
            return move_records(result)
    raise NotImplementedError(type(result))
