"""Compares repair with replanning, by the same planner, and times judging an observation.

    python benchmarks/repairs.py FOLDER [--seed N]

Each subfolder has domain.pddl, problem.pddl and a valid p0.plan. In each, the seed picks up to
`--facts` initial facts that the plan relies on, and each in turn is made false.
"""

import argparse
import random
import time
from pathlib import Path

import pdgp
from pdgp.planning.planners.kairos import kairos_planner
from pdgp.planning.repair.repairs import changes

SCENARIO = (
    'domain="domain.pddl"\nproblem="problem.pddl"\n[agents.A]\n[plans.P]\nby="A"\nfile="p0.plan"'
)


def replan(task, seconds):
    try:
        plan = kairos_planner(task, seconds)
    except pdgp.PdgpError:
        return None
    return plan if plan and pdgp.validate_plan(task, plan).valid else None


def trial(managed, fact, seconds):
    """For repair and for replanning: changes, length and seconds; or None if it failed."""
    task, began = managed.informed(pdgp.Observation((fact,))).grounds.run.task, time.perf_counter()
    fresh = replan(task, seconds)
    middle = time.perf_counter()
    result = pdgp.update(managed, fact, timeout=2 * seconds) if fresh else None
    repaired = result and (result.holds or result.repair) and result.after.plan
    assert not repaired or pdgp.validate_plan(task, repaired).valid
    plans = (repaired, time.perf_counter() - middle), (fresh, middle - began)
    return [plan and (changes(managed.plan, plan), len(plan.steps), took) for plan, took in plans]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--facts", type=int, default=4)
    parser.add_argument("--seconds", type=float, default=5)
    given, rows, solved = parser.parse_args(), [], set()
    print(f"seed {given.seed}; for repair, then replanning: changes, length, seconds")
    for folder in sorted(path.parent for path in given.folder.glob("*/p0.plan")):
        managed = pdgp.manage(pdgp.parse_scenario(SCENARIO, folder), "P")
        run = managed.grounds.run
        relied_on = {
            s.atom for s in run.supports() if not s.source and run.task.initial.get(s.atom) is True
        }
        rng = random.Random(f"{given.seed} {folder.name}")
        for atom in rng.sample(sorted(relied_on), min(given.facts, len(relied_on)) * run.valid):
            ours, theirs = trial(managed, f"(not ({' '.join(atom)}))", given.seconds)
            if theirs:
                shown = [
                    f"{x[0]:4} {x[1]:4} {x[2]:6.2f}" if x else "failed" for x in (ours, theirs)
                ]
                print(f"{folder.name[4:50]:46} {' '.join(atom)[:34]:34}", *shown, flush=True)
                rows.append((ours, theirs))
                solved.add(folder.name)
    both = [row for row in rows if row[0]]
    print(
        f"replanning succeeds in {len(rows)} cases of {len(solved)} problems; repair in {len(both)}"
    )
    for side, name in enumerate(("repair", "replanning")):
        changed, length, seconds = map(sum, zip(*(row[side] for row in both), strict=True))
        print(f"{name}: {changed} steps changed, {length} steps long, {seconds:.1f} s")


if __name__ == "__main__":
    main()
