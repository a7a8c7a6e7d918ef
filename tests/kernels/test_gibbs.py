"""The samplers against the exact posterior, on corpora small enough to enumerate."""

import numpy as np
import pytest
from scipy import stats

from fasttopic.kernels.draws import next_uniforms, seed_streams
from fasttopic.kernels.gibbs_chain import sweep_new_documents
from fasttopic.kernels.jit import inlined
from fasttopic.kernels.vectors import LANES, store
from fasttopic.models.checks import check_counts
from fasttopic.models.samplers import ChainKey, ChainSampler, LaneSampler, Tokens, new_chain
from tests.naive import lda as naive

# A word repeated within and across documents, an empty document and an unused word.
COUNTS = np.array([[2, 1, 0], [0, 0, 0], [1, 1, 0]])
ALPHA, BETA = np.array([0.4, 0.8, 1.3]), 0.3
N_SAMPLES, LAG = 32_000, 4


def token_pairs(tokens):
    words = np.repeat(np.arange(tokens.n_words), np.diff(tokens.word_starts))
    return list(zip(tokens.documents, words, strict=True))


def p_value(samples, probabilities):
    """Pearson's test of (samples, tokens) topics against each assignment's probability."""
    states = np.ravel_multi_index(np.transpose(samples), [len(ALPHA)] * len(samples[0]))
    observed = np.bincount(states, minlength=len(probabilities))
    return stats.chisquare(observed, probabilities * len(samples)).pvalue


def advance(sampler, n_sweeps):
    assert sum(sampler.sweep(n_sweeps, moments=False)) == n_sweeps


def in_lanes(tokens, n_topics):
    return LaneSampler(tokens, [ChainKey(0, n_topics, i) for i in range(LANES)], 0.1, BETA)


def alone(tokens, n_topics, n_blocks=1):
    return ChainSampler(tokens, ChainKey(0, n_topics, 0), 0.1, BETA, n_blocks)


@pytest.mark.parametrize(
    ("start", "n_topics", "live"),
    [
        (in_lanes, 3, [0, 1, 2]),
        (in_lanes, 7, [1, 2, 5]),
        (in_lanes, 31, [0, 17, 30]),
        (alone, 3, [0, 1, 2]),
        (alone, 40, [7, 15, 34]),
        (alone, 40, [2, 18, 26]),
    ],
)
def test_state_frequencies_match_the_exact_posterior(start, n_topics, live):
    tokens = Tokens.from_counts(check_counts(COUNTS))
    sampler = start(tokens, n_topics)
    sampler.state.alpha[:] = 0  # three live topics, spread over the vectors and their lanes
    sampler.state.alpha[live] = ALPHA[:, None]
    advance(sampler, 200)
    samples = []
    while len(samples) < N_SAMPLES:
        advance(sampler, LAG)
        samples += [sampler.topics(chain).copy() for chain in range(len(sampler.keys))]
    assert np.isin(samples, live).all()
    exact = naive.posterior(token_pairs(tokens), COUNTS.shape, ALPHA, BETA)
    assert p_value(np.searchsorted(live, samples), exact) > 0.001


def test_the_posterior_test_catches_a_token_left_in_the_counts():
    pairs = token_pairs(Tokens.from_counts(check_counts(COUNTS)))
    corpus = (pairs, COUNTS.shape, ALPHA, BETA)
    exact = naive.posterior(*corpus)
    np.testing.assert_allclose(naive.stationary(*corpus, remove_token=True), exact)
    mistaken = naive.stationary(*corpus, remove_token=False)
    observed = np.random.default_rng(0).multinomial(N_SAMPLES, mistaken)
    assert stats.chisquare(observed, exact * N_SAMPLES).pvalue < 1e-9


def test_a_new_documents_states_match_the_exact_posterior():
    words, live = np.array([0, 0, 1, 2], np.int32), [3, 11, 20]
    components = np.random.default_rng(0).dirichlet([4, 4, 4], len(live))
    alpha, word_topic = np.zeros(32), np.ones((3, 32), np.float32)
    alpha[live], word_topic[:, live] = ALPHA, components.T
    chain, rng, samples = new_chain(np.zeros(4, np.uint16), 1, alpha), np.random.default_rng(0), []
    for sweep in range(8000 * LAG):
        chain.streams[:] = seed_streams(rng)
        sweep_new_documents(chain, words, np.array([4]), word_topic, sweep == 0)
        samples.append(chain.topics.copy())
    exact = naive.posterior_of_new_document(words, components, ALPHA)
    assert p_value(np.searchsorted(live, samples[::LAG]), exact) > 0.001


@pytest.mark.parametrize("n_topics", [1, 5, 27, 70])
@pytest.mark.parametrize("start", [in_lanes, alone, lambda *args: alone(*args, n_blocks=3)])
def test_counts_are_conserved(start, n_topics):
    counts = np.random.default_rng(n_topics).poisson(0.7, (9, 40)) * (np.arange(9) % 4 > 0)[:, None]
    tokens = Tokens.from_counts(check_counts(counts))
    sampler = start(tokens, n_topics)
    assert sum(sampler.sweep(7, moments=True)) == 7
    state, totals = sampler.state, sampler.state.totals
    for chain in range(len(sampler.keys)):
        topics = sampler.topics(chain)
        doc_topic, topic_word = naive.tables(token_pairs(tokens), topics, counts.shape, len(totals))
        assert topics.max() < n_topics
        assert (doc_topic.sum(axis=1) == counts.sum(axis=1)).all()
        assert (topic_word.sum(axis=0) == counts.sum(axis=0)).all()
        assert (state.doc_topic[:, :, chain] == doc_topic).all()
        assert (totals[:, chain] == doc_topic.sum(axis=0)).all()
        if start is in_lanes:
            assert (state.word_topic[:, :, chain] == topic_word.T).all()


def test_blocks_redraw_every_token_in_a_sweep():
    counts = np.random.default_rng(0).poisson(0.5, (20, 30))
    sampler = alone(Tokens.from_counts(check_counts(counts)), 5000, n_blocks=4)
    before = sampler.topics(0).copy()
    sampler.state.alpha[:5000] = 1000  # so a redrawn token almost never stays
    advance(sampler, 1)
    assert (sampler.topics(0) == before).mean() < 0.01


def test_uniforms_are_the_top_bits_of_xoshiro128_plus():
    @inlined
    def fill(streams, draws):
        for i in range(len(draws)):
            store(draws, i * LANES, next_uniforms(streams))

    streams, draws = seed_streams(np.random.default_rng(0)), np.empty((50, LANES), np.float32)
    expected = np.transpose([naive.xoshiro128_plus(state, 50) for state in streams.T]) >> 8
    fill(streams, draws)
    assert (draws * 2**24 == expected).all()
