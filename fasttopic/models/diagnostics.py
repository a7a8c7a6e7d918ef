"""What the likelihoods of Gibbs samples say about the chains and about the corpus."""

import math

import numpy as np


def split_rhat(traces: np.ndarray) -> float:
    """Gelman and Rubin's R-hat of (chains, samples), with each chain split into halves.

    It is near 1 when all halves look alike, and NaN with fewer than four samples a chain.
    """
    n = traces.shape[1] // 2
    if n < 2:
        return math.nan
    halves = np.concatenate([traces[:, :n], traces[:, -n:]]) - traces[0, 0]
    within, between = halves.var(axis=1, ddof=1).mean(), halves.mean(axis=1).var(ddof=1)
    if within == 0:
        return math.inf if between else 1.0
    return math.sqrt((n - 1) / n + between / within)


def log_harmonic_mean(logs: np.ndarray) -> float:
    """The logarithm of the harmonic mean of numbers that are given as logarithms."""
    least = logs.min()
    return float(least - np.log(np.exp(least - logs).mean()))
