"""Collapsed Gibbs sampling with a chain in each lane of a vector, for few topics.

One chain is bound by latency, since each draw waits for the last. Independent chains over the same
tokens fill that wait. No number ever crosses from one lane to another.
"""

from typing import NamedTuple

import numpy as np

from fasttopic.kernels.alpha import match_moments
from fasttopic.kernels.jit import kernel
from fasttopic.kernels.streams import next_uniforms
from fasttopic.kernels.vectors import LANES, load, multiply_add, splat, store, to_floats


class Lanes(NamedTuple):
    """The state of LANES chains. A chain with fewer topics has an alpha of 0 for the rest."""

    topics: np.ndarray  # (tokens, LANES) uint16
    word_topic: np.ndarray  # (words, topics, LANES) int32
    doc_topic: np.ndarray  # (documents, topics, LANES) int32
    totals: np.ndarray  # (topics, LANES) int32
    alpha: np.ndarray  # (topics, LANES) float32
    streams: np.ndarray  # (STATE_WORDS, LANES) int32


@kernel
def sweep_lanes(
    state: Lanes, words: np.ndarray, lengths: np.ndarray, beta: float, n_sweeps: int, moments: bool
) -> None:
    """Redraw each token's topic `n_sweeps` times, and alpha after each sweep if `moments`.

    `words` (tokens,) lists the documents one after another. A topic's weight is
    (n_wk + beta) (n_dk + alpha_k) / (n_k + V beta), with the token itself left out. Comparing the
    lanes' topics with k gives -1 or 0, so counts change without a gather, scatter or branch.
    """
    topics, word_topic, doc_topic, totals, alpha, streams = state
    n_topics = len(totals)
    word_prior, all_words_prior = splat(beta), splat(beta * len(word_topic))
    elsewhere = np.empty(n_topics * LANES, np.float32)  # n_k + V beta without this document
    sums = np.empty(n_topics * LANES, np.float32)
    for _ in range(n_sweeps):
        end = 0
        for d in range(len(lengths)):
            start, end = end, end + lengths[d]
            doc_row = d * n_topics * LANES
            for k in range(n_topics):
                others = load(totals, k * LANES) - load(doc_topic, doc_row + k * LANES)
                store(totals, k * LANES, others)
                store(elsewhere, k * LANES, to_floats(others) + all_words_prior)

            drawn = splat(-1)  # a draw joins its document's counts during the next token's pass
            for i in range(start, end):
                word_row = words[np.uintp(i)] * n_topics * LANES
                old, uniforms = load(topics, i * LANES), next_uniforms(streams)
                total, topic = splat(0.0), splat(0)
                for k in range(n_topics):
                    at = k * LANES
                    leaving = old == topic
                    in_word = load(word_topic, word_row + at) + leaving
                    in_doc = load(doc_topic, doc_row + at) + leaving - (drawn == topic)
                    store(word_topic, word_row + at, in_word)
                    store(doc_topic, doc_row + at, in_doc)
                    n_dk = to_floats(in_doc)
                    factor = (n_dk + load(alpha, at)) / (n_dk + load(elsewhere, at))
                    total = multiply_add(to_floats(in_word) + word_prior, factor, total)
                    store(sums, at, total)
                    topic = topic + splat(1)

                threshold, drawn, was_past = uniforms * total, splat(n_topics), splat(0)
                for k in range(n_topics):
                    at = word_row + k * LANES
                    past = threshold < load(sums, k * LANES)
                    store(word_topic, at, load(word_topic, at) + was_past - past)
                    drawn, was_past = drawn + past, past
                store(topics, i * LANES, drawn)

            for k in range(n_topics):
                in_doc = load(doc_topic, doc_row + k * LANES) - (drawn == splat(k))
                store(doc_topic, doc_row + k * LANES, in_doc)
                store(totals, k * LANES, load(totals, k * LANES) + in_doc)
        if moments:
            match_moments(doc_topic, lengths, alpha)
