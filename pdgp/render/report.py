"""One self-contained HTML page on a scenario. It only displays what the library worked out."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pdgp.critique.findings import Finding, Standing
from pdgp.critique.proposals import Proposal
from pdgp.dialogue.checking import played_moves
from pdgp.dialogue.transcripts import Transcript, as_transcript
from pdgp.evaluation.verdicts import Evaluation, Opinion, evaluate
from pdgp.protocols.pdgp.game import PROTOCOL as PDGP_GAME
from pdgp.protocols.pdgp.hearing.public_verdicts import public_verdicts
from pdgp.render.drawing import draw
from pdgp.render.explanations import condition_text
from pdgp.render.markup import escape
from pdgp.render.pictures import MOST_SHOWN
from pdgp.render.transcripts import dialogue_sections, items
from pdgp.render.verdicts import amount_rows, decision_lines, recommendation, verdict_rows
from pdgp.scenario.model import Scenario
from pdgp.scenario.reader import GivenScenario, as_scenario
from pdgp.support.errors import InputError, Notice
from pdgp.support.files import Location
from pdgp.support.numbers import show
from pdgp.support.wording import listed, visible

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:"


def report(
    evaluation: Evaluation | GivenScenario | None, transcript: Transcript | Location | None = None
) -> str:
    """Verdicts with reasons, each audience's graphs, each plan's timeline, and a dialogue.

    Either the evaluation or the transcript may be left out.
    """
    if evaluation is not None and not isinstance(evaluation, Evaluation):
        evaluation = evaluate(evaluation)
    scenario = evaluation.debate.scenario if evaluation else None
    body = [verdicts(evaluation), *_details(evaluation)] if evaluation else []
    body += dialogue_sections(as_transcript(transcript), scenario) if transcript else ()
    return _page(scenario, body)


def private_report(
    scenario: GivenScenario,
    transcript: Transcript | Location | None = None,
    *,
    agent: str | None = None,
    audiences: Iterable[str] = (),
) -> str:
    """A report from the scenario's public part, what was said, and `agent`'s own part alone.

    It has no recommendation, as that rests on every agent's order of values.
    """
    whole = as_scenario(scenario)
    known, judges = whole.known_to(agent), [*filter(None, [agent]), *audiences]
    if transcript:
        said = as_transcript(transcript)
        dialogue = list(dialogue_sections(said, whole))  # The scenario only checks its moves.
        if said.protocol is not PDGP_GAME:
            return _page(known, dialogue)
        moves = ((line, move) for line, _, move, _ in played_moves(said))
        evaluation, unjudged = public_verdicts(moves, known, judges)
        notes = [f"{plan} is not judged: {cause}" for plan, cause in unjudged.items()]
    elif agent:
        alone = replace(known, agents={agent: known.agents[agent]})
        evaluation, dialogue, notes = evaluate(alone, audiences), [], []
    else:
        raise InputError("there is nothing to report on", "give a transcript, an agent, or both")
    if judges:
        evaluation = replace(evaluation, judges={name: evaluation.judges[name] for name in judges})
    grounds = {"what was said": transcript, f"what {agent} knows": agent}
    notes.insert(0, f"These verdicts rest only on {listed(g for g in grounds if grounds[g])}.")
    tables = _table(evaluation, "") + _amounts(evaluation)
    return _page(known, [items(notes), tables, *_details(evaluation), *dialogue])


def _details(evaluation: Evaluation) -> list[str]:
    return [*_audiences(evaluation), *_timelines(evaluation)]


def _page(scenario: Scenario | None, body: Iterable[str]) -> str:
    title = (scenario.title or "Which plan is acceptable to whom") if scenario else "A dialogue"
    head = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f'<link rel="icon" href="data:,">\n<title>{escape(title)}</title>',
        f"<style>\n{asset('.css')}</style>\n<h1>{escape(title)}</h1>",
    ]
    page = "\n".join([*head, *body, f"<script>\n{asset('.js')}</script>\n</html>\n"])
    return visible(page, keep="\n")


def asset(suffix: str) -> str:
    """The text of the report's style sheet (`.css`) or script (`.js`)."""
    return Path(__file__).with_suffix(suffix).read_text(encoding="utf-8")


def verdicts(evaluation: Evaluation, yours: str = "") -> str:
    """The decision and its tables. The audience `yours` is the reader's, and comes first."""
    why = items(line.strip() for line in decision_lines(evaluation))
    headline = f"<p><strong>{escape(recommendation(evaluation))}</strong></p>"
    return f"{headline}{why}{_table(evaluation, yours)}{_amounts(evaluation)}"


def _amounts(evaluation: Evaluation) -> str:
    def row(cells: list[str], tag: str) -> str:
        rest = "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells[1:])
        return f"<tr><th>{escape(cells[0])}</th>{rest}</tr>"

    rows = [row(cells, "td" if n else "th") for n, cells in enumerate(amount_rows(evaluation))]
    return (
        f'<div class="scroll"><table class="amounts">{"".join(rows)}</table></div>' if rows else ""
    )


def _table(evaluation: Evaluation, yours: str) -> str:
    names = sorted(evaluation.audiences, key=lambda name: name != yours)
    header, *rows = verdict_rows(evaluation, names)
    header[2] = "Your order" if yours else header[2]
    lines = ["".join(f"<th>{escape(cell)}</th>" for cell in header[:1] + header[2:-1])]
    for name, _, *verdicts, _ in rows:
        cells = (
            f'<td class="{cell.split()[0]}">{cell.replace(" *", " ★")}</td>' for cell in verdicts
        )
        lines.append(f"<th>{escape(name)}</th>{''.join(cells)}")
    table = "".join(f"<tr>{line}</tr>" for line in lines)
    return (
        f'<div class="scroll"><table>{table}</table></div><p '
        'class="aside">★ marks what each would choose.</p>'
    )


def _audiences(evaluation: Evaluation) -> Iterator[str]:
    yield "<h2>Reasons</h2>"
    for number, name in enumerate(evaluation.audiences):
        yield f'<button data-choose="{number}">{escape(name)}</button>'
    for number, opinion in enumerate(evaluation.audiences.values()):
        yield f'<section data-audience="{number}">{"".join(reasons(evaluation, opinion))}</section>'


def reasons(evaluation: Evaluation, opinion: Opinion) -> Iterator[str]:
    """A card for each plan: one audience's verdict, why, and the graph."""
    yield (
        f'<p class="aside">Order of values: {escape(str(opinion.order))}. In the graphs, '
        "+ is accepted, \N{MINUS SIGN} rejected and ? undecided; a dashed attack fails.</p>"
    )
    yield '<div class="cards">'
    for plan, judgement in opinion.plans.items():
        case, verdict, compiled = evaluation.cases[plan], judgement.verdict, evaluation.compiled
        yield (
            f'<div class="card"><h3>{escape(case.proposal.title)} '
            f'<span class="verdict {verdict}">{verdict}</span></h3>'
        )
        by = f"Proposed by {case.proposal.by}. " if case.proposal.by else ""
        when = f"{by}It is {condition_text(evaluation.conditions[plan])}."
        yield f'{items(judgement.reasons)}<p class="aside">{escape(when)}</p>'
        framework = compiled.only(plan).value_based(opinion.order)
        with warnings.catch_warnings(action="ignore", category=Notice):
            graph = draw(framework, focus=compiled.plans[plan])
        yield graph
        if len(framework.arguments) > MOST_SHOWN:
            yield '<p class="aside">Only the nearest arguments are drawn.</p>'
        yield "</div>"
    yield "</div>"


def _timelines(evaluation: Evaluation) -> Iterator[str]:
    timed = [case.proposal for case in evaluation.cases.values() if case.proposal.plan]
    horizon = max((each.plan.makespan for each in timed if each.plan), default=0) or 1
    if timed:
        yield "<h2>Timelines</h2>"
    for proposal in timed:
        findings = evaluation.cases[proposal.name].findings
        yield from _timeline(proposal, findings, float(horizon))


def _timeline(proposal: Proposal, findings: Sequence[Finding], horizon: float) -> Iterator[str]:
    assert proposal.plan
    faults: dict[int, dict[str, None]] = {}
    faulty: set[int] = set()
    for each in findings:
        if each.standing is not Standing.ANSWERED:
            faulty.update(each.point.steps)
        if each.point.steps:
            fate = "" if each.standing is Standing.STANDS else f" ({each.standing})"
            note = f"{each.question.id}, {each.by}: {each.point.message}{fate}"
            faults.setdefault(each.point.steps[0], {})[note] = None
    yield (
        f'<div class="timeline"><h3>{escape(proposal.title)} <span '
        f'class="aside">takes {show(proposal.plan.makespan)}</span></h3>'
    )
    for index, step in sorted(enumerate(proposal.plan.steps), key=lambda pair: pair[1].start):
        left, width = (100 * float(time) / horizon for time in (step.start, step.end - step.start))
        bar = (
            '<div class="track"><div class="bar" '
            f'style="left:{left:.2f}%;width:{width:.2f}%"></div></div>'
        )
        notes = "".join(f'<p class="fault">{escape(text)}</p>' for text in faults.get(index, ()))
        kind = "step faulty" if index in faulty else "step"
        yield f'<div class="{kind}"><span>{escape(str(step))}</span>{bar}{notes}</div>'
    yield "</div>"
