"""Batch jobs: scaling over cores, the cost of the machinery, and peak memory.

Set BATCH_FULL=1 for the full sizes: 2,000 news clusters and 20,000 small ones.
"""

import json
import os
import subprocess
import sys
from dataclasses import asdict, replace
from itertools import cycle, islice

import pytest

import fasttopic as ft
from benchmarks.cores import THREAD_COUNTS
from benchmarks.generated import generate_cluster

N_NEWS, N_SMALL = (2000, 20_000) if os.environ.get("BATCH_FULL") else (1000, 2000)

# A process counts its parent's peak as its own, so a small one starts the job and reports on it.
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def write_dataset(path, clusters, n):
    """Write `n` clusters, repeating those given under new ids."""
    with path.open("w") as stream:
        for i, cluster in enumerate(islice(cycle(clusters), n)):
            record = asdict(replace(cluster, id=str(i), references=()))
            print(json.dumps(record, default=str), file=stream)
    return path


def command(data, *options):
    program = [sys.executable, "-m", "fasttopic"]
    return [*program, "batch", str(data), f"--output={data}.out", "--overwrite", *options]


@pytest.fixture(scope="module")
def news(clusters, tmp_path_factory):
    ft.summarize(clusters(2002)[0])  # compile outside the timings
    return write_dataset(tmp_path_factory.mktemp("news") / "data.jsonl", clusters(2002), N_NEWS)


@pytest.fixture(scope="module")
def small():
    made = [generate_cluster(seed, n_documents=3, n_sentences=8) for seed in range(200)]
    ft.summarize(made[0])
    return made


@pytest.mark.parametrize("n_jobs", THREAD_COUNTS)
def test_scaling(race, news, n_jobs):
    race(
        f"fasttopic batch on {N_NEWS:,} news clusters, start-up included",
        "fasttopic",
        lambda: subprocess.run(command(news, f"--jobs={n_jobs}"), check=True, capture_output=True),
        rounds=1,
        warm_up=False,
        threads=n_jobs,
    )


@pytest.mark.filterwarnings("ignore::fasttopic.errors.InputWarning")  # a query may match nothing
@pytest.mark.parametrize("contender", ["fasttopic", "summarize alone, in a loop"])
def test_cost_of_the_machinery(race, small, tmp_path, contender):
    data = write_dataset(tmp_path / "data.jsonl", small, N_SMALL)

    def batch():
        ft.run_batch(data, tmp_path / "out.jsonl", n_jobs=1, overwrite=True)

    def loop():
        for cluster in islice(cycle(small), N_SMALL):
            ft.summarize(cluster, n_jobs=1)

    task = f"{N_SMALL:,} small clusters from file to file, against summarizing them in memory"
    race(task, contender, batch if contender == "fasttopic" else loop, rounds=1, warm_up=False)


@pytest.mark.parametrize("n", [N_SMALL // 10, N_SMALL])
def test_peak_memory(race, small, tmp_path, n):
    job = command(write_dataset(tmp_path / "data.jsonl", small, n), "--jobs=1")
    per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    race(
        f"fasttopic batch on {n:,} small clusters, start-up included",
        "fasttopic",
        lambda: int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, *job])),
        rounds=1,
        warm_up=False,
        quality=lambda peak: f"peak memory {peak / per_megabyte:.0f} MB",
    )
