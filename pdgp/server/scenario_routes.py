"""The endpoints that show the whole scenario, which is the host's alone."""

from __future__ import annotations

from msgspec import Struct

from pdgp.scenario.model import GOAL, Scenario
from pdgp.server.access import HttpError
from pdgp.server.endpoints import Call, Endpoints, Given, Guard
from pdgp.server.jobs import Jobs
from pdgp.server.messages import Document, Problem, Whose

ENDPOINTS = Endpoints()


def _scenario(call: Call[Given]) -> Scenario:
    if call.service.scenario is None:
        raise HttpError(404, "the referee has no scenario", hint="start it with --scenario FILE")
    return call.service.scenario


@ENDPOINTS.add("GET", "/scenario", guard=Guard.HOST, errors={404: Problem})
async def get_scenario(call: Call[Struct]) -> Document:
    """The scenario's title and values, and each agent's values, best first."""
    scenario = _scenario(call)
    agents = {name: scenario.audience(name).values for name in scenario.agents}
    return {"title": scenario.title, "values": [*scenario.values, GOAL], "agents": agents}


@ENDPOINTS.add("GET", "/scenario/verdicts", guard=Guard.HOST, takes=Whose, errors={404: Problem})
async def get_scenario_verdicts(call: Call[Whose]) -> Document:
    """As `pdgp evaluate --json`."""
    _scenario(call)
    return await call.solve(Jobs.evaluation, call.given.audience)


@ENDPOINTS.add("GET", "/scenario/view", guard=Guard.HOST, takes=Whose, errors={404: Problem})
async def get_scenario_view(call: Call[Whose]) -> Document:
    """For the page: every agent's verdicts beside this audience's, with its reasons, as HTML."""
    _scenario(call)
    return await call.solve(Jobs.view, call.given.audience)
