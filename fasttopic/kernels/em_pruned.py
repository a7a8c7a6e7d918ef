"""PLSA's EM over only the (entry, topic) pairs that still carry weight.

After a few iterations an entry's tokens belong to a handful of topics, however many there are.
The cells of the two factors that those pairs use are packed into two short arrays, which stay in
the cache. Loops run over all pairs at once rather than entry by entry, so they have no branches
to mispredict. `ratios` are those of `kernels.em`.
"""

from typing import NamedTuple

import numpy as np

from fasttopic.kernels.em import FLOOR, TINY
from fasttopic.kernels.jit import kernel, summing_kernel

#: A pair whose responsibility P(z|d,w) falls below this is dropped for good.
THRESHOLD = np.float32(1e-8)


class Pairs(NamedTuple):
    """The live pairs, in the order of their entries. Each array is (pairs,)."""

    entries: np.ndarray  # uint32
    doc_cells: np.ndarray  # uint32: where the pair's n(d,z) is
    word_cells: np.ndarray  # uint32: where its P(w|z) is
    products: np.ndarray  # float32: n(d,z) P(w|z) at the last E-step


class Cells(NamedTuple):
    """The cells of both factors that live pairs use, and the sums that their M-step needs."""

    doc_values: np.ndarray  # (document cells,) n(d,z)
    doc_sums: np.ndarray  # (document cells,) zeros between iterations
    word_values: np.ndarray  # (word cells,) P(w|z)
    word_sums: np.ndarray  # (blocks, word cells) zeros between iterations
    word_topics: np.ndarray  # (word cells,) uint32
    totals: np.ndarray  # (topics,) float64, to work in


@kernel
def collect_pairs(
    starts: np.ndarray,
    words: np.ndarray,
    doc_topic: np.ndarray,
    word_topic: np.ndarray,
    first_doc: int,
    end_doc: int,
    pairs: Pairs,
    n_pairs: int,
    candidates: np.ndarray,
) -> int:
    """Append some documents' live pairs after the first `n_pairs`, and return the new number.

    Cells are flat positions in the dense factors. Only topics that are alive in a document are
    tried for its entries; `candidates` is (width,) uint32 to list them in. Returns -1 if `pairs`
    has too little room.
    """
    entries, doc_cells, word_cells, products = pairs
    width = len(candidates)
    end = np.uintp(n_pairs)
    for d in range(first_doc, end_doc):
        n_candidates = 0
        for k in range(width):
            candidates[n_candidates] = k
            n_candidates += doc_topic[d, k] > THRESHOLD
        for e in range(starts[d], starts[d + 1]):
            if end + n_candidates > len(entries):
                return -1
            w, total = words[e], TINY
            for i in range(n_candidates):
                products[i] = product = doc_topic[d, candidates[i]] * word_topic[w, candidates[i]]
                total += product
            for i in range(n_candidates):
                entries[end] = e
                doc_cells[end] = d * width + candidates[i]
                word_cells[end] = w * width + candidates[i]
                end += np.uintp(products[i] > THRESHOLD * total)
    return np.intp(end)  # type: ignore[return-value]


@kernel
def drop_pairs(
    pairs: Pairs, counts: np.ndarray, ratios: np.ndarray, first: int, end: int, n_kept: int
) -> int:
    """Move the pairs from `first` to `end` that are still alive up behind the first `n_kept`."""
    entries, doc_cells, word_cells, products = pairs
    for p in range(first, end):
        e = entries[p]
        entries[n_kept], doc_cells[n_kept], word_cells[n_kept] = e, doc_cells[p], word_cells[p]
        n_kept += products[p] * ratios[e] > THRESHOLD * counts[e]
    return n_kept


@kernel
def renumber(cells: np.ndarray, numbers: np.ndarray, old_cells: np.ndarray, n_used: int) -> int:
    """Number `cells` afresh, in place, in order of first use; return how many are in use.

    `numbers` maps an old cell to its new number plus one, and starts as zeros. `old_cells` maps
    back, and needs room for one more than the result.
    """
    for p in range(len(cells)):
        old = old_cells[n_used] = cells[p]
        known = np.intp(numbers[old])
        n_used += known == 0
        number = known + (known == 0) * n_used
        numbers[old], cells[p] = number, number - 1
    return n_used


@summing_kernel
def expect(pairs: Pairs, cells: Cells, counts: np.ndarray, ratios: np.ndarray, block: int) -> None:
    """The E-step for the pairs of some whole documents: overwrite their `ratios`, add to the sums.

    Documents share words, so each block of documents adds to a row of `word_sums` of its own.
    """
    entries, doc_cells, word_cells, products = pairs
    doc_values, doc_sums, word_values, word_sums, _, _ = cells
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
        word_sums[block, word_cells[p]] += tokens


@summing_kernel
def maximize(cells: Cells) -> None:
    """The M-step: turn the sums into the new values, and clear them."""
    doc_values, doc_sums, word_values, word_sums, word_topics, totals = cells
    for c in range(len(doc_values)):
        doc_values[c] = doc_sums[c] + FLOOR
        doc_sums[c] = 0
    for block in range(1, len(word_sums)):
        for c in range(len(word_values)):
            word_sums[0, c] += word_sums[block, c]
            word_sums[block, c] = 0
    for k in range(len(totals)):
        totals[k] = TINY
    for c in range(len(word_values)):
        totals[word_topics[c]] += word_sums[0, c]
    for k in range(len(totals)):
        totals[k] = 1 / totals[k]
    for c in range(len(word_values)):
        word_values[c] = word_sums[0, c] * totals[word_topics[c]] + FLOOR
        word_sums[0, c] = 0


@summing_kernel
def iterate(
    pairs: Pairs, cells: Cells, counts: np.ndarray, ratios: np.ndarray, n_iter: int
) -> None:
    """Run whole iterations of a problem that is one block."""
    for _ in range(n_iter):
        expect(pairs, cells, counts, ratios, np.intp(0))  # type: ignore[arg-type]
        maximize(cells)
