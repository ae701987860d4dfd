"""Times every command and its library call on a small input, a large one, and ten times that.

    python benchmarks/everything.py [--seed N] [--limit SECONDS] [NAME ...]

Each run is a new process. A command's time includes start-up. A call's time includes reading its
input and importing what it needs, but not starting Python. Memory is the process's peak.
"""

import argparse
import os
import random
import shlex
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

import inputs

import pdgp

TIMED = "import pdgp, time; began = time.perf_counter(); {}; print(time.perf_counter() - began)"
SCENARIO, TRANSCRIPT = 'pdgp.read_scenario("s.toml")', 'pdgp.read_transcript("t.dialogue")'
FRAMEWORK, PROGRAM = 'pdgp.read_framework("f.apx")', 'pdgp.read_program("p.tdelp")'
COURIERS, PDDL = 'pdgp.read_scenario("scenario")', '"domain", "problem", "plan"'
ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}


def scenario(folder, plans, seed):
    pdgp.Recipe(3, plans, conflict=0.05, seed=seed).write(folder / "s.toml")


def framework(family, **shape):
    return lambda folder, size, seed: pdgp.write_framework(
        pdgp.generate(family, size, seed=seed, **shape), folder / "f.apx"
    )


def text(name, make):
    return lambda folder, size, seed: (folder / name).write_text(make(size, seed))


def suite(folder, files, seed):
    (folder / "s.toml").write_text(f'g = {{ family = "grid", size = 100, count = {files} }}')


def short_of_fuel(folder, steps, seed):
    """One van cannot make its last drive."""
    inputs.courier_files(folder, steps, seed)
    (folder / "seen").write_text(f"(= (fuel v1) {steps // 10 - 1})")


def nothing(folder, size, seed):
    pass


class Job(NamedTuple):
    unit: str
    sizes: tuple
    prepare: object
    command: str
    call: str
    module: str = "pdgp"


PLANS, STEPS = (
    ("plans", (4, 40, 400), scenario),
    ("steps", (20, 3_000, 30_000), inputs.courier_files),
)
TREES = ("arguments", (30, 30_000, 300_000), framework("barabasi-albert"))
MOVES = ("moves", (20, 10_000, 100_000))
PDGP_MOVES = (*MOVES, text("t.dialogue", lambda n, seed: inputs.transcript_text(n, n, seed)))
REPLIES = (*MOVES, text("t.dialogue", lambda n, seed: inputs.deliberation_text(n, 30, seed)))
ONCE = ("", (1,), nothing)
JOBS = {
    "evaluate": Job(*PLANS, "evaluate s.toml", f"str(pdgp.evaluate({SCENARIO}))"),
    "evaluate-long": Job(*STEPS, "evaluate scenario", f"str(pdgp.evaluate({COURIERS}))"),
    "evaluate-said": Job(*PDGP_MOVES, "evaluate t.dialogue", f"str(pdgp.hear({TRANSCRIPT}))"),
    "critique": Job(*PLANS, "critique s.toml", f"pdgp.critique_scenario({SCENARIO})"),
    "critique-long": Job(*STEPS, "critique scenario", f"pdgp.critique_scenario({COURIERS})"),
    "compile": Job(*PLANS, "compile s.toml --to apx", f"pdgp.compile_scenario({SCENARIO})"),
    "init": Job(
        *STEPS, "init domain problem plan", 'pdgp.draft_scenario("domain", "problem", ["plan"])'
    ),
    "questions": Job(*ONCE, "questions", "pdgp.questions()"),
    "validate": Job(*STEPS, "validate domain problem plan", f"pdgp.validate({PDDL})"),
    "plan": Job(*STEPS, "plan scenario --agent A -n 1", f'pdgp.plan_for({COURIERS}, "A", 1)'),
    "propose": Job(*PLANS, "propose s.toml", f"pdgp.propose({SCENARIO})"),
    "plan-tdelp": Job(
        "goals",
        (2, 5, 50),
        text("p.tdelp", lambda n, seed: inputs.market_text(1, n, seed)),
        "plan p.tdelp",
        f"pdgp.cheapest_plan({PROGRAM})",
    ),
    "build": Job(
        "places", (3, 20, 200), inputs.relay_files, "build scenario", f"pdgp.build_plan({COURIERS})"
    ),
    "update": Job(
        "steps",
        (20, 1_000, 10_000),
        short_of_fuel,
        "update scenario --observations seen",
        f'pdgp.update(pdgp.manage({COURIERS}, "P"), open("seen").read())',
    ),
    "update-everywhere": Job(
        "steps",
        (20, 1_000, 10_000),
        inputs.courier_files,
        "update scenario --learn '(not (road t0 t1))'",
        f'pdgp.update(pdgp.manage({COURIERS}, "P"), "(not (road t0 t1))")',
    ),
    "explain": Job(
        *PLANS,
        "explain s.toml P1 --audience A1",
        f'pdgp.explain_plan(pdgp.evaluate({SCENARIO}), "P1", "A1")',
    ),
    "explain-argument": Job(*TREES, "explain f.apx 7", f'pdgp.explain_argument({FRAMEWORK}, "7")'),
    "draw": Job(*TREES, "draw f.apx", f"pdgp.draw({FRAMEWORK})"),
    "report": Job(*PLANS, "report s.toml", f"pdgp.report(pdgp.evaluate({SCENARIO}))"),
    "report-said": Job(
        "moves",
        (20, 450, 4_500),
        PDGP_MOVES[2],
        "report t.dialogue",
        f"pdgp.report(None, {TRANSCRIPT})",
    ),
    "simulate": Job(*PLANS, "simulate s.toml", f"pdgp.simulate({SCENARIO})"),
    "deliberate": Job(
        *PLANS, "simulate s.toml --protocol deliberation", f"pdgp.deliberate({SCENARIO})"
    ),
    "check": Job(*PDGP_MOVES, "check t.dialogue", f"pdgp.check_transcript({TRANSCRIPT})"),
    "check-replies": Job(
        *REPLIES, "check t.dialogue --json", f"pdgp.check_transcript({TRANSCRIPT})"
    ),
    "format": Job(
        *PDGP_MOVES, "format t.dialogue --to fipa", f'pdgp.format_transcript({TRANSCRIPT}, "fipa")'
    ),
    "serve-and-join": Job(*PLANS, "", "import meeting; meeting.meet(meeting.by_call)", "meeting"),
    "audit": Job(
        "plans",
        (1, 2, 3),
        nothing,
        "audit pdgp --plans {n} --actions 0",
        'pdgp.audit("pdgp", plans={n}, actions=0)',
    ),
    "warrant": Job(
        "times",
        (10, 10_000, 100_000),
        text("p.tdelp", lambda n, seed: inputs.LASTING["overturned"].format(half=n // 2)),
        "warrant p.tdelp p@{n}",
        f'pdgp.warrant({PROGRAM}, "p@{{n}}")',
    ),
    "negotiate": Job(
        "agents",
        (2, 3, 30),
        text("p.tdelp", lambda n, seed: inputs.market_text(n, 2, seed)),
        "negotiate p.tdelp",
        f"pdgp.negotiate({PROGRAM})",
    ),
    "solve": Job(*TREES, "solve f.apx --one", f"pdgp.extension({FRAMEWORK})"),
    "iccma": Job(
        *TREES,
        "-p DC-ST -a 7 -f f.apx",
        f'pdgp.credulous({FRAMEWORK}, "7", "stable")',
        "pdgp.cli.iccma",
    ),
    "audiences": Job(
        "arguments",
        (30, 3_000, 30_000),
        framework("erdos-renyi", mutual=0, values=20),
        "audiences f.apx",
        f"pdgp.survey({FRAMEWORK})",
    ),
    "convert": Job(
        *TREES, "convert f.apx -o g.json", f'pdgp.write_framework({FRAMEWORK}, "g.json")'
    ),
    "generate": Job(
        "arguments",
        (30, 100_000, 1_000_000),
        nothing,
        "generate erdos-renyi -n {n} -o g.af",
        'pdgp.write_framework(pdgp.generate("erdos-renyi", {n}), "g.af")',
    ),
    "experiment": Job(
        "runs",
        (1, 3, 30),
        nothing,
        "experiment --agents 2 --conflict 0.1 --evidence 0.5 --plans 4 --runs {n}",
        "pdgp.sweep(agents=[2], conflict=[0.1], evidence=[0.5], plans=4, runs={n})",
    ),
    "bench": Job(
        "files",
        (1, 3, 30),
        suite,
        "bench s.toml --task SE-PR",
        'pdgp.bench("s.toml", "other", tasks=["SE-PR"])',
    ),
    "examples": Job(*ONCE, "examples", "pdgp.examples()"),
}


def measured(command, folder, limit, *, times_itself=False):
    """Seconds and megabytes."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        began = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *command], cwd=folder, env=ENVIRONMENT, stdout=output, stderr=errors
        )
        (alarm := threading.Timer(limit, process.kill)).start()
        _, status, usage = os.wait4(process.pid, 0)
        took = time.perf_counter() - began
        alarm.cancel()
        if status:
            errors.seek(0)
            return (
                f"over {limit:g} s" if took > limit else f"FAILED {errors.read().decode()[-300:]}"
            )
        output.seek(0)
        return f"{float(output.read()) if times_itself else took:.2f} s, {usage.ru_maxrss >> 10} MB"


def prepared(job, folder, size, seed):
    """In a child, as a process's peak memory starts from its parent's."""
    if (child := os.fork()) == 0:
        job.prepare(Path(folder), size, seed)
        os._exit(0)
    os.waitpid(child, 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(JOBS)}")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--limit", type=float, default=60)
    given = parser.parse_args()
    print(f"seed {given.seed}\n| Job | Sizes | Command, for each size | Library call |")
    for name in given.names or JOBS:
        job, commands, calls = JOBS[name], [], []
        for size in job.sizes:
            line, call = (each.replace("{n}", str(size)) for each in (job.command, job.call))
            command = ["-m", job.module, *shlex.split(line)]
            with tempfile.TemporaryDirectory() as folder:
                prepared(job, folder, size, given.seed)
                commands.append(measured(command, folder, given.limit))
                calls.append(
                    measured(["-c", TIMED.format(call)], folder, given.limit, times_itself=True)
                )
        sizes = f"{' / '.join(f'{size:,}' for size in job.sizes)} {job.unit}" if job.unit else ""
        print(f"| {name} | {sizes} | {' / '.join(commands)} | {' / '.join(calls)} |", flush=True)


if __name__ == "__main__":
    main()
