"""Benchmarks, and what a run of jobs does when it is broken off or resumed."""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pdgp
from pdgp.experiments.runner import run_jobs


def test_bench_catches_a_wrong_solver_and_resumes(cli):
    Path("suite.toml").write_text('tiny = { family = "grid", size = 16, count = 2 }')
    Path("liar.py").write_text("open('calls', 'a').write('x'); print('NO')")
    Path("vague.py").write_text("print('w 1 2 3 4 5 6')")
    Path("slow.py").write_text("import time; time.sleep(60)")
    solvers = " ".join(
        f"--solver '{name}={sys.executable} {name}.py'" for name in ("liar", "vague")
    )
    command = f"pdgp bench suite.toml --task SE-ST {solvers} --json"
    assert cli(command).json["faults"] == {
        "pdgp": {},
        "liar": {"wrong": 2},
        "vague": {"witness invalid": 2},
    }

    journal = Path("bench-results/journal.jsonl")
    lines = journal.read_text().splitlines(keepends=True)
    journal.write_text("".join(lines[:4]) + lines[4][:20])
    assert cli(command).json["par2"]["all"]["liar"] == 240
    assert Path("calls").read_text() == "xxx"
    with Path("bench-results/results.csv").open() as table:
        assert len(list(csv.DictReader(table))) == 6
    assert Path("bench-results/cactus.svg").read_text().count("<polyline") == 3

    Path("vague.py").write_text("raise SystemExit(1)")
    assert cli(command).json["faults"]["vague"] == {"failed": 2}
    assert Path("calls").read_text() == "xxx"

    capped = cli(
        "pdgp bench suite.toml --task SE-ST --solver "
        f"'slow={sys.executable} slow.py' --timeout 0.5 --json"
    )
    assert capped.json["faults"]["slow"] == {"timeout": 2}


def test_results_from_other_code_are_not_resumed(tmp_path):
    code = shutil.copytree(Path(pdgp.__file__).parent, tmp_path / "pdgp")
    (tmp_path / "s.toml").write_text('tiny = { family = "grid", size = 4 }')
    script = """import pdgp
pdgp.bench("s.toml", "out", tasks=["SE-GR"])
pdgp.sweep(agents=[2], conflict=[0.1], evidence=[0.5], plans=2, runs=1, output="out")"""

    def jobs_run():
        subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
        return (tmp_path / "out/journal.jsonl").read_text().count("\n")

    assert [jobs_run(), jobs_run()] == [2, 2]
    with (code / "solving/dung.py").open("a") as module:
        module.write("# Changed.\n")
    assert jobs_run() == 4


def test_a_killed_worker_is_an_error_and_no_crash():
    with pytest.raises(pdgp.InputError, match="killed"):
        run_jobs(os._exit, {"one": 1}, workers=2)
