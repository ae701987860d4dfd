"""An evaluation as text, JSON and records."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from textwrap import shorten

from pdgp.evaluation.amounts import Amounts, Basis, Criterion
from pdgp.evaluation.cases import Case
from pdgp.evaluation.compromise import Compromise
from pdgp.evaluation.reasons import THEY
from pdgp.evaluation.verdicts import Evaluation, Judgement, Opinion
from pdgp.render.explanations import condition_json, condition_text
from pdgp.render.extensions import standing_json
from pdgp.render.runs import amount_json, number
from pdgp.render.tables import aligned
from pdgp.support.numbers import Quantity, rounded
from pdgp.support.wording import Lines, listed

_STATUS_NOTE = (
    "status ranges over all orders of the declared values, with goal last unless an audience "
    "does not rank one of the plan's harms above it"
)
_LEGEND = """\
(* its choice. A plan is objective if every order of the values accepts it, indefensible if none
could, and subjective if that turns on the order or on disputed evidence.)"""
_PHRASES = {"depends": "depends on unstated preferences"}
_MOST_WHY, _MOST_REASONS, _MOST_RANKED = 6, 3, 12


def _with_sign(case: Case, sign: int) -> list[str]:
    return [value for value, its in case.signs.items() if its == sign]


def _by_value(amounts: Amounts) -> dict[str, float | None]:
    """Each value's stated amount, or else the first that its rules imply."""
    found: dict[str, float | None] = {}
    for criterion, amount in amounts.items():
        if criterion.value:
            found.setdefault(criterion.value, amount_json(amount))
    return found


def _metric(amounts: Amounts) -> float | None:
    return amount_json(next((n for c, n in amounts.items() if c.basis is Basis.METRIC), None))


def compromise_json(compromise: Compromise) -> dict[str, object]:
    concessions = [
        {
            "agent": each.agent,
            "order": each.order and str(each.order),
            "evidence": [piece.statement for piece in each.evidence],
        }
        for each in compromise.concessions
    ]
    return {"plan": compromise.plan, "concessions": concessions}


def opinion_json(opinion: Opinion) -> dict[str, object]:
    def judgement(each: Judgement) -> dict[str, object]:
        return {"verdict": each.verdict, "reasons": each.reasons, "deciding": each.deciding}

    plans = {name: judgement(found) for name, found in opinion.plans.items()}
    return {"order": str(opinion.order), "plans": plans, "chosen": opinion.chosen}


def verdicts_json(evaluation: Evaluation, plan: str) -> dict[str, object]:
    """Every audience's verdict on one plan."""
    judgements = ((name, each.plans[plan]) for name, each in evaluation.audiences.items())
    return {name: {"verdict": its.verdict, "reasons": its.reasons} for name, its in judgements}


def plans_json(evaluation: Evaluation) -> dict[str, object]:
    def plan(name: str, case: Case) -> dict[str, object]:
        proposal, condition = case.proposal, evaluation.conditions[name]
        return {
            "by": proposal.by or None,
            "makespan": number(proposal.plan.makespan) if proposal.plan else None,
            "promotes": _with_sign(case, 1),
            "demotes": _with_sign(case, -1),
            "amounts": {agent: _by_value(its) for agent, its in evaluation.amounts[name].items()},
            "metric": {agent: _metric(its) for agent, its in evaluation.amounts[name].items()},
            "share": condition.share and condition.share.value,
            "accepted_when": condition_json(condition),
            **standing_json(evaluation.status[name]),
        }

    return {name: plan(name, case) for name, case in evaluation.cases.items()}


def evaluation_json(evaluation: Evaluation) -> dict[str, object]:
    return {
        "audiences": {name: opinion_json(each) for name, each in evaluation.audiences.items()},
        "plans": plans_json(evaluation),
        "recommended": evaluation.recommended,
        "why": evaluation.why,
        "tied": evaluation.tied,
        "ranking": [{"plan": r.plan, "accepted_by": r.accepted_by} for r in evaluation.ranking],
        "compromise": evaluation.compromise and compromise_json(evaluation.compromise),
        "note": _STATUS_NOTE,
    }


def evaluation_records(evaluation: Evaluation) -> Iterator[dict[str, object]]:
    """A record for each plan and audience, with the best plans first."""
    for rank, (plan, *_) in enumerate(evaluation.ranking, 1):
        for name, opinion in evaluation.audiences.items():
            amounts = evaluation.amounts[plan].get(name, {})
            yield {
                "plan": plan,
                "audience": name,
                "verdict": str(opinion.plans[plan].verdict),
                "chosen": plan in opinion.chosen,
                "recommended": plan == evaluation.recommended,
                "rank": rank,
                "status": evaluation.status[plan].status,
                "reason": opinion.plans[plan].reasons[0],
                "metric": _metric(amounts),
                **{f"amount_{value}": amount for value, amount in _by_value(amounts).items()},
            }


def verdict_rows(evaluation: Evaluation, audiences: Iterable[str]) -> list[list[str]]:
    """The plan-by-audience table. A star marks what an audience would choose."""
    opinions = {name: evaluation.audiences[name] for name in audiences}
    chosen = {name: set(each.chosen) for name, each in opinions.items()}
    rows = [["plan", "by", *opinions, "status"]]
    for plan, case in evaluation.cases.items():
        cells = [
            f"{each.plans[plan].verdict}{' *' if plan in chosen[name] else ''}"
            for name, each in opinions.items()
        ]
        status = evaluation.status[plan].status
        rows.append([case.proposal.title, case.proposal.by or "-", *cells, status])
    return rows


def amount_rows(evaluation: Evaluation) -> list[list[str]]:
    """The plan-by-amount table, or no rows if nothing is measured."""
    views = [its for by_agent in evaluation.amounts.values() for its in by_agent.items()]
    known = dict.fromkeys(c for _, its in views for c, n in its.items() if n is not None)
    # One expression may be a value's measure, be bounded by its rule, and be the metric as well.
    columns: dict[object, Criterion] = {}
    for criterion in known:
        columns.setdefault(criterion.scale.measure or criterion.value, criterion)
    if not columns:
        return []
    rows = [["amounts", *map(_heading, columns.values())]]
    for plan, by_agent in evaluation.amounts.items():
        cells = (
            _cell({agent: its[criterion] for agent, its in by_agent.items() if criterion in its})
            for criterion in columns.values()
        )
        rows.append([evaluation.cases[plan].proposal.title, *cells])
    return rows


def _heading(criterion: Criterion) -> str:
    measure = str(criterion.scale.measure)
    if criterion.basis is Basis.STATED or measure == f"({criterion.value})":
        return criterion.value
    return f"{criterion.value or 'metric'} {shorten(measure, 30, placeholder=' ...)')}"


def _cell(by_agent: dict[str, Quantity | None]) -> str:
    """The amount that most agents find, and then any other with who finds it."""
    same: dict[str, list[str]] = {}
    for agent, amount in by_agent.items():
        same.setdefault("unknown" if amount is None else rounded(amount), []).append(agent)
    usual, *others = sorted(same, key=lambda amount: -len(same[amount]))
    apart = "; ".join(f"{listed(same[amount], most=2)}: {amount}" for amount in others)
    return f"{usual} ({apart})" if others else usual


def recommendation(evaluation: Evaluation) -> str:
    if evaluation.recommended:
        return f"Recommended: {evaluation.cases[evaluation.recommended].proposal.title}"
    if evaluation.compromise is None and evaluation.barred:
        return "Recommended: none"
    return "Recommended: none, as no plan is accepted by every agent"


def decision_lines(evaluation: Evaluation) -> Iterator[str]:
    """What follows the recommendation: why, or else the compromise and the ranking."""
    why = evaluation.why
    if evaluation.compromise:
        yield f"Compromise: {evaluation.cases[evaluation.compromise.plan].proposal.title}"
    shown = why if evaluation.compromise or len(why) <= _MOST_WHY + 1 else why[:_MOST_WHY]
    yield from (f"  {sentence}" for sentence in shown)
    if len(shown) < len(why):
        yield f"  (--json compares it with {len(why) - len(shown):,} more.)"
    if not evaluation.recommended and len(evaluation.ranking) > 1:
        agents = len(evaluation.debate.scenario.agents)
        ranked = (f"{r.plan} ({len(r.accepted_by)} of {agents})" for r in evaluation.ranking)
        yield f"Ranking, with how many accept each: {listed(ranked, most=_MOST_RANKED)}"


def verdict_sentences(evaluation: Evaluation, plan: str) -> Iterator[str]:
    """One sentence for each deciding reason, shared by those who have it; then other facts."""
    same: dict[tuple[str, str], list[str]] = {}
    for name, opinion in evaluation.audiences.items():
        reason = evaluation.reasons(name, plan, THEY)[0]
        same.setdefault((opinion.plans[plan].verdict, reason), []).append(name)
    told = {reason for _, reason in same}
    further: dict[str, None] = {}
    for (verdict, reason), names in same.items():
        own = evaluation.audiences[names[0]].plans[plan].reasons
        shared = evaluation.reasons(names[0], plan, THEY)
        further |= dict.fromkeys(each for each in own if each in shared and each not in told)
        who = (name if name in evaluation.debate.scenario.agents else f'"{name}"' for name in names)
        yield (
            f"{evaluation.cases[plan].proposal.title} {_PHRASES.get(verdict, f'is {verdict}')} "
            f"for {listed(who, most=10)}: {reason if names[1:] else own[0]}."
        )
    for fact in list(further)[:_MOST_REASONS]:
        yield f"  Also, {fact}."
    if len(further) > _MOST_REASONS:
        yield f"  (pdgp critique lists {len(further) - _MOST_REASONS:,} more.)"


def dropped_text(plan: str, values: Iterable[str]) -> str:
    return (
        f"{plan} is not credited with promoting {listed(values)}: "
        "that was declared of the steps as they were listed."
    )


def evaluation_text(evaluation: Evaluation) -> str:
    sentences: list[str] = []
    for plan, condition in evaluation.conditions.items():
        sentences += verdict_sentences(evaluation, plan)
        if plan in evaluation.barred:
            sentences.append(f"  That is only on what was said. It {evaluation.barred[plan]}.")
        if str(condition) not in ("always", "never"):
            sentences.append(f"  It is {condition_text(condition)}.")
    blocks = [
        Lines.of([aligned(verdict_rows(evaluation, evaluation.audiences)), Lines(_LEGEND)]),
        aligned(amount_rows(evaluation)),
        Lines.of([recommendation(evaluation), *decision_lines(evaluation)]),
        Lines.of(sentences),
    ]
    return Lines.of(filter(None, blocks), "\n\n")
