"""A checked transcript, and the protocol itself, as text and JSON."""

from __future__ import annotations

from collections.abc import Iterator

from pdgp.dialogue.arguments import Hearing
from pdgp.dialogue.checking import Check, Violation
from pdgp.dialogue.moves import Locution, Stage, usage
from pdgp.dialogue.rules import PDGP, Menu
from pdgp.dialogue.state import Dialogue
from pdgp.errors import Place
from pdgp.wording import counted, listed


def _open_questions(state: Dialogue) -> list[str]:
    return [str(state.proposal.attack.move)] if state.proposal and state.proposal.attack else []


def _proposals(state: Dialogue) -> dict[str, str]:
    closed = {plan: str(state.closed[plan].outcome) for plan in sorted(state.closed)}
    return closed | ({state.proposal.plan: "open"} if state.proposal else {})


def dialogue_json(state: Dialogue) -> dict[str, object]:
    finished = state.stage is Stage.CLOSING
    return {
        "stage": state.stage,
        "finished": finished,
        "outcome": "agreed" if state.agreed else "no agreement" if finished else "unfinished",
        "agreed": state.agreed,
        "roles": {agent: state.role(agent) for agent in sorted(state.present)},
        "proposals": _proposals(state),
        "open_questions": _open_questions(state),
        "commitments": state.commitments(),
    }


def _violation_json(violation: Violation) -> dict[str, object]:
    return {
        "line": violation.line,
        "rule": violation.rule,
        "message": violation.message,
        "hint": violation.hint,
    }


def check_json(check: Check, dialogue: str | None = None) -> dict[str, object]:
    """The keys of the first dialogue, or the one named, also stand at the top."""
    dialogues = {name: dialogue_json(state) for name, state in check.dialogues.items()}
    chosen = check.dialogue(dialogue)
    return {
        "legal": check.legal,
        "violations": [_violation_json(each) for each in check.violations],
        "contradictions": [_violation_json(each) for each in check.contradictions],
        **(dialogues.get(chosen.name) or dialogue_json(chosen)),
        "dialogues": dialogues,
    }


def check_text(check: Check, dialogue: str | None = None) -> str:
    lines = [line for each in check.violations for line in _violation(check.name, each)]
    lines += [
        f"{check.name}:{each.line}: note: {each.message}"
        for each in check.contradictions
        if check.legal
    ]
    lines.append(
        "legal" if check.legal else f"not legal: {counted(len(check.violations), 'violation')}"
    )
    for state in [check.dialogue(dialogue)] if dialogue else check.dialogues.values():
        lines += _dialogue(state)
    return "\n".join(lines)


def _violation(name: str, violation: Violation) -> Iterator[str]:
    place = violation.place or Place(name, violation.line)
    yield f"{place}: {violation.rule}: {violation.message}"
    yield from (f"  {line}" for line in (*place.excerpt(), violation.hint) if line)


def _dialogue(state: Dialogue) -> Iterator[str]:
    ending = "ended without agreement" if state.stage is Stage.CLOSING else "unfinished"
    yield (
        f"{state.name}: {f'agreed on {state.agreed}' if state.agreed else ending} "
        f"(stage {state.stage})"
    )
    if proposals := _proposals(state):
        yield (
            "  proposals: "
            f"{listed((f'{plan} {fate}' for plan, fate in proposals.items()), most=20)}"
        )
    yield from (f"  open question: {move}" for move in _open_questions(state))
    for agent, held in state.commitments().items():
        standing = (
            f"({role}) is committed to {listed(held, most=50) or 'nothing'}"
            if (role := state.role(agent))
            else "has left"
        )
        yield f"  {agent} {standing}"


def hearing_json(hearing: Hearing) -> dict[str, object]:
    return {
        "agreed": hearing.state.agreed,
        "withdrawn": hearing.withdrawn,
        "unsupported": hearing.unsupported(),
    }


def hearing_text(hearing: Hearing) -> str:
    lines = [
        f"{plan} was {outcome}, so its arguments are withdrawn."
        for plan, outcome in hearing.withdrawn.items()
    ]
    lines += [
        f"{hearing.state.agreed} was agreed, but the arguments made do "
        f"not support it for {agent}; before concessions it is {why}."
        for agent, why in hearing.unsupported().items()
    ]
    return "".join(f"\n{line}" for line in lines)


def rule_rows() -> list[tuple[str, ...]]:
    """The rule table, with the two conditions that nearly every rule has left out."""
    common = PDGP.rules[Locution.LEAVE].requires
    rows = [("Rule", "Move", "Requires", "Result")]
    for rule in PDGP.rules.values():
        own = [each for each in rule.requires if each not in common or rule.requires[:2] != common]
        needs = "; ".join(each.wording + (f" (`{each.rule}`)" if each.rule else "") for each in own)
        rows.append(
            (rule.id, f"`{usage(Locution(rule.locution))}`", needs or "nothing more", rule.result)
        )
    return list(rows)


def stage_diagram() -> str:
    """A Mermaid diagram of the changes of stage, found by playing every game of two agents."""
    edges: dict[tuple[str, str], dict[str, None]] = {}
    for before, move, after in PDGP.explore(Dialogue("D"), "AB", Menu(plans=["P"], actions=[])):
        if before.stage != after.stage:
            edges.setdefault((before.stage or "[*]", str(after.stage)), {})[move.locution.word] = (
                None
            )
    order = ["[*]", *Stage]
    arrows = sorted(edges, key=lambda edge: (order.index(edge[0]), order.index(edge[1])))
    return "\n".join(
        [
            "stateDiagram-v2",
            *(f"    {a} --> {b}: {', '.join(sorted(edges[a, b]))}" for a, b in arrows),
        ]
    )
