"""The probabilities of sentences and texts under topics, for Arora and Ravindran (2008).

`indptr`, `indices` and `data` are int32 CSR counts, texts by terms. `word_topic` is float64
(terms, topics), so that the inner loops run over contiguous topics.
"""

import math

import numpy as np

from fasttopic.kernels.jit import kernel

#: The ways to pool a sentence's words, in the order of the constants below.
FORMS = ("mean", "sum", "product")
MEAN, SUM, PRODUCT = range(3)


@kernel
def pool_words(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, word_topic: np.ndarray, form: int
) -> np.ndarray:
    """The logarithm of the mean, sum or product of `word_topic` over each sentence's tokens.

    Returns (sentences, topics); -inf for a sentence without terms. A product is taken as a sum of
    logarithms, since a hundred factors would underflow.
    """
    n_topics = word_topic.shape[1]
    pooled = np.empty((len(indptr) - 1, n_topics))
    for sentence in range(len(pooled)):
        totals, length = pooled[sentence], 0
        for k in range(n_topics):
            totals[k] = 0
        for entry in range(indptr[sentence], indptr[sentence + 1]):
            weights, count = word_topic[indices[entry]], data[entry]
            length += count
            for k in range(n_topics):
                totals[k] += count * (math.log(weights[k]) if form == PRODUCT else weights[k])
        for k in range(n_topics):
            if length == 0:
                totals[k] = -math.inf
            elif form != PRODUCT:
                totals[k] = math.log(totals[k] / length if form == MEAN else totals[k])
    return pooled


@kernel
def likelihood_per_token(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    word_topic: np.ndarray,
    text_topic: np.ndarray,
) -> np.ndarray:
    """Each text's mean over its tokens of log Σ P(word | topic) P(topic | text); 0 if it has none.

    `text_topic` is float64 (texts, topics). Returns (texts,).
    """
    result = np.empty(len(text_topic))
    for text in range(len(text_topic)):
        total, length = 0.0, 0
        for entry in range(indptr[text], indptr[text + 1]):
            probability = 0.0
            for k in range(word_topic.shape[1]):
                probability += word_topic[indices[entry], k] * text_topic[text, k]
            total += data[entry] * math.log(probability)
            length += data[entry]
        result[text] = total / max(length, 1)
    return result
