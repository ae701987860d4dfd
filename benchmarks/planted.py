"""Plants a plan that all accept in competition problems, and times `propose` at finding one.

    python benchmarks/planted.py FOLDER [--seed N]

Each subfolder has domain.pddl and problem.pddl. The planted plan is what a planner finds once some
steps of its first plan are barred. Three agents then get values, a norm and a deadline that this
plan meets, and that count against the steps of the planner's ten value-blind plans.
"""

import argparse
import random
import statistics
import time
from collections import Counter
from pathlib import Path

import tomli_w

import pdgp
from pdgp.planning.planners.steering import barring
from pdgp.support.atoms import show_atom

HARMS = ["noise", "wear", "risk"]
SLACK = 1.2


def calls(run):
    return {step.call for step in run.plan.steps}


def planted_run(task, first, rng):
    for size in (3, 3, 2, 2, 2, 1, 1, 1, 1, 1):
        barred = rng.sample(sorted(calls(first)), min(size, len(calls(first))))
        try:
            plans = pdgp.find_plans(barring(task, barred), 1, timeout=3).plans
        except pdgp.TimeLimitError:
            continue
        if plans and calls(plans[0]) - calls(first):
            return pdgp.validate_plan(task, plans[0].plan)
    return None


def facts_ever(run):
    made = (atom for atom, its in run.history.writes.items() if any(w.value is True for w in its))
    return {*made, *run.task.initial}


def scenario(planted, blind, rng):
    """Every plan costs effort, and for one agent only the benefit makes up for that."""
    shunned = sorted(set().union(*map(calls, blind)) - calls(planted))
    harmful = rng.sample(shunned, min(len(shunned), 2 * len(HARMS)))
    wanted = rng.choice(sorted(calls(planted) - calls(blind[0])))
    values = {
        "effort": {"demoted": "(> (total-time) 0)"},
        "service": {"promoted": f"(uses {show_atom(wanted)})"},
    }
    for n, harm in enumerate(HARMS):
        tests = " ".join(f"(uses {show_atom(call)})" for call in harmful[n :: len(HARMS)])
        values[harm] = {"demoted": f"(or {tests})"}
    unseen = sorted(set().union(*map(facts_ever, blind)) - facts_ever(planted))
    forbidden = f"(always (not {show_atom(rng.choice(unseen))}))" if unseen else None
    return {
        "domain": "domain.pddl",
        "problem": "problem.pddl",
        "deadline": round(float(planted.makespan) * SLACK, 3),
        "values": values,
        "norms": {"keep-out": forbidden or f"(not (uses {show_atom(shunned[0])}))"},
        "agents": {
            "a": {"prefers": "noise > service > effort > goal > wear > risk"},
            "b": {"prefers": "wear > service > goal > effort > risk > noise"},
            "c": {"prefers": "risk > goal > service > noise > effort > wear"},
        },
    }


def trial(folder, rng):
    """The kind of problem, whether a blind plan is accepted, the outcome and its seconds."""
    task = pdgp.read_task(folder / "domain.pddl", folder / "problem.pddl")
    try:
        blind = pdgp.find_plans(task, 10, timeout=6).plans
    except pdgp.TimeLimitError:
        return None
    if not blind or not (planted := planted_run(task, blind[0], rng)):
        return None
    document = scenario(planted, blind, rng)

    def accepts_one(plans):
        listed = {f"p{n}": {"steps": str(plan)} for n, plan in enumerate(plans)}
        read = pdgp.parse_scenario(tomli_w.dumps(document | {"plans": listed}), folder)
        return bool(pdgp.evaluate(read).recommended)

    if not accepts_one([planted.plan]):  # Some other question, such as an idle step, sinks it.
        return None
    began = time.perf_counter()
    proposed = pdgp.propose(pdgp.parse_scenario(tomli_w.dumps(document), folder), timeout=30)
    seconds = time.perf_counter() - began
    assert proposed.plan is None or accepts_one([proposed.plan])
    changes = any(f != "total-cost" and f in task.domain.changeable for f in task.domain.functions)
    kind = "temporal" if not task.is_classical else "numeric" if changes else "classical"
    return kind, accepts_one(run.plan for run in blind), str(proposed.outcome), seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    given, rows = parser.parse_args(), []
    print(f"seed {given.seed}; kind, a blind plan is accepted, outcome, seconds")
    for folder in sorted(path.parent for path in given.folder.glob("*/problem.pddl")):
        if row := trial(folder, random.Random(f"{given.seed} {folder.name}")):
            print(
                f"{folder.name[:56]:56} {row[0]:9} {row[1]!s:5} {row[2]:10} {row[3]:5.2f}",
                flush=True,
            )
            rows.append(row)
    kinds, blind, outcomes, seconds = zip(*rows, strict=True)
    print(f"{len(rows)} problems: {dict(Counter(kinds))}; ten blind plans hold one in {sum(blind)}")
    median, most = statistics.median(seconds), max(seconds)
    print(f"{dict(Counter(outcomes))}; median {median:.2f} s, longest {most:.2f} s")


if __name__ == "__main__":
    main()
