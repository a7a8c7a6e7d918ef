"""Estimates of LDA's asymmetric Dirichlet prior from the documents' topic counts.

Both kernels serve several chains at once. They take `counts` (documents, topics, chains) int32 and
`lengths` (documents,), and change `alpha` (topics, chains) float32 in place. An alpha of 0 marks
a topic that its chain does not have, and stays 0.
"""

import math

import numpy as np

from fasttopic.kernels.jit import kernel

#: Priors stay in this range, where no weight that a sampler forms can underflow or overflow.
MIN_PRIOR, MAX_PRIOR = 1e-6, 1e6

# An estimate stops short of MIN_PRIOR, so that a topic that has emptied can still come back.
_MIN_ESTIMATE = 1e-4
_ROUNDING = 1e-12
_FIXED_POINT_STEPS = 5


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
                if alpha[k, chain] > 0:
                    estimate = first[k, chain] / n_used * total  # (26)
                    alpha[k, chain] = min(max(estimate, _MIN_ESTIMATE), MAX_PRIOR)


@kernel
def step_fixed_point(counts: np.ndarray, lengths: np.ndarray, alpha: np.ndarray) -> None:
    """A few steps of Minka's fixed-point iteration towards the most likely alpha.

    A step multiplies alpha_k by the ratio of sum_d [digamma(n_dk + alpha_k) - digamma(alpha_k)]
    to the same sum over lengths and alpha's total. Each difference is sum_{i < n} 1 / (alpha + i),
    so histograms of the counts replace both digamma and the passes over the documents.
    """
    n_documents, n_topics, n_chains = counts.shape
    histogram_ends = np.zeros(n_topics + 2, np.int64)  # the lengths come last, as one more topic
    for chain in range(n_chains):
        for k in range(n_topics + 2):
            histogram_ends[k] = 0
        for d in range(n_documents):
            histogram_ends[-1] = max(histogram_ends[-1], lengths[d])
            for k in range(n_topics):
                histogram_ends[k + 1] = max(histogram_ends[k + 1], counts[d, k, chain])
        for k in range(n_topics + 1):
            histogram_ends[k + 1] += histogram_ends[k] + 1
        histograms = np.zeros(histogram_ends[-1], np.int32)
        for d in range(n_documents):
            histograms[histogram_ends[-2] + lengths[d]] += 1
            for k in range(n_topics):
                histograms[histogram_ends[k] + counts[d, k, chain]] += 1
        for _ in range(_FIXED_POINT_STEPS):
            total = 0.0
            for k in range(n_topics):
                total += alpha[k, chain]
            divisor = _sum_digamma_gaps(histograms, histogram_ends[-2], histogram_ends[-1], total)
            for k in range(n_topics):
                prior = np.float64(alpha[k, chain])
                if prior > 0:
                    gaps = _sum_digamma_gaps(
                        histograms, histogram_ends[k], histogram_ends[k + 1], prior
                    )
                    alpha[k, chain] = min(max(prior * gaps / divisor, _MIN_ESTIMATE), MAX_PRIOR)


@kernel
def _sum_digamma_gaps(histograms: np.ndarray, start: int, end: int, prior: float) -> float:
    """Sum digamma(n + prior) - digamma(prior) over histograms[start + n] documents for each n."""
    total, n_at_least = 0.0, 0
    for n in range(end - start - 1, 0, -1):
        n_at_least += histograms[start + n]
        total += n_at_least / (prior + (n - 1))
    return total
