"""LDA beside tomotopy and topica, with equal priors.

The rivals' documents are loaded before the clock starts; ours is timed from the count matrix to
the fitted model. The quality is the final log P(words, topics) per token, for which all three use
one formula (Griffiths and Steyvers's equations 2 and 3).

topica's WarpLDA is left out: it gains so little in a sweep that it reaches a likelihood later than
the faster of the other two rivals.
"""

import functools

import numpy as np
import pytest
import tomotopy
import topica

import fasttopic as ft
from benchmarks.cores import N_CORES, THREAD_COUNTS
from fasttopic.models.lda import MAX_BLOCKS, fit_topic_counts

ALPHA, BETA, N_CHAINS = 0.1, 0.01, 5
FIXED_PRIORS = {"alpha": ALPHA, "beta": BETA, "optimize_alpha": False}
SEARCH = range(2, 17, 2)
CLUSTER_SWEEPS, CORPUS_SWEEPS = 1000, 20
CORPUS_THREADS = sorted({*THREAD_COUNTS[:2], N_CORES})
ONCE = {"rounds": 1, "warm_up": False}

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
def corpus(clusters, duc):
    n = None if duc else 22  # generated clusters are larger, and the rivals are slow
    return Corpus([cluster for year in (2002, 2006, 2007) for cluster in clusters(year, n)])


@pytest.fixture(scope="module")
def goals():
    """The likelihood to reach on the corpus, by numbers of topics and threads."""
    return {}


def per_token(likelihoods):
    return f"{np.mean(likelihoods):.2f} per token"


def our_quality(models):
    return per_token([model.likelihood_traces_[:, -1] for model in models])


def cluster_task(topic_counts):
    sizes = "2, 4, …, 16" if topic_counts is SEARCH else topic_counts[0]
    return f"LDA, one cluster, K={sizes}, {N_CHAINS} chains of {CLUSTER_SWEEPS:,} sweeps"


def race_our_chains(race, cluster, topic_counts, threads):
    model = ft.LDA(n_chains=N_CHAINS, n_iter=CLUSTER_SWEEPS, n_jobs=threads, **FIXED_PRIORS)

    def fit():
        if topic_counts is SEARCH:
            return fit_topic_counts(model, cluster.counts, SEARCH)
        return [model.set_params(n_topics=topic_counts[0]).fit(cluster.counts)]

    race(cluster_task(topic_counts), "fasttopic", fit, threads=threads, quality=our_quality)


class OurChain:
    """One chain on a corpus: `run` is timed, and `likelihoods` then maps sweeps to likelihoods.

    They cover the last sweep, and if `traced` at least the later half of the sweeps.
    """

    def __init__(self, corpus, n_topics, threads, n_sweeps, traced=False):
        self.model = ft.LDA(n_topics, n_chains=1, n_iter=n_sweeps, thin=1, **FIXED_PRIORS)
        burn_in = n_sweeps // 2 if traced else n_sweeps - 1
        self.model.set_params(burn_in=burn_in, n_blocks=min(threads, MAX_BLOCKS), n_jobs=threads)
        self.run = functools.partial(self.model.fit, corpus.counts)

    def likelihoods(self):
        sweeps, [trace] = self.model.trace_sweeps_.astype(int), self.model.likelihood_traces_
        return dict(zip(sweeps.tolist(), trace, strict=True))


class TomotopyChain:
    def __init__(self, corpus, n_topics, threads, n_sweeps):
        self.model = corpus.in_tomotopy(n_topics)
        self.run = functools.partial(self.model.train, n_sweeps, workers=threads)

    def likelihoods(self):
        return {self.model.global_step: self.model.ll_per_word}


class TopicaChain:
    def __init__(self, corpus, n_topics, threads, n_sweeps, traced=False):
        priors = {"alpha_sum": ALPHA * n_topics, "beta": BETA, "optimize_interval": 0}
        self.model = topica.LDA(n_topics, num_threads=threads, **priors)
        self.n_sweeps, self.n_tokens = n_sweeps, corpus.n_tokens
        # Its one sample comes a sweep after `iters`.
        one_sample = {"iters": n_sweeps - 1, "num_samples": 1, "sample_interval": 1}
        extras = {"keep_theta_draws": False, "check_every": int(traced), "progress": False}
        self.run = functools.partial(self.model.fit, corpus.in_topica, **one_sample, **extras)

    def likelihoods(self):
        points = [*self.model.log_likelihood_history, (self.n_sweeps, self.model.log_likelihood())]
        return {sweep: total / self.n_tokens for sweep, total in points}


CHAINS = {"tomotopy": TomotopyChain, "topica": TopicaChain, "fasttopic": OurChain}


def sweeps_to_reach(goal, new_chain):
    for most in (CORPUS_SWEEPS + 6, 2 * CORPUS_SWEEPS, 8 * CORPUS_SWEEPS):
        chain = new_chain(most, traced=True)
        chain.run()
        if enough := [sweep for sweep, reached in chain.likelihoods().items() if reached >= goal]:
            return min(enough)
    pytest.fail(f"{most} sweeps do not reach {goal}")


@pytest.mark.parametrize("contender", ["fasttopic", "tomotopy"])
@pytest.mark.parametrize("topic_counts", [[8], [16], [32], [64], SEARCH], ids=str)
def test_five_chains_on_a_cluster(race, cluster, topic_counts, contender):
    if contender == "fasttopic":
        race_our_chains(race, cluster, topic_counts, threads=1)
        return
    models = [cluster.in_tomotopy(k, seed) for k in topic_counts for seed in range(N_CHAINS)]
    race(
        cluster_task(topic_counts),
        contender,
        lambda: [model.train(CLUSTER_SWEEPS, workers=1) for model in models],
        quality=lambda _: per_token([model.ll_per_word for model in models]),
        **ONCE,
    )


@pytest.mark.parametrize("threads", THREAD_COUNTS[1:])
def test_the_search_on_more_threads(race, cluster, threads):
    """tomotopy's threads share out one chain, which does not pay on so few tokens."""
    race_our_chains(race, cluster, SEARCH, threads)


def test_the_papers_protocol(race, cluster):
    model = ft.LDA(n_iter=12_000, burn_in=2000, thin=100, optimize_alpha="moments", n_jobs=1)
    race(
        "LDA, one cluster, the paper's protocol: K=2, 4, …, 16, 5 chains of 12,000 sweeps",
        "fasttopic",
        lambda: fit_topic_counts(model, cluster.counts, SEARCH),
        quality=our_quality,
        **ONCE,
    )


@pytest.mark.parametrize("contender", CHAINS)
@pytest.mark.parametrize("threads", CORPUS_THREADS)
@pytest.mark.parametrize("n_topics", [20, 100, 400])
def test_one_chain_to_a_common_likelihood(race, corpus, goals, n_topics, threads, contender):
    """tomotopy sets the goal. An untimed run finds the sweeps that each other needs to reach it."""
    task = f"LDA, whole corpus, K={n_topics}, to tomotopy's likelihood after {CORPUS_SWEEPS} sweeps"
    key, n_sweeps = (n_topics, threads), CORPUS_SWEEPS
    new_chain = functools.partial(CHAINS[contender], corpus, *key)
    if contender != "tomotopy":
        if key not in goals:
            pytest.skip("tomotopy's run sets the goal")
        n_sweeps = sweeps_to_reach(goals[key], new_chain)
    chain = new_chain(n_sweeps)

    def quality(_):
        reached = chain.likelihoods()[n_sweeps]
        assert reached >= goals.setdefault(key, reached)
        return f"{per_token(reached)} after {n_sweeps} sweeps"

    race(task, contender, chain.run, threads=threads, quality=quality, **ONCE)
