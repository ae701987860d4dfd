"""The thesis's Journey experiment (Chapters 6 and 7), run afresh.

The thesis says which plans and beliefs are flawed in each case, and of what kind, but not which
elements. Those are chosen here.

One input comes from the published results: the order that breaks ties between plans is read off
Table 7.7. With it, 37 of the 40 runs match the thesis. With the plans in their own order, 30 do.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from msgspec import structs

from pdgp.abstract import Audience
from pdgp.agents.pdgp.simulation import simulate
from pdgp.agents.scenario_dialogues import ProposalResult
from pdgp.critique.critics import proposals
from pdgp.experiments.runner import Progress, Result, run_jobs
from pdgp.planning.pddl.actions import Action, Effect
from pdgp.planning.pddl.formulas import Literal
from pdgp.planning.pddl.plans import Plan
from pdgp.planning.pddl.problems import FragmentReader, with_facts
from pdgp.planning.pddl.tasks import Task
from pdgp.scenario.model import Scenario
from pdgp.scenario.reader import read_scenario
from pdgp.support.files import read_source, shipped

STRATEGIES = ("s1", "s2", "random", "none", "informed")
PREFERENCES = {
    # John's order, and Paul's (Table 6.8)
    1: ("money comfort friendship duration", "friendship comfort money duration"),
    2: ("friendship duration money comfort", "friendship comfort money duration"),
    3: ("duration money friendship comfort", "duration comfort money friendship"),
    4: ("friendship money comfort duration", "money duration comfort friendship"),
    5: ("money comfort friendship duration", "duration comfort friendship money"),
}
_LISTED = ("PL3", "PL6", "PL2", "PL1", "PL4", "PL5")
"""The thesis breaks ties arbitrarily. This is the order in which its Table 7.7 broke them."""
_FLAWED_PLANS = {
    "A": {},
    "B": {"PL1": "action", "PL2": "action", "PL3": "precondition"},
    "C": {"PL2": "precondition", "PL3": "action", "PL4": "effect"},
    "D": {"PL2": "precondition"},
}
_DOUBTED = {
    # What the other agent does not believe, of what one agent's plans rely on
    "B": ("John", ["trainRuns Manchester Paris", "trainRuns Inverness London"]),
    "D": (
        "Paul",
        [
            "coachRuns Manchester London",
            "trainRuns Inverness Manchester",
            "flightRuns Inverness Paris",
            "trainRuns Manchester London",
        ],
    ),
}


class JourneyRun(NamedTuple):
    """One dialogue of the Journey experiment."""

    case: str
    preference: int
    starter: str
    policy: str
    strategy: str
    proposals: list[ProposalResult]
    agreed: str | None
    questions: int


def journey_scenario(case: str, preference: int) -> Scenario:
    """`example:journey` with one case's flaws, and its plans' values declared."""
    base = read_scenario("example:journey")
    claims = proposals(base)
    beliefs = {name: agent.beliefs for name, agent in base.agents.items() if agent.beliefs}
    plans = {
        n: replace(base.plans[n], promotes=claims[n].promotes, demotes=claims[n].demotes)
        for n in _LISTED
    }
    for name, flaw in _FLAWED_PLANS[case].items():
        candidate = plans[name]
        assert candidate.plan
        *others, last = candidate.plan.steps
        # The plan's last leg becomes an action of its own, which the other agent sees differently.
        own = structs.replace(
            beliefs[candidate.by].domain.actions[last.call[0]],
            name=f"{last.call[0]}-{name.lower()}",
        )
        beliefs = {
            who: _knowing(task, own if who == candidate.by else _flawed(own, flaw))
            for who, task in beliefs.items()
        }
        plans[name] = replace(
            candidate, plan=Plan((*others, structs.replace(last, call=(own.name, *last.call[1:]))))
        )
    if case in _DOUBTED:
        doubter, facts = _DOUBTED[case]
        words = FragmentReader([beliefs[doubter]])
        beliefs[doubter] = with_facts(
            beliefs[doubter], [words.fact(f"(not ({fact}))") for fact in facts]
        )
    agents = {
        name: replace(agent, prefers=Audience.ranking(order.split()), beliefs=beliefs[name])
        for (name, agent), order in zip(base.agents.items(), PREFERENCES[preference], strict=True)
    }
    return Scenario(
        dict.fromkeys(base.values, ()), agents, plans, title=f"Journey {case}{preference}"
    )


def _flawed(action: Action, flaw: str) -> Action | None:
    if flaw == "precondition":
        needs = (*action.conditions[0], Literal(("in", "?to")))
        return structs.replace(action, conditions=(needs, *action.conditions[1:]))
    if flaw == "effect":
        return structs.replace(
            action, effects=(*action.effects[:2], (Effect(Literal(("in", "?from"))),))
        )
    return None


def _knowing(task: Task, action: Action | None) -> Task:
    actions = {**task.domain.actions, **({action.name: action} if action else {})}
    return replace(task, domain=replace(task.domain, actions=actions))


def journey_experiment(
    *, workers: int = 1, scheduler: str | None = None, progress: Progress | None = None
) -> list[JourneyRun]:
    """Every case, preference, starter, policy and strategy."""
    jobs = {
        f"{case}{preference}": (case, preference)
        for case, preference in product(_FLAWED_PLANS, PREFERENCES)
    }
    results = run_jobs(_runs, jobs, workers=workers, scheduler=scheduler, progress=progress)
    runs = [JourneyRun(*row) for result in results.values() for row in result["runs"]]
    return [
        run._replace(proposals=[ProposalResult(*offer) for offer in run.proposals]) for run in runs
    ]


def _runs(job: tuple[str, int]) -> Result:
    scenario, rows = journey_scenario(*job), []
    for starter, policy, strategy in product(scenario.agents, ("thesis", "fair"), STRATEGIES):
        played = simulate(scenario, starter=starter, policy=policy, strategy=strategy)
        rows.append(
            [*job, starter, policy, strategy, played.proposals, played.agreed, played.questions]
        )
    return {"runs": rows}


def own_order_runs() -> list[JourneyRun]:
    """The thesis's 40 runs with ties broken from PL1 to PL6, which owes nothing to its results.

    One strategy is enough, as a strategy changes only the number of questions.
    """
    runs, strategy = [], STRATEGIES[0]
    for job in product(_FLAWED_PLANS, PREFERENCES):
        fitted = journey_scenario(*job)
        scenario = replace(fitted, plans=dict(sorted(fitted.plans.items())))
        for starter in scenario.agents:
            played = simulate(scenario, starter=starter, policy="thesis", strategy=strategy)
            case, order = job
            result = (list(played.proposals), played.agreed, played.questions)
            runs.append(JourneyRun(case, order, starter, "thesis", strategy, *result))
    return runs


def count_matching(runs: Iterable[JourneyRun]) -> int:
    """How many of the thesis's 40 runs these repeat, in both proposals and outcome."""
    ours, theirs = (
        {(*run[:4], *run.proposals, run.agreed) for run in table}
        for table in (runs, published_runs())
    )
    return len(ours & theirs)


def published_runs() -> list[JourneyRun]:
    """What the thesis reports, for comparison."""
    runs = []
    for line in read_source(shipped("frameworks") / "journey" / "published.txt").text.splitlines():
        if not line.startswith("#"):
            (case, starter, agreed, *counts), offers = (part.split() for part in line.split("|"))
            made = [
                ProposalResult(
                    "Paul" if o[1:] in ("PL4", "PL5") else "John",
                    o[1:],
                    "accepted" if o[0] == "+" else "rejected",
                )
                for o in offers
            ]
            for strategy, count in zip(STRATEGIES, counts, strict=False):
                runs.append(
                    JourneyRun(
                        case[0],
                        int(case[1]),
                        starter,
                        "thesis",
                        strategy,
                        made,
                        None if agreed == "-" else agreed,
                        int(count),
                    )
                )
    return runs
