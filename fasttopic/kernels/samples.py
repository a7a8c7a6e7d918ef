"""What is computed from a Gibbs sample: counts, likelihoods and the likeness of topics.

Working from the tokens' topics, rather than from a words-by-topics table, keeps the cost of a
sample close to the number of tokens.
"""

import math
from typing import NamedTuple

import numpy as np

from fasttopic.kernels.jit import kernel
from fasttopic.kernels.vectors import LANES, load, multiply_add, splat, square_roots, store

_TILE = 32  # words whose counts are transposed together, so that whole cache lines are used


class Sample(NamedTuple):
    """The state of one chain after a sweep."""

    word_starts: np.ndarray  # (words + 1,) int64: word w owns the tokens up to word_starts[w + 1]
    topics: np.ndarray  # (tokens,) uint16
    doc_topic: np.ndarray  # (documents, padded topics, chains) int32
    chain: int  # its place on that last axis


@kernel
def sort_tokens(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, word_starts: np.ndarray
) -> np.ndarray:
    """Return each token's document, (tokens,) int32, from CSR counts, by word and then document."""
    documents, filled = np.empty(word_starts[-1], np.int32), word_starts.copy()
    for d in range(len(indptr) - 1):
        for entry in range(indptr[d], indptr[d + 1]):
            w = indices[entry]
            for _ in range(int(data[entry])):
                documents[filled[w]] = d
                filled[w] += 1
    return documents


@kernel
def find_document(documents: np.ndarray, word_starts: np.ndarray, d: int) -> np.ndarray:
    """Return, for each word, the position of its first token in document d or a later one."""
    positions = np.empty(len(word_starts) - 1, np.int64)
    for w in range(len(positions)):
        i = word_starts[w]
        while i < word_starts[w + 1] and documents[i] < d:
            i += 1
        positions[w] = i
    return positions


@kernel
def count_topics(rows: np.ndarray, topics: np.ndarray, counts: np.ndarray, chain: int) -> None:
    """Add each token to counts[its row, its topic, chain]."""
    for i in range(len(rows)):
        counts[rows[i], topics[i], chain] += 1


@kernel
def add_sample(
    sample: Sample, labels: np.ndarray, topic_word: np.ndarray, doc_topic: np.ndarray
) -> None:
    """Add the counts of each topic k to those of labels[k] in two float32 tables.

    A word's tokens are counted first, because adding 1 to a float32 does nothing past 2**24.
    """
    word_starts, topics, counts, chain = sample
    in_word = np.zeros(len(labels), np.int64)
    for w in range(len(word_starts) - 1):
        for i in range(word_starts[w], word_starts[w + 1]):
            in_word[topics[np.uintp(i)]] += 1
        for i in range(word_starts[w], word_starts[w + 1]):
            k = topics[np.uintp(i)]
            topic_word[np.uintp(labels[k]), w] += np.float32(in_word[k])
            in_word[k] = 0
    for d in range(len(counts)):
        for topic in range(len(labels)):
            doc_topic[d, np.uintp(labels[topic])] += np.float32(counts[d, topic, chain])


@kernel
def overlap_with(sample: Sample, topic_word: np.ndarray) -> np.ndarray:
    """Return sum_w sqrt(n_wk topic_word[j, w]) for each topic k of the sample and each row j.

    `topic_word` is (topics, words) float32. The result is (topics, topics and some padding).
    """
    word_starts, topics, _, _ = sample
    n_topics = len(topic_word)
    width = n_topics + -n_topics % LANES
    overlap = np.zeros((n_topics, width), np.float32)
    in_word = np.zeros(n_topics, np.int64)
    roots = np.zeros((_TILE, width), np.float32)
    for first in range(0, len(word_starts) - 1, _TILE):
        n_words = min(_TILE, len(word_starts) - 1 - first)
        for j in range(n_topics):
            for column in range(n_words):
                roots[column, j] = topic_word[j, np.uintp(first + column)]
        for at in range(0, n_words * width, LANES):
            store(roots, at, square_roots(load(roots, at)))
        for column in range(n_words):
            start, end = word_starts[first + column], word_starts[first + column + 1]
            for i in range(start, end):
                in_word[topics[np.uintp(i)]] += 1
            for i in range(start, end):
                k = topics[np.uintp(i)]
                if in_word[k] > 0:
                    root, in_word[k] = splat(math.sqrt(in_word[k])), 0
                    for j in range(0, width, LANES):
                        at, others = k * width + j, load(roots, column * width + j)
                        store(overlap, at, multiply_add(root, others, load(overlap, at)))
    return overlap


@kernel
def log_likelihoods(sample: Sample, alpha: np.ndarray, beta: float) -> tuple[float, float]:
    """Return log P(words | topics) and log P(topics), with the distributions integrated out.

    `alpha` is (topics,) float64. A word's Gamma(n + beta) / Gamma(beta) is a product with a term
    for each token, so a logarithm is needed only when the product nears the end of float64's range.
    """
    word_starts, topics, doc_topic, chain = sample
    n_topics, all_words_prior = len(alpha), beta * (len(word_starts) - 1)
    of_words, of_topics, product = 0.0, 0.0, 1.0
    seen, seen_in = np.zeros(n_topics, np.int64), np.zeros(n_topics, np.int64)
    for w in range(len(word_starts) - 1):
        for i in range(word_starts[w], word_starts[w + 1]):
            k = topics[np.uintp(i)]
            earlier = seen[k] * (seen_in[k] == w)
            seen[k], seen_in[k] = earlier + 1, w
            product *= earlier + beta
            if not 1e-280 < product < 1e280:
                of_words, product = of_words + math.log(product), 1.0
    of_words += math.log(product)

    totals, log_gammas, alpha_sum = np.zeros(n_topics, np.int64), np.empty(n_topics), 0.0
    for k in range(n_topics):
        log_gammas[k] = math.lgamma(alpha[k])
        alpha_sum += alpha[k]
    for d in range(len(doc_topic)):
        length = 0
        for k in range(n_topics):
            if doc_topic[d, k, chain] > 0:
                of_topics += math.lgamma(doc_topic[d, k, chain] + alpha[k]) - log_gammas[k]
                length += doc_topic[d, k, chain]
                totals[k] += doc_topic[d, k, chain]
        of_topics += math.lgamma(alpha_sum) - math.lgamma(length + alpha_sum)
    for k in range(n_topics):
        of_words += math.lgamma(all_words_prior) - math.lgamma(totals[k] + all_words_prior)
    return of_words, of_topics
