"""Sweeps over generated scenarios, here and on a cluster."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from effort import scaled

import pdgp


def test_commands(cli):
    assert cli("pdgp generate scenario --agents 3 --plans 4 --steps 3-5 --seed 1 -o g").status == 0
    assert (
        cli("pdgp simulate g/scenario.toml -o t.dialogue --json").json["agreed"]
        == cli("pdgp check t.dialogue --json").json["agreed"]
    )
    assert (
        cli(
            "pdgp experiment sweep --agents 2 --conflict "
            "0.1,0.2 --evidence 0.5 --plans 3 --runs 2 -o out"
        ).status
        == 0
    )
    assert len(Path("out/results.csv").read_text().splitlines()) == 5
    assert Path("out/questions.svg").read_text().count("<polyline") == 4


def test_a_sweep_on_a_cluster_survives_a_killed_worker(tmp_path):
    distributed = pytest.importorskip("distributed")
    grid = {"agents": [2, 3], "conflict": [0.1], "evidence": [0.5], "plans": 6, "runs": 10}
    grid |= scaled({}, {"steps": (2, 4)})
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address=None, processes=False, protocol="tcp"
    ) as cluster:
        address = cluster.scheduler_address
        options = [
            "--no-nanny",
            "--no-dashboard",
            "--nthreads=1",
            "--host=127.0.0.1",
            f"--local-directory={tmp_path}",
        ]
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, *options]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]

        def kill_one_midway(done, _):
            if done == 5:
                os.kill(workers[0].pid, signal.SIGKILL)

        try:
            cluster.wait_for_workers(2, timeout=60)
            on_cluster = pdgp.sweep(**grid, scheduler=address, progress=kill_one_midway)
            assert workers[0].wait(10) == -signal.SIGKILL
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert len(on_cluster) == 20
    assert on_cluster == pdgp.sweep(**grid, workers=2)
