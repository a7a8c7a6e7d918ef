import threading

import numpy as np
import pytest
from scipy import sparse
from scipy.special import logsumexp

from fasttopic.errors import InputError
from fasttopic.models import samplers
from fasttopic.models.lda import LDA, fit_topic_counts
from fasttopic.models.storage import load_model
from tests.naive import lda as naive

ALPHA = np.array([0.2, 0.4, 0.6, 1.0])
TOPICS = np.kron(np.eye(4), np.full(10, 0.1))  # four topics of ten words each
MIXTURES = np.random.default_rng(0).dirichlet(ALPHA, 300)
PLANTED = np.random.default_rng(1).multinomial(100, MIXTURES @ TOPICS)
SMALL = PLANTED[:12]


def assert_same_fit(one, other):
    for name in LDA._arrays:
        np.testing.assert_array_equal(getattr(one, name), getattr(other, name), name)


def assert_distributions(rows, shape):
    assert rows.shape == shape
    assert (rows > 0).all()
    np.testing.assert_allclose(rows.sum(axis=1), 1, 1e-6)


@pytest.mark.parametrize(
    "options", [{}, {"optimize_alpha": "moments"}, {"n_chains": 1, "n_blocks": 3, "n_jobs": 1}]
)
def test_planted_topics_mixtures_and_alpha_are_recovered(options):
    model = LDA(4, n_chains=2, n_iter=300).set_params(**options).fit(PLANTED)
    order = (TOPICS @ model.components_.T).argmax(axis=1)
    np.testing.assert_allclose(model.components_[order], TOPICS, atol=0.025)
    np.testing.assert_allclose(model.alpha_[order], ALPHA, rtol=0.25)
    for mixtures in (model.doc_topic_, model.transform(PLANTED)):
        assert abs(mixtures[:, order] - MIXTURES).mean() < 0.04
    assert model.topic_agreement_.min() > 0.98


def test_chains_disagree_about_topics_that_are_not_there():
    noise = np.random.default_rng(0).poisson(0.05, (60, 600))
    assert LDA(10, n_iter=20).fit(noise).topic_agreement_.max() < 0.8


@pytest.mark.parametrize("optimize_alpha", [True, False, "moments"])
def test_a_model_does_not_depend_on_the_chains_that_share_its_vectors(optimize_alpha):
    model = LDA(1, n_iter=30, n_chains=3, optimize_alpha=optimize_alpha, n_jobs=2)
    ks = [5, 1, 2, 26, 27, 30, 33, 150, 5]
    for k, together in zip(ks, fit_topic_counts(model, SMALL, ks), strict=True):
        assert together.get_params() == model.get_params() | {"n_topics": k}
        assert_same_fit(together, LDA(**together.get_params()).fit(SMALL))
    assert not hasattr(model, "components_")


@pytest.mark.parametrize("options", [{"n_chains": 20}, {"n_topics": 200}, {"n_blocks": 4}])
def test_results_do_not_depend_on_the_number_of_threads(options):
    one, three = (LDA(6, n_iter=12, n_jobs=n).set_params(**options).fit(SMALL) for n in (1, 3))
    assert_same_fit(one, three)
    np.testing.assert_array_equal(one.transform(SMALL), three.transform(SMALL))


def test_seeds_and_chains_have_their_own_random_numbers():
    traces = [LDA(4, n_iter=2, random_state=s).fit(SMALL).likelihood_traces_[:, -1] for s in (0, 1)]
    assert len(np.unique(traces)) == 10


def test_a_new_document_is_transformed_alike_alone_and_in_a_batch():
    model = LDA(4, n_iter=20).fit(SMALL)
    batch = model.transform(PLANTED)
    for row in (0, 170, 299):
        np.testing.assert_array_equal(model.transform(PLANTED[[row]])[0], batch[row])
    np.testing.assert_allclose(
        model.transform(np.zeros((1, 40)))[0], model.alpha_ / sum(model.alpha_), 1e-6
    )
    assert model.transform(np.zeros((0, 40))).shape == (0, 4)


@pytest.mark.parametrize(
    ("options", "samples"),
    [
        ({"n_iter": 1}, [1]),
        ({"n_iter": 50}, range(26, 51, 2)),
        ({"n_iter": 50, "burn_in": 0}, range(5, 51, 5)),
        ({"n_iter": 50, "thin": 100}, [50]),
        ({"n_iter": 12_000, "burn_in": 2000, "thin": 100}, range(2100, 12_001, 100)),
    ],
)
def test_samples_follow_the_schedule(options, samples):
    model = LDA(2, **options).fit([[1, 2], [3, 0]])
    assert list(model.trace_sweeps_[model.trace_sweeps_ > model.burn_in_]) == list(samples)
    assert model.likelihood_traces_.shape == (5, len(model.trace_sweeps_))


def test_likelihood_rises_and_chains_mix():
    model = LDA(4, n_iter=1000, thin=10, beta=0.5).fit(PLANTED[:60])
    assert (model.likelihood_traces_[:, 0] < model.likelihood_traces_[:, -1]).all()
    assert model.rhat_ < 1.2


def test_harmonic_mean_approaches_the_exact_corpus_likelihood():
    tokens, alpha, logs = [(0, 0), (0, 0), (0, 1), (1, 1)], np.full(2, 0.5), []
    for topics in np.ndindex(2, 2, 2, 2):
        doc_topic, topic_word = naive.tables(tokens, topics, (2, 2), 2)
        logs.append(naive.log_polya(doc_topic, alpha) + naive.log_polya(topic_word, 1.0))
    model = LDA(2, n_iter=800, thin=1, alpha=0.5, beta=1, optimize_alpha=False)
    assert model.fit([[2, 1], [0, 1]]).log_likelihood_ == pytest.approx(logsumexp(logs), abs=0.03)


def test_fixed_alpha_is_kept_as_given():
    assert list(LDA(2, n_iter=20, alpha=0.3, optimize_alpha=False).fit(SMALL).alpha_) == [0.3, 0.3]


@pytest.mark.parametrize("n_blocks", [1, 2], ids=["in lanes", "alone"])
def test_alpha_may_differ_between_topics(n_blocks, tmp_path):
    alpha, counts = np.array([20, 0.5, 2]), np.vstack([np.ones((50, 4)), np.zeros(4)])
    # With so large a beta the words say nothing, and the tokens follow the prior.
    model = LDA(3, n_chains=1, n_iter=40, burn_in=39, n_blocks=n_blocks, optimize_alpha=False)
    model.set_params(alpha=alpha, beta=1e6)
    np.testing.assert_array_equal(model.fit(counts).alpha_, alpha)
    np.testing.assert_allclose(model.doc_topic_[-1], alpha / alpha.sum(), 1e-6)
    np.testing.assert_allclose(model.doc_topic_.mean(axis=0), alpha / alpha.sum(), atol=0.02)
    model.save(tmp_path / "model")
    assert_same_fit(load_model(tmp_path / "model").fit(counts), model)


def test_equal_alphas_are_the_same_as_one():
    assert_same_fit(*(LDA(3, n_iter=20, alpha=alpha).fit(SMALL) for alpha in (0.3, [0.3] * 3)))
    with pytest.raises(InputError, match="each of the 4 topics, not 3"):
        fit_topic_counts(LDA(alpha=[0.3] * 3), SMALL, [3, 4])


@pytest.mark.parametrize("options", [{}, {"optimize_alpha": "moments"}, {"n_blocks": 5}])
@pytest.mark.parametrize("counts", [[[1]], [[4, 0, 7]], [[0, 0], [1.0, 2.0], [0, 0]]])
@pytest.mark.parametrize("n_topics", [1, 3, 40])
def test_tiny_corpora_give_distributions(counts, n_topics, options):
    model = LDA(n_topics, n_iter=20, n_jobs=1, **options).fit(counts)
    assert_distributions(model.components_, (n_topics, len(counts[0])))
    assert_distributions(model.doc_topic_, (len(counts), n_topics))
    assert_distributions(model.transform(counts), (len(counts), n_topics))
    assert all(np.isfinite(getattr(model, name)).all() for name in LDA._arrays)


@pytest.mark.parametrize("alpha", [1e-6, 1e6])
@pytest.mark.parametrize("beta", [1e-6, 1e6])
@pytest.mark.parametrize("n_topics", [3, 30, 300])
def test_the_extreme_priors_work(alpha, beta, n_topics):
    model = LDA(n_topics, n_iter=4, alpha=alpha, beta=beta, optimize_alpha=False).fit(SMALL[:2])
    assert_distributions(model.transform(SMALL[:4]), (4, n_topics))
    assert np.isfinite(model.likelihood_traces_).all()


def test_counts_stay_exact_past_the_whole_numbers_of_float32():
    counts = sparse.csr_array([[2**24 + 2**20, 2**20]])
    model = LDA(1, n_chains=1, n_iter=1).fit(counts)
    np.testing.assert_allclose(model.components_, [[17 / 18, 1 / 18]], 1e-6)
    expected = naive.log_polya(counts.toarray(), 0.01)
    assert model.log_likelihood_ == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("options", [{"n_chains": 9}, {"n_chains": 1}, {"n_blocks": 2}])
def test_progress_counts_every_sweep_of_every_chain(options):
    calls, model = [], LDA(1, n_iter=25, n_jobs=2, **options)
    fit_topic_counts(model, SMALL, [2, 40], progress=lambda *call: calls.append(call))
    assert calls == sorted(calls)
    assert calls[-1] == (2 * model.n_chains * 25,) * 2


@pytest.mark.parametrize("options", [{"n_chains": 20}, {"n_topics": 200}, {"n_blocks": 2}])
def test_an_interrupt_stops_a_long_fit_and_leaves_no_thread_or_half_model(options):
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    model, n_threads = (
        LDA(4, n_iter=10**9, n_jobs=2).set_params(**options),
        threading.active_count(),
    )
    with pytest.raises(KeyboardInterrupt):
        model.fit(SMALL, progress=interrupt)
    assert threading.active_count() == n_threads
    assert not hasattr(model, "components_")


def test_a_sweep_too_long_for_one_stretch_is_split(monkeypatch):
    monkeypatch.setattr(samplers, "STRETCH_NS", 5e4)
    calls = []
    model = LDA(4, n_chains=1, n_iter=100).fit(PLANTED, progress=lambda done, _: calls.append(done))
    assert calls.count(1) > 5
    assert (TOPICS @ model.components_.T).max(axis=1).min() > 0.095


@pytest.mark.parametrize(
    "options",
    [
        {"n_chains": 0},
        {"n_iter": 0},
        {"burn_in": 500},
        {"burn_in": -1},
        {"thin": 0},
        {"alpha": 0},
        {"alpha": [0.1, 0.2, 0.3]},
        {"alpha": [0.1, 0]},
        {"alpha": np.ones((2, 2))},
        {"beta": np.nan},
        {"optimize_alpha": "minka"},
        {"optimize_alpha": 10},
        {"n_blocks": 1.5},
        {"n_jobs": 0},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(InputError, match=f"^{next(iter(options))} must"):
        LDA(2, **options).fit(SMALL)


def test_more_tokens_than_a_count_can_hold_are_refused():
    with pytest.raises(InputError, match="at most 2,147,483,647"):
        LDA(2).fit([[2**30, 2**30]])
    with pytest.raises(InputError, match="at most 2,147,483,647"):
        LDA(2, n_iter=1).fit([[1, 1]]).transform([[2**31, 0]])


@pytest.mark.parametrize(
    ("counts", "ks"), [(SMALL, []), (SMALL, [2, 0]), ([[0]], [2]), ([[0.5]], [2])]
)
def test_fitting_several_sizes_checks_its_input(counts, ks):
    with pytest.raises(InputError):
        fit_topic_counts(LDA(1), counts, ks)
