"""Verdicts over HTTP: on the scenario given to `serve`, and on what a dialogue has said."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from starlette.concurrency import run_in_threadpool

from pdgp.abstract import Audience
from pdgp.critique.critics import critique_scenario, proposals
from pdgp.critique.debate import Debate
from pdgp.critique.scenario import GOAL, Scenario
from pdgp.critique.verdicts import Evaluation, evaluate_debate
from pdgp.dialogue.hearings import hearing_of
from pdgp.dialogue.moves import Term
from pdgp.dialogue.publishing import content_of
from pdgp.dialogue.transcripts import Transcript
from pdgp.render.report import reasons, verdicts
from pdgp.render.verdicts import evaluation_json, opinion_json, plans_json
from pdgp.server.access import HttpError
from pdgp.server.messages import Document, Problem, Whose
from pdgp.server.operations import Call, Operations

OPERATIONS = Operations()


class Exhibit:
    """A scenario on show. The critical questions are asked once, whatever the audience."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario

    @cached_property
    def debate(self) -> Debate:
        return critique_scenario(self.scenario, suggestions=False)

    @cached_property
    def _contents(self) -> dict[str, tuple[Term, ...]]:
        return {name: content_of(each) for name, each in proposals(self.scenario).items()}

    def published(self, agent: str) -> dict[str, tuple[Term, ...]]:
        return {
            n: self._contents[n]
            for n, plan in self.scenario.plans.items()
            if plan.by in (agent, "")
        }

    def known_to(self, agent: str, company: Iterable[str]) -> Scenario | None:
        """Without the others' orders of values. None if the dialogue's agents are not its own."""
        agents = self.scenario.agents
        if not agents.keys() >= set(company):
            return None
        others = {n: replace(a, prefers=Audience()) for n, a in agents.items() if n != agent}
        return replace(self.scenario, agents={**agents, **others})


def opinion_on(transcript: Transcript, scenario: Scenario | None, order: str) -> Document:
    """As `pdgp evaluate --json`, for one audience. Its values need not have come up yet."""
    if not transcript.entries:
        return {"audiences": {order: {"order": order, "plans": {}, "chosen": []}}, "plans": {}}
    # Amounts are measured in beliefs that the evidence of others has settled, which is private.
    debate = replace(hearing_of(transcript, scenario).debate, group=None)
    if scenario is None and order not in debate.scenario.agents:
        values = {v: () for v in Audience.parse(order).values if v != GOAL} | {
            **debate.scenario.values
        }
        debate = replace(debate, scenario=replace(debate.scenario, values=values))
    elif scenario and order in scenario.agents:  # It may not have entered yet.
        agents = {**debate.scenario.agents, order: scenario.agents[order]}
        debate = replace(debate, scenario=replace(debate.scenario, agents=agents))
    evaluation = evaluate_debate(debate, [order])
    return {
        "audiences": {order: opinion_json(evaluation.audiences[order])},
        "plans": plans_json(evaluation),
    }


def _exhibit(call: Call) -> Exhibit:
    if call.service.exhibit is None:
        raise HttpError(404, "the referee has no scenario", hint="start it with --scenario FILE")
    return call.service.exhibit


def _evaluation(call: Call) -> Evaluation:
    return evaluate_debate(_exhibit(call).debate, filter(None, [call.given.audience]))


@OPERATIONS.add("GET", "/scenario", guard="admin", errors={404: Problem})
async def get_scenario(call: Call) -> Document:
    """The scenario's title and values, and each agent's values, best first."""
    scenario = _exhibit(call).scenario
    agents = {name: scenario.audience(name).values for name in scenario.agents}
    return {"title": scenario.title, "values": [*scenario.values, GOAL], "agents": agents}


@OPERATIONS.add("GET", "/scenario/verdicts", guard="admin", takes=Whose, errors={404: Problem})
async def get_scenario_verdicts(call: Call) -> Document:
    """As `pdgp evaluate --json`."""
    return await run_in_threadpool(lambda: evaluation_json(_evaluation(call)))


@OPERATIONS.add("GET", "/scenario/view", guard="admin", takes=Whose, errors={404: Problem})
async def get_scenario_view(call: Call) -> Document:
    """For the page: every agent's verdicts beside this audience's, with its reasons, as HTML."""

    def view() -> Document:
        evaluation, order = _evaluation(call), call.given.audience
        own = evaluation.audiences[order or next(iter(evaluation.audiences))]
        yours = order if order not in evaluation.debate.scenario.agents else ""
        return {"table": verdicts(evaluation, yours), "reasons": "".join(reasons(evaluation, own))}

    return await run_in_threadpool(view)
