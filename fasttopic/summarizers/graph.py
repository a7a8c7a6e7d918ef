"""PageRank over sentences, without the sentence-by-sentence matrix."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

_TOLERANCE = 1e-6  # on the total change of the probabilities in one step


def rank_sentences(
    vectors: csr_array, scales: np.ndarray, prior: np.ndarray, damping: float
) -> np.ndarray:
    """How often a random walk over the sentences visits each; the result sums to 1.

    The edge between two different sentences weighs (vectors[i] · vectors[j]) (scales[i] ·
    scales[j]). The walk follows an edge with probability `damping`; otherwise, and from a sentence
    without edges, it jumps to a sentence in proportion to `prior`.

    Args:
        vectors: (sentences, terms), not negative.
        scales: (sentences, a few).
        prior: (sentences,), with a positive sum.
        damping: Below 1.
    """
    sum_over_neighbours = _multiplier(vectors, scales)
    degree = sum_over_neighbours(np.ones(len(prior)))
    per_edge = np.divide(damping, degree, out=np.zeros_like(degree), where=degree > 0)
    visits = prior = prior / prior.sum()
    while True:
        arriving = sum_over_neighbours(visits * per_edge)
        before, visits = visits, arriving + (1 - arriving.sum()) * prior
        if np.abs(visits - before).sum() < _TOLERANCE:
            return visits


def _multiplier(vectors: csr_array, scales: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """The product with the matrix of edges, taken through the terms in time linear in `vectors`."""
    # Without the terms that link nothing, a sentence with no edges has a degree of exactly 0.
    shared = vectors[:, np.flatnonzero(np.bincount(vectors.indices) > 1)].astype(np.float64)
    transposed = shared.T
    loops = shared.power(2).sum(axis=1) * (scales**2).sum(axis=1)

    def multiply(values: np.ndarray) -> np.ndarray:
        by_term = transposed @ (scales * values[:, None])
        return np.einsum("ij,ij->i", shared @ by_term, scales) - loops * values

    return multiply
