"""An agent's own new plan, for a dialogue in which every plan heard has fallen."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from pdgp.agents.pdgp.public_record import PdgpRecord
from pdgp.critique.group import Group
from pdgp.planning.pddl.plans import Plan
from pdgp.proposing.demands import (
    AvoidHarm,
    Demand,
    ExaminedPlan,
    ObeyRule,
    rule_demands,
    value_demands,
)
from pdgp.proposing.search import PlanSearch
from pdgp.scenario.model import Agent, Candidate, Scenario
from pdgp.support.errors import InputError

_SECONDS = 3.0


def invented(view: Scenario, me: Agent, record: PdgpRecord) -> Plan | None:
    """A plan that has not been heard, that this agent accepts, and that others well might.

    It cannot know the others' orders. So it keeps every norm, and avoids each harm of a plan that
    has fallen. If that leaves no plan, it asks only for what it needs itself.
    """
    if not me.beliefs:
        return None
    group = Group(replace(view, agents={me.name: me}))
    search = PlanSearch(group, None, 2 * _SECONDS, like=Candidate("new", me.name))
    own: list[Demand] = [*rule_demands(group, search.numbers)]
    own += value_demands(group.scenario, [me.name])
    harms = {
        v for plan in record.proposals for v, sign in record.case(plan).signs.items() if sign < 0
    }
    others: list[Demand] = [AvoidHarm(value) for value in sorted(harms)]
    others += (ObeyRule(norm, frozenset([0])) for norm in view.norms.values())
    heard = [each.written for each in record.proposals.values() if each.written is not None]
    for demands in ([*own, *others], own) if others else (own,):
        # A task that the planner cannot read only leaves the agent with nothing to offer.
        with suppress(InputError):
            found = search.find(demands, _SECONDS, accepted=True, besides=heard)
            if isinstance(found, ExaminedPlan):
                return found.candidate.plan
    return None
