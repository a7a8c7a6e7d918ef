"""PLSA's EM over every topic, with the E-step and M-step fused.

The responsibility P(z|d,w) is proportional to n(d,z) P(w|z), so the tokens that an entry gives a
topic are that product times one number per entry,

    ratio(d,w) = n(d,w) / sum_z n(d,z) P(w|z).

Only the ratio is stored. An iteration is a pass over the documents and a pass over the words, each
of which only gathers, so threads can share out the rows without locks or copies of a factor.

Factors are float32 with topics contiguous, padded to a `width` of whole vectors. Entries go four
at a time to share the loads of their row; a short last group repeats an entry with weight 0.
"""

from typing import NamedTuple

import numpy as np

from fasttopic.kernels.jit import summing_kernel
from fasttopic.kernels.vectors import LANES, lane, load, prefetch, running_sums, splat, store

#: Added to every cell of a factor, so that products stay above the denormals, which are very slow.
FLOOR = np.float32(1e-12)
#: Added to every divisor, so that a word that no topic knows counts for nothing.
TINY = np.float32(1e-24)
_AHEAD = 9  # entries between prefetching a row and using it


class Entries(NamedTuple):
    """A count matrix as CSR, and its entries listed again by word. Indices are uint32."""

    doc_starts: np.ndarray  # (documents + 1,)
    words: np.ndarray  # (entries,)
    counts: np.ndarray  # (entries,) float32
    word_starts: np.ndarray  # (words + 1,)
    docs: np.ndarray  # (entries,) by word
    positions: np.ndarray  # (entries,) by word: where the entry is in the CSR arrays


@summing_kernel
def update_documents(
    starts: np.ndarray,
    words: np.ndarray,
    counts: np.ndarray,
    doc_topic: np.ndarray,
    word_topic: np.ndarray,
    floors: np.ndarray,
    ratios: np.ndarray,
    updated: np.ndarray,
    totals: np.ndarray,
) -> None:
    """The E-step and the documents' half of the M-step. Repeated alone, it is fold-in.

    Args:
        starts, words, counts: CSR arrays; `starts` may be a slice, for some of the documents.
        doc_topic: (documents, width), n(d,z) for those documents. A row's scale has no effect.
        word_topic: (words, width), P(w|z).
        floors: (width,), FLOOR for a topic and 0 for padding.
        ratios: (entries,), overwritten for these documents.
        updated: Like `doc_topic`, overwritten with the new n(d,z).
        totals: (width,), overwritten with the column sums of `updated`, n(z).
    """
    width, final = len(floors), len(words) - 1
    zero = splat(np.float32(0))
    for k in range(0, width, LANES):
        store(totals, k, zero)
    for d in range(len(starts) - 1):
        row, last = d * width, int(starts[d + 1]) - 1
        for k in range(0, width, LANES):
            store(updated, row + k, zero)
        for e0 in range(starts[d], last + 1, 4):
            e1, e2, e3 = min(e0 + 1, last), min(e0 + 2, last), min(e0 + 3, last)
            w0, w1 = words[e0] * width, words[e1] * width
            w2, w3 = words[e2] * width, words[e3] * width
            p0 = p1 = p2 = p3 = zero
            for k in range(0, width, LANES):
                mixture = load(doc_topic, row + k)
                p0 = p0 + mixture * load(word_topic, w0 + k)
                p1 = p1 + mixture * load(word_topic, w1 + k)
                p2 = p2 + mixture * load(word_topic, w2 + k)
                p3 = p3 + mixture * load(word_topic, w3 + k)
            ratios[e0] = r0 = counts[e0] / (lane(running_sums(p0), LANES - 1) + TINY)
            ratios[e1] = r1 = counts[e1] / (lane(running_sums(p1), LANES - 1) + TINY)
            ratios[e2] = r2 = counts[e2] / (lane(running_sums(p2), LANES - 1) + TINY)
            ratios[e3] = r3 = counts[e3] / (lane(running_sums(p3), LANES - 1) + TINY)
            v0, v1 = splat(r0), splat(r1 * np.float32(e1 - e0))
            v2, v3 = splat(r2 * np.float32(e2 - e1)), splat(r3 * np.float32(e3 - e2))
            ahead = e3 + _AHEAD
            a0, a1 = words[min(ahead, final)] * width, words[min(ahead + 1, final)] * width
            a2, a3 = words[min(ahead + 2, final)] * width, words[min(ahead + 3, final)] * width
            for k in range(0, width, LANES):
                prefetch(word_topic, a0 + k)  # this loop's rows are cached, so fetch later ones
                prefetch(word_topic, a1 + k)
                prefetch(word_topic, a2 + k)
                prefetch(word_topic, a3 + k)
                gain = load(updated, row + k)
                gain = gain + v0 * load(word_topic, w0 + k) + v1 * load(word_topic, w1 + k)
                gain = gain + v2 * load(word_topic, w2 + k) + v3 * load(word_topic, w3 + k)
                store(updated, row + k, gain)
        for k in range(0, width, LANES):
            tokens = load(doc_topic, row + k) * load(updated, row + k) + load(floors, k)
            store(updated, row + k, tokens)
            store(totals, k, load(totals, k) + tokens)


@summing_kernel
def update_words(
    starts: np.ndarray,
    docs: np.ndarray,
    positions: np.ndarray,
    ratios: np.ndarray,
    doc_topic: np.ndarray,
    word_topic: np.ndarray,
    scales: np.ndarray,
    gains: np.ndarray,
) -> None:
    """The words' half of the M-step.

    The documents' pass has found n(z) already, so each row is normalised as it is written.

    Args:
        starts, docs, positions: The entries by word; `starts` may be a slice, for some words.
        ratios, doc_topic: What `update_documents` wrote, and the n(d,z) that it read.
        word_topic: (words, width), P(w|z) for those words, updated in place.
        scales: (width,), 1 / n(z).
        gains: (width,), zeros to work in, left as zeros.
    """
    width = len(scales)
    zero, floor = splat(np.float32(0)), splat(FLOOR)
    for w in range(len(starts) - 1):
        row, last = w * width, int(starts[w + 1]) - 1
        for e0 in range(starts[w], last + 1, 4):
            e1, e2, e3 = min(e0 + 1, last), min(e0 + 2, last), min(e0 + 3, last)
            d0, d1, d2, d3 = docs[e0] * width, docs[e1] * width, docs[e2] * width, docs[e3] * width
            v0 = splat(ratios[positions[e0]])
            v1 = splat(ratios[positions[e1]] * np.float32(e1 - e0))
            v2 = splat(ratios[positions[e2]] * np.float32(e2 - e1))
            v3 = splat(ratios[positions[e3]] * np.float32(e3 - e2))
            for k in range(0, width, LANES):
                gain = load(gains, k)
                gain = gain + v0 * load(doc_topic, d0 + k) + v1 * load(doc_topic, d1 + k)
                gain = gain + v2 * load(doc_topic, d2 + k) + v3 * load(doc_topic, d3 + k)
                if e3 == last:  # most words have a single group, and need no other loop
                    gain = gain * load(scales, k)
                    store(word_topic, row + k, load(word_topic, row + k) * gain + floor)
                    gain = zero
                store(gains, k, gain)


@summing_kernel
def iterate(
    entries: Entries,
    doc_topic: np.ndarray,
    word_topic: np.ndarray,
    floors: np.ndarray,
    ratios: np.ndarray,
    spare: np.ndarray,
    totals: np.ndarray,
    gains: np.ndarray,
    n_iter: int,
) -> None:
    """Run whole iterations of a small problem, whose passes are too short to call from Python.

    `doc_topic` and `spare` take turns, so an odd `n_iter` leaves the result in `spare`.
    """
    doc_starts, words, counts, word_starts, docs, positions = entries
    for _ in range(n_iter):
        update_documents(
            doc_starts, words, counts, doc_topic, word_topic, floors, ratios, spare, totals
        )
        for k in range(0, len(totals), LANES):
            store(totals, k, splat(np.float32(1)) / (load(totals, k) + splat(TINY)))
        update_words(word_starts, docs, positions, ratios, doc_topic, word_topic, totals, gains)
        doc_topic, spare = spare, doc_topic
