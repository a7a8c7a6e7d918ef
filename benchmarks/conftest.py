"""What every benchmark shares: the data, and one way to time a contender at a task."""

import functools
from itertools import islice
from pathlib import Path

import pytest
from threadpoolctl import threadpool_limits

import fasttopic as ft
from benchmarks.generated import generate_cluster


def pytest_addoption(parser):
    parser.addoption("--duc", type=Path, help="folder that holds duc2002/, duc2006/ and duc2007/")


@pytest.fixture(scope="session")
def duc(request):
    """The DUC folder, or None when the benchmarks run on generated text."""
    return request.config.getoption("--duc")


@pytest.fixture(scope="session")
def clusters(duc):
    """`clusters(year, n)` gives a DUC year's first n clusters (all by default), or look-alikes."""

    @functools.cache
    def load(year, n=None):
        if duc is not None:
            return list(islice(ft.read_dataset(duc / f"duc{year}"), n))
        n_documents = 10 if year == 2002 else 25
        return [generate_cluster(year * 100 + i, n_documents) for i in range(n or 50)]

    return load


@pytest.fixture
def race(benchmark):
    """`race(task, contender, function)` times one contender and returns what the function did.

    The report sets the contenders of one task side by side; ours is named "fasttopic". `quality`
    maps the result to a short text, such as a log-likelihood, that is printed beside the time.
    """

    def run(task, contender, function, *, rounds=3, warm_up=True, threads=1, quality=None):
        benchmark.group = task
        with threadpool_limits(threads):
            result = benchmark.pedantic(function, rounds=rounds, warmup_rounds=int(warm_up))
        benchmark.extra_info.update(
            contender=contender, threads=threads, quality=quality(result) if quality else ""
        )
        return result

    return run


def pytest_benchmark_update_json(config, output_json):
    output_json["duc"] = config.getoption("--duc") is not None
