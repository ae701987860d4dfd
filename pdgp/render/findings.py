"""Critical questions and their findings as text and JSON."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby

from pdgp.critique.debate import Debate
from pdgp.critique.findings import Finding, Question, Standing
from pdgp.critique.questions.catalogue import LAYERS
from pdgp.render.runs import step_json
from pdgp.render.tables import aligned
from pdgp.wording import counted, listed

_MOST_SHOWN = 5


def _effect(question: Question) -> str:
    return "defeats" if question.defeats else "suggests"


def questions_json(questions: Iterable[Question]) -> dict[str, object]:
    fields = ("id", "layer", "type", "wording", "defeats", "force", "extension")
    return {"questions": [{field: getattr(each, field) for field in fields} for each in questions]}


def question_rows(questions: Iterable[Question]) -> list[tuple[str, ...]]:
    return [
        ("Id", "Layer", "Type", "Effect", "Question"),
        *(
            (q.id, str(q.layer), q.type, _effect(q), q.wording + " (extension)" * q.extension)
            for q in questions
        ),
    ]


def questions_text(questions: Iterable[Question]) -> str:
    return aligned(question_rows(questions))


def finding_json(finding: Finding) -> dict[str, object]:
    point = finding.point
    return {
        "plan": finding.plan,
        "by": finding.by,
        "question": finding.question.id,
        "layer": finding.question.layer,
        "element": point.element,
        "defeats": finding.question.defeats,
        "message": point.message,
        "standing": finding.standing,
        "beliefs": finding.beliefs,
        "count": point.count,
        "steps": [index + 1 for index in point.steps],
        "value": point.value,
        "relation": point.relation,
        "change": [{"number": index + 1, **step_json(step)} for index, step in point.change],
    }


def critique_json(debate: Debate) -> dict[str, object]:
    return {"findings": [finding_json(each) for each in debate.findings]}


def critique_text(debate: Debate, *, everything: bool = False) -> str:
    """By plan, defeats first, then by layer. Agents who make the same point share an entry."""
    by_plan: dict[str, dict[object, list[Finding]]] = {name: {} for name in debate.proposals}
    for each in debate.findings:
        by_plan[each.plan].setdefault((each.key, each.point.message, each.standing), []).append(
            each
        )
    return "\n\n".join(
        "\n".join(_plan(debate, name, list(same.values()), everything))
        for name, same in by_plan.items()
    )


def _plan(
    debate: Debate, name: str, entries: list[list[Finding]], everything: bool
) -> Iterator[str]:
    proposal, defeats = debate.proposals[name], sum(same[0].question.defeats for same in entries)
    tally = (
        f"{counted(defeats, 'defeating finding')}, {counted(len(entries) - defeats, 'suggestion')}"
    )
    yield f"{proposal.title}, proposed by {proposal.by}: {tally}"
    for (effect, layer), in_layer in groupby(
        entries, lambda same: (_effect(same[0].question), same[0].question.layer)
    ):
        yield f"  {effect.capitalize()}, layer {layer}: {LAYERS[layer]}"
        for question, asked in groupby(in_layer, lambda same: same[0].question.id):
            alike = list(asked)
            shown = alike if everything or len(alike) <= _MOST_SHOWN + 1 else alike[:_MOST_SHOWN]
            for same in shown:
                yield from _entry(same)
            if len(shown) < len(alike):
                yield f"    {question:8}  and {len(alike) - len(shown):,} more (--all lists them)"


def _entry(same: list[Finding]) -> Iterator[str]:
    first, indent = same[0], " " * 14
    point = first.point
    remarks = [f"{point.count:,} times"] if point.count > 1 else []
    remarks += [f"Allen's relation: {point.relation}"] if point.relation else []
    critics = listed(dict.fromkeys(each.by for each in same))
    yield (
        f"    {first.question.id:8}  {critics}: "
        f"{point.message}{f' ({listed(remarks)})' if remarks else ''}"
    )
    beliefs = {agent: belief for each in same for agent, belief in each.beliefs.items()}
    if beliefs:
        yield indent + "; ".join(f"{agent} believes {belief}" for agent, belief in beliefs.items())
    if first.answers:
        outcome = (
            "overruled by more trusted evidence"
            if first.standing is Standing.STANDS
            else first.standing
        )
        yield (
            f"{indent}{outcome}: {first.answers[0].by} has evidence "
            f"for {listed(a.statement for a in first.answers)}"
        )
