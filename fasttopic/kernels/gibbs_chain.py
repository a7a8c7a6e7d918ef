"""Gibbs sampling of one chain with vectors across its topics, for many topics or many tokens.

Rows of topics are padded to a multiple of STRIDE, with an alpha of 0. Arrays end in an axis of
one chain, so that the kernels for alpha and for samples serve lanes and single chains alike.
"""

from typing import Any, NamedTuple

import numpy as np

from fasttopic.kernels.draws import draw_in_lanes, next_uniforms
from fasttopic.kernels.jit import inlined, kernel
from fasttopic.kernels.vectors import (
    LANES,
    ONE_HOT,
    add_to,
    first_true,
    lane,
    load,
    running_sums,
    splat,
    store,
    to_floats,
)


class Chain(NamedTuple):
    """The state of one chain, with its tokens sorted by word."""

    topics: np.ndarray  # (tokens,) uint16
    doc_topic: np.ndarray  # (documents, padded topics, 1) int32
    totals: np.ndarray  # (padded topics, 1) int32
    alpha: np.ndarray  # (padded topics, 1) float32
    streams: np.ndarray  # (STATE_WORDS, LANES) int32


@inlined
def _draw(
    counts: np.ndarray,
    row: int,
    coming_row: int,
    alpha: np.ndarray,
    factors: np.ndarray,
    sums: np.ndarray,
    uniforms: Any,
) -> tuple[int, np.float32]:
    """Draw k with weight (counts[row + k] + alpha[k]) factors[k]; return it and the total weight.

    One uniform picks a lane while another picks a topic within every lane, so neither waits for
    the other. The arguments are those of `draw_in_lanes`.
    """
    depths, column_totals = draw_in_lanes(
        counts, row, coming_row, alpha, factors, sums, splat(lane(uniforms, 0))
    )
    across = running_sums(column_totals)
    total = lane(across, LANES - 1)
    column = first_true(splat(lane(uniforms, 1) * total) < across)
    return lane(depths, column) * LANES + column, total


@kernel
def sweep_chain(
    state: Chain,
    documents: np.ndarray,
    word_starts: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    words: np.ndarray,
    beta: float,
) -> None:
    """Redraw the topics of tokens starts[w] to ends[w], for each w in `words`.

    `documents` is (tokens,), and word w owns the tokens from word_starts[w] to word_starts[w + 1].
    Going word by word needs no words-by-topics table, and a move changes only two of the factors
    (n_wk + beta) / (n_k + V beta).

    A draw does not wait for the one before it: it is made while that token is still out of the
    counts. Putting the token back adds weight to its own topic alone, so the draw then switches to
    that topic with probability added / (total + added), which makes it exact.
    """
    topics, doc_topic, totals, alpha, streams = state
    width = len(totals)
    word_prior, all_words_prior = splat(beta), splat(beta * (len(word_starts) - 1))
    in_word = np.empty(width, np.int32)
    factors, sums = np.empty(width, np.float32), np.empty(width, np.float32)

    def set_factors(k: int, n_wk: Any, n_k: Any) -> None:
        store(factors, k, (to_floats(n_wk) + word_prior) / (to_floats(n_k) + all_words_prior))

    def move(d: int, topic: int, sign: int) -> None:
        k, change = topic & -LANES, load(ONE_HOT, (topic & LANES - 1) * LANES)
        change = change if sign > 0 else splat(0) - change
        add_to(doc_topic, d * width + k, change)
        set_factors(k, add_to(in_word, k, change), add_to(totals, k, change))

    for w in words:
        if starts[w] == ends[w]:
            continue
        for k in range(width):
            in_word[k] = 0
        for i in range(word_starts[w], word_starts[w + 1]):
            in_word[topics[np.uintp(i)]] += 1
        for k in range(0, width, LANES):
            set_factors(k, load(in_word, k), load(totals, k))

        last, last_d = -1, 0
        for i in range(starts[w], ends[w]):
            d = documents[np.uintp(i)]
            coming_d = documents[np.uintp(min(i + 2, len(documents) - 1))]
            move(d, topics[np.uintp(i)], -1)
            uniforms = next_uniforms(streams)
            topic, total = _draw(
                doc_topic, d * width, coming_d * width, alpha, factors, sums, uniforms
            )
            if last >= 0:
                at = np.uintp(last)
                in_doc = np.float32(doc_topic[np.uintp(d), at, 0]) + alpha[at, 0]
                before = in_doc * factors[at]
                move(last_d, last, 1)
                added = (in_doc + np.float32(d == last_d)) * factors[at] - before
                # A mask, as no branch on this could be predicted.
                topic += (last - topic) & -int(lane(uniforms, 2) * (total + added) < added)
            topics[np.uintp(i)] = topic
            last, last_d = topic, d
        move(last_d, last, 1)


@kernel
def sweep_new_documents(
    state: Chain, words: np.ndarray, lengths: np.ndarray, word_topic: np.ndarray, first: bool
) -> None:
    """Redraw new documents' topics against the fixed P(word | topic) in `word_topic`.

    `words` (tokens,) lists the documents one after another, and `word_topic` is (words, padded
    topics) float32. The `first` sweep starts from empty counts. Every document gets the same
    random numbers, so that none depends on its neighbours. `totals` is not used.
    """
    topics, doc_topic, _, alpha, streams = state
    width = len(alpha)
    sums, own_streams = np.empty(width, np.float32), np.empty(streams.shape, np.int32)
    end = 0
    for d in range(len(lengths)):
        start, end = end, end + lengths[d]
        for at in range(0, streams.size, LANES):
            store(own_streams, at, load(streams, at))
        for i in range(start, end):
            if not first:
                doc_topic[d, topics[i], 0] -= 1
            factors, uniforms = word_topic[words[i]], next_uniforms(own_streams)
            topic = _draw(doc_topic, d * width, d * width, alpha, factors, sums, uniforms)[0]
            doc_topic[d, topic, 0] += 1
            topics[i] = topic
