"""The jobs that need a scenario or the solver. They run in the referee's workers."""

from __future__ import annotations

from functools import cached_property

from pdgp.critique.critics import proposals
from pdgp.dialogue.terms import Term
from pdgp.evaluation.debate import Debate, critique_scenario
from pdgp.evaluation.verdicts import evaluate_debate
from pdgp.protocols.pdgp.content.proposals import content_of
from pdgp.protocols.pdgp.hearing.public_verdicts import public_verdicts
from pdgp.protocols.pdgp.syntax import parse_statement
from pdgp.render.report import reasons, verdicts
from pdgp.render.verdicts import evaluation_json, opinion_json, plans_json
from pdgp.scenario.model import Scenario
from pdgp.server.messages import Document
from pdgp.server.store import Archive


class Jobs:
    """The jobs that a worker process can do. Each public method is one."""

    def __init__(self, archive: Archive, scenario: Scenario | None) -> None:
        self._archive = archive
        self._scenario = scenario

    @cached_property
    def _debate(self) -> Debate:
        """The scenario's debate, which is kept because it is the same for every audience."""
        assert self._scenario
        return critique_scenario(self._scenario, suggestions=False)

    def evaluation(self, order: str) -> Document:
        return evaluation_json(evaluate_debate(self._debate, filter(None, [order])))

    def view(self, order: str) -> Document:
        evaluation = evaluate_debate(self._debate, filter(None, [order]))
        own = evaluation.audiences[order or next(iter(evaluation.audiences))]
        yours = order if order not in evaluation.debate.scenario.agents else ""
        return {"table": verdicts(evaluation, yours), "reasons": "".join(reasons(evaluation, own))}

    def own_plans(self, agent: str) -> dict[str, tuple[Term, ...]]:
        """An agent's own plans by name, each with the content of the move that would propose it."""
        assert self._scenario
        own = proposals(self._scenario.known_to(agent))
        return {name: content_of(proposal) for name, proposal in own.items()}

    def opinion(self, dialogue: str, count: int, agent: str | None, order: str) -> Document:
        """As `pdgp evaluate --json`, for one audience. Only with `agent` is the scenario used."""
        known = self._scenario.known_to(agent) if self._scenario and agent else None
        records = list(self._archive.moves(dialogue, most=count))
        moves = ((each.number, parse_statement(each.text)[0]) for each in records)
        evaluation, unjudged = public_verdicts(moves, known, [order])
        return {
            "audiences": {order: opinion_json(evaluation.audiences[order])},
            "plans": plans_json(evaluation),
            "unjudged": unjudged,
        }
