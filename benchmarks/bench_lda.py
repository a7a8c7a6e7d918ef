"""LDA beside tomotopy and topica, with equal priors and sweeps.

The rivals' documents are loaded before the clock starts; ours is timed from the count matrix to
the fitted model. The quality is the final log P(words, topics) per token, which all three report.
topica's WarpLDA is left out: it gains so little in a sweep that it reaches that likelihood last.
"""

import functools

import numpy as np
import pytest
import tomotopy
import topica

import fasttopic as ft
from fasttopic.models.lda import fit_topic_counts

ALPHA, BETA, N_CHAINS = 0.1, 0.01, 5
FIXED_PRIORS = {"alpha": ALPHA, "beta": BETA, "optimize_alpha": False}
SEARCH = range(2, 17, 2)
CLUSTER_SWEEPS, CORPUS_SWEEPS = 1000, 40

# tomotopy warns that its results depend on the number of workers.
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


class Corpus:
    """The same tokens in each contender's form."""

    def __init__(self, clusters):
        texts = [document.text for cluster in clusters for document in cluster.documents]
        self.counts = counts = ft.count_terms(texts)[0]
        words = np.arange(counts.shape[1]).astype(str).astype(object)
        tokens = np.repeat(words[counts.indices], counts.data.astype(int))
        ends = np.cumsum(counts.sum(axis=1), dtype=int)
        self.documents = [list(part) for part in np.split(tokens, ends[:-1]) if len(part)]
        self.n_tokens = len(tokens)

    def in_tomotopy(self, n_topics, seed=0):
        model = tomotopy.LDAModel(k=n_topics, alpha=ALPHA, eta=BETA, seed=seed)
        model.optim_interval = 0
        for document in self.documents:
            model.add_doc(document)
        return model

    @functools.cached_property
    def in_topica(self):
        return topica.Corpus.from_documents(self.documents)


@pytest.fixture(scope="module")
def cluster(clusters):
    return Corpus(clusters(2002, 1))


@pytest.fixture(scope="module")
def corpus(clusters):
    return Corpus([cluster for year in (2002, 2006, 2007) for cluster in clusters(year)])


def our_likelihood(models):
    return f"{np.mean([model.likelihood_traces_[:, -1] for model in models]):.2f} per token"


def tomotopys_likelihood(models):
    return f"{np.mean([model.ll_per_word for model in models]):.2f} per token"


def race_chains(race, task, contender, cluster, topic_counts, threads=1):
    """Five chains for each number of topics."""
    if contender == "fasttopic":
        model = ft.LDA(1, n_chains=N_CHAINS, n_iter=CLUSTER_SWEEPS, n_jobs=threads, **FIXED_PRIORS)
        fit = functools.partial(fit_topic_counts, model, cluster.counts, topic_counts)
        if len(topic_counts) == 1:
            model.set_params(n_topics=topic_counts[0])
            fit = lambda: [model.fit(cluster.counts)]  # noqa: E731
        race(task, contender, fit, threads=threads, quality=our_likelihood)
        return
    models = [cluster.in_tomotopy(k, seed) for k in topic_counts for seed in range(N_CHAINS)]

    def train():
        for model in models:  # train holds the GIL, so only its own workers can use two threads
            model.train(CLUSTER_SWEEPS, workers=threads)
        return models

    once = {"rounds": 1, "warm_up": False}
    race(task, contender, train, threads=threads, quality=tomotopys_likelihood, **once)


@pytest.mark.parametrize("contender", ["fasttopic", "tomotopy"])
@pytest.mark.parametrize("n_topics", [8, 16, 32, 64])
def test_five_chains_on_a_cluster(race, cluster, n_topics, contender):
    task = f"LDA, one cluster, K={n_topics}, 5 chains of {CLUSTER_SWEEPS:,} sweeps"
    race_chains(race, task, contender, cluster, [n_topics])


@pytest.mark.parametrize("contender", ["fasttopic", "tomotopy"])
@pytest.mark.parametrize("threads", [1, 2])
def test_search_over_topic_counts(race, cluster, threads, contender):
    task = f"LDA, one cluster, K=2, 4, …, 16, 5 chains of {CLUSTER_SWEEPS:,} sweeps each"
    race_chains(race, task + ", two threads" * (threads - 1), contender, cluster, SEARCH, threads)


def test_the_papers_protocol(race, cluster):
    model = ft.LDA(1, n_iter=12_000, burn_in=2000, thin=100, optimize_alpha="moments", n_jobs=1)
    race(
        "LDA, one cluster, the paper's protocol: K=2, 4, …, 16, 5 chains of 12,000 sweeps",
        "fasttopic",
        lambda: fit_topic_counts(model, cluster.counts, SEARCH),
        rounds=1,
        warm_up=False,
        quality=our_likelihood,
    )


@pytest.mark.parametrize("contender", ["fasttopic", "tomotopy", "topica"])
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("n_topics", [20, 100, 400])
def test_one_chain_on_a_corpus(race, cluster, corpus, n_topics, threads, contender):
    task = f"LDA, whole corpus, K={n_topics}, one chain of {CORPUS_SWEEPS} sweeps"
    task += ", two threads" * (threads - 1)
    run = functools.partial(race, task, contender, rounds=1, warm_up=False, threads=threads)
    if contender == "fasttopic":
        model = ft.LDA(n_topics, n_chains=1, n_blocks=threads, n_jobs=threads, **FIXED_PRIORS)
        model.set_params(n_iter=2, burn_in=0).fit(cluster.counts)  # loads the kernels
        model.set_params(n_iter=CORPUS_SWEEPS, burn_in=CORPUS_SWEEPS - 1)
        run(lambda: [model.fit(corpus.counts)], quality=our_likelihood)
    elif contender == "tomotopy":
        model = corpus.in_tomotopy(n_topics)
        train = functools.partial(model.train, CORPUS_SWEEPS, workers=threads)
        run(train, quality=lambda _: tomotopys_likelihood([model]))
    else:
        model = topica.LDA(
            n_topics,
            alpha_sum=ALPHA * n_topics,
            beta=BETA,
            optimize_interval=0,
            num_threads=threads,
        )
        last_state = {"num_samples": 1, "sample_interval": 1, "keep_theta_draws": False}
        run(
            functools.partial(
                model.fit, corpus.in_topica, iters=CORPUS_SWEEPS, check_every=0, **last_state
            ),
            quality=lambda _: f"{model.log_likelihood() / corpus.n_tokens:.2f} per token",
        )
