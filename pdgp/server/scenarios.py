"""The operations that show the whole scenario, which is the host's alone."""

from __future__ import annotations

from pdgp.critique.scenario import GOAL, Scenario
from pdgp.server.access import HttpError
from pdgp.server.exhibit import Exhibit
from pdgp.server.messages import Document, Problem, Whose
from pdgp.server.operations import Call, Operations

OPERATIONS = Operations()


def _scenario(call: Call) -> Scenario:
    if call.service.scenario is None:
        raise HttpError(404, "the referee has no scenario", hint="start it with --scenario FILE")
    return call.service.scenario


@OPERATIONS.add("GET", "/scenario", guard="admin", errors={404: Problem})
async def get_scenario(call: Call) -> Document:
    """The scenario's title and values, and each agent's values, best first."""
    scenario = _scenario(call)
    agents = {name: scenario.audience(name).values for name in scenario.agents}
    return {"title": scenario.title, "values": [*scenario.values, GOAL], "agents": agents}


@OPERATIONS.add("GET", "/scenario/verdicts", guard="admin", takes=Whose, errors={404: Problem})
async def get_scenario_verdicts(call: Call) -> Document:
    """As `pdgp evaluate --json`."""
    _scenario(call)
    return await call.solve(Exhibit.evaluation, call.given.audience)


@OPERATIONS.add("GET", "/scenario/view", guard="admin", takes=Whose, errors={404: Problem})
async def get_scenario_view(call: Call) -> Document:
    """For the page: every agent's verdicts beside this audience's, with its reasons, as HTML."""
    _scenario(call)
    return await call.solve(Exhibit.view, call.given.audience)
