"""Verdicts on what was said: what a hearing adds to an evaluation."""

from __future__ import annotations

from pdgp.critique.proposals import dropped_benefits
from pdgp.evaluation.verdicts import Evaluation
from pdgp.protocols.pdgp.hearing.verdicts import Hearing
from pdgp.render.verdicts import dropped_text, evaluation_text
from pdgp.support.wording import Lines


def hearing_json(hearing: Hearing) -> dict[str, object]:
    return {
        "agreed": hearing.state.agreed,
        "withdrawn": hearing.withdrawn,
        "unsupported": hearing.unsupported(),
        "fails": hearing.fails,
    }


def hearing_text(hearing: Hearing, evaluation: Evaluation) -> str:
    lines = [
        f"{plan} was {outcome}, so its arguments are withdrawn."
        for plan, outcome in hearing.withdrawn.items()
    ]
    lines += [
        f"{hearing.state.agreed} was agreed, but the arguments made do "
        f"not support it for {agent}; before concessions it is {why}."
        for agent, why in hearing.unsupported().items()
    ]
    if failure := hearing.fails.get(agreed := hearing.state.agreed or ""):
        fault = failure.partition(":")[0]
        lines.append(f"{agreed} was agreed, but though nobody said so, it {fault}.")
    dropped = dropped_benefits(hearing.debate.scenario, hearing.debate.proposals.values())
    lines += [dropped_text(plan, values) for plan, values in dropped.items()]
    return Lines.of([evaluation_text(evaluation), *lines])
