"""Collapsed Gibbs sampling with a chain in each lane of a vector.

One chain is bound by latency, since each draw waits for the last. Independent chains over the same
tokens fill that wait. No number ever crosses from one lane to another.

A topic's weight is (n_wk + beta) (n_dk + alpha_k) / (n_k + V beta), with the token itself left out
of the counts. The two kernels differ in how they keep the counts, and take the same arguments:
`words` (tokens,) lists the documents one after another, and each token's topic is redrawn
`n_sweeps` times, with alpha matched to its moments after each sweep if `moments`.
"""

from typing import Any, NamedTuple

import numpy as np

from fasttopic.kernels.alpha import match_moments
from fasttopic.kernels.draws import draw_in_lanes, next_uniforms
from fasttopic.kernels.jit import inlined, kernel
from fasttopic.kernels.vectors import (
    LANES,
    ONE_HOT,
    add_to,
    load,
    multiply_add,
    prefetch,
    splat,
    store,
    to_floats,
)


class Lanes(NamedTuple):
    """The state of LANES chains. A chain with fewer topics has an alpha of 0 for the rest."""

    topics: np.ndarray  # (tokens, LANES) uint16
    word_topic: np.ndarray  # (words, topics, LANES) int32
    doc_topic: np.ndarray  # (documents, topics, LANES) int32
    totals: np.ndarray  # (topics, LANES) int32
    alpha: np.ndarray  # (topics, LANES) float32
    streams: np.ndarray  # (STATE_WORDS, LANES) int32


@inlined
def _set_document_aside(state: Lanes, doc_row: int, beta: float, elsewhere: np.ndarray) -> None:
    """Take a document out of the totals, and put what is left of n_k + V beta in `elsewhere`.

    That stays fixed while the document is swept, which saves an update for each token.
    """
    all_words_prior = splat(beta * len(state.word_topic))
    for at in range(0, state.totals.size, LANES):
        others = add_to(state.totals, at, splat(0) - load(state.doc_topic, doc_row + at))
        store(elsewhere, at, to_floats(others) + all_words_prior)


@inlined
def _factor(in_doc: Any, alpha: np.ndarray, elsewhere: np.ndarray, at: int) -> Any:
    """(n_dk + alpha_k) / (n_k + V beta)."""
    n_dk = to_floats(in_doc)
    return (n_dk + load(alpha, at)) / (n_dk + load(elsewhere, at))


@kernel
def sweep_few_topics(
    state: Lanes, words: np.ndarray, lengths: np.ndarray, beta: float, n_sweeps: int, moments: bool
) -> None:
    """Sweep, rewriting every topic's counts for each token.

    Comparing the lanes' topics with k gives -1 or 0, so there is no gather, scatter or branch.
    """
    topics, word_topic, doc_topic, totals, alpha, streams = state
    n_topics, row_size, word_prior = len(totals), totals.size, splat(beta)
    elsewhere, sums = np.empty(row_size, np.float32), np.empty(row_size, np.float32)
    for _ in range(n_sweeps):
        end = 0
        for d in range(len(lengths)):
            start, end, doc_row = end, end + lengths[d], d * row_size
            _set_document_aside(state, doc_row, beta, elsewhere)
            drawn = splat(-1)  # a draw joins its document's counts during the next token's pass
            for i in range(start, end):
                word_row = words[np.uintp(i)] * row_size
                coming_row = words[np.uintp(min(i + 1, end - 1))] * row_size
                old, uniforms = load(topics, i * LANES), next_uniforms(streams)
                total, topic = splat(0.0), splat(0)
                for k in range(n_topics):
                    at, leaving = k * LANES, old == topic
                    in_word = to_floats(add_to(word_topic, word_row + at, leaving))
                    in_doc = add_to(doc_topic, doc_row + at, leaving - (drawn == topic))
                    factor = _factor(in_doc, alpha, elsewhere, at)
                    total = multiply_add(in_word + word_prior, factor, total)
                    store(sums, at, total)
                    topic = topic + splat(1)
                threshold, drawn, was_past = uniforms * total, splat(n_topics), splat(0)
                for k in range(n_topics):
                    prefetch(word_topic, coming_row + k * LANES)
                    past = threshold < load(sums, k * LANES)
                    add_to(word_topic, word_row + k * LANES, was_past - past)
                    drawn, was_past = drawn + past, past
                store(topics, i * LANES, drawn)
            for k in range(n_topics):
                in_doc = add_to(doc_topic, doc_row + k * LANES, splat(0) - (drawn == splat(k)))
                add_to(totals, k * LANES, in_doc)
        if moments:
            match_moments(doc_topic, lengths, alpha)


@kernel
def sweep_many_topics(
    state: Lanes, words: np.ndarray, lengths: np.ndarray, beta: float, n_sweeps: int, moments: bool
) -> None:
    """Sweep, changing only the counts and factors of the one topic that each lane leaves or joins.

    That costs more for each token and less for each topic. The topics must be even in number.
    """
    topics, word_topic, doc_topic, totals, alpha, streams = state
    row_size = totals.size
    elsewhere, sums = np.empty(row_size, np.float32), np.empty(row_size, np.float32)
    factors, priors = np.empty(row_size, np.float32), np.empty(row_size, np.float32)
    for at in range(0, row_size, LANES):
        store(priors, at, splat(beta))

    def move(i: int, word_row: int, doc_row: int, sign: int) -> None:
        for chain in range(LANES):
            at, change = topics[np.uintp(i), chain] * np.intp(LANES), load(ONE_HOT, chain * LANES)
            change = change if sign > 0 else splat(0) - change
            add_to(word_topic, word_row + at, change)
            in_doc = add_to(doc_topic, doc_row + at, change)
            store(factors, at, _factor(in_doc, alpha, elsewhere, at))

    for _ in range(n_sweeps):
        end = 0
        for d in range(len(lengths)):
            start, end, doc_row = end, end + lengths[d], d * row_size
            _set_document_aside(state, doc_row, beta, elsewhere)
            for at in range(0, row_size, LANES):
                store(factors, at, _factor(load(doc_topic, doc_row + at), alpha, elsewhere, at))
            for i in range(start, end):
                word_row = words[np.uintp(i)] * row_size
                coming_row = words[np.uintp(min(i + 1, end - 1))] * row_size
                uniforms = next_uniforms(streams)
                move(i, word_row, doc_row, -1)
                drawn = draw_in_lanes(
                    word_topic, word_row, coming_row, priors, factors, sums, uniforms
                )[0]
                store(topics, i * LANES, drawn)
                move(i, word_row, doc_row, 1)
            for at in range(0, row_size, LANES):
                add_to(totals, at, load(doc_topic, doc_row + at))
        if moments:
            match_moments(doc_topic, lengths, alpha)
