"""Averaging Gibbs samples whose topics come in no fixed order.

Topics are paired by the Hungarian algorithm so that the squared Hellinger distances between their
word distributions have the least sum. That distance is 1 minus the Bhattacharyya coefficient,
sum_w sqrt(p_w q_w), which needs only the words that a topic holds.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from fasttopic.kernels.samples import Sample, add_sample, overlap_with

_TOPICS_AT_ONCE = 64  # between two chances for Ctrl-C


class SampleSums:
    """Counts and alpha summed over samples, each relabelled to match the sum so far."""

    def __init__(self, n_documents: int, n_words: int, n_topics: int) -> None:
        self.n_samples = 0
        self.topic_word = np.zeros((n_topics, n_words), np.float32)
        self.doc_topic = np.zeros((n_documents, n_topics), np.float32)
        self.totals, self.alpha = np.zeros(n_topics), np.zeros(n_topics)

    def add_sample(self, sample: Sample, totals: np.ndarray, alpha: np.ndarray) -> None:
        """Add a sample, with its tokens per topic and the alpha in use."""
        labels = np.arange(len(alpha))
        if self.n_samples:
            labels = self._match(overlap_with(sample, self.topic_word)[:, : len(alpha)], totals)
        add_sample(sample, labels, self.topic_word, self.doc_topic)
        self.totals[labels] += totals
        self.alpha[labels] += alpha
        self.n_samples += 1

    def add_chain(self, other: "SampleSums") -> np.ndarray:
        """Add another chain's sums, and return which of its topics went to each of these."""
        # Sparse, because a topic holds few of the words, and because it keeps BLAS's threads out.
        own = np.sqrt(self.topic_word.T, order="C")
        parts = np.array_split(other.topic_word, 1 + len(self.totals) // _TOPICS_AT_ONCE)
        overlap = np.vstack([sparse.csr_array(part).sqrt() @ own for part in parts])
        order = self._match(overlap, other.totals).argsort()
        self.topic_word += other.topic_word[order]
        self.doc_topic += other.doc_topic.take(order, axis=1)
        self.totals += other.totals[order]
        self.alpha += other.alpha[order]
        self.n_samples += other.n_samples
        return order

    def roots(self) -> np.ndarray:
        """The square roots of the topics' word frequencies; zeros for a topic with no tokens."""
        return np.sqrt(self.topic_word / np.maximum(self.totals, 1, dtype=np.float32)[:, None])

    def into_probabilities(self, beta: float) -> tuple[np.ndarray, np.ndarray]:
        """Return P(word | topic) and P(topic | document), which take the sums' place in memory."""
        for rows, prior in ((self.topic_word, self.n_samples * beta), (self.doc_topic, self.alpha)):
            rows += np.float32(prior)
            rows /= rows.sum(axis=1, keepdims=True)
        return self.topic_word, self.doc_topic

    def _match(self, overlap: np.ndarray, totals: np.ndarray) -> np.ndarray:
        """For each of the other side's topics, a row of `overlap`, the topic here that it joins."""
        from scipy.optimize import linear_sum_assignment

        coefficients = overlap / np.sqrt(np.maximum(totals[:, None] * self.totals, 1))
        return linear_sum_assignment(coefficients, maximize=True)[1]


def merge_chains(chains: Sequence[SampleSums]) -> np.ndarray:
    """Add the other chains to the first, and return how well each topic agrees across them.

    That is its Bhattacharyya coefficient, averaged over the pairs of chains.
    """
    merged, *others = chains
    if not others:
        return np.ones(len(merged.totals))
    earlier_roots, agreement = merged.roots(), np.zeros(len(merged.totals))
    for chain in others:
        roots = chain.roots()[merged.add_chain(chain)]
        agreement += np.einsum("kw,kw->k", roots, earlier_roots)
        earlier_roots += roots
    return np.minimum(agreement / (len(chains) * len(others) / 2), 1)
