import numpy as np
import pytest

from fasttopic.kernels.alpha import match_moments, step_fixed_point
from tests.naive import lda as naive

PLANTED = np.array([0.3, 0.7, 1.0, 2.0])


def planted_counts(n_documents, length):
    rng = np.random.default_rng(0)
    return rng.multinomial(length, rng.dirichlet(PLANTED, n_documents))


def estimate(update, counts, times=1):
    """Run an update on one chain, beside a neighbour and with a topic that it does not have."""
    counts = np.asarray(counts)
    table = np.zeros((len(counts), counts.shape[1] + 1, 2), np.int32)
    table[:, 1:, 0] = table[:, :-1, 1] = counts
    alpha = np.full(table.shape[1:], 0.5, np.float32)
    alpha[-1, 1] = 0
    for _ in range(times):
        update(table, counts.sum(axis=1), alpha)
    assert alpha[-1, 1] == 0
    return alpha[:-1, 1]


def test_moment_matching_follows_the_equations_and_skips_empty_documents():
    counts = planted_counts(30, np.arange(30))
    np.testing.assert_allclose(estimate(match_moments, counts), naive.match_moments(counts), 1e-6)


def test_fixed_point_step_equals_minkas_digamma_form():
    counts = planted_counts(30, np.arange(30) ** 2)
    alpha = naive.minka_step(counts, np.full(4, 0.5))
    np.testing.assert_allclose(estimate(step_fixed_point, counts), alpha, 1e-5)


@pytest.mark.parametrize(("update", "length"), [(match_moments, 1000), (step_fixed_point, 10)])
def test_planted_alpha_is_recovered(update, length):
    np.testing.assert_allclose(estimate(update, planted_counts(5000, length), 150), PLANTED, 0.08)


@pytest.mark.parametrize("update", [match_moments, step_fixed_point])
@pytest.mark.parametrize(
    "counts",
    [[[3, 4, 0]], [[1, 2]] * 7, [[5, 0], [0, 5]], [[1, 0], [0, 0]], [[4, 1, 0], [1, 3, 0]]],
)
def test_alpha_stays_positive_and_finite_on_degenerate_counts(update, counts):
    alpha = estimate(update, counts, 300)
    assert ((alpha > 0) & np.isfinite(alpha)).all()


@pytest.mark.parametrize("counts", [[[3, 4, 9]], [[1, 2, 4]] * 1000])
def test_moment_matching_keeps_alpha_when_documents_do_not_vary(counts):
    assert (estimate(match_moments, counts) == 0.5).all()
