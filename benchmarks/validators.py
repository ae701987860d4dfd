"""Compares pdgp's plan checker with VAL, on validity and on the metric.

Where they differ, Kairos's validator gives a third opinion.

python benchmarks/validators.py VALIDATE [--seed N] [--cases N] [--problems FOLDER]

VALIDATE is VAL's program. Without --problems, domains are generated. With it, each subfolder has a
domain.pddl and problems, laid out as the planning competitions' are, and Kairos finds their plans.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from math import isclose
from pathlib import Path

import kairos

import pdgp

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from random_pddl import Case


def by_val(program, domain, problem, plan):
    """Validity and the metric. None if VAL cannot read the task, or crashes."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("domain", "problem", "plan")]
        for file, text in zip(files, (domain, problem, str(plan)), strict=True):
            file.write_text(text)
        try:
            run = subprocess.run([program, "-t", "0.0005", *files], capture_output=True, timeout=60)
        except subprocess.TimeoutExpired:
            return None
    said = (run.stdout + run.stderr).decode(errors="replace")
    if "Plan valid" in said:
        return True, float(re.search(r"Final value: *(\S+)", said)[1])
    failed = re.search("Plan failed|Plan invalid|Failed plans|undefined expression", said)
    return (False, None) if failed else None


def by_kairos(domain, problem, plan):
    task = kairos.parse_problem(problem, kairos.parse_domain(domain))
    report = kairos.validate(task, kairos.parse_plan(str(plan)))
    return report.valid, report.metric


def same(answer, run):
    if answer[0] != run.valid or not (run.valid and run.task.metric):
        return answer[0] == run.valid
    return isclose(answer[1], run.metric, rel_tol=1e-5, abs_tol=1e-3)


def generated(seed, count):
    for number in range(seed, seed + count):
        case = Case(number)
        yield from (
            (f"seed {number}", case.domain, case.problem, case.task(), p) for p in case.plans()
        )


def damaged(plan, pick):
    """A plan, then with a step dropped, two exchanged, and the last dropped."""
    steps, n = list(plan.steps), pick.randrange(max(1, len(plan.steps) - 1))
    yield plan
    if len(steps) > 1:
        one, other = steps[n : n + 2]
        swapped = [pdgp.Step(a.call, b.start, a.duration) for a, b in ((other, one), (one, other))]
        for each in (
            [*steps[:n], *steps[n + 1 :]],
            [*steps[:n], *swapped, *steps[n + 2 :]],
            steps[:-1],
        ):
            yield pdgp.Plan(tuple(each), plan.timed)


def competition(folder, seed, count):
    pick = random.Random(seed)
    for place in sorted(path.parent for path in Path(folder).glob("*/instances")):
        for number in range(1, count + 1):
            domain = next(
                filter(
                    Path.exists, [place / "domain.pddl", place / f"domains/domain-{number}.pddl"]
                )
            )
            texts = domain.read_text(), (place / f"instances/instance-{number}.pddl").read_text()
            problem = kairos.parse_problem(texts[1], kairos.parse_domain(texts[0]))
            found = (
                kairos.Planner()
                .start(problem, timeout=2, threads=1, stop_after_no_improvement=0.1)
                .wait()
            )
            if found.status.name != "SOLVED":
                print(f"{place.name} {number}: no plan was found")
                continue
            task = pdgp.parse_problem(texts[1], pdgp.parse_domain(texts[0]))
            for plan in damaged(pdgp.parse_plan(str(found.plan)), pick):
                yield f"{place.name} {number}", *texts, task, plan


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("validate")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--cases", type=int, help="domains to generate, or problems of each folder")
    parser.add_argument("--problems")
    given, tally = parser.parse_args(), Counter()
    cases = generated(given.seed, given.cases or 500)
    if given.problems:
        cases = competition(given.problems, given.seed, given.cases or 1)
    for name, domain, problem, task, plan in cases:
        run = pdgp.validate_plan(task, plan, epsilon=0.0005)
        if (theirs := by_val(given.validate, domain, problem, plan)) and same(theirs, run):
            outcome = "agree: valid" if run.valid else "agree: invalid"
        else:
            side = "agrees" if same(by_kairos(domain, problem, plan), run) else "differs"
            outcome = f"VAL {'differs' if theirs else 'gives no answer'}, and Kairos {side}"
        tally[outcome] += 1
        if not outcome.startswith("agree"):
            ours = run.faults[0].message[:200] if run.faults else run.metric
            print(f"{name}: {outcome}: {theirs}; pdgp: {ours}", flush=True)
    print(f"seed {given.seed}:", dict(tally))


if __name__ == "__main__":
    main()
