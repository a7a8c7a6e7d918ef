"""PLSA's EM over only the (entry, topic) pairs that still carry weight.

After a few iterations an entry's tokens belong to a handful of topics, however many there are.
The cells of the two factors that those pairs use are packed into two short arrays, which stay in
the cache. Loops run over all pairs at once rather than entry by entry, so they have no branches
to mispredict. `ratios` are those of `kernels.em`.
"""

from typing import NamedTuple

import numpy as np

from fasttopic.kernels.em import FLOOR, TINY, Entries
from fasttopic.kernels.jit import kernel

#: A pair whose responsibility P(z|d,w) falls below this is dropped for good.
THRESHOLD = np.float32(1e-6)


class Pairs(NamedTuple):
    """The live pairs, in the order of their entries. Each array is (pairs,)."""

    entries: np.ndarray  # uint32
    doc_cells: np.ndarray  # uint32: where the pair's n(d,z) is
    word_cells: np.ndarray  # uint32: where its P(w|z) is
    products: np.ndarray  # float32: n(d,z) P(w|z) at the last E-step


class Cells(NamedTuple):
    """The cells of one factor that live pairs use. Each array is (cells,) float32."""

    values: np.ndarray  # n(d,z) or P(w|z), as the E-step reads them
    sums: np.ndarray  # n(d,z) or n(w,z), as the E-step finds them
    settled: np.ndarray  # the part of the sums that entries with one topic left always give


class Topics(NamedTuple):
    """What the M-step needs to turn n(w,z) into P(w|z)."""

    of_cells: np.ndarray  # (word cells,) uint32
    outside: np.ndarray  # (width,) float64: the tokens in cells that no pair uses any more
    scales: np.ndarray  # (width,) float64: 1 / n(z) at the last M-step


@kernel
def collect_pairs(
    matrix: Entries,
    ratios: np.ndarray,
    doc_topic: np.ndarray,
    word_topic: np.ndarray,
    block: tuple[int, int],
    pairs: Pairs,
    n_pairs: int,
    candidates: np.ndarray,
) -> int:
    """Append a block of documents' live pairs to the first `n_pairs`, and return the new number.

    Cells are flat positions in the dense factors. Only topics that are alive in a document are
    tried for its entries; `candidates` is (width,) uint32 to list them in. Every candidate is
    written, and kept by moving on, so nothing branches. Returns -1 if `pairs` has too little room.
    """
    starts, words, counts, _, _, _ = matrix
    entries, doc_cells, word_cells, _ = pairs
    width = len(candidates)
    for d in range(block[0], block[1]):
        n_candidates = 0
        for k in range(width):
            candidates[np.uintp(n_candidates)] = k
            n_candidates += doc_topic[d, k] > THRESHOLD
        for e in range(starts[d], starts[d + 1]):
            if n_pairs + n_candidates > len(entries):
                return -1
            w, least = words[e], THRESHOLD * counts[e] / ratios[e]
            for i in range(n_candidates):
                k, p = candidates[i], np.uintp(n_pairs)
                entries[p], doc_cells[p], word_cells[p] = e, d * width + k, w * width + k
                n_pairs += doc_topic[d, k] * word_topic[w, k] > least
    return n_pairs


@kernel
def pack_cells(
    cells: np.ndarray, values: np.ndarray, packed: np.ndarray, sources: np.ndarray, n_packed: int
) -> int:
    """Move the values that `cells` point to behind the first `n_packed`; return the new number.

    `cells` is rewritten to point into `packed`, and `sources` records where each value was. Both
    outputs need room for one more than the result. Values are float32 seen as int32, so none is
    negative, and a moved one is replaced by the complement of its new place: a table of places as
    large as a dense factor would cost more than all the rest.
    """
    for p in range(len(cells)):
        cell, free = cells[p], np.uintp(n_packed)
        packed[free] = value = values[cell]
        sources[free] = cell
        is_new = value >= 0
        place = ~value + is_new * (n_packed - ~value)
        cells[p], values[cell] = place, ~place
        n_packed += is_new
    return n_packed


@kernel
def maximize(docs: Cells, words: Cells, topics: Topics) -> None:
    """The M-step: turn the sums into values, and start the sums again from their settled part."""
    of_cells, outside, scales = topics
    values, sums, settled = docs
    for c in range(len(values)):
        values[c] = sums[c] + FLOOR
        sums[c] = settled[c]
    values, sums, settled = words
    for k in range(len(scales)):
        scales[k] = outside[k] + TINY
    for c in range(len(values)):
        scales[of_cells[c]] += sums[c]
    for k in range(len(scales)):
        scales[k] = 1 / scales[k]
    for c in range(len(values)):
        values[c] = sums[c] * scales[of_cells[c]] + FLOOR
        sums[c] = settled[c]


@kernel
def expect(pairs: Pairs, docs: Cells, words: Cells, counts: np.ndarray, ratios: np.ndarray) -> None:
    """The E-step for the pairs of whole entries: overwrite their ratios and add to the sums."""
    entries, doc_cells, word_cells, products = pairs
    doc_values, doc_sums, _ = docs
    word_values, word_sums, _ = words
    if len(entries) == 0:
        return
    first, end = np.uintp(entries[0]), np.uintp(entries[-1] + 1)
    for e in range(first, end):
        ratios[e] = TINY
    for p in range(len(entries)):
        products[p] = product = doc_values[doc_cells[p]] * word_values[word_cells[p]]
        ratios[entries[p]] += product
    for e in range(first, end):
        ratios[e] = counts[e] / ratios[e]
    for p in range(len(entries)):
        tokens = products[p] * ratios[entries[p]]
        doc_sums[doc_cells[p]] += tokens
        word_sums[word_cells[p]] += tokens


@kernel
def iterate(
    pairs: Pairs,
    docs: Cells,
    words: Cells,
    topics: Topics,
    counts: np.ndarray,
    ratios: np.ndarray,
    n_iter: int,
) -> None:
    """Run whole iterations of a small problem, whose steps are too short to call from Python."""
    for _ in range(n_iter):
        maximize(docs, words, topics)
        expect(pairs, docs, words, counts, ratios)
