import math

import numpy as np
import pytest

from fasttopic.kernels.samples import Sample, log_likelihoods, overlap_with
from fasttopic.models import alignment
from fasttopic.models.alignment import SampleSums, merge_chains
from fasttopic.models.checks import check_counts
from fasttopic.models.diagnostics import log_harmonic_mean, split_rhat
from fasttopic.models.samplers import Tokens
from tests.naive import lda as naive

N_TOPICS = 11
COUNTS = np.random.default_rng(0).poisson(1.5, (12, 66))
TOKENS = Tokens.from_counts(check_counts(COUNTS))
WORDS = np.repeat(np.arange(66), COUNTS.sum(axis=0))
ALPHA = np.linspace(0.1, 2, N_TOPICS)


def tables(topics):
    return naive.tables(zip(TOKENS.documents, WORDS, strict=True), topics, COUNTS.shape, N_TOPICS)


def noisy_topics(rng):
    """Each word has a topic of its own, which a third of its tokens stray from."""
    strays = rng.integers(N_TOPICS, size=len(WORDS))
    return np.where(rng.random(len(WORDS)) < 1 / 3, strays, WORDS % N_TOPICS)


def as_sample(topics):
    doc_topic = tables(topics)[0].astype(np.int32)[:, :, None].copy()
    return Sample(TOKENS.word_starts, topics.astype(np.uint16), doc_topic, 0)


def summed(samples, labellings):
    sums = SampleSums(*COUNTS.shape, N_TOPICS)
    for topics, labels in zip(samples, labellings, strict=True):
        sample = as_sample(labels[topics])
        sums.add_sample(sample, sample.doc_topic.sum(axis=(0, 2)), ALPHA[labels.argsort()])
    return sums


@pytest.mark.parametrize("n_chains", [1, 3])
def test_permuted_topics_are_realigned_within_and_across_chains(n_chains, monkeypatch):
    monkeypatch.setattr(alignment, "_TOPICS_AT_ONCE", 4)
    rng = np.random.default_rng(1)
    samples = np.array([noisy_topics(rng) for _ in range(6)])
    labellings = np.array([np.arange(N_TOPICS), *(rng.permutation(N_TOPICS) for _ in range(5))])
    chains = list(map(summed, np.split(samples, n_chains), np.split(labellings, n_chains)))
    merge_chains(chains)
    doc_topic, topic_word = map(sum, zip(*map(tables, samples), strict=True))
    np.testing.assert_array_equal(chains[0].doc_topic, doc_topic)
    np.testing.assert_array_equal(chains[0].topic_word, topic_word)
    np.testing.assert_allclose(chains[0].alpha, 6 * ALPHA)


def test_agreement_is_the_mean_bhattacharyya_coefficient_of_pairs_of_chains():
    rng = np.random.default_rng(2)
    chains = [summed([noisy_topics(rng)], [np.arange(N_TOPICS)]) for _ in range(3)]
    a, b, c = (np.sqrt(chain.topic_word / chain.totals[:, None]) for chain in chains)
    np.testing.assert_allclose(merge_chains(chains), (a * b + a * c + b * c).sum(axis=1) / 3, 1e-5)


def test_overlap_is_the_product_of_the_tables_roots():
    rng = np.random.default_rng(3)
    topics, reference = noisy_topics(rng), rng.random((N_TOPICS, 66), np.float32)
    overlap = overlap_with(as_sample(topics), reference)[:, :N_TOPICS]
    np.testing.assert_allclose(overlap, np.sqrt(tables(topics)[1]) @ np.sqrt(reference.T), 1e-5)


@pytest.mark.parametrize("beta", [1e-6, 0.01, 1e6])
def test_likelihoods_equal_the_gamma_function_form(beta):
    topics = noisy_topics(np.random.default_rng(4))
    doc_topic, topic_word = tables(topics)
    found = log_likelihoods(as_sample(topics), ALPHA, beta)
    expected = naive.log_polya(topic_word, beta), naive.log_polya(doc_topic, ALPHA)
    np.testing.assert_allclose(found, expected, 1e-8)


def test_rhat_is_near_one_only_for_chains_that_agree_and_do_not_drift():
    noise = np.random.default_rng(5).normal(size=(4, 500))
    assert split_rhat(noise) == pytest.approx(1, abs=0.01)
    assert split_rhat(noise + np.arange(4)[:, None]) > 1.3
    assert split_rhat(noise[:1] + np.linspace(0, 5, 500)) > 1.3


def test_rhat_of_short_and_constant_traces():
    assert split_rhat(np.array([[0.0, 2, 4, 6]])) == pytest.approx(math.sqrt(1 / 2 + 8 / 2))
    assert split_rhat(np.full((5, 10), -7.3)) == 1
    assert math.isnan(split_rhat(np.ones((5, 3))))


def test_harmonic_mean_works_far_below_the_least_float():
    assert log_harmonic_mean(np.log([1, 4, 4]) - 1e5) == pytest.approx(math.log(2) - 1e5, abs=1e-9)
