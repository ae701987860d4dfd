"""Comparing strategies over generated scenarios."""

from __future__ import annotations

import json
from collections.abc import Sequence
from hashlib import sha256
from itertools import product
from math import sqrt
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

from pdgp.agents.pdgp.simulation import Simulation, simulate
from pdgp.agents.pdgp.strategies import strategy_named
from pdgp.experiments.folders import JOURNAL
from pdgp.experiments.runner import Progress, Result, run_jobs
from pdgp.experiments.scenarios import Recipe
from pdgp.experiments.stamps import own_stamp
from pdgp.plugins import registrations
from pdgp.support.files import Location, make_folder

FLOOR = "floor"


class SweepRun(NamedTuple):
    """One generated scenario, played once with each strategy."""

    recipe: Recipe
    questions: dict[str, int]
    """How many each strategy asked, and the `floor` that an all-knowing questioner would reach."""
    agreed: str | None
    same_outcomes: bool


class Estimate(NamedTuple):
    mean: float
    margin: float
    """Half the width of its 95% confidence interval, by the normal approximation."""

    @classmethod
    def of(cls, sample: Sequence[float]) -> Estimate:
        margin = 1.96 * stdev(sample) / sqrt(len(sample)) if len(sample) > 1 else 0
        return cls(fmean(sample), margin)


def sweep(
    *,
    agents: Sequence[int] = (2, 3, 4),
    conflict: Sequence[float] = (0.05, 0.15, 0.3),
    evidence: Sequence[float] = (0.3, 0.6, 0.9),
    plans: int = 12,
    steps: tuple[int, int] = (10, 30),
    runs: int = 10,
    seed: int = 0,
    strategies: Sequence[str] = ("informed", "s1", "s2"),
    policy: str = "fair",
    output: Location | None = None,
    workers: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> list[SweepRun]:
    """`runs` scenarios for each combination. With an `output` folder, a second call resumes."""
    # Refuse an unknown name before any work starts.
    for name in strategies:
        strategy_named(name)
    grid = product(agents, conflict, evidence, range(seed * runs, (seed + 1) * runs))
    jobs = [
        (Recipe(a, plans, steps, conflict=c, evidence=e, seed=s), tuple(strategies), policy)
        for a, c, e, s in grid
    ]
    code = f"{own_stamp()} {sha256(registrations()).hexdigest()[:16]}" if output else None
    keyed = {json.dumps([code, job]): job for job in jobs}
    journal = Path(make_folder(output), JOURNAL) if output else None
    results = run_jobs(
        _trial, keyed, journal=journal, workers=workers, scheduler=scheduler, progress=progress
    )
    return [SweepRun(keyed[key][0], **result) for key, result in results.items()]


def _trial(job: tuple[Recipe, Sequence[str], str]) -> Result:
    recipe, strategies, policy = job
    scenario = Recipe(*recipe).scenario()
    played = {
        name: simulate(scenario, strategy=name, policy=policy, seed=recipe[-1])
        for name in strategies
    }
    first, *rest = played.values()
    questions = {name: each.questions for name, each in played.items()} | {FLOOR: floor(first)}
    same = all((each.proposals, each.agreed) == (first.proposals, first.agreed) for each in rest)
    return {"questions": questions, "agreed": first.agreed, "same_outcomes": same}


def floor(simulation: Simulation) -> int:
    """The number of attacks that an all-knowing questioner would need.

    That is one for each rejected plan and, for each accepted plan, one for each value on which its
    proposal has to be corrected.
    """
    total = 0
    for _, plan, outcome in simulation.proposals:
        proposal = simulation.record.proposals[plan]
        claimed = dict.fromkeys(proposal.promotes, 1) | dict.fromkeys(proposal.demotes, -1)
        if outcome == "accepted":
            signs = simulation.record.case(plan).signs
            total += sum(claimed.get(value) != signs.get(value) for value in {*claimed, *signs})
        else:
            total += 1
    return total
