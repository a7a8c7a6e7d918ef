"""PLSA beside scikit-learn's NMF with Kullback-Leibler loss, which fits the same model."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import NMF, TruncatedSVD

import fasttopic as ft
from benchmarks.cores import THREAD_COUNTS
from fasttopic.text.options import TextOptions
from fasttopic.text.sentences import find_sentences

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
YEARS = (2002, 2006, 2007)
SMALL = "PLSA, sentences of three clusters"


def plsa(counts, n_topics, n_iter, threads=1, **options):
    model = ft.PLSA(n_topics, max_iter=n_iter, tol=0, n_jobs=threads, **options).fit(counts)
    return model.doc_topic_, model.components_


def nmf(counts, n_topics, n_iter, threads=1, init="random"):
    options = {"solver": "mu", "beta_loss": "kullback-leibler", "tol": 0, "random_state": 0}
    model = NMF(n_topics, init=init, max_iter=n_iter, **options)
    return model.fit_transform(counts), model.components_


OURS, RIVAL = "fasttopic", "scikit-learn KL-NMF"
CONTENDERS = {OURS: plsa, RIVAL: nmf}


def likelihood(counts, doc_weights, word_weights):
    """The mean of log P(w|d) over tokens, for factors of any scale."""
    entries, words = counts.tocoo(), np.ascontiguousarray(word_weights.T)
    lengths = doc_weights @ words.sum(axis=0, dtype=float)
    parts = np.array_split(np.arange(entries.nnz), 64)
    expected = np.concatenate(
        [np.einsum("ek,ek->e", doc_weights[entries.row[p]], words[entries.col[p]]) for p in parts]
    )
    return np.average(np.log(expected / lengths[entries.row]), weights=entries.data)


def as_rivals_like_it(counts):
    """float32, on which scikit-learn is fastest, without unused columns."""
    return sparse.csr_matrix(counts[:, np.unique(counts.indices)], dtype=np.float32)


def sentence_matrix(cluster):
    """The sentences of 5 to 20 terms, which the PLSA summarizer models."""
    sentences = find_sentences(cluster, TextOptions())
    return as_rivals_like_it(sentences.counts[(sentences.n_terms >= 5) & (sentences.n_terms <= 20)])


@pytest.fixture(scope="module")
def small(clusters):
    return [sentence_matrix(cluster) for cluster in clusters(2006, 3)]


@pytest.fixture(scope="module")
def documents(clusters, duc):
    n = None if duc else 35  # about as many tokens
    return [doc.text for year in YEARS for each in clusters(year, n) for doc in each.documents]


@pytest.fixture(scope="module")
def large(documents, small):
    """Sentences with a hundred times the entries of an average small matrix."""
    pooled = sentence_matrix(ft.Cluster(tuple(map(ft.Document, documents))))
    n_rows = np.searchsorted(pooled.indptr, 100 * np.mean([counts.nnz for counts in small]))
    return [as_rivals_like_it(pooled[:n_rows])]


@pytest.fixture(scope="module")
def corpus(documents):
    return [as_rivals_like_it(ft.count_terms(documents)[0])]


def race_fits(race, task, contender, matrices, *sizes, threads=1, note="", **options):
    """`sizes` are the numbers of topics and of iterations."""

    def fit_all():
        return [CONTENDERS[contender](counts, *sizes, threads, **options) for counts in matrices]

    def quality(fits):
        return f"log-likelihood {mean_likelihood(matrices, fits):.3f} a token{note}"

    is_ours = contender == OURS
    rounds = (15 if len(matrices) > 1 else 2) if is_ours else 1
    race(task, contender, fit_all, rounds=rounds, warm_up=is_ours, threads=threads, quality=quality)


def mean_likelihood(matrices, fits):
    return np.mean([likelihood(counts, *fit) for counts, fit in zip(matrices, fits, strict=True)])


@pytest.mark.parametrize("contender", CONTENDERS)
@pytest.mark.parametrize(("n_topics", "n_iter"), [(192, 100), (192, 20), (16, 100)])
def test_sentences(race, small, contender, n_topics, n_iter):
    task = f"{SMALL}, K={n_topics}, {n_iter} iterations"
    race_fits(race, task, contender, small, n_topics, n_iter)


@pytest.mark.parametrize(("contender", "init"), [(OURS, "spread"), (RIVAL, "nndsvda")])
def test_the_better_start_of_each(race, small, contender, init):
    task = f"{SMALL}, K=192, 100 iterations, the rival starting from an SVD"
    race_fits(race, task, contender, small, 192, 100, init=init)


@pytest.mark.parametrize("contender", CONTENDERS)
def test_from_noise(race, small, contender):
    task = f"{SMALL}, K=192, 100 iterations, both starting from noise"
    race_fits(race, task, contender, small, 192, 100, init="random")


@pytest.mark.parametrize("contender", CONTENDERS)
def test_from_noise_to_a_common_likelihood(race, small, contender):
    """Noise is the summarizer's start. Untimed fits find the iterations that ours needs."""
    n_iter = 20
    task = f"{SMALL}, K=192, from noise to within 0.5% of the rival's {n_iter}-iteration likelihood"
    if contender == OURS:
        goal = 1.005 * mean_likelihood(small, [nmf(counts, 192, n_iter) for counts in small])

        def reaches_goal(n):
            return mean_likelihood(small, [plsa(m, 192, n, init="random") for m in small]) >= goal

        n_iter = next(filter(reaches_goal, range(1, 100)))
    note = f" after {n_iter} iterations"
    race_fits(race, task, contender, small, 192, n_iter, note=note, init="random")


@pytest.mark.parametrize("contender", CONTENDERS)
def test_a_hundred_times_the_sentences(race, large, contender):
    task = "PLSA, 100 times a cluster's sentences, K=192, 20 iterations"
    race_fits(race, task, contender, large, 192, 20)


@pytest.mark.parametrize(
    ("contender", "n_topics", "threads"),
    [
        *((contender, n_topics, 1) for n_topics in (20, 100) for contender in CONTENDERS),
        *((OURS, 100, threads) for threads in THREAD_COUNTS[1:]),  # the rival's loop is serial
    ],
)
def test_corpus(race, corpus, contender, n_topics, threads):
    task = f"PLSA, all documents as one corpus, K={n_topics}, 30 iterations"
    race_fits(race, task, contender, corpus, n_topics, 30, threads=threads)


@pytest.mark.parametrize("contender", [OURS, "scikit-learn TruncatedSVD"])
@pytest.mark.parametrize(
    ("kind", "algorithm"), [("exact", "arpack"), ("approximate", "randomized")]
)
def test_lsi(race, small, contender, kind, algorithm):
    def fit(counts):
        if contender == OURS:
            return ft.LSI(128).fit(counts)
        return TruncatedSVD(128, algorithm=algorithm, random_state=0).fit(counts)

    def quality(models):
        kept = [np.square(model.singular_values_).sum() for model in models]
        return f"{sum(kept) / sum(counts.power(2).sum() for counts in small):.1%} of squares kept"

    task = f"LSI, sentences of three clusters, K=128, beside an {kind} SVD"
    race(task, contender, lambda: list(map(fit, small)), quality=quality)
