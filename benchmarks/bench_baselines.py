"""The baselines beside sumy's, from raw text to a summary of at most 250 words.

Both sides get the documents alone, since sumy takes no query. Its time grows with the square of
the text or faster, so it gets few clusters, and its KLSum only their first documents.
"""

from dataclasses import replace
from statistics import fmean

import pytest

import fasttopic as ft
from benchmarks.generated import generate_cluster
from benchmarks.rivals import summarize_with_sumy

#: The method's usual name, the number of clusters, and the documents kept of each.
TASKS = {
    "textrank": ("TextRank", 4, 25),
    "lexrank": ("LexRank", 2, 25),
    "sumbasic": ("SumBasic", 8, 25),
    "lsi": ("LSA", 2, 25),
    "klsum": ("KLSum", 3, 4),
    "random": ("Random sentences", 50, 25),
}


def summarize_with_fasttopic(method, cluster):
    return ft.summarize(cluster, method=method, n_jobs=1).text


def mean_rouge2(summaries, clusters):
    scores = ft.rouge_many(summaries, [cluster.references for cluster in clusters], ["rouge2"])
    return f"ROUGE-2 {fmean(score['rouge2'].recall for score in scores):.4f}"


@pytest.mark.parametrize("contender", ["fasttopic", "sumy"])
@pytest.mark.parametrize("method", TASKS)
def test_clusters(race, clusters, method, contender):
    name, n_clusters, n_documents = TASKS[method]
    chosen = [
        replace(cluster, documents=cluster.documents[:n_documents], title=None, query=None)
        for cluster in clusters(2006, n_clusters)
    ]
    ours = contender == "fasttopic"
    summarize = summarize_with_fasttopic if ours else summarize_with_sumy
    summarize(method, ft.Cluster(["Load what is needed. Do so before the clock starts."]))
    race(
        f"{name}, {n_clusters} clusters of {n_documents} articles",
        contender,
        lambda: [summarize(method, cluster) for cluster in chosen],
        rounds=3 if ours else 1,
        warm_up=ours,
        quality=lambda summaries: mean_rouge2(summaries, chosen),
    )


@pytest.fixture(scope="module")
def huge_cluster():
    return generate_cluster(0, n_documents=500, n_sentences=100)


@pytest.mark.parametrize("method", ["textrank", "lexrank", "sumbasic", "klsum"])
def test_huge_cluster(race, huge_cluster, method):
    """sumy would need a matrix of 20 GB, or hours."""
    task = f"{TASKS[method][0]}, one cluster of 50,000 sentences"
    race(task, "fasttopic", lambda: summarize_with_fasttopic(method, huge_cluster), rounds=1)


def test_lda_protocol(race, clusters):
    chosen = clusters(2002, 2)
    ft.summarize(chosen[0], method="lda-inference", n_iter=10, n_jobs=1)
    race(
        "lda-inference with the paper's 12,000 sweeps, 2 clusters of about 10 articles",
        "fasttopic",
        lambda: [summarize_with_fasttopic("lda-inference", cluster) for cluster in chosen],
        rounds=1,
        warm_up=False,
    )
