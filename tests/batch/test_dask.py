"""A real scheduler and two worker processes, all on loopback."""

import subprocess
import sys

import pytest
from click.testing import CliRunner
from distributed import Client, LocalCluster

import fasttopic as ft
from fasttopic.cli import cli
from tests.batch.clusters import Crash, make_records, write_lines


@pytest.fixture
def scheduler(tmp_path):
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with LocalCluster(n_workers=0, **local) as cluster:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        command += ["--host=127.0.0.1", "--dashboard-address=127.0.0.1:0", "--no-dashboard"]
        command += ["--no-nanny", "--nthreads=1", f"--local-directory={tmp_path}"]
        workers = [subprocess.Popen(command) for _ in range(2)]
        try:
            with Client(cluster) as client:
                client.wait_for_workers(2, timeout=60)
                yield client, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_dask_gives_the_same_records_though_a_worker_is_killed_midway(scheduler, tmp_path):
    client, workers = scheduler
    records = make_records(60)
    records[30]["documents"].append("The poison was there.")
    data = write_lines(tmp_path / "data.jsonl", records)
    crash = Crash(tmp_path / "fuse", once=True)
    options = {"method": "lead", "tokenizer": crash}
    ft.run_batch(data, tmp_path / "local", n_jobs=1, **options)

    crash.fuse.touch()
    executor = client.get_executor(pure=False)
    result = ft.run_batch(data, tmp_path / "dask", executor=executor, n_jobs=2, **options)
    assert (result.done, result.failed) == (60, 0)
    assert (tmp_path / "dask").read_bytes() == (tmp_path / "local").read_bytes()
    assert {worker.poll() for worker in workers} == {None, -9}

    command = ["batch", str(data), "--method=plsa", "--set=n_topics=4"]
    for name, where in [("one", "--jobs=1"), ("many", f"--scheduler={client.scheduler.address}")]:
        done = CliRunner().invoke(cli, [*command, f"--output={tmp_path / name}", where])
        assert done.exit_code == 0, done.output
    assert (tmp_path / "many").read_bytes() == (tmp_path / "one").read_bytes()
