"""Critical questions and their findings as text and JSON."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby

from pdgp.critique.findings import Finding, Force, Question, Standing
from pdgp.evaluation.debate import Debate
from pdgp.render.runs import step_json
from pdgp.render.tables import aligned
from pdgp.support.wording import Lines, counted, listed

_MOST_SHOWN = 5
_SECTIONS = {
    Force.OBJECTION: "Objections to the plan",
    Force.HARM: "Harms",
    Force.DENIAL: "Benefits in doubt",
    Force.DISSENT: "Values not recognised",
    Force.SUGGESTION: "Suggestions",
}
_ANSWERED, _NO_GAIN = "Answered by evidence", "Suggestions that gain nothing"
_DEFINITIONS = "Definitions that differ, though no fault rests on it"
_ORDER = [*_SECTIONS.values(), _DEFINITIONS, _ANSWERED, _NO_GAIN]


def questions_json(questions: Iterable[Question]) -> dict[str, object]:
    fields = ("id", "layer", "type", "wording", "defeats", "force", "extension")
    return {"questions": [{field: getattr(each, field) for field in fields} for each in questions]}


def question_rows(questions: Iterable[Question]) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = [("Id", "Layer", "Type", "Effect", "Question")]
    for each in questions:
        effect = "defeats" if each.defeats else "suggests"
        wording = f"{each.wording} (extension)" if each.extension else each.wording
        rows.append((each.id, str(each.layer), each.type, effect, wording))
    return rows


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
        "minor": point.minor,
        "message": point.message,
        "standing": str(finding.standing),
        "beliefs": finding.beliefs,
        "count": point.count,
        "steps": [index + 1 for index in point.steps],
        "value": point.value,
        "relation": point.relation,
        "change": [{"number": index + 1, **step_json(step)} for index, step in point.change],
    }


def critique_json(debate: Debate) -> dict[str, object]:
    return {"findings": [finding_json(each) for each in debate.findings]}


def critique_records(debate: Debate) -> Iterator[dict[str, object]]:
    for finding in debate.findings:
        fields = finding_json(finding).items()
        yield {key: each for key, each in fields if not isinstance(each, list | dict)}


def _section(finding: Finding) -> str:
    if finding.point.minor:
        return _DEFINITIONS if finding.point.views else _NO_GAIN
    if finding.standing is Standing.ANSWERED:
        return _ANSWERED
    return _SECTIONS[finding.question.force]


def critique_text(debate: Debate, *, everything: bool = False) -> str:
    """The findings on each plan, gravest first. Agents who make the same point share an entry."""
    by_plan: dict[str, dict[object, list[Finding]]] = {name: {} for name in debate.proposals}
    for each in debate.findings:
        key = each.key, each.point.message, each.standing, each.point.minor
        by_plan[each.plan].setdefault(key, []).append(each)
    plans = (_plan(debate, name, list(same.values()), everything) for name, same in by_plan.items())
    return Lines.of(map(Lines.of, plans), "\n\n")


def _plan(
    debate: Debate, name: str, entries: list[list[Finding]], everything: bool
) -> Iterator[str]:
    proposal = debate.proposals[name]
    sections: dict[str, list[list[Finding]]] = {title: [] for title in _ORDER}
    for same in entries:
        sections[_section(same[0])].append(same)
    minor = [] if everything else sections.pop(_NO_GAIN)
    shown = [same[0] for section in sections.values() for same in section]
    defeats = sum(
        each.question.defeats and each.standing is not Standing.ANSWERED for each in shown
    )
    suggestions = len(sections[_SECTIONS[Force.SUGGESTION]]) + len(sections.get(_NO_GAIN, ()))
    tally = f"{counted(defeats, 'defeating finding')}, {counted(suggestions, 'suggestion')}"
    yield f"{proposal.title}{f', proposed by {proposal.by}' if proposal.by else ''}: {tally}"
    for title, section in sections.items():
        if section:
            yield f"  {title}"
        for question, asked in groupby(section, lambda same: same[0].question.id):
            alike = list(asked)
            some = alike if everything or len(alike) <= _MOST_SHOWN + 1 else alike[:_MOST_SHOWN]
            for same in some:
                yield from _entry(same)
            if len(some) < len(alike):
                yield f"    {question:8}  and {len(alike) - len(some):,} more (--all lists them)"
    if minor:
        yield f"  (--all adds {counted(len(minor), 'suggestion')} that would gain nothing.)"


def _entry(same: list[Finding]) -> Iterator[str]:
    first, indent = same[0], " " * 14
    point = first.point
    remarks = [f"{point.count:,} times"] if point.count > 1 else []
    remarks += [f"Allen's relation: {point.relation}"] if point.relation else []
    critics = listed(dict.fromkeys(each.by for each in same))
    aside = f" ({listed(remarks)})" if remarks else ""
    yield f"    {first.question.id:8}  {critics}: {point.message}{aside}"
    beliefs = {agent: belief for each in same for agent, belief in each.beliefs.items()}
    if beliefs:
        yield indent + "; ".join(f"{agent} believes {belief}" for agent, belief in beliefs.items())
    fate = "overruled" if first.standing is Standing.STANDS else first.standing
    for opening, evidence in (("backed", first.grounds), (fate, first.answers)):
        if evidence:
            had = (f"{each.by} has evidence for {each.statement}" for each in evidence)
            yield f"{indent}{opening}: {listed(had, most=3)}"
