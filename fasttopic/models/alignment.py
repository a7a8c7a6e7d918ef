"""Averaging Gibbs samples whose topics come in no fixed order.

Topics are paired by the Hungarian algorithm so that the squared Hellinger distances between their
word distributions have the least sum. That distance is 1 minus the Bhattacharyya coefficient,
sum_w sqrt(p_w q_w), which needs only the words that a topic holds.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from fasttopic.kernels.samples import add_sample, overlap_with
from fasttopic.kernels.vectors import LANES
from fasttopic.models.samplers import Tokens, pad_topics

_TILE = 256


class SampleSums:
    """Counts and alpha summed over samples, each relabelled to match the sum so far."""

    def __init__(self, tokens: Tokens, n_topics: int) -> None:
        self.n_samples = 0
        self._word_starts = tokens.word_starts
        self._padded = np.zeros((tokens.n_words, pad_topics(n_topics, LANES)), np.float32)
        self.word_topic = self._padded[:, :n_topics]
        self.doc_topic = np.zeros((len(tokens.lengths), n_topics), np.float32)
        self.totals, self.alpha = np.zeros(n_topics), np.zeros(n_topics)

    def add_sample(self, topics: np.ndarray, doc_topic: np.ndarray, alpha: np.ndarray) -> None:
        """Add the tokens' topics, their (documents, topics) counts, and the alpha in use."""
        totals, order = doc_topic.sum(axis=0), np.arange(len(alpha))
        if self.n_samples:
            overlap = overlap_with(self._word_starts, topics, self._padded)
            order = self._best_order(overlap[: len(alpha), : len(alpha)], totals)
        add_sample(self._word_starts, topics, order.argsort(), self._padded)
        self._add_in_order(order, doc_topic, totals, alpha, 1)

    def add_chain(self, other: "SampleSums") -> np.ndarray:
        """Add another chain's sums, and return which of its topics went to each of these."""
        # Sparse, because a topic holds few of the words, and because it keeps BLAS's threads out.
        overlap = sparse.csr_array(other.word_topic).sqrt().T @ np.sqrt(self.word_topic)
        order = self._best_order(overlap, other.totals)
        self.word_topic += other.word_topic.take(order, axis=1)
        self._add_in_order(order, other.doc_topic, other.totals, other.alpha, other.n_samples)
        return order

    def word_probabilities(self, beta: float) -> np.ndarray:
        """P(word | topic), (topics, words), from the mean counts."""
        return _normalized(self.word_topic.T, self.n_samples * beta)

    def topic_probabilities(self) -> np.ndarray:
        """P(topic | document), (documents, topics), from the mean counts and the mean alpha."""
        return _normalized(self.doc_topic, self.alpha)

    def _best_order(self, overlap: np.ndarray, totals: np.ndarray) -> np.ndarray:
        from scipy.optimize import linear_sum_assignment

        coefficients = overlap.T / np.sqrt(np.maximum(self.totals[:, None] * totals, 1))
        return linear_sum_assignment(coefficients, maximize=True)[1]

    def _add_in_order(
        self,
        order: np.ndarray,
        doc_topic: np.ndarray,
        totals: np.ndarray,
        alpha: np.ndarray,
        n: int,
    ) -> None:
        self.doc_topic += doc_topic.take(order, axis=1)
        self.totals += totals[order]
        self.alpha += alpha[order]
        self.n_samples += n


def merge_chains(chains: Sequence[SampleSums], beta: float) -> np.ndarray:
    """Add the other chains to the first, and return how well each topic agrees across them.

    That is its Bhattacharyya coefficient, averaged over the pairs of chains.
    """
    merged, *others = chains
    if not others:
        return np.ones(len(merged.totals))
    earlier_roots, agreement = np.sqrt(merged.word_probabilities(beta)), 0.0
    for chain in others:
        roots = np.sqrt(chain.word_probabilities(beta))[merged.add_chain(chain)]
        agreement += np.einsum("kw,kw->k", roots, earlier_roots)
        earlier_roots += roots
    return np.minimum(agreement / (len(chains) * len(others) / 2), 1)


def _normalized(counts: np.ndarray, prior: float | np.ndarray) -> np.ndarray:
    rows = np.empty(counts.shape)
    for start in range(0, counts.shape[1], _TILE):  # transposing all at once thrashes the cache
        rows[:, start : start + _TILE] = counts[:, start : start + _TILE]
    rows += prior
    rows /= rows.sum(axis=1, keepdims=True)
    return rows
