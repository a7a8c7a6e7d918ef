"""Estimates of LDA's asymmetric Dirichlet prior from the documents' topic counts.

Both kernels serve several chains at once. They take `counts` (documents, topics, chains) int32 and
`lengths` (documents,), and change `alpha` (topics, chains) float32 in place. An alpha of 0 marks
a topic that its chain does not have, and stays 0.
"""

import math

import numpy as np

from fasttopic.kernels.jit import inlined, kernel

#: Priors stay in this range, where no weight that a sampler forms can underflow or overflow.
MIN_PRIOR, MAX_PRIOR = 1e-6, 1e6

# An estimate stops short of MIN_PRIOR, so that a topic that has emptied can still come back.
_MIN_ESTIMATE = 1e-4
_ROUNDING = 1e-12
_EXACT_TERMS = 8


@kernel
def match_moments(counts: np.ndarray, lengths: np.ndarray, alpha: np.ndarray) -> None:
    """Arora and Ravindran's equations 22 to 28.

    Empty documents are left out, and so are topics for which equation 24 is 0 or undefined. A
    chain with no other topic, as with a single document, keeps its alpha.
    """
    n_documents, n_topics, n_chains = counts.shape
    first, second = np.zeros(alpha.shape), np.zeros(alpha.shape)
    n_used = 0
    for d in range(n_documents):
        if lengths[d] > 0:
            n_used += 1
            per_token = 1 / lengths[d]
            for k in range(n_topics):
                for chain in range(n_chains):
                    share = counts[d, k, chain] * per_token
                    first[k, chain] += share
                    second[k, chain] += share * share
    for chain in range(n_chains):
        log_sum, n_terms = 0.0, 0
        for k in range(n_topics):
            mean, mean_square = first[k, chain] / n_used, second[k, chain] / n_used  # (27), (28)
            numerator, variance = mean - mean_square, mean_square - mean * mean
            if min(numerator, variance) > _ROUNDING * mean_square:
                log_sum += math.log(numerator / variance)  # (24)
                n_terms += 1
        if n_terms > 0:
            total = math.exp(log_sum / n_terms)  # (25)
            for k in range(n_topics):
                _revise(alpha, k, chain, first[k, chain] / n_used * total)  # (26)


@kernel
def step_fixed_point(counts: np.ndarray, lengths: np.ndarray, alpha: np.ndarray) -> None:
    """One step of Minka's fixed-point iteration towards the most likely alpha.

    It multiplies alpha_k by the ratio of sum_d [digamma(n_dk + alpha_k) - digamma(alpha_k)] to the
    same sum over the documents' lengths and alpha's total.
    """
    n_documents, n_topics, n_chains = counts.shape
    gaps = np.zeros(alpha.shape)
    for d in range(n_documents):
        for k in range(n_topics):
            for chain in range(n_chains):
                if counts[d, k, chain] > 0:
                    gaps[k, chain] += _digamma_gap(counts[d, k, chain], alpha[k, chain])
    for chain in range(n_chains):
        total, divisor = 0.0, 0.0
        for k in range(n_topics):
            total += alpha[k, chain]
        for length in lengths:
            divisor += _digamma_gap(length, total)
        for k in range(n_topics):
            _revise(alpha, k, chain, alpha[k, chain] * gaps[k, chain] / divisor)


@inlined
def _digamma_gap(n: int, prior: float) -> float:
    """digamma(n + prior) - digamma(prior): a few terms exactly, then an asymptotic series."""
    gap = 0.0
    for i in range(min(n, _EXACT_TERMS)):
        gap += 1 / (np.float64(prior) + i)
    if n > _EXACT_TERMS:
        low, high = 1 / (np.float64(prior) + _EXACT_TERMS), 1 / (np.float64(prior) + n)
        gap += math.log(low / high) + (low - high) / 2 + (low * low - high * high) / 12
    return gap


@inlined
def _revise(alpha: np.ndarray, k: int, chain: int, estimate: float) -> None:
    if alpha[k, chain] > 0:
        alpha[k, chain] = min(max(estimate, _MIN_ESTIMATE), MAX_PRIOR)
