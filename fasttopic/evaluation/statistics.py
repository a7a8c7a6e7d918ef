"""Intervals and paired tests for means over clusters. Each column of the input is one measure."""

from collections.abc import Iterator

import numpy as np
from threadpoolctl import ThreadpoolController

N_RESAMPLES = 10_000

#: Random numbers drawn at a time, which bounds memory.
_BLOCK = 1 << 20

# BLAS's threads slow these thin products down, and make their last digits depend on the machine.
_on_one_thread = ThreadpoolController().wrap(limits=1, user_api="blas")


@_on_one_thread
def bootstrap_interval(scores: np.ndarray, seed: int) -> np.ndarray:
    """The percentile bootstrap's 95% interval of the mean: (clusters, columns) to (2, columns)."""
    rng = np.random.default_rng(seed)
    n = len(scores)
    means = []
    for rows in _blocks(n):
        draws = rng.integers(n, size=(rows, n)) + n * np.arange(rows)[:, None]
        times_drawn = np.bincount(draws.ravel(), minlength=rows * n).reshape(rows, n)
        means.append(times_drawn @ scores / n)
    return np.quantile(np.concatenate(means), [0.025, 0.975], axis=0)


@_on_one_thread
def paired_p_values(differences: np.ndarray, seed: int) -> np.ndarray:
    """Two-sided randomization test that the mean is 0: (clusters, columns) to (columns,).

    If two systems are alike, each cluster's difference is as likely to have either sign. With few
    clusters every choice of signs is tried, and the test is exact.
    """
    n = len(differences)
    observed = np.abs(differences.sum(axis=0)) - 1e-12 * n  # ties count, despite rounding

    def count_as_large(flips: np.ndarray) -> np.ndarray:
        return (np.abs((1.0 - 2.0 * flips) @ differences) >= observed).sum(axis=0)

    if n < N_RESAMPLES.bit_length():
        return count_as_large(np.arange(2**n)[:, None] >> np.arange(n) & 1) / 2**n
    rng = np.random.default_rng(seed)
    counts = [count_as_large(rng.integers(2, size=(rows, n), dtype=bool)) for rows in _blocks(n)]
    return (np.sum(counts, axis=0) + 1) / (N_RESAMPLES + 1)  # the observed signs are one more draw


def _blocks(n_clusters: int) -> Iterator[int]:
    step = max(1, _BLOCK // n_clusters)
    return (min(step, N_RESAMPLES - done) for done in range(0, N_RESAMPLES, step))
