"""The likelihood of documents that a model has not seen."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from fasttopic.models.checks import check_not_empty

#: The share of each prediction that is spread evenly over the words, so that none is impossible.
SMOOTHING = 1e-3
_CELLS_AT_ONCE = 2**20


def completion_likelihood(
    counts: sparse.csr_array,
    components: np.ndarray,
    transform: Callable[[sparse.csr_array], np.ndarray],
) -> float:
    """Return the log-likelihood per token by document completion.

    Each half of a document is predicted from the topics that `transform` finds in the other half,
    so every token is scored once and none helps to predict itself.
    """
    check_not_empty(counts)
    first, second = split_tokens(counts)
    word_topic = np.ascontiguousarray(components.T)
    total = _log_likelihood(first, transform(second), word_topic)
    total += _log_likelihood(second, transform(first), word_topic)
    return float(total / counts.data.sum())


def split_tokens(counts: sparse.csr_array) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Deal the tokens into two halves by a fair coin. Every model gets the same deal."""
    rng = np.random.default_rng(0)
    fraction, whole = np.modf(counts.data)
    first, second = counts.copy(), counts.copy()
    first.data = rng.binomial(whole.astype(np.int64), 0.5) + fraction * rng.integers(
        2, size=counts.nnz
    )
    second.data -= first.data
    first.eliminate_zeros()
    second.eliminate_zeros()
    return first, second


def _log_likelihood(
    counts: sparse.csr_array, doc_topic: np.ndarray, word_topic: np.ndarray
) -> float:
    entries = counts.tocoo()
    n_words, n_topics = word_topic.shape
    step = _CELLS_AT_ONCE // n_topics
    total = 0.0
    for start in range(0, entries.nnz, step):
        part = slice(start, start + step)
        mixtures, words = doc_topic[entries.row[part]], word_topic[entries.col[part]]
        probability = np.einsum("ek,ek->e", mixtures, words, dtype=np.float64)
        smoothed = (1 - SMOOTHING) * probability + SMOOTHING / n_words
        total += (entries.data[part] * np.log(smoothed)).sum()
    return total
