"""PLSA beside scikit-learn's NMF with Kullback-Leibler loss, which fits the same model."""

import functools

import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import NMF, TruncatedSVD

import fasttopic as ft
from fasttopic.text.options import TextOptions
from fasttopic.text.sentences import find_sentences

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
YEARS = (2002, 2006, 2007)


def plsa(counts, n_topics, n_iter, threads, init="documents"):
    model = ft.PLSA(n_topics, init=init, max_iter=n_iter, tol=0, n_jobs=threads).fit(counts)
    return model.doc_topic_, model.components_


def nmf(counts, n_topics, n_iter, threads, init="random"):
    options = {"solver": "mu", "beta_loss": "kullback-leibler", "tol": 0, "random_state": 0}
    model = NMF(n_topics, init=init, max_iter=n_iter, **options)
    return model.fit_transform(counts), model.components_


CONTENDERS = {
    "fasttopic": plsa,
    "fasttopic, random start": functools.partial(plsa, init="random"),
    "scikit-learn KL-NMF": nmf,
    "scikit-learn KL-NMF, SVD start": functools.partial(nmf, init="nndsvda"),
}
MAIN_CONTENDERS = ["fasttopic", "scikit-learn KL-NMF"]
LSI_CONTENDERS = {
    "fasttopic": ft.LSI,
    "scikit-learn TruncatedSVD, exact": functools.partial(TruncatedSVD, algorithm="arpack"),
    "scikit-learn TruncatedSVD, randomized": TruncatedSVD,
}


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
def documents(clusters):
    return [doc.text for year in YEARS for cluster in clusters(year) for doc in cluster.documents]


@pytest.fixture(scope="module")
def large(documents, small):
    """Sentences with a hundred times the entries of an average small matrix."""
    pooled = sentence_matrix(ft.Cluster(tuple(map(ft.Document, documents))))
    n_rows = np.searchsorted(pooled.indptr, 100 * np.mean([counts.nnz for counts in small]))
    return [as_rivals_like_it(pooled[:n_rows])]


@pytest.fixture(scope="module")
def corpus(documents):
    return [as_rivals_like_it(ft.count_terms(documents)[0])]


def race_fits(race, what, contender, matrices, n_topics, n_iter, threads=1):
    def fit_all():
        return [CONTENDERS[contender](counts, n_topics, n_iter, threads) for counts in matrices]

    def quality(fits):
        scores = [likelihood(counts, *fit) for counts, fit in zip(matrices, fits, strict=True)]
        return f"log-likelihood {np.mean(scores):.3f} a token"

    task = f"PLSA, {what}, K={n_topics}, {n_iter} iterations" + ", two threads" * (threads == 2)
    is_ours = contender.startswith("fasttopic")
    rounds = (15 if is_ours else 2) if len(matrices) > 1 else (2 if is_ours else 1)
    race(task, contender, fit_all, rounds=rounds, warm_up=is_ours, threads=threads, quality=quality)


@pytest.mark.parametrize("contender", CONTENDERS)
@pytest.mark.parametrize(("n_topics", "n_iter"), [(192, 100), (192, 20), (16, 100)])
def test_sentences(race, small, contender, n_topics, n_iter):
    race_fits(race, "sentences of three clusters", contender, small, n_topics, n_iter)


@pytest.mark.parametrize("contender", MAIN_CONTENDERS)
def test_a_hundred_times_the_sentences(race, large, contender):
    race_fits(race, "100 times a cluster's sentences", contender, large, 192, 20)


@pytest.mark.parametrize("contender", MAIN_CONTENDERS)
@pytest.mark.parametrize(("n_topics", "threads"), [(20, 1), (100, 1), (100, 2)])
def test_corpus(race, corpus, contender, n_topics, threads):
    race_fits(race, "all documents as one corpus", contender, corpus, n_topics, 30, threads)


@pytest.mark.parametrize("contender", LSI_CONTENDERS)
def test_lsi(race, small, contender):
    def fit_all():
        return [LSI_CONTENDERS[contender](128, random_state=0).fit(counts) for counts in small]

    def quality(models):
        kept = [np.square(model.singular_values_).sum() for model in models]
        return f"{sum(kept) / sum(counts.power(2).sum() for counts in small):.1%} of squares kept"

    race("LSI, sentences of three clusters, K=128", contender, fit_all, quality=quality)
