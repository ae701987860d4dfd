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
    """An order meets the condition if it has all the (better, worse) pairs of one of the cases."""
    share, error = condition.share or (None, None)
    cases = None if condition.cases is None else [case.steps for case in condition.cases]
    return {"text": str(condition), "cases": cases, "share": share, "error": error}


def what_would_change(explanation: Explanation) -> Iterator[str]:
    for verb, condition in (
        ("accepted", explanation.accepted_when),
        ("chosen", explanation.chosen_when),
    ):
        if condition:
            yield f"It is {condition_text(condition, verb)}."
    if explanation.swaps:
        moves = (f"{rising} above {passed}" for rising, passed in explanation.swaps)
        yield f"The verdict would flip on moving {', then '.join(moves)}."
    if explanation.evidence:
        had = listed(
            (f"{each.by} had evidence for {each.statement}" for each in explanation.evidence),
            most=20,
        )
        yield f"The verdict would flip if {had}."


def explanation_text(explanation: Explanation) -> str:
    audience = f" for {explanation.audience}" if explanation.audience else ""
    summary = f": {explanation.summary}" if explanation.summary else ""
    verdict = "is undecided" if explanation.verdict == "depends" else f"is {explanation.verdict}"
    tree = ["  " * min(node.depth + 1, _DEEPEST) + node.sentence for node in explanation.tree]
    return Lines.of(
        [
            f"{explanation.name} {verdict}{audience}{summary}.",
            *tree,
            *what_would_change(explanation),
        ]
    )


def explanation_json(explanation: Explanation) -> dict[str, object]:
    conditions = {
        "accepted_when": explanation.accepted_when,
        "chosen_when": explanation.chosen_when,
    }
    return {
        "name": explanation.name,
        "audience": explanation.audience,
        "verdict": explanation.verdict,
        "summary": explanation.summary,
        "tree": [node._asdict() for node in explanation.tree],
        **{key: each and condition_json(each) for key, each in conditions.items()},
        "swaps": explanation.swaps,
        "evidence": [{"by": each.by, "statement": each.statement} for each in explanation.evidence],
    }
