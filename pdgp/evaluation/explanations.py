"""A verdict explained: its tree of attack and defence, and what would change it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from pdgp.abstract import Audience, ValueFramework
from pdgp.evaluation.acceptance import Verdict
from pdgp.evaluation.counterfactuals import chosen_when, missing_evidence
from pdgp.evaluation.verdicts import Evaluation
from pdgp.scenario.evidence import Evidence
from pdgp.scenario.model import GOAL
from pdgp.solving.explanations import UNDECIDED, Node, explanation_tree
from pdgp.solving.inputs import GivenFramework, as_framework
from pdgp.solving.tasks import credulous, sceptical
from pdgp.solving.values.conditions import OrderCondition, acceptance_condition, fewest_swaps
from pdgp.support.display import Tabular
from pdgp.support.errors import unknown


@dataclass(frozen=True, repr=False)
class Explanation(Tabular):
    """Why a verdict holds, and what would change it."""

    name: str
    audience: str
    verdict: str
    summary: str
    tree: Sequence[Node]
    accepted_when: OrderCondition | None = None
    chosen_when: OrderCondition | None = None
    swaps: Sequence[tuple[str, str]] = ()
    """The fewest swaps of neighbours in a total order that flip it: what rises, and past what."""
    evidence: Sequence[Evidence] = ()
    """The missing evidence that would flip it."""


def _is_total(audience: Audience) -> bool:
    return len(audience.pairs) * 2 == len(audience.values) * (len(audience.values) - 1)


def explain_argument(
    framework: GivenFramework, argument: str, audience: Audience | str | None = None
) -> Explanation:
    """Explain an argument in any kind of framework, by the grounded labelling.

    >>> from pdgp import read_framework
    >>> explain_argument(read_framework("example:floating"), "d").summary
    'the grounded labelling leaves it open, but every preferred extension holds it'
    """
    framework = as_framework(framework)
    tree = explanation_tree(framework, argument, audience)
    name, status, summary = tree[0].argument, tree[0].status, ""
    if status == UNDECIDED:
        some = credulous(framework, name, audience=audience).accepted
        every = sceptical(framework, name, audience=audience).accepted
        held = "but every" if every else "and some but not every" if some else "and no"
        summary = f"the grounded labelling leaves it open, {held} preferred extension holds it"
    if not isinstance(framework, ValueFramework):
        return Explanation(name, "", status, summary, tree)
    order = framework.chosen_audience(audience)
    complete = _is_total(order) and set(framework.values.values()) <= set(order.values)
    swaps = fewest_swaps(framework, name, order.values, Audience()) if complete else None
    condition = acceptance_condition(framework, name, "")
    return Explanation(name, str(order), status, summary, tree, condition, swaps=swaps or ())


def explain_plan(
    evaluation: Evaluation, plan: str, audience: str, *, evidence: bool = True
) -> Explanation:
    """Explain a plan's verdict for one of an evaluation's audiences.

    The search for missing `evidence` needs a whole scenario, so it is left out for a transcript.
    """
    if audience not in evaluation.audiences:
        raise unknown("audience", audience, evaluation.audiences)
    scenario, opinion = evaluation.debate.scenario, evaluation.audiences[audience]
    if plan not in opinion.plans:
        raise unknown("plan", plan, opinion.plans)
    compiled = evaluation.compiled.only(plan)
    judgement, order, argument = opinion.plans[plan], opinion.order, compiled.plans[plan]
    # The conditions must cover this audience's own order, wherever that puts `goal`.
    sound = (name for name, case in evaluation.cases.items() if case.sound)
    ranked = evaluation.ranks_goal(plan) or any(evaluation.ranks_goal(p, [audience]) for p in sound)
    anywhere = Audience((), order.values)
    orders, swaps = anywhere if ranked else scenario.audience(), None
    if _is_total(order) and judgement.verdict is not Verdict.DISPUTED:
        fixed = orders if order.values[-1] == GOAL else anywhere
        swaps = fewest_swaps(compiled.value_based(), argument, order.values, fixed)
    search = evidence and evaluation.debate.complete
    return Explanation(
        plan,
        audience,
        judgement.verdict,
        judgement.reasons[0],
        explanation_tree(compiled.extended(order), argument),
        evaluation.condition(plan, goal_last=not ranked),
        chosen_when(evaluation, plan, audience, orders),
        swaps or (),
        missing_evidence(evaluation, plan, evaluation.judges[audience]) if search else (),
    )
