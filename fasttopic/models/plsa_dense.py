"""PLSA's working arrays while every topic is alive: the start, EM by blocks, and fold-in."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse

from fasttopic.kernels import em
from fasttopic.kernels.vectors import LANES, aligned_zeros
from fasttopic.parallel import Stretches, run_side_by_side

#: Calls a function on each of some blocks, perhaps on threads, and returns when all are done.
ForEach = Callable[[Callable[[Any], None], Sequence[Any]], None]

_BLOCK_WORK = 2**22  # entries times topics: about a millisecond
_MAX_BLOCKS = 256
_NOISE_WINDOWS = 2**13
_SLAB_ROWS = 128
# Comparing candidates pair by pair must stay cheap beside the fit.
_MAX_SPREAD_TOPICS, _CANDIDATES_PER_TOPIC, _MAX_CANDIDATE_ENTRIES = 32, 16, 2**17


class Problem:
    """A count matrix laid out for the kernels. Restarts share it and never change it."""

    def __init__(self, counts: sparse.csr_array, n_topics: int) -> None:
        self.n_topics = n_topics
        self.n_docs, self.n_words = counts.shape
        self.floors = _floors(n_topics)
        self.width = len(self.floors)

        # EM ignores the scale of the counts; a mean of 1 keeps them far from float32's limits.
        weights = np.maximum(counts.data / counts.data.mean(), em.FLOOR)
        numbered = (np.arange(counts.nnz, dtype=np.int32), counts.indices, counts.indptr)
        by_word = sparse.csr_array(numbered, shape=counts.shape).tocsc()
        starts, words = _unsigned(counts.indptr, counts.indices)
        listed_by_word = _unsigned(by_word.indptr, by_word.indices, by_word.data)
        self.entries = em.Entries(starts, words, weights.astype(np.float32), *listed_by_word)
        self.doc_blocks = split_rows(counts.indptr, self.width)
        self.word_blocks = split_rows(by_word.indptr, self.width)

        self.n_tokens = float(weights.sum())
        self.word_shares = np.bincount(counts.indices, weights, self.n_words) / self.n_tokens
        self.doc_lengths = _row_sums(counts.indptr, weights)
        self._length_term = sum_logs(self.doc_lengths, self.doc_lengths)

    def likelihood(self, ratios: np.ndarray, entries: Any = slice(None), rest: float = 0) -> float:
        """The mean of log P(w|d) over tokens, from the ratios of an E-step.

        If only some `entries` have ratios, `rest` is the others' sum of n(d,w) log(n(d) P(w|d)).
        """
        counts = self.entries.counts[entries]
        total = sum_logs(counts, counts / ratios[entries]) + rest
        return (total - self._length_term) / self.n_tokens


class DenseEM:
    """One restart's factors, padded as the kernels want them."""

    def __init__(self, problem: Problem, init: str, rng: np.random.Generator) -> None:
        self.problem = problem
        self.word_topic = STARTS[init](problem, rng)
        self.doc_topic = _noise(problem.n_docs, problem.n_topics, rng)
        scales = problem.doc_lengths / np.einsum("dk->d", self.doc_topic)
        self.doc_topic *= scales.astype(np.float32)[:, None]
        self.ratios = np.empty_like(problem.entries.counts)
        self._spare = aligned_zeros(self.doc_topic.shape, np.float32)
        self._totals = aligned_zeros((len(problem.doc_blocks), problem.width), np.float32)

    def iterate(self, n_iter: int, for_each: ForEach) -> None:
        problem = self.problem
        if len(problem.doc_blocks) == 1:
            factors = self.doc_topic, self.word_topic
            work = self.ratios, self._spare, self._totals[0], np.zeros(problem.width, np.float32)
            em.iterate(problem.entries, *factors, problem.floors, *work, n_iter)
            if n_iter % 2:
                self.doc_topic, self._spare = self._spare, self.doc_topic
            return
        for _ in range(n_iter):
            for_each(self._update_documents, range(len(problem.doc_blocks)))
            self._scales = (1 / (self._totals.sum(axis=0, dtype=float) + em.TINY)).astype(
                np.float32
            )
            for_each(self._update_words, problem.word_blocks)
            self.doc_topic, self._spare = self._spare, self.doc_topic

    def likelihood(self) -> float:
        return self.problem.likelihood(self.ratios)

    def factors(self) -> tuple[np.ndarray, np.ndarray]:
        """Return n(d,z) and P(w|z)."""
        return self.doc_topic, self.word_topic

    def _update_documents(self, block: int) -> None:
        entries, (first, end) = self.problem.entries, self.problem.doc_blocks[block]
        rows = entries.doc_starts[first : end + 1], entries.words, entries.counts
        factors = self.doc_topic[first:end], self.word_topic
        totals = np.empty(self.problem.width, np.float32)  # rows of _totals share cache lines
        em.update_documents(
            *rows, *factors, self.problem.floors, self.ratios, self._spare[first:end], totals
        )
        self._totals[block] = totals

    def _update_words(self, block: tuple[int, int]) -> None:
        entries, (first, end) = self.problem.entries, block
        columns = entries.word_starts[first : end + 1], entries.docs, entries.positions
        factors = self.doc_topic, self.word_topic[first:end]
        gains = aligned_zeros(self._scales.shape, np.float32)
        em.update_words(*columns, self.ratios, *factors, self._scales, gains)


def fold_in(
    counts: sparse.csr_array, word_topic: np.ndarray, n_topics: int, n_iter: int, n_jobs: int | None
) -> np.ndarray:
    """Return P(z|d) for new rows: EM from equal shares, with the padded `word_topic` held fixed."""
    floors = _floors(n_topics)
    starts, words = _unsigned(counts.indptr, counts.indices)
    lengths = np.repeat(_row_sums(counts.indptr, counts.data), np.diff(counts.indptr))
    shares = (counts.data / lengths).astype(np.float32)
    ratios = np.empty_like(shares)

    def fold_block(first: int, end: int) -> Stretches[np.ndarray]:
        current, updated = aligned_zeros((2, end - first, len(floors)), np.float32)
        current[:, :n_topics] = 1
        rows, totals = (starts[first : end + 1], words, shares), np.empty_like(floors)
        for _ in range(n_iter):
            em.update_documents(*rows, current, word_topic, floors, ratios, updated, totals)
            current, updated = updated, current
            yield 1
        return to_probabilities(current[:, :n_topics])

    blocks = [fold_block(*block) for block in split_rows(counts.indptr, len(floors))]
    return np.concatenate(run_side_by_side(blocks, n_jobs))


def padded_zeros(n_rows: int, n_topics: int) -> np.ndarray:
    """An empty factor, as wide as the kernels need for `n_topics`."""
    return aligned_zeros((n_rows, -(-n_topics // LANES) * LANES), np.float32)


def to_probabilities(rows: np.ndarray) -> np.ndarray:
    """Scale rows to sum to 1, in place if they are contiguous. A row of zeros becomes uniform."""
    rows = np.ascontiguousarray(rows)
    sums = rows.sum(axis=1, keepdims=True)
    if (empty := sums[:, 0] == 0).any():
        rows[empty], sums[empty] = 1, rows.shape[1]
    rows /= sums
    return rows


def sum_logs(weights: np.ndarray, values: np.ndarray) -> float:
    """The sum of weights × log(values), in float64. A value of 0 must have weight 0."""
    return float((weights * np.log(values + em.TINY)).sum(dtype=np.float64))


def slabs(n_rows: int) -> list[slice]:
    """Slices to copy a factor by, so that transposes and temporaries stay in the cache."""
    return [slice(first, first + _SLAB_ROWS) for first in range(0, n_rows, _SLAB_ROWS)]


def split_rows(starts: np.ndarray, work_per_entry: float) -> list[tuple[int, int]]:
    """Cut CSR rows into ranges of about equal work, whose number depends on the problem alone."""
    n_rows, n_blocks = len(starts) - 1, 1
    while n_blocks < _MAX_BLOCKS and int(starts[-1]) * work_per_entry > n_blocks * _BLOCK_WORK:
        n_blocks *= 2
    if n_blocks == 1:
        return [(0, n_rows)]
    work = starts + np.arange(n_rows + 1)  # a row costs about as much as an entry
    cuts = np.searchsorted(work, np.linspace(0, work[-1], n_blocks + 1))
    return list(pairwise(np.unique(cuts).tolist()))


def _start_from_documents(
    problem: Problem, rng: np.random.Generator, spread: bool = False
) -> np.ndarray:
    """P(w|z) with each topic an even mix of one random document and the whole corpus.

    From noise, EM spends its first iterations breaking symmetry, and ends in a worse optimum.
    """
    n_topics, entries = problem.n_topics, problem.entries
    seeds = rng.permutation(np.flatnonzero(problem.doc_lengths))
    if spread and n_topics <= _MAX_SPREAD_TOPICS:
        seeds = _spread_out(problem, seeds)
    seeds = np.resize(seeds, n_topics)
    first, end = entries.doc_starts[[seeds, seeds + 1]].astype(np.intp)
    topics = np.repeat(np.arange(n_topics), end - first)
    seed_entries = np.arange(len(topics)) + (end - np.cumsum(end - first))[topics]
    shares = entries.counts[seed_entries] / problem.doc_lengths[seeds[topics]]
    word_topic = padded_zeros(problem.n_words, n_topics)
    word_topic[:] = (problem.word_shares / 2).astype(np.float32)[:, None]
    word_topic[entries.words[seed_entries], topics] += shares / 2
    return word_topic


def _spread_out(problem: Problem, shuffled: np.ndarray) -> np.ndarray:
    """Choose a document for each topic, so that every candidate resembles one of them.

    Random ones often put two topics on one subject and none on another, which EM seldom mends.
    This is greedy facility location on Bhattacharyya coefficients, to the fourth power so that
    a document close to a few others beats a mixture that is vaguely like many.
    """
    entries, n_topics = problem.entries, problem.n_topics
    # At most half of the documents, so that restarts differ.
    candidates = shuffled[: min(_CANDIDATES_PER_TOPIC * n_topics, len(shuffled) // 2)]
    sizes = np.diff(entries.doc_starts)[candidates]
    candidates = candidates[sizes.cumsum() <= _MAX_CANDIDATE_ENTRIES]
    if len(candidates) <= n_topics:
        return shuffled
    arrays = entries.counts, entries.words.view(np.int32), entries.doc_starts.view(np.int32)
    roots = sparse.csr_array(arrays, shape=(problem.n_docs, problem.n_words))[candidates]
    lengths = np.repeat(problem.doc_lengths[candidates], np.diff(roots.indptr))
    roots.data = np.sqrt(roots.data / lengths, dtype=np.float32)
    # gains[i, j]: how much closer candidate i comes to a chosen document if j is chosen.
    gains = np.square(np.square((roots @ roots.T).toarray()))
    np.fill_diagonal(gains, 0)
    totals, chosen = gains.sum(axis=0), []
    for _ in range(n_topics):
        chosen.append(best := totals.argmax())
        gains[best, best] = 1
        closer = np.flatnonzero(gains[:, best])
        met = np.minimum(gains[closer], gains[closer, best, None])
        gains[closer] -= met
        totals -= met.sum(axis=0)
        totals[best] = -np.inf
    return candidates[chosen]


def _start_from_noise(problem: Problem, rng: np.random.Generator) -> np.ndarray:
    """P(w|z) with uniform random weights on the words that occur."""
    word_topic = _noise(problem.n_words, problem.n_topics, rng)
    word_topic[problem.word_shares == 0] = 0
    word_topic *= 1 / (np.einsum("wk->k", word_topic) + em.TINY)
    return word_topic


STARTS: dict[str, Callable[[Problem, np.random.Generator], np.ndarray]] = {
    "spread": partial(_start_from_documents, spread=True),
    "documents": _start_from_documents,
    "random": _start_from_noise,
}


def _noise(n_rows: int, n_topics: int, rng: np.random.Generator) -> np.ndarray:
    """A factor of uniform noise. Its rows are random windows on one vector, which is cheaper."""
    windows = sliding_window_view(1 - rng.random(_NOISE_WINDOWS + n_topics, np.float32), n_topics)
    factor = padded_zeros(n_rows, n_topics)
    chosen = rng.integers(len(windows), size=n_rows)
    for rows in slabs(n_rows):
        factor[rows, :n_topics] = windows[chosen[rows]]
    return factor


def _floors(n_topics: int) -> np.ndarray:
    floors = padded_zeros(1, n_topics)[0]
    floors[:n_topics] = em.FLOOR
    return floors


def _row_sums(starts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    sums, filled = np.zeros(len(starts) - 1), starts[1:] > starts[:-1]
    sums[filled] = np.add.reduceat(weights, starts[:-1][filled], dtype=np.float64)
    return sums


def _unsigned(*indices: np.ndarray) -> list[np.ndarray]:
    """numba checks a signed index for wrap-around at every use."""
    return [np.ascontiguousarray(array, np.int32).view(np.uint32) for array in indices]
