"""What `propose` came to, as text and JSON."""

from __future__ import annotations

from collections.abc import Iterator

from pdgp.evaluation.verdicts import Evaluation
from pdgp.proposing.proposals import Proposed, SearchOutcome
from pdgp.render.tables import aligned
from pdgp.render.verdicts import (
    amount_rows,
    compromise_json,
    decision_lines,
    verdict_sentences,
    verdicts_json,
)
from pdgp.support.wording import Lines, counted

_FAILURES = {
    SearchOutcome.IMPOSSIBLE: "No plan is acceptable to every agent. These demands collide:",
    SearchOutcome.NOT_FOUND: "The planner found no plan that all accept. There may be one.",
    SearchOutcome.TIMEOUT: "Time ran out before a plan for all was found. There may be one.",
}


def _plans_json(evaluation: Evaluation) -> list[dict[str, object]]:
    return [
        {"name": name, "plan": str(each.written), "verdicts": verdicts_json(evaluation, name)}
        for name, each in evaluation.debate.proposals.items()
    ]


def proposed_json(proposed: Proposed) -> dict[str, object]:
    plans, compromise = _plans_json(proposed.evaluation), proposed.evaluation.compromise
    found = plans if proposed.outcome is SearchOutcome.FOUND else []
    return {
        "outcome": proposed.outcome,
        "plan": found[0]["plan"] if found else None,
        "verdicts": found[0]["verdicts"] if found else {},
        "plans": found,
        "conflict": proposed.conflict.sentences,
        "conflict_is_minimal": proposed.conflict.minimal,
        "compromise": compromise and compromise_json(compromise) | plans[0],
    }


def _plan_lines(proposed: Proposed, name: str) -> Iterator[str]:
    plan = proposed.evaluation.debate.proposals[name].written
    yield from (f"  {line}" for line in str(plan).splitlines() or ["(no steps are needed)"])
    yield from verdict_sentences(proposed.evaluation, name)


def proposed_text(proposed: Proposed) -> str:
    evaluation, blocks = proposed.evaluation, list[str]()
    if proposed.outcome is SearchOutcome.FOUND:
        blocks.append(Lines(f"Found {counted(len(proposed.plans), 'plan')} that all accept."))
        for name in proposed.plans:
            note = " (already listed)" if name in evaluation.debate.scenario.plans else ""
            blocks.append(Lines.of([f"{name}{note}:", *_plan_lines(proposed, name)]))
    else:
        lines = [_FAILURES[proposed.outcome], *(f"  {s}" for s in proposed.conflict.sentences)]
        if not proposed.conflict.minimal:
            lines.append("  (The planner could not tell whether every one of these is needed.)")
        blocks.append(Lines.of(lines))
        if evaluation.compromise:
            name = evaluation.compromise.plan
            blocks.append(Lines.of(decision_lines(evaluation)))
            blocks.append(Lines.of([f"{name}:", *_plan_lines(proposed, name)]))
    return Lines.of(filter(None, [*blocks, aligned(amount_rows(evaluation))]), "\n\n")
