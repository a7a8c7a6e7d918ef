import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import fasttopic as ft
from fasttopic.models import plsa, plsa_dense
from fasttopic.models.plsa import fit_restarts
from tests.models.planted import planted_counts
from tests.naive import plsa as naive


def sentences(n_rows=300, n_words=800):
    """Short rows of Zipf-distributed words, on which many topics soon turn sparse."""
    zipf = 1 / np.arange(3, n_words + 3)
    return sparse.csr_array(np.random.default_rng(0).multinomial(10, zipf / zipf.sum(), n_rows))


def finds_every_topic(model, counts, topics):
    distances = np.abs(topics[:, None] - model.fit(counts).components_).sum(axis=2) / 2
    return distances.min(axis=1).max() < 0.1


@pytest.mark.parametrize("init", ["spread", "documents", "random"])
def test_planted_topics_are_recovered(init):
    assert finds_every_topic(ft.PLSA(4, init=init, n_restarts=3), *planted_counts())


def test_one_default_start_seldom_misses_a_planted_topic():
    def n_found(**options):
        models = [ft.PLSA(12, random_state=seed, **options) for seed in range(20)]
        return sum(finds_every_topic(model, *planted) for model in models)

    planted = planted_counts(12, n_docs=400, concentration=0.05)
    assert n_found() >= 18 > n_found(init="documents")


@pytest.mark.parametrize("n_topics", [2, 20, 100, 400])
def test_likelihood_never_falls_and_the_trace_is_the_models(n_topics):
    counts = sentences()
    model = ft.PLSA(n_topics, max_iter=122, tol=0).fit(counts)
    assert (model.n_iter_, len(model.likelihood_trace_)) == (122, 13)
    assert np.diff(model.likelihood_trace_).min() > -1e-5
    final = naive.likelihood(counts.toarray(), model.doc_topic_, model.components_.T)
    assert model.likelihood_trace_[-1] == pytest.approx(final, abs=1e-3)


def test_pruning_costs_little_likelihood(monkeypatch):
    pruned = ft.PLSA(100, max_iter=60, tol=0).fit(sentences())
    monkeypatch.setattr(plsa, "prune", lambda dense: None)
    dense = ft.PLSA(100, max_iter=60, tol=0).fit(sentences())
    assert np.mean(pruned.components_ == 0) > 0.9 > np.mean(dense.components_ == 0)
    assert pruned.likelihood_trace_[-1] == pytest.approx(dense.likelihood_trace_[-1], rel=0.005)
    assert np.isfinite(pruned.perplexity(sentences(50)[:, ::-1]))


def test_a_fit_stops_once_it_gains_less_than_tol_and_progress_still_ends():
    calls = []
    model = ft.PLSA(4, init="random", max_iter=1000, tol=1e-3, n_restarts=2)
    model.fit(planted_counts()[0], progress=lambda *call: calls.append(call))
    gains = np.diff(model.likelihood_trace_) / plsa.STRETCH
    assert model.n_iter_ < 1000
    assert gains[-1] < 1e-3 <= gains[:-1].min()
    assert calls == sorted(calls)
    assert calls[-1] == (2000, 2000)


@pytest.mark.parametrize("block_work", [2**22, 2**13], ids=["restarts", "blocks"])
def test_results_do_not_depend_on_threads(monkeypatch, block_work):
    monkeypatch.setattr(plsa_dense, "_BLOCK_WORK", block_work)
    counts = sentences()
    one, three = (ft.PLSA(100, max_iter=40, n_restarts=2, n_jobs=n).fit(counts) for n in (1, 3))
    assert_array_equal(one.components_, three.components_)
    assert_array_equal(one.doc_topic_, three.doc_topic_)
    assert_array_equal(one.likelihood_trace_, three.likelihood_trace_)
    assert_array_equal(one.transform(counts), three.transform(counts))


def test_restarts_differ_keep_their_streams_and_the_likeliest_wins():
    fits = fit_restarts(sentences(), 6, init="spread", n_restarts=4, max_iter=10)
    assert len({fit.likelihoods[-1] for fit in fits}) == 4
    [first] = fit_restarts(sentences(), 6, init="spread", n_restarts=1, max_iter=10)
    assert_array_equal(first.word_topic, fits[0].word_topic)
    model = ft.PLSA(6, n_restarts=4, max_iter=10, tol=0).fit(sentences())
    assert model.likelihood_trace_[-1] == max(fit.likelihoods[-1] for fit in fits)


@pytest.mark.parametrize("scale", [1e-200, 1e-3, 1e9])
def test_the_scale_of_the_weights_has_no_effect(scale):
    counts, _ = planted_counts()
    plain, scaled = (ft.PLSA(4, max_iter=20).fit(counts * factor) for factor in (1, scale))
    assert_allclose(scaled.components_, plain.components_, atol=1e-5)
    assert_allclose(plain.transform(counts * scale), plain.transform(counts), atol=1e-5)


@pytest.mark.parametrize("n_topics", [3, 200])
def test_weights_of_wildly_different_sizes_give_probabilities(n_topics):
    counts = sentences().astype(float)
    counts.data = 10 ** np.random.default_rng(0).uniform(-40, 12, counts.nnz)
    model = ft.PLSA(n_topics, max_iter=60, tol=0).fit(counts)
    assert np.isfinite(model.likelihood_trace_).all()
    for rows in (model.components_, model.doc_topic_, model.transform(counts)):
        assert_allclose(rows.sum(axis=1), 1, atol=1e-5)


def test_unseen_words_are_ignored():
    model = ft.PLSA(2).fit([[4, 1, 0], [1, 4, 0]])
    assert_allclose(model.transform([[3, 1, 50]]), model.transform([[3, 1, 0]]), atol=1e-6)
    assert_allclose(model.transform([[0, 0, 2]]), 0.5)


def test_memory_is_linear_in_entries_and_factors():
    counts, n_topics = sentences(2000, 1000), 256
    ft.PLSA(n_topics, max_iter=25).fit(counts)  # compile
    tracemalloc.start()
    ft.PLSA(n_topics, max_iter=25).fit(counts)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 600 * counts.nnz + 12 * sum(counts.shape) * n_topics


@pytest.mark.parametrize(
    "params",
    [
        {"init": "svd"},
        {"max_iter": 0},
        {"tol": -1},
        {"n_restarts": 10**9},
        {"fold_in_iter": 2.5},
        {"n_jobs": 0},
    ],
)
def test_a_bad_option_is_named(params):
    with pytest.raises(ft.InputError, match=next(iter(params))):
        ft.PLSA(2, **params).fit([[1, 2]])
