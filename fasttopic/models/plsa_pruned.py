"""PLSA's working arrays once most (entry, topic) pairs have died, and when to switch to them."""

from itertools import pairwise
from typing import Any

import numpy as np

from fasttopic.kernels import em_pruned
from fasttopic.kernels.em_pruned import THRESHOLD, Cells, Pairs, Topics
from fasttopic.models.plsa_dense import DenseEM, ForEach, split_rows, sum_logs

_PAIR_WORK = 20  # a pair costs about as much as this many topics of a dense entry
_MAX_PAIRS_PER_ENTRY = 16  # keeps memory linear in the entries
_SAMPLE_SIZE = 128
_PAIRS_AT_ONCE = 2**22  # between two chances for Ctrl-C


def prune(dense: DenseEM) -> "PrunedEM | None":
    """Take over from `dense` if so few pairs are alive that following them is faster."""
    problem, entries = dense.problem, dense.problem.entries
    limit = min(1 + problem.width / _PAIR_WORK, _MAX_PAIRS_PER_ENTRY)
    if max(dense.doc_topic.size, dense.word_topic.size) >= 2**32 or _sample_pairs(dense) > limit:
        return None
    room = int(2 * limit * len(entries.words)) + problem.width  # pages not written cost nothing
    pairs = Pairs(*np.empty((3, room), np.uint32), np.empty(room, np.float32))  # type: ignore[call-arg]
    n_pairs, candidates = 0, np.empty(problem.width, np.uint32)
    for block in problem.doc_blocks:
        n_pairs = em_pruned.collect_pairs(
            entries, dense.ratios, *dense.factors(), block, pairs, n_pairs, candidates
        )
        if n_pairs < 0:
            return None
    return PrunedEM(dense, _between(pairs, 0, n_pairs))


class PrunedEM:
    """One restart's live pairs, and the cells of the factors that they use.

    An entry with one topic left gives it the same tokens for ever. Such an entry is settled: its
    count becomes a constant in two cells, and no iteration visits it again.
    """

    def __init__(self, dense: DenseEM, pairs: Pairs) -> None:
        self._problem, self._ratios, self._pairs = dense.problem, dense.ratios, pairs
        self._counts, width = dense.problem.entries.counts, dense.problem.width
        self._docs = _Factor(dense.doc_topic, pairs.doc_cells)
        self._words = _Factor(dense.word_topic, pairs.word_cells)
        topic_sizes = np.bincount(self._docs.topics, self._docs.cells.sums, width)
        self._words.cells.sums[:] *= topic_sizes[self._words.topics]  # from P(w|z) to n(w,z)
        self._open_entries: Any = slice(None)
        self._arrange()

    def iterate(self, n_iter: int, for_each: ForEach) -> None:
        cells = self._docs.cells, self._words.cells
        if len(self._blocks) == 1:
            em_pruned.iterate(self._pairs, *cells, self._topics, self._counts, self._ratios, n_iter)
            return
        for _ in range(n_iter):
            em_pruned.maximize(*cells, self._topics)
            for_each(self._expect, self._blocks)
            for _, words in self._blocks:
                self._words.cells.sums[:] += words.sums

    def prune(self) -> None:
        """Drop the pairs that have died, and settle the entries that have one left."""
        entries, doc_cells, word_cells, products = self._pairs
        alive = np.flatnonzero(products > (THRESHOLD * self._counts / self._ratios).take(entries))
        entries = entries[alive]
        starts_entry = np.ones(len(alive) + 1, bool)
        starts_entry[1:-1] = entries[1:] != entries[:-1]
        alone = starts_entry[:-1] & starts_entry[1:]
        settled, kept = alive.compress(alone), alive.compress(~alone)

        self._pairs = Pairs(*(array[kept] for array in self._pairs))
        self._open_entries = self._pairs.entries.compress(starts_entry[:-1].compress(~alone))
        counts = self._counts.take(entries.compress(alone))
        self._docs.repack(self._pairs.doc_cells, doc_cells[settled], counts)
        self._words.repack(self._pairs.word_cells, word_cells[settled], counts)
        self._arrange()

    def likelihood(self) -> float:
        # A settled entry's n(d) P(w|d) is n(d,z) P(w|z), so its logarithm adds up cell by cell.
        settled = self._docs.settled_logs() + self._words.settled_logs()
        settled += sum_logs(self._words.outside, self._topics.scales)
        return self._problem.likelihood(self._ratios, self._open_entries, settled)

    def factors(self) -> tuple[np.ndarray, np.ndarray]:
        """Return n(d,z) and P(w|z), with zeros in the cells that died. This ends the fit."""
        em_pruned.maximize(self._docs.cells, self._words.cells, self._topics)
        self._words.dense *= self._topics.scales.astype(np.float32)
        return self._docs.unpack(), self._words.unpack()

    def _arrange(self) -> None:
        """Cut the pairs into blocks of whole documents, each with its own sums for the words."""
        words, entries, starts = self._words, self._pairs.entries, self._problem.entries.doc_starts
        self._topics = Topics(words.topics, words.outside, np.empty_like(words.outside))
        blocks = split_rows(starts, _PAIR_WORK * len(entries) / len(self._counts))
        while len(blocks) > 1 and len(blocks) * len(words.topics) > 2 * len(entries):
            blocks = blocks[::2]  # or their sums would outweigh the pairs
        cuts = np.searchsorted(entries, [starts[first] for first, _ in blocks]).tolist()
        self._blocks = [
            (
                _between(self._pairs, *cut),
                words.cells._replace(sums=np.empty_like(words.cells.sums)),
            )
            for cut in pairwise([*cuts, len(entries)])
        ]

    def _expect(self, block: tuple[Pairs, Cells]) -> None:
        pairs, words = block
        words.sums.fill(0)
        em_pruned.expect(pairs, self._docs.cells, words, self._counts, self._ratios)


class _Factor:
    """The cells of a factor that pairs use, packed, beside a dense array for those that are final.

    Attributes:
        topics: The topic of each packed cell.
        outside: Each topic's tokens in the cells that are not packed, which no longer change.
    """

    def __init__(self, dense: np.ndarray, in_use: np.ndarray) -> None:
        """Take over `dense`, and rewrite the flat positions `in_use` to point at packed cells."""
        self.dense, self.outside, self._outside_logs = dense, np.zeros(dense.shape[1]), 0.0
        sums, self._places = _pack_cells(in_use, dense.ravel())
        dense.fill(0)
        self.cells = Cells(np.empty_like(sums), sums, np.zeros_like(sums))
        self.topics = self._places % np.uint32(dense.shape[1])

    def repack(self, in_use: np.ndarray, settling: np.ndarray, counts: np.ndarray) -> None:
        """Add `counts` to the cells `settling` for good, then keep only the cells `in_use`."""
        settled = self.cells.settled
        settled += np.bincount(settling, counts, len(settled))
        sums, kept = _pack_cells(in_use, self.cells.sums)
        self.cells = Cells(np.empty_like(sums), sums, settled.take(kept))

        settled.put(kept, 0)
        leaving = np.flatnonzero(settled > 0)
        tokens = settled[leaving]
        self.dense.put(self._places[leaving], tokens)
        self.outside += np.bincount(self.topics[leaving], tokens, len(self.outside))
        self._outside_logs += sum_logs(tokens, tokens)
        self._places, self.topics = self._places.take(kept), self.topics.take(kept)

    def settled_logs(self) -> float:
        """The sum over settled tokens of the log of their cell: its value, or outside its count."""
        return sum_logs(self.cells.settled, self.cells.values) + self._outside_logs

    def unpack(self) -> np.ndarray:
        self.dense.put(self._places, self.cells.values)
        return self.dense


def _sample_pairs(dense: DenseEM) -> float:
    """Estimate the live pairs per entry, from entries evenly spread over the words."""
    entries = dense.problem.entries
    sample = slice(None, None, 1 + len(entries.docs) // _SAMPLE_SIZE)
    docs, words = entries.docs[sample], entries.words[entries.positions[sample]]
    products = dense.doc_topic[docs] * dense.word_topic[words]
    return np.count_nonzero(products > THRESHOLD * products.sum(axis=1, keepdims=True)) / len(docs)


def _pack_cells(cells: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the values in use and where they were. `values` is spoilt."""
    packed, sources = np.empty(len(cells) + 1, np.int32), np.empty(len(cells) + 1, np.uint32)
    n_packed = 0
    for first in range(0, len(cells), _PAIRS_AT_ONCE):
        part = cells[first : first + _PAIRS_AT_ONCE]
        n_packed = em_pruned.pack_cells(part, values.view(np.int32), packed, sources, n_packed)
    return packed[:n_packed].view(np.float32), sources[:n_packed]


def _between(pairs: Pairs, first: int, end: int) -> Pairs:
    return Pairs(*(array[first:end] for array in pairs))
