"""The command as a real process: imports, signals, pipes and caches."""

import os
import signal
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "fasttopic"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def start(*arguments, **environment):
    return subprocess.Popen([*COMMAND, *arguments], env={**os.environ, **environment}, **PIPES)


@pytest.mark.parametrize("command", [[], ["summarize"], ["batch"], ["evaluate"], ["topics"]])
def test_help_loads_neither_numba_nor_numpy(command):
    imports = start(*command, "--help", PYTHONPROFILEIMPORTTIME="1").communicate()[1]
    assert "click" in imports
    assert "numba" not in imports
    assert "numpy" not in imports


def test_processes_on_a_cold_cache_say_so_and_agree_whatever_the_hash_seed(examples, tmp_path):
    arguments = ["summarize", examples / "harbour", "--format", "json"]
    cache = {"NUMBA_CACHE_DIR": str(tmp_path)}
    cold = [start(*arguments, PYTHONHASHSEED=str(seed), **cache) for seed in range(8)]
    records, messages = zip(*(process.communicate() for process in cold), strict=True)
    assert any("Compiling" in message for message in messages)
    record, message = start(*arguments, **cache).communicate()
    assert set(records) == {record}
    assert message == ""


def test_kernels_run_where_no_cache_can_be_written(examples):
    # As on a read-only install and home, numba finds no place: this locator serves only IPython.
    process = start(
        "summarize", examples / "harbour", NUMBA_CACHE_LOCATOR_CLASSES="IPythonCacheLocator"
    )
    assert "sea wall" in process.communicate()[0]


def test_a_closed_pipe_ends_quietly(examples):
    process = start("summarize", examples / "harbour", "--method", "lead")
    process.stdout.close()
    assert process.communicate()[1] == ""


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
@pytest.mark.parametrize("method", ["plsa", "lda-inference"])
def test_ctrl_c_in_a_long_fit_gives_status_130(examples, method):
    arguments = ["summarize", str(examples / "harbour"), "--method", method, "--jobs", "2"]
    script = f"""
import contextlib, signal
from fasttopic.cli import cli, shared
signal.signal(signal.SIGINT, signal.default_int_handler)
bar = lambda done, total: print("fitting", flush=True)
shared.progress_bar = lambda description: contextlib.nullcontext(bar)
cli({[*arguments, "--set", "n_iter=10000000", *["--set", "thin=100000"] * (method != "plsa")]})
"""
    process = subprocess.Popen([sys.executable, "-c", script], **PIPES)
    assert process.stdout.readline() == "fitting\n"
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130
