import os
import resource
import signal
import subprocess
import sys
import time

import pytest
from click.testing import CliRunner

from fasttopic.cli import cli
from tests.batch.clusters import make_records, read_lines, write_lines

PROGRAM = [sys.executable, "-c", "from fasttopic.cli import main; main()"]
N_CLUSTERS = 1000


def arguments(data, out, *more):
    return ["batch", str(data), f"--output={out}", "--method=lead", "--jobs=1", *more]


def batch(*given):
    return CliRunner().invoke(cli, arguments(*given))


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    """A data set, and the output of an unbroken run."""
    folder = tmp_path_factory.mktemp("job")
    data = write_lines(folder / "data.jsonl", make_records(N_CLUSTERS))
    assert batch(data, folder / "out").stderr == f"{N_CLUSTERS} done, 0 skipped, 0 failed\n"
    return data, (folder / "out").read_bytes()


def assert_resumes(job, out):
    data, unbroken = job
    kept = out.read_bytes().count(b"\n")
    assert 0 < kept < N_CLUSTERS
    assert batch(data, out).stderr == f"{N_CLUSTERS - kept} done, {kept} skipped, 0 failed\n"
    assert out.read_bytes() == unbroken


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_job_leaves_no_workers_and_resumes(job, tmp_path, stop, status):
    out = tmp_path / "out"
    command = PROGRAM + arguments(job[0], out, "--jobs=2")
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not (out.exists() and b"\n" in out.read_bytes()):
            time.sleep(0.002)
        os.killpg(process.pid, stop)
        _, messages = process.communicate(timeout=60)  # the workers hold this pipe open too
    assert process.returncode == status
    assert b"Traceback" not in messages
    assert_resumes(job, out)


def test_a_full_disk_gets_one_line_and_the_job_resumes(job, tmp_path):
    out = tmp_path / "out"
    done = subprocess.run(
        PROGRAM + arguments(job[0], out),
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000)),
    )
    assert (done.returncode, done.stderr) == (1, f"Error: {out}: File too large\n")
    assert_resumes(job, out)


def test_a_broken_line_is_reported_and_the_rest_complete(tmp_path):
    data = write_lines(tmp_path / "data.jsonl", ["{oops", *make_records(2)])
    done = batch(data, tmp_path / "out")
    assert (done.exit_code, done.stdout) == (1, "")
    assert "line 1: not valid JSON" in done.stderr
    assert done.stderr.endswith("2 done, 0 skipped, 1 failed\n")


def test_a_table_is_sharded_by_the_columns_given(tmp_path):
    data = tmp_path / "data.csv"
    data.write_text("shop;says\na;The bread was warm.\nb;The tea was cold.\n")
    batch(data, tmp_path / "out", "--cluster-column=shop", "--text-column=says", "--shard=2/2")
    assert [(r["id"], r["summary"]) for r in read_lines(tmp_path / "out")] == [
        ("b", "The tea was cold.")
    ]


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--shard=half", "expected I/N"),
        ("--output=-", "must be a plain file"),
        ("--output=no/such/folder", "folder does not exist"),
        ("--scheduler=inproc://unused", "pip install"),
    ],
)
def test_a_bad_option_is_explained(job, tmp_path, monkeypatch, option, message):
    monkeypatch.setitem(sys.modules, "distributed", None)
    done = batch(job[0], tmp_path / "out", option)
    assert done.exit_code != 0
    assert message in done.stderr
