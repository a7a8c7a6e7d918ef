"""The default method and Hennig's, through the library and the command line, and start-up."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import fasttopic as ft
from benchmarks.bench_baselines import mean_rouge2
from benchmarks.cores import THREAD_COUNTS
from benchmarks.generated import generate_cluster
from benchmarks.rivals import summarize_with_sumy

EXAMPLES = Path(__file__).parents[1] / "examples"
CYRILLIC = str.maketrans(
    "abcdefghiklmnoprstuvwyzABDFGHIKLMNOPRSTVWZ", "абцдефгхиклмнопрстувшызАБДФГХИКЛМНОПРСТВШЗ"
)


def in_cyrillic(cluster):
    documents = [replace(d, text=d.text.translate(CYRILLIC)) for d in cluster.documents]
    return ft.Cluster(documents, references=[r.translate(CYRILLIC) for r in cluster.references])


def as_one_document(cluster):
    return replace(cluster, documents=[" ".join(d.text for d in cluster.documents)])


INPUTS = {
    "8 clusters of 25 articles": lambda clusters: clusters(2006, 8),
    "200 tiny clusters": lambda _: [generate_cluster(seed, 3, 6) for seed in range(200)],
    "one document of 750 sentences": lambda _: [as_one_document(generate_cluster(1))],
    "25 articles in Cyrillic": lambda _: [in_cyrillic(generate_cluster(2))],
}


@pytest.mark.filterwarnings("ignore::fasttopic.errors.InputWarning")  # a query may match nothing
@pytest.mark.parametrize("contender", ["fasttopic", "sumy's TextRank"])
@pytest.mark.parametrize("size", INPUTS)
def test_default_method(race, clusters, size, contender):
    chosen, ours = INPUTS[size](clusters), contender == "fasttopic"

    def summarize(cluster):
        if ours:
            return ft.summarize(cluster, n_jobs=1).text
        return summarize_with_sumy("textrank", cluster)

    summarize(generate_cluster(0, 2, 4))
    race(
        f"Default summary, {size}",
        contender,
        lambda: [summarize(cluster) for cluster in chosen],
        rounds=3 if ours else 1,
        warm_up=False,
        quality=lambda summaries: mean_rouge2(summaries, chosen),
    )


@pytest.mark.parametrize("n_sentences", [7_500, 50_000])
@pytest.mark.parametrize("method", ["coverage", "plsa"])
def test_large_cluster(race, method, n_sentences):
    cluster = generate_cluster(0, n_sentences // 50, 50)
    ft.summarize(EXAMPLES / "harbour", method=method)
    task = f"`{method}`, one cluster of {n_sentences:,} sentences"
    race(task, "fasttopic", lambda: ft.summarize(cluster, method=method, n_jobs=1), rounds=1)


@pytest.mark.parametrize("threads", THREAD_COUNTS)
def test_plsa(race, clusters, threads):
    race(
        "`plsa`, 8 clusters of 25 articles",
        "fasttopic",
        lambda: [ft.summarize(c, method="plsa", n_jobs=threads) for c in clusters(2006, 8)],
        threads=threads,
    )


def test_prepared(race, clusters):
    prepared = ft.prepare(clusters(2006, 1)[0])
    race("A further query on 25 prepared articles", "fasttopic", prepared.summarize, rounds=10)


@pytest.mark.parametrize("method", ["coverage", "plsa"])
def test_tune(race, clusters, method):
    def tune():
        return ft.tune(clusters(2006, 8), method, n_jobs=1)

    race(f"Tuning `{method}` on 8 clusters", "fasttopic", tune, rounds=1, warm_up=False)


def python(*arguments, **environment):
    # An installed package has its bytecode, so let it be written.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **environment}
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True, env=environment)


@pytest.fixture(scope="module")
def folder(clusters, duc, tmp_path_factory):
    if duc is not None:
        return next((duc / "duc2006").rglob("D0601A"))
    path = tmp_path_factory.mktemp("cluster")
    for document in clusters(2006, 1)[0].documents:
        (path / f"{document.id}.txt").write_text(document.text, "utf-8")
    return path


@pytest.mark.parametrize("contender", ["fasttopic", "importing numba and scipy.sparse"])
def test_command(race, folder, contender):
    ours = ["-m", "fasttopic", "summarize", folder]
    arguments = ours if contender == "fasttopic" else ["-c", "import numba, scipy.sparse"]
    race("`fasttopic summarize`, 25 articles", contender, lambda: python(*arguments), rounds=5)


def test_first_command(race, folder):
    def run():
        with TemporaryDirectory() as cache:
            python("-m", "fasttopic", "summarize", folder, NUMBA_CACHE_DIR=cache)

    race("`fasttopic summarize`, first run", "fasttopic", run, rounds=1, warm_up=False)


@pytest.mark.parametrize("arguments", [["--help"], ["tune", EXAMPLES / "clusters.jsonl"]])
def test_other_commands(race, arguments):
    task = f"`fasttopic {arguments[0]}`" + ", 4 small clusters" * (len(arguments) > 1)
    race(task, "fasttopic", lambda: python("-m", "fasttopic", *arguments))
