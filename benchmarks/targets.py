"""Times pdgp against the yardsticks that docs/performance.md reports.

    python benchmarks/targets.py [--seed N] [NAME ...]

Every input is generated from the seed. A yardstick whose package is not installed is left out.
"""

import argparse
import gc
import random
import subprocess
import sys
import tempfile
import time
from decimal import Decimal
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from inputs import LASTING, courier_files, deliberation_text, market_text, transcript_text

import pdgp
from pdgp.support.parsing import new_parser

PDGP = [sys.executable, "-m", "pdgp"]

ONE_AUDIENCE = """
valpref(U,W) :- valpref(U,V), valpref(V,W).
defeat(A,B) :- att(A,B), val(A,V), val(B,W), not valpref(W,V).
{ in(A) } :- arg(A).
out(B) :- in(A), defeat(A,B).
:- in(A), out(A).
:- arg(A), not in(A), not out(A).
#show in/1.
"""


def seconds(job, repeats=5):
    """The median time of a function, or of a command line, which must succeed."""
    times = []
    for _ in range(repeats):
        gc.collect()
        began = time.perf_counter()
        job() if callable(job) else subprocess.run(job, capture_output=True, check=True)
        times.append(time.perf_counter() - began)
    return median(times)


def report(what, ours, yardstick=None, theirs=None):
    beside = f"   {yardstick}: {theirs:.3f} s, ratio {ours / theirs:.3g}" if yardstick else ""
    print(f"{what:52} {ours:9.4f} s{beside}", flush=True)


def start_up(folder, seed):
    pdgp.write_framework(
        pdgp.generate("erdos-renyi", 30, mutual=0.3, seed=seed), folder / "tiny.af"
    )
    imports = seconds([sys.executable, "-c", "import clingo, numpy"], 21)
    iccma = [sys.executable, "-m", "pdgp.cli.iccma", "-p", "EE-PR", "-f", folder / "tiny.af"]
    report("pdgp-iccma, 30 arguments", seconds(iccma, 21), "import clingo, numpy", imports)
    report(
        "pdgp solve, 30 arguments",
        seconds([*PDGP, "solve", folder / "tiny.af"], 21),
        "import clingo, numpy",
        imports,
    )
    report("pdgp evaluate example:journey", seconds([*PDGP, "evaluate", "example:journey"]))


def audiences(folder, seed):
    framework = pdgp.generate("erdos-renyi", 10_000, degree=3, mutual=0, values=20, seed=seed)
    pdgp.write_framework(framework, folder / "values.apx")
    (folder / "plain.lp").write_text(
        ONE_AUDIENCE + "".join(f"valpref(v{n},v{n + 1})." for n in range(1, 20))
    )
    plain = seconds([sys.executable, "-m", "clingo", folder / "values.apx", folder / "plain.lp"])
    ours = seconds([*PDGP, "audiences", folder / "values.apx", "--json"])
    report("pdgp audiences, 10,000 arguments, 20 values", ours, "clingo, one audience", plain)


def python_peers(folder, seed):
    if find_spec("py_arg"):
        from py_arg.algorithms.semantics.get_preferred_extensions import get_preferred_extensions

        for size in range(20, 80, 2):
            framework = pdgp.generate("erdos-renyi", size, seed=seed)
            if (
                theirs := seconds(lambda f=framework: get_preferred_extensions(pdgp.to_pyarg(f)), 1)
            ) > 1:
                ours = seconds(lambda f=framework: list(pdgp.extensions(f)))
                report(f"preferred extensions, {size} arguments", ours, "PyArg", theirs)
                break
    if find_spec("pygarg"):
        for family, size, task in (
            ("grid", 2_500, "SE-PR"),
            ("barabasi-albert", 5_000, "SE-ST"),
            ("sembuster", 450, "EE-PR"),
        ):
            pdgp.write_framework(pdgp.generate(family, size, seed=seed), folder / "peer.af")
            query = ["-p", task, "-f", folder / "peer.af"]
            theirs = seconds([sys.executable, "-m", "pygarg", *query, "-fo", "dimacs"], 1)
            report(
                f"{task}, {family}, {size:,} arguments",
                seconds([sys.executable, "-m", "pdgp.cli.iccma", *query]),
                "pygarg",
                theirs,
            )


def plans(folder, seed):
    files = courier_files(folder, 1_000, seed)
    library, command = seconds(lambda: pdgp.validate(*files)), seconds([*PDGP, "validate", *files])
    report("pdgp.validate, 1,000 steps, reading included", library)
    if find_spec("unified_planning"):
        from unified_planning.engines.plan_validator import TimeTriggeredPlanValidator
        from unified_planning.io import PDDLReader

        problem = PDDLReader().parse_problem(str(files[0]), str(files[1]))
        theirs, validator = (
            PDDLReader().parse_plan(problem, str(files[2])),
            TimeTriggeredPlanValidator(),
        )
        validator.skip_checks = True
        tasks, plan = [pdgp.read_task(*files[:2]) for _ in range(5)], pdgp.read_plan(files[2])
        ours = seconds(lambda: pdgp.validate_plan(tasks.pop(), plan))
        assert validator.validate(problem, theirs), "a validator that stops early is no yardstick"
        report(
            "the check alone, 1,000 steps",
            ours,
            "unified-planning",
            seconds(lambda: validator.validate(problem, theirs), 1),
        )
    scenario = folder / "scenario"
    report(
        "pdgp.critique_scenario, 1,000 steps",
        seconds(lambda: pdgp.critique_scenario(pdgp.read_scenario(scenario))),
        "pdgp.validate",
        library,
    )
    report(
        "pdgp critique, 1,000 steps",
        seconds([*PDGP, "critique", scenario]),
        "pdgp validate",
        command,
    )
    for steps in (10_000, 100_000):
        report(
            f"pdgp validate, {steps:,} steps",
            seconds([*PDGP, "validate", *courier_files(folder, steps, seed)], 1),
        )


def observations(folder, seed):
    courier_files(folder, 10_000, seed)
    managed = pdgp.manage(pdgp.read_scenario(folder / "scenario"), "P")
    road = "(road {} {})".format(*random.Random(seed).choice(managed.plan.steps).call[2:])
    report("loading a plan of 10,000 steps", seconds(lambda: managed.grounds.reliances, 1))
    task, plan = managed.grounds.run.task, managed.plan
    again = seconds(lambda: pdgp.validate_plan(task, plan))
    for fact, time_ in (
        ("(served t3)", 0),
        (f"(not {road})", 0),
        ("(not (fit v3))", 2_000),
        ("(= (fuel v3) 900)", 0),
        ("(= (fuel v3) 5000)", 900),
    ):
        seen = pdgp.Observation((fact,), time=Decimal(time_))
        ours = seconds(lambda seen=seen: managed.holds_after(seen))
        full = seconds(lambda seen=seen: managed.informed(seen).grounds, 1)
        report(f"holds_after {fact} at {time_}", ours, "a full re-check", full)
        report("  the same", ours, "one run of the plan", again)
    report(
        "repairing a closed road",
        seconds(lambda: pdgp.update(managed, f"(not {road})").repair.level, 1),
    )


def deliberations(folder, seed):
    for branches in (1, 2, 100, 100_000):
        text = deliberation_text(100_000, branches, seed)
        transcript = pdgp.parse_transcript(text)
        parse = seconds(lambda text=text: pdgp.parse_transcript(text), 1)
        check = seconds(lambda each=transcript: pdgp.check_transcript(each).legal or 1 / 0, 1)
        report(
            f"100,000 moves on {branches:,} branches, read and checked",
            parse + check,
            "read",
            parse,
        )


def transcripts(folder, seed):
    text, bare = transcript_text(100_000, 100_000, seed), new_parser("locutions", ["moves"])
    ours = seconds(lambda: pdgp.check_transcript(pdgp.parse_transcript(text)), 1)
    report(
        "check_transcript, 100,000 moves, reading included",
        ours,
        "Lark's bare parse",
        seconds(lambda: bare.parse(text), 1),
    )
    for moves in (10_000, 100_000, 1_000_000):
        for shape, length in (("one dialogue", moves), ("dialogues of 20", 20)):
            (folder / "transcript").write_text(transcript_text(moves, length, seed))
            report(
                f"pdgp check, {moves:,} moves, {shape}",
                seconds([*PDGP, "check", folder / "transcript"], 1),
            )


def tdelp(folder, seed):
    for name, text in LASTING.items():
        for horizon in (2_500, 5_000, 10_000, 20_000):
            program = pdgp.parse_program(text.format(half=horizon // 2))
            took = seconds(lambda p=program, t=horizon: pdgp.warrant(p, f"p @ {t}"), 1)
            report(f"warrant, {name}, at {horizon:,}", took)
    for goals in (2, 4, 8, 16, 32):
        program = pdgp.parse_program(market_text(1, goals, seed))
        report(f"cheapest_plan, {goals} goals", seconds(lambda p=program: pdgp.cheapest_plan(p), 1))
    for agents, goals in ((2, 2), (4, 2), (8, 2), (16, 2), (2, 4), (2, 8), (2, 16)):
        program = pdgp.parse_program(market_text(agents, goals, seed))
        took = seconds(lambda p=program: pdgp.negotiate(p).agreements[0], 1)
        report(f"negotiate, {agents} agents, {goals} goals", took)


def main():
    jobs = {
        job.__name__: job
        for job in (
            start_up,
            audiences,
            python_peers,
            plans,
            observations,
            transcripts,
            deliberations,
            tdelp,
        )
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(jobs)}")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    given = parser.parse_args()
    print(f"seed {given.seed}")
    for name in given.names or jobs:
        with tempfile.TemporaryDirectory() as folder:
            jobs[name](Path(folder), given.seed)


if __name__ == "__main__":
    main()
