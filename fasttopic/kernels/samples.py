"""What is computed from a Gibbs sample: counts, likelihoods and the likeness of topics.

A sample is `topics` (tokens,) uint16, sorted by word: word w owns the tokens from word_starts[w] to
word_starts[w + 1]. Working from it, rather than from a words-by-topics table, keeps the cost of a
sample proportional to the tokens.
"""

import math

import numpy as np

from fasttopic.kernels.jit import kernel
from fasttopic.kernels.vectors import LANES, load, multiply_add, splat, square_roots, store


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
    word_starts: np.ndarray, topics: np.ndarray, labels: np.ndarray, word_topic: np.ndarray
) -> None:
    """Add each token to word_topic[its word, labels[its topic]], which is float32.

    A word's tokens are counted first, because adding 1 to a float32 does nothing past 2**24.
    """
    in_word = np.zeros(len(labels), np.int64)
    for w in range(len(word_starts) - 1):
        for i in range(word_starts[w], word_starts[w + 1]):
            in_word[topics[i]] += 1
        for i in range(word_starts[w], word_starts[w + 1]):
            k = topics[i]
            word_topic[w, labels[k]] += in_word[k]
            in_word[k] = 0


@kernel
def overlap_with(word_starts: np.ndarray, topics: np.ndarray, word_topic: np.ndarray) -> np.ndarray:
    """Return sum_w sqrt(n_wk word_topic[w, j]) for each topic k of the sample and each column j.

    `word_topic` is float32, with a width that is a multiple of LANES. The result is square.
    """
    width = word_topic.shape[1]
    overlap = np.zeros((width, width), np.float32)
    in_word, roots = np.zeros(width, np.int64), np.empty(width, np.float32)
    for w in range(len(word_starts) - 1):
        for j in range(0, width, LANES):
            store(roots, j, square_roots(load(word_topic, w * width + j)))
        for i in range(word_starts[w], word_starts[w + 1]):
            in_word[topics[i]] += 1
        for i in range(word_starts[w], word_starts[w + 1]):
            k = topics[i]
            if in_word[k] > 0:
                root, in_word[k] = splat(math.sqrt(in_word[k])), 0
                for j in range(0, width, LANES):
                    at = k * width + j
                    store(overlap, at, multiply_add(root, load(roots, j), load(overlap, at)))
    return overlap


@kernel
def log_likelihoods(
    word_starts: np.ndarray,
    topics: np.ndarray,
    doc_topic: np.ndarray,
    alpha: np.ndarray,
    beta: float,
) -> tuple[float, float]:
    """Return log P(words | topics) and log P(topics), with the distributions integrated out.

    `doc_topic` is (documents, topics) int32 and `alpha` (topics,) float64. A word's
    Gamma(n + beta) / Gamma(beta) is a product with a term for each token, so a logarithm is needed
    only when the product nears the end of float64's range.
    """
    n_topics, all_words_prior = len(alpha), beta * (len(word_starts) - 1)
    of_words, of_topics, product = 0.0, 0.0, 1.0
    seen, seen_in = np.zeros(n_topics, np.int64), np.zeros(n_topics, np.int64)
    for w in range(len(word_starts) - 1):
        for i in range(word_starts[w], word_starts[w + 1]):
            k = topics[i]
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
            if doc_topic[d, k] > 0:
                of_topics += math.lgamma(doc_topic[d, k] + alpha[k]) - log_gammas[k]
                length += doc_topic[d, k]
                totals[k] += doc_topic[d, k]
        of_topics += math.lgamma(alpha_sum) - math.lgamma(length + alpha_sum)
    for k in range(n_topics):
        of_words += math.lgamma(all_words_prior) - math.lgamma(totals[k] + all_words_prior)
    return of_words, of_topics
