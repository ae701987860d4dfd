"""A protocol itself: its table, its stages and its audit."""

from __future__ import annotations

from collections.abc import Iterator
from textwrap import fill

from pdgp.dialogue.audit.desiderata import Audit, CheckResult
from pdgp.dialogue.audit.state_space import StateSpace
from pdgp.dialogue.protocol import Bounds
from pdgp.dialogue.transcripts import format_transcript
from pdgp.protocols.pdgp.game import PROTOCOL as PDGP_GAME
from pdgp.protocols.pdgp.moves import Locution, Stage, usage
from pdgp.protocols.pdgp.rules import PDGP
from pdgp.render.tables import aligned
from pdgp.support.wording import Lines, counted, listed


def rule_rows() -> list[tuple[str, ...]]:
    """PDGP's table, with the two conditions that nearly every rule has left out."""
    common = PDGP.rules[Locution.LEAVE].requires
    rows: list[tuple[str, ...]] = [("Rule", "Move", "Requires", "Result")]
    for rule in PDGP.rules.values():
        own = [each for each in rule.requires if each not in common or rule.requires[:2] != common]
        needs = "; ".join(each.wording + (f" (`{each.rule}`)" if each.rule else "") for each in own)
        move = f"`{usage(Locution(rule.locution))}`"
        rows.append((rule.id, move, needs or "nothing more", rule.result))
    return rows


def stage_diagram() -> str:
    """A Mermaid diagram of PDGP's changes of stage, found by playing every game of two agents."""
    space = StateSpace(PDGP_GAME, Bounds(plans=1, actions=0)).explore()
    edges: dict[tuple[str, str], set[str]] = {}
    for before, steps in zip(space.states, space.edges, strict=True):
        for label, number in steps.items():
            if before.stage != (stage := space.states[number].stage):
                word = space.moves[label].locution.word
                edges.setdefault((before.stage or "[*]", stage), set()).add(word)
    order = ["[*]", *Stage]
    arrows = sorted(edges, key=lambda edge: (order.index(edge[0]), order.index(edge[1])))
    lines = (f"    {a} --> {b}: {', '.join(sorted(edges[a, b]))}" for a, b in arrows)
    return Lines.of(["stateDiagram-v2", *lines])


def _result_json(result: CheckResult) -> dict[str, object]:
    example = result.counterexample and format_transcript(result.counterexample)
    return result._asdict() | {"message": result.message or None, "counterexample": example}


def audit_json(audit: Audit) -> dict[str, object]:
    return {
        "protocol": audit.protocol,
        "bounds": audit.bounds._asdict(),
        "states": audit.states,
        "transitions": audit.transitions,
        "holds": audit.holds,
        "checks": {name: _result_json(result) for name, result in audit.checks.items()},
        "desiderata": {
            number: {"name": name, "checks": checks, "author_states": statement}
            for number, (name, checks, statement) in audit.criteria.items()
        },
    }


def _criteria(audit: Audit) -> Iterator[str]:
    for number, (name, checks, statement) in audit.criteria.items():
        parts = [f"{each} {'holds' if audit.checks[each].holds else 'FAILS'}." for each in checks]
        if statement:
            parts.append(f'Stated: "{statement}"')
        elif not checks:
            parts.append("Not stated.")
        yield fill(f"{number:<6}{name}: {' '.join(parts)}", 100, subsequent_indent=" " * 6)


def audit_text(audit: Audit) -> str:
    bounds = listed(counted(n, noun[:-1]) for noun, n in audit.bounds._asdict().items() if n)
    results = ((name, "holds" if r.holds else "FAILS", r.claim) for name, r in audit.checks.items())
    lines = [
        f"{audit.protocol}: {counted(audit.states, 'state')} with {bounds}",
        "",
        "Decided by search, within those bounds",
        _indented(aligned(results)),
    ]
    for name, result in audit.checks.items():
        if result.counterexample:
            example = _indented(format_transcript(result.counterexample).rstrip())
            lines += ["", f"A shortest counterexample to {name}", example]
    heading = "Desiderata and guidelines. What is stated is the author's word, and is not proved"
    return Lines.of([*lines, "", heading, _indented("\n".join(_criteria(audit)))])


def _indented(text: str) -> Lines:
    return Lines.of(f"  {line}" for line in text.split("\n"))
