"""Explanations as text and JSON."""

from __future__ import annotations

from collections.abc import Iterator

from pdgp.evaluation.explanations import Explanation
from pdgp.solving.values.conditions import OrderCondition
from pdgp.support.wording import Lines, listed

_DEEPEST = 40


def condition_text(condition: OrderCondition, verb: str = "accepted") -> str:
    if str(condition) in ("always", "never"):
        return f"{condition} {verb}, whatever the order of values"
    return f"{verb} {condition}" + (f" ({condition.share} of orders)" if condition.share else "")


def condition_json(condition: OrderCondition) -> dict[str, object]:
    """A condition as JSON. An order meets it by having all (better, worse) pairs of one case."""
    share, error = condition.share or (None, None)
    cases = None if condition.cases is None else [case.steps for case in condition.cases]
    return {"text": str(condition), "cases": cases, "share": share, "error": error}


def what_would_change(explanation: Explanation) -> Iterator[str]:
    """Sentences on the orders of values, and the evidence, that would change a verdict."""
    if explanation.accepted_when:
        yield f"It is {condition_text(explanation.accepted_when)}."
    if explanation.chosen_when:
        yield f"It is {condition_text(explanation.chosen_when, 'chosen')}."
    if explanation.swaps:
        moves = (f"{rising} above {passed}" for rising, passed in explanation.swaps)
        yield f"The verdict would flip on moving {', then '.join(moves)}."
    if explanation.evidence:
        had = (f"{each.by} had evidence for {each.statement}" for each in explanation.evidence)
        yield f"The verdict would flip if {listed(had, most=20)}."


def explanation_text(explanation: Explanation) -> str:
    audience = f" for {explanation.audience}" if explanation.audience else ""
    summary = f": {explanation.summary}" if explanation.summary else ""
    verdict = "is undecided" if explanation.verdict == "depends" else f"is {explanation.verdict}"
    tree = ["  " * min(node.depth + 1, _DEEPEST) + node.sentence for node in explanation.tree]
    headline = f"{explanation.name} {verdict}{audience}{summary}."
    return Lines.of([headline, *tree, *what_would_change(explanation)])


def explanation_json(explanation: Explanation) -> dict[str, object]:
    accepted, chosen = explanation.accepted_when, explanation.chosen_when
    return {
        "name": explanation.name,
        "audience": explanation.audience,
        "verdict": explanation.verdict,
        "summary": explanation.summary,
        "tree": [node._asdict() for node in explanation.tree],
        "accepted_when": accepted and condition_json(accepted),
        "chosen_when": chosen and condition_json(chosen),
        "swaps": explanation.swaps,
        "evidence": [{"by": each.by, "statement": each.statement} for each in explanation.evidence],
    }
