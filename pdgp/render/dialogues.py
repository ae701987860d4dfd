"""A checked transcript of any protocol, as text and JSON."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from pdgp.dialogue.checking import Check
from pdgp.dialogue.protocol import AnyProtocol, Violation
from pdgp.support.errors import Place
from pdgp.support.wording import Lines, counted, listed


def dialogue_json(protocol: AnyProtocol, state: Any) -> dict[str, object]:
    finished, agreed = protocol.finished(state), protocol.agreed(state)
    return {
        "protocol": protocol.name,
        "finished": finished,
        "outcome": "agreed" if agreed else "no agreement" if finished else "unfinished",
        "agreed": agreed,
        **protocol.details(state),
        "commitments": protocol.commitments(state),
    }


def violation_json(violation: Violation) -> dict[str, object]:
    return {field: getattr(violation, field) for field in ("line", "rule", "message", "hint")}


def check_json(check: Check, dialogue: str | None = None) -> dict[str, object]:
    """A check as JSON. The keys of the first dialogue, or the one named, are also at the top."""
    protocol = check.header.protocol
    dialogues = {name: dialogue_json(protocol, state) for name, state in check.dialogues.items()}
    chosen = dialogues.get(check.name_of(dialogue)) or dialogue_json(protocol, check.dialogue())
    return {
        "legal": check.legal,
        "violations": [violation_json(each) for each in check.violations],
        "contradictions": [violation_json(each) for each in check.contradictions],
        "skipped": check.skipped,
        **chosen,
        "dialogues": dialogues,
    }


def check_text(check: Check, dialogue: str | None = None) -> str:
    lines = [line for each in check.violations for line in _violation_lines(check.name, each)]
    if check.legal:
        lines += [f"{check.name}:{c.line}: note: {c.message}" for c in check.contradictions]
        lines.append("legal")
    else:
        lines.append(f"not legal: {counted(len(check.violations), 'violation')}")
    if check.skipped and check.dialogues:
        skipped = listed(map(str, check.skipped), most=20)
        lines.append(f"Leaving out line{'s' if check.skipped[1:] else ''} {skipped}:")
    for name in [check.name_of(dialogue)] if dialogue else check.dialogues:
        headline, *rest = dialogue_lines(check.header.protocol, check.dialogues[name])
        lines += [f"{name}: {headline}", *(f"  {line}" for line in rest)]
    return Lines.of(lines)


def _violation_lines(name: str, violation: Violation) -> Iterator[str]:
    place = violation.place or Place(name, violation.line)
    yield f"{place}: {violation.rule}: {violation.message}"
    yield from (f"  {line}" for line in (*place.excerpt(), violation.hint) if line)


def dialogue_lines(protocol: AnyProtocol, state: Any) -> Iterator[str]:
    """Where a dialogue stands: a headline, the details, and each agent's commitments."""
    ending = "ended without agreement" if protocol.finished(state) else "unfinished"
    agreed, stage = protocol.agreed(state), getattr(state, "stage", None)
    yield (f"agreed on {agreed}" if agreed else ending) + (f" (stage {stage})" if stage else "")
    yield from protocol.summary(state)
    for agent, held in protocol.commitments(state).items():
        if role := protocol.role(state, agent):
            yield f"{agent} ({role}) is committed to {listed(held, most=50) or 'nothing'}"
        else:
            yield f"{agent} has left"
