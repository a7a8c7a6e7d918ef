"""The EM kernels, driven through the classes that own their arrays, against the naive version."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from fasttopic.kernels.em_pruned import THRESHOLD
from fasttopic.models import plsa_dense, plsa_pruned
from fasttopic.models.checks import check_counts
from fasttopic.models.plsa import fit_restarts
from fasttopic.models.plsa_dense import DenseEM, Problem
from tests.naive import plsa as naive


@pytest.fixture(params=["one block", "many blocks"])
def blocks(request, monkeypatch):
    if request.param == "many blocks":
        monkeypatch.setattr(plsa_dense, "_BLOCK_WORK", 500)
        monkeypatch.setattr(plsa_pruned, "_PAIRS_AT_ONCE", 37)


def backwards(function, blocks):
    for block in reversed(blocks):
        function(block)


def random_counts(seed):
    """Fractional weights in rows of every length, with an empty row and an unused word."""
    rng = np.random.default_rng(seed)
    counts = rng.uniform(0.2, 4, (40, 30)) * (rng.random((40, 30)) < rng.random((40, 1)) * 0.4)
    counts[3], counts[:, 5] = 0, 0
    return counts


def probabilities(state, n_topics):
    doc_topic, word_topic = (factor[:, :n_topics].astype(float) for factor in state.factors())
    return naive.normalize(doc_topic, 1), word_topic


def assert_same_model(counts, actual, expected):
    filled = counts.any(axis=1)
    assert_allclose(actual[0][filled], expected[0][filled], atol=2e-4)
    assert_allclose(actual[1], expected[1], atol=2e-4)


@pytest.mark.parametrize("init", ["documents", "random"])
@pytest.mark.parametrize("n_topics", [1, 3, 8, 21, 50])
def test_dense_iterations_match_the_naive_ones(blocks, n_topics, init):
    counts = random_counts(n_topics)
    state = DenseEM(Problem(check_counts(counts), n_topics), init, np.random.default_rng(0))
    expected = probabilities(state, n_topics)
    for n_iter in (1, 2, 3):
        state.iterate(n_iter, backwards)
        for _ in range(n_iter):
            likelihood = naive.likelihood(counts, *expected)
            expected = naive.em_step(counts, *expected)
        assert state.likelihood() == pytest.approx(likelihood, abs=1e-5)
        assert_same_model(counts, probabilities(state, n_topics), expected)


@pytest.mark.parametrize("n_prunings", [0, 1, 3])
@pytest.mark.parametrize("n_topics", [1, 5, 21])
def test_pruned_iterations_match_naive_ones_over_the_live_pairs(
    blocks, monkeypatch, n_topics, n_prunings
):
    monkeypatch.setattr(plsa_pruned, "_PAIR_WORK", 1)  # prune however many pairs are alive
    counts = random_counts(n_topics)
    dense = DenseEM(Problem(check_counts(counts), n_topics), "random", np.random.default_rng(0))
    dense.iterate(15, backwards)
    expected = probabilities(dense, n_topics)
    alive = naive.responsibilities(*expected) > THRESHOLD
    state = plsa_pruned.prune(dense)
    for stretch in range(n_prunings + 1):
        if stretch:
            state.prune()
        state.iterate(4, backwards)
        for _ in range(4):
            likelihood = naive.likelihood(counts, *expected)
            survivors = naive.responsibilities(*expected) > THRESHOLD
            expected = naive.em_step(counts, *expected, alive)
        alive &= survivors
        assert state.likelihood() == pytest.approx(likelihood, abs=1e-4)
    assert_same_model(counts, probabilities(state, n_topics), expected)


def test_pruning_gives_up_when_its_sample_missed_many_pairs(monkeypatch):
    monkeypatch.setattr(plsa_pruned, "_sample_pairs", lambda dense: 1)
    dense = DenseEM(Problem(check_counts(random_counts(0)), 16), "random", np.random.default_rng(0))
    dense.iterate(1, backwards)
    before = dense.word_topic.copy()
    assert plsa_pruned.prune(dense) is None
    assert np.array_equal(dense.word_topic, before)


@pytest.mark.parametrize("n_topics", [1, 3, 16])
def test_fold_in_matches_the_naive_one(blocks, n_topics):
    [fit] = fit_restarts(check_counts(random_counts(0)), n_topics, n_restarts=1, max_iter=4)
    new = random_counts(1)
    new[:, 5] = new[:, 6]  # a word that the model has not seen
    expected = naive.fold_in(new, fit.word_topic.astype(float), 7)
    expected[~expected.any(axis=1)] = 1 / n_topics
    assert_allclose(fit.fold_in(check_counts(new), 7), expected, atol=1e-5)
