import numpy as np
import pytest
from scipy import stats

from fasttopic.evaluation.statistics import bootstrap_interval, paired_p_values


@pytest.mark.parametrize("n", [40, 300])
def test_intervals_agree_with_scipy(n):
    scores = np.random.default_rng(0).beta(2, 8, (n, 2))
    expected = stats.bootstrap([scores], np.mean, method="percentile", rng=1).confidence_interval
    np.testing.assert_allclose(bootstrap_interval(scores, 0), expected, atol=0.002)


@pytest.mark.parametrize(("n", "tolerance"), [(2, 0), (13, 1e-12), (60, 0.03)])
def test_p_values_agree_with_scipy(n, tolerance):
    differences = np.random.default_rng(0).normal([0, 0.2, 0.5], 1, (n, 3)).round(1)
    expected = stats.permutation_test([differences], np.mean, permutation_type="samples", rng=1)
    np.testing.assert_allclose(paired_p_values(differences, 0), expected.pvalue, atol=tolerance)


@pytest.mark.parametrize("n", [1, 5, 50])
def test_equal_systems_have_p_1(n):
    assert paired_p_values(np.zeros((n, 1)), 0) == 1


def test_a_sampled_p_is_never_0():
    assert paired_p_values(np.ones((50, 1)), 0) == 1 / 10_001
