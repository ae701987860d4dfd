"""One self-contained HTML page on a scenario. It only displays what the library worked out."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

from pdgp import limits
from pdgp.critique.findings import Finding, Standing
from pdgp.critique.proposals import Proposal
from pdgp.critique.verdicts import Evaluation
from pdgp.dialogue.arguments import played_moves
from pdgp.dialogue.rules import PDGP
from pdgp.dialogue.state import Dialogue
from pdgp.dialogue.transcripts import Transcript
from pdgp.errors import InputError, Notice, Place
from pdgp.planning.numbers import show
from pdgp.render.drawing import draw
from pdgp.render.explanations import condition_text
from pdgp.render.simulations import narrated
from pdgp.render.verdicts import recommendation, verdict_rows
from pdgp.wording import listed

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:"


def report(evaluation: Evaluation, transcript: Transcript | None = None) -> str:
    """Verdicts with reasons, each audience's graphs, each plan's timeline, and a dialogue."""
    title = escape(evaluation.debate.scenario.title or "Which plan is acceptable to whom")
    style, script = (
        Path(__file__).with_suffix(suffix).read_text(encoding="utf-8") for suffix in (".css", ".js")
    )
    head = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f'<link rel="icon" href="data:,">\n<title>{title}</title>\n<style>\n{style}</style>',
        f"<h1>{title}</h1>\n<p><strong>{escape(recommendation(evaluation))}</strong></p>",
    ]
    dialogue = _dialogue(transcript, evaluation) if transcript else ()
    body = [verdict_table(evaluation), *_audiences(evaluation), *_timelines(evaluation), *dialogue]
    return "\n".join([*head, *body, f"<script>\n{script}</script>\n</html>\n"])


def _items(lines: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in lines)}</ul>"


def verdict_table(evaluation: Evaluation) -> str:
    header, *rows = verdict_rows(evaluation)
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
    yield from (
        f'<button data-choose="{n}">{escape(name)}</button>'
        for n, name in enumerate(evaluation.audiences)
    )
    for number, opinion in enumerate(evaluation.audiences.values()):
        yield (
            f'<section data-audience="{number}"><p class="aside">Order '
            f"of values: {escape(str(opinion.order))}."
        )
        yield (
            "In the graphs, + is accepted, \N{MINUS SIGN} "
            "rejected and ? undecided; a dashed attack fails.</p>"
        )
        yield '<div class="cards">'
        for plan, judgement in opinion.plans.items():
            case, verdict = evaluation.cases[plan], judgement.verdict
            yield (
                f'<div class="card"><h3>{escape(case.proposal.title)} '
                f'<span class="verdict {verdict}">{verdict}</span></h3>'
            )
            when = f"Proposed by {case.proposal.by}. It is {condition_text(case.accepted_when)}."
            yield f'{_items(judgement.reasons)}<p class="aside">{escape(when)}</p>'
            with warnings.catch_warnings(record=True) as notices:
                warnings.simplefilter("always", Notice)
                yield draw(
                    evaluation.compiled.only(plan).value_based(opinion.order),
                    focus=evaluation.compiled.plans[plan],
                )
            yield (
                '<p class="aside">Only the nearest arguments are drawn.</p></div>'
                if notices
                else "</div>"
            )
        yield "</div></section>"


def _timelines(evaluation: Evaluation) -> Iterator[str]:
    timed = [case.proposal for case in evaluation.cases.values() if case.proposal.plan]
    horizon = max((each.plan.makespan for each in timed if each.plan), default=0) or 1
    yield from ["<h2>Timelines</h2>"] * bool(timed)
    for proposal in timed:
        findings = [f for f, _ in evaluation.cases[proposal.name].findings]
        yield from _timeline(proposal, findings, float(horizon))


def _timeline(proposal: Proposal, findings: list[Finding], horizon: float) -> Iterator[str]:
    assert proposal.plan
    faults: dict[int, dict[str, None]] = {}
    faulty = {
        step
        for each in findings
        if each.standing is not Standing.ANSWERED
        for step in each.point.steps
    }
    for each in findings:
        if each.point.steps:
            fate = "" if each.standing is Standing.STANDS else f" ({each.standing})"
            faults.setdefault(each.point.steps[0], {})[
                f"{each.question.id}, {each.by}: {each.point.message}{fate}"
            ] = None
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


def _dialogue(transcript: Transcript, evaluation: Evaluation) -> Iterator[str]:
    name, moves = played_moves(transcript, evaluation.debate.scenario)
    if len(moves) > limits.REPORTED_MOVES:
        raise InputError(
            f"the dialogue has {len(moves):,} moves",
            f"a report shows up to {limits.REPORTED_MOVES:,}",
            Place(transcript.name),
        )
    yield '<h2>Dialogue</h2><button id="back">Back</button><button id="next">Next</button>'
    yield '<div class="cards"><div class="card"><ol id="moves">'
    yield from (f"<li>{escape(narrated(move) or str(move))}</li>" for _, move in moves)
    yield '</ol></div><div class="card">'
    state = Dialogue(name)
    for number, (line, move) in enumerate(moves, 1):
        state = PDGP.rules[move.locution].effect(state, move)
        held = (
            f"{agent} ({state.role(agent) or 'has left'}): {listed(each, most=30) or 'nothing'}"
            for agent, each in state.commitments().items()
        )
        yield (
            f"<div data-step><h3>After move {number}</h3><p>Line {line}. The "
            f"stage is {state.stage}. Commitments:</p>{_items(held)}</div>"
        )
    yield "</div></div>"
