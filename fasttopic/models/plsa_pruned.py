"""PLSA's working arrays once most (entry, topic) pairs have died, and when to switch to them."""

from itertools import pairwise

import numpy as np

from fasttopic.kernels import em_pruned
from fasttopic.kernels.em_pruned import THRESHOLD, Cells, Pairs
from fasttopic.models.plsa_dense import DenseEM, ForEach, split_rows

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
            entries.doc_starts, entries.words, *dense.factors(), *block, pairs, n_pairs, candidates
        )
        if n_pairs < 0:
            return None
    return PrunedEM(dense, _between(pairs, 0, n_pairs))


class PrunedEM:
    """One restart's live pairs, and the cells of the factors that they use."""

    def __init__(self, dense: DenseEM, pairs: Pairs) -> None:
        self.problem, self.ratios = dense.problem, dense.ratios
        self._doc_topic, self._word_topic = dense.factors()
        self._doc_places, self._word_places = self._pack(
            pairs, self._doc_topic.ravel(), self._word_topic.ravel()
        )
        self._allocate_sums()

    def iterate(self, n_iter: int, for_each: ForEach) -> None:
        if len(self._blocks) == 1:
            counts = self.problem.entries.counts
            em_pruned.iterate(self.pairs, self._cells, counts, self.ratios, n_iter)
            return
        for _ in range(n_iter):
            for_each(self._expect, range(len(self._blocks)))
            em_pruned.maximize(self._cells)

    def prune(self) -> None:
        """Drop the pairs that have died since the last time."""
        n_kept, n_pairs = 0, len(self.pairs.entries)
        for first in range(0, n_pairs, _PAIRS_AT_ONCE):
            end = min(first + _PAIRS_AT_ONCE, n_pairs)
            n_kept = em_pruned.drop_pairs(
                self.pairs, self.problem.entries.counts, self.ratios, first, end, n_kept
            )
        docs, words = self._pack(_between(self.pairs, 0, n_kept), *self._values)
        self._doc_places, self._word_places = self._doc_places[docs], self._word_places[words]
        self._allocate_sums()

    def factors(self) -> tuple[np.ndarray, np.ndarray]:
        """Return n(d,z) and P(w|z), with zeros in the cells that were dropped."""
        factors, places = (self._doc_topic, self._word_topic), (self._doc_places, self._word_places)
        for factor, place, values in zip(factors, places, self._values, strict=True):
            factor.fill(0)
            factor.ravel()[place] = values
        return factors

    def _pack(
        self, pairs: Pairs, doc_values: np.ndarray, word_values: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Keep `pairs` and the values that they use, and return where those values were."""
        docs = _renumber(pairs.doc_cells, len(doc_values))
        words = _renumber(pairs.word_cells, len(word_values))
        self.pairs, self._values = pairs, (doc_values[docs], word_values[words])
        return docs, words

    def _allocate_sums(self) -> None:
        (doc_values, word_values), entries = self._values, self.pairs.entries
        # Each block has its own sums for the word cells, so many blocks must be worth that memory.
        starts = self.problem.entries.doc_starts
        blocks = split_rows(starts, _PAIR_WORK * len(entries) / int(starts[-1]))
        step = -(-len(blocks) // _power_of_two_below(2 * len(entries) // len(word_values)))
        cuts = np.searchsorted(entries, [starts[first] for first, _ in blocks[::step]]).tolist()
        self._blocks = [_between(self.pairs, *cut) for cut in pairwise([*cuts, len(entries)])]
        self._cells = Cells(
            doc_values,
            np.zeros_like(doc_values),
            word_values,
            np.zeros((len(self._blocks), len(word_values)), np.float32),
            self._word_places % np.uint32(self.problem.width),
            np.empty(self.problem.width),
        )

    def _expect(self, block: int) -> None:
        counts = self.problem.entries.counts
        em_pruned.expect(self._blocks[block], self._cells, counts, self.ratios, block)


def _sample_pairs(dense: DenseEM) -> float:
    """Estimate the live pairs per entry, from entries evenly spread over the words."""
    entries = dense.problem.entries
    sample = slice(None, None, 1 + len(entries.docs) // _SAMPLE_SIZE)
    docs, words = entries.docs[sample], entries.words[entries.positions[sample]]
    products = dense.doc_topic[docs] * dense.word_topic[words]
    return np.count_nonzero(products > THRESHOLD * products.sum(axis=1, keepdims=True)) / len(docs)


def _renumber(cells: np.ndarray, n_cells: int) -> np.ndarray:
    numbers, old_cells = np.zeros(n_cells, np.uint32), np.empty(len(cells) + 1, np.uint32)
    n_used = 0
    for first in range(0, len(cells), _PAIRS_AT_ONCE):
        part = cells[first : first + _PAIRS_AT_ONCE]
        n_used = em_pruned.renumber(part, numbers, old_cells, n_used)
    return old_cells[:n_used]


def _between(pairs: Pairs, first: int, end: int) -> Pairs:
    return Pairs(*(array[first:end] for array in pairs))


def _power_of_two_below(number: int) -> int:
    return 1 << (number.bit_length() - 1)
