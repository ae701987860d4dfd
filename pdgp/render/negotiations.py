"""A partial-order plan and a negotiation, as text and JSON."""

from __future__ import annotations

from collections.abc import Iterator

from pdgp.agents.negotiation.simulation import Negotiation
from pdgp.protocols.negotiation.game import deal_json
from pdgp.render.warrants import tree_json, tree_lines
from pdgp.support.wording import Lines, listed
from pdgp.tdelp.language import text
from pdgp.tdelp.planner.plans import ORIGIN, PartialPlan


def _point(plan: PartialPlan, point: int) -> str:
    return "0" if point == ORIGIN else f"s{point + 1}" if point < len(plan.steps) else "goal"


def _constraints(plan: PartialPlan) -> Iterator[str]:
    """A plan's temporal constraints as text, leaving out bounds that hold of every time point."""
    for (first, second), gap in sorted(plan.constraints.items()):
        before, after = _point(plan, first), _point(plan, second)
        shifted = str(gap) if first == ORIGIN else f"{before} + {gap}".replace("+ -", "- ")
        if plan.constraints.get((second, first)) == -gap:
            if first < second:
                yield f"{after} = {shifted}"
        elif second == ORIGIN:
            yield f"{before} <= {-gap}"
        elif first != ORIGIN or gap > 0:
            yield f"{shifted} <= {after}"


def partial_plan_json(plan: PartialPlan | None) -> dict[str, object]:
    if plan is None:
        return {"goal": None, "cost": None, "steps": None}
    return {
        "goal": next(map(str, plan.problem.goals), None),
        "cost": plan.cost,
        "steps": [
            {
                "id": _point(plan, n),
                "action": text(s.action.call),
                "by": s.action.by or None,
                "start": s.start,
                "end": s.end,
            }
            for n, s in enumerate(plan.steps)
        ],
        "constraints": list(_constraints(plan)),
        "links": [
            {
                "for": _point(plan, link.point),
                "literal": text(link.literal),
                "from": [_point(plan, each) for each in sorted(link.providers)],
                "postponed": [_point(plan, each) for each in sorted(link.postponed)],
                "argument": link.argument and tree_json(link.argument),
            }
            for link in plan.links
        ],
    }


def partial_plan_text(plan: PartialPlan) -> str:
    lines = [f"{plan.problem.goals[0]} costs {plan.cost}."]
    lines += (f"  {_point(plan, n)}: {step}" for n, step in enumerate(plan.steps))
    lines.append(f"Any times will do where {listed(_constraints(plan), most=40)}.")
    for link in plan.links:
        need = f"{text(link.literal)}, for {_point(plan, link.point).replace('goal', 'the goal')}"
        if link.postponed:
            threats = listed(_point(plan, n) for n in sorted(link.postponed))
            lines.append(f"{need}, is kept from {threats} by the order.")
        if link.argument:
            lines += [f"{need}, is argued:", *tree_lines(link.argument, 1)]
    return Lines.of(lines)


def negotiation_json(negotiation: Negotiation) -> dict[str, object]:
    return {
        "agreements": list(map(deal_json, negotiation.agreements)),
        "plans": {name: partial_plan_json(plan) for name, plan in negotiation.plans.items()},
        "moves": [
            {"act": move.locution, "from": move.speaker, "to": move.terms[0].name, "says": sentence}
            for move in negotiation.transcript.moves
            if (sentence := negotiation.transcript.protocol.narrate(move))
        ],
    }


def negotiation_text(negotiation: Negotiation) -> str:
    transcript = negotiation.transcript
    lines = [*filter(None, map(transcript.protocol.narrate, transcript.moves)), ""]
    lines += [f"Agreed: {deal}." for deal in negotiation.agreements] or ["No agreement."]
    for name, plan in negotiation.plans.items():
        own = listed((str(s) for s in plan.steps if s.action.by == name), most=20) if plan else ""
        goal = plan.problem.goals[0] if plan and plan.problem.goals else "no goal of its own"
        cost = plan.cost if plan else 0
        lines.append(f"{name} reaches {goal}. It does {own or 'nothing'}, at a net cost of {cost}.")
    return Lines(Lines.of(lines).strip())
