"""PLSA as the paper writes it: dense, float64, with every responsibility stored."""

import numpy as np


def normalize(array, axis):
    totals = array.sum(axis, keepdims=True)
    return array / np.where(totals > 0, totals, 1)


def responsibilities(doc_topic, word_topic):
    """P(z|d,w), as (documents, words, topics)."""
    return normalize(doc_topic[:, None, :] * word_topic[None, :, :], 2)


def em_step(counts, doc_topic, word_topic, alive=True):
    """The next P(z|d) and P(w|z), if only the `alive` (document, word, topic) triples count."""
    tokens = counts[:, :, None] * normalize(responsibilities(doc_topic, word_topic) * alive, 2)
    return normalize(tokens.sum(1), 1), normalize(tokens.sum(0), 0)


def fold_in(counts, word_topic, n_iter):
    doc_topic = np.ones((len(counts), word_topic.shape[1]))
    for _ in range(n_iter):
        doc_topic, _ = em_step(counts, doc_topic, word_topic)
    return doc_topic


def likelihood(counts, doc_topic, word_topic):
    """The mean of log P(w|d) over tokens."""
    seen = counts > 0
    return np.average(np.log((doc_topic @ word_topic.T)[seen]), weights=counts[seen])
